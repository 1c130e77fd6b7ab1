"""Taking applications over from Apache's operator, and handing them back."""

import pytest

from e2e.cluster.processes import run
from e2e.support import apache_operator
from e2e.support.api import until
from e2e.support.applications import STARTED, SUCCESS, history
from e2e.support.operator_process import binary
from e2e.support.real_examples import REAL


@pytest.fixture
def site(site):
    site.operator.stop()
    return site


def drivers_ever(site):
    pods = (pod["metadata"] for _, pod in site.cluster.pods.events(site.namespace) if pod)
    return {pod["uid"] for pod in pods if pod["labels"]["spark-role"] == "driver"}


def is_held(site):
    return site.cluster.pods.wait(site.namespace, "job-0-driver", lambda pod: pod["metadata"].get("finalizers"), "ours")


@pytest.mark.parametrize("states", [[], STARTED[:2], STARTED], ids=["unrecorded", "requested", "running"])
def test_a_live_driver_carries_on_and_is_cleaned_up(site, states):
    site.kubelet.start(driver := apache_operator.launch(site, states))
    site.operator.start()
    is_held(site)
    site.kubectl("wait", "--for=condition=Running", "sparkapp/job", "--timeout=120s")
    assert site.requests_when_settled() == []
    site.operator.start()
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS
    assert drivers_ever(site) == {driver["metadata"]["uid"]}
    until(lambda: not site.objects(), "the driver's objects to follow it")


def test_a_driver_that_failed_between_the_operators_is_restarted_by_ours(site):
    restart = {"restartConfig": {"restartPolicy": "OnFailure", "restartBackoffMillis": 0}}
    site.kubelet.finish(apache_operator.launch(site, STARTED, applicationTolerations=restart), 1)
    site.operator.start()
    site.kubelet.finish(site.driver("job-1-driver"))
    expected = [*STARTED, "Failed", "ScheduledToRestart", "DriverRequested", "Succeeded", "ResourceReleased"]
    assert history(site.ends()) == expected


def test_a_finished_application_is_not_touched(site):
    site.kubelet.finish(apache_operator.launch(site, [*STARTED, "Succeeded", "TerminatedWithoutReleaseResources"]))
    assert site.requests_when_settled() == []


def test_the_way_back_leaves_a_driver_that_apaches_operator_can_find_and_delete(site):
    site.operator.start()
    site.running()
    site.operator.stop()
    run(binary(), "release", "-n", site.namespace)
    selector = "spark.operator/name=spark-kubernetes-operator,spark.operator/spark-app-name=job,spark-role=driver"
    assert site.kubectl("get", "pods", "-l", selector, "-o", "name") == "pod/job-0-driver\n"
    assert history(site.api.find(site.path())) == STARTED
    site.kubectl("delete", "pods", "-l", selector, "--force")
    site.kubectl("delete", "sparkapp/job")
    until(lambda: not site.objects(), "the application's objects to follow it")


@pytest.mark.real_pods
@pytest.mark.slow
def test_a_real_spark_job_that_was_launched_elsewhere_runs_to_its_end(site):
    driver = apache_operator.launch(site, STARTED[:2], REAL | {"spark.master": "local[1]"})
    site.operator.start()
    is_held(site)
    assert history(site.ends())[-2:] == ["Succeeded", "ResourceReleased"]
    assert drivers_ever(site) == {driver["metadata"]["uid"]}
