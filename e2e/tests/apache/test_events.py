"""Kubernetes Events about applications."""

import threading

import pytest

from e2e.support.api import until
from e2e.support.applications import SUCCESS, history
from e2e.support.harness import Site

pytestmark = pytest.mark.sanitized


def told(site):
    return {(event["type"], event["reason"], event["count"]) for event in site.events()}


def test_a_success_has_two_though_its_executors_leave_first(site):
    site.submit(applicationTolerations={"instanceConfig": {"initExecutors": 1, "minExecutors": 1}})
    site.kubelet.start(driver := site.driver())
    site.kubelet.add_executor(driver, "one")
    site.reaches("RunningHealthy")
    site.api.call("DELETE", site.path("pods", "one"))
    site.reaches("RunningWithBelowThresholdExecutors")
    site.kubelet.finish(driver)
    site.ends()
    site.requests_when_settled()
    assert told(site) == {("Normal", "DriverRequested", 1), ("Normal", "Succeeded", 1)}
    assert "Created the driver pod job-0-driver." in site.kubectl("describe", "sparkapp/job").partition("Events:")[2]


def test_executors_that_stay_away_are_a_warning(site):
    site.submit(applicationTolerations={"instanceConfig": {"initExecutors": 1, "minExecutors": 2}})
    site.kubelet.start(driver := site.driver())
    site.kubelet.add_executor(driver, "one")
    assert site.event("RunningWithBelowThresholdExecutors")["type"] == "Warning"


def test_each_kind_of_trouble_is_a_warning_and_repeats_are_counted(site):
    restart = {"restartConfig": {"restartPolicy": "OnFailure", "restartBackoffMillis": 0, "maxRestartAttempts": 1}}
    site.submit(conf={"spark.kubernetes.file.upload.path": "s3a://b"}, applicationTolerations=restart)
    waiting = {"waiting": {"reason": "ErrImagePull", "message": "no such image"}}
    site.kubelet.report(site.driver(), "Pending", {"spark-kubernetes-driver": waiting})
    assert "no such image" in site.event("ErrImagePull")["message"]
    site.kubelet.finish(site.driver(), 3)
    site.event("Failed")
    site.kubelet.finish(site.driver("job-1-driver"), 3)
    site.ends()
    site.operator.stop()
    assert told(site) == {("Warning", "DriverRequested", 1), ("Warning", "ErrImagePull", 1), ("Warning", "Failed", 2)}
    assert "upload.path]: has no effect" in site.event("DriverRequested")["message"]


@pytest.mark.parametrize(
    ("settings", "reasons"),
    [
        ({"events.enabled": "true"}, SUCCESS),
        ({"events.enabled": "false"}, []),
        (
            {"events.enabled": "true", "events.excludedReasons": "Driver.*, *, Running,Succeeded"},
            ["Submitted", "RunningHealthy", "ResourceReleased"],
        ),
    ],
    ids=["each state", "none", "exclusions"],
)
def test_the_settings_choose_the_events(cluster, settings, reasons):
    with Site(cluster, settings) as site:
        site.kubelet.finish(site.running())
        site.ends()
        site.operator.stop()
        assert told(site) == {("Normal", reason, 1) for reason in reasons}


def test_with_the_setting_a_failing_request_is_named_after_its_purpose(cluster):
    with Site(cluster, {"events.enabled": "true"}) as site:
        site.proxy.refuse = lambda request: 403 if "/job/status" in request.target else None
        site.submit()
        assert site.event("StatusUpdateFailed")["type"] == "Warning"
        site.proxy.refuse = lambda request: 403 if request.method == "DELETE" else None
        site.kubelet.finish(site.driver())
        site.event("ReconcileError")
        site.api.call("DELETE", site.path())
        site.event("CleanupError")


def test_refused_events_fail_nothing(site):
    site.proxy.refuse = lambda request: 403 if request.is_about_events else None
    site.kubelet.finish(site.running())
    assert history(site.ends()) == SUCCESS
    site.operator.wait_for_log("dropping Events")


def test_events_get_as_many_connections_as_writes_so_that_they_keep_up(cluster):
    with Site(cluster, {"api.maxRequestsInFlight": "10", "api.requestTimeoutSeconds": "600"}) as site:
        let_through = threading.Event()
        site.proxy.refuse = lambda request: request.is_about_events and not let_through.wait()
        for number in range(12):
            site.submit(f"job-{number}")
        for number in range(12):
            site.reaches("DriverRequested", f"job-{number}")
        until(lambda: len(site.proxy.event_requests) == 10, "ten Events under way")
        let_through.set()
        until(lambda: len(site.proxy.event_requests) == 12, "the rest")


def test_events_that_hang_hold_up_nothing(cluster):
    with Site(cluster, {"api.maxRequestsInFlight": "1", "api.requestTimeoutSeconds": "600"}) as site:
        let_through = threading.Event()
        site.proxy.refuse = lambda request: request.is_about_events and not let_through.wait()
        site.kubelet.finish(site.running())
        assert history(site.ends()) == SUCCESS
        assert site.events() == []
        let_through.set()
        until(lambda: len(site.events()) == 2, "both Events")
