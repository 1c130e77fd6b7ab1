"""Taking over from Kubeflow's operator. What it leaves is rebuilt from its source, and it does not run here."""

import uuid

import pytest

from e2e.support.api import BUDGETS, CONNECTS, KUBEFLOW_APPLICATIONS, SCHEDULES, until
from e2e.support.kubeflow import LABEL, KubeflowSite, connect, message, owner, schedule
from e2e.support.kubelet import SIMULATED, timestamp

pytestmark = pytest.mark.usefixtures("both_schemas")


@pytest.fixture
def stopped(kubeflow):
    kubeflow.operator.stop()
    return kubeflow


def launched(site, state, name="job", status=None, **spec):
    """An application with its UI Service and its running driver, which is returned."""
    app = site.add(name, **spec)
    labels = {LABEL + "app-name": name, LABEL + "submission-id": str(uuid.uuid4())}
    owned = {"labels": labels, "ownerReferences": [owner(app)]}
    site.create("services", {"metadata": owned | {"name": f"{name}-ui-svc"}, "spec": {"ports": [{"port": 4040}]}})
    more = {LABEL + "launched-by-spark-operator": "true", "spark-role": "driver", "spark-app-selector": "spark-1"}
    variables = [{"name": "SPARK_DRIVER_BIND_ADDRESS"}]
    containers = [{"name": "spark-kubernetes-driver", "image": "i", "env": variables}, {"name": "proxy", "image": "i"}]
    pod = {"schedulerName": SIMULATED, "serviceAccountName": "spark", "restartPolicy": "Never"}
    metadata = owned | {"name": f"{name}-driver", "labels": labels | more}
    driver = site.create("pods", {"metadata": metadata, "spec": pod | {"containers": containers}})
    site.kubelet.start(driver)
    written = {
        "applicationState": {"state": state},
        "submissionID": labels[LABEL + "submission-id"],
        "sparkApplicationId": "spark-1",
        "submissionAttempts": 1,
        "executionAttempts": 1,
        "lastSubmissionAttemptTime": timestamp(-600),
        "terminationTime": None,
        "driverInfo": {"podName": f"{name}-driver", "webUIServiceName": f"{name}-ui-svc", "webUIPort": 4040},
    }
    if state:
        site.set_status(written | (status or {}), name=name)
    return driver


def held(site, name="job"):
    site.cluster.pods.wait(site.namespace, f"{name}-driver", lambda pod: pod["metadata"].get("finalizers"), "ours")


@pytest.mark.parametrize("state", ["", "SUBMITTED", "RUNNING", "UNKNOWN"])
def test_a_live_driver_carries_on_to_its_end(stopped, state):
    driver = launched(stopped, state)
    stopped.operator.start()
    held(stopped)
    stopped.kubelet.finish(driver, only="spark-kubernetes-driver")
    status = stopped.enters("COMPLETED")["status"]
    assert status["submissionID"] == driver["metadata"]["labels"][LABEL + "submission-id"]
    assert (status["executionAttempts"], status["sparkApplicationId"]) == (1, "spark-1")
    assert status["driverInfo"].get("webUIServiceName") == ("job-ui-svc" if state else None)
    assert stopped.get("pods", "job-driver")["metadata"]["uid"] == driver["metadata"]["uid"]


def test_a_driver_that_failed_in_between_is_retried_with_the_stored_counters(stopped):
    policy = {"type": "OnFailure", "onFailureRetries": 2}
    driver = launched(stopped, "RUNNING", status={"executionAttempts": 2}, restartPolicy=policy)
    selector = {"matchLabels": {LABEL + "app-name": "job"}}
    metadata = {key: driver["metadata"][key] for key in ("name", "labels", "ownerReferences")}
    stopped.create(BUDGETS, {"metadata": metadata, "spec": {"minAvailable": 1, "selector": selector}})
    stopped.kubelet.finish(driver, 1)
    stopped.operator.start()
    stopped.kubelet.finish(stopped.pod(2), 1)
    assert stopped.enters("FAILED")["status"]["executionAttempts"] == 3
    assert stopped.get("services", "job-ui-svc")["spec"]["selector"]["spark-role"] == "driver"
    assert not stopped.api.find(stopped.path(BUDGETS, "job-driver"))


