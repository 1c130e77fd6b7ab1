"""The image, the archive and the push."""

import json
import os
import re
import subprocess
import tarfile
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from e2e.cluster.control_plane import free_port
from e2e.cluster.processes import Processes, run, tools
from e2e.support.operator_process import ROOT, binary
from e2e.support.packages import PUSH, VERSION, Image, built, read_tar
from tools.image import push as push_command
from tools.image.toolchain import replace_in_strings, without_openssl_prefix

REGISTRY = tools() / "docker-registry/usr/bin/docker-registry"
PASSWORD = "test-password"
HTPASSWD = "ci:$2y$04$abcdefghijklmnopqrstuuobFaEJANklW4I6zZpcLRbXjrME4Qa2m\n"


@pytest.fixture(scope="module")
def image():
    return Image()


def test_the_image_is_small_and_runs_the_operator_as_a_numeric_user(image):
    assert sum(map(len, image.layers)) < 15_000_000
    assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", image.config["User"])
    [entrypoint] = image.config["Entrypoint"]
    assert image.files[entrypoint[1:]].startswith(b"\x7fELF")
    assert image.config["Cmd"] == ["run"]
    assert image.config["Labels"]["org.opencontainers.image.version"] == VERSION
    assert image.files["usr/share/doc/spark-operator/LICENSE"] == (ROOT / "LICENSE").read_bytes()
    assert image.files["etc/ssl/cert.pem"].count(b"BEGIN CERTIFICATE") > 50


def test_nothing_names_this_machine(image):
    files = image.files | read_tar(built("dist.tar.gz").read_bytes())
    paths = [bytes(tools()), bytes(tools().resolve()), bytes(ROOT.resolve()) + b"/", b"execroot"]
    assert [(name, path) for name, data in files.items() for path in paths if path in data] == []


def test_packing_again_elsewhere_gives_the_same_bytes(tmp_path):
    command = [tools() / "image/bin/python", "-B", "-m", "tools.image.oci", tools().resolve(), "again.tar", VERSION]
    environment = {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "random", "TZ": "UTC-9"}
    subprocess.run(
        [*command, ROOT / "LICENSE", f"amd64={built('operator/relocatable')}"],
        check=True,
        cwd=tmp_path,
        env=environment,
        umask=0o77,
    )
    assert (tmp_path / "again.tar").read_bytes() == built("image-amd64.tar").read_bytes()


def test_the_length_of_condas_prefix_leaves_no_trace_in_openssl():
    placeholder = b"/placeholder" * 10
    original = b'OPENSSLDIR: "P/ssl"\0P/ssl/cert.pem\0-IP/a -IP/b\0next'.replace(b"P/", placeholder + b"/")
    short, long = (
        without_openssl_prefix(replace_in_strings(original, placeholder, to)) for to in (b"/a/cc", b"/a/long/cc")
    )
    assert short == long
    assert len(short) == len(original)
    assert re.split(rb"\0+", short) == [b'OPENSSLDIR: "/usr/ssl"', b"/etc/ssl/cert.pem", b"-I/usr/a -I/usr/b", b"next"]


def test_the_archive_runs_anywhere_on_its_own_libraries(tmp_path):
    with tarfile.open(built("dist.tar.gz")) as tar:
        tar.extractall(tmp_path, filter="data")
    home = (tmp_path / f"spark-operator-{VERSION}").rename(tmp_path / "moved here")
    program = tmp_path / "link"
    program.symlink_to(home / "bin/spark-operator")
    done = subprocess.run([program, "--version"], env={"LD_DEBUG": "libs"}, cwd="/", capture_output=True, text=True)
    assert VERSION in done.stdout
    loaded = [Path(found).resolve() for found in re.findall(r"calling init: (.*)", done.stderr)]
    assert home / "lib/libstdc++.so.6" in loaded
    from_the_host = {library.name for library in loaded if not library.is_relative_to(home)}
    assert from_the_host <= {
        "ld-linux-x86-64.so.2",
        "libc.so.6",
        "libm.so.6",
        "libdl.so.2",
        "libpthread.so.0",
        "librt.so.1",
    }
    assert str(tools()) not in done.stderr  # Not even searched.
    assert "Usage: kubectl spark" in run(home / "bin/kubectl-spark", "--help")
    assert run(program, "crds") == run(binary(), "crds")
    assert "kind: Deployment" in run("helm", "template", home / "helm/spark-operator")
    assert "kind: CustomResourceDefinition" in run("kubectl", "kustomize", home / "kustomize/base")


