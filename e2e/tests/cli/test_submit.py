"""What `submit` sends along, and what it does on top of a manifest, with a simulated kubelet."""

import base64
import io
import json
import os
import zipfile

import pytest
import yaml

from e2e.support.applications import application
from e2e.support.both_apis import APIS
from e2e.support.kubeflow import application as kubeflows_application
from e2e.support.kubelet import SIMULATED
from e2e.support.plugin import spark

pytestmark = pytest.mark.sanitized

UNSCHEDULED = f"--conf=spark.kubernetes.scheduler.name={SIMULATED}"
FOLDER = "file:///opt/spark/submitted/"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib/__pycache__").mkdir(parents=True)
    files = {"etl.py": b"print('\xc3\xa9')\n", "rates.csv": b"\xef\xbb\xbfa\r\n\xe9", "lib/util.py": b"A = 1\n" * 99}
    for name, content in (files | {"lib/__pycache__/util.pyc": b"", "lib/.env": b"KEY=1"}).items():
        (tmp_path / name).write_bytes(content)
    return files


def contents(config_map):
    binary = {name: base64.b64decode(text) for name, text in config_map.get("binaryData", {}).items()}
    return binary | {name: text.encode() for name, text in config_map.get("data", {}).items()}


def files_of(site, driver):
    [volume] = [each for each in driver["spec"]["volumes"] if each["name"] == "submitted-files"]
    return site.api.call("GET", site.path("configmaps", volume["configMap"]["name"]))


@pytest.mark.parametrize("api", APIS)
def test_a_dry_run_prints_the_files_byte_for_byte_and_a_manifest_that_passes(project, api):
    printed = spark("a", "submit", "./etl.py", "--py-files", "lib/", "--files=rates.csv#r", "--api", api, "--dry-run")
    assert (printed.code, printed.err) == (0, "")
    sent = contents(next(yaml.safe_load_all(printed.out)))
    archive = zipfile.ZipFile(io.BytesIO(sent.pop("lib.zip")))
    assert archive.namelist() == ["lib/", "lib/util.py", "util.py"]
    assert archive.read("util.py") == project.pop("lib/util.py")
    assert sent == project
    *companions, pod = json.loads(spark("a", "render", "--strict", "-ojson", "-f", "-", stdin=printed.out).out)["items"]
    assert f"spark.files={FOLDER}rates.csv#r" in str(companions).replace("\\", "")
    assert pod["spec"]["containers"][0]["args"][-1] == FOLDER + "etl.py"
    assert (pod["spec"]["containers"][0]["image"], pod["spec"]["serviceAccountName"]) == ("apache/spark:4.1.2", "spark")


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        ("etl.py --name job --day 1 --files x", "--day 1 --files x"),
        ("etl.py --name job -- --name x --wait", "--name x --wait"),
        ("--name job etl.py -v -c 1", "-v -c 1"),
    ],
)
def test_flags_may_follow_a_local_script_until_the_jobs_own_begin(words, arguments):
    _, job = yaml.safe_load_all(spark("a", "submit", "--dry-run", *words.split()).out)
    assert (job["metadata"]["name"], job["spec"]["driverArgs"]) == ("job", arguments.split())


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("absent.py", "there is no file absent.py on this machine"),
        ("/home/someone/etl.py", "use local:// for a path in the image"),
        ("rates.csv", "must end with .py, .sql, .R or .jar"),
        ("empty.py", "empty.py is empty"),
        ("wide.sql", "wide.sql must be saved as UTF-8"),
        ("lib", "has no __main__.py"),
        ("etl.py --files lib", "--files: lib is a folder"),
        ("etl.py --files é.csv", "may have only letters"),
        ("etl.py --py-files lib/etl.py", "two different files are named etl.py"),
        ("etl.py --jars large.jar", "--jars: large.jar has 1048577 bytes"),
        ("etl.py --files half,other-half", "have 1048588 bytes (1025 KiB), and a ConfigMap holds 1 MiB. Put large"),
    ],
)
def test_what_cannot_be_sent_is_refused_before_the_cluster_is_asked(tmp_path, words, error):
    for name, size in {"é.csv": 1, "lib/etl.py": 1, "large.jar": 2**20 + 1, "half": 2**19, "other-half": 2**19}.items():
        (tmp_path / name).write_bytes(os.urandom(size))
    (tmp_path / "empty.py").touch()
    (tmp_path / "wide.sql").write_text("SELECT 1", encoding="utf-16")
    refused = spark("a", "submit", "--kubeconfig", "absent", *words.split())
    assert (refused.code, refused.out) == (2, "")
    assert error in refused.err


