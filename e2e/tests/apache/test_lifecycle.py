"""From a running driver to the end, on the real API server with a simulated kubelet."""

import json
import subprocess

import pytest

from e2e.cluster.processes import run
from e2e.support.api import until
from e2e.support.applications import STARTED, SUCCESS, history
from e2e.support.faults import delete_halfway
from e2e.support.harness import Site
from e2e.support.kubelet import timestamp
from e2e.support.operator_process import binary

pytestmark = pytest.mark.sanitized

SIDECAR = {"podTemplateSpec": {"spec": {"containers": [{"name": "main"}, {"name": "shipper", "image": "none"}]}}}


def conditions(app):
    return {item["type"] for item in app["status"]["conditions"] if item["status"] == "True"}


def test_a_success_costs_twelve_writes_and_shows_in_kubectl(site):
    site.kubelet.finish(site.running())
    assert history(site.ends()) == SUCCESS
    assert len(site.proxy.writes()) == 12
    assert [
        request for request in site.proxy.requests if request.method == "GET" and "limit=" not in request.target
    ] == []
    site.kubectl("wait", "--for=condition=Succeeded", "sparkapp/job")
    header, row = site.kubectl("get", "sparkapp").splitlines()
    assert header.split() == ["NAME", "CURRENT", "STATE", "OUTCOME", "REASON", "ATTEMPTS", "POSITION", "AGE"]
    assert row.split()[:5] == ["job", "ResourceReleased", "Succeeded", "Completed", "1"]


def test_an_edit_is_observed_but_reruns_nothing(site):
    driver = site.running()
    site.api.call("PATCH", site.path(), {"spec": {"sparkConf": {"spark.app.id": "other", "spark.driver.memory": "x"}}})
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS
    site.api.call("PATCH", site.path(), {"spec": {"mainClass": "Other"}})
    site.kubectl("wait", "--for=jsonpath={.status.observedGeneration}=3", "sparkapp/job")
    assert site.objects() == set()


def test_a_failure_says_why(site):
    site.kubelet.finish(site.running(), 137, reason="OOMKilled", message="<" * 4000)
    app = site.ends()
    assert (app["status"]["outcome"], app["status"]["reason"], conditions(app)) == ("Failed", "OOMKilled", {"Failed"})
    failure = app["status"]["stateTransitionHistory"]["5"]
    assert failure["message"].startswith("The driver exited with code 137 (OOMKilled): it ran out of memory")
    assert "a limit of 1408Mi. <<<" in failure["message"]
    assert len(json.dumps(app["status"])) < 64 * 1024


def test_failed_is_not_set_while_a_restart_will_follow(site):
    restart = {"restartPolicy": "OnFailure", "restartBackoffMillis": 0, "maxRestartAttempts": 1}
    site.kubelet.finish(
        site.running(applicationTolerations={"restartConfig": restart, "resourceRetainPolicy": "Always"}), 1
    )
    assert conditions(site.reaches("Failed")) == set()
    site.kubelet.finish(site.driver("job-1-driver"), 1)
    app = site.ends()
    assert (app["status"]["attempts"], conditions(app)) == (2, {"Failed"})
    assert site.objects() == {"pods/job-1-driver", "services/job-1-driver-svc", "configmaps/job-1-spark-drv-conf-map"}


def test_a_stuck_driver_shows_its_reason_and_times_out(site):
    site.submit()
    waiting = {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}
    site.kubelet.report(site.driver(), "Pending", {"spark-kubernetes-driver": waiting})
    assert "no such image" in site.waits_for("ImagePullBackOff")["status"]["currentState"]["message"]
    limit = {"applicationTimeoutConfig": {"driverStartTimeoutMillis": 1}}
    site.api.call("PATCH", site.path(), {"spec": {"applicationTolerations": limit}})
    app = site.ends()
    assert history(app) == ["Submitted", "DriverRequested", "DriverStartTimedOut", "ResourceReleased"]
    assert app["status"]["reason"] == "ImagePullBackOff"


def test_executors_decide_the_running_state(site):
    site.submit(applicationTolerations={"instanceConfig": {"initExecutors": 2, "minExecutors": 2, "maxExecutors": 2}})
    site.kubelet.start(driver := site.driver())
    site.kubelet.add_executor(driver, "one")
    site.reaches("InitializedBelowThresholdExecutors")
    site.kubelet.add_executor(driver, "two")
    site.reaches("RunningHealthy")
    site.api.call("DELETE", site.path("pods", "one"))
    assert history(site.reaches("RunningWithBelowThresholdExecutors"))[-2] == "RunningHealthy"


