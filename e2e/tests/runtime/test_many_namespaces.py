"""Long lists of namespaces, and the limit on open files."""

import os
import resource
import socket
from contextlib import closing, contextmanager

import pytest

from e2e.cluster.control_plane import write_kubeconfig
from e2e.support.api import APPLICATIONS, path, until
from e2e.support.applications import SUCCESS, has_ended, history
from e2e.support.fault_proxy import FaultProxy
from e2e.support.operator_process import Operator
from e2e.support.probes import metric, port_of, probe
from e2e.support.reloading import reloading
from e2e.support.tenants import Tenants
from e2e.support.usage import open_files

UNUSED = [f"unused-{number}" for number in range(20)]


@contextmanager
def running(kubeconfig, log, namespaces, settings=None, files="1024:"):
    operator = Operator(kubeconfig, log, ",".join(namespaces), settings, wrapper=["prlimit", f"--nofile={files}"])
    try:
        yield operator
    finally:
        code = operator.stop()
        print(operator.log())  # Shown if the test failed.
    assert code == 0


def succeeds(cluster, namespace, name="job"):
    cluster.submit(namespace, name)
    driver = cluster.pods.wait(namespace, f"{name}-0-driver", bool, "its creation")
    cluster.kubelet.start(driver)
    cluster.applications.wait(namespace, name, lambda app: "RunningHealthy" in history(app), "its start")
    cluster.kubelet.finish(driver)
    return history(cluster.applications.wait(namespace, name, has_ended, "its end")) == SUCCESS


def failing(operator):
    return metric(operator, "namespaces_failing", kind="SparkApplication")


@pytest.mark.sanitized
def test_a_long_list_shares_its_watches_and_serves_only_what_is_on_it(cluster, tmp_path):
    other = cluster.new_namespace()
    cluster.submit(other, "early")
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        # The proxy may otherwise note a watch of the first process only after that has stopped.
        kinds = {"sparkapplications", "sparkclusters", "pods", "poddisruptionbudgets"}
        until(lambda: kinds <= {each.target.split("?")[0].split("/")[-1] for each in site.proxy.watches}, "its watches")
        site.operator.stop()
        override({"watchedNamespaces": ",".join([site.namespace, *UNUSED])})
        site.proxy.watches.clear()
        site.operator.start()
        cluster.submit(other, "late")
        assert succeeds(cluster, site.namespace)
        watched = {request.target.partition("?")[0] for request in site.proxy.watches}
        assert {path(APPLICATIONS), path("pods")} <= watched
        assert [each for each in watched if "/namespaces/" in each and "configmaps" not in each] == []
        assert [request for request in site.proxy.requests if f"/{other}/" in request.target] == []
        assert metric(site.operator, "applications") == 1

        override({"watchedNamespaces": ",".join([other, *UNUSED])})
        for name in ("early", "late"):
            cluster.applications.wait(other, name, history, "a status")
        site.operator.wait_for_log(f"left a namespace namespace={site.namespace} ")
        site.submit("after")
        assert succeeds(cluster, other)
        assert not history(site.api.find(site.path(name="after")))


@pytest.mark.sanitized
def test_with_a_role_in_each_namespace_watches_share_connections(cluster):
    tenants = Tenants(cluster, 22)
    tenants.grant_in(tenants.namespaces[1:])
    # 252 watches, which could not have a connection each.
    with running(tenants.kubeconfig, tenants.log, tenants.namespaces, {"apis": "apache,kubeflow"}, "200") as operator:
        operator.wait_until_ready()
        assert succeeds(cluster, max(tenants.namespaces))
        until(lambda: failing(operator) == 1, "only the namespace without rights to fail")
        assert probe(operator, "/readyz") == (200, "started")
        assert probe(operator, "/healthz") == (200, "healthy")
        assert "open files" not in operator.log()


@pytest.mark.slow
def test_cluster_wide_rights_come_and_go_while_jobs_run(cluster):
    tenants = Tenants(cluster, 3)
    closed, *others = tenants.namespaces
    tenants.grant_in(others)
    # The server checks rights only when a watch begins, and a silent one begins again.
    settings = {"api.maxNamespacesWatchedApart": "2", "api.watchSilenceSeconds": "2"}
    with running(tenants.kubeconfig, tenants.log, tenants.namespaces, settings) as operator:
        operator.wait_until_ready()
        assert succeeds(cluster, others[0], "apart")
        assert failing(operator) == 1

        tenants.grant_cluster_wide()
        for kind in ("SparkApplication", "Pod"):
            operator.wait_for_log(f"watching all namespaces at once.* kind={kind} ")
        assert succeeds(cluster, closed, "together")
        assert failing(operator) == 0

        tenants.withdraw_cluster_wide()
        until(lambda: operator.log().count("cluster-wide rights kind=Pod ") == 2, "the pods' watch to be refused")
        until(lambda: failing(operator) == 1, "only the namespace without rights to fail")
        assert succeeds(cluster, others[1], "apart-again")


def test_the_soft_limit_on_open_files_is_raised_to_the_hard_one(cluster, tmp_path):
    with running(cluster.kubeconfig, tmp_path / "log", UNUSED[:1], files="32:512") as operator:
        operator.wait_until_ready()
        assert resource.prlimit(operator.process.pid, resource.RLIMIT_NOFILE) == (512, 512)


def test_the_log_and_the_probes_name_a_lack_of_files(cluster, tmp_path):
    namespace = cluster.new_namespace()
    with closing(FaultProxy(cluster.api, cluster.operator_token)) as proxy:  # It speaks no HTTP/2.
        kubeconfig = write_kubeconfig(tmp_path / "config", {"server": f"http://127.0.0.1:{proxy.server_port}"}, {})
        settings = {"api.maxRequestsInFlight": "2"}
        with running(kubeconfig, tmp_path / "log", [namespace, *UNUSED[1:]], settings, "64") as operator:
            cause = "cannot connect to the API server: Too many open files: raise the limit of 64"
            operator.wait_for_log(f"cannot watch.*{cause}")
            assert probe(operator, "/readyz") == (400, cause)
            assert probe(operator, "/healthz") == (200, f"healthy, but {cause}")
            assert metric(operator, "namespaces_failing") > 0
            assert open_files(operator.process.pid) < 64


def test_with_no_descriptor_left_the_probes_answer_and_jobs_go_on_afterwards(site):
    site.operator.stop()
    site.proxy.refuse = lambda request: 503 if "watch=true" in request.target else None  # So it keeps connecting.
    site.operator.start()
    site.operator.wait_until_ready()
    pid = site.operator.process.pid
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    # The servers' spare descriptors, which are folders, are the last that it opens before any connection.
    last = max(int(name) for name in os.listdir(f"/proc/{pid}/fd") if os.path.isdir(f"/proc/{pid}/fd/{name}"))
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (last + 1, limits[1]))
    site.operator.wait_for_log("cannot watch.*Too many open files")
    with socket.create_connection(("127.0.0.1", port_of(site.operator))):  # It takes the spare one, and says nothing.
        for _ in range(3):
            assert probe(site.operator, "/healthz")[0] == 200
            assert "Too many open files" in probe(site.operator, "/readyz")[1]
    resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
    site.proxy.refuse = lambda request: None
    site.running()
