"""./dev record BINARY FOLDER: has a released binary bring resources of every kind into every phase, and saves them.

The upgrade test restores what is saved, and has today's binary carry on. It knows the resources by their names.
"""

import gzip
import json
import os
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from e2e.cluster.processes import unwind_on_signal
from e2e.support import backup
from e2e.support.api import CONNECTS, SCHEDULES, Object
from e2e.support.both_apis import APIS, BOTH, Jobs, state
from e2e.support.harness import Cluster, separate_control_plane
from e2e.support.kubeflow import KubeflowSite, connect, schedule
from e2e.support.kubelet import timestamp
from e2e.support.schemas import as_manifest, crds, pruning
from e2e.support.spark_clusters import SparkCluster

# The settings of each namespace's operator.
NAMESPACES = {"jobs": BOTH, "queue": BOTH | {"queue.maxRunning": "2"}}
# The waiting applications with their APIs, in the order of their turns. Neither their names nor their APIs tell it.
LINE = (("kubeflow", "m"), ("apache", "z"), ("kubeflow", "a"), ("apache", "n"))
PAUSE_SECONDS = 300  # The longest that Kubeflow's API has.
# A launch with this service account is refused until the account exists.
LATE_ACCOUNT = "late"


@dataclass
class Recording:
    time: datetime
    objects: dict[str, dict[str, Object]]  # By namespace, and then as `backup.save` gives them.

    def write(self, file: Path) -> None:
        items = [[key, item] for saved in self.objects.values() for key, item in saved.items()]
        write_lines(file, [self.time.isoformat(), *items])

    @staticmethod
    def read(file: Path) -> "Recording":
        time, *items = read_lines(file)
        objects: dict[str, dict[str, Object]] = {namespace: {} for namespace in NAMESPACES}
        for key, item in items:
            objects[item["metadata"]["namespace"]][key] = item
        return Recording(datetime.fromisoformat(time), objects)


def write_lines(file: Path, values: list[object]) -> None:
    file.write_bytes(gzip.compress("".join(json.dumps(value) + "\n" for value in values).encode(), mtime=0))


def read_lines(file: Path) -> list[Any]:
    return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


def without_descriptions(value: object) -> object:
    if isinstance(value, list):
        return [without_descriptions(each) for each in value]
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key != "description" or not isinstance(each, str)}
        return {key: without_descriptions(each) for key, each in kept.items()}
    return value


def add(jobs: Jobs, name: str, account: str = "spark", retries: int = 0, pause: int = 0, **spec: object) -> None:
    if not jobs.is_apache:
        jobs.add(name, None, retries, pause, driver={"serviceAccount": account}, **spec)
        return
    # By default a driver may be pending for only five minutes, and the test makes everything almost that old.
    patient = {"applicationTimeoutConfig": {"driverStartTimeoutMillis": 3_600_000}}
    conf = {"spark.kubernetes.authenticate.driver.serviceAccountName": account}
    jobs.add(name, conf, retries, pause, applicationTolerations=patient, **spec)


def play_applications(site: KubeflowSite, api: str) -> None:
    jobs, kubelet = Jobs(site, api), site.kubelet
    for phase in ("running", "pending", "succeeded", "failed"):
        add(jobs, f"{api}-{phase}")
    add(jobs, f"{api}-retried", retries=1)
    add(jobs, f"{api}-refused", LATE_ACCOUNT)
    add(jobs, f"{api}-suspended", suspend=True)  # Apache's own CRD prunes the field, so there it is pending.

    kubelet.add_executor(jobs.runs(f"{api}-running"), f"{api}-running-exec-1")
    kubelet.report_unschedulable(jobs.driver(f"{api}-pending"), "no room")
    jobs.says("no room", f"{api}-pending")
    for phase, code in (("succeeded", 0), ("failed", 1)):
        kubelet.finish(jobs.runs(f"{api}-{phase}"), code)
        jobs.ends(f"{api}-{phase}")
    kubelet.finish(jobs.driver(f"{api}-retried"), 1)
    jobs.runs(f"{api}-retried", attempt=1)
    jobs.says("cannot be created", f"{api}-refused")
    jobs.shows(bool, f"{api}-suspended")


