"""reconciler.labelSelector."""

import pytest

from e2e.support.api import APPLICATIONS, CLUSTERS, until
from e2e.support.applications import SUCCESS, application, history
from e2e.support.harness import Site
from e2e.support.operator_process import Operator
from e2e.support.spark_clusters import SparkCluster

pytestmark = pytest.mark.sanitized


@pytest.fixture
def site(cluster):
    with Site(cluster, {"reconciler.labelSelector": "team in (a, b),!paused"}) as site:
        yield site


def submit(site, name, team):
    site.create(APPLICATIONS, application(name) | {"metadata": {"name": name, "labels": {"team": team}}})


def test_it_applies_to_the_resources_and_not_to_their_pods(site):
    submit(site, "other", "c")
    c = SparkCluster(site)
    submit(site, "job", "a")
    site.kubelet.start(driver := site.driver())
    assert "team" not in driver["metadata"]["labels"]
    site.reaches("RunningHealthy")
    site.kubelet.finish(driver)
    assert history(site.ends()) == SUCCESS
    assert "status" not in site.api.find(site.path(name="other")) | site.api.find(site.path(CLUSTERS, "c"))
    site.kubectl("label", "--overwrite", "sparkapp/other", "sparkcluster/c", "team=b")
    site.reaches("DriverRequested", "other")
    c.healthy()


def test_what_leaves_it_is_freed_and_is_not_launched_again_on_its_return(site):
    submit(site, "job", "a")
    site.kubelet.start(driver := site.driver())
    site.reaches("RunningHealthy")
    site.kubectl("label", "sparkapp/job", "paused=yes")
    both = site.path(), site.path("pods", "job-0-driver")
    until(lambda: not any(site.api.find(each)["metadata"].get("finalizers") for each in both), "the finalizers to go")
    site.kubelet.finish(driver)
    site.kubectl("label", "sparkapp/job", "paused-")
    assert history(site.ends()) == SUCCESS


def test_another_instances_drivers_keep_their_finalizer(site, tmp_path):
    other = Operator(site.cluster.kubeconfig, tmp_path / "log", site.namespace, {"reconciler.labelSelector": "team=c"})
    submit(site, "job", "c")
    site.kubelet.start(site.driver())
    site.reaches("RunningHealthy")
    until(lambda: any(request.target.endswith("/job") for request in site.proxy.requests), "a look at the owner")
    assert (other.stop(), site.operator.stop(), site.proxy.writes()) == (0, 0, [])
