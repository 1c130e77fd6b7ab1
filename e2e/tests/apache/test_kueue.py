"""Kueue as a gate before applications and clusters, with a stand-in for its controller."""

import json

import pytest
import yaml

from e2e.support import apache_operator
from e2e.support.api import APPLICATIONS, CLUSTERS, GROUPS, WORKLOADS, path, until
from e2e.support.applications import STARTED, SUCCESS, history, sized, state
from e2e.support.faults import sweep
from e2e.support.kubelet import SIMULATED, timestamp
from e2e.support.kueue import JOB, PRIORITY, QUEUE, SPOT, KueueSite, holds, kueue_installed
from e2e.support.operator_process import ROOT
from e2e.support.spark_clusters import SparkCluster

pytestmark = pytest.mark.sanitized
CLUSTER = "sparkcluster-c"


@pytest.fixture(scope="module", autouse=True)
def kueue(cluster):
    with kueue_installed(cluster):
        yield


@pytest.fixture
def site(cluster):
    with KueueSite(cluster) as site:
        yield site
        print(site.operator.log())


def requests(workload):
    return {
        each["name"]: (each["count"], [c["resources"]["requests"] for c in each["template"]["spec"]["containers"]])
        for each in workload["spec"]["podSets"]
    }


def label(site, key, value):
    site.api.call("PATCH", site.path(), {"metadata": {"labels": {key: value}}})


def says(site, words):
    def has_them(app):
        return any(words in each["message"] for each in app.get("status", {}).get("conditions", []))

    return site.cluster.applications.wait(site.namespace, "job", has_them, words)


def admitted_and_running(site, **spec):
    site.queue(**spec)
    site.admit()
    site.kubelet.start(driver := site.driver())
    site.reaches("RunningHealthy")
    return driver


def test_an_application_waits_runs_where_it_is_admitted_and_frees_its_quota(site):
    sidecar = {"name": "proxy", "image": "p", "resources": {"requests": {"cpu": "50m"}}}
    executor = {"podTemplateSpec": {"spec": {"containers": [{"name": "spark"}, sidecar]}}}
    conf = {"spark.executor.memory": "2g", "spark.kubernetes.executor.node.selector.disk": "ssd"}
    app = site.queue(
        conf=conf | {"spark.kubernetes.driverEnv.KEY": "hush"}, labels={"team": "a"}, executorSpec=executor
    )
    workload = site.workload()
    assert requests(workload) == {
        "driver": (1, [{"cpu": "1", "memory": "1408Mi"}]),
        "executor": (1, [{"cpu": "50m"}, {"cpu": "1", "memory": "2432Mi"}]),
    }
    assert workload["spec"]["podSets"][1]["template"]["spec"]["nodeSelector"] == {"disk": "ssd"}
    assert workload["spec"]["queueName"] == "q"
    assert workload["metadata"]["labels"] == {QUEUE: "q", "team": "a", "spark.operator/spark-app-name": "job"}
    assert workload["metadata"]["ownerReferences"][0]["uid"] == app["metadata"]["uid"]
    assert "hush" not in json.dumps(workload)
    site.keep_pending("insufficient unused quota for cpu")
    assert state(says(site, "insufficient unused quota for cpu")) == "Submitted"
    site.admit(flavor="spot", check={"name": "nodes", "state": "Pending"})
    says(site, "the check nodes is Pending")
    assert site.objects() == set()

    updates = [{"name": "executor", "annotations": {"request": "r"}}]
    site.admit(flavor="spot", check={"name": "nodes", "state": "Ready", "podSetUpdates": updates})
    driver = site.driver()
    assert driver["spec"]["nodeSelector"] == SPOT["nodeLabels"]
    assert SPOT["tolerations"][0] in driver["spec"]["tolerations"]
    (text,) = site.api.call("GET", site.path("configmaps", "job-0-driver-podspec-conf-map"))["data"].values()
    template = json.loads(text)
    assert (template["spec"]["nodeSelector"], template["spec"]["tolerations"]) == tuple(SPOT.values())
    assert template["metadata"]["annotations"] == {"request": "r"}

    site.kubelet.start(driver)
    site.reaches("RunningHealthy")
    assert not holds(site.workload(), "PodsReady")
    executor = site.kubelet.add_executor(driver, "one")
    site.kubelet.bind(executor)
    assert holds(site.workload(condition=lambda item: holds(item, "PodsReady")), "Admitted")
    site.kubelet.finish(driver)
    site.waits_for("Completed")
    says(site, "Waiting for the pods of the last run")
    assert site.has_workload()
    site.kubelet.stop(site.driver("one", deleted=True))
    assert history(site.ends()) == SUCCESS
    assert not site.has_workload()
    assert site.requests_when_settled() == []
    reasons = {"KueueAdmissionPending", "KueueAdmitted", "DriverRequested", "Succeeded"}
    assert {(each["type"], each["reason"]) for each in site.events()} == {("Normal", each) for each in reasons}


