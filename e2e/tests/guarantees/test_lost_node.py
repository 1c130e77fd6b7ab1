"""A driver's node stops reporting."""

import threading

import pytest

from e2e.support.api import path, path_of, until
from e2e.support.both_apis import BOTH, Jobs, condition, has_succeeded
from e2e.support.harness import Cluster, Site, separate_control_plane
from e2e.support.kubelet import timestamp


def report_node(api, name, ready="True"):
    if not api.find(path("nodes", name=name)):
        api.call("POST", path("nodes"), {"metadata": {"name": name}, "spec": {"unschedulable": True}})
    ready_condition = {
        "type": "Ready",
        "status": ready,
        "lastHeartbeatTime": timestamp(),
        "lastTransitionTime": timestamp(),
    }
    api.call("PATCH", path("nodes", name=f"{name}/status"), {"status": {"conditions": [ready_condition]}})


def start_on(site, driver, node):
    site.api.call(
        "POST",
        path_of(driver) + "/binding",
        {"metadata": {"name": driver["metadata"]["name"]}, "target": {"name": node}},
    )
    site.kubelet.report(driver, "Running", {}, ready=True)


def lose_node_of(site, driver):
    """Does the node controller's part."""
    report_node(site.api, site.namespace)
    start_on(site, driver, site.namespace)
    report_node(site.api, site.namespace, "Unknown")
    mark = {"type": "Ready", "status": "False", "lastTransitionTime": timestamp()}
    site.api.call("PATCH", path_of(driver) + "/status", {"status": {"conditions": [mark]}})


def test_it_is_waited_for_and_the_job_goes_on_when_it_is_back(jobs):
    jobs.add(retries=1)
    lose_node_of(jobs.site, driver := jobs.driver())
    status = jobs.shows(lambda status: status.get("reason") == "NodeLost")
    assert jobs.site.namespace in condition(status, "Waiting")["message"]
    jobs.site.kubelet.finish(driver)
    assert has_succeeded(jobs.ends())
    assert jobs.site.drivers_by_attempt() == [0]


@pytest.mark.parametrize("may_read_nodes", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_it_is_given_up_on_where_the_application_asks(jobs, may_read_nodes):
    site = jobs.site
    site.proxy.refuse = lambda request: 403 if "/nodes/" in request.target and not may_read_nodes else None
    jobs.add(retryPolicy={"lostNodeSeconds": 1, "disruptionRetries": 1})
    lose_node_of(site, driver := jobs.driver())
    name = driver["metadata"]["name"]
    site.cluster.pods.wait(
        site.namespace, name, lambda pod: pod["metadata"].get("deletionGracePeriodSeconds") == 0, "force"
    )
    jobs.driver(attempt=1)
    assert jobs.shows(bool)["retries"]["disruptions"] == 1
    assert any("given up on, since its node" in str(each) for each in jobs.mirror.versions(site.namespace, "job"))
    assert site.drivers_by_attempt() == [0, 1]


@pytest.mark.slow
@pytest.mark.own_cluster
def test_with_the_real_node_controllers(tmp_path):
    with separate_control_plane(tmp_path) as processes:
        processes.restart(
            "kube-controller-manager", controllers="*", node_monitor_period="1s", node_monitor_grace_period="8s"
        )
        cluster, beating, has_ended = Cluster(), {"well", "doomed"}, threading.Event()

        def beat():
            while not has_ended.wait(1):
                for node in list(beating):
                    report_node(cluster.api, node)

        for node in beating:
            report_node(cluster.api, node)
        heart = threading.Thread(target=beat)
        heart.start()
        try:
            with Site(cluster, BOTH) as site:
                asks, waits = Jobs(site, "apache"), Jobs(site, "kubeflow")
                asks.add("asks", retryPolicy={"lostNodeSeconds": 2, "disruptionRetries": 1})
                soon = {
                    "key": "node.kubernetes.io/unreachable",
                    "operator": "Exists",
                    "effect": "NoExecute",
                    "tolerationSeconds": 1,
                }
                waits.add("waits", retryPolicy={"disruptionRetries": 1}, driver={"tolerations": [soon]})
                for jobs, name in ((asks, "asks"), (waits, "waits")):
                    start_on(site, jobs.driver(name), "doomed")
                beating.remove("doomed")

                asks.driver("asks", attempt=1)
                waits.driver("waits", deleted=True)
                waits.shows(lambda status: status.get("reason") == "NodeLost", "waits")
                assert site.api.find(site.path("pods", "waits-driver"))["metadata"]["deletionGracePeriodSeconds"] == 30
                site.api.call("DELETE", path("nodes", name="doomed"))
                until(
                    lambda: waits.shows(bool, "waits").get("retries", {}).get("disruptions"),
                    "the pod to be collected",
                    0.5,
                )
        finally:
            has_ended.set()
            heart.join()
