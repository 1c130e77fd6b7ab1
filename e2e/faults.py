"""Faults that strike once a write has reached the API server, at the writes whose numbers a test chooses."""

from collections.abc import Callable, Iterator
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


def lag(*kinds: str, also: Callable[[Site], None] = lambda _: None) -> Callable[[Site], None]:
    def inject(site: Site) -> None:
        site.proxy.lag = dict.fromkeys(kinds, 0.15)
        also(site)

    return inject


def sweep(writes: int, resource: str, dependents: str) -> Iterator[tuple[str, Callable[[Site], None]]]:
    """Every fault for a scenario of so many writes, by name. The two kinds are those whose watches lag."""
    yield "a crash after every write", crash_after(lambda _: True)
    yield "every reply lost", lose_reply(lambda _: True)
    for kinds in ([dependents], [resource], [dependents, resource]):
        yield f"lagging {kinds}", lag(*kinds)
        yield f"lagging {kinds} and every reply lost", lag(*kinds, also=lose_reply(lambda _: True))
    for write in range(1, writes + 1):
        yield f"a crash after write {write}", crash_after(write.__eq__)
        yield f"the reply to write {write} lost", lose_reply(write.__eq__)
