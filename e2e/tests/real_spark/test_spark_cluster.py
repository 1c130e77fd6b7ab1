"""A SparkCluster with a real master and a real worker."""

import json

import pytest

from e2e.cluster.processes import run
from e2e.support.api import APPLICATIONS, CLUSTERS, until
from e2e.support.applications import history
from e2e.support.real_examples import local_example
from e2e.support.spark_clusters import SparkCluster

pytestmark = [pytest.mark.real_pods, pytest.mark.slow]


def test_a_clusters_worker_registers_and_runs_a_job_and_its_conf_stays_text(site):
    title = """a "b" \\ 'c' $(SPARK_LOG_DIR) $HOME `touch /tmp/ran`; -Dspark.x=y\nd"""
    example = local_example("cluster.yaml", {"spark.master.ui.title": title})
    c = SparkCluster(site, "shared", **example["spec"])
    c.reaches("RunningHealthy")
    assert "Successfully registered with master" in site.kubectl("logs", "shared-worker-0")
    for pod in ("shared-master-0", "shared-worker-0"):
        words = site.kubectl("exec", pod, "--", "cat", "/proc/1/cmdline").split("\0")
        assert f"-Dspark.master.ui.title={title}" in words

    site.create(APPLICATIONS, local_example("on-cluster.yaml"))
    assert site.ends("on-cluster")["status"]["outcome"] == "Succeeded"
    assert "Pi is roughly 3.14159" in site.kubectl("logs", "on-cluster-0-driver")
    assert "Asked to launch executor" in site.kubectl("logs", "shared-worker-0")

    site.kubectl("delete", "pod", "shared-master-0")
    c.reaches("RunningHealthy", times=2)
    until(lambda: "Registering worker" in site.kubectl("logs", "shared-master-0"), "the worker to find the new master")
    until(lambda: history(site.api.find(site.path(CLUSTERS, "shared")))[-1] == "RunningHealthy", "health to return")
    site.kubectl("delete", "sparkcluster/shared", "sparkapp/on-cluster")


@pytest.fixture
def silent_address():
    """Drops what pods send to it, as a deleted pod's address can. The route is in the cluster's own network."""
    address = "10.244.1.1"
    run("ip", "route", "add", "blackhole", address)
    yield address
    run("ip", "route", "delete", "blackhole", address)


def unplug(site, pod):
    """As with a lost node, its peers are told nothing."""
    index = int(site.kubectl("exec", pod, "--", "cat", "/sys/class/net/eth0/iflink"))
    (link,) = (link for link in json.loads(run("ip", "--json", "link")) if link["ifindex"] == index)
    run("ip", "link", "set", link["ifname"], "down")


def lacks_its_worker_again(cluster):
    return "RunningHealthy" in history(cluster) and cluster["status"].get("reason") == "TooFewWorkers"


def test_a_silent_master_neither_hangs_a_connecting_worker_nor_leaves_a_connected_one_ready(site, silent_address):
    spec = local_example("cluster.yaml")["spec"]
    stale = {"ip": silent_address, "hostnames": ["shared-master-svc"]}
    spec["workerSpec"]["statefulSetSpec"]["template"]["spec"]["hostAliases"] = [stale]
    c = SparkCluster(site, "shared", **spec)
    worker = c.member("pods", "worker-0", lambda pod: pod["status"]["phase"] == "Running")
    gave_up = f"{silent_address}:7077 timed out (5000 ms)"
    until(lambda: gave_up in site.kubectl("logs", "shared-worker-0"), "the worker to give up on the old address")

    hosts = site.cluster.folder / "kubelet/pods" / worker["metadata"]["uid"] / "etc-hosts"
    hosts.write_text(hosts.read_text().replace("shared-master-svc", "gone"))
    c.reaches("RunningHealthy")
    assert "Registering worker" in site.kubectl("logs", "shared-master-0")

    unplug(site, "shared-master-0")
    site.kubectl("delete", "pod", "shared-master-0")
    assert c.shows(lacks_its_worker_again, "the worker to be missed")["status"]["readyWorkers"] == 0
    assert "Disassociated" not in site.kubectl("logs", "shared-worker-0")
    site.kubectl("delete", "sparkcluster/shared")
