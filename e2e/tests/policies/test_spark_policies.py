"""SparkPolicy and ClusterSparkPolicy, in the operator and on the command line."""

import json
import threading
from contextlib import nullcontext

import pytest

from e2e.cluster import image
from e2e.cluster.control_plane import write_kubeconfig
from e2e.cluster.processes import run
from e2e.support import kubeflow
from e2e.support.api import CONNECTS, POLICIES, SCHEDULES, until
from e2e.support.both_apis import APIS, BOTH, Jobs, has_succeeded
from e2e.support.harness import Site
from e2e.support.kubeflow import KubeflowSite
from e2e.support.operator_process import ROOT, binary
from e2e.support.plugin import spark
from e2e.support.schemas import pruning_crds
from e2e.support.spark_policies import (
    ACCOUNT,
    BASICS,
    IMAGE,
    ON,
    add_bare,
    add_policy,
    bare,
    cluster_policy,
    edit_policy,
    policy,
)

EXAMPLES = ROOT / "examples/policies"


@pytest.fixture(scope="module", autouse=True)
def may_read_namespaces(cluster):
    """Other tests need an operator that may not."""
    run("kubectl", "create", "clusterrole", "policy-namespaces", "--verb=list,watch", "--resource=namespaces")
    binding = ("policy-namespaces", "--clusterrole=policy-namespaces", "--serviceaccount=default:operator")
    run("kubectl", "create", "clusterrolebinding", *binding)
    yield
    run("kubectl", "delete", "clusterrole,clusterrolebinding", "policy-namespaces")


@pytest.fixture(name="site")
def site_with_policies(cluster):
    with Site(cluster, ON | BOTH) as site:
        yield site
        print(site.operator.log())


@pytest.fixture(name="jobs", params=APIS)
def jobs_with_policies(request, site):
    return Jobs(site, request.param)


def image_of(pod):
    return pod["spec"]["containers"][0]["image"]


def restart(site):
    site.operator.stop()
    site.operator.start()
    site.operator.wait_until_ready()


def test_a_success_under_policies_costs_twelve_writes_and_status_names_them(site):
    jobs = Jobs(site, "apache")
    add_policy(site)
    with cluster_policy(site, limits={"maxExecutors": 2}):
        site.proxy.requests.clear()
        add_bare(jobs)
        site.kubelet.finish(jobs.runs())
        assert has_succeeded(jobs.ends())
        assert len(site.proxy.writes()) == 12
        assert [each for each in site.proxy.requests if each.method == "GET" and "limit=" not in each.target] == []
        assert site.requests_when_settled() == []
    assert f"SparkPolicy team, ClusterSparkPolicy {site.namespace}\n" in spark(site.namespace, "status", "job").out
    assert "The most executors" in run("kubectl", "explain", "sparkpolicy.spec.limits.maxExecutors")


def test_with_policies_off_none_is_watched_or_applied(cluster):
    with Site(cluster) as site:
        site.create(POLICIES, policy("one", limits={"maxExecutors": 1}))
        site.kubelet.finish(site.running())
        site.ends()
        assert [each for each in site.proxy.requests + site.proxy.watches if "sparkpolicies" in each.target] == []


def test_a_namespace_cannot_loosen_the_clusters_limit_and_its_labels_count(jobs):
    site = jobs.site
    add_policy(site, limits={"maxExecutors": 1000})
    many = {"spark.executor.instances": "500"}
    selector = {"matchLabels": {"tenant": site.namespace}}
    with cluster_policy(site, namespaceSelector=selector, limits={"maxExecutors": 4}):
        add_bare(jobs, "before", sparkConf=many)
        jobs.driver("before")
        site.create(CONNECTS, kubeflow.connect("job", sparkConf=many))
        site.driver("job-server")
        run("kubectl", "label", "namespace", site.namespace, f"tenant={site.namespace}")
        # A Connect server's status shows when the operator has seen the label.
        site.cluster.mirrors[CONNECTS].wait(
            site.namespace, "job", lambda item: "PolicyViolation" in json.dumps(item), "it"
        )
        add_bare(jobs, "after", sparkConf=many)
        status = jobs.ends("after")
    assert status["reason"] == "PolicyViolation"
    assert (
        "spec.sparkConf[spark.executor.instances]: asks for 500 executors, "
        f"but ClusterSparkPolicy {site.namespace} has limits.maxExecutors: 4"
    ) in json.dumps(status)


