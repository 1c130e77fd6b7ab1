"""The arm64 image and archive, under qemu."""

import shlex
import struct
import subprocess
import tarfile

import pytest

from e2e.cluster.processes import run, tools
from e2e.support.api import until
from e2e.support.both_apis import APIS, BOTH, Jobs, has_succeeded, message
from e2e.support.harness import Site
from e2e.support.operator_process import ROOT, binary
from e2e.support.packages import VERSION, Image, built, read_tar
from e2e.support.probes import metric, probe
from tools.image.toolchain import Toolchain

pytestmark = [pytest.mark.arm64, pytest.mark.slow]

QEMU = tools() / "qemu-user-static/usr/bin/qemu-aarch64-static"
AARCH64 = 183  # In an ELF header.


@pytest.fixture(scope="module")
def image():
    return Image("arm64")


@pytest.fixture(scope="module")
def emulated(image, tmp_path_factory):
    """A program that runs the image's entry point on the image's own loader and libraries."""
    root = tmp_path_factory.mktemp("arm64")
    for name, data in image.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
        (root / name).chmod(0o755)
    command = shlex.join([str(QEMU), "-L", str(root), f"{root}{image.config['Entrypoint'][0]}"])
    (program := root / "emulated").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    program.chmod(0o755)
    return program


def test_the_image_and_the_archive_hold_only_arm64_code_and_name_nothing_of_this_machine(image):
    assert image.config == Image("amd64").config
    assert sum(map(len, image.layers)) < 15_000_000
    paths = [bytes(tools()), bytes(tools().resolve()), bytes(ROOT.resolve()) + b"/", b"execroot"]
    for files in (image.files, read_tar(built("dist-arm64.tar.gz").read_bytes())):
        machines = {struct.unpack_from("<H", data, 18)[0] for data in files.values() if data.startswith(b"\x7fELF")}
        assert machines == {AARCH64}
        assert [(name, path) for name, data in files.items() for path in paths if path in data] == []
    packages = image.files["usr/share/doc/spark-operator/PACKAGES"].decode().splitlines()
    assert {line.split()[0] for line in packages} >= {"libabseil", "libboost-headers", "sysroot_linux-aarch64"}


def test_the_archive_needs_only_glibc(tmp_path):
    with tarfile.open(built("dist-arm64.tar.gz")) as tar:
        tar.extractall(tmp_path, filter="data")
    plugin = tmp_path / f"spark-operator-{VERSION}/bin/kubectl-spark"
    assert "Usage: kubectl spark" in run(QEMU, "-L", Toolchain(tools(), "arm64").sysroot, plugin, "--help")


def test_both_architectures_make_the_same_objects(emulated):
    """They hold digests and computed sizes, so the replicas of one operator may be on either."""
    manifest = (ROOT / "examples/kubeflow/pi.yaml").read_text().replace("spec:", "spec:\n  arguments: [ünï, 日本語]", 1)
    for words, stdin in [(["-f", ROOT / "examples"], ""), (["-f", "-"], manifest)]:
        native, arm64 = (
            subprocess.run([program, "render", *words], input=stdin, capture_output=True, text=True, check=True)
            for program in (binary(), emulated)
        )
        assert "kind: Pod" in native.stdout
        assert (arm64.stdout, arm64.stderr) == (native.stdout, native.stderr)


@pytest.mark.parametrize("api", APIS)
def test_a_job_fails_restarts_and_succeeds_over_tls(cluster, emulated, monkeypatch, api):
    monkeypatch.setenv("SPARK_OPERATOR_BINARY", str(emulated))
    with Site(cluster, BOTH) as site:
        assert site.operator.stop() == 0
        site.proxy.requests.clear()
        site.operator.start("--kubeconfig", str(cluster.kubeconfig))  # Past the proxy, which speaks plain HTTP.
        site.operator.wait_until_ready()
        jobs = Jobs(site, api)
        jobs.add(retries=1, pause=1)
        site.kubelet.finish(jobs.runs(), 137, reason="OOMKilled")
        site.kubelet.finish(jobs.runs(attempt=1))
        assert has_succeeded(jobs.ends())
        statuses = [app["status"] for app in jobs.mirror.versions(site.namespace, "job") if "status" in app]
        assert any("with a limit of 1408Mi" in message(status) for status in statuses)
        assert probe(site.operator, "/readyz")[0] == 200
        until(lambda: metric(site.operator, "api_requests_total") >= 12, "the requests to be counted")
        assert site.proxy.requests == []
