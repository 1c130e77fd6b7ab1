"""Scenarios of Kubeflow's three kinds on the real API server, with a fault at every write."""

import pytest

from e2e.support.api import CONNECTS, SCHEDULES, until
from e2e.support.faults import sweep
from e2e.support.kubeflow import KubeflowSite, connect, schedule
from e2e.support.kubelet import timestamp

SCENARIOS = {}


def scenario(resource, dependents):
    def register(play):
        SCENARIOS[play.__name__] = play, resource, dependents

    return register


@scenario("sparkapplications", "pods")
def a_retry_and_an_edit(site):
    site.add(restartPolicy={"type": "OnFailure", "onFailureRetries": 1, "onFailureRetryInterval": 1})
    site.kubelet.finish(site.pod(1), 1)
    site.kubelet.finish(site.pod(2))
    site.enters("COMPLETED")
    site.edit(arguments=["1"])
    site.kubelet.finish(site.pod(3))
    site.enters("COMPLETED", times=2)
    yield
    run = ["SUBMITTED", "SUCCEEDING", "COMPLETED"]
    wanted = ["SUBMITTED", "FAILING", "PENDING_RERUN", *run, "INVALIDATING", "PENDING_RERUN", *run]
    # A launch and the end of its driver may be seen together.
    assert [each for each in site.states() if each != "SUBMITTED"] == [each for each in wanted if each != "SUBMITTED"]
    assert site.drivers_by_attempt() == [0, 1, 2]
    assert [site.enters("COMPLETED", times=n)["status"]["executionAttempts"] for n in (1, 2)] == [2, 1]
    assert len(site.objects()) == 5


@scenario("sparkapplications", "pods")
def a_suspension_and_the_time_to_live(site):
    site.runs(timeToLiveSeconds=0)
    site.edit(suspend=True)
    site.kubelet.stop(site.pod(1, deleted=True))
    site.enters("SUSPENDED")
    site.edit(suspend=False)
    site.kubelet.finish(site.pod(2))
    site.apps.wait_until_gone(site.namespace, "job")
    yield
    assert [each for each in site.states() if each != "SUBMITTED"][:4] == [
        "RUNNING",
        "SUSPENDING",
        "SUSPENDED",
        "RESUMING",
    ]
    assert site.states()[-2:] == ["SUCCEEDING", "COMPLETED"]
    assert site.drivers_by_attempt() == [0, 1]
    assert site.objects() == set()


@scenario(SCHEDULES, "sparkapplications")
def two_ticks_of_which_one_replaces_the_other(site):
    site.create(SCHEDULES, schedule("job", "@yearly", {"suspend": True}, concurrencyPolicy="Replace"))
    names = [None]
    for ago in (20, 10):
        site.shows(lambda status: status["nextRun"] > timestamp(), SCHEDULES)
        site.set_status({"nextRun": timestamp(-ago)}, SCHEDULES)
        names.append(site.shows(lambda status: status.get("lastRunName") != names[-1], SCHEDULES)["lastRunName"])
    site.apps.wait_until_gone(site.namespace, names[1])
    site.enters("SUSPENDED", names[2])
    yield
    runs = {app["metadata"]["uid"]: name for name, app in site.apps.events(site.namespace) if app and name != "marker"}
    assert list(runs.values()) == names[1:]


@scenario(CONNECTS, "pods")
def a_server_that_is_edited_and_then_fails(site):
    site.create(CONNECTS, connect("job"))
    site.pod(1, "job-server")
    site.edit(CONNECTS, executor={"instances": 5})
    site.kubelet.finish(site.pod(2, "job-server"), 1)
    site.kubelet.start(server := site.pod(3, "job-server"))
    site.shows(lambda status: status["state"] == "Ready", CONNECTS)
    until(lambda: site.api.find(site.path("services", "job-server")), "the Service")
    yield
    assert "spark.executor.instances=5" in server["spec"]["containers"][0]["args"]
    assert len(site.drivers_by_attempt()) == 3
    assert site.objects() == {"pods/job-server", "services/job-server", "configmaps/job-conf"}


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_fault_leads_to_the_same_ending(cluster, name):
    assert sweep(lambda: KubeflowSite(cluster), *SCENARIOS[name]) >= 5
