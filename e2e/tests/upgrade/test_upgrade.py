"""What an earlier release left behind carries on under today's binary, with nothing rerun or restarted.

Each folder beside this file is a release, as recorded by e2e/support/recording.py, which also says what the names mean.
"""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from e2e.support import backup
from e2e.support.api import CLUSTERS, CONNECTS, SCHEDULES, merged, path, until
from e2e.support.applications import state as cluster_state
from e2e.support.both_apis import APIS, Jobs, has_succeeded
from e2e.support.harness import Cluster, Site, separate_control_plane
from e2e.support.kubeflow import KubeflowSite
from e2e.support.recording import LATE_ACCOUNT, LINE, NAMESPACES, PAUSE_SECONDS, Recording, read_lines, tick
from e2e.support.schemas import as_manifest, pruning
from e2e.support.spark_clusters import SparkCluster

pytestmark = pytest.mark.own_cluster

RELEASES = sorted(file.parent.name for file in Path(__file__).parent.glob("*/crds.jsonl.gz"))
# So little of a retry's pause is left that its end is seen, unless it starts over.
AGE = timedelta(seconds=PAUSE_SECONDS - 8)


@pytest.fixture(params=RELEASES)
def release(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture(params=["its CRDs", "today's CRDs", "pruning CRDs"])
def restored(request, release, tmp_path):
    """A cluster as the release left it, and what is in each namespace."""
    definitions = read_lines(release / "crds.jsonl.gz")
    prunes = request.param == "pruning CRDs"
    recording = Recording.read(release / ("pruned.jsonl.gz" if prunes else "full.jsonl.gz"))
    with separate_control_plane(tmp_path):
        cluster = Cluster(as_manifest(pruning(definitions) if prunes else definitions))
        if request.param == "today's CRDs":
            cluster.use_crds()
        by = datetime.now(UTC).replace(microsecond=0) - AGE - recording.time
        objects = {}
        for namespace, saved in recording.objects.items():
            objects[cluster.new_namespace(namespace)] = {key: backup.shifted(item, by) for key, item in saved.items()}
            backup.restore(cluster, objects[namespace])
        yield cluster, objects


def go_over_everything(site):
    """A marker is queued behind all of its kind, and stopping lets running reconciles finish."""
    KubeflowSite.pass_marker(site)
    Site.pass_marker(site)
    SparkCluster(site, "marker", (1, -1, 1)).reaches("Failed")
    assert site.operator.stop() == 0


def goes_on_at_once(key):
    return "pausing" in key or "admitted" in key


def assert_unchanged(site, before):
    """A later version may add to a status, and nothing else."""
    after = backup.save(site.cluster, site.namespace)
    for key, old in before.items():
        if goes_on_at_once(key):
            continue
        new = after[key]
        for each in (old, new):
            each["metadata"].pop("managedFields", None)
            if each["apiVersion"] == "sparkoperator.k8s.io/v1beta2":
                # The API server shows this default of today's CRDs in what was stored without it.
                each["spec"].get("template", each["spec"]).setdefault("mode", "cluster")
        assert new | {"status": None} == old | {"status": None}, key
        if "spark" in old["apiVersion"]:
            assert merged(new["status"], old["status"]) == new["status"], key
    assert [key for key in after.keys() - before.keys() if "marker" not in key and not goes_on_at_once(key)] == []


def finish(jobs, name, attempt=0):
    jobs.site.kubelet.finish(jobs.driver(name, attempt))
    assert has_succeeded(jobs.ends(name)), name


def carry_on_applications(site, api, before):
    jobs = Jobs(site, api)
    jobs.runs(f"{api}-pending")
    jobs.edit(f"{api}-suspended", suspend=False)
    for phase in ("running", "pending", "suspended", "refused"):
        finish(jobs, f"{api}-{phase}")
    finish(jobs, f"{api}-retried", attempt=1)

    status = before[f"{jobs.kind}/{api}-pausing"]["status"]
    began = status["currentState"]["lastTransitionTime"] if jobs.is_apache else status["lastSubmissionAttemptTime"]
    due = datetime.fromisoformat(began).replace(microsecond=0) + timedelta(seconds=PAUSE_SECONDS)
    assert datetime.fromisoformat(jobs.driver(f"{api}-pausing", 1)["metadata"]["creationTimestamp"]) >= due
    finish(jobs, f"{api}-pausing", attempt=1)


def carry_on_other_kinds(site, before):
    for pod in ("master-0", "worker-0"):
        site.kubelet.report(site.get("pods", f"starting-{pod}"), "Running", {}, ready=True)
    until(lambda: cluster_state(site.get(CLUSTERS, "starting")) == "RunningHealthy", "the cluster to be healthy")

    site.kubelet.start(site.pod(name="starting-server"))
    site.shows(lambda status: status["state"] == "Ready", CONNECTS, "starting")

    jobs, run = Jobs(site, "kubeflow"), before[f"{SCHEDULES}/daily"]["status"]["lastRunName"]
    finish(jobs, run)
    site.shows(lambda status: status["pastSuccessfulRunNames"] == [run], SCHEDULES, "daily")
    finish(jobs, tick(site, "waiting", 1))


def carry_on_queue(site):
    finish(Jobs(site, "kubeflow"), "admitted")
    for api, name in LINE:
        finish(Jobs(site, api), name)
    finish(Jobs(site, "apache"), "running")
    assert site.launches()[0] == ["running", "admitted", *(name for _, name in LINE)]


def assert_no_pod_was_replaced(site):
    """Only a retry after its pause may take an earlier pod's name, and only it may be a further attempt."""
    uids = {}
    for name, pod in site.cluster.pods.events(site.namespace):
        if pod and "pausing" not in name:
            assert uids.setdefault(name, pod["metadata"]["uid"]) == pod["metadata"]["uid"], name
            attempt = pod["metadata"].get("annotations", {}).get("spark.operator/attempt", "0")
            assert attempt == ("1" if "retried" in name else "0"), name


def test_every_kind_carries_on_from_every_phase(restored):
    cluster, before = restored
    # Refused again, the admitted application would give its room to the next in line.
    cluster.api.call("POST", path("serviceaccounts", "queue"), {"metadata": {"name": LATE_ACCOUNT}})
    with (
        KubeflowSite(cluster, NAMESPACES["jobs"], "jobs") as site,
        KubeflowSite(cluster, NAMESPACES["queue"], "queue") as queue,
    ):
        try:
            for each in (site, queue):
                go_over_everything(each)
                assert_unchanged(each, before[each.namespace])
                each.operator.start()
            site.create("serviceaccounts", {"metadata": {"name": LATE_ACCOUNT}})
            carry_on_queue(queue)
            carry_on_other_kinds(site, before["jobs"])
            for api in APIS:
                carry_on_applications(site, api, before["jobs"])
            for each in (site, queue):
                assert_no_pod_was_replaced(each)
                assert [write for write in each.proxy.writes() if "/statefulsets" in write.target] == []
        finally:
            print(site.operator.log(of_every_start=True), queue.operator.log(of_every_start=True))
