"""The verbs of a working day, with a simulated kubelet."""

import subprocess

import pytest

from e2e.support.api import CLUSTERS, CONNECTS, SCHEDULES, until
from e2e.support.applications import spark_cluster
from e2e.support.both_apis import BOTH, Jobs, condition, has_succeeded, message, state
from e2e.support.harness import Site
from e2e.support.kubeflow import connect, schedule
from e2e.support.operator_process import binary
from e2e.support.plugin import columns, finish, spark, start, with_plugin

pytestmark = pytest.mark.sanitized


def test_cancel_ends_a_pause_and_a_suspension_but_changes_no_outcome(jobs):
    namespace = jobs.site.namespace
    jobs.add("pausing", retries=3, pause=600)
    jobs.site.kubelet.finish(jobs.runs("pausing"), 7)
    jobs.shows(lambda status: state(status) in ("ScheduledToRestart", "FAILING"), "pausing")
    jobs.add("held", suspend=True)
    jobs.add("done")
    jobs.site.kubelet.finish(jobs.runs("done"))
    jobs.ends("done")
    assert "is being cancelled" in spark(namespace, "cancel", "--wait=false", "held").out
    assert spark(namespace, "cancel", "pausing", "done").out.endswith("/done had succeeded already\n")
    for name in ("pausing", "held"):
        assert condition(jobs.ends(name), "Failed")["reason"] == "Cancelled"
    assert has_succeeded(jobs.ends("done"))
    assert spark(namespace, "cancel", "absent").code == 1


def test_rerun_starts_a_copy_with_other_arguments_beside_the_original(jobs):
    site = jobs.site
    jobs.add(conf={"spark.kubernetes.driver.pod.name": "fixed"}, suspend=True)
    assert spark(site.namespace, "cancel", "job").code == 0
    before = site.api.call("GET", site.path(jobs.kind))
    name = spark(site.namespace, "rerun", "job", "-o", "name", "--", "--day", "2").out.strip().partition("/")[2]
    assert name.startswith("job-")
    driver = jobs.runs(name)
    assert driver["spec"]["containers"][0]["args"][-2:] == ["--day", "2"]
    site.kubelet.finish(driver)
    assert spark(site.namespace, "wait", name).code == 0
    assert site.api.call("GET", site.path(jobs.kind)) == before


def test_suspend_resume_wait_watch_and_delete_by_label(jobs):
    site, namespace = jobs.site, jobs.site.namespace
    watching = start("kubectl", "spark", "list", "-w", "-n", namespace)
    assert next(watching.stdout).startswith("NAME")
    jobs.add(suspend=True)
    assert any("Suspended" in line for line in watching.stdout)
    assert "has not ended within the timeout" in spark(namespace, "wait", "job", "--timeout=1s").err
    assert spark(namespace, "resume", "job").out.endswith("/job resumed\n")
    driver = jobs.runs()
    assert ("Its driver runs on" in spark(namespace, "suspend", "job").err) == jobs.is_apache
    if not jobs.is_apache:
        site.kubelet.stop(jobs.driver(deleted=True))
        spark(namespace, "resume", "job")
        driver = jobs.runs(attempt=1)
    site.kubelet.finish(driver, 4)
    waited = spark(namespace, "wait", "job")
    assert (waited.code, "exited with code 4" in waited.err) == (1, True)

    jobs.add("other", suspend=True)
    site.api.call("PATCH", site.path(jobs.kind), {"metadata": {"labels": {"team": "a"}}})
    assert spark(namespace, "delete", "-l", " ").code == 2
    assert spark(namespace, "delete", "-l", "team=a").out.endswith("/job deleted\n")
    assert list(columns(spark(namespace, "list").out)) == ["other"]
    assert any(line.startswith("job ") and "Deleted" in line for line in watching.stdout)
    watching.kill()
    finish(watching)


