"""Sentinels, stalled watches and /healthz."""

import socket

import pytest

from e2e.support.api import APPLICATIONS, CLUSTERS, until
from e2e.support.applications import SUCCESS, application, history, sentinel, spark_cluster
from e2e.support.harness import Site
from e2e.support.probes import metric, port_of, probe

QUICK_SENTINELS = {"health.sentinelResourceReconciliationDelaySeconds": "1"}
QUICK_WATCHES = {"api.watchSilenceSeconds": "2"}


def touches(site, kind=APPLICATIONS):
    return int(site.api.find(site.path(kind, "sentinel"))["spec"]["sparkConf"].get("sentinel.dummy.number", 0))


def complaint(site):
    return until(lambda: (reply := probe(site.operator, "/healthz"))[0] == 500 and reply[1], "liveness to fail")


def recovers(site):
    until(lambda: probe(site.operator, "/healthz") == (200, "healthy"), "liveness to pass")


@pytest.mark.parametrize(("kind", "make"), [(APPLICATIONS, application), (CLUSTERS, spark_cluster)])
def test_a_sentinels_touch_must_come_back_through_the_watch(cluster, kind, make):
    with Site(cluster, QUICK_SENTINELS) as site:
        site.create(kind, sentinel(made := make("sentinel")))
        until(lambda: metric(site.operator, "sentinel_round_trip_seconds_count") >= 2, "two round trips")
        site.proxy.stalled = lambda request: kind in request.target
        assert complaint(site).startswith(f"{made['kind']}: a change to the sentinel {site.namespace}/sentinel")
        assert metric(site.operator, "sentinels_missed") == 1
        site.operator.wait_for_log("ERROR unhealthy cause=.*sentinel")
        site.proxy.stalled = lambda request: False
        recovers(site)
        assert touches(site, kind) >= 4
        assert "status" not in site.api.find(site.path(kind, "sentinel"))
        assert site.objects() == set()


def test_liveness_passes_where_a_restart_would_not_help(cluster):
    with Site(cluster, QUICK_SENTINELS) as site:
        site.create(APPLICATIONS, sentinel(application("sentinel")))
        until(lambda: touches(site), "a touch")
        site.proxy.stalled = lambda request: True
        complaint(site)
        site.proxy.refuse = lambda request: 503
        recovers(site)
        site.proxy.refuse = lambda request: None
        complaint(site)
        site.kubectl("delete", "sparkapp/sentinel")  # The stalled watch hides this too.
        recovers(site)


def test_a_watch_whose_connection_stalls_heals(cluster):
    with Site(cluster, QUICK_WATCHES) as site:
        driver = site.running()
        site.proxy.stall_open_watches()
        site.kubelet.finish(driver)
        assert history(site.ends()) == SUCCESS
        assert metric(site.operator, "watch_restarts_total", kind="Pod", reason="silent") >= 1
        assert probe(site.operator, "/healthz") == (200, "healthy")


def test_a_watch_that_stays_dead_is_replaced_by_lists_and_fails_liveness(cluster):
    with Site(cluster, QUICK_WATCHES) as site:
        driver = site.running()
        site.proxy.stalled = lambda request: "/pods?" in request.target
        site.kubelet.finish(driver)
        assert history(site.ends()) == SUCCESS
        assert f"the watch of pods in {site.namespace} is stuck" in complaint(site)
        site.proxy.stalled = lambda request: False
        recovers(site)


@pytest.mark.parametrize("port", ["probe", "metrics"])
def test_the_servers_hang_up_on_an_endless_request_and_on_a_crowd(site, port):
    address = ("127.0.0.1", port_of(site.operator, port))
    with socket.create_connection(address) as endless, pytest.raises(ConnectionError):
        endless.sendall(b"GET /healthz HTTP/1.1\r\nX: ")
        for _ in range(1000):
            endless.sendall(b"a" * 100_000)
    crowd = [socket.create_connection(address) for _ in range(65)]
    assert crowd[0].recv(1) == b""
    crowd[-1].sendall(b"GET /none HTTP/1.1\r\n\r\n")
    assert crowd[-1].recv(12) == b"HTTP/1.1 404"