def test_states_in_between_reach_their_end(stopped):
    ends = {"SUCCEEDING": "COMPLETED", "FAILING": "FAILED", "SUBMISSION_FAILED": "FAILED", "INVALIDATING": "SUBMITTED"}
    names = {state: state.lower().replace("_", "-") for state in ends}
    for state, name in names.items():
        status = {"applicationState": {"state": state, "errorMessage": "its words"}}
        stopped.kubelet.finish(launched(stopped, state, name, status), int(state != "SUCCEEDING"))
    stopped.operator.start()
    for state, end in ends.items():
        assert message(stopped.enters(end, names[state])) == ("its words" if end == "FAILED" else "")


def test_a_finished_application_is_left_as_it_is_until_it_is_edited(stopped):
    stopped.kubelet.finish(launched(stopped, "COMPLETED", status={"terminationTime": timestamp(-60)}))
    old = {"terminationTime": timestamp(-60)}
    stopped.kubelet.finish(launched(stopped, "COMPLETED", "expired", old, timeToLiveSeconds=30))
    before = stopped.get()["status"]
    stopped.operator.start()
    stopped.apps.wait_until_gone(stopped.namespace, "expired")
    until(lambda: stopped.get()["metadata"].get("annotations"), "the note of its spec")
    assert stopped.requests_when_settled() == []
    assert stopped.get()["status"] == before
    stopped.edit(arguments=["1"])
    stopped.operator.start()
    stopped.pod(2)
    assert stopped.enters("SUBMITTED")["status"]["executionAttempts"] == 1


def test_a_schedule_does_not_repeat_the_run_whose_status_was_lost(stopped):
    parent = stopped.create(SCHEDULES, schedule("job", "@every 1h"))
    stopped.set_status({"scheduleState": "Scheduled", "nextRun": timestamp(-5)}, SCHEDULES)
    metadata = {"name": "job-123", "labels": {LABEL + "scheduled-app-name": "job"}, "ownerReferences": [owner(parent)]}
    run = {"apiVersion": parent["apiVersion"], "kind": "SparkApplication", "metadata": metadata}
    stopped.create(KUBEFLOW_APPLICATIONS, run | {"spec": parent["spec"]["template"]})
    stopped.operator.start()
    assert stopped.shows(lambda status: "lastRunName" in status, SCHEDULES)["lastRunName"] == "job-123"
    assert len(stopped.get(name="")["items"]) == 1


def test_a_connect_server_runs_on_until_it_is_edited(stopped):
    parent = stopped.create(CONNECTS, connect("job"))
    labels = {LABEL + "connect-name": "job", "spark-role": "connect-server"}
    metadata = {"name": "job-server", "labels": labels, "ownerReferences": [owner(parent)]}
    pod = parent["spec"]["server"]["template"]["spec"] | {"containers": [{"name": "spark", "image": "i"}]}
    stopped.kubelet.start(server := stopped.create("pods", {"metadata": metadata, "spec": pod}))
    service = stopped.create("services", {"metadata": metadata, "spec": {"ports": [{"port": 15002}]}})
    stopped.operator.start()
    stopped.shows(lambda status: status["state"] == "Ready", CONNECTS)
    assert stopped.requests_when_settled() == []
    assert stopped.get("pods", "job-server")["metadata"]["uid"] == server["metadata"]["uid"]
    assert stopped.get("services", "job-server")["spec"]["clusterIP"] == service["spec"]["clusterIP"]
    stopped.edit(CONNECTS, executor={"instances": 3})
    stopped.operator.start()
    stopped.pod(name="job-server", deleted=True)


def test_one_name_in_each_api_makes_two_applications(cluster):
    with KubeflowSite(cluster, {"apis": "apache,kubeflow", "driverPodDisruptionBudget.enabled": "true"}) as site:
        apaches = site.running(driverPodDisruptionBudget=True)
        # Its label brings the driver into the view of Apache's API as well.
        driver = site.runs(
            driverPodDisruptionBudget=True, driver={"labels": {"spark.operator/name": "spark-kubernetes-operator"}}
        )
        site.kubelet.finish(apaches, 1)
        assert site.ends()["status"]["outcome"] == "Failed"
        assert site.get("pods", "job-driver")["metadata"]["finalizers"] == ["spark.operator/outcome"]
        assert "poddisruptionbudgets/job-driver" in site.objects()
        site.kubelet.finish(driver)
        site.enters("COMPLETED")