def test_the_example_is_admitted_without_a_warning(site):
    item = yaml.safe_load((ROOT / "examples/kueue/pi.yaml").read_text())
    item["spec"]["sparkConf"]["spark.kubernetes.scheduler.name"] = SIMULATED
    site.create(APPLICATIONS, item)
    assert site.admit("sparkapplication-admitted-pi")["spec"]["queueName"] == "spark"
    assert "Warnings" not in json.dumps(site.reaches("DriverRequested", "admitted-pi")["status"])


def test_an_evicted_application_runs_again_through_every_fault(cluster):
    def play(site):
        admitted_and_running(site)
        site.preempt()
        suspended = site.reaches("Suspended")["status"]["currentState"]
        assert (suspended["suspendReason"], "(Preempted)" in suspended["message"]) == ("KueueEviction", True)
        driver = site.driver(deleted=True)
        assert holds(site.workload(), "Evicted")
        site.kubelet.stop(driver)
        site.admit()
        site.kubelet.finish(site.driver("job-1-driver"))
        app = site.ends()
        yield
        assert history(app) == [*STARTED, "Suspended", "Submitted", "DriverRequested", "Succeeded", "ResourceReleased"]
        assert app["status"]["currentAttemptSummary"]["attemptInfo"]["restartCounter"] == 0
        assert (site.drivers_by_attempt(), site.workloads_ever()) == ([0, 1], 2)
        assert (site.has_workload(), site.objects()) == (False, set())

    assert sweep(lambda: KueueSite(cluster), play, APPLICATIONS, WORKLOADS) >= 20


def test_it_stays_suspended_while_kueue_asks_and_spec_suspend_wins(site):
    admitted_and_running(site)
    site.preempt(requeueAt=timestamp(3600))
    site.kubelet.stop(site.driver(deleted=True))
    assert state(says(site, "is queued again at")) == "Suspended"
    site.set_active(False)
    says(site, "is deactivated")
    assert site.requests_when_settled() == []
    site.operator.start()
    site.api.call("PATCH", site.path(), {"spec": {"suspend": True}})
    assert site.reaches("Suspended", times=2)["status"]["currentState"]["suspendReason"] == "SpecSuspend"
    until(lambda: not site.has_workload(), "the Workload to go")
    site.api.call("PATCH", site.path(), {"spec": {"suspend": False}})
    assert site.admit()["spec"].get("active", True)
    site.driver("job-1-driver")


def test_a_waiting_workload_follows_the_labels_and_the_spec(site):
    site.queue(labels={PRIORITY: "absent"})
    assert says(site, '"absent" not found')["status"]["reason"] == "KueueAdmissionRequestFailed"
    label(site, PRIORITY, "low")
    first = site.workload()
    reference = {"group": "kueue.x-k8s.io", "kind": "WorkloadPriorityClass", "name": "low"}
    assert (first["spec"]["priority"], first["spec"]["priorityClassRef"]) == (1, reference)
    label(site, PRIORITY, "high")
    label(site, QUEUE, "r")
    moved = site.workload(condition=lambda item: (item["spec"]["priority"], item["spec"]["queueName"]) == (9, "r"))
    assert moved["metadata"]["uid"] == first["metadata"]["uid"]
    site.api.call("PATCH", site.path(), {"spec": {"sparkConf": {"spark.executor.instances": "3"}}})
    grown = site.workload(condition=lambda item: requests(item)["executor"][0] == 3)
    assert grown["metadata"]["uid"] != first["metadata"]["uid"]
    label(site, QUEUE, None)
    site.driver()
    assert not site.has_workload()


def test_without_the_label_of_a_priority_the_pods_class_counts(site):
    name = site.namespace
    site.api.call("POST", path("priorityclasses"), {"metadata": {"name": name}, "value": 7})
    site.queue(executorSpec={"podTemplateSpec": {"spec": {"priorityClassName": name}}})
    spec = site.workload()["spec"]
    assert (spec["priority"], spec["priorityClassRef"]["kind"]) == (7, "PriorityClass")
    site.queue("local", {"spark.master": "local[2]"})
    workload = site.workload("sparkapplication-local")
    assert (list(requests(workload)), "priority" in workload["spec"]) == (["driver"], False)


def test_what_kueue_cannot_admit_fails_and_names_the_cause(site):
    site.queue("varying", {"spark.dynamicAllocation.enabled": "true"})
    failure = site.reaches("SchedulingFailure", "varying")["status"]["currentState"]
    assert failure["message"].startswith("spec.sparkConf[spark.dynamicAllocation.enabled]: ")
    site.queue(conf={"spark.kubernetes.executor.node.selector.pool": "fixed"})
    site.admit(flavor="spot")
    status = site.ends()["status"]
    assert (status["outcome"], status["reason"]) == ("SchedulingFailure", "KueueConflict")
    says(site, 'nodeSelector[pool] is "fixed", and cannot also be "spot"')
    assert (site.has_workload(), site.workloads_ever("sparkapplication-varying"), site.objects()) == (False, 0, set())


