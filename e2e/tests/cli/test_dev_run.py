"""The first thing that a newcomer tries. Most of these start a second cluster, as `./dev run` does."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from e2e.cluster import image
from e2e.cluster.processes import ClusterError, run
from e2e.demo.__main__ import Demo
from e2e.demo.manifest import Manifest
from e2e.support.api import until
from e2e.support.operator_process import ROOT

DEMO = [sys.executable, "-P", "-m", "e2e.demo"]


def states(output):
    return re.findall(r"^ +[\d.]+s  (\w+): ", output, re.MULTILINE)


def demo_namespaces():
    return "".join(line for line in run("kubectl", "get", "namespaces").splitlines() if "spark-demo" in line)


@pytest.fixture
def home(tmp_path_factory):
    """The environment of a user with a context of their own. Nothing may appear or change in their folders."""
    folder = tmp_path_factory.mktemp("u")  # Short, since sockets live below it.
    (folder / "config").write_text("current-context: production\n")
    yield os.environ | {"HOME": str(folder), "TMPDIR": str(folder), "KUBECONFIG": str(folder / "config")}
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("config", "current-context: production\n")]


@pytest.mark.real_pods
@pytest.mark.parametrize("where", ["private", "given"])
@pytest.mark.slow
def test_it_prints_pi_from_a_real_executor(cluster, home, where):
    flags = ["--kubeconfig", cluster.folder / "kubeconfig", "--image", image.SPARK] if where == "given" else []
    done = subprocess.run([*DEMO, *flags], env=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert states(done.stdout)[-3:] == ["RunningHealthy", "Succeeded", "ResourceReleased"]
    assert "executor 1 joined" in done.stdout
    assert "Pi is roughly 3.1" in done.stdout
    assert demo_namespaces() == ""


@pytest.mark.own_cluster
def test_it_says_when_pods_are_simulated(home):
    done = subprocess.run(DEMO, env=home | {"SPARK_OPERATOR_PODS": "simulated"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert states(done.stdout)[-3:] == ["RunningHealthy", "Succeeded", "ResourceReleased"]
    assert "no Spark ran" in done.stdout
    assert "Pi is roughly" not in done.stdout


@pytest.mark.real_pods
@pytest.mark.slow
def test_it_runs_a_local_script_and_kubeflows_manifests(cluster, home, tmp_path):
    (script := tmp_path / "my_job.py").write_text("import sys\nprint('given', sys.argv[1:])\n")
    flags = ["--kubeconfig", cluster.folder / "kubeconfig", "--image", image.SPARK]
    for job, wanted in [([script, "a"], "| given ['a']"), ([ROOT / "examples/kubeflow/pi.yaml"], "Pi is roughly 3.1")]:
        done = subprocess.run([*DEMO, *job, *flags], env=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert wanted in done.stdout
    assert demo_namespaces() == ""


def test_an_application_that_fails_makes_it_fail(cluster, home, tmp_path):
    manifest = tmp_path / "bad.yaml"
    manifest.write_text((ROOT / "examples/pi.yaml").read_text().replace("200m", "plenty"))
    done = subprocess.run(
        [*DEMO, manifest, "--kubeconfig", cluster.folder / "kubeconfig"], env=home, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "SchedulingFailure: spec.sparkConf[spark.kubernetes.driver.request.cores]" in done.stdout


def manifest_of(cluster, folder, metadata, spec):
    file = folder / "job.yaml"
    file.write_text(f"apiVersion: spark.apache.org/v1\nkind: SparkApplication\nmetadata: {metadata}\nspec: {spec}\n")
    return Manifest(file, cluster.folder / "kubeconfig", "demo")


@pytest.mark.parametrize(
    ("metadata", "spec", "error"),
    [
        ("{generateName: job-}", "{}", "metadata.name is required"),
        ("{name: job}", "text", "spec must be a mapping"),
        ("{name: job}", "{sparkConf: [a]}", "spec.sparkConf must be a mapping"),
    ],
)
def test_a_malformed_manifest_has_its_field_named(cluster, tmp_path, metadata, spec, error):
    with pytest.raises(ClusterError, match=error):
        manifest_of(cluster, tmp_path, metadata, spec)


@pytest.mark.parametrize(
    ("spec", "account"),
    [
        ("{sparkConf: null, applicationTolerations: null}", "default"),
        ("{driverSpec: {podTemplateSpec: {spec: {serviceAccountName: etl}}}}", "etl"),
    ],
)
def test_it_finds_the_account_that_needs_rights(cluster, tmp_path, spec, account):
    assert manifest_of(cluster, tmp_path, "{name: job}", spec).account == account


@pytest.mark.parametrize(("named", "becomes"), [("team", "demo"), ("other", "other")])
def test_a_manifests_own_namespace_moves_with_it(cluster, tmp_path, named, becomes):
    spec = f"{{sparkConf: {{spark.kubernetes.namespace: {named}}}}}"
    (app,) = manifest_of(cluster, tmp_path, "{name: job, namespace: team}", spec).items
    assert app["metadata"]["namespace"] == "demo"
    assert app["spec"]["sparkConf"]["spark.kubernetes.namespace"] == becomes


@pytest.mark.slow
def test_accents_are_read_in_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "SPARK_OPERATOR_PODS": "simulated"}
    code = "import sys; from e2e.cluster.processes import run; print(ascii(run('printf', sys.argv[1])))"
    command = [ROOT / "dev", "cluster", sys.executable, "-c", code, r"caf\303\251"]
    done = subprocess.run(command, env=os.environ | locale, capture_output=True, text=True)
    assert done.stdout == "'caf\\xe9'\n", done.stderr


def leftovers():
    groups = {str(path) for path in Path("/sys/fs/cgroup").glob("*/**/spark-operator-*")}
    mine = [path for path in Path("/proc").glob("[0-9]*/environ") if b"MARKED_BY_TEST=1" in read(path)]
    return groups, mine


def read(path):
    try:
        return path.read_bytes()
    except OSError:
        return b""


@pytest.mark.own_cluster
@pytest.mark.slow
def test_ctrl_c_leaves_nothing_behind(home):
    before = leftovers()
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(DEMO, env=home | {"MARKED_BY_TEST": "1"}, process_group=0, **output) as process:
        moment = "DriverStarted" if home["SPARK_OPERATOR_PODS"] == "real" else "Installing"
        assert any(moment in line for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stdout.read()
    assert process.returncode == 130
    assert leftovers() == before


@pytest.mark.parametrize("reader_is", ["starting", "following"])
def test_no_log_reader_outlives_the_demo(tmp_path, monkeypatch, reader_is):
    pods = '{"items": [{"metadata": {"name": "p", "annotations": {"spark.operator/container": "c"}}}]}'
    kubectl, following = tmp_path / "kubectl", tmp_path / "following"
    kubectl.write_text(f"#!/bin/sh\n[ $1 = get ] && exec echo '{pods}'\n: >'{following}'\nexec sleep infinity\n")
    kubectl.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    demo = Demo(tmp_path / "config")
    demo.start_log_reader()
    if reader_is == "following":
        until(following.exists, "the log to be followed")
    demo.close()
    assert [reader.is_alive() for reader in demo.log_readers] == [False]


@pytest.mark.slow
def test_an_impatient_user_leaves_nothing_on_their_own_cluster(cluster, home):
    command = [*DEMO, "--kubeconfig", cluster.folder / "kubeconfig"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=home, process_group=0, **output) as process:
        assert any("DriverRequested" in line for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        until(lambda: "Terminating" in demo_namespaces() or process.poll() is not None, "the clean-up to begin")
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stdout.read()
    assert process.returncode == 130
    assert demo_namespaces() == ""


def test_without_an_installer_it_says_how_to_get_one(tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("bash", "cat", "dirname", "readlink"):
        (tmp_path / "bin" / program).symlink_to(run("which", program).strip())
    done = subprocess.run(
        [ROOT / "dev", "build"], env={"PATH": tmp_path / "bin", "HOME": tmp_path}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "micromamba-installation" in done.stderr