@pytest.mark.parametrize("prunes", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_attempt_keeps_what_it_was_launched_with(cluster, prunes):
    with pruning_crds(cluster, *APIS) if prunes else nullcontext(), Site(cluster, ON | BOTH) as site:
        both = [Jobs(site, api) for api in APIS]
        add_policy(site, defaults={"timeToLiveSeconds": 0})
        drivers = []
        for api, jobs in zip(APIS, both, strict=True):
            add_bare(jobs, api)
            drivers.append(jobs.runs(api))
        edit_policy(site, defaults={"timeToLiveSeconds": None, "sparkConf": {IMAGE: "new"}}, limits={"images": ["new"]})
        # As `kubectl replace` does.
        site.api.call("PATCH", site.path(name="apache"), {"metadata": {"finalizers": None, "annotations": None}})
        until(lambda: "finalizers" in site.api.call("GET", site.path(name="apache"))["metadata"], "the finalizer")
        site.api.call("DELETE", site.path(POLICIES, "team"))
        restart(site)
        for api, jobs, driver in zip(APIS, both, drivers, strict=True):
            site.kubelet.finish(driver)
            jobs.mirror.wait_until_gone(site.namespace, api)
            assert has_succeeded([each for each in jobs.mirror.versions(site.namespace, api) if each][-1]["status"])
        assert len(site.launches()[0]) == 2


def test_retries_and_limits_outlive_their_policy_and_the_next_attempt_takes_todays(jobs):
    site = jobs.site
    add_policy(site, defaults={"retryPolicy": {"disruptionRetries": 1}})
    apache = {"applicationTolerations": {"restartConfig": {"restartBackoffMillis": 0}}}
    add_bare(jobs, **apache if jobs.is_apache else {"restartPolicy": {"onFailureRetryInterval": 1}})
    driver = jobs.runs()
    edit_policy(
        site, defaults={"retryPolicy": None, "runLimits": {"maxExecutorFailures": 0}, "sparkConf": {IMAGE: "new"}}
    )
    restart(site)
    site.evict(driver["metadata"]["name"])
    site.kubelet.stop(driver)
    second = jobs.driver(attempt=1)
    assert image_of(second) == "new"
    note = json.loads(site.api.call("GET", site.path(jobs.kind))["metadata"]["annotations"]["spark.operator/policies"])
    assert note == {"names": ["SparkPolicy team"], "defaults": {"runLimits": {"maxExecutorFailures": 0}}}


def test_a_wrong_policy_says_so_and_holds_only_what_it_selects(jobs):
    site = jobs.site
    add_policy(site, "base")
    status = add_policy(site, selector={"matchLabels": {"tier": "batch"}}, limits={"maxDriverMemory": "lots"})
    problem = "spec.limits.maxDriverMemory: must be a size"
    assert (status["state"], status["conditions"][0]["status"]) == ("Invalid", "False")
    assert problem in site.kubectl("get", "sparkpolicies")
    held = bare(jobs.is_apache, "held")
    held["metadata"]["labels"] = {"tier": "batch"}
    site.create(jobs.kind, held)
    assert jobs.says(f"SparkPolicy team: {problem}", "held")["reason"] == "PolicyInvalid"
    add_bare(jobs, "free")
    jobs.driver("free")
    assert len(site.launches()[0]) == 1
    assert edit_policy(site, limits={"maxDriverMemory": "2g"})["state"] == "Valid"
    jobs.driver("held")


def test_nothing_launches_until_the_policies_are_read(site):
    jobs = Jobs(site, "apache")
    add_policy(site)
    add_bare(jobs, "running")
    driver = jobs.runs("running")
    site.operator.stop()
    add_bare(jobs)
    listed = threading.Event()
    site.proxy.refuse = lambda request: 403 if "clustersparkpolicies" in request.target and listed.wait() else None
    site.operator.start()
    site.kubelet.finish(driver)
    assert has_succeeded(jobs.ends("running"))
    assert "status" not in site.api.call("GET", site.path())
    listed.set()
    assert jobs.says("Waiting until the policies can be read")["reason"] == "PolicyUnreadable"
    assert len(site.launches()[0]) == 1
    site.proxy.refuse = lambda _: None
    assert image_of(jobs.driver()) == image.SPARK


def test_the_queue_counts_sizes_with_todays_policies_and_a_raised_priority_is_refused(cluster):
    with Site(cluster, ON | {"queue.maxCpu": "4"}) as site:
        jobs = Jobs(site, "apache")
        add_policy(site, defaults={"sparkConf": {"spark.executor.instances": "9"}}, limits={"maxQueuePriority": 5})
        for name in ("job", "pushy"):
            add_bare(jobs, name)
            site.waits_for("ExceedsQueueLimit", name)
        jobs.edit("pushy", queuePriority=6)
        assert "has limits.maxQueuePriority: 5" in json.dumps(jobs.ends("pushy"))
        edit_policy(site, defaults={"sparkConf": {"spark.executor.instances": "3"}})
        assert jobs.driver()["metadata"]["annotations"]["spark.operator/demand"].startswith("4000/")


def test_schedules_and_connect_servers_come_under_policies_and_no_edit_restarts_a_server(cluster):
    with KubeflowSite(cluster, ON) as site:
        template = bare(False)["spec"]
        site.create(
            SCHEDULES,
            kubeflow.resource(
                "ScheduledSparkApplication",
                "often",
                {"schedule": "@every 1s", "template": template, "concurrencyPolicy": "Forbid"},
            ),
        )
        site.shows(lambda status: "spec.template.image: is required" in status.get("reason", ""), SCHEDULES, "often")
        add_policy(site)
        site.create(CONNECTS, kubeflow.connect("job", image=None, server={"template": None}))
        name = site.shows(lambda status: status.get("lastRunName"), SCHEDULES, "often")["lastRunName"]
        assert image_of(site.pod(name=f"{name}-driver")) == image.SPARK
        server = site.pod(name="job-server")
        assert (image_of(server), server["spec"]["serviceAccountName"]) == (image.SPARK, "spark")
        assert "SparkPolicy team" in spark(site.namespace, "status", "connect/job").out

        edit_policy(site, limits={"images": ["new"]})
        site.shows(lambda status: "PolicyViolation" in json.dumps(status), CONNECTS)
        site.shows(lambda status: "limits.images" in status.get("reason", ""), SCHEDULES, "often")
        edit_policy(site, defaults={"sparkConf": {IMAGE: "new"}, "executorTemplate": {"spec": {"subdomain": "new"}}})
        site.shows(lambda status: "PolicyViolation" not in json.dumps(status), CONNECTS)
        assert site.get("pods", "job-server")["metadata"]["uid"] == server["metadata"]["uid"]
        site.api.call("DELETE", site.path("pods", "job-server"))
        assert image_of(replacement := site.pod(2, "job-server")) == "new"
        assert '"subdomain":"new"' in site.mounted(replacement, "spark-conf", "executor-pod-template.yaml")


@pytest.mark.parametrize("api", APIS)
def test_submit_checks_against_the_clusters_policies_as_far_as_the_user_may_read_them(site, api, tmp_path):
    jobs = Jobs(site, api)
    (script := tmp_path / "job.py").write_text("print(1)\n")
    site.kubectl("create", "serviceaccount", "team")
    site.kubectl("create", "serviceaccount", "user")
    resources = "--resource=sparkapplications.spark.apache.org,sparkapplications.sparkoperator.k8s.io,configmaps"
    site.kubectl("create", "role", "user", "--verb=*", resources)
    site.kubectl("create", "rolebinding", "user", "--role=user", f"--serviceaccount={site.namespace}:user")
    token = site.kubectl("create", "token", "user").strip()
    as_user = ("--kubeconfig", write_kubeconfig(tmp_path / "user", site.api.cluster, {"token": token}))
    with cluster_policy(site, defaults={"sparkConf": BASICS | {ACCOUNT: "team"}}, limits={"maxExecutors": 2}):
        refused = spark(site.namespace, "submit", "--api", api, "--num-executors", "3", script)
        assert refused.code != 0
        assert f"ClusterSparkPolicy {site.namespace} has limits.maxExecutors: 2" in refused.err
        for name, flags in (("admin", ()), ("user", as_user)):
            result = spark(site.namespace, "submit", *flags, "--api", api, "--name", name, "--wait=false", script)
            assert (result.code, result.err) == (0, "")
            driver = jobs.driver(name)
            assert (image_of(driver), driver["spec"]["serviceAccountName"]) == (image.SPARK, "team")
        assert "apache/spark" not in json.dumps(site.api.call("GET", site.path(jobs.kind, "admin"))["spec"])
        manifest = json.dumps(bare(jobs.is_apache, "bare"))
        assert spark(site.namespace, "submit", *as_user, "-f", "-", stdin=manifest).code == 0
        jobs.driver("bare")


def test_the_example_is_clean_and_explained():
    assert run(binary(), "validate", "--strict", "-f", EXAMPLES) == "4 resources, 0 errors, 0 warnings\n"
    first, second = json.loads(run(binary(), "render", "--explain", "-o", "json", "-f", EXAMPLES))
    assert (first["policies"], second["policies"]) == (
        ["SparkPolicy batch", "ClusterSparkPolicy base"],
        ["ClusterSparkPolicy base"],
    )
    sources = {each["name"]: each["from"] for each in first["values"]}
    assert sources["executor.spec.tolerations[]"] == "SparkPolicy batch: spec.defaults.executorTemplate"
    assert sources["spec.timeToLiveSeconds"] == "ClusterSparkPolicy base: spec.defaults.timeToLiveSeconds"
    assert sources["spark.submit.pyFiles"] == "spec.pyFiles"


def test_a_measured_job_keeps_the_enforced_listener_and_class_path(jobs):
    enforced = {"spark.extraListeners": "org.example.Audit", "spark.driver.extraClassPath": "/audit/*"}
    add_policy(jobs.site, enforce={"sparkConf": enforced})
    add_bare(jobs, sizing={"mode": "Recommend"})
    [volume] = [each for each in jobs.driver()["spec"]["volumes"] if each["name"] == "spark-operator-listener"]
    files = jobs.site.api.call("GET", jobs.site.path("configmaps", volume["configMap"]["name"]))
    lines = files["data"]["spark.properties"].replace("\\", "").splitlines()
    assert "spark.extraListeners=org.example.Audit" in lines
    assert "spark.driver.extraClassPath=/audit/*:/spark-operator-listener/spark-operator-listener.jar" in lines
