"""Making the resources of sparkoperator.k8s.io, and a namespace whose operator serves that API."""

import itertools
import json
from collections.abc import Callable
from typing import Any

from e2e.cluster import image
from e2e.support.api import CONNECTS, KUBEFLOW_APPLICATIONS, SCHEDULES, Object, merged, path, until
from e2e.support.harness import Cluster, Site
from e2e.support.kubelet import SIMULATED

LABEL = "sparkoperator.k8s.io/"


def resource(kind: str, name: str, spec: Object, version: str = "v1beta2") -> Object:
    return {"apiVersion": LABEL + version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def application(name: str, **spec: Any) -> Object:
    """Its pods are left to the simulated kubelet, unless it names another scheduler."""
    usual = {
        "type": "Scala",
        "sparkVersion": "4.1.2",
        "image": image.SPARK,
        "mainClass": "org.apache.spark.examples.SparkPi",
        "mainApplicationFile": "local:///opt/spark/examples/jars/spark-examples.jar",
        "sparkConf": {"spark.kubernetes.scheduler.name": SIMULATED},
        "driver": {"serviceAccount": "spark"},
        "executor": {},
    }
    return resource("SparkApplication", name, merged(usual, spec))


def schedule(name: str, when: str, template: Object | None = None, **spec: Any) -> Object:
    run_spec = application(name, **(template or {}))["spec"]
    return resource("ScheduledSparkApplication", name, {"schedule": when, "template": run_spec, **spec})


def connect(name: str, **spec: Any) -> Object:
    pod = {"schedulerName": SIMULATED, "serviceAccountName": "spark", "containers": [{"name": "spark"}]}
    usual = {"sparkVersion": "4.1.2", "image": image.SPARK, "server": {"template": {"spec": pod}}, "executor": {}}
    return resource("SparkConnect", name, merged(usual, spec), "v1alpha1")


def state(app: Object | None) -> str:
    return str((app or {}).get("status", {}).get("applicationState", {}).get("state", ""))


def message(app: Object) -> str:
    return str(app.get("status", {}).get("applicationState", {}).get("errorMessage", ""))


def owner(item: Object, controller: bool = True) -> Object:
    identity = {key: item["metadata"][key] for key in ("name", "uid")}
    return {"apiVersion": item["apiVersion"], "kind": item["kind"], "controller": controller, **identity}


class KubeflowSite(Site):
    def __init__(self, cluster: Cluster, settings: dict[str, str] | None = None, shared_namespace: str = "") -> None:
        self.mirrors = cluster.mirrors
        self.apps = self.mirrors[KUBEFLOW_APPLICATIONS]
        super().__init__(cluster, {"apis": "kubeflow"} | (settings or {}), shared_namespace)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        # Pods that a real node took would hold its cores against later tests.
        self.api.call("DELETE", path("pods", self.namespace) + "?fieldSelector=spec.schedulerName=default-scheduler")

    def add(self, name: str = "job", **spec: Any) -> Object:
        return self.create(KUBEFLOW_APPLICATIONS, application(name, **spec))

    def get(self, kind: str = KUBEFLOW_APPLICATIONS, name: str = "job") -> Object:
        return self.api.call("GET", self.path(kind, name))

    def edit(self, kind: str = KUBEFLOW_APPLICATIONS, name: str = "job", **spec: Any) -> Object:
        return self.api.call("PATCH", self.path(kind, name), {"spec": spec})

    def set_status(self, status: Object, kind: str = KUBEFLOW_APPLICATIONS, name: str = "job") -> Object:
        return self.api.call("PATCH", self.path(kind, f"{name}/status"), {"status": status})

    def states(self, name: str = "job") -> list[str]:
        """All that it has been in, in order."""
        seen = filter(None, map(state, self.apps.versions(self.namespace, name)))
        return [each for each, _ in itertools.groupby(seen)]

    def enters(self, wanted: str, name: str = "job", times: int = 1) -> Object:
        """Returns the version with which it did."""

        def entry() -> Object | None:
            versions = [item for item in self.apps.versions(self.namespace, name) if item]
            entries = [next(group) for each, group in itertools.groupby(versions, state) if each == wanted]
            return entries[times - 1] if len(entries) >= times else None

        self.apps.wait(self.namespace, name, lambda _: entry(), f"{wanted}, {times} times")
        return until(entry, wanted)

    def shows(self, holds: Callable[[Object], object], kind: str = KUBEFLOW_APPLICATIONS, name: str = "job") -> Object:
        """Waits for the status that it has now to be so, and returns that."""

        def status() -> Object | None:
            latest = (self.mirrors[kind].versions(self.namespace, name) or [None])[-1] or {}
            return latest["status"] if "status" in latest and holds(latest["status"]) else None

        self.mirrors[kind].wait(self.namespace, name, lambda _: status(), "the status that is wanted")
        return until(status, "it to stay so")

    def pod(self, number: int = 1, name: str = "job-driver", deleted: bool = False) -> Object:
        """Waits for the pod that is the `number`th of that name, or for its deletion to begin."""

        def is_wanted(pod: Object) -> bool:
            versions = self.cluster.pods.versions(self.namespace, name)
            uids = list(dict.fromkeys(each["metadata"]["uid"] for each in versions if each))
            is_numbered = uids.index(pod["metadata"]["uid"]) == number - 1
            return is_numbered and (not deleted or "deletionTimestamp" in pod["metadata"])

        return self.cluster.pods.wait(self.namespace, name, is_wanted, f"pod number {number}")

    def submitted(self, number: int = 1, name: str = "job") -> Object:
        """Waits until the launch is in status too. A driver that moves on before that is never seen as SUBMITTED."""
        pod = self.pod(number, f"{name}-driver")

        def is_recorded(app: Object) -> bool:
            status = app.get("status", {})
            is_its_launch = status.get("submissionID") == pod["metadata"]["labels"][LABEL + "submission-id"]
            return is_its_launch and "podName" in status["driverInfo"]

        self.apps.wait(self.namespace, name, is_recorded, f"the launch of driver number {number}")
        return pod

    def runs(self, **spec: Any) -> Object:
        """Adds "job", and returns its driver once it is RUNNING."""
        self.add(**spec)
        self.kubelet.start(driver := self.submitted())
        self.enters("RUNNING")
        return driver

    def add_executor(self, driver: Object, number: int, sidecar: bool = False) -> Object:
        reference = driver["metadata"]["ownerReferences"][-1] | {"controller": False}
        return self.kubelet.add_executor(driver, f"job-exec-{number}", reference, sidecar=sidecar)

    def mounted(self, pod: Object, volume: str, key: str) -> str:
        """A file in a ConfigMap that the pod mounts."""
        name = next(each for each in pod["spec"]["volumes"] if each["name"] == volume)["configMap"]["name"]
        return str(self.get("configmaps", name)["data"][key])

    def properties(self, driver: Object) -> dict[str, str]:
        lines = self.mounted(driver, "spark-conf-volume-driver", "spark.properties").splitlines()
        return {key: value for key, _, value in (line.replace("\\", "").partition("=") for line in lines)}

    def executor_template(self, driver: Object) -> Object:
        template: Object = json.loads(self.mounted(driver, "pod-template-volume", "podspec-configmap-key"))
        return template

    def pass_marker(self) -> None:
        self.add("marker", mode="client")
        self.create(SCHEDULES, schedule("marker", "never"))
        self.create(CONNECTS, connect("marker", image=None))
        self.enters("FAILED", "marker")
        for kind in (SCHEDULES, CONNECTS):
            self.shows(bool, kind, "marker")
