"""Only the pod that was launched decides an attempt, and only what an application owns is deleted."""

import json
import threading

import pytest

from e2e.cluster.processes import run
from e2e.support.api import path_of, until
from e2e.support.both_apis import Jobs, has_succeeded
from e2e.support.velero import copy_of


def finalizers(jobs):
    return jobs.site.api.call("GET", jobs.site.path(jobs.kind))["metadata"].get("finalizers")


@pytest.mark.parametrize("operator_is_down", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_copy_of_the_driver_decides_nothing_and_is_removed(jobs, operator_is_down):
    site = jobs.site
    jobs.add()
    driver = jobs.runs()
    if operator_is_down:
        site.operator.kill()
    copy = copy_of(driver)
    copy["metadata"] |= {"name": "a-copy", "ownerReferences": driver["metadata"]["ownerReferences"]}
    copy = site.create("pods", copy)
    if operator_is_down:
        site.kubelet.finish(copy)
        site.operator.start()
    site.cluster.pods.wait_until_gone(site.namespace, "a-copy")
    site.kubelet.finish(driver, 3)
    status = jobs.ends()
    assert not has_succeeded(status)
    assert status["driverUid"] == driver["metadata"]["uid"]


def test_a_claim_that_an_edited_annotation_lists_is_left_alone(site):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    claim = site.create("persistentvolumeclaims", {"metadata": {"name": "precious"}, "spec": spec})
    driver = site.running()
    forged = f"PersistentVolumeClaim/precious/{claim['metadata']['uid']}"
    site.api.call("PATCH", path_of(driver), {"metadata": {"annotations": {"spark.operator/companions": forged}}})
    site.kubelet.finish(driver)
    site.ends()
    assert site.objects() == {"persistentvolumeclaims/precious"}
    assert "deletionTimestamp" not in site.api.find(path_of(claim))["metadata"]


def test_a_driver_that_lands_after_the_end_is_removed_though_drivers_are_kept(jobs):
    site, is_held, may_land = jobs.site, threading.Event(), threading.Event()

    def hold_the_first_driver(request):
        if request.method == "POST" and "/pods?" in request.target and not is_held.is_set():
            is_held.set()
            may_land.wait()

    site.proxy.hold = hold_the_first_driver
    jobs.add(**({"applicationTolerations": {"resourceRetainPolicy": "Always"}} if jobs.is_apache else {}))
    try:
        until(is_held.is_set, "the launch")
        site.operator.kill()
        site.operator.start()
        site.kubelet.finish(driver := jobs.driver())
        ending = jobs.ends()
        site.api.call("DELETE", path_of(driver))
    finally:
        may_land.set()
    name = driver["metadata"]["name"]
    until(lambda: site.cluster.pods.versions(site.namespace, name).count(None) == 2, "the late pod to come and go")
    assert jobs.ends() == ending


def test_a_finalizer_that_kubectl_replace_took_off_is_put_back(jobs):
    site = jobs.site
    created = jobs.add()
    driver = jobs.runs()
    manifest = {key: created[key] for key in ("apiVersion", "kind", "spec")} | {"metadata": {"name": "job"}}
    replaced = run("kubectl", "replace", "-n", site.namespace, "-o", "json", "-f", "-", stdin=json.dumps(manifest))
    assert "finalizers" not in json.loads(replaced)["metadata"]
    until(lambda: finalizers(jobs), "the finalizer")
    site.api.call("DELETE", site.path(jobs.kind))
    jobs.driver(deleted=True)
    assert finalizers(jobs)
    site.kubelet.stop(driver)
    jobs.mirror.wait_until_gone(site.namespace, "job")


@pytest.mark.slow
def test_an_early_executor_is_counted_beside_hundreds_of_kept_pods(site):
    jobs = Jobs(site, "apache")
    jobs.add()
    driver = jobs.runs()

    def executor(number):
        labelled = driver | {
            "metadata": driver["metadata"] | {"labels": driver["metadata"]["labels"] | {"spark-exec-id": str(number)}}
        }
        return site.kubelet.add_executor(labelled, f"job-exec-{number}", ready=False)

    first = executor(1)
    for number in range(2, 602):
        site.kubelet.finish(executor(number), 1)
    jobs.shows(lambda status: status.get("executorFailures", {}).get("count") == 600)
    site.operator.kill()
    site.kubelet.finish(first, 1)
    site.operator.start()
    failures = jobs.shows(lambda status: status["executorFailures"]["count"] > 600)["executorFailures"]
    assert (failures["count"], failures["countedIds"]) == (601, [1, -601])
