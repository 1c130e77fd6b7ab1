"""Leader election between processes, whose every request is seen. test_failover.py has it between pods."""

import signal
import subprocess
from datetime import datetime, timedelta

import pytest

from e2e.support.api import APPLICATIONS, LEASES, path, until
from e2e.support.applications import SUCCESS, application, history, sentinel
from e2e.support.kubelet import SIMULATED
from e2e.support.operator_process import binary
from e2e.support.probes import metric, probe
from e2e.support.replicas import LEASE, QUICK_ELECTION, Replicas

DURATION = int(QUICK_ELECTION["leaseDurationSeconds"])
FOR_LIFE = {"mode": "forLife", "retryPeriodSeconds": "1"}


@pytest.fixture
def replicas(cluster):
    with Replicas(cluster, QUICK_ELECTION) as replicas:
        yield replicas


def looks(site):
    return sum(request.method == "GET" and LEASES in request.target for request in site.proxy.requests)


def looks_again(site, times=2):
    before = looks(site)
    until(lambda: looks(site) >= before + times, "further looks at the Lease")


def handover(replicas):
    """The last version before the Lease changed hands, and the first after."""
    until(lambda: replicas.lease_history()[-1]["leaseTransitions"] == 1, "the takeover")
    versions = replicas.lease_history()
    first = next(number for number, spec in enumerate(versions) if spec["leaseTransitions"] == 1)
    return versions[first - 1], versions[first]


def test_a_standby_is_well_and_warm_and_takes_a_released_lease_at_its_next_look(replicas):
    leader, standby = replicas.add("leading"), replicas.add("standing by")
    leader.create(APPLICATIONS, sentinel(application("sentinel")))
    driver = leader.running()
    until(lambda: metric(standby.operator, "applications", state="RunningHealthy"), "the standby's cache")
    assert probe(standby.operator, "/readyz")[0] == probe(standby.operator, "/healthz")[0] == 200
    assert (metric(leader.operator, "leader"), metric(standby.operator, "leader")) == (1, 0)
    assert (standby.proxy.writes(), standby.proxy.event_requests) == ([], [])

    assert leader.operator.stop() == 0
    before = looks(standby)
    standby.operator.wait_for_log("leading")
    since = [request.method for request in standby.proxy.requests if LEASES in request.target][before:]
    assert "PATCH" in since[:2]
    released, _ = handover(replicas)
    assert (released["holderIdentity"], released["leaseDurationSeconds"]) == ("", 1)
    standby.kubelet.finish(driver)
    assert history(standby.ends()) == SUCCESS


def test_a_killed_leader_is_replaced_after_one_lease_by_one_that_distrusts_its_cache(replicas):
    leader, standby = replicas.add("leading"), replicas.add("standing by")
    leader.proxy.refuse = lambda request: 500 if request.method == "POST" else None
    leader.submit()
    until(lambda: metric(standby.operator, "applications", state="Submitted"), "the standby's cache")
    standby.proxy.stall_open_watches()  # To the standby, the job is still to be launched.
    leader.proxy.refuse = lambda request: None
    leader.kubelet.finish(leader.driver())
    ended = history(leader.ends())
    leader.operator.kill()
    before = looks(standby)

    standby.operator.wait_for_log("leading")
    since = [request.method for request in standby.proxy.requests if LEASES in request.target][before:]
    assert "PATCH" in since[: DURATION + 3], "one look to see the last renewal, and one for each second of the Lease"
    last, taken = handover(replicas)
    waited = datetime.fromisoformat(taken["acquireTime"]) - datetime.fromisoformat(last["renewTime"])
    assert waited >= timedelta(seconds=DURATION)
    standby.submit("marker", deploymentMode="ClientMode")
    standby.ends("marker")
    assert [
        write for write in standby.proxy.writes() if LEASES not in write.target and "/marker" not in write.target
    ] == []
    assert history(standby.api.find(standby.path())) == ended


def test_a_leader_that_wakes_after_its_deadline_writes_nothing_and_exits(replicas):
    leader = replicas.add("leading")
    driver = leader.running()
    leader.operator.process.send_signal(signal.SIGSTOP)
    leader.kubelet.finish(driver)  # Work that waits in its sockets.
    leader.submit("second")
    successor = replicas.add("leading")
    assert history(successor.ends()) == SUCCESS
    before = leader.proxy.writes(), list(leader.proxy.event_requests)
    leader.operator.process.send_signal(signal.SIGCONT)
    assert leader.operator.process.wait() == 1
    assert "lost the lead" in leader.operator.log()
    assert (leader.proxy.writes(), leader.proxy.event_requests) == before


def test_a_leader_that_cannot_renew_exits(replicas):
    leader = replicas.add("leading")
    leader.proxy.refuse = lambda request: 500 if LEASES in request.target else None
    assert leader.operator.process.wait() == 1
    assert "the Lease was not renewed within 5s" in leader.operator.log()


def test_deleting_the_lease_makes_no_second_leader(replicas):
    leader, standby = replicas.add("leading"), replicas.add("standing by")
    leader.api.call("DELETE", leader.path(LEASES, LEASE))
    looks_again(standby, 3)
    assert (metric(leader.operator, "leader"), standby.proxy.writes()) == (1, [])


def test_a_lease_held_for_life_is_freed_only_with_its_pod(cluster):
    with Replicas(cluster, FOR_LIFE) as replicas:
        spec = {"schedulerName": SIMULATED, "serviceAccountName": "spark", "containers": [{"name": "c", "image": "i"}]}
        pods = path("pods", replicas.namespace)
        first, _ = (cluster.api.call("POST", pods, {"metadata": {"name": name}, "spec": spec}) for name in "ab")
        leader, standby = replicas.add("leading", "a"), replicas.add("standing by", "b")
        assert leader.operator.stop() == 0
        cluster.api.call("DELETE", leader.path(LEASES, LEASE))
        looks_again(standby)
        assert standby.proxy.writes() == []
        leader.operator.start()  # As when its container restarts.
        leader.operator.wait_for_log("leading")

        leader.operator.kill()
        cluster.kubelet.report(first, "Failed", {}, reason="Evicted")
        standby.operator.wait_for_log("leading")
        assert not cluster.api.find(leader.path("pods", "a"))
        assert cluster.api.find(leader.path(LEASES, LEASE))["metadata"]["ownerReferences"][0]["name"] == "b"
        standby.running()


def test_leading_for_life_outside_a_pod_is_explained(cluster):
    settings = {"leaderElection.enabled": "true", "leaderElection.mode": "forLife", "health.probePort": "0"}
    flags = [f"--conf=spark.kubernetes.operator.{key}={value}" for key, value in settings.items()]
    done = subprocess.run([binary(), "run", *flags], capture_output=True, text=True)
    assert done.returncode == 2
    assert "forLife works only in a pod" in done.stderr
