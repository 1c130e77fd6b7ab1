"""Decisions that must be the same on our CRDs and on the upstream ones, which prune the fields that we add."""

import pytest

from e2e.support.api import path_of
from e2e.support.both_apis import APIS, Jobs, message
from e2e.support.harness import Site
from e2e.support.kubelet import timestamp

pytestmark = pytest.mark.usefixtures("both_schemas_of_both_apis")


@pytest.mark.parametrize("api", APIS)
def test_the_pause_before_a_retry_holds_no_slot_in_the_queue(cluster, api):
    with Site(cluster, {"apis": api, "queue.maxRunning": "1"}) as site:
        jobs = Jobs(site, api)
        jobs.add("first", retries=3, pause=300)
        first = jobs.runs("first")
        jobs.add("second")
        jobs.says("position 1", "second")
        site.kubelet.finish(first, 1)
        jobs.driver("second")
        assert site.launches()[0] == ["first", "second"]


def test_a_driver_is_no_longer_called_unschedulable_once_it_is_on_a_node(jobs):
    kubelet = jobs.site.kubelet
    jobs.add()
    kubelet.report_unschedulable(driver := jobs.driver(), "0/3 nodes are available: 3 Insufficient cpu.")
    jobs.says("Insufficient cpu")
    kubelet.bind(driver)
    met = ("PodScheduled", "PodReadyToStartContainers")
    conditions = [{"type": each, "status": "True", "lastTransitionTime": timestamp()} for each in met]
    creating = {driver["spec"]["containers"][0]["name"]: {"waiting": {"reason": "ContainerCreating"}}}
    kubelet.report(driver, "Pending", creating, conditions=conditions)
    jobs.shows(lambda status: "Insufficient cpu" not in message(status))


def test_an_executor_that_was_killed_beside_a_live_sidecar_stays_failed(kubeflow):
    """Only Kubeflow's API lists its executors."""
    kubelet, jobs = kubeflow.kubelet, Jobs(kubeflow, "kubeflow")
    executor = kubeflow.add_executor(driver := kubeflow.runs(), 1, sidecar=True)
    kubelet.bind(executor)
    kubeflow.shows(lambda status: status.get("executorState") == {"job-exec-1": "RUNNING"})
    kubelet.finish(executor, 137, only="executor", reason="OOMKilled")
    jobs.catch_up()
    kubeflow.api.call("DELETE", path_of(executor))
    kubeflow.api.call("PATCH", path_of(executor) + "/status", {"status": {"phase": "Failed"}})
    kubelet.stop(executor)
    jobs.catch_up()
    kubelet.finish(driver)
    assert kubeflow.enters("COMPLETED")["status"]["executorState"] == {"job-exec-1": "FAILED"}
