"""Settings and namespaces that change while the operator runs."""

import json

import pytest

from e2e.support.api import APPLICATIONS, CLUSTERS, path, until
from e2e.support.applications import SUCCESS, application, history, spark_cluster
from e2e.support.harness import Site
from e2e.support.probes import metric, probe
from e2e.support.reloading import PREFIX, reloading

pytestmark = pytest.mark.sanitized


def is_served(cluster, namespace, name="job"):
    cluster.submit(namespace, name)
    return cluster.applications.wait(namespace, name, history, "a status")


def finalizers(cluster, namespace):
    both = path(APPLICATIONS, namespace, "job"), path("pods", namespace, "job-0-driver")
    return sum(len(cluster.api.find(each)["metadata"].get("finalizers", [])) for each in both)


def is_left(site, namespace):
    """It is freed, and what is submitted there afterwards is not touched."""
    site.operator.wait_for_log(f"left a namespace namespace={namespace} ")
    site.cluster.submit(namespace, "late")
    is_served(site.cluster, site.namespace, "marker")
    return finalizers(site.cluster, namespace) == 0 and not history(
        site.api.find(path(APPLICATIONS, namespace, "late"))
    )


@pytest.mark.parametrize("source", ["configMap", "file"])
def test_namespaces_come_and_go_and_a_bad_reload_changes_nothing(cluster, tmp_path, source):
    other = cluster.new_namespace()
    with reloading(cluster, source, tmp_path) as (site, override):
        override({"watchedNamespaces": f"{site.namespace},{other}", "name": "new", "typo": "1"})
        assert is_served(cluster, other)
        site.operator.wait_for_log(rf"Updating operator namespaces to \[{', '.join(sorted([site.namespace, other]))}\]")
        site.operator.wait_for_log(f"cannot change while the operator runs key={PREFIX}name")
        site.operator.wait_for_log(f"unknown setting key={PREFIX}typo")

        override({"watchedNamespaces": site.namespace, "log.level": "loud"})
        site.operator.wait_for_log("ERROR keeping the last good settings .*log.level is")
        assert metric(site.operator, "config_last_reload_successful") == 0
        assert is_served(cluster, other, "second")

        override(None)
        assert is_left(site, other)
        assert metric(site.operator, "config_last_reload_successful") == 1


def test_a_job_survives_leaving_the_scope_and_is_held_again_on_its_return(cluster, tmp_path):
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        driver = site.running()
        override({"watchedNamespaces": cluster.new_namespace()})
        until(lambda: finalizers(cluster, site.namespace) == 0, "the finalizers to go")
        override({})
        until(lambda: finalizers(cluster, site.namespace) == 2, "the finalizers to return")
        site.kubelet.finish(driver)
        assert history(site.ends()) == SUCCESS


def test_the_scope_widens_to_all_namespaces_and_narrows_again(cluster, tmp_path):
    other, label = cluster.new_namespace(), {"labels": {"scope": "wide"}}
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        site.operator.stop()
        site.operator.start(f"--conf={PREFIX}reconciler.labelSelector=scope=wide")  # Keeps it off other tests' jobs.
        override({"watchedNamespaces": "*"})
        for kind, item in ((APPLICATIONS, application("job")), (CLUSTERS, spark_cluster("c"))):
            cluster.api.call("POST", path(kind, other), item | {"metadata": item["metadata"] | label})
        cluster.applications.wait(other, "job", history, "a status")
        cluster.clusters.wait(other, "c", history, "a status")
        override({})
        until(lambda: finalizers(cluster, other) == 0, "the finalizers to go")
        assert metric(site.operator, "applications") == metric(site.operator, "clusters") == 0
    cluster.api.call("DELETE", path(CLUSTERS, other, "c"))


def test_nothing_is_served_before_the_overrides_are_known(cluster, tmp_path):
    other = cluster.new_namespace()
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        site.operator.stop()
        override({"watchedNamespaces": other, "log.format": "json"})
        site.submit()
        site.proxy.refuse = lambda request: 403 if "configmaps?limit" in request.target else None
        site.operator.start()
        until(lambda: probe(site.operator, "/readyz") == (400, "injected"), "the cause")
        site.proxy.refuse = lambda request: None
        assert is_served(cluster, other)
        assert json.loads(site.operator.wait_for_log(".*new state.*")[0])["namespace"] == other
        assert not history(site.api.find(site.path()))


def test_namespaces_join_and_leave_by_their_labels(cluster, tmp_path):
    other = cluster.new_namespace()
    cluster.grant(None, "namespaces", "list,watch")
    with Site(cluster, {"watchedNamespaceSelector": f"served-by={other}"}) as site:
        site.kubectl("label", "namespace", other, f"served-by={other}")
        assert is_served(cluster, other)
        site.kubectl("label", "namespace", other, "served-by-")
        assert is_left(site, other)


def test_a_namespace_without_rights_stops_no_other_and_is_served_once_it_has_them(cluster):
    closed = cluster.new_namespace()
    with Site(cluster) as site:
        site.operator.stop()
        site.proxy.refuse = lambda request: 403 if f"/{closed}/pods" in request.target else None
        cluster.submit(closed)
        site.operator.start(f"--conf={PREFIX}watchedNamespaces={closed},{site.namespace}")
        site.operator.wait_until_ready()
        site.running()
        assert probe(site.operator, "/readyz")[0] == probe(site.operator, "/healthz")[0] == 200
        assert metric(site.operator, "namespaces_failing", kind="SparkApplication") == 1
        assert "finalizers" not in cluster.api.find(path(APPLICATIONS, closed, "job"))["metadata"]
        site.proxy.refuse = lambda request: None
        cluster.applications.wait(closed, "job", history, "a status")
