"""`spark-operator run` as a process: flags, credentials, probes, namespaces and signals."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from e2e.cluster.control_plane import free_port, write_kubeconfig
from e2e.cluster.processes import run, tools
from e2e.support.api import APPLICATIONS, path, until
from e2e.support.applications import application, history, sentinel
from e2e.support.fault_proxy import FaultProxy
from e2e.support.operator_process import Operator, binary
from e2e.support.probes import port_of, probe

pytestmark = pytest.mark.sanitized


@contextmanager
def running(kubeconfig, folder, namespaces="default"):
    operator = Operator(kubeconfig, folder / "operator.log", namespaces)
    try:
        yield operator
    finally:
        assert operator.stop() == 0, operator.log()


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["launch"], 'unknown command "launch"'),
        (["run", "--cnof", "a=b"], "unknown flag --cnof"),
        (["run", "--conf", "spark.kubernetes.operator.health.probePort=high"], 'health.probePort is "high"'),
        (["run", "--config", "/no/such.properties"], "/no/such.properties"),
        (["run", "--kubeconfig", "/no/such.kubeconfig"], "/no/such.kubeconfig"),
        (["run", "--context", "prod"], 'no context named "prod"'),
        (["crds", "--api", "flink"], '"flink"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named(words, named):
    done = subprocess.run([binary(), *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr


def test_a_taken_port_is_named(site):
    port = port_of(site.operator)
    command = [binary(), "run", f"--conf=spark.kubernetes.operator.health.probePort={port}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"health.probePort: cannot listen on port {port}" in done.stderr


def test_probes_answer_even_when_idle_clients_crowd_them(site):
    idle = [socket.create_connection(("127.0.0.1", port_of(site.operator))) for _ in range(100)]
    idle[-1].sendall(b"\xff nonsense\r\n\r\n")
    assert probe(site.operator, "/readyz") == (200, "started")
    assert probe(site.operator, "/healthz?verbose") == (200, "healthy")
    assert probe(site.operator, "/healthz", "HEAD") == (200, "")
    assert probe(site.operator, "/healthz", "POST")[0] == 405
    assert probe(site.operator, "/other")[0] == 404


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly_and_leaves_the_driver_running(site, number):
    driver = site.running()
    site.operator.process.send_signal(number)
    assert site.operator.process.wait() == 0
    assert "deletionTimestamp" not in site.api.find(site.path("pods", driver["metadata"]["name"]))["metadata"]


def test_an_unreachable_server_and_a_missing_crd_are_reported_and_retried(cluster, tmp_path):
    port = free_port()
    kubeconfig = write_kubeconfig(tmp_path / "config", {"server": f"http://127.0.0.1:{port}"}, {})
    with running(kubeconfig, tmp_path) as operator:
        operator.wait_for_log(f"cannot connect to 127.0.0.1:{port}: Connection refused")
        assert probe(operator, "/readyz")[0] == 400
        assert probe(operator, "/healthz")[0] == 200
        operator.process.send_signal(signal.SIGSTOP)  # So that it cannot slip in before the fault is set.
        proxy = FaultProxy(cluster.api, cluster.operator_token, port)
        proxy.refuse = lambda request: 404 if APPLICATIONS in request.target else None
        operator.process.send_signal(signal.SIGCONT)
        until(lambda: "is its CRD installed?" in probe(operator, "/readyz")[1], "the missing CRD to be reported")
        proxy.refuse = lambda request: None
        operator.wait_until_ready()
    proxy.close()


def test_it_serves_the_listed_namespaces_and_no_other(cluster, tmp_path):
    one, two, other = (cluster.new_namespace() for _ in range(3))
    cluster.submit(other)
    with running(cluster.kubeconfig, tmp_path, f"{one}, {two}"):
        for namespace in (one, two):
            cluster.submit(namespace)
            cluster.applications.wait(namespace, "job", history, "a status")
    assert "status" not in cluster.api.find(path(APPLICATIONS, other, "job"))
    with running(cluster.kubeconfig, tmp_path, "*"):
        cluster.applications.wait(other, "job", history, "a status")


def test_it_lists_more_than_one_page(site):
    site.operator.stop()
    site.proxy.page_size = 2
    for number in range(4):
        site.submit(f"idle-{number}", suspend=True)
    site.submit()
    site.operator.start()
    site.reaches("DriverRequested")
    assert any("continue=" in request.target for request in site.proxy.requests)


def client_certificate(cluster, folder):
    openssl, authority = tools() / "python/bin/openssl", cluster.folder / "tls"
    subject = ("-subj", "/O=system:masters/CN=someone", "-CA", f"{authority}.crt", "-CAkey", f"{authority}.key")
    run(openssl, "req", "-new", "-x509", "-nodes", *subject, "-keyout", folder / "key", "-out", folder / "crt")
    return {"client-certificate": "crt", "client-key": "key"}


def token_file(cluster, folder):
    (folder / "token").write_text(cluster.operator_token + "\n")
    return {"tokenFile": "token"}


def exec_plugin(cluster, folder):
    version = "client.authentication.k8s.io/v1"
    (folder / "reply").write_text(json.dumps({"apiVersion": version, "status": {"token": cluster.operator_token}}))
    return {"exec": {"apiVersion": version, "command": "cat", "args": [str(folder / "reply")]}}


@pytest.mark.parametrize("user", [client_certificate, token_file, exec_plugin])
def test_the_real_server_accepts_each_kind_of_credential(cluster, tmp_path, user):
    with running(
        write_kubeconfig(tmp_path / "config", cluster.api.cluster, user(cluster, tmp_path)), tmp_path
    ) as operator:
        operator.wait_until_ready()
        assert cluster.operator_token not in operator.log()


def test_a_wrong_token_is_reported_and_a_rotated_one_picked_up(cluster, tmp_path):
    (tmp_path / "token").write_text("hunter2")
    with running(
        write_kubeconfig(tmp_path / "config", cluster.api.cluster, {"tokenFile": "token"}), tmp_path
    ) as operator:
        operator.wait_for_log("Unauthorized")
        token_file(cluster, tmp_path)
        operator.wait_until_ready()
        assert "hunter2" not in operator.log()


@pytest.mark.real_pods
def test_it_finds_the_cluster_from_a_pods_account(cluster, tmp_path):
    """In a mount namespace of its own, where the files are where a pod has them."""
    account = tmp_path / "secrets/kubernetes.io/serviceaccount"
    account.mkdir(parents=True)
    token_file(cluster, account)
    (account / "ca.crt").write_text((cluster.folder / "tls.crt").read_text())
    (account / "namespace").write_text("default")
    environment = {"PATH": os.environ["PATH"], "KUBERNETES_SERVICE_HOST": "10.96.0.1", "KUBERNETES_SERVICE_PORT": "443"}
    script = 'mount --bind "$1" /var/run && exec "$2" release'
    command = ["unshare", "--mount", "sh", "-c", script, "sh", tmp_path, binary()]
    assert subprocess.check_output(command, env=environment, text=True) == "Objects released in namespace default: 0\n"


def test_deleting_a_sentinel_does_not_fail_liveness(site):
    site.create(APPLICATIONS, sentinel(application("sentinel")))
    site.kubectl("delete", "sparkapp/sentinel")
    site.running()
    assert probe(site.operator, "/healthz") == (200, "healthy")
