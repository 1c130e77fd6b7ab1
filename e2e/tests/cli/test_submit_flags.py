"""The flags and properties of spark-submit whose effect a comparison of drivers cannot show."""

import json

import pytest
import yaml

from e2e.support.applications import application
from e2e.support.both_apis import APIS
from e2e.support.kubeflow import application as kubeflows_application
from e2e.support.kubelet import SIMULATED
from e2e.support.operator_process import binary
from e2e.support.plugin import columns, finish, spark, start
from e2e.support.spark_submit import as_flags

UNSCHEDULED = f"--conf=spark.kubernetes.scheduler.name={SIMULATED}"
FOLDER = "file:///opt/spark/submitted/"
AUTHENTICATE = "spark.kubernetes.authenticate."


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "etl.py").write_text("print(1)\n")


def dry_run(*words, stdin="", **variables):
    return finish(start("env", *map("=".join, variables.items()), binary(), "submit", "--dry-run", *words), stdin)


@pytest.mark.parametrize("api", APIS)
def test_no_credential_that_spark_submit_keeps_back_is_stored_or_printed(tmp_path, api):
    keys = ["spark.hadoop.store.oauthToken", AUTHENTICATE + "oauthToken", AUTHENTICATE + "submission.oauthToken"]
    tokens = dict.fromkeys([*keys, AUTHENTICATE + "submission.clientKeyFile"], "hunter2")
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/spark-defaults.conf").write_text("\n".join(map(" ".join, tokens.items())))
    job = application("job", tokens) if api == "apache" else kubeflows_application("job", sparkConf=tokens)
    job["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(job)}
    for done in (
        dry_run("--api", api, "-v", *as_flags(tokens), "etl.py"),
        dry_run("--api", api, "-v", "--validate=false", "etl.py", SPARK_HOME=str(tmp_path)),
        dry_run("-f", "-", stdin=yaml.dump({"apiVersion": "v1", "kind": "List", "items": [job]})),
    ):
        assert (done.code, done.err.count("is left out")) == (0, len(tokens))
        assert "hunter2" not in done.out + done.err
    for words in (
        ["-c", AUTHENTICATE + "driver.oauthToken=hunter2"],
        ["--remote", "sc://host/;token=hunter2"],
        ["--principal", "etl", "--keytab", "etl.keytab"],
    ):
        done = dry_run("--api", api, "--validate=false", *words, "etl.py")
        assert (done.code != 0, done.out, "hunter2" in done.err) == (True, "", False)


def test_a_list_may_be_empty_or_have_patterns_and_escapes(tmp_path):
    (tmp_path / "my jars").mkdir()
    for name in ("b.jar", "a.jar", "notes.txt"):
        (tmp_path / "my jars" / name).write_text(name)
    lists = ["--jars", "my jars/*.jar", "--archives", "*.tgz", "--py-files", ""]
    done = dry_run(*lists, "--files", (tmp_path / "my jars/notes.txt").as_uri(), "etl.py")
    assert done.err == "warning: --archives: no file matches *.tgz\n"
    files, job = yaml.safe_load_all(done.out)
    assert sorted(files["data"]) == ["a.jar", "b.jar", "etl.py", "notes.txt"]
    assert job["spec"]["sparkConf"]["spark.jars"] == f"{FOLDER}a.jar,{FOLDER}b.jar"


def test_what_is_lost_of_the_settings_files_draws_a_warning(tmp_path):
    (tmp_path / "conf").mkdir()
    files = {"spark-defaults.conf": b"spark.a caf\xe9", "etl.keytab": b"\5\2\0hunter2", "spark-env.sh": b"A=1"}
    for name, content in files.items():
        (tmp_path / "conf" / name).write_bytes(content)
    (tmp_path / "pod.yaml").write_text("spec: {containers: [{name: main}]}")
    template = {"spark.kubernetes.executor.podTemplate" + key: "pod.yaml" for key in ("File", "ContainerName")}
    done = dry_run(*as_flags(template), "etl.py", SPARK_CONF_DIR="conf")
    assert [line.split(": ")[1] for line in done.err.splitlines()] == [
        "conf/spark-defaults.conf",
        "spark.kubernetes.executor.podTemplateContainerName",
        "conf/etl.keytab",
        "conf/spark-env.sh",
    ]
    sent = next(yaml.safe_load_all(done.out))
    assert (sorted(sent["data"]), "binaryData" in sent) == (["etl.py", "spark-conf.spark-env.sh"], False)


def test_volcanos_template_is_read_on_this_machine(tmp_path):
    (tmp_path / "group.yaml").write_text("kind: PodGroup\nspec: {queue: night}")
    conf = {
        "spark.kubernetes.driver.pod.featureSteps": "org.apache.spark.deploy.k8s.features.VolcanoFeatureStep",
        "spark.kubernetes.scheduler.volcano.podGroupTemplateFile": "group.yaml",
    }
    items = json.loads(spark("a", "render", "-ojson", "-f", "-", stdin=dry_run(*as_flags(conf), "etl.py").out).out)
    assert [each["spec"]["queue"] for each in items["items"] if each["kind"] == "PodGroup"] == ["night"]


def test_a_line_for_spark_submit_is_told_when_the_jobs_argument_is_taken():
    assert "--name after the script is taken" in dry_run("--deploy-mode", "cluster", "etl.py", "--name", "x").err
    done = dry_run("--deploy-mode", "cluster", "etl.py", "--queue", "x")
    assert (done.err, list(yaml.safe_load_all(done.out))[1]["spec"]["driverArgs"]) == ("", ["--queue", "x"])


def test_a_sidecar_with_kubeflows_name_for_sparks_container_stays_a_sidecar(tmp_path):
    containers = [{"name": "first"}, {"name": "spark-kubernetes-driver", "image": "other"}]
    (tmp_path / "pod.yaml").write_text(
        yaml.dump({"metadata": {"namespace": "old"}, "spec": {"containers": containers}})
    )
    printed = dry_run("--api", "kubeflow", "-c", "spark.kubernetes.driver.podTemplateFile=pod.yaml", "etl.py").out
    pod = json.loads(spark("a", "render", "-ojson", "-f", "-", stdin=printed).out)["items"][-1]
    assert {each["name"]: each["image"] for each in pod["spec"]["containers"]} == {
        "first": "apache/spark:4.1.2",
        "spark-kubernetes-driver-sidecar": "other",
    }


def test_the_context_and_the_wait_may_come_as_properties(site):
    submit = ("submit", "--name", "job", UNSCHEDULED)
    absent = spark(site.namespace, *submit, "-c", "spark.kubernetes.context=absent", "etl.py")
    assert 'no context named "absent"' in absent.err
    wait = "spark.kubernetes.submission.waitAppCompletion=true"
    waiting = start("kubectl", "spark", "-n", site.namespace, *submit, "-c", wait, "etl.py")
    site.kubelet.finish(site.driver(), 3)
    assert "job failed" in finish(waiting).err


def test_kill_and_status_take_a_submission_id(jobs):
    namespace = jobs.site.namespace
    for name in ("etl-a", "etl-b", "other"):
        jobs.add(name)
    driver = jobs.runs("other")["metadata"]["name"]
    assert spark("a", "submit", "--status", f"{namespace}:{driver}").out.split()[:2] == ["Name:", "other"]
    assert spark(namespace, "submit", "--status", "etl-*", "-o", "name").out.count("/etl-") == 2
    elsewhere = spark(namespace, "submit", "--kill", "other", "--master", "k8s://https://127.0.0.1:1")
    assert (elsewhere.code, "is not the kubeconfig's cluster" in elsewhere.err) == (2, True)
    master = f"--master=k8s://{jobs.site.api.cluster['server']}"
    assert spark("a", "submit", master, "--kill", f"{namespace}:etl-*").out.count(" cancelled\n") == 2
    assert [row["REASON"] == "Cancelled" for row in columns(spark(namespace, "list").out).values()] == [
        True,
        True,
        False,
    ]
    none = spark(namespace, "submit", "--kill", "absent")
    assert (none.code, none.err) == (0, f"No application matches {namespace}:absent.\n")
    for wrong in (f"{namespace}:", ":*", "a:b:c"):
        assert spark(namespace, "submit", "--kill", wrong).code == 2
