"""The driver's PodDisruptionBudget."""

import subprocess

import pytest

from e2e.support.api import BUDGETS, ApiError, until
from e2e.support.applications import SUCCESS, history
from e2e.support.harness import Site
from e2e.support.operator_process import binary
from e2e.support.real_examples import REAL

pytestmark = pytest.mark.sanitized

GATE = {"driverPodDisruptionBudget.enabled": "true"}


@pytest.fixture
def site(cluster):
    with Site(cluster, GATE) as site:
        yield site
        print(site.operator.log())


def find(site, name="job-0-driver"):
    return site.api.find(site.path(BUDGETS, name))


def appears(site, name="job-0-driver"):
    return until(lambda: find(site, name), "the budget")


def goes(site):
    until(lambda: not find(site), "the budget to go")


def ask(site, wanted):
    site.api.call("PATCH", site.path(), {"spec": {"driverPodDisruptionBudget": wanted}})


def about_budgets(site):
    return [request.method for request in site.proxy.requests if BUDGETS in request.target]


def test_it_follows_the_field_and_comes_back_when_deleted(site):
    driver = site.running()
    assert not find(site)
    ask(site, True)
    budget = appears(site)
    assert budget["spec"]["minAvailable"] == 1
    assert budget["spec"]["selector"]["matchLabels"].items() <= driver["metadata"]["labels"].items()
    assert budget["metadata"]["ownerReferences"] == driver["metadata"]["ownerReferences"]
    site.api.call("DELETE", site.path(BUDGETS, "job-0-driver"))
    assert appears(site)["metadata"]["uid"] != budget["metadata"]["uid"]
    assert site.requests_when_settled() == []
    site.operator.start()
    ask(site, False)
    goes(site)


def test_it_follows_the_gate_across_restarts(site):
    site.running(driverPodDisruptionBudget=True)
    appears(site)
    site.operator.stop()
    site.operator.start("--enable-driver-pdb=false")
    goes(site)
    site.operator.stop()
    site.operator.start("--conf=spark.kubernetes.operator.driverPodDisruptionBudget.enabled=", "--enable-driver-pdb")
    appears(site)
    refused = subprocess.run([binary(), "run", "--enable-driver-pdb=maybe"], capture_output=True, text=True)
    assert 'is "maybe", but must be true or false' in refused.stderr


def test_a_failed_create_is_explained_and_retried_while_the_job_runs(site):
    site.proxy.refuse = lambda request: 500 if request.method == "POST" and BUDGETS in request.target else None
    driver = site.running(driverPodDisruptionBudget=True)
    assert "budget cannot be created" in site.event("DisruptionBudgetFailed")["message"]
    site.proxy.refuse = lambda request: None
    appears(site)
    until(lambda: "reason" not in site.api.find(site.path())["status"], "the reason to go")
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS
    assert not find(site)


def test_a_strangers_budget_of_that_name_is_left_alone(site):
    theirs = site.create(BUDGETS, {"metadata": {"name": "job-0-driver"}, "spec": {"maxUnavailable": 1}})
    driver = site.running(driverPodDisruptionBudget=True)
    assert "belongs to something else" in site.event("DisruptionBudgetFailed")["message"]
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS
    assert find(site)["spec"] == theirs["spec"]


def test_it_is_deleted_before_the_driver(site):
    site.running(driverPodDisruptionBudget=True)
    appears(site)
    site.api.call("DELETE", site.path())
    site.driver(deleted=True)
    deleted = [request.target.split("/")[-2] for request in site.proxy.requests if request.method == "DELETE"]
    assert deleted == [BUDGETS, "pods"]


def test_it_goes_with_an_attempt_that_ended_while_the_operator_was_dead(site):
    driver = site.running(driverPodDisruptionBudget=True, applicationTolerations={"resourceRetainPolicy": "Always"})
    appears(site)
    site.operator.kill()
    site.kubelet.finish(driver)
    site.operator.start()
    site.ends()
    assert not find(site)


@pytest.mark.parametrize("gate", ["false", "true"])
def test_jobs_run_without_rights_to_budgets(site, gate):
    site.operator.stop()
    site.proxy.requests.clear()
    site.proxy.refuse = lambda request: 403 if BUDGETS in request.target else None
    site.operator.start(f"--enable-driver-pdb={gate}")
    driver = site.running(driverPodDisruptionBudget=True)
    if gate == "true":
        site.waits_for("DisruptionBudgetFailed")
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS
    if gate == "false":
        assert about_budgets(site) == ["GET"]
        assert "WARN" not in site.operator.log()


@pytest.mark.real_pods
def test_eviction_refuses_a_protected_driver_and_admits_an_unprotected_one(site):
    idle = {"podTemplateSpec": {"spec": {"containers": [{"name": "spark", "command": ["tini", "--", "bash", "-c"]}]}}}
    idle["podTemplateSpec"]["spec"]["containers"][0]["command"].append("exec sleep infinity")
    site.submit("protected", REAL, driverSpec=idle, driverPodDisruptionBudget=True)
    site.submit("plain", REAL, driverSpec=idle)
    for name in ("protected", "plain"):
        site.reaches("RunningHealthy", name)
    until(lambda: appears(site, "protected-0-driver")["status"]["currentHealthy"], "the budget to count the driver")
    with pytest.raises(ApiError, match="disruption budget") as refusal:
        site.evict("protected-0-driver")
    assert refusal.value.code == 429
    site.evict("plain-0-driver")
    assert history(site.ends("plain"))[-2] == "DriverEvicted"
    site.kubectl("delete", "sparkapp/protected")
    assert "DriverEvicted" not in history(site.disappears("protected"))
