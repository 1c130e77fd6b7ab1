"""kubectl spark finds the cluster, the user and the namespace that the real kubectl finds."""

import json
import os
import pty
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from e2e.cluster.control_plane import write_kubeconfig
from e2e.cluster.processes import run
from e2e.support.api import PATIENCE_SECONDS
from e2e.support.plugin import with_plugin

COMMANDS = (["kubectl", "get", "sparkapplications.spark.apache.org"], ["kubectl", "spark", "list"])
# The accounts have no rights, so the API server's refusal says who asked, and for which namespace.
REFUSAL = re.compile(r'User "system:serviceaccount:[\w-]+:(\w+)" cannot list .* in the namespace "([\w-]+)"')
# Gives a command the pod's account, in a mount namespace of its own.
AS_IN_A_POD = """mount -t tmpfs none /var/run && mkdir -p /var/run/secrets/kubernetes.io &&
    cp -r account /var/run/secrets/kubernetes.io/serviceaccount && exec "$@" """
LOGIN = """
import json, os, sys, time
info = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
answer = input() if info["spec"]["interactive"] else ""
time.sleep(float(sys.argv[2]))
with open("seen", "w") as seen:
    json.dump([info["spec"]["interactive"], os.isatty(0), answer], seen)
print(json.dumps({"apiVersion": info["apiVersion"], "kind": "ExecCredential", "status": {"token": sys.argv[1]}}))
"""


@pytest.fixture(scope="module")
def tokens(cluster):
    namespace, names = cluster.new_namespace(), ("pod", "home", "listed")
    for name in names:
        run("kubectl", "-n", namespace, "create", "serviceaccount", name)
    return {name: run("kubectl", "-n", namespace, "create", "token", name).strip() for name in names}


def ask(command, folder, variables, stdin=subprocess.DEVNULL):
    """Returns the user and the namespace, or nothing if the server was not asked."""
    environment = {"PATH": with_plugin()["PATH"], "HOME": str(folder)} | variables
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=stdin, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode != 0
    print(done.stderr)
    found = REFUSAL.search(done.stderr)
    return found and found.groups()


@pytest.mark.real_pods  # Mounting takes the same rights.
@pytest.mark.parametrize(
    ("context", "variables", "flags", "wanted"),
    [
        (None, {}, [], ("pod", "pods")),
        (None, {"POD_NAMESPACE": "given"}, [], ("pod", "given")),
        ({"cluster": "c", "user": "u", "namespace": "default"}, {}, [], ("home", "default")),
        ({"cluster": "c", "user": "u"}, {}, [], ("home", "pods")),
        ({"cluster": "c", "user": "u"}, {}, ["-n", "flag"], ("home", "flag")),
        ({"namespace": "team"}, {}, [], ("pod", "team")),
        ({"cluster": "c", "user": "u"}, {"KUBECONFIG": "absent:listed"}, [], ("listed", "default")),
        ({"cluster": "c", "user": "u"}, {"KUBECONFIG": "absent"}, [], ("pod", "pods")),
        ({"cluster": "c", "user": "u"}, {"KUBECONFIG": "listed"}, ["--kubeconfig", os.devnull], ("pod", "pods")),
        ({"cluster": "c", "user": "u"}, {}, ["--kubeconfig", "absent"], None),
        ({"cluster": "c", "user": "u"}, {}, ["--context", "absent"], None),
    ],
)
def test_in_a_pod_the_kubeconfig_comes_first(cluster, tokens, tmp_path, context, variables, flags, wanted):
    for folder in ("account", ".kube"):
        (tmp_path / folder).mkdir()
    (tmp_path / "account/token").write_text(tokens["pod"])
    (tmp_path / "account/namespace").write_text("pods")
    run("cp", cluster.api.cluster["certificate-authority"], tmp_path / "account/ca.crt")
    write_kubeconfig(tmp_path / "listed", cluster.api.cluster, {"token": tokens["listed"]})
    if context:
        home = {
            "current-context": "own",
            "contexts": [{"name": "own", "context": context}],
            "clusters": [{"name": "c", "cluster": cluster.api.cluster}],
            "users": [{"name": "u", "user": {"token": tokens["home"]}}],
        }
        (tmp_path / ".kube/config").write_text(json.dumps(home))
    server = urlsplit(cluster.api.cluster["server"])
    variables = variables | {"KUBERNETES_SERVICE_HOST": server.hostname, "KUBERNETES_SERVICE_PORT": str(server.port)}
    in_pod = ["unshare", "--mount", "sh", "-c", AS_IN_A_POD, "sh"]
    assert [ask([*in_pod, *command, *flags], tmp_path, variables) for command in COMMANDS] == [wanted] * 2


def with_login(cluster, folder, token, mode, seconds=0):
    version = "client.authentication.k8s.io/" + ("v1" if mode else "v1beta1")
    plugin = {"apiVersion": version, "command": sys.executable, "args": ["-c", LOGIN, token, str(seconds)]}
    user = {"exec": plugin | ({"interactiveMode": mode} if mode else {})}
    return {"KUBECONFIG": str(write_kubeconfig(folder / "config", cluster.api.cluster, user))}


@pytest.mark.parametrize(
    ("mode", "has_terminal", "seen"),
    [
        ("Always", True, [True, True, "123456"]),
        ("Always", False, None),
        ("IfAvailable", False, [False, False, ""]),
        (None, True, [True, True, "123456"]),
        ("Never", True, [False, False, ""]),
    ],
)
def test_a_login_gets_the_terminal_as_its_mode_says(cluster, tokens, tmp_path, mode, has_terminal, seen):
    variables = with_login(cluster, tmp_path, tokens["home"], mode)
    for command in COMMANDS:
        keyboard, terminal = pty.openpty()
        os.write(keyboard, b"123456\n")
        found = ask(command, tmp_path, variables, terminal if has_terminal else subprocess.DEVNULL)
        os.close(keyboard)
        os.close(terminal)
        assert found == (seen and ("home", "default"))
        if seen:
            assert json.loads((tmp_path / "seen").read_text()) == seen
            (tmp_path / "seen").unlink()


@pytest.mark.slow
def test_a_login_may_take_longer_than_the_operators_may(cluster, tokens, tmp_path):
    variables = with_login(cluster, tmp_path, tokens["home"], "Never", seconds=32)
    assert ask(COMMANDS[1], tmp_path, variables) == ("home", "default")
