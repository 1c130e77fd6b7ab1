"""Measuring with real pods: the mounts, the kubelet's part, and what stays the job's own."""

import json

import pytest

from e2e.support.api import path
from e2e.support.both_apis import has_succeeded, message
from e2e.support.measurement import split_message
from e2e.support.real_examples import REAL

pytestmark = [pytest.mark.real_pods, pytest.mark.slow]

START = "import os, time\nfrom pyspark import SparkContext\nsc = SparkContext()\n"
SMALL = REAL | {"spark.executor.instances": "1", "spark.driver.memory": "512m", "spark.executor.memory": "512m"}


def run(jobs, script, conf=None, **driver):
    """As the image's user, on a read-only root. Returns the last status, and the driver's termination message."""
    site = jobs.site
    site.create("configmaps", {"metadata": {"name": "files"}, "data": {"job.py": script}})

    def template(name, **container):
        mounts = [{"name": "files", "mountPath": "/files"}, {"name": "tmp", "mountPath": "/tmp"}]
        locked = {"readOnlyRootFilesystem": True, "runAsNonRoot": True}
        volumes = [{"name": "files", "configMap": {"name": "files"}}, {"name": "tmp", "emptyDir": {}}]
        own = {"name": f"spark-kubernetes-{name}", "volumeMounts": mounts, "securityContext": locked, **container}
        return {"spec": {"volumes": volumes, "containers": [own]}}

    templates = {"driver": template("driver", **driver), "executor": template("executor")}
    if jobs.is_apache:
        spec = {f"{role}Spec": {"podTemplateSpec": each} for role, each in templates.items()}
        spec |= {"pyFiles": "local:///files/job.py", "jars": None, "mainClass": None}
        spec["applicationTolerations"] = {"resourceRetainPolicy": "Always"}
    else:
        spec = {role: {"template": each} for role, each in templates.items()}
        spec |= {"type": "Python", "mainApplicationFile": "local:///files/job.py", "mainClass": None}
    jobs.add(conf=SMALL | (conf or {}), sizing={"mode": "Recommend"}, **spec)
    status = jobs.ends()
    name = jobs.driver()["metadata"]["name"]
    print(site.kubectl("logs", name))
    [container] = site.api.call("GET", path("pods", site.namespace, name))["status"]["containerStatuses"]
    site.kubectl("delete", "pods", "--all", "--wait=false")
    return status, container["state"]["terminated"].get("message", "")


def test_a_job_is_measured_and_keeps_its_listener_its_class_path_and_its_message(jobs):
    script = f"""{START}
def hold(_):
    held = b"x" * (150 << 20)
    return (os.urandom(1 << 19) for _ in range(40))
sc.parallelize([1], 1).flatMap(hold).cache().foreachPartition(lambda _: time.sleep(1))
listeners = sc._jsc.sc().listenerBus().listeners()
has_own = any("StatsReportListener" in each.toString() for each in listeners)
finds_own = sc._jvm.java.lang.ClassLoader.getSystemResource("job.py") is not None
sc.stop()
open("/tmp/ending", "w").write(f"listener {{has_own}}, class path {{finds_own}}")
"""
    conf = {
        "spark.extraListeners": "org.apache.spark.scheduler.StatsReportListener",
        "spark.driver.extraClassPath": "/files",
        "spark.ui.enabled": "false",
    }
    status, text = run(jobs, script, conf, terminationMessagePath="/tmp/ending")
    own, measured = split_message(text)
    assert has_succeeded(status)
    assert own == "listener True, class path True"
    assert 20 <= measured["executor"]["storageMiB"] <= 32
    assert 150 <= measured["executor"]["pythonResidentMiB"] <= 250
    assert all(measured[role][key] > 20 for role in ("driver", "executor") for key in ("liveHeapMiB", "jvmResidentMiB"))
    assert "spark-operator-measured" not in json.dumps(status)


def test_a_job_that_fails_is_measured_and_status_has_only_its_own_message(jobs):
    script = f"""{START}
sc.range(10).count()
open("/dev/termination-log", "w").write("no rows today")
os._exit(3)
"""
    status, text = run(jobs, script)
    own, measured = split_message(text)
    assert own == "no rows today"
    assert measured["taskMillis"] > 0
    assert "no rows today" in message(status)
    assert "spark-operator-measured" not in json.dumps(status)


def test_the_message_of_a_failed_job_still_falls_back_to_its_log(jobs):
    script = f"{START}raise ValueError('no rows today')"
    _, text = run(jobs, script, {"spark.master": "local[1]"}, terminationMessagePolicy="FallbackToLogsOnError")
    own, measured = split_message(text)
    assert "ShutdownHookManager" in own or "SparkContext" in own
    assert measured is None
