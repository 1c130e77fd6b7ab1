"""SparkCluster on the real API server and controller manager, with a simulated kubelet."""

import pytest

from e2e.support import apache_operator
from e2e.support.api import CLUSTERS, until
from e2e.support.applications import history, sentinel, sized, spark_cluster
from e2e.support.faults import crash_after, lose_reply
from e2e.support.harness import Site
from e2e.support.spark_clusters import SparkCluster

pytestmark = pytest.mark.sanitized

USUAL = {
    "services/c-master-svc",
    "services/c-worker-svc",
    "networkpolicies/c-worker",
    "statefulsets/c-master",
    "statefulsets/c-worker",
    "poddisruptionbudgets/c-worker-pdb",
}
AUTOSCALER = "horizontalpodautoscalers/c-worker-hpa"


def template(**pod):
    return {"statefulSetSpec": {"template": {"spec": pod}}}


def container(item):
    return item["spec"]["template"]["spec"]["containers"][0]


def writes_by_a_fresh_operator(site):
    """A second cluster is queued behind those that are there, and stopping lets running reconciles finish."""
    site.operator.stop()
    site.proxy.requests.clear()
    site.operator.start()
    site.operator.wait_until_ready()
    SparkCluster(site, "marker").reaches("Submitted")
    site.operator.stop()
    return [request for request in site.proxy.writes() if "/c-" in request.target or "/c/" in request.target]


def test_it_is_healthy_only_while_master_and_enough_workers_are_ready(site):
    c = SparkCluster(site, "c", (3, 2, 2))
    c.waits_for("MasterNotReady")
    assert c.members().keys() == USUAL
    c.start("master-0", "worker-0")
    c.shows(lambda item: "1 of the 2" in item["status"]["currentState"]["message"], "one worker")
    c.start("worker-2")
    assert history(c.reaches("RunningHealthy")) == ["Submitted", "RunningHealthy"]
    site.kubectl("wait", "--for=condition=Ready", "sparkcluster/c")
    assert site.kubectl("get", "sparkcluster", "--no-headers").split()[:3] == ["c", "RunningHealthy", "2"]
    c.start("master-0", ready=False)
    assert c.reaches("Submitted", times=2)["status"]["reason"] == "MasterNotReady"
    assert site.event("Unhealthy", "c")["type"] == "Warning"
    c.start("master-0")
    c.reaches("RunningHealthy", times=2)
    until(lambda: site.event("RunningHealthy", "c")["count"] == 2, "the repeat to be counted")


@pytest.mark.parametrize("how", ["background", "foreground", "with no operator"])
def test_deleting_it_takes_everything(site, how):
    c = SparkCluster(site, "c", (1, 1, 2))
    c.healthy()
    if how == "with no operator":
        site.operator.stop()
    site.kubectl("delete", "sparkcluster/c", f"--cascade={'foreground' if how == 'foreground' else 'background'}")
    until(lambda: not c.members(), "the members to be collected")


def test_a_settled_cluster_costs_a_new_operator_no_write(site):
    resources = {"requests": {"cpu": "0.1", "memory": "1024Mi"}}
    claims = [
        {
            "metadata": {"name": "data"},
            "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
        }
    ]
    workers = template(containers=[{"name": "worker", "resources": resources}])
    workers["statefulSetSpec"]["volumeClaimTemplates"] = claims
    c = SparkCluster(site, "c", (1, 1, 2), workerSpec=workers)
    c.healthy()
    assert writes_by_a_fresh_operator(site) == []
    site.operator.start()
    assert (
        "reason"
        not in c.edit(clusterTolerations=sized(1, 1, 3), workerSpec={"statefulSetSpec": {"minReadySeconds": 0}})[
            "status"
        ]
    )


def test_two_clusters_in_a_namespace_select_only_their_own(site):
    a, b = SparkCluster(site, "a"), SparkCluster(site, "b")
    a.healthy()
    assert history(b.reaches("Submitted")) == ["Submitted"]
    for c in (a, b):
        selector = c.member("statefulsets", "worker")["spec"]["selector"]["matchLabels"]
        assert selector == {"spark-role": "worker", "spark.operator/spark-cluster-name": c.name}


@pytest.mark.parametrize("name", ["1st", "with.dots", "x" * 253], ids=["digit", "dots", "longest"])
def test_every_legal_name_gets_its_pods(site, name):
    c = SparkCluster(site, name)
    until(lambda: len(site.api.call("GET", site.path("pods", ""))["items"]) == 2, "both pods")
    for pod in site.api.call("GET", site.path("pods", ""))["items"]:
        site.kubelet.report(pod | {"kind": "Pod"}, "Running", {}, ready=True)
    c.reaches("RunningHealthy")
    site.event("RunningHealthy", name)


