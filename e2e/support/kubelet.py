"""A simulated kubelet: it runs nothing, and reports to the real API server what it is told to."""

import time
from datetime import datetime, timedelta

from e2e.support.api import Api, ApiError, Object, path, path_of

# The name of its node, and of a scheduler that does not exist.
SIMULATED = "simulated"
TERMINATED = 143  # The exit code after SIGTERM.
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


def timestamp(offset_seconds: float = 0) -> str:
    return time.strftime(TIME_FORMAT, time.gmtime(time.time() + offset_seconds))


def deletion_began(pod: Object) -> str:
    grace = timedelta(seconds=pod["metadata"]["deletionGracePeriodSeconds"])
    return (datetime.fromisoformat(pod["metadata"]["deletionTimestamp"]) - grace).strftime(TIME_FORMAT)


def identity(pod: Object) -> Object:
    """With it a request misses a later pod of the same name."""
    return {key: pod["metadata"][key] for key in ("name", "uid")}


class Kubelet:
    def __init__(self, api: Api) -> None:
        self._api = api
        if not api.find(path("nodes", name=SIMULATED)):
            api.call("POST", path("nodes"), {"metadata": {"name": SIMULATED}, "spec": {"unschedulable": True}})

    def report(self, pod: Object, phase: str, states: dict[str, Object], ready: bool = False, **more: object) -> None:
        """`states` is by container name, and the others are running."""
        statuses = []
        for container in pod["spec"]["containers"]:
            state = states.get(container["name"], {"running": {"startedAt": timestamp()}})
            fixed = {"name": container["name"], "image": container["image"], "imageID": "", "restartCount": 0}
            statuses.append(fixed | {"state": state, "ready": "running" in state})
        marks = [each for each in pod["status"].get("conditions", []) if each["type"] == "DisruptionTarget"]
        conditions = [{"type": "Ready", "status": str(ready)}, *marks]
        status = {"phase": phase, "conditions": conditions, "containerStatuses": statuses, **more}
        self._api.call("PATCH", path_of(pod) + "/status", {"metadata": identity(pod), "status": status})

    def bind(self, pod: Object) -> None:
        """Only a pod on a node is deleted with grace."""
        self._api.call("POST", path_of(pod) + "/binding", {"metadata": identity(pod), "target": {"name": SIMULATED}})

    def report_unschedulable(self, pod: Object, why: str) -> None:
        """Does the scheduler's part."""
        condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": why}
        self._api.call("PATCH", path_of(pod) + "/status", {"status": {"conditions": [condition]}})

    def start(self, pod: Object, ready: bool = True) -> None:
        self.bind(pod)
        self.report(pod, "Running", {}, ready)

    def finish(self, pod: Object, code: int = 0, *, only: str | None = None, **detail: str) -> None:
        """Ends all containers, or `only` one."""
        names = [only] if only else [container["name"] for container in pod["spec"]["containers"]]
        ended = {"terminated": {"exitCode": code, "finishedAt": timestamp(), **detail}}
        self.report(pod, "Running" if only else "Failed" if code else "Succeeded", dict.fromkeys(names, ended))

    def stop(self, pod: Object, code: int = TERMINATED) -> None:
        """Does what a kubelet does with a deleted pod. The signal kills at once, and handling it takes a while."""
        uid, pod = pod["metadata"]["uid"], self._api.call("GET", path_of(pod))
        if pod["metadata"]["uid"] != uid:
            return
        if pod["status"]["phase"] not in ("Succeeded", "Failed"):
            self.finish(pod, code, finishedAt=deletion_began(pod) if code == TERMINATED else timestamp(2))
        try:
            self._api.call("DELETE", path_of(pod), {"gracePeriodSeconds": 0, "preconditions": {"uid": uid}})
        except ApiError as error:
            if error.code not in (404, 409):  # The operator may have been quicker.
                raise

    def add_executor(
        self, driver: Object, name: str, *other_owners: Object, ready: bool = True, sidecar: bool = False
    ) -> Object:
        """Does the driver's part too."""
        metadata = driver["metadata"]
        owner = {"apiVersion": "v1", "kind": "Pod", "name": metadata["name"], "uid": metadata["uid"]}
        labels = metadata["labels"] | {"spark-role": "executor"}
        spec = {"schedulerName": SIMULATED, "serviceAccountName": driver["spec"]["serviceAccountName"]}
        containers: list[Object] = [{"name": "executor", "image": "none"}]
        if sidecar:  # This variable tells Spark's container from the others.
            containers[0]["env"] = [{"name": "SPARK_EXECUTOR_ID", "value": "1"}]
            containers.append({"name": "sidecar", "image": "none"})
        pod = {
            "metadata": {"name": name, "labels": labels, "ownerReferences": [owner, *other_owners]},
            "spec": spec | {"containers": containers},
        }
        executor = self._api.call("POST", path("pods", metadata["namespace"]), pod)
        if ready:
            self.report(executor, "Running", {}, ready=True)
        return executor
