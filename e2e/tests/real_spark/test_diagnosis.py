"""What people see of real pods: the diagnosis, a retry with more memory, and kubectl spark."""

import pytest

from e2e.cluster import image
from e2e.support.api import APPLICATIONS, until
from e2e.support.applications import succeeded
from e2e.support.harness import Site
from e2e.support.operator_process import ROOT
from e2e.support.plugin import columns, finish, spark, start
from e2e.support.real_examples import REAL, local_example

pytestmark = pytest.mark.real_pods

K = "spark.kubernetes."
SMALL = [word for key, value in REAL.items() for word in ("--conf", f"{key}={value}")]


def running(script):
    container = {"name": "main", "command": ["bash", "-c", script]}
    return {"driverSpec": {"podTemplateSpec": {"spec": {"containers": [container]}}}}


def test_each_trouble_shows_its_reason_in_kubectl_get_and_in_status(site):
    claim = K + "driver.volumes.persistentVolumeClaim.data."
    small = {"spark.driver.memory": "32m", "spark.driver.memoryOverhead": "32m"}
    # A port of the node's own on which nothing listens.
    absent = "127.0.0.1:1/none"
    sleeps = "trap exit TERM; echo began; sleep 999 & wait"
    kept = {"applicationTolerations": {"resourceRetainPolicy": "Always"}}
    cases = {
        "image": ({K + "container.image": absent}, {}, "ErrImagePull", absent),
        "secret": ({K + "driver.secrets.keys": "/keys"}, {}, "MissingSecret", 'Secret "keys" not found'),
        "variable": ({K + "driver.secretKeyRef.A": "vars:a"}, {}, "MissingSecret", 'Secret "vars" not found'),
        "claim": ({claim + "mount.path": "/d", claim + "options.claimName": "gone"}, {}, "MissingClaim", '"gone"'),
        "large": ({"spark.driver.memory": "900t"}, {}, "Unschedulable", "Insufficient memory"),
        "hungry": (small, running("printf -v all '%200000000s'"), "OOMKilled", "a limit of 64Mi"),
        "evicted": (small, running(sleeps), "EvictionByEvictionAPI", "was evicted from"),
        "late": (small, running(sleeps) | kept, "RunDeadlineExceeded", "within 4s"),
    }
    for name, (conf, spec, _, _) in cases.items():
        site.submit(name, REAL | conf, **spec)
    site.reaches("RunningHealthy", "evicted")
    site.evict("evicted-0-driver")
    # A driver that is still pending at its deadline is deleted, so this one gets its deadline once it runs.
    site.reaches("RunningHealthy", "late")
    site.api.call("PATCH", site.path(APPLICATIONS, "late"), {"spec": {"runLimits": {"deadlineSeconds": 4}}})
    for name in ("hungry", "evicted", "late"):
        site.ends(name)
    for name, (_, _, reason, detail) in cases.items():
        site.waits_for(reason, name)
        assert columns(site.kubectl("get", "sparkapp", name))[name]["REASON"] == reason
        [diagnosis] = [line for line in spark(site.namespace, "status", name).out.splitlines() if "Diagnosis" in line]
        assert f" {reason}: " in diagnosis
        assert detail in diagnosis
    assert site.api.call("GET", site.path("pods", "late-0-driver"))["status"]["phase"] == "Failed"
    assert spark(site.namespace, "delete", *cases).code == 0
    assert all("-logs-" in each for each in site.objects())
    until(lambda: not site.objects(), "the kept logs to be collected")


@pytest.mark.slow
def test_the_example_that_runs_out_of_memory_succeeds_with_more(site):
    site.create(APPLICATIONS, local_example("out-of-memory.yaml"))
    assert succeeded(site.ends("hungry"))
    assert "Held 700 MiB" in spark(site.namespace, "logs", "hungry").out
    assert "a limit of 640Mi" in spark(site.namespace, "status", "hungry").out
    assert site.driver("hungry-1-driver")["spec"]["containers"][0]["resources"]["limits"]["memory"] == "1280Mi"


def test_spark_pi_runs_from_spark_submits_flags(site):
    keep = ("--conf", K + "executor.deleteOnTermination=false")
    waiting = start(ROOT / "examples/submit.sh", "-n", site.namespace, "--image", image.SPARK, *SMALL, *keep)
    site.driver("spark-pi-0-driver")
    log = spark(site.namespace, "logs", "-f", "spark-pi").out
    assert "Registered executor" in log
    assert "Pi is roughly 3.14159" in log
    done = finish(waiting)
    assert (done.code, done.err) == (0, "")
    assert "Succeeded" in done.out
    assert "Finished task" in spark(site.namespace, "logs", "spark-pi", "--executor", "1").out
    assert spark(site.namespace, "logs", "spark-pi", "--tail", "1").out == log.splitlines(keepends=True)[-1]
    assert "Failed executors" not in spark(site.namespace, "status", "spark-pi").out
    spark(site.namespace, "delete", "spark-pi")
    until(lambda: not site.objects(), "the executor to be collected")


@pytest.mark.slow
def test_a_failing_job_exits_with_sparks_exception(cluster):
    with Site(cluster, {"apis": "kubeflow"}) as site:
        flags = ("--api", "kubeflow", "--image", image.SPARK, "--service-account", "spark", *SMALL)
        pi = ("--class", "org.apache.spark.examples.SparkPi", "local:///opt/spark/examples/jars/spark-examples.jar")
        done = spark(site.namespace, "submit", "--wait", *flags, *pi, "many")
        assert done.code == 1
        assert 'java.lang.NumberFormatException: For input string: "many"' in done.err