@contextmanager
def registry(folder, **settings):
    if not REGISTRY.exists():
        pytest.skip("Debian's docker-registry could not be fetched, since that needs apt")
    address = f"127.0.0.1:{free_port()}"
    storage = {"filesystem": {"rootdirectory": str(folder / "blobs")}}
    config = {"version": "0.1", "storage": storage, "http": {"addr": address}, **settings}
    (folder / "registry.json").write_text(json.dumps(config))
    with pytest.MonkeyPatch.context() as patch, Processes(folder) as processes:
        patch.setenv("PATH", str(REGISTRY.parent), prepend=os.pathsep)
        patch.setenv("DOCKER_CONFIG", str(folder))
        (folder / "config.json").write_text("{}")  # Keeps the user's own credentials out of it.
        processes.start(REGISTRY.name, "serve", "registry.json")
        processes.wait_for(REGISTRY.name, "bash", "-c", f": </dev/tcp/{address.replace(':', '/')}")
        yield address


def push(*words, stdin=""):
    return subprocess.run([built(PUSH), *words], input=stdin, capture_output=True, text=True)


def test_a_push_keeps_the_digest_and_is_tagged_with_the_version(image, tmp_path):
    with registry(tmp_path) as address:
        done = push(f"{address}/team/operator")
        assert done.stdout == f"{address}/team/operator@{image.digest}\n", done.stderr
        accept = {"Accept": "application/vnd.oci.image.index.v1+json"}
        request = urllib.request.Request(f"http://{address}/v2/team/operator/manifests/{VERSION}", headers=accept)
        with urllib.request.urlopen(request) as reply:
            assert reply.headers["Docker-Content-Digest"] == image.digest
            parts = json.load(reply)["manifests"]
        expected = ["amd64", "arm64"] if PUSH == "push" else ["amd64"]
        assert [part["platform"] for part in parts] == [{"architecture": each, "os": "linux"} for each in expected]
        for architecture in expected:
            pull = ("config", f"--platform=linux/{architecture}", f"{address}/team/operator:{VERSION}")
            assert json.loads(run(tools() / "image/bin/crane", *pull))["architecture"] == architecture


def test_a_registry_with_a_password_takes_only_the_right_one(image, tmp_path):
    (tmp_path / "htpasswd").write_text(HTPASSWD)
    with registry(tmp_path, auth={"htpasswd": {"realm": "test", "path": str(tmp_path / "htpasswd")}}) as address:
        reference = f"{address}/operator:1"
        for flags, password, complaint in [
            ([], "", "needs credentials"),
            (["--username=ci"], "", "needs the password on standard input"),
            (["--username=ci"], "mistyped\n", 'refused the user "ci"'),
        ]:
            done = push(reference, *flags, stdin=password)
            assert done.returncode == 1
            assert complaint in done.stderr.splitlines()[-1]
            assert "mistyped" not in done.stderr
        assert image.digest in push(reference, "--username=ci", stdin=PASSWORD + "\n").stdout
        logged_in = {"auths": {address: {"username": "ci", "password": PASSWORD}}}
        (tmp_path / "config.json").write_text(json.dumps(logged_in))
        assert image.digest in push(reference).stdout


@pytest.mark.parametrize("reference", ["operator:1", "team/operator:1"])
def test_a_reference_must_name_its_registry(reference, capsys):
    with pytest.raises(SystemExit):
        push_command.parse([reference])
    assert "names no registry" in capsys.readouterr().err