def tick(site: KubeflowSite, name: str, ago: int) -> str:
    """Makes a schedule's next run due, and returns that run's name."""
    last = site.shows(lambda status: status["nextRun"] > timestamp(), SCHEDULES, name).get("lastRunName")
    site.set_status({"nextRun": timestamp(-ago)}, SCHEDULES, name)
    return str(site.shows(lambda status: status.get("lastRunName") != last, SCHEDULES, name)["lastRunName"])


def play_other_kinds(site: KubeflowSite) -> None:
    SparkCluster(site, "healthy").healthy()
    starting = SparkCluster(site, "starting")
    for pod in ("master-0", "worker-0"):
        starting.member("pods", pod)
    SparkCluster(site, "invalid", (1, -1, 1)).reaches("Failed")

    jobs = Jobs(site, "kubeflow")
    site.create(SCHEDULES, schedule("daily", "@every 24h"))
    site.kubelet.finish(jobs.runs(tick(site, "daily", 20)))
    jobs.runs(tick(site, "daily", 10))
    site.shows(lambda status: status.get("pastSuccessfulRunNames"), SCHEDULES, "daily")
    site.create(SCHEDULES, schedule("waiting", "@every 24h"))
    site.create(SCHEDULES, schedule("invalid", "never"))

    for name in ("ready", "starting"):
        site.create(CONNECTS, connect(name))
    site.create(CONNECTS, connect("invalid", image=None))
    site.kubelet.start(site.pod(name="ready-server"))
    site.shows(lambda status: status["state"] == "Ready", CONNECTS, "ready")
    for kind, name in ((SCHEDULES, "waiting"), (SCHEDULES, "invalid"), (CONNECTS, "starting"), (CONNECTS, "invalid")):
        site.shows(bool, kind, name)


def play_queue(site: KubeflowSite) -> None:
    """Of its two slots, one has a running driver, and one a launch that is being refused."""
    add(apache := Jobs(site, "apache"), "running")
    apache.runs("running")
    add(kubeflow := Jobs(site, "kubeflow"), "admitted", LATE_ACCOUNT)
    kubeflow.says("cannot be created", "admitted")
    for position, (api, name) in enumerate(LINE, 1):
        add(jobs := Jobs(site, api), name)
        jobs.says(f"position {position}", name)


def play_pause(site: KubeflowSite, api: str) -> None:
    add(jobs := Jobs(site, api), f"{api}-pausing", retries=1, pause=PAUSE_SECONDS)
    site.kubelet.finish(jobs.runs(f"{api}-pausing"), 1)
    jobs.shows(lambda status: state(status) in ("ScheduledToRestart", "FAILING"), f"{api}-pausing")


def record(definitions: list[Object]) -> Recording:
    with TemporaryDirectory() as folder, separate_control_plane(Path(folder)):
        cluster = Cluster(as_manifest(definitions))
        with (
            KubeflowSite(cluster, NAMESPACES["jobs"], cluster.new_namespace("jobs")) as site,
            KubeflowSite(cluster, NAMESPACES["queue"], cluster.new_namespace("queue")) as queue,
        ):
            for api in APIS:
                play_applications(site, api)
            play_other_kinds(site)
            play_queue(queue)
            for api in APIS:  # Last, so that nearly all of the pause is left.
                play_pause(site, api)
        objects = {namespace: backup.save(cluster, namespace) for namespace in NAMESPACES}
        return Recording(datetime.fromisoformat(timestamp()), objects)


def main(binary: str, folder: str) -> None:
    os.environ["SPARK_OPERATOR_BINARY"] = os.path.abspath(binary)
    definitions = crds(*APIS)
    Path(folder).mkdir(exist_ok=True)
    write_lines(Path(folder, "crds.jsonl.gz"), [without_descriptions(crd) for crd in definitions])
    record(definitions).write(Path(folder, "full.jsonl.gz"))
    record(pruning(definitions)).write(Path(folder, "pruned.jsonl.gz"))


if __name__ == "__main__":
    unwind_on_signal()
    main(*sys.argv[1:])