def test_list_status_logs_and_completion_know_the_other_kinds(cluster):
    with Site(cluster, BOTH) as site:
        namespace = site.namespace
        site.create(SCHEDULES, schedule("nightly", "@yearly"))
        site.create(CONNECTS, connect("server"))
        site.create(CLUSTERS, spark_cluster("standalone"))
        site.driver("server-server")
        assert "has no run" in spark(namespace, "logs", "nightly").err
        run = spark(namespace, "trigger", "nightly", "-o", "name").out.strip().partition("/")[2]

        def states():
            return {name: row["STATE"] for name, row in columns(spark(namespace, "list").out).items()}

        wanted = {"cluster/standalone": "Submitted", "connect/server": "NotReady", "schedule/nightly": "Scheduled"}
        until(lambda: states() == wanted | {run: "SUBMITTED"}, "every kind to be listed")
        assert spark(namespace, "list", "-o", "name").out.count("\n") == 1
        assert spark(namespace, "list", "--kind", "connect", "-o", "name").out.endswith(".k8s.io/server\n")
        assert run in spark(namespace, "status", "nightly").out.partition("Runs:")[2]
        assert "server-server (Pending)" in spark(namespace, "status", "connect/server").out
        assert "Ready workers:" in spark(namespace, "status", "standalone").out
        assert f"the driver of {run} has not started" in spark(namespace, "logs", "nightly").err
        assert "of server has not started" in spark(namespace, "logs", "server").err
        assert spark(namespace, "suspend", "server").code == 2
        assert spark(namespace, "suspend", "nightly").code == 0
        assert states()["schedule/nightly"] == "Suspended"

        def completed(*words):
            return finish(start("kubectl", "__complete", "spark", *words)).out.split()

        assert completed("re") == ["rerun", "resume", "render", "release", ":4"]
        assert completed("cancel", "--w") == ["--wait", ":4"]
        assert completed("-n", namespace, "trigger", "") == ["nightly", ":4"]
        assert completed("submit", "") == [":0"]
        script = f"""source <({binary()} completion bash); COMP_WORDS=(kubectl-spark logs -n {namespace} s)
            COMP_CWORD=4; _spark_operator; echo "${{COMPREPLY[@]}}" """
        assert subprocess.check_output(["bash", "-c", script], env=with_plugin(), text=True) == "standalone server\n"


def test_an_invalid_edit_leaves_a_running_kubeflow_application_alone(kubeflow):
    jobs = Jobs(kubeflow, "kubeflow")
    for name in ("mended", "finishing"):
        jobs.add(name)
        jobs.runs(name)
        jobs.edit(name, driver={"memory": "plenty"})
        status = jobs.says("The edit is not applied", name)
        assert (state(status), status["reason"]) == ("RUNNING", "InvalidSpec")
        assert "spec.driver.memory" in message(status)
    jobs.edit("mended", driver={"memory": "2g"})
    kubeflow.kubelet.stop(jobs.driver("mended", deleted=True))
    jobs.runs("mended", attempt=1)
    kubeflow.kubelet.finish(jobs.driver("finishing"))
    jobs.ends("finishing")
    jobs.catch_up()
    assert kubeflow.states("finishing") == ["SUBMITTED", "RUNNING", "SUCCEEDING", "COMPLETED"]


def test_a_condition_says_that_an_edit_waits_for_the_next_attempt(site):
    jobs = Jobs(site, "apache")
    jobs.add(retries=1)
    driver = jobs.runs()
    jobs.edit(queuePriority=3, applicationTolerations={"ttlAfterStopMillis": 900_000})
    assert not condition(jobs.shows(lambda status: status["observedGeneration"] == 2), "EditPending")
    jobs.edit(driverArgs=["5"])
    jobs.shows(lambda status: condition(status, "EditPending"))
    site.kubelet.finish(driver, 1)
    jobs.runs(attempt=1)
    assert not condition(jobs.shows(bool), "EditPending")
