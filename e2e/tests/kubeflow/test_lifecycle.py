"""An application of Kubeflow's API from its creation to its end, on our CRD and on one that prunes."""

import uuid
from datetime import datetime

import pytest

from e2e.support.api import KUBEFLOW_APPLICATIONS, until
from e2e.support.kubeflow import LABEL, KubeflowSite, message, state
from e2e.support.kubelet import TERMINATED

pytestmark = [pytest.mark.sanitized, pytest.mark.usefixtures("both_schemas")]

SUCCESS = ["SUBMITTED", "RUNNING", "SUCCEEDING", "COMPLETED"]
RERUN = ["INVALIDATING", "PENDING_RERUN", "SUBMITTED"]


def counters(app):
    return [app["status"].get(key, 0) for key in ("submissionAttempts", "executionAttempts")]


def reasons(site, count):
    until(lambda: len(site.events()) >= count, f"{count} Events")
    return {event["reason"]: event["type"] for event in site.events()}


def test_a_success_keeps_its_driver_and_then_costs_nothing(kubeflow):
    kubeflow.kubelet.finish(driver := kubeflow.runs())
    app = kubeflow.enters("COMPLETED")
    status, labels = app["status"], driver["metadata"]["labels"]
    assert kubeflow.states() == SUCCESS
    assert counters(app) == [1, 1]
    assert str(uuid.UUID(status["submissionID"])) == labels[LABEL + "submission-id"]
    assert status["sparkApplicationId"] == labels["spark-app-selector"]
    assert status["lastSubmissionAttemptTime"] <= status["terminationTime"]
    address = kubeflow.get("services", "job-ui-svc")["spec"]["clusterIP"]
    ui = {"webUIServiceName": "job-ui-svc", "webUIPort": 4040, "webUIAddress": f"{address}:4040"}
    assert status["driverInfo"] == {"podName": "job-driver", **ui}
    assert "finalizers" not in kubeflow.get("pods", "job-driver")["metadata"]
    told = ["ApplicationAdded", "ApplicationSubmitted", "DriverPending", "DriverRunning", "DriverCompleted"]
    assert reasons(kubeflow, 6) == {f"Spark{each}": "Normal" for each in [*told, "ApplicationCompleted"]}
    assert kubeflow.requests_when_settled() == []


def test_a_failure_says_why(kubeflow):
    kubeflow.kubelet.finish(kubeflow.runs(), 137, reason="OOMKilled")
    why = "it ran out of memory, with a limit of 1408Mi."
    assert message(kubeflow.enters("FAILED")) == "The driver exited with code 137 (OOMKilled): " + why
    assert kubeflow.states()[-2:] == ["FAILING", "FAILED"]
    assert reasons(kubeflow, 6).items() >= {"SparkDriverFailed": "Warning", "SparkApplicationFailed": "Warning"}.items()
    assert kubeflow.requests_when_settled() == []


def test_only_sparks_container_decides(kubeflow):
    driver = kubeflow.runs(driver={"sidecars": [{"name": "proxy", "image": "proxy"}]})
    kubeflow.kubelet.finish(driver, 1, only="proxy")
    codes = {"proxy": 1, "spark-kubernetes-driver": 0}
    kubeflow.kubelet.report(
        driver, "Failed", {name: {"terminated": {"exitCode": code}} for name, code in codes.items()}
    )
    kubeflow.enters("COMPLETED")
    assert kubeflow.states() == SUCCESS


@pytest.mark.parametrize("code", [0, TERMINATED])
def test_a_deleted_driver_is_reported_as_that_however_it_exits(kubeflow, code):
    driver = kubeflow.runs()
    kubeflow.api.call("DELETE", kubeflow.path("pods", "job-driver"))
    kubeflow.shows(lambda status: "has yet to stop" in status["applicationState"].get("errorMessage", ""))
    kubeflow.kubelet.stop(driver, code)
    assert "deleted before it finished" in message(kubeflow.enters("FAILED"))