def test_a_pod_evicted_before_any_container_ran_ends_the_attempt(site):
    site.submit()
    site.driver()
    site.api.call(
        "PATCH", site.path("pods", "job-0-driver/status"), {"status": {"phase": "Failed", "reason": "Evicted"}}
    )
    assert history(site.ends()) == ["Submitted", "DriverRequested", "DriverEvicted", "ResourceReleased"]


def test_a_stalled_watch_does_not_time_out_a_driver_that_has_started(site):
    site.submit()
    site.reaches("DriverRequested")
    site.proxy.stalled = lambda request: "/pods" in request.target
    site.kubelet.start(site.driver())
    overdue = {"applicationTolerations": {"applicationTimeoutConfig": {"driverStartTimeoutMillis": 1}}}
    site.api.call("PATCH", site.path(), {"spec": overdue})
    moved_on = site.cluster.applications.wait(site.namespace, "job", lambda app: len(history(app)) > 2, "a new state")
    assert history(moved_on) == STARTED


@pytest.mark.parametrize("operator_is", ["up", "down"])
def test_a_driver_that_dies_in_the_second_of_its_eviction_was_evicted(site, operator_is):
    driver = site.running()
    if operator_is == "down":
        site.operator.kill()
    site.evict()
    site.kubelet.stop(driver)
    if operator_is == "down":
        site.operator.start()
    app = site.ends()
    assert history(app) == [*STARTED, "DriverEvicted", "ResourceReleased"]
    assert app["status"]["reason"] == "EvictionByEvictionAPI"


def test_a_withdrawn_disruption_is_no_ending(site):
    driver = site.running()
    target = {"type": "DisruptionTarget", "status": "True", "reason": "Preemption", "lastTransitionTime": timestamp(-9)}
    site.kubelet.report(driver, "Running", {}, conditions=[target])
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS


def test_an_outcome_outlasts_the_pods_deletion_while_the_operator_is_down(site):
    driver = site.running()
    site.operator.kill()
    site.kubelet.finish(driver)
    site.api.call("DELETE", site.path("pods", "job-0-driver"))
    site.operator.start()
    assert history(site.ends()) == SUCCESS


def test_a_deletion_that_a_crash_cut_short_is_finished(site):
    driver = site.running()
    site.proxy.refuse = lambda request: 500 if request.method == "DELETE" and "/pods/" in request.target else None
    site.kubelet.finish(driver)
    site.cluster.pods.wait(site.namespace, "job-0-driver", lambda pod: "finalizers" not in pod["metadata"], "release")
    site.operator.kill()
    delete_halfway(site, "job-0-driver")
    site.proxy.refuse = lambda _: None
    site.operator.start()
    assert history(site.ends()) == SUCCESS
    assert site.objects() == set()


def test_a_driver_that_is_torn_away_is_reported_lost(site):
    site.running()
    site.api.call("PATCH", site.path("pods", "job-0-driver"), {"metadata": {"finalizers": None}})
    site.api.call("DELETE", site.path("pods", "job-0-driver"), {"gracePeriodSeconds": 0})
    assert site.ends()["status"]["reason"] in ("DriverLost", "DriverDeleted")  # It may see the moment in between.
    assert site.objects() == set()


def test_a_driver_that_loses_its_label_is_not_lost(site):
    driver = site.running()
    site.kubectl("label", "pod", "job-0-driver", "spark.operator/name-")
    until(lambda: "spark.operator/name" in site.api.find(site.path("pods", "job-0-driver"))["metadata"]["labels"], "it")
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS


def test_a_sidecars_failure_is_no_verdict(site):
    driver = site.running(driverSpec=SIDECAR)
    site.kubelet.finish(driver, 1, only="shipper")
    site.kubelet.report(
        driver, "Failed", {"main": {"terminated": {"exitCode": 0}}, "shipper": {"terminated": {"exitCode": 1}}}
    )
    assert history(site.ends()) == SUCCESS


def test_a_kept_pods_sidecars_are_stopped(cluster):
    with Site(cluster, {"reconciler.sidecarGraceSeconds": "0"}) as site:
        driver = site.running(driverSpec=SIDECAR, applicationTolerations={"resourceRetainPolicy": "Always"})
        site.kubelet.finish(driver, 0, only="main")
        assert history(site.ends()) == [*STARTED, "Succeeded", "TerminatedWithoutReleaseResources"]
        cluster.pods.wait(
            site.namespace, "job-0-driver", lambda pod: pod["spec"].get("activeDeadlineSeconds"), "a stop"
        )