def test_a_restart_queues_again_and_a_kept_driver_finishes_its_workload(site):
    restart = {"restartPolicy": "OnFailure", "restartBackoffMillis": 0}
    tolerations = {"restartConfig": restart, "resourceRetainPolicy": "Always"}
    site.kubelet.finish(admitted_and_running(site, applicationTolerations=tolerations), 1)
    site.admit()
    site.kubelet.finish(site.driver("job-1-driver"))
    conditions = site.workload(condition=lambda item: holds(item, "Finished"))["status"]["conditions"]
    assert (conditions[-1]["reason"], site.workloads_ever()) == ("Succeeded", 2)
    site.kubectl("delete", "sparkapp/job")
    assert not site.has_workload()


def test_the_own_queue_comes_first(cluster):
    with KueueSite(cluster, {"queue.maxRunning": "1"}) as site:
        site.queue()
        site.waits_for("KueueAdmissionPending")
        site.queue("second")
        site.waits_for("Queued", "second")
        assert not site.has_workload("sparkapplication-second")
        site.admit()
        site.kubelet.finish(site.driver())
        site.workload("sparkapplication-second")


def test_the_workload_of_apaches_operator_is_taken_over(site):
    site.operator.stop()
    site.kubelet.start(apache_operator.launch(site, STARTED))
    label(site, QUEUE, "q")
    owners = apache_operator.owned_by(site.api.call("GET", site.path()))
    metadata = {"name": JOB, "labels": {"spark.operator/spark-app-name": "job"}, "ownerReferences": owners}
    spec = {"queueName": "q", "podSets": [{"name": "driver", "count": 1}]}
    site.create(WORKLOADS, {"apiVersion": GROUPS[WORKLOADS], "kind": "Workload", "metadata": metadata, "spec": spec})
    site.admit()
    site.operator.start()
    site.workload(condition=lambda item: holds(item, "PodsReady"))
    site.kubelet.finish(site.driver())
    assert history(site.ends()) == SUCCESS
    assert not site.has_workload()


def test_a_cluster_is_admitted_keeps_its_placement_and_gives_way(site):
    worker = {
        "name": "worker",
        "env": [{"name": "SPARK_WORKER_MEMORY", "value": "2g"}],
        "resources": {"limits": {"cpu": "3"}},
    }
    template = {"statefulSetSpec": {"template": {"spec": {"containers": [worker]}}}}
    c = SparkCluster(site, labels={QUEUE: "q"}, workerSpec=template)
    c.waits_for("KueueAdmissionPending")
    assert c.members() == {}
    assert requests(site.admit(CLUSTER, "spot")) == {
        "master": (1, [{"cpu": "1", "memory": "1408Mi"}]),
        "worker": (1, [{"cpu": "3", "memory": "3456Mi"}]),
    }
    c.healthy()
    assert c.member("pods", "worker-0")["spec"]["nodeSelector"] == SPOT["nodeLabels"]
    site.workload(CLUSTER, lambda item: holds(item, "PodsReady"))
    assert site.requests_when_settled() == []

    site.operator.start()
    assert (
        "Kueue has admitted other pods"
        in c.edit(clusterTolerations=sized(2, 2, 2))["status"]["currentState"]["message"]
    )
    assert c.member("statefulsets", "worker")["spec"]["replicas"] == 1
    site.kubelet.bind(master := c.member("pods", "master-0"))
    site.api.call("PATCH", site.path("pods", "c-master-0"), {"metadata": {"finalizers": ["test/held"]}})
    site.preempt(CLUSTER)
    assert c.reaches("Suspended")["status"]["currentState"]["suspendReason"] == "KueueEviction"
    c.shows(lambda item: "last run" in json.dumps(item["status"]["conditions"]), "the wait for its pods")
    assert holds(site.workload(CLUSTER), "Evicted")
    site.api.call("PATCH", site.path("pods", master["metadata"]["name"]), {"metadata": {"finalizers": None}})
    assert requests(site.admit(CLUSTER))["worker"][0] == 2
    assert "nodeSelector" not in c.member("statefulsets", "worker")["spec"]["template"]["spec"]
    assert history(site.api.call("GET", site.path(CLUSTERS, "c")))[-2:] == ["Suspended", "Submitted"]


def test_a_cluster_that_kueue_cannot_admit_fails_without_quota(site):
    assert "maxWorkers: Kueue admits a fixed" in SparkCluster(site, "a", (1, 1, 2), labels={QUEUE: "q"}).waits_for(
        "InvalidSpec"
    )
    template = {"statefulSetSpec": {"template": {"spec": {"nodeSelector": {"pool": "fixed"}}}}}
    c = SparkCluster(site, labels={QUEUE: "q"}, masterSpec=template)
    site.admit(CLUSTER, "spot")
    assert "ResourceFlavor spot" in c.waits_for("KueueConflict")
    site.operator.stop()
    assert (site.has_workload(CLUSTER), site.workloads_ever(CLUSTER), c.members()) == (False, 1, {})
