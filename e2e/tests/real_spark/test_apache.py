"""With a real kubelet, real containers and real Spark."""

import pytest

from e2e.cluster import image
from e2e.support.api import APPLICATIONS, until
from e2e.support.applications import STARTED, SUCCESS, history
from e2e.support.harness import Site
from e2e.support.real_examples import REAL, local_example

pytestmark = pytest.mark.real_pods

EXITS_CLEANLY_WHEN_TOLD = "trap 'sleep 2; exit 0' TERM; echo trapped; sleep infinity & wait"


def shell(name, script):
    return {"name": name, "image": image.SPARK, "command": ["bash", "-c", script]}


def start_script(site, *containers, **spec):
    site.submit(conf=REAL, driverSpec={"podTemplateSpec": {"spec": {"containers": containers}}}, **spec)


def pod_reaches(site, *phases):
    return site.cluster.pods.wait(
        site.namespace, "job-0-driver", lambda pod: pod["status"]["phase"] in phases, "its end"
    )


@pytest.mark.parametrize("operator_is", ["up", pytest.param("down", marks=pytest.mark.slow)])
@pytest.mark.parametrize("how", ["deleted", "evicted"])
def test_a_disrupted_driver_that_exits_cleanly_is_no_success(site, how, operator_is):
    start_script(site, shell("main", EXITS_CLEANLY_WHEN_TOLD))
    site.reaches("RunningHealthy")
    until(lambda: "trapped" in site.kubectl("logs", "job-0-driver"), "the trap to be set")
    if operator_is == "down":
        site.operator.kill()
    if how == "deleted":
        site.api.call("DELETE", site.path("pods", "job-0-driver"))
    else:
        site.evict()
    if operator_is == "down":
        site.cluster.pods.wait(
            site.namespace,
            "job-0-driver",
            lambda pod: pod["metadata"].get("deletionGracePeriodSeconds") == 0,
            "its end",
        )
        site.operator.start()
    app = site.ends()
    assert history(app) == [*STARTED, "DriverEvicted", "ResourceReleased"]
    assert app["status"]["reason"] == ("DriverDeleted" if how == "deleted" else "EvictionByEvictionAPI")


def test_a_driver_deleted_after_it_finished_keeps_its_outcome(site):
    start_script(site, shell("main", "until [ -e /tmp/go ]; do sleep 0.1; done; sleep 1"))
    site.reaches("RunningHealthy")
    site.operator.kill()
    site.kubectl("exec", "job-0-driver", "--", "touch", "/tmp/go")
    pod_reaches(site, "Succeeded")
    site.kubectl("delete", "pod", "job-0-driver", "--wait=false")
    site.operator.start()
    assert history(site.ends()) == SUCCESS


def test_a_kept_pods_sidecar_is_stopped_and_its_log_stays(cluster):
    with Site(cluster, {"reconciler.sidecarGraceSeconds": "0"}) as site:
        containers = shell("main", "echo result"), shell("shipper", EXITS_CLEANLY_WHEN_TOLD)
        start_script(site, *containers, applicationTolerations={"resourceRetainPolicy": "Always"})
        pod_reaches(site, "Succeeded", "Failed")
        assert site.kubectl("logs", "job-0-driver", "-c", "main") == "result\n"
        assert site.api.find(site.path())["status"]["outcome"] == "Succeeded"


@pytest.mark.slow
def test_a_failing_job_restarts_and_then_succeeds(site):
    site.create(APPLICATIONS, local_example("restarts.yaml"))
    app = site.ends("flaky")
    assert [state for state in history(app) if state in ("Failed", "ScheduledToRestart", "Succeeded")] == [
        "Failed",
        "ScheduledToRestart",
        "Succeeded",
    ]
    assert "Sum: 4950" in site.kubectl("logs", "flaky-1-driver")
    site.kubectl("delete", "sparkapp/flaky")