def test_edits_are_applied_and_what_is_no_longer_wanted_goes(site):
    c = SparkCluster(
        site, "c", (1, 1, 3), masterSpec={"serviceMetadata": {"labels": {"old": "x"}}} | template(hostname="old")
    )
    c.healthy()
    assert c.members().keys() == USUAL | {AUTOSCALER}
    c.change("services", "master-svc", {"metadata": {"labels": {"theirs": "x"}}})
    master = {"serviceMetadata": {"labels": {"old": None, "new": "x"}}, "statefulSetSpec": None}
    c.edit(clusterTolerations=sized(2, 0, 0), sparkConf={"spark.kubernetes.container.image": "next"}, masterSpec=master)
    members = c.members()
    assert members.keys() == USUAL - {"poddisruptionbudgets/c-worker-pdb"}
    assert members["statefulsets/c-worker"]["spec"]["replicas"] == 2
    assert container(members["statefulsets/c-master"])["image"] == "next"
    assert "hostname" not in members["statefulsets/c-master"]["spec"]["template"]["spec"]
    assert {"old", "new", "theirs"} & members["services/c-master-svc"]["metadata"]["labels"].keys() == {"new", "theirs"}


@pytest.mark.parametrize("operator_is", ["up", "down"])
def test_drift_is_repaired(site, operator_is):
    c = SparkCluster(site)
    c.healthy()
    before = c.members()
    if operator_is == "down":
        site.operator.kill()
    site.kubectl("delete", "service/c-master-svc")
    site.kubectl("scale", "statefulset/c-worker", "--replicas=4")
    c.change("statefulsets", "master", {"spec": {"template": {"spec": {"nodeSelector": {"added": "x"}}}}})
    c.change("services", "worker-svc", {"spec": {"selector": {"spark-role": None}}})
    c.change("networkpolicies", "worker", {"spec": {"ingress": [{}]}})
    c.change(
        "poddisruptionbudgets", "worker-pdb", {"metadata": {"labels": {"spark.operator/spark-cluster-name": None}}}
    )
    if operator_is == "down":
        site.operator.start()

    def essence(members):
        return {name: (item["spec"], item["metadata"]["labels"]) for name, item in members.items()}

    until(lambda: essence(c.members()) == essence(before), "every repair")


