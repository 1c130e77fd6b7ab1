"""Runs under one sizing key, with a simulated kubelet."""

import json
from typing import Any

from e2e.support.api import Object
from e2e.support.both_apis import Jobs
from e2e.support.harness import Site
from e2e.support.measurement import termination_message

AUTO = {"mode": "Auto", "key": "sales"}
LARGE = {"spark.driver.memory": "8g", "spark.executor.memory": "8g"}
WRITTEN = 8192 + 819  # In MiB, for each role.
PEAKS = {"heapMiB": 400, "liveHeapMiB": 100, "executionMiB": 20, "poolMiB": 4700, "jvmResidentMiB": 600}
LIGHT = {"driver": PEAKS, "executor": PEAKS, "runMillis": 60_000, "taskMillis": 90_000, "slotMillis": 100_000}


def memory_of(pod: Object) -> int:
    """In MiB."""
    request: str = pod["spec"]["containers"][0]["resources"]["requests"]["memory"]
    return int(request[:-2]) * {"Mi": 1, "Gi": 1024}[request[-2:]]


def properties_of(site: Site, driver: Object) -> dict[str, str]:
    volume = next(each for each in driver["spec"]["volumes"] if each["name"] == "spark-conf-volume-driver")
    text = site.api.call("GET", site.path("configmaps", volume["configMap"]["name"]))["data"]["spark.properties"]
    return dict(line.split("=", 1) for line in text.splitlines() if "=" in line)


def past_runs(site: Site, key: str = "sales") -> list[Object]:
    found = site.api.find(site.path("configmaps", f"{key}-sizing-history"))
    return [json.loads(line) for line in found["data"]["runs"].splitlines()] if found else []


def succeed(jobs: Jobs, name: str, attempt: int = 0) -> Object:
    """Ends that driver as a job that used little, and returns the final status."""
    jobs.site.kubelet.finish(jobs.driver(name, attempt), message=termination_message(LIGHT))
    return jobs.ends(name)


def light_run(jobs: Jobs, name: str, **spec: Any) -> Object:
    spec.setdefault("sizing", AUTO)
    jobs.add(name, LARGE, **spec)
    return succeed(jobs, name)
