"""A steady stream of instant jobs in one namespace, and the check that none was lost or doubled."""

import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from e2e.support.api import APPLICATIONS, path, until
from e2e.support.applications import SUCCESS, application, has_ended, history
from e2e.support.harness import Cluster
from e2e.support.instant_jobs import InstantJobs

AT_ONCE = 4


class Load:
    """Keeps AT_ONCE jobs under way, so that a leader is always in the middle of some."""

    def __init__(self, cluster: Cluster, namespace: str) -> None:
        self._cluster, self._namespace = cluster, namespace
        self._stopping, self._ended = threading.Event(), list[str]()
        InstantJobs(cluster.api, namespace=namespace)
        self._pool = ThreadPoolExecutor(AT_ONCE)
        self._users = [self._pool.submit(self._submit_one_after_another, user) for user in range(AT_ONCE)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._pool.shutdown(wait=False)

    def _submit_one_after_another(self, user: int) -> None:
        number = 0
        while not self._stopping.is_set():
            name = f"job-{user}-{(number := number + 1)}"
            self._cluster.api.call("POST", path(APPLICATIONS, self._namespace), application(name))
            self._cluster.applications.wait(self._namespace, name, has_ended, "its end")
            self._ended.append(name)

    def goes_on(self) -> None:
        """Returns once jobs have ended that began after this call."""
        wanted = len(self._ended) + 2 * AT_ONCE
        until(lambda: len(self._ended) >= wanted, "more jobs to end")

    def faults(self) -> list[str]:
        """Stops, and says what is wrong with the jobs."""
        self._stopping.set()
        for user in self._users:
            user.result()
        drivers = defaultdict(set)
        for name, pod in self._cluster.pods.events(self._namespace):
            if pod:
                drivers[name.rsplit("-", 2)[0]].add(pod["metadata"]["uid"])
        api = self._cluster.api
        found = [
            f"{pod['metadata']['name']} is left" for pod in api.call("GET", path("pods", self._namespace))["items"]
        ]
        for app in api.call("GET", path(APPLICATIONS, self._namespace))["items"]:
            name = app["metadata"]["name"]
            if history(app) != SUCCESS or len(drivers[name]) != 1:
                found.append(f"{name} had {len(drivers[name])} drivers and the history {history(app)}")
        return found
