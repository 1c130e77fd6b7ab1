"""What differs between the versions of Kubernetes that are supported. `./dev test --all` runs it on both ends."""

import json

from e2e.cluster.control_plane import VERSION
from e2e.cluster.processes import run
from e2e.support.api import until
from e2e.support.kubelet import SIMULATED


def test_the_server_has_the_version_that_was_asked_for():
    assert json.loads(run("kubectl", "get", "--raw", "/version"))["gitVersion"].startswith(f"v{VERSION}.")


def test_an_executor_gets_its_memory_limit_or_an_event_says_that_it_cannot(kubeflow):
    driver = kubeflow.runs(executor={"memoryLimit": "2g"})
    owner = {"apiVersion": "v1", "kind": "Pod"} | {key: driver["metadata"][key] for key in ("name", "uid")}
    metadata = kubeflow.executor_template(driver)["metadata"] | {
        "name": "executor",
        "labels": driver["metadata"]["labels"] | {"spark-role": "executor"},
        "ownerReferences": [owner, driver["metadata"]["ownerReferences"][-1] | {"controller": False}],
    }
    container = {
        "name": "spark",
        "image": "none",
        "env": [{"name": "SPARK_EXECUTOR_ID", "value": "1"}],
        "resources": {"limits": {"memory": "1Gi"}},
    }
    spec = {"schedulerName": SIMULATED, "serviceAccountName": "spark", "containers": [container]}
    kubeflow.create("pods", {"metadata": metadata, "spec": spec})

    def limit():
        return kubeflow.get("pods", "executor")["spec"]["containers"][0]["resources"]["limits"]["memory"]

    if "pods/resize" in run("kubectl", "get", "--raw", "/api/v1"):
        until(lambda: limit() == "2Gi", "the resize")
    else:
        assert "needs Kubernetes 1.33" in kubeflow.event("ResizeRefused")["message"]
        assert limit() == "1Gi"
    kubeflow.kubelet.finish(driver)
    kubeflow.enters("COMPLETED")
    assert len([request for request in kubeflow.proxy.requests if "/resize" in request.target]) == 1
