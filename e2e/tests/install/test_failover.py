"""The chart's operator in real pods, under faults that the kubelet and the garbage collector take part in."""

import pytest

from e2e.cluster import node
from e2e.cluster.control_plane import write_kubeconfig
from e2e.cluster.processes import run
from e2e.support.api import LEASES, path, until
from e2e.support.chart import settings
from e2e.support.fault_proxy import FaultProxy
from e2e.support.load import Load
from e2e.support.release import Release
from e2e.support.replicas import LEASE, QUICK_ELECTION

pytestmark = pytest.mark.real_pods


def two_replicas(mode):
    times = settings({f"leaderElection.{key}": value for key, value in QUICK_ELECTION.items()})
    return times | {"operatorDeployment": {"replicas": 2}, "leaderElection": {"mode": mode}}


def holder(release, other_than=""):
    def read():
        lease = release.api.find(path(LEASES, release.namespace, LEASE))
        return lease and lease["spec"]["holderIdentity"] != other_than and lease["spec"]["holderIdentity"]

    return until(read, "a new leader")


def pod_of(identity):
    return identity.partition("_")[0]


def container(release, pod):
    return release.api.call("GET", path("pods", release.namespace, pod))["status"]["containerStatuses"][0]


def send(release, identity, signal):
    task = container(release, pod_of(identity))["containerID"].removeprefix("containerd://")
    run("ctr", "--namespace", "k8s.io", "tasks", "kill", "--signal", signal, task)


def remove_leader(release, load):
    load.goes_on()
    first = holder(release)
    release.api.call("DELETE", path("pods", release.namespace, pod_of(first)))
    second = holder(release, other_than=first)
    load.goes_on()
    release.wait_until_ready()
    return second


def test_with_a_lease_no_fate_of_the_leader_loses_or_doubles_a_job(cluster):
    with Release(cluster, two_replicas("lease")) as release, Load(cluster, release.workload) as load:
        frozen = remove_leader(release, load)
        send(release, frozen, "SIGSTOP")
        successor = holder(release, other_than=frozen)
        load.goes_on()
        send(release, frozen, "SIGCONT")
        ended = until(lambda: container(release, pod_of(frozen))["lastState"].get("terminated"), "it to exit")
        assert ended["exitCode"] == 1
        assert "lost the lead" in release.log(pod_of(frozen), previous=True)

        send(release, successor, "SIGKILL")
        holder(release, other_than=successor)
        load.goes_on()
        assert load.faults() == []


@pytest.mark.slow
def test_for_life_the_lead_moves_with_the_pod_and_loses_or_doubles_no_job(cluster):
    with Release(cluster, two_replicas("forLife")) as release, Load(cluster, release.workload) as load:
        leader = remove_leader(release, load)
        send(release, leader, "SIGKILL")
        until(lambda: container(release, leader)["restartCount"], "its container to restart")
        load.goes_on()
        assert holder(release) == leader
        assert load.faults() == []
        logs = {pod: release.log(pod) for pod in release.pod_names()}
        assert [pod for pod, log in logs.items() if "INFO leading" in log] == [leader]
        assert not any("forbidden" in log.lower() for log in logs.values())


@pytest.mark.slow
def test_the_kubelet_restarts_an_operator_whose_watches_stall(cluster, tmp_path):
    proxy = FaultProxy(cluster.api, cluster.operator_token, host=node.ADDRESS)
    kubeconfig = write_kubeconfig(tmp_path / "config", {"server": f"http://{node.ADDRESS}:{proxy.server_port}"}, {})
    from_annotation = {"items": [{"path": "config", "fieldRef": {"fieldPath": "metadata.annotations['kubeconfig']"}}]}
    behind_the_proxy = {
        "annotations": {"kubeconfig": kubeconfig.read_text()},
        "volumes": [{"name": "kube", "downwardAPI": from_annotation}],
        "operatorContainer": {
            "env": [{"name": "KUBECONFIG", "value": "/kube/config"}],
            "volumeMounts": [{"name": "kube", "mountPath": "/kube"}],
            "probes": {"livenessProbe": {"periodSeconds": 1}},
        },
    }
    values = settings({"health.sentinelResourceReconciliationDelaySeconds": "2"}) | {
        "operatorDeployment": {"operatorPod": behind_the_proxy},
        "workloadResources": {"sparkApplicationSentinel": {"create": True}},
    }
    with Release(cluster, values) as release, Load(cluster, release.workload) as load:
        (pod,) = release.pod_names()
        load.goes_on()
        proxy.stall_open_watches()
        until(lambda: container(release, pod)["restartCount"], "the kubelet to restart it")
        assert "a change to the sentinel" in release.log(pod, previous=True)
        load.goes_on()
        release.kubectl("delete", "sparkapp/spark-app-sentinel")
        assert load.faults() == []
    proxy.close()
