"""Kubeflow's three kinds with a real kubelet and real Spark."""

import re

import pytest
import yaml

from e2e.cluster import image
from e2e.support.api import CONNECTS, KUBEFLOW_APPLICATIONS, SCHEDULES, merged, path, until
from e2e.support.kubeflow import KubeflowSite, application, state
from e2e.support.operator_process import ROOT
from e2e.support.real_examples import REAL
from e2e.support.release import Release
from e2e.support.rendering import Rendering

pytestmark = pytest.mark.real_pods

SMALL = {"image": image.SPARK, "sparkConf": REAL}


def example(name, **spec):
    item = yaml.safe_load((ROOT / "examples/kubeflow" / name).read_text())
    return item | {"spec": merged(item["spec"], spec)}


@pytest.mark.slow
def test_the_kubelet_stops_the_sidecar_of_airflows_driver_and_the_pod_has_succeeded(cluster):
    labels = {"dag_id": "etl", "task_id": "pi", "run_id": "manual", "try_number": "1"}
    sidecar = {
        "name": "proxy",
        "image": image.SPARK,
        "command": ["bash", "-c", "trap 'exit 143' TERM; sleep infinity & wait"],
    }
    with KubeflowSite(cluster, {"reconciler.sidecarGraceSeconds": "0"}) as site:
        site.create(
            KUBEFLOW_APPLICATIONS, example("pi.yaml", **SMALL, driver={"labels": labels, "sidecars": [sidecar]})
        )
        site.enters("COMPLETED", "pi")

        def has_stopped(pod):
            statuses = pod["status"].get("containerStatuses", [])
            return statuses and all("terminated" in each["state"] for each in statuses)

        assert (
            cluster.pods.wait(site.namespace, "pi-driver", has_stopped, "its sidecar")["status"]["phase"] == "Succeeded"
        )
        assert "Pi is roughly" in site.kubectl("logs", "pi-driver", "-c", "spark-kubernetes-driver")


def test_an_executor_has_what_was_asked_for_with_no_webhook(kubeflow):
    script = """
from pyspark.sql import SparkSession
import os, time
spark = SparkSession.builder.getOrCreate()
def look(_):
    while not os.path.exists("/shared/from-sidecar") or not os.path.exists("/shared/go"):
        time.sleep(0.1)
    return os.environ["TEAM"], open("/shared/from-sidecar").read().strip(), os.environ["SPARK_CONF_DIR"]
print("saw", *spark.sparkContext.parallelize([1], 1).map(look).first(), spark.conf.get("spark.usual"))
"""
    data = {"job.py": script, "spark-defaults.conf": "spark.usual merged"}
    kubeflow.create("configmaps", {"metadata": {"name": "files"}, "data": data})
    mounts = [{"name": "shared", "mountPath": "/shared"}]
    command = ["bash", "-c", "echo hello >/shared/from-sidecar; trap exit TERM; sleep infinity & wait"]
    executor = {
        "env": [{"name": "TEAM", "value": "data"}],
        "volumeMounts": mounts,
        "tolerations": [{"key": "spot", "operator": "Exists", "effect": "NoSchedule"}],
        "sidecars": [{"name": "side", "image": image.SPARK, "command": command, "volumeMounts": mounts}],
        "ports": [{"name": "own", "protocol": "TCP", "containerPort": 9000}],
        "terminationGracePeriodSeconds": 3,
        "memoryLimit": "2g",
    }
    spec = SMALL | {"mainApplicationFile": "local:///etc/spark/conf/job.py", "sparkConfigMap": "files"}
    item = example(
        "pi.yaml", **spec, executor=executor, volumes=[{"name": "shared", "emptyDir": {}}], restartPolicy=None
    )
    kubeflow.create(KUBEFLOW_APPLICATIONS, item)

    (name,) = kubeflow.shows(lambda status: "RUNNING" in status.get("executorState", {}).values(), name="pi")[
        "executorState"
    ]

    def resized():
        pod = kubeflow.get("pods", name)
        limits = [each["resources"].get("limits") for each in pod["status"]["containerStatuses"] if "resources" in each]
        return {"memory": "2Gi"} in limits and pod

    pod = until(resized, "the memory limit")["spec"]
    assert executor["tolerations"][0] in pod["tolerations"]
    assert executor["ports"][0] in pod["containers"][-1]["ports"]
    assert pod["terminationGracePeriodSeconds"] == 3
    kubeflow.kubectl("exec", name, "-c", "side", "--", "touch", "/shared/go")
    kubeflow.enters("COMPLETED", "pi")
    assert "saw data hello /etc/spark/conf merged" in kubeflow.kubectl("logs", "pi-driver")
    kubeflow.shows(lambda status: status["executorState"] == {name: "COMPLETED"}, name="pi")
    assert [event["reason"] for event in kubeflow.events("pi") if event["type"] != "Normal"] == []


