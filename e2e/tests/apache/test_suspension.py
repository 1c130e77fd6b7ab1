"""spec.suspend on what is already running."""

import json

import pytest

from e2e.support import apache_operator
from e2e.support.api import APPLICATIONS, CLUSTERS, until
from e2e.support.applications import STARTED, SUCCESS, history, state
from e2e.support.faults import crash_after, sweep
from e2e.support.harness import Site
from e2e.support.reloading import reloading
from e2e.support.spark_clusters import SparkCluster

pytestmark = pytest.mark.sanitized
STOPS = {"apache.suspendStopsAttempt": "true"}
RESUMED = ["Suspended", "Submitted", "DriverRequested"]


def suspend(site, value=True, kind=APPLICATIONS, name="job"):
    site.api.call("PATCH", site.path(kind, name), {"spec": {"suspend": value}})


def test_without_the_setting_the_attempt_runs_on_and_status_says_why(site):
    driver = site.running()
    suspend(site)
    waiting = site.waits_for("SuspensionDeferred")
    assert state(waiting) == "RunningHealthy"
    assert "apache.suspendStopsAttempt is false" in waiting["status"]["conditions"][-1]["message"]
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS


def test_turning_the_setting_on_stops_what_ran_on(cluster, tmp_path):
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        site.running()
        suspend(site)
        site.waits_for("SuspensionDeferred")
        override(STOPS)
        assert history(site.reaches("Suspended")) == [*STARTED, "Suspended"]


def test_a_suspended_attempt_is_stopped_and_run_again_through_every_fault(cluster):
    def play(site):
        site.running(applicationTolerations={"resourceRetainPolicy": "OnFailure"})
        suspend(site)
        site.kubelet.stop(site.driver(deleted=True))
        held = site.cluster.applications.wait(
            site.namespace, "job", lambda app: "so no driver" in json.dumps(app.get("status")), "the hold"
        )["status"]
        assert (held["currentState"]["suspendReason"], held.get("outcome")) == ("SpecSuspend", None)
        until(lambda: site.objects() == set(), "its objects to go")
        suspend(site, False)
        site.kubelet.finish(site.driver("job-1-driver"))
        app = site.ends()
        yield
        assert history(app) == [*STARTED, *RESUMED, "Succeeded", "ResourceReleased"]
        assert site.drivers_by_attempt() == [0, 1]

    assert sweep(lambda: Site(cluster, STOPS), play, APPLICATIONS, "pods") >= 15


def test_one_that_is_deleted_while_suspended_has_no_outcome(cluster):
    with Site(cluster, STOPS | {"events.enabled": "true"}) as site:
        site.running()
        suspend(site)
        site.kubelet.stop(site.driver(deleted=True))
        site.event("SuspendHeld")
        assert site.requests_when_settled() == []
        site.operator.start()
        site.kubectl("delete", "sparkapp/job")
        status = site.disappears()["status"]
        assert "outcome" not in status
        assert [each["status"] for each in status["conditions"]] == ["False"] * 3


def test_what_apaches_operator_suspended_stays_so_even_without_the_setting(site):
    site.operator.stop()
    site.kubelet.start(apache_operator.launch(site, [*STARTED, "Suspended"], suspend=True))
    site.operator.start()
    site.kubelet.stop(site.driver(deleted=True))
    site.cluster.pods.wait_until_gone(site.namespace, "job-0-driver")
    site.pass_marker()
    assert state(site.api.call("GET", site.path())) == "Suspended"
    suspend(site, False)
    assert history(site.reaches("DriverRequested", times=2)) == [*STARTED, *RESUMED]


@pytest.mark.parametrize("crashes", [False, True], ids=["calm", "a crash after every write"])
def test_a_suspended_cluster_keeps_only_its_services_and_its_policy(site, crashes):
    c = SparkCluster(site, "c", (1, 1, 2))
    c.healthy()
    everything = until(lambda: len(members := c.members()) == 7 and members, "every member")
    crash_after(lambda _: crashes)(site)
    suspend(site, kind=CLUSTERS, name="c")
    assert c.reaches("Suspended")["status"]["currentState"]["suspendReason"] == "SpecSuspend"
    kept = {"services/c-master-svc", "services/c-worker-svc", "networkpolicies/c-worker"}
    until(lambda: c.members().keys() == kept and not site.objects() - kept, "its pods to go")
    suspend(site, False, CLUSTERS, "c")
    c.start("master-0", "worker-0")
    resumed = c.reaches("RunningHealthy", times=2)
    assert history(resumed) == ["Submitted", "RunningHealthy", "Suspended", "Submitted", "RunningHealthy"]
    assert c.members().keys() == everything.keys()
    assert all(c.members()[name]["metadata"]["uid"] == everything[name]["metadata"]["uid"] for name in kept)
    with site.proxy.lock:
        site.proxy.after_write = lambda _: False
    site.operator.wait_until_ready()


def test_a_cluster_that_is_created_suspended_gets_nothing(site):
    c = SparkCluster(site, suspend=True)
    c.waits_for("Suspended")
    assert c.members() == {}
    suspend(site, False, CLUSTERS, "c")
    assert history(c.healthy()) == ["Submitted", "RunningHealthy"]