def test_retries_count_executions_and_wait_in_failing(kubeflow):
    kubeflow.add(restartPolicy={"type": "OnFailure", "onFailureRetries": 1, "onFailureRetryInterval": 2})
    for number in (1, 2):
        kubeflow.kubelet.finish(kubeflow.submitted(number), 1)
    first, second = (kubeflow.enters("SUBMITTED", times=number)["status"] for number in (1, 2))
    assert counters(kubeflow.enters("FAILED")) == [2, 2]
    assert kubeflow.states() == ["SUBMITTED", "FAILING", "PENDING_RERUN", "SUBMITTED", "FAILING", "FAILED"]
    times = [datetime.fromisoformat(each["lastSubmissionAttemptTime"]) for each in (first, second)]
    assert (times[1] - times[0]).seconds >= 2
    assert all(first[key] != second[key] for key in ("submissionID", "sparkApplicationId"))
    between = kubeflow.enters("PENDING_RERUN")["status"]
    assert between["driverInfo"] == {}
    assert not between.keys() & {"sparkApplicationId", "terminationTime", "executorState"}


def test_a_refused_pod_uses_the_submission_retries(kubeflow):
    policy = {"type": "OnFailure", "onSubmissionFailureRetries": 1, "onSubmissionFailureRetryInterval": 1}
    kubeflow.add(restartPolicy=policy, driver={"tolerations": [{"operator": "Nonsense"}]})
    app = kubeflow.enters("FAILED")
    assert counters(app) == [2, 0]
    assert "tolerations[0].operator" in message(app)
    assert kubeflow.states().count("SUBMISSION_FAILED") == 2
    assert kubeflow.objects() == set()


def test_always_runs_again_after_a_success_but_not_with_an_invalid_spec(kubeflow):
    kubeflow.kubelet.finish(kubeflow.runs(restartPolicy={"type": "Always"}))
    assert counters(kubeflow.enters("SUBMITTED", times=2)) == [2, 2]
    assert kubeflow.states() == [*SUCCESS[:3], "PENDING_RERUN", "SUBMITTED"]
    kubeflow.edit(executor={"memory": "lots"})
    assert message(kubeflow.enters("FAILED")).startswith("spec.executor.memory: ")
    assert kubeflow.states()[-4:] == ["INVALIDATING", "PENDING_RERUN", "SUBMISSION_FAILED", "FAILED"]


def test_an_edit_stops_the_driver_and_its_executors_before_the_rerun(kubeflow):
    kubeflow.add_executor(kubeflow.runs(), 1)
    kubeflow.shows(lambda status: status.get("executorState"))
    before = kubeflow.objects()
    kubeflow.edit(arguments=["7"])
    kubeflow.kubelet.stop(kubeflow.pod(deleted=True))
    assert kubeflow.pod(2)["spec"]["containers"][0]["args"][-1] == "7"
    app = kubeflow.enters("SUBMITTED", times=2)
    assert kubeflow.states() == [*SUCCESS[:2], *RERUN]
    assert counters(app) == [1, 1]
    assert "executorState" not in app["status"]
    assert kubeflow.objects() & before == {"pods/job-driver", "services/job-ui-svc"}


def test_edits_made_while_the_operator_is_down_cause_one_rerun(kubeflow):
    kubeflow.kubelet.finish(kubeflow.runs())
    kubeflow.enters("COMPLETED")
    kubeflow.operator.kill()
    for argument in ("1", "2"):
        kubeflow.edit(arguments=[argument])
    kubeflow.operator.start()
    kubeflow.kubelet.finish(kubeflow.submitted(2))
    kubeflow.enters("COMPLETED", times=2)
    assert kubeflow.requests_when_settled() == []
    assert kubeflow.states() == [*SUCCESS, *RERUN, "SUCCEEDING", "COMPLETED"]
    assert kubeflow.drivers_by_attempt() == [0, 1]


def test_edits_that_mean_nothing_cause_none(kubeflow):
    kubeflow.kubelet.finish(kubeflow.runs())
    kubeflow.enters("COMPLETED")
    kubeflow.api.call("PATCH", kubeflow.path(KUBEFLOW_APPLICATIONS), {"metadata": {"labels": {"a": "b"}}})
    defaults = {"cores": 1, "memory": "1g"}
    kubeflow.edit(mode="cluster", deps={}, restartPolicy={"type": "Never"}, driver=defaults, executor=defaults)
    kubeflow.edit(suspend=True, timeToLiveSeconds=0)
    kubeflow.apps.wait_until_gone(kubeflow.namespace, "job")
    assert kubeflow.states() == SUCCESS
    assert kubeflow.objects() == set()


