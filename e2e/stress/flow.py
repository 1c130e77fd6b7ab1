"""A steady stream of applications of both APIs, each judged when it ends."""

import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from e2e.stress.fleet import Fleet
from e2e.stress.jobs import KINDS, Name
from e2e.support.api import until


class Flow:
    """Each of `users` applies one application after another. With `deletes`, it also deletes each at its end."""

    def __init__(self, fleet: Fleet, namespace: str, users: int, seed: int, deletes: bool = False) -> None:
        self._fleet, self._namespace, self._deletes = fleet, namespace, deletes
        self._stopping, self._pool = threading.Event(), ThreadPoolExecutor(users)
        self._faults, self._names = list[str](), list[Name]()
        self._ended_by_user = [0] * users
        self._users = [self._pool.submit(self._apply_one_after_another, user, seed) for user in range(users)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._pool.shutdown(wait=False)

    @property
    def ended(self) -> int:
        return sum(self._ended_by_user)

    def _apply_one_after_another(self, user: int, seed: int) -> None:
        chance, api = random.Random(f"{seed}/{user}"), list(KINDS)[user % 2]
        for number in itertools.takewhile(lambda _: not self._stopping.is_set(), itertools.count()):
            fate = chance.choice(["succeeds", "succeeds", "fails", "recovers"])
            self._fleet.apply(name := Name(api, self._namespace, f"job-{user}-{number}-{fate}"))
            self._fleet.wait_for_all([name], "ended")
            if self._deletes:
                self._remove(name)
            else:
                self._names.append(name)
            self._ended_by_user[user] += 1

    def _remove(self, name: Name) -> None:
        self._fleet.delete(name)
        self._fleet.wait_for_all([name], "gone")
        self._faults += self._fleet.latest[name].faults()
        self._fleet.forget(name)

    def goes_on(self, rounds: int = 1) -> None:
        """Returns once every user has seen so many more applications end."""
        for user, wanted in enumerate([count + rounds for count in self._ended_by_user]):
            self._wait_for_user(user, wanted)

    def _wait_for_user(self, user: int, ended: int) -> None:
        future = self._users[user]
        self._fleet.wait(lambda: self._ended_by_user[user] >= ended or future.done(), "more applications to end")
        if future.done():
            future.result()

    def finish(self) -> list[str]:
        """Stops, deletes what it applied, and says what went wrong."""
        self._stopping.set()
        for user in self._users:
            user.result()
        self._wait_until_tidy()
        list(self._pool.map(self._remove, self._names))
        self._wait_until_tidy()
        return self._faults

    def _wait_until_tidy(self) -> None:
        """A kubelet and the garbage collector take a moment."""
        try:
            until(lambda: not self._fleet.leftovers(self._namespace), "leftovers to go", pause=0.5)
        except TimeoutError:
            self._faults += self._fleet.leftovers(self._namespace)
