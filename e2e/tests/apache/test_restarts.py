"""Restart policies, their counters, suspension, and the timers."""

from datetime import datetime, timedelta

import pytest

from e2e.support.api import until
from e2e.support.applications import ENDED, entries, history
from e2e.support.harness import Site

INVALID_POD = {"podTemplateSpec": {"spec": {"dnsPolicy": "Nonsense"}}}


def restarts(policy, **config):
    return {"restartConfig": {"restartPolicy": policy, "restartBackoffMillis": 0, **config}}


def counters(app):
    info = app["status"]["currentAttemptSummary"]["attemptInfo"]
    return info["id"], info["restartCounter"], info["failureRestartCounter"], info["schedulingFailureRestartCounter"]


def between(app, first, second):
    """The time from the last entry of one state to the last of another."""
    times = {entry["currentStateSummary"]: entry["lastTransitionTime"] for _, entry in entries(app["status"])}
    return datetime.fromisoformat(times[second]) - datetime.fromisoformat(times[first])


@pytest.mark.parametrize(
    ("tolerations", "codes", "want"),
    [
        (restarts("Never"), [1], (0, 0, 0, 0)),
        (restarts("OnInfrastructureFailure"), [1], (0, 0, 0, 0)),
        (restarts("OnFailure"), [1, 1, 0], (2, 2, 2, 0)),
        (restarts("Always", maxRestartAttempts=2), [1, 0, 0], (2, 2, 0, 0)),
        (restarts("Always", maxRestartAttempts=9, maxRestartOnFailure=1), [1, 0, 1, 1], (3, 3, 1, 0)),
        (restarts("OnFailure", maxRestartAttempts=1, restartCounterResetMillis=0), [1, 1, 1, 0], (3, 1, 0, 0)),
        (restarts("OnFailure", restartBackoffMillis=10**9, restartBackoffMillisForFailure=0), [1, 0], (1, 1, 1, 0)),
    ],
    ids=["never", "not infrastructure", "on failure", "always", "failures in a row", "reset", "own back-off"],
)
def test_each_policy_counts_and_stops(site, tolerations, codes, want):
    site.submit(applicationTolerations=tolerations)
    for attempt, code in enumerate(codes):
        site.kubelet.finish(site.driver(f"job-{attempt}-driver"), code)
    assert counters(site.ends()) == want


def test_scheduling_failures_have_their_own_limit_and_back_off(site):
    own = {"maxRestartOnSchedulingFailure": 2, "restartBackoffMillisForSchedulingFailure": 0}
    site.submit(
        driverSpec=INVALID_POD,
        applicationTolerations=restarts("OnInfrastructureFailure", restartBackoffMillis=10**9, **own),
    )
    assert counters(site.ends()) == (2, 2, 2, 2)


def test_a_back_off_is_kept_across_a_crash_and_is_no_healthy_time(site):
    site.submit(applicationTolerations=restarts("OnFailure", maxRestartAttempts=1, restartBackoffMillis=2000))
    site.kubelet.finish(site.driver(), 1)
    site.reaches("ScheduledToRestart")
    site.operator.kill()
    site.operator.start()
    app = site.reaches("DriverRequested", times=2)
    assert between(app, "ScheduledToRestart", "DriverRequested") >= timedelta(seconds=2)

    # Moves the start of the back-off an hour back, and lets half an hour of running clear the counters.
    key, entry = entries(app["status"])[-2]
    earlier = (datetime.fromisoformat(entry["lastTransitionTime"]) - timedelta(hours=1)).isoformat()
    site.api.call(
        "PATCH",
        site.path(name="job/status"),
        {"status": {"stateTransitionHistory": {key: {"lastTransitionTime": earlier}}}},
    )
    site.api.call(
        "PATCH",
        site.path(),
        {"spec": {"applicationTolerations": {"restartConfig": {"restartCounterResetMillis": 1_800_000}}}},
    )
    site.kubectl("wait", "--for=jsonpath={.status.observedGeneration}=2", "sparkapp/job")
    site.kubelet.finish(site.driver("job-1-driver"), 1)
    assert counters(site.ends()) == (1, 1, 1, 0)


def test_timers_outlive_the_process_that_set_them(site):
    def restart_after(state):
        site.reaches(state)
        site.operator.kill()
        site.operator.start()
        site.operator.wait_until_ready()

    site.submit(
        applicationTolerations={
            "instanceConfig": {"initExecutors": 1},
            "applicationTimeoutConfig": {"executorStartTimeoutMillis": 1000, "forceTerminationGracePeriodMillis": 0},
            "resourceRetainPolicy": "OnFailure",
            "resourceRetainDurationMillis": 1000,
            "ttlAfterStopMillis": 2000,
        }
    )
    site.kubelet.start(site.driver())
    for state in ("DriverReady", *reversed(ENDED)):
        restart_after(state)
    app = site.disappears()
    assert between(app, "DriverReady", "ExecutorsStartTimedOut") >= timedelta(seconds=1)
    assert between(app, "TerminatedWithoutReleaseResources", "ResourceReleased") >= timedelta(seconds=1)
    assert site.objects() == set()


@pytest.mark.parametrize("trimmed", [True, False])
def test_history_is_trimmed_or_kept_at_a_restart(cluster, trimmed):
    with Site(cluster, {"reconciler.trimStateTransitionHistoryEnabled": str(trimmed)}) as site:
        site.submit(applicationTolerations=restarts("OnFailure"))
        site.kubelet.finish(site.driver(), 1)
        status = site.reaches("DriverRequested", times=2)["status"]
        assert list(status["stateTransitionHistory"]) == list("34" if trimmed else "01234")
        assert list(status["previousAttemptSummary"].get("stateTransitionHistory", "")) == list(
            "012" if trimmed else ""
        )


def suspend(site, suspended):
    site.api.call("PATCH", site.path(), {"spec": {"suspend": suspended}})


def test_suspend_holds_back_each_launch_and_spares_a_live_attempt(site):
    site.submit(suspend=True, applicationTolerations=restarts("OnFailure"))
    assert history(site.waits_for("Suspended")) == ["Submitted"]
    assert (site.requests_when_settled(), site.objects()) == ([], set())
    site.operator.start()
    suspend(site, False)
    site.kubelet.start(driver := site.driver())
    suspend(site, True)
    site.kubectl("wait", "--for=jsonpath={.status.observedGeneration}=3", "sparkapp/job")
    site.reaches("RunningHealthy")
    site.kubelet.finish(driver, 1)
    site.reaches("ScheduledToRestart")
    until(lambda: site.api.find(site.path())["status"].get("reason") == "Suspended", "the second suspension")
    assert site.objects() == set()
    suspend(site, None)
    site.kubelet.finish(site.driver("job-1-driver"))
    assert site.ends()["status"]["outcome"] == "Succeeded"


def test_time_spent_suspended_is_not_taken_from_the_start_timeout(site):
    site.submit(suspend=True)
    status = site.waits_for("Suspended")["status"]
    site.operator.stop()
    long_ago = {"lastTransitionTime": "2001-01-01T00:00:00Z"}
    aged = {"stateTransitionHistory": {"0": long_ago}, "conditions": [each | long_ago for each in status["conditions"]]}
    site.api.call("PATCH", site.path(name="job/status"), {"status": aged})
    site.proxy.refuse = lambda request: 503 if request.method == "POST" else None
    suspend(site, False)
    site.operator.start()
    until(lambda: sum(request.method == "POST" for request in site.proxy.requests) >= 3, "some retries")
    site.proxy.refuse = lambda request: None
    assert history(site.reaches("DriverRequested")) == ["Submitted", "DriverRequested"]