@pytest.mark.slow
def test_an_executor_ends_up_as_the_webhook_would_leave_it(cluster):
    script = """
from pyspark.sql import SparkSession
import os
spark = SparkSession.builder.getOrCreate()
def look(_):
    pairs = (each.partition("=") for each in open(f"/proc/{os.getppid()}/environ").read().split("\\0"))
    seen = {name: value for name, _, value in pairs}
    return [seen[name] for name in ("URL", "WHO", "OLD", "SPARK_EXECUTOR_MEMORY", "SPARK_USER")], os.listdir("/scratch")
variables, scratch = spark.sparkContext.parallelize([1], 1).map(look).first()
print("saw", *variables, any(name.startswith("blockmgr-") for name in scratch), spark.sparkContext.sparkUser())
server = spark._jvm.java.lang.management.ManagementFactory.getPlatformMBeanServer()
for name in server.queryNames(spark._jvm.javax.management.ObjectName("metrics:type=gauges,*"), None):
    print("gauge", name.getKeyPropertyListString().replace(",", ", "))
"""
    password = {"name": "db", "key": "password"}
    executor = {
        "deleteOnTermination": False,
        "envVars": {"HOST": "db.example", "OLD": "lost"},
        "envSecretKeyRefs": {"PASSWORD": password},
        "env": [
            {"name": "URL", "value": "$(PASSWORD)@$(HOST)"},
            {"name": "WHO", "value": "executor-$(SPARK_EXECUTOR_ID)"},
            {"name": "OLD", "valueFrom": {"secretKeyRef": password}},
            {"name": "SPARK_EXECUTOR_MEMORY", "value": "500m"},
            {"name": "SPARK_LOCAL_DIRS", "value": "/scratch"},
        ],
        "volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}],
        "lifecycle": {"preStop": {"exec": {"command": ["true"]}}},
        "initContainers": [
            {
                "name": "first",
                "image": image.SPARK,
                "command": ["true"],
                "volumeMounts": [{"name": "both", "mountPath": "/b"}],
            }
        ],
    }
    conf = {
        "spark.decommission.enabled": "true",
        "spark.kubernetes.executor.volumes.emptyDir.both.mount.path": "/both",
        "spark.kubernetes.securityContext.allowPrivilegeEscalation": "false",
        "spark.driver.extraJavaOptions": "--add-opens=java.management/com.sun.jmx.mbeanserver=ALL-UNNAMED",
        "spark.metrics.namespace": "team.pi",
        "spark.metrics.conf.*.sink.jmx.class": "org.apache.spark.metrics.sink.JmxSink",
        "spark.metrics.conf.driver.source.jvm.class": "org.apache.spark.metrics.source.JvmSource",
    }
    item = example(
        "pi.yaml",
        image=image.SPARK,
        sparkConf=REAL | conf,
        mainApplicationFile="local:///job/job.py",
        proxyUser="alice",
        restartPolicy=None,
        volumes=[{"name": "scratch", "emptyDir": {}}, {"name": "both", "emptyDir": {}}],
        driver={"serviceAccount": None, "configMaps": [{"name": "files", "path": "/job"}]},
        executor=executor,
    )
    settings = {"kubeflow.defaultServiceAccount": "spark", "executorNetworkPolicy.enabled": "true"}
    with KubeflowSite(cluster, settings) as site:
        site.create("configmaps", {"metadata": {"name": "files"}, "data": {"job.py": script}})
        site.create("secrets", {"metadata": {"name": "db"}, "stringData": {"password": "s3cret"}})
        site.create(KUBEFLOW_APPLICATIONS, item)
        status = site.shows(lambda status: status["applicationState"]["state"] in ("COMPLETED", "FAILED"), name="pi")
        log = site.kubectl("logs", "pi-driver")
        assert "saw s3cret@db.example executor-1 s3cret 500m alice True alice" in log, log
        assert status.get("warnings", "") == ""
        (name,) = status["executorState"]
        pod = site.get("pods", name)
        (policy,) = site.get("networkpolicies", "")["items"]
    (container,) = pod["spec"]["containers"]
    assert container["lifecycle"] == executor["lifecycle"]
    assert container["securityContext"] == {"allowPrivilegeEscalation": False}
    assert policy["spec"]["podSelector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()

    monitoring = {"exposeDriverMetrics": True, "exposeExecutorMetrics": True, "prometheus": {"jmxExporterJar": "/j"}}
    rules = yaml.safe_load(Rendering(application("pi", monitoring=monitoring)).file("prometheus.yaml"))["rules"]
    gauges = [f"metrics<{name}><>Value" for name in re.findall(r"^gauge (.+)$", log, re.MULTILINE)]
    assert "metrics<name=team.pi.driver.BlockManager.memory.maxMem_MB, type=gauges><>Value" in gauges, log
    assert [gauge for gauge in gauges if not any(re.search(rule["pattern"], gauge) for rule in rules)] == []


@pytest.mark.slow
def test_under_the_chart_a_schedule_fires_a_real_job(cluster):
    apps = cluster.mirrors[KUBEFLOW_APPLICATIONS]
    with Release(cluster, {"apis": {"apache": {"enable": False}, "kubeflow": {"enable": True}}}) as release:
        jobs = release.workload
        item = example("nightly.yaml", schedule="@every 2s", template=SMALL)
        cluster.api.call("POST", path(SCHEDULES, jobs), item)
        name = until(lambda: apps.events(jobs), "a run")[0][0]
        cluster.api.call("PATCH", path(SCHEDULES, jobs, "nightly"), {"spec": {"suspend": True}})
        app = apps.wait(jobs, name, lambda app: state(app) in ("COMPLETED", "FAILED"), "its end")
        log = release.kubectl("logs", f"{name}-driver")
        assert (state(app), "Pi is roughly 3.14" in log) == ("COMPLETED", True), log
        assert "forbidden" not in release.describe().lower()
        cluster.api.call("POST", path(KUBEFLOW_APPLICATIONS, jobs), application("held"))
        apps.wait(jobs, "held", state, "its launch")
        release.uninstall()
        assert "finalizers" not in cluster.api.call("GET", path("pods", jobs, "held-driver"))["metadata"]


@pytest.mark.slow
def test_a_connect_client_gets_a_query_answered(kubeflow):
    awkward = "a b '\"; $(POD_IP) $$ `c` "
    item = example("connect.yaml", image=image.SPARK, sparkConf=REAL | {"spark.own": awkward + "$(TEAM)"})
    item["spec"]["server"]["template"]["spec"]["containers"][0]["env"] = [{"name": "TEAM", "value": "data"}]
    kubeflow.create(CONNECTS, item)
    kubeflow.shows(lambda status: status["state"] == "Ready", CONNECTS, "shared")
    jars = "/opt/spark/jars/connect-repl/*:/opt/spark/jars/*:/opt/spark/examples/jars/*"
    opens = "--add-opens=java.base/java.nio=ALL-UNNAMED"
    query = [
        "java",
        opens,
        "-XX:TieredStopAtLevel=1",
        "-cp",
        jars,
        "org.apache.spark.examples.ConnectQuery",
        "sc://shared-server:15002",
    ]
    client = {
        "name": "client",
        "image": image.SPARK,
        "command": [*query, "select sum(id) from range(101)", "spark.own"],
    }
    kubeflow.create(
        "pods",
        {
            "metadata": {"name": "client"},
            "spec": {"serviceAccountName": "spark", "restartPolicy": "Never", "containers": [client]},
        },
    )
    kubeflow.cluster.pods.wait(
        kubeflow.namespace, "client", lambda pod: pod["status"]["phase"] in ("Succeeded", "Failed"), "its end"
    )
    assert f"answer: 5050\nproperty: {awkward}data\n" in kubeflow.kubectl("logs", "client")
    status = kubeflow.shows(lambda status: status.get("executors") == {"running": 1}, CONNECTS, "shared")
    assert status["server"]["podIp"] == kubeflow.get("pods", "shared-server")["status"]["podIP"]
