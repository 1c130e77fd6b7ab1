"""Faults that strike once a write has reached the API server, at the writes whose numbers a test chooses."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from e2e.harness import Site

# An operator dies with the thread that started it, so restarts need one that lasts.
RESTARTER = ThreadPoolExecutor(1)


def crash_after(chosen: Callable[[int], bool]) -> Callable[[Site], None]:
    def inject(site: Site) -> None:
        def after_write(number: int) -> bool:
            if chosen(number):
                site.operator.kill()
                RESTARTER.submit(site.operator.start).result()
            return chosen(number)

        site.proxy.after_write = after_write

    return inject


def lose_reply(chosen: Callable[[int], bool]) -> Callable[[Site], None]:
    def inject(site: Site) -> None:
        site.proxy.after_write = chosen

    return inject
