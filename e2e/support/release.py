"""The built image, installed by Helm on the embedded cluster."""

import itertools
import json
from typing import Self

from e2e.cluster.processes import run
from e2e.support.api import APPLICATIONS, CLUSTERS, KUBEFLOW_APPLICATIONS, Object, merged, path, until
from e2e.support.chart import CHART
from e2e.support.harness import Cluster
from e2e.support.packages import REPOSITORY, load_image

DEPLOYMENT = "spark-kubernetes-operator"
_numbers = itertools.count()


class Release:
    """The operator runs in `namespace` and watches only `workloads`. Leaving a `with` removes all that it made."""

    def __init__(self, cluster: Cluster, *values: Object, workloads: int = 1, wait: bool = True) -> None:
        self.cluster, self.api = cluster, cluster.api
        self.name = self.namespace = f"release-{next(_numbers)}"
        self.workloads = [f"{self.name}-jobs-{number}" for number in range(workloads)]
        self.workload = self.workloads[0]
        own: Object = {
            "image": {"repository": REPOSITORY, "pullPolicy": "Never"},
            "operatorRbac": {"clusterRole": {"name": self.name}, "clusterRoleBinding": {"name": self.name}},
            "workloadResources": {
                "namespaces": {"data": self.workloads},
                "clusterRole": {"name": f"{self.name}-workload"},
            },
            # Only so that a test need not wait for the next probe.
            "operatorDeployment": {
                "operatorPod": {"operatorContainer": {"probes": {"readinessProbe": {"periodSeconds": 1}}}}
            },
        }
        self.values = merged(own, *values)
        load_image()
        # The API server then refuses any pod of the chart's that is not restricted.
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        self.api.call("POST", path("namespaces"), {"metadata": {"name": self.namespace, "labels": labels}})
        self._installed = True
        try:
            self.notes = self._apply("install", wait)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure:
                print(self.describe())
        finally:
            self.close()

    def _apply(self, verb: str, wait: bool) -> str:
        output = run("helm", verb, self.name, CHART, "-n", self.namespace, "-f", "-", stdin=json.dumps(self.values))
        if wait:
            self.wait_until_ready()
        return output

    def upgrade(self, *values: Object, wait: bool = True) -> None:
        """The values are merged into those so far."""
        self.values = merged(self.values, *values)
        self.notes = self._apply("upgrade", wait)

    def uninstall(self, *flags: str) -> None:
        """Returns when the hook has released the finalizers."""
        run("helm", "uninstall", self.name, "-n", self.namespace, "--timeout=120s", *flags)
        self._installed = False

    def deployment(self) -> Object:
        return self.api.call("GET", f"/apis/apps/v1/namespaces/{self.namespace}/deployments/{DEPLOYMENT}")

    def pods(self) -> list[Object]:
        """The operator's, including those that are being deleted."""
        selector = "?labelSelector=app.kubernetes.io/component=operator-deployment"
        return list(self.api.call("GET", path("pods", self.namespace) + selector)["items"])

    def pod_names(self) -> list[str]:
        return [pod["metadata"]["name"] for pod in self.pods()]

    def log(self, pod: str, previous: bool = False) -> str:
        return run("kubectl", "logs", "-n", self.namespace, pod, f"--previous={previous}")

    def kubectl(self, *words: str) -> str:
        """In the first workload namespace."""
        return run("kubectl", "--namespace", self.workload, *words)

    def wait_until_ready(self) -> None:
        """Until every replica is of the latest version and ready, and no other pod is left."""

        def rolled_out() -> bool:
            deployment = self.deployment()
            status, wanted = deployment["status"], deployment["spec"]["replicas"]
            counts = {status.get(key, 0) for key in ("replicas", "updatedReplicas", "readyReplicas")}
            seen = status.get("observedGeneration") == deployment["metadata"]["generation"]
            return seen and counts == {wanted} and len(self.pods()) == wanted

        try:
            until(rolled_out, f"{self.name} to be ready")
        except TimeoutError as error:
            error.add_note(self.describe())
            raise

    def describe(self) -> str:
        """For a failed test's output."""
        started = [pod for pod in self.pods() if pod["status"]["phase"] == "Running"]
        logs = [
            run("kubectl", "logs", "-n", self.namespace, "--ignore-errors", pod["metadata"]["name"]) for pod in started
        ]
        return "\n".join([run("kubectl", "get", "pods,events", "-n", self.namespace), *logs])

    def close(self) -> None:
        """Skips the hook, which takes seconds, and frees the finalizers from here."""
        if self._installed:
            self.uninstall("--no-hooks", "--ignore-not-found")
        until(lambda: not self.pods(), "the operator to stop")
        for namespace in self.workloads:
            for kind in (APPLICATIONS, CLUSTERS, KUBEFLOW_APPLICATIONS, "pods"):
                for item in self.api.call("GET", path(kind, namespace))["items"]:
                    if item["metadata"].get("finalizers"):
                        target = path(kind, namespace, item["metadata"]["name"])
                        self.api.call("PATCH", target, {"metadata": {"finalizers": None}})
                self.api.call("DELETE", path(kind, namespace))
        kept = [
            f"clusterrole/{self.name}-workload",
            *(f"namespace/{name}" for name in [self.namespace, *self.workloads]),
        ]
        run("kubectl", "delete", "--ignore-not-found", "--wait=false", *kept)
