"""Many applications with a kubelet that ends each as its name says, and the record of what became of them."""

import random
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Self

from e2e.stress.jobs import KINDS, Job, Name
from e2e.stress.patience import Follower, insist, items
from e2e.support.api import PATIENCE_SECONDS, Api, Object, path
from e2e.support.kubelet import Kubelet

GONE_OR_REPLACED = (404, 409, 422)


class Fleet:
    """With `lifelike`, drivers are bound to a node and exit after up to two seconds, whatever the operator has seen.
    Otherwise they cost the fewest requests, and exit as soon as their application is running."""

    def __init__(self, api: Api, namespaces: Iterable[str], apis: Iterable[str], lifelike: bool, seed: int = 0) -> None:
        self.api, self.kubelet = api, Kubelet(api)
        self.jobs: dict[str, Job] = {}  # By uid.
        self.latest: dict[Name, Job] = {}
        self.applied: dict[Name, float] = {}
        self._lifelike, self._random = lifelike, random.Random(seed)
        self._changed, self._last_change = threading.Condition(), time.monotonic()
        self._reporters = ThreadPoolExecutor(4)
        self._owners: dict[str, Job] = {}  # By the uids of the drivers that exist.
        self._followers = []
        for namespace in namespaces:
            self._followers.append(Follower(api, path("pods", namespace), self._on_pod, self._on_pod_removal))
            for each in apis:
                on_change = partial(self._on_application, each)
                self._followers.append(Follower(api, path(KINDS[each], namespace), on_change, self._on_removal))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for follower in self._followers:
            follower.stop()

    def apply(self, name: Name, manifest: Object | None = None) -> None:
        self.applied[name] = time.monotonic()
        collection = path(KINDS[name.api], name.namespace)
        insist(lambda: self.api.call("POST", collection, manifest or name.manifest()), final=(409,))

    def delete(self, name: Name) -> None:
        """A server that is starting answers 404 too, so only the watch can tell that it is done."""
        job = self.wait(lambda: self.latest.get(name), f"{name} to exist")
        while "gone" not in job.times and not insist(lambda: self.api.call("DELETE", name.path), final=(404,)):
            time.sleep(0.1)

    def has(self, name: Name, mark: str) -> bool:
        return name in self.latest and mark in self.latest[name].times

    def wait[T](self, condition: Callable[[], T | None], what: str) -> T:
        """Gives up only once nothing at all has changed for a long time."""
        began = time.monotonic()
        with self._changed:
            while not (value := condition()):
                if time.monotonic() > max(began, self._last_change) + PATIENCE_SECONDS:
                    raise TimeoutError(f"gave up waiting for {what}")
                self._changed.wait(1)
        return value

    def wait_for_all(self, names: Iterable[Name], mark: str) -> None:
        for name in names:
            self.wait(partial(self.has, name, mark), f"{name} to be {mark}")

    def forget(self, name: Name) -> None:
        """One that has gone, so that a soak does not grow here."""
        with self._changed:
            job, _ = self.latest.pop(name), self.applied.pop(name)
            self.jobs = {uid: other for uid, other in self.jobs.items() if other is not job}

    def leftovers(self, namespace: str) -> list[str]:
        """What no application may keep once it has ended. Kubeflow's keep the objects of their last attempt."""
        found = []
        for kind in ("pods", "configmaps", "services"):
            for metadata in (item["metadata"] for item in items(self.api, path(kind, namespace))):
                if "ownerReferences" not in metadata:
                    continue
                job = self.jobs.get(metadata["ownerReferences"][-1]["uid"])
                is_kept = job and job.name.api == "kubeflow" and "gone" not in job.times
                attempts = [int(metadata["annotations"]["spark.operator/attempt"])]
                if not job or not is_kept or attempts != job.attempts[-1:] or "finalizers" in metadata:
                    found.append(f"{kind}/{metadata['name']} is left")
        return found

    def _note_change(self) -> None:
        self._last_change = time.monotonic()
        self._changed.notify_all()

    def _on_application(self, api: str, app: Object) -> None:
        now, metadata = time.monotonic(), app["metadata"]
        with self._changed:
            name = Name(api, metadata["namespace"], metadata["name"])
            job = self.latest[name] = self.jobs.setdefault(metadata["uid"], Job(name))
            was_running = "running" in job.times
            job.see(app, now)
            if "running" in job.times and not was_running and not self._lifelike:
                for driver in job.running.values():
                    self._reporters.submit(self._exit, job, driver)
            self._note_change()

    def _on_removal(self, uid: str) -> None:
        with self._changed:
            self.jobs[uid].times["gone"] = time.monotonic()
            self._note_change()

    def _on_pod(self, pod: Object) -> None:
        now, metadata = time.monotonic(), pod["metadata"]
        if metadata.get("labels", {}).get("spark-role") != "driver":
            return
        with self._changed:
            if metadata["uid"] not in self._owners:
                self._on_new_driver(pod, now)
            job = self._owners[metadata["uid"]]
            if metadata.get("deletionGracePeriodSeconds"):
                job.running.pop(metadata["uid"], None)
                self._reporters.submit(insist, partial(self.kubelet.stop, pod), GONE_OR_REPLACED)
            self._note_change()

    def _on_new_driver(self, pod: Object, now: float) -> None:
        metadata, owner = pod["metadata"], pod["metadata"]["ownerReferences"][-1]
        api = "apache" if owner["apiVersion"].startswith("spark.apache.org") else "kubeflow"
        job = self.jobs.setdefault(owner["uid"], Job(Name(api, metadata["namespace"], owner["name"])))
        self._owners[metadata["uid"]] = job
        job.times.setdefault("launched", now)
        job.attempts.append(int(metadata["annotations"]["spark.operator/attempt"]))
        job.overlaps += len(job.running)
        job.running[metadata["uid"]] = pod
        self._reporters.submit(self._start, job, pod, self._random.uniform(0, 2))

    def _on_pod_removal(self, uid: str) -> None:
        with self._changed:
            if job := self._owners.pop(uid, None):
                job.running.pop(uid, None)

    def _start(self, job: Job, driver: Object, lifetime: float) -> None:
        if self._lifelike:
            insist(partial(self.kubelet.bind, driver), GONE_OR_REPLACED)
        insist(partial(self.kubelet.report, driver, "Running", {}, ready=True), GONE_OR_REPLACED)
        if self._lifelike:
            threading.Timer(lifetime, self._reporters.submit, (self._exit, job, driver)).start()

    def _exit(self, job: Job, driver: Object) -> None:
        with self._changed:
            if not job.name.exits or not job.running.pop(driver["metadata"]["uid"], None):
                return
            job.times["exited"] = time.monotonic()
        attempt = int(driver["metadata"]["annotations"]["spark.operator/attempt"])
        code = job.name.exits[min(attempt, len(job.name.exits) - 1)]
        insist(partial(self.kubelet.finish, driver, code), GONE_OR_REPLACED)