@pytest.mark.parametrize("cascade", ["background", "foreground"])
def test_deletion_gives_the_driver_its_grace_and_spares_other_finalizers(site, cascade):
    site.running(driverSpec={"podTemplateSpec": {"metadata": {"finalizers": ["example.com/theirs"]}}})
    site.kubectl("delete", "sparkapp/job", "--wait=false", f"--cascade={cascade}")
    driver = site.driver(deleted=True)
    assert driver["metadata"]["deletionGracePeriodSeconds"] == 30
    site.kubelet.stop(driver)
    assert history(site.ends()) == [*STARTED, "ResourceReleased"]
    assert site.api.find(site.path("pods", "job-0-driver"))["metadata"]["finalizers"] == ["example.com/theirs"]


def test_a_driver_that_does_not_stop_is_forced(site):
    site.running(applicationTolerations={"applicationTimeoutConfig": {"forceTerminationGracePeriodMillis": 100}})
    site.api.call("DELETE", site.path())
    site.disappears()
    assert site.objects() == set()


def test_orphaning_leaves_the_driver_running_and_free(site):
    site.running()
    site.kubectl("delete", "sparkapp/job", "--cascade=orphan")
    metadata = site.api.find(site.path("pods", "job-0-driver"))["metadata"]
    assert not {"finalizers", "deletionTimestamp"} & metadata.keys()


def test_a_recreated_application_does_not_inherit_its_namesakes_driver(site):
    old = site.running()
    site.operator.kill()
    site.api.call("PATCH", site.path(), {"metadata": {"finalizers": None}})
    site.api.call("DELETE", site.path())
    uid = site.submit()["metadata"]["uid"]
    site.kubelet.stop(site.driver(deleted=True), code=0)
    site.operator.start()
    new = site.cluster.pods.wait(
        site.namespace, "job-0-driver", lambda pod: pod["metadata"]["uid"] != old["metadata"]["uid"], "a new driver"
    )
    assert new["metadata"]["ownerReferences"][0]["uid"] == uid


def test_a_refused_clean_up_is_explained_and_retried(site):
    driver = site.running()
    site.proxy.refuse = lambda request: 403 if request.method == "DELETE" else None
    site.kubelet.finish(driver)
    app = site.cluster.applications.wait(
        site.namespace, "job", lambda app: "status" in app and "Waiting" in conditions(app), ""
    )
    assert conditions(app) == {"Succeeded", "Waiting"}
    site.proxy.refuse = lambda request: None
    assert history(site.ends()) == SUCCESS


def test_release_lets_everything_be_deleted_without_the_operator(site):
    site.running()
    site.operator.stop()
    output = run(binary(), "release", "-n", site.namespace, "--kubeconfig", site.cluster.kubeconfig)
    assert output == f"Objects released in namespace {site.namespace}: 2\n"
    site.kubectl("delete", "sparkapp/job", "pod/job-0-driver", "--force", "--ignore-not-found")


def test_release_waits_for_the_pods_that_it_is_told_of(site):
    driver = site.running()
    site.operator.stop()
    command = [binary(), "release", "-n", site.namespace, "--after", f"{site.namespace}:spark-role=driver"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as release:
        assert "waiting for pods to end" in release.stderr.readline()
        assert "finalizers" in site.api.find(site.path())["metadata"]
        site.kubelet.finish(driver)
        assert release.stdout.read().endswith(": 2\n")


def test_executors_that_come_and_go_leave_status_bounded(site):
    site.submit(applicationTolerations={"instanceConfig": {"initExecutors": 1, "minExecutors": 1}})
    site.kubelet.start(driver := site.driver())
    executor = site.kubelet.add_executor(driver, "one")
    for key in range(4, 64):
        site.kubelet.report(executor, "Running", {}, ready=key % 2 == 0)
        app = site.cluster.applications.wait(
            site.namespace,
            "job",
            lambda app, key=key: str(key) in app.get("status", {}).get("stateTransitionHistory", ""),
            key,
        )
    assert len(history(app)) == 48
    assert history(app)[:4] == STARTED[:4]


def test_a_driver_that_the_watch_has_yet_to_show_is_read_live(site):
    driver = site.running()
    site.operator.stop()
    # Hides it from the list and from the watch, as a cache that lags would.
    site.kubectl("label", "pod", "job-0-driver", "spark.operator/name-")
    site.kubelet.finish(driver)
    site.operator.start()
    assert history(site.ends()) == SUCCESS


def test_a_newer_status_is_read_and_never_overwritten(site):
    driver = site.running()

    def write_first(request):
        if "/status" in request.target:
            site.proxy.refuse = lambda request: None
            entry = {"currentStateSummary": "Failed", "lastTransitionTime": timestamp()}
            site.api.call(
                "PATCH",
                site.path(name="job/status"),
                {"status": {"currentState": entry, "stateTransitionHistory": {"5": entry}}},
            )

    site.proxy.refuse = write_first
    site.kubelet.finish(driver)
    assert history(site.ends()) == [*STARTED, "Failed", "ResourceReleased"]
