"""What Airflow, Argo CD and Kueue rely on. Each test reads and writes as they do."""

import json

import pytest

from e2e.support.api import KUBEFLOW_APPLICATIONS
from e2e.support.kubeflow import LABEL, KubeflowSite, application, message

pytestmark = pytest.mark.usefixtures("both_schemas")


def statuses(site):
    return [app["status"] for app in site.apps.versions(site.namespace, "job") if app and "status" in app]


def selected(site, labels):
    selector = ",".join(f"{key}={value}" for key, value in labels.items())
    pods = site.api.call("GET", site.path("pods", "") + f"?labelSelector={selector}")["items"]
    return [pod["metadata"]["name"] for pod in pods]


def test_airflow_sees_nothing_but_submitted_until_the_driver_runs(kubeflow):
    kubeflow.create("services", {"metadata": {"name": "job-ui-svc"}, "spec": {"ports": [{"port": 1}]}})
    kubeflow.add()
    assert "Service job-ui-svc already exists" in message(kubeflow.enters("SUBMITTED"))
    kubeflow.operator.kill()
    kubeflow.operator.start()
    kubeflow.api.call("DELETE", kubeflow.path("services", "job-ui-svc"))
    kubeflow.kubelet.start(kubeflow.submitted())
    assert message(app := kubeflow.enters("RUNNING")) == ""
    assert app["status"]["submissionAttempts"] == 1
    assert {status["applicationState"]["state"] for status in statuses(kubeflow)[:-1]} == {"SUBMITTED"}


def test_airflow_finds_the_pod_and_its_container_also_after_the_end(kubeflow):
    own = {"dag_id": "etl", "try_number": "1"}
    sidecar = {"name": "a-sidecar", "image": "sidecar"}
    kubeflow.kubelet.finish(kubeflow.runs(labels=own, driver={"labels": own, "sidecars": [sidecar]}))
    name = kubeflow.enters("COMPLETED")["status"]["driverInfo"]["podName"]
    assert kubeflow.requests_when_settled() == []
    assert selected(kubeflow, own | {"spark-role": "driver"}) == [name] == ["job-driver"]
    containers = kubeflow.get("pods", name)["spec"]["containers"]
    assert [each["name"] for each in containers] == ["spark-kubernetes-driver", "a-sidecar"]


def test_airflows_sensor_never_sees_unknown_for_a_glitch(kubeflow):
    driver = kubeflow.runs()
    kubeflow.kubelet.report(driver, "Unknown", {})
    kubeflow.add_executor(driver, 1)  # Once it is listed, the phase has been seen.
    kubeflow.shows(lambda status: status.get("executorState"))
    kubeflow.kubelet.finish(driver)
    kubeflow.enters("COMPLETED")
    assert kubeflow.states() == ["SUBMITTED", "RUNNING", "SUCCEEDING", "COMPLETED"]


def test_argo_cd_always_finds_a_state_and_every_live_executor(cluster):
    with KubeflowSite(cluster, {"kubeflow.maxTrackedExecutors": "3"}) as site:
        driver = site.runs(executor={"instances": 2})
        site.add_executor(driver, 1)
        for number in range(2, 12):
            site.kubelet.finish(site.add_executor(driver, number), 1)
        site.add_executor(driver, 12)
        wanted = {"job-exec-1": "RUNNING", "job-exec-12": "RUNNING", "job-exec-11": "FAILED"}
        site.shows(lambda status: status.get("executorState") == wanted)
        assert all(status["applicationState"]["state"] for status in statuses(site))
        assert max(len(status.get("executorState", {})) for status in statuses(site)) == 3
        assert site.requests_when_settled() == []


def test_kueue_finds_the_pods_and_reads_their_end(kubeflow):
    item = application("job")
    item["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "team", "team": "data"}
    kubeflow.create(KUBEFLOW_APPLICATIONS, item)
    kubeflow.kubelet.start(driver := kubeflow.submitted())
    ours = {LABEL + "app-name": "job", LABEL + "submission-id": kubeflow.enters("RUNNING")["status"]["submissionID"]}
    assert selected(kubeflow, ours | {"spark-role": "driver", "team": "data"}) == ["job-driver"]
    prefix = "spark.kubernetes.executor.label."
    assert kubeflow.properties(driver).items() >= {prefix + key: value for key, value in ours.items()}.items()
    assert "kueue" not in json.dumps([driver["metadata"]["labels"], kubeflow.properties(driver)])
    (reference,) = kubeflow.executor_template(driver)["metadata"]["ownerReferences"]
    assert (reference["uid"], reference.get("controller")) == (kubeflow.get()["metadata"]["uid"], None)
    kubeflow.kubelet.finish(driver, 3)
    assert "code 3" in message(kubeflow.enters("FAILED"))


def test_kueues_combined_edit_launches_one_driver_and_keeps_the_gates(kubeflow):
    kubeflow.add(suspend=True)
    kubeflow.enters("SUSPENDED")
    assert kubeflow.objects() == set()
    gates = [{"name": "kueue.x-k8s.io/topology"}]
    admitted = {
        "labels": {"flavor": "spot"},
        "annotations": {"workload": "w"},
        "nodeSelector": {"pool": "spot"},
        "tolerations": [{"key": "spot", "operator": "Exists"}],
    }

    def role(name):
        containers = [{"name": f"spark-kubernetes-{name}"}]
        return admitted | {"template": {"spec": {"schedulingGates": gates, "containers": containers}}}

    kubeflow.edit(suspend=False, driver=role("driver"), executor=role("executor"))
    driver = kubeflow.pod()
    for pod in (driver, kubeflow.executor_template(driver)):
        assert (pod["spec"]["schedulingGates"], pod["spec"]["nodeSelector"]) == (gates, {"pool": "spot"})
    kubeflow.shows(lambda status: "SchedulingGated" in status["applicationState"].get("errorMessage", ""))
    assert kubeflow.requests_when_settled() == []
    assert kubeflow.drivers_by_attempt() == [0]

    # An eviction takes the edits back in the update that suspends.
    kubeflow.operator.start()
    undone = dict.fromkeys([*admitted, "template"])
    kubeflow.edit(suspend=True, driver=undone, executor=undone)
    kubeflow.enters("SUSPENDED", times=2)
    assert kubeflow.states() == ["SUSPENDED", "RESUMING", "SUBMITTED", "SUSPENDING", "SUSPENDED"]
    assert kubeflow.drivers_by_attempt() == [0]