def test_an_autoscalers_replicas_and_a_rollout_restart_are_not_undone(site):
    c = SparkCluster(site, "c", (1, 1, 5))
    c.healthy()
    site.kubectl("scale", "statefulset/c-worker", "--replicas=4")
    site.kubectl("rollout", "restart", "statefulset/c-worker")
    c.edit(sparkConf={"spark.edited": "yes"})
    site.operator.kill()
    site.operator.start()
    c.edit(clusterTolerations=sized(2, 1, 6))
    spec = c.member("statefulsets", "worker", lambda item: "spark.edited" in str(item))["spec"]
    assert spec["replicas"] == 4
    assert "kubectl.kubernetes.io/restartedAt" in spec["template"]["metadata"]["annotations"]
    assert c.member("horizontalpodautoscalers", "worker-hpa")["spec"]["maxReplicas"] == 6


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"workers": (1, -1, 1)}, "instanceConfig.minWorkers"),
        ({"conf": {"a=b": "c"}}, "spec.sparkConf[a=b]"),
        ({"masterSpec": template(containers="x")}, "spec.masterSpec.statefulSetSpec.template.spec.containers"),
        ({"masterSpec": {"serviceSpec": {"sessionAffinity": "Odd"}}}, "spec.sessionAffinity"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_spec_fails_once_and_an_edit_mends_it(site, spec, field):
    c = SparkCluster(site, **spec)
    assert field in c.reaches("Failed")["status"]["currentState"]["message"]
    assert field in site.event("Failed", "c")["message"]
    c.edit(clusterTolerations=sized(1, 1, 1), sparkConf={"a=b": None}, masterSpec=None)
    assert history(c.healthy()) == ["Submitted", "SchedulingFailure", "Failed", "Submitted", "RunningHealthy"]


def test_a_bad_edit_is_explained_and_leaves_a_running_cluster_alone(site):
    c = SparkCluster(site)
    c.healthy()
    status = c.edit(workerSpec=template(volumes="x"))["status"]
    assert (status["currentState"]["currentStateSummary"], status["reason"]) == ("RunningHealthy", "InvalidSpec")
    status = c.edit(workerSpec={"statefulSetSpec": {"template": None, "selector": {"matchLabels": {"a": "b"}}}})[
        "status"
    ]
    assert "StatefulSet c-worker cannot be updated" in status["currentState"]["message"]
    assert "reason" not in c.edit(workerSpec=None)["status"]
    assert c.member("statefulsets", "worker")["metadata"]["generation"] == 1


def test_a_typo_in_a_template_and_a_stuck_pod_show_in_status(site):
    c = SparkCluster(site, workerSpec=template(nodeSelecter={"a": "b"}))
    assert 'unknown field "spec.template.spec.nodeSelecter"' in c.waits_for("MasterNotReady")
    assert "nodeSelecter" in site.event("SpecWarning", "c")["message"]
    waiting = {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}
    site.kubelet.report(c.member("pods", "master-0"), "Pending", {"master": waiting})
    assert "no such image" in c.waits_for("ImagePullBackOff")


def test_someone_elses_object_is_left_alone_and_waited_for(site):
    labels = {"spark.operator/spark-cluster-name": "c"}
    theirs = site.create(
        "services", {"metadata": {"name": "c-master-svc", "labels": labels}, "spec": {"clusterIP": "None"}}
    )
    c = SparkCluster(site)
    assert "c-master-svc" in c.waits_for("NameTaken")
    assert c.member("services", "master-svc") == theirs
    assert c.members() == {}
    site.kubectl("delete", "service/c-master-svc")
    c.healthy()


def test_missing_rights_are_explained_and_hold_up_no_application(site):
    site.proxy.refuse = lambda request: 403 if "horizontalpodautoscalers" in request.target else None
    c = SparkCluster(site)
    c.shows(lambda item: "cannot be watched" in item["status"]["currentState"]["message"], "the refusal")
    site.running()
    site.proxy.refuse = lambda request: None
    c.healthy()


def test_applications_run_where_the_cluster_crd_is_missing(site):
    site.operator.stop()
    site.proxy.refuse = lambda request: 404 if CLUSTERS in request.target else None
    site.operator.start()
    site.running()
    site.proxy.refuse = lambda request: None
    SparkCluster(site).healthy()


def test_a_cluster_of_apaches_operator_is_adopted_without_a_restart(site):
    site.operator.stop()
    c = SparkCluster(site)
    site.api.call(
        "PATCH", site.path(CLUSTERS, "c"), {"metadata": {"finalizers": ["sparkclusters.spark.apache.org/finalizer"]}}
    )
    owner = {"apiVersion": "spark.apache.org/v1", "kind": "SparkCluster", "name": "c", "uid": c.uid}
    for role in ("master", "worker"):
        labels = {"spark-role": role, "spark.operator/spark-cluster-name": "c"}
        pod = {"schedulerName": "simulated", "containers": [{"name": role, "image": "theirs"}]}
        spec = {
            "podManagementPolicy": "Parallel",
            "serviceName": "c-worker-svc" if role == "worker" else "",
            "selector": {"matchLabels": {"spark-role": role}},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        }
        site.create(
            "statefulsets",
            {"metadata": {"name": f"c-{role}", "labels": labels, "ownerReferences": [owner]}, "spec": spec},
        )
    c.start("master-0", "worker-0")
    for role in ("master", "worker"):
        c.member("statefulsets", role, lambda item: item["status"].get("readyReplicas"))
    apache_operator.record(site, CLUSTERS, "c", ["Submitted", "RunningHealthy"])
    site.operator.start()
    adopted = c.shows(lambda item: item["status"].get("readyWorkers") == 1, "our additions to its status")
    assert history(adopted) == ["Submitted", "RunningHealthy"]
    assert writes_by_a_fresh_operator(site) == []
    assert [c.member("statefulsets", role)["metadata"]["generation"] for role in ("master", "worker")] == [1, 1]
    site.operator.start()
    assert c.edit(sparkConf={"spark.kubernetes.container.image": "next"})["status"].get("reason") != "Invalid"
    workers = c.member("statefulsets", "worker")
    assert (container(workers)["image"], workers["spec"]["selector"]) == (
        "next",
        {"matchLabels": {"spark-role": "worker"}},
    )
    site.kubectl("delete", "sparkcluster/c")


def test_a_set_of_format_1_gets_its_templates_grace_only_with_its_next_change(site):
    def grace(role):
        return c.member("statefulsets", role)["spec"]["template"]["spec"]["terminationGracePeriodSeconds"]

    c = SparkCluster(site)
    c.healthy()
    # Format 1 wrote no such annotation, and made the same set with and without a grace period.
    c.change("statefulsets", "worker", {"metadata": {"annotations": {"spark.operator/generation": None}}})
    site.operator.stop()
    site.operator.start()
    graceful = template(terminationGracePeriodSeconds=9)
    edited = c.edit(masterSpec=graceful, workerSpec=graceful)
    assert (grace("master"), grace("worker")) == (9, 0)
    assert "StatefulSet c-worker: gets its template's" in edited["status"]["currentState"]["message"]
    c.edit(sparkConf={"spark.a": "b"})
    assert grace("worker") == 9


def test_a_sentinel_gets_no_status_and_no_members(site):
    site.create(CLUSTERS, sentinel(spark_cluster("c")))
    assert writes_by_a_fresh_operator(site) == []
    assert site.api.find(site.path("services", "c-master-svc")) is None


@pytest.mark.parametrize("fault", [crash_after, lose_reply], ids=["crash", "lost reply"])
def test_a_fault_after_every_write_changes_nothing(cluster, fault):
    with Site(cluster) as site:
        fault(lambda _: True)(site)
        c = SparkCluster(site, "c", (1, 1, 2))
        assert history(c.healthy()) == ["Submitted", "RunningHealthy"]
        until(lambda: c.members().keys() == USUAL | {AUTOSCALER}, "every member")
        c.edit(clusterTolerations=sized(2, 1, 1))
        until(lambda: c.members().keys() == USUAL, "the autoscaler to go")
        c.member("statefulsets", "worker", lambda item: item["spec"]["replicas"] == 2)
        with site.proxy.lock:
            site.proxy.after_write = lambda _: False
        site.operator.wait_until_ready()