def test_the_files_belong_to_the_application_through_retries_reruns_and_replacements(jobs, tmp_path, project):
    site = jobs.site
    (tmp_path / "full").write_bytes(os.urandom(2**20 - len(project["etl.py"])))
    api = "apache" if jobs.is_apache else "kubeflow"
    submit = ("submit", "etl.py", "--files", "full", "--api", api, "--name", "job", "--retries", "1", UNSCHEDULED)
    assert spark(site.namespace, *submit).err == ""
    files = files_of(site, first := jobs.runs())
    assert files["metadata"]["ownerReferences"][0]["uid"] == first["metadata"]["ownerReferences"][-1]["uid"]
    before = site.objects()
    assert "exists already; use --replace" in spark(site.namespace, *submit).err
    assert site.objects() == before
    site.kubelet.finish(first, 1)
    second = jobs.runs(attempt=1)
    assert files_of(site, second) == files
    site.kubelet.finish(second, 1)
    jobs.ends()

    copy = spark(site.namespace, "rerun", "job", "-o", "name").out.strip().partition("/")[2]
    assert site.api.find(site.path(jobs.kind, copy))["spec"]["sparkConf"].get("spark.app.name", copy) == copy
    copied = files_of(site, jobs.driver(copy))
    assert (contents(copied), copied["metadata"]["ownerReferences"][0]["name"]) == (contents(files), copy)
    assert [line.split()[1] for line in spark(site.namespace, *submit, "--replace").out.splitlines()] == [
        "deleted",
        "created",
    ]


def test_a_manifest_takes_config_maps_a_name_properties_and_arguments(jobs):
    site = jobs.site
    job = application("job") if jobs.is_apache else kubeflows_application("job", driver={"memory": "1g"})
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"a": "1", "b": "2"}}
    on_top = ("--conf", "spark.driver.memory=2g", "--conf", "spark.kubernetes.container.image=other:1", "--", "x", "-y")
    done = spark(site.namespace, "submit", "-f", "-", "--name", "one", *on_top, stdin=yaml.dump_all([job, settings]))
    assert done.out.startswith("configmap/settings created\n")
    [container] = jobs.driver("one")["spec"]["containers"]
    assert (container["image"], container["args"][-2:]) == ("other:1", ["x", "-y"])
    assert container["resources"]["requests"]["memory"] == "2432Mi"

    changed = yaml.dump_all([job, settings | {"data": {"a": "3"}}])
    assert "exists already" in spark(site.namespace, "submit", "-f", "-", "--name", "one", stdin=changed).err
    assert site.api.call("GET", site.path("configmaps", "settings"))["data"] == settings["data"]
    assert spark(site.namespace, "submit", "-f", "-", stdin=changed).out.startswith("configmap/settings configured\n")
    assert site.api.call("GET", site.path("configmaps", "settings"))["data"] == {"a": "3"}


def rendered(**spec):
    job = application("job", spec.pop("conf", None))
    job["spec"] = {key: value for key, value in job["spec"].items() if key not in ("jars", "mainClass")} | spec
    job["metadata"]["uid"] = "0123abcd-0000-0000-0000-000000000000"
    done = spark("a", "render", "-o", "json", "-f", "-", stdin=yaml.dump(job))
    return json.loads(done.out)["items"], done.err


def test_the_first_of_two_python_files_runs_and_a_plain_path_draws_a_warning():
    (*_, pod), warnings = rendered(pyFiles="local:///main.py,local:///helper.py")
    assert (pod["spec"]["containers"][0]["args"][-1], warnings) == ("local:///main.py", "")
    _, warnings = rendered(pyFiles="/home/someone/etl.py", mainClass="org.apache.spark.deploy.PythonRunner")
    assert 'spec.pyFiles: "/home/someone/etl.py" is looked for in the image' in warnings


def test_event_logging_makes_the_id_unique_and_changes_no_name():
    plain, _ = rendered(pyFiles="local:///a.py")
    logging, _ = rendered(pyFiles="local:///a.py", conf={"spark.eventLog.enabled": "true"})
    assert [each["metadata"]["name"] for each in logging] == [each["metadata"]["name"] for each in plain]
    assert [each[-1]["metadata"]["labels"]["spark-app-selector"] for each in (plain, logging)] == [
        "job-0",
        "job-0-0123abcd",
    ]


@pytest.mark.parametrize("forbids_escalation", [False, True])
def test_executors_that_restricted_pod_security_would_refuse_draw_a_warning(forbids_escalation):
    own = {"capabilities": {"drop": ["ALL"]}} | ({"allowPrivilegeEscalation": False} if forbids_escalation else {})
    pod = {"securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}}
    template = {"podTemplateSpec": {"spec": pod | {"containers": [{"name": "spark", "securityContext": own}]}}}
    _, warnings = rendered(pyFiles="local:///a.py", driverSpec=template, executorSpec=template)
    lack = "spec.executorSpec.podTemplateSpec: a container's securityContext lacks allowPrivilegeEscalation: false."
    assert (lack in warnings, bool(warnings)) == (not forbids_escalation,) * 2