def test_suspending_stops_the_driver_and_keeps_the_counters(kubeflow):
    kubeflow.runs()
    kubeflow.edit(suspend=True)
    kubeflow.kubelet.stop(kubeflow.pod(deleted=True))
    assert counters(kubeflow.enters("SUSPENDED")) == [1, 1]
    assert kubeflow.objects() == set()
    kubeflow.edit(suspend=False)
    assert counters(kubeflow.enters("SUBMITTED", times=2)) == [2, 2]
    assert kubeflow.states() == [*SUCCESS[:2], "SUSPENDING", "SUSPENDED", "RESUMING", "SUBMITTED"]
    assert reasons(kubeflow, 7).keys() >= {
        f"SparkApplication{each}" for each in ("Suspending", "Suspended", "Resuming")
    }


def test_the_time_to_live_runs_from_the_end_and_has_a_default(cluster):
    with KubeflowSite(cluster, {"kubeflow.defaultTimeToLiveSeconds": "1"}) as site:
        for name, seconds in (("kept", 3600), ("job", None)):
            site.add(name, timeToLiveSeconds=seconds)
            site.kubelet.finish(site.submitted(name=name))
            site.enters("COMPLETED", name)
        site.apps.wait_until_gone(site.namespace, "job")
        assert state(site.get(name="kept")) == "COMPLETED"
        assert all("/kept-" in name for name in site.objects())


def test_executors_are_listed_and_only_their_failures_are_told(kubeflow):
    driver = kubeflow.runs()
    failed, removed, _ = (kubeflow.add_executor(driver, number) for number in (1, 2, 3))
    kubeflow.shows(lambda status: list(status.get("executorState", {}).values()) == ["RUNNING"] * 3)
    kubeflow.kubelet.finish(failed, 137, reason="OOMKilled")
    for pod in (failed, removed):
        kubeflow.api.call("DELETE", kubeflow.path("pods", pod["metadata"]["name"]))
    kubeflow.shows(lambda status: list(status["executorState"].values()) == ["FAILED", "UNKNOWN", "RUNNING"])
    assert "job-exec-1 failed: exit code 137 (OOMKilled)" in kubeflow.event("SparkExecutorFailed")["message"]
    kubeflow.api.call("DELETE", kubeflow.path("pods", "job-exec-3"))
    kubeflow.kubelet.finish(driver)
    kubeflow.shows(lambda status: list(status["executorState"].values()) == ["FAILED", "COMPLETED", "COMPLETED"])
    assert [event["reason"] for event in kubeflow.events() if "Executor" in event["reason"]] == ["SparkExecutorFailed"]


def test_a_driver_that_never_starts_says_why_and_is_given_up(cluster):
    with KubeflowSite(cluster, {"kubeflow.driverStartTimeoutSeconds": "3"}) as site:
        site.add("queued", batchScheduler="patient")
        site.add()
        waiting = {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}
        site.kubelet.report(site.submitted(), "Pending", {"spark-kubernetes-driver": waiting})
        assert "did not start within 3s" in message(app := site.enters("FAILED"))
        assert "no such image" in message(app)
        assert not site.api.find(site.path("pods", "job-driver"))
        assert site.states("queued") == ["SUBMITTED"]
        site.event("ImagePullBackOff")
        assert site.requests_when_settled() == []


def test_deletion_waits_for_the_driver_and_leaves_nothing(kubeflow):
    kubeflow.add_executor(kubeflow.runs(), 1)
    kubeflow.shows(lambda status: status.get("executorState"))
    kubeflow.api.call("DELETE", kubeflow.path(KUBEFLOW_APPLICATIONS))
    kubeflow.kubelet.stop(kubeflow.pod(deleted=True))
    kubeflow.apps.wait_until_gone(kubeflow.namespace, "job")
    assert kubeflow.objects() == set()
    assert kubeflow.states() == SUCCESS[:2]
