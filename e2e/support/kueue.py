"""A stand-in for Kueue. It decides nothing, and writes into a Workload what Kueue's controller does when it decides."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from e2e.support.api import APPLICATIONS, GROUPS, WORKLOADS, ApiError, Mirror, Object, path, until
from e2e.support.applications import application
from e2e.support.harness import Cluster, Site
from e2e.support.kubelet import timestamp
from e2e.support.stand_ins import serving

QUEUE = "kueue.x-k8s.io/queue-name"
PRIORITY = "kueue.x-k8s.io/priority-class"
JOB = "sparkapplication-job"
SPOT = {"nodeLabels": {"pool": "spot"}, "tolerations": [{"key": "spot", "operator": "Exists"}]}


@contextmanager
def kueue_installed(cluster: Cluster) -> Iterator[None]:
    """With the flavors "plain" and "spot", and the WorkloadPriorityClasses "low" and "high"."""
    wide = {"resourceflavors": "ResourceFlavor", "workloadpriorityclasses": "WorkloadPriorityClass"}
    contents: list[tuple[str, str, Object]] = [
        ("resourceflavors", "plain", {}),
        ("resourceflavors", "spot", {"spec": SPOT}),
        ("workloadpriorityclasses", "low", {"value": 1}),
        ("workloadpriorityclasses", "high", {"value": 9}),
    ]
    with serving(cluster, wide | {WORKLOADS: "Workload"}, cluster_wide=wide):
        until(lambda: all(cluster.api.find(path(kind)) for kind in (*wide, WORKLOADS)), "Kueue's kinds to be listed")
        for kind, name, content in contents:
            item = {"apiVersion": GROUPS[kind], "kind": wide[kind], "metadata": {"name": name}}
            cluster.api.call("POST", path(kind), item | content)
        cluster.mirrors[WORKLOADS] = Mirror(cluster.api, WORKLOADS)
        yield
        cluster.mirrors.pop(WORKLOADS).close()


def holds(workload: Object, condition: str) -> bool:
    conditions = workload.get("status", {}).get("conditions", [])
    return any(each["type"] == condition and each["status"] == "True" for each in conditions)


class KueueSite(Site):
    """Its operator has Kueue turned on. The Workload is that of "job" unless named."""

    def __init__(self, cluster: Cluster, settings: dict[str, str] | None = None) -> None:
        super().__init__(cluster, {"kueue.enabled": "true"} | (settings or {}))

    def queue(
        self, name: str = "job", conf: dict[str, str] | None = None, labels: dict[str, str] | None = None, **spec: Any
    ) -> Object:
        """Submits an application with one executor to the queue "q"."""
        item = application(name, {"spark.executor.instances": "1"} | (conf or {}), **spec)
        item["metadata"]["labels"] = {QUEUE: "q"} | (labels or {})
        return self.create(APPLICATIONS, item)

    def workload(self, name: str = JOB, condition: Callable[[Object], object] = bool) -> Object:
        """Waits until the one that exists meets the condition."""

        def found() -> Object | None:
            item = self.api.find(self.path(WORKLOADS, name))
            return item if item and condition(item) else None

        return until(found, f"the Workload {name}")

    def has_workload(self, name: str = JOB) -> bool:
        return self.api.find(self.path(WORKLOADS, name)) is not None

    def workloads_ever(self, name: str = JOB) -> int:
        versions = self.cluster.mirrors[WORKLOADS].versions(self.namespace, name)
        return len({each["metadata"]["uid"] for each in versions if each})

    def _decide(self, workload: Object, conditions: dict[str, tuple[str, str, str]], **status: object) -> None:
        """`conditions` has the status, the reason and the message by type."""

        def is_written() -> bool:
            name = workload["metadata"]["name"]
            live = self.api.call("GET", self.path(WORKLOADS, name))
            kept = [each for each in live.get("status", {}).get("conditions", []) if each["type"] not in conditions]
            new = [
                {"type": kind, "status": value, "reason": reason, "message": text, "lastTransitionTime": timestamp()}
                for kind, (value, reason, text) in conditions.items()
            ]
            metadata = {"uid": workload["metadata"]["uid"], "resourceVersion": live["metadata"]["resourceVersion"]}
            patch = {"metadata": metadata, "status": status | {"conditions": kept + new}}
            try:
                self.api.call("PATCH", self.path(WORKLOADS, name) + "/status", patch)
            except ApiError as error:
                if error.code != 409:
                    raise
                return False
            return True

        until(is_written, "a write of the Workload's status")

    def keep_pending(self, why: str, name: str = JOB) -> None:
        self._decide(self.workload(name), {"QuotaReserved": ("False", "Pending", why)})

    def admit(self, name: str = JOB, flavor: str = "plain", check: Object | None = None) -> Object:
        """Waits for one that is not admitted. With a `check` that is not Ready, it only gets quota."""
        workload = self.workload(name, lambda item: not holds(item, "Admitted"))
        assignments = [
            {"name": each["name"], "count": each["count"], "flavors": {"cpu": flavor, "memory": flavor}}
            for each in workload["spec"]["podSets"]
        ]
        conditions = {"QuotaReserved": ("True", "QuotaReserved", "Quota reserved in ClusterQueue shared")}
        if not check or check["state"] == "Ready":
            conditions["Admitted"] = ("True", "Admitted", "The workload is admitted")
        admission = {"clusterQueue": "shared", "podSetAssignments": assignments}
        self._decide(workload, conditions, admission=admission, admissionChecks=[check] if check else [])
        return workload

    def preempt(self, name: str = JOB, **requeue_state: object) -> None:
        """Kueue leaves the admission in place, and counts its quota until the Workload is deleted."""
        eviction = {"Evicted": ("True", "Preempted", "Preempted to accommodate a workload")}
        self._decide(self.workload(name), eviction, requeueState=requeue_state or None)

    def set_active(self, active: bool, name: str = JOB) -> None:
        workload = self.api.call("PATCH", self.path(WORKLOADS, name), {"spec": {"active": active}})
        if not active:
            self._decide(workload, {"Evicted": ("True", "Deactivated", "The workload is deactivated")})
