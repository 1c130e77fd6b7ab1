"""The commands for people, as kubectl spark, with a simulated kubelet."""

import json

import pytest
import yaml

from e2e.support.api import KUBEFLOW_APPLICATIONS, SCHEDULES
from e2e.support.applications import application
from e2e.support.both_apis import APIS, Jobs
from e2e.support.harness import Site
from e2e.support.kubeflow import application as kubeflows_application
from e2e.support.kubeflow import schedule
from e2e.support.plugin import columns, finish, spark, start

pytestmark = pytest.mark.sanitized

FLAGS = ("--name", "job", "--image", "i:3.5.5", "--service-account", "spark", "-c", "spark.kubernetes.scheduler.name=x")
SCRIPT = "local:///job.py"


@pytest.fixture
def site(cluster):
    with Site(cluster, {"apis": "apache,kubeflow"}) as site:
        yield site


@pytest.mark.parametrize("api", APIS)
def test_a_failing_job_is_followed_explained_listed_and_deleted(site, api):
    jobs, namespace = Jobs(site, api), site.namespace
    waiting = start("kubectl", "spark", "submit", "-n", namespace, "--api", api, "--wait", *FLAGS, SCRIPT, "-n", "x")
    site.kubelet.start(driver := jobs.driver())
    assert driver["spec"]["containers"][0]["args"][-3:] == [SCRIPT, "-n", "x"]
    assert driver["metadata"]["labels"]["spark-version"] == "3.5.5"
    site.kubelet.finish(site.kubelet.add_executor(driver, "job-exec-1"), 137, reason="OOMKilled")
    # What was printed before the end shows that the progress is live.
    assert any("job-exec-1 exited with code 137" in line for line in waiting.stdout)
    site.kubelet.finish(driver, 3, message="no input\n\x1b[2J")
    done = finish(waiting)
    assert done.code == 1
    assert done.err.endswith("job failed: Error: The driver exited with code 3 (Error): no input\\n\\033[2J\n")

    status = spark(namespace, "status", "job").out
    facts, usage, timeline, executors, events = status.split("\n\n")
    assert "GiB-hours" in usage
    assert "Diagnosis:          Error: The driver exited with code 3" in facts
    assert "Failed executors:   1" in facts
    assert "Created the driver pod" in timeline
    assert "job-exec-1" in executors
    assert "REASON" in events
    row = columns(spark(namespace, "list").out)["job"]
    assert (row["API"], row["OUTCOME"], row["REASON"], row["ATTEMPTS"]) == (api, "Failed", "Error", "1")
    assert json.loads(spark(namespace, "status", "job", "-ojson").out)["status"]["reason"] == "Error"
    assert spark(namespace, "delete", spark(namespace, "list", "-o", "name").out.strip()).code == 0
    assert site.api.find(site.path(jobs.kind)) is None


def test_files_of_both_apis_go_in_together_or_not_at_all(site):
    namespace = site.namespace
    both = [application("job"), kubeflows_application("job")]
    wrong = spark(namespace, "submit", "-f", "-", stdin=yaml.dump_all([*both, application("bad", mainClass=1)]))
    assert (wrong.code, wrong.out) == (1, "")
    assert "spec.mainClass" in wrong.err
    assert "No applications" in spark(namespace, "list").err

    assert spark(namespace, "submit", "-f", "-", stdin=yaml.dump_all(both)).out.count(" created") == 2
    assert "exists already" in spark(namespace, "submit", "-f", "-", stdin=yaml.dump(both[0])).err
    assert "choose one with --api" in spark(namespace, "delete", "job").err
    assert "sparkoperator.k8s.io" in spark(namespace, "status", "job", "--api", "kubeflow").out
    assert len(yaml.safe_load(spark(namespace, "list", "-o", "yaml").out)["items"]) == 2
    assert spark(namespace, "list", "-l", "team=none", "-o", "name").out == ""
    context = site.kubectl("config", "current-context").strip()
    everywhere = finish(start("kubectl", "spark", "--context", context, "list", "-A")).out
    assert [line.split()[2] for line in everywhere.splitlines() if line.startswith(namespace + " ")] == APIS
    assert spark(namespace, "list", "--context", "absent").code == 2
    assert "no application other in namespace" in spark(namespace, "logs", "other").err
    assert "the driver of job has" in spark(namespace, "logs", "job", "--api", "apache").err


def test_a_wait_ends_when_the_application_is_deleted(site):
    waiting = start("kubectl", "spark", "submit", "-n", site.namespace, "--wait", *FLAGS, SCRIPT)
    site.driver()
    assert spark(site.namespace, "delete", "job").code == 0
    done = finish(waiting)
    assert (done.code, done.err) == (1, "kubectl spark submit: job was deleted before it finished\n")


@pytest.mark.parametrize("api", APIS)
def test_a_dry_run_needs_no_cluster_and_prints_what_validate_takes(tmp_path, api):
    template = tmp_path / "pod.yaml"
    template.write_text("kind: Pod\nspec: {nodeSelector: {disk: ssd}}")
    flags = ("--api", api, "--kubeconfig", "absent", "-c", f"spark.kubernetes.driver.podTemplateFile={template}")
    printed = spark("jobs", "submit", "--dry-run", *flags, *FLAGS, SCRIPT)
    assert (printed.code, printed.err) == (0, "")
    rendered = spark("jobs", "render", "--strict", "-o", "json", "-f", "-", stdin=printed.out)
    assert json.loads(rendered.out)["items"][-1]["spec"]["nodeSelector"] == {"disk": "ssd"}
    assert "use local://" in spark("jobs", "submit", "--dry-run", *flags, *FLAGS, "--class", "A", "my.jar").err
    assert spark("jobs", "submit", *flags, *FLAGS, SCRIPT, "--dry-run").code == 2


def test_a_trigger_starts_a_run_and_leaves_the_timetable_alone(kubeflow):
    site = kubeflow
    site.create(SCHEDULES, schedule("yearly", "@yearly", concurrencyPolicy="Forbid"))
    before = site.shows(lambda status: "nextRun" in status, SCHEDULES, "yearly")
    name = spark(site.namespace, "trigger", "yearly", "-o", "name").out.strip().partition("/")[2]
    assert site.get(KUBEFLOW_APPLICATIONS, name)["metadata"]["ownerReferences"][0]["name"] == "yearly"
    assert "concurrencyPolicy is Forbid" in spark(site.namespace, "trigger", "yearly").err
    site.kubelet.finish(site.submitted(name=name))
    after = site.shows(lambda status: "pastSuccessfulRunNames" in status, SCHEDULES, "yearly")
    assert (after["nextRun"], after.get("lastRun"), after["pastSuccessfulRunNames"]) == (
        before["nextRun"],
        None,
        [name],
    )
    assert "not found" in spark(site.namespace, "trigger", "absent").err
