"""A backup and a restore, as Velero does them."""

import json
import shlex

import pytest

from e2e.cluster.processes import run
from e2e.support.api import CLUSTERS, CONNECTS, KUBEFLOW_APPLICATIONS, SCHEDULES, until
from e2e.support.applications import spark_cluster
from e2e.support.backup import save
from e2e.support.both_apis import BOTH, Jobs, has_succeeded, message
from e2e.support.harness import Site
from e2e.support.kubeflow import connect, schedule
from e2e.support.kubelet import timestamp
from e2e.support.velero import RESTORE_LABEL, back_up_and_lose, restore

WITH_AND_WITHOUT = pytest.mark.parametrize("with_status", [pytest.param(True, marks=pytest.mark.slow), False])


def get(site, kind, name="job"):
    return site.api.call("GET", site.path(kind, name))


def ownerless(site):
    return [
        key for key, item in save(site.cluster, site.namespace).items() if "ownerReferences" not in item["metadata"]
    ]


def launches(site):
    return [request for request in site.proxy.writes() if request.method == "POST"]


@WITH_AND_WITHOUT
def test_a_running_application_follows_its_restored_driver(jobs, with_status):
    site = jobs.site
    jobs.add(retries=2)
    site.kubelet.finish(jobs.driver(), 1)
    name = jobs.runs(attempt=1)["metadata"]["name"]
    restore(site, back_up_and_lose(site), with_status)
    site.proxy.requests.clear()
    site.operator.start()
    site.kubelet.start(driver := get(site, "pods", name))
    jobs.shows(lambda status: status.get("driverUid") == driver["metadata"]["uid"])
    until(lambda: ownerless(site) == [f"{jobs.kind}/job"], "all to be taken back")
    site.kubelet.finish(get(site, "pods", name))
    assert has_succeeded(jobs.ends())
    assert launches(site) == []
    assert bool(site.objects()) != jobs.is_apache


def test_a_finished_application_waits_and_says_how_to_start_it(jobs):
    site = jobs.site
    jobs.add()
    site.kubelet.finish(first := jobs.driver())
    jobs.ends()
    restore(site, back_up_and_lose(site), with_status=False)
    site.operator.start()
    status = jobs.shows(lambda status: status.get("reason") == "Restored")
    assert site.requests_when_settled() == []
    assert site.drivers_by_attempt() == [0]
    site.operator.start()
    run(*shlex.split(message(status).partition("To start it: ")[2]))
    driver = until(lambda: site.api.find(site.path("pods", first["metadata"]["name"])), "a new driver")
    assert RESTORE_LABEL not in json.dumps(driver)


@pytest.mark.slow
def test_a_finished_application_with_its_status_stays_finished(jobs):
    site = jobs.site
    jobs.add()
    site.kubelet.finish(jobs.driver())
    ending = jobs.ends()
    restore(site, back_up_and_lose(site), with_status=True)
    site.operator.start()
    until(lambda: "spark.operator/resumed" in get(site, jobs.kind)["metadata"].get("annotations", {}), "its turn")
    assert get(site, jobs.kind)["status"] == ending
    assert ownerless(site) == [f"{jobs.kind}/job"]
    assert site.requests_when_settled() == []


def test_a_manifest_that_is_saved_deleted_and_applied_again_runs(jobs):
    site = jobs.site
    jobs.add()
    site.kubelet.finish(first := jobs.driver())
    jobs.ends()
    site.api.call("PATCH", site.path(jobs.kind), {"metadata": {"labels": {RESTORE_LABEL: "long-ago"}}})
    saved = json.dumps(get(site, jobs.kind))
    site.api.call("DELETE", site.path(jobs.kind))
    jobs.mirror.wait_until_gone(site.namespace, "job")
    site.cluster.pods.wait_until_gone(site.namespace, first["metadata"]["name"])
    run("kubectl", "apply", "-f", "-", stdin=saved)
    until(lambda: len(site.drivers_by_attempt()) == 2, "a second driver")


@pytest.mark.slow
@pytest.mark.parametrize("with_status", [True, False])
def test_a_schedule_keeps_its_concurrency_policy(kubeflow, with_status):
    site, jobs = kubeflow, Jobs(kubeflow, "kubeflow")

    def make_due(ago):
        site.shows(lambda status: status.get("nextRun", "") > timestamp(), SCHEDULES)
        site.set_status({"nextRun": timestamp(-ago)}, SCHEDULES)

    site.create(SCHEDULES, schedule("job", "@yearly", concurrencyPolicy="Forbid"))
    make_due(60)
    first = site.shows(lambda status: "lastRunName" in status, SCHEDULES)["lastRunName"]
    jobs.runs(first)
    restore(site, back_up_and_lose(site), with_status)
    site.operator.start()
    site.kubelet.start(driver := get(site, "pods", f"{first}-driver"))
    until(lambda: ownerless(site) == [f"{SCHEDULES}/job"], "all to be taken back")
    make_due(30)
    site.shows(lambda status: f"waits until {first}" in status.get("reason", ""), SCHEDULES)
    site.kubelet.finish(driver)
    second = site.shows(lambda status: status.get("lastRunName", first) != first, SCHEDULES)["lastRunName"]
    assert RESTORE_LABEL not in get(site, KUBEFLOW_APPLICATIONS, second)["metadata"]["labels"]
    jobs.driver(second)


def test_a_cluster_and_a_connect_server_take_their_objects_back(cluster):
    with Site(cluster, BOTH) as site:
        site.create(CLUSTERS, spark_cluster("job"))
        site.create(CONNECTS, connect("shared"))
        for pod in ("job-master-0", "job-worker-0", "shared-server"):
            site.driver(pod)
        until(lambda: all("status" in get(site, *each) for each in ((CLUSTERS, "job"), (CONNECTS, "shared"))), "status")
        restore(site, back_up_and_lose(site), with_status=False)
        server = get(site, "pods", "shared-server")["metadata"]["uid"]
        site.operator.start()
        until(lambda: sorted(ownerless(site)) == [f"{CLUSTERS}/job", f"{CONNECTS}/shared"], "all to be taken back")
        assert get(site, "pods", "shared-server")["metadata"]["uid"] == server
        assert get(site, "statefulsets", "job-worker")["metadata"]["generation"] == 1
