"""Making the resources of sparkoperator.k8s.io, and a namespace whose operator serves that API."""

import functools
import itertools
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from e2e.cluster import image
from e2e.cluster.processes import run
from e2e.support.api import CONNECTS, KUBEFLOW_APPLICATIONS, SCHEDULES, Mirror, Object, merged, path, until
from e2e.support.harness import Cluster, Site
from e2e.support.kubelet import SIMULATED
from e2e.support.operator_process import ROOT, binary

LABEL = "sparkoperator.k8s.io/"
UPSTREAM = ROOT.parent / "shared/upstream"
ADDITIONS = (
    *("observedGeneration", "reason", "warnings", "conditions"),
    "previousAttempts",
    *yaml.safe_load((ROOT / "operator/apis/shared_status.yaml").read_text()),
)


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


def crds() -> list[Object]:
    return list(yaml.safe_load_all(run(binary(), "crds", "--api", "kubeflow")))


@functools.cache
def mirrors(cluster: Cluster) -> dict[str, Mirror]:
    kinds = (KUBEFLOW_APPLICATIONS, SCHEDULES, CONNECTS)
    until(lambda: all(cluster.api.find(path(kind)) for kind in kinds), "Kubeflow's kinds to be listed")
    return {kind: Mirror(cluster.api, kind) for kind in kinds}


@contextmanager
def pruning_crds(cluster: Cluster) -> Iterator[None]:
    """Upstream's own where they are at hand, and otherwise ours without the additions."""
    definitions = [json.loads(file.read_text()) for file in UPSTREAM.glob("crds/*.sparkoperator.k8s.io.json")]
    if not definitions:
        definitions = crds()
        for definition in definitions:
            fields = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
            for name in ADDITIONS if definition["spec"]["names"]["kind"] == "SparkApplication" else ():
                del fields["status"]["properties"][name]
    namespace = cluster.new_namespace()
    cluster.api.call("POST", path(KUBEFLOW_APPLICATIONS, namespace), application("probe"))

    def switch(to: list[Object], prunes: bool) -> None:
        run("kubectl", "replace", "-f", "-", stdin="\n".join(map(json.dumps, to)))
        trial = path(KUBEFLOW_APPLICATIONS, namespace, "probe/status?dryRun=All")
        status = {"status": {"driverInfo": {}, "reason": "x"}}
        until(lambda: ("reason" not in cluster.api.call("PATCH", trial, status)["status"]) == prunes, "the schema")
        mirrors.cache_clear()

    switch(definitions, prunes=True)
    try:
        yield
    finally:
        switch(crds(), prunes=False)


class KubeflowSite(Site):
    def __init__(self, cluster: Cluster, settings: dict[str, str] | None = None, shared_namespace: str = "") -> None:
        self.mirrors = mirrors(cluster)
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

    def add_executor(self, driver: Object, number: int) -> Object:
        reference = driver["metadata"]["ownerReferences"][-1] | {"controller": False}
        return self.kubelet.add_executor(driver, f"job-exec-{number}", reference)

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
