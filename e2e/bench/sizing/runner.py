"""Runs one application at a time on real pods, and prints what it got and used."""

import time
from dataclasses import dataclass
from datetime import datetime

from e2e.bench.sizing.jobs import SCRIPTS, Job, manifest
from e2e.bench.sizing.pods import PodWatch, WatchedPod
from e2e.support.api import APPLICATIONS, KUBEFLOW_APPLICATIONS, Object, until
from e2e.support.both_apis import has_ended, has_succeeded, message
from e2e.support.harness import Site

LONGEST_RUN_SECONDS = 600


@dataclass(frozen=True)
class Run:
    status: Object
    pods: list[WatchedPod]
    seconds: float  # From the application's creation to its driver's last line of log, which has a fine timestamp.

    @property
    def succeeded(self) -> bool:
        return has_succeeded(self.status)

    @property
    def was_flawless(self) -> bool:
        """It succeeded in one attempt, and no executor had to be replaced."""
        return self.succeeded and len(self.of_role("driver")) == 1 and len(self.of_role("executor")) <= 1

    @property
    def executor_mebibytes(self) -> int:
        """What the last executor's pod requested."""
        return next((pod.mebibytes for pod in reversed(self.of_role("executor"))), 0)

    @property
    def measured(self) -> Object:
        figures: Object = self.status.get("usage", {}).get("measured", {})
        return figures

    @property
    def overflow(self) -> int:
        """MiB that were spilled or evicted."""
        return int(self.measured.get("spilledMiB", 0) + self.measured.get("evictedMiB", 0))

    def of_role(self, role: str) -> list[WatchedPod]:
        return [pod for pod in self.pods if pod.role == role]


def _figures(figures: Object) -> str:
    return " ".join(f"{name}={value}" for name, value in figures.items() if not isinstance(value, dict))


def _show(name: str, run: Run) -> None:
    outcome = "succeeded" if run.succeeded else f"FAILED: {message(run.status)}"
    pods = (f"{pod.role} {pod.mebibytes} MiB" + (" (killed)" if pod.was_killed else "") for pod in run.pods)
    print(f"{name}: {run.seconds:.1f} s, {', '.join(pods)}, {outcome}")
    sizing = run.status.get("sizing", {})
    applied = sizing.get("applied", {})
    roles = dict.fromkeys(pod.role for pod in run.pods)
    details = {
        "applied": "; ".join(f"{role} {_figures(applied[role])}" for role in roles if role in applied),
        "executor": _figures(run.measured.get("executor", {})),
        "driver": _figures(run.measured.get("driver", {})),
        "tasks": _figures(run.measured),
        "next": sizing.get("recommendation", {}).get("reason"),
        "problem": sizing.get("problem"),
    }
    for label, text in details.items():
        if text:
            print(f"    {label:9}{text}")
    print(end="", flush=True)


class Runner:
    def __init__(self, site: Site) -> None:
        self.site, self.runs = site, list[Run]()
        self._watch = PodWatch(site.api, site.namespace)
        site.create("configmaps", SCRIPTS)

    def run_job(self, job: Job, heap: int, mode: str, key: str) -> Run:
        name = f"{key}-{len(self.runs) + 1}"
        return self.run(manifest(job, name, heap, {"mode": mode, "key": key}))

    def run(self, application: Object) -> Run:
        """Deletes it afterwards, so that only the history carries anything to the next run."""
        site, name = self.site, application["metadata"]["name"]
        kind = APPLICATIONS if application["apiVersion"].startswith("spark.apache.org") else KUBEFLOW_APPLICATIONS
        earlier_pods, began = len(self._watch.pods()), time.time()
        site.create(kind, application)
        self._wait_for_end(kind, name)
        until(lambda: all(pod.ended for pod in self._watch.pods()), "its pods to end")
        pods = self._watch.pods()[earlier_pods:]
        drivers = [pod for pod in pods if pod.role == "driver"]
        log = site.kubectl("logs", "--timestamps", "--tail=30", drivers[-1].name).splitlines() if drivers else []
        ended = datetime.fromisoformat(log[-1].split()[0]).timestamp() if log else time.time()
        run = Run(site.api.call("GET", site.path(kind, name))["status"], pods, ended - began)
        _show(name, run)
        if not run.succeeded:
            print(*log, sep="\n", flush=True)
        site.api.call("DELETE", site.path(kind, name))
        until(lambda: not site.api.find(site.path(kind, name)), "its deletion")
        self.runs.append(run)
        return run

    def _wait_for_end(self, kind: str, name: str) -> None:
        deadline = time.monotonic() + LONGEST_RUN_SECONDS
        while True:
            latest = (self.site.cluster.mirrors[kind].versions(self.site.namespace, name) or [None])[-1] or {}
            if has_ended(latest.get("status", {})):
                return
            if time.monotonic() > deadline:
                raise TimeoutError(f"{name} has not ended; its last status: {latest.get('status')}")
            time.sleep(0.1)
