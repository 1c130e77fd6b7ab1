"""Retries by cause, the limits on a run, and the diagnosis that they go by, in both APIs."""

import re

import pytest

from e2e.support.api import path_of, until
from e2e.support.both_apis import Jobs, condition, has_ended
from e2e.support.faults import crash_after
from e2e.support.harness import Site
from e2e.support.kubelet import timestamp
from e2e.support.plugin import spark
from e2e.support.schemas import crds, installed, without_additions

pytestmark = pytest.mark.sanitized


def memory(pod):
    return pod["spec"]["containers"][0]["resources"]["limits"]["memory"]


def properties(site, driver):
    volume = next(each for each in driver["spec"]["volumes"] if each["name"] == "spark-conf-volume-driver")
    return site.api.call("GET", site.path("configmaps", volume["configMap"]["name"]))["data"]["spark.properties"]


def evict(site, driver):
    site.kubelet.start(driver)
    site.evict(driver["metadata"]["name"])
    site.kubelet.stop(driver)


def test_each_cause_draws_on_its_own_budget_through_a_crash_after_every_write(jobs):
    site = jobs.site
    crash_after(lambda _: True)(site)
    retry = {"disruptionRetries": 1, "outOfMemory": {"factor": 2, "maxMemory": "4Gi"}, "finalExitCodes": [2]}
    jobs.add(retries=3 if jobs.is_apache else 2, retryPolicy=retry)
    evict(site, jobs.driver())
    sizes = []
    for attempt in (1, 2):
        sizes.append(memory(driver := jobs.driver(attempt=attempt)))
        site.kubelet.finish(driver, 137, reason="OOMKilled")
    driver = jobs.driver(attempt=3)
    assert [*sizes, memory(driver)] == ["1408Mi", "2816Mi", "4Gi"]
    assert "spark.driver.memory=2978m" in properties(site, driver)
    site.kubelet.finish(driver, 2)
    status = jobs.ends()
    assert condition(status, "Failed")["message"].endswith("That exit code is listed as final.")
    assert status["retries"] == {"disruptions": 1, "driverMemoryRaises": 2, "executorMemoryRaises": 0, "exitCode": 2}
    with site.proxy.lock:
        site.proxy.after_write = lambda _: False
    site.operator.wait_until_ready()
    assert site.drivers_by_attempt() == [0, 1, 2, 3]
    timeline = spark(site.namespace, "status", "job").out.partition("Timeline:")[2].split("\n\n")[0]
    assert re.search(r"Z +3 +(Failed|FAILING) +OOMKilled: .* a limit of 2816Mi", timeline)


@pytest.mark.parametrize("executor_fails", [False, True])
def test_an_eviction_keeps_its_retry_when_an_executor_dies_of_it(jobs, executor_fails):
    site = jobs.site
    # With no retries after failures, and no pause before the one after a disruption.
    never = {"applicationTolerations": {"restartConfig": {"restartBackoffMillis": 0}}}
    never = never if jobs.is_apache else {"restartPolicy": {"type": "Never", "onFailureRetryInterval": 1}}
    jobs.add(runLimits={"maxExecutorFailures": 0}, retryPolicy={"disruptionRetries": 3}, **never)
    driver = jobs.runs()
    executor = site.kubelet.add_executor(driver, "job-exec-1")
    site.evict(driver["metadata"]["name"])
    jobs.shows(lambda status: status.get("reason") == "DriverTerminating")
    if executor_fails:
        site.kubelet.finish(executor, 1, reason="Error", finishedAt=timestamp(2))
        jobs.catch_up()
    site.kubelet.stop(driver)
    status = jobs.shows(lambda status: has_ended(status) or status.get("retries", {}).get("disruptions"))
    assert status.get("retries", {}).get("disruptions") == 1, status["reason"]
    jobs.driver(attempt=1)


def test_failed_executors_are_counted_once_end_the_attempt_and_get_more_memory(jobs):
    site = jobs.site
    jobs.add(retries=1, runLimits={"maxExecutorFailures": 2}, retryPolicy={"outOfMemory": {"maxMemory": "8g"}})
    site.kubelet.start(driver := jobs.driver())
    stopped, kept, removed, last = (site.kubelet.add_executor(driver, f"job-exec-{number}") for number in range(4))
    site.api.call("DELETE", path_of(stopped))
    site.kubelet.finish(kept, 1, reason="Error")
    jobs.shows(lambda status: "executorFailures" in status)
    site.operator.kill()
    site.operator.start()
    site.operator.wait_until_ready()
    site.kubelet.finish(removed, 137, reason="OOMKilled")
    site.api.call("DELETE", path_of(removed))
    status = jobs.shows(lambda status: status["executorFailures"]["lastReason"] == "OOMKilled")
    assert status["executorFailures"]["count"] == 2
    assert "job-exec-2 exited with code 137" in condition(status, "ExecutorFailed")["message"]

    site.kubelet.finish(last, 1)
    site.kubelet.stop(jobs.driver(deleted=True))
    second = jobs.driver(attempt=1)
    reasons = [each["status"].get("reason") for each in jobs.mirror.versions(site.namespace, "job") if "status" in each]
    assert "TooManyExecutorFailures" in reasons
    assert memory(second) == "1408Mi"
    assert "spark.executor.memory=1536m" in properties(site, second)
    assert "spark.executor.memoryOverhead=576m" in properties(site, second)


def test_a_deadline_spans_attempts_and_restarts_and_stops_the_driver(jobs):
    site = jobs.site
    jobs.add(retries=5, runLimits={"deadlineSeconds": 3600})
    site.kubelet.finish(jobs.driver(), 1)
    began = jobs.shows(lambda status: "firstLaunchTime" in status)["firstLaunchTime"]
    jobs.driver(attempt=1)
    site.operator.kill()
    jobs.edit(runLimits={"deadlineSeconds": 2})  # No rerun in either API.
    site.operator.start()
    status = jobs.ends()
    assert (status["reason"], status["firstLaunchTime"]) == ("RunDeadlineExceeded", began)
    assert condition(status, "Failed")
    assert site.drivers_by_attempt() == [0, 1]
    assert not [each for each in site.objects() if each.startswith("pods/")]
    assert site.requests_when_settled() == []


def test_a_deadline_that_is_added_after_a_retry_counts_from_the_first_launch(jobs):
    jobs.add(retries=3)
    first = jobs.runs()
    launched_by = timestamp()
    until(lambda: timestamp() > launched_by, "the next second")
    jobs.site.kubelet.finish(first, 1)
    jobs.runs(attempt=1)
    jobs.edit(runLimits={"deadlineSeconds": 1})
    status = jobs.shows(lambda status: status.get("reason") == "RunDeadlineExceeded")
    assert status["firstLaunchTime"][:19] <= launched_by[:19]


def test_a_raise_reaches_kubeflows_memory_limit(kubeflow):
    jobs = Jobs(kubeflow, "kubeflow")
    jobs.add(retries=1, driver={"memoryLimit": "2g"}, retryPolicy={"outOfMemory": {"factor": 2, "maxMemory": "3g"}})
    kubeflow.kubelet.finish(jobs.driver(), 137, reason="OOMKilled")
    resources = jobs.driver(attempt=1)["spec"]["containers"][0]["resources"]
    assert (resources["requests"]["memory"], resources["limits"]["memory"]) == ("2112Mi", "3Gi")


def test_a_retry_that_waits_for_its_last_pods_name_says_so(kubeflow):
    jobs = Jobs(kubeflow, "kubeflow")
    jobs.add(retries=1)
    driver = jobs.driver()
    finalizers = [*driver["metadata"]["finalizers"], "example.com/held"]
    kubeflow.api.call("PATCH", path_of(driver), {"metadata": {"finalizers": finalizers}})
    kubeflow.kubelet.finish(driver, 1)
    assert jobs.says("the last attempt's pod is still being removed")["reason"] == "DriverTerminating"
    kubeflow.api.call("PATCH", path_of(driver), {"metadata": {"finalizers": None}})
    jobs.driver(attempt=1)


def test_a_wrong_cap_names_its_field(jobs):
    jobs.add(retries=1, retryPolicy={"outOfMemory": {"maxMemory": "lots"}})
    assert "spec.retryPolicy.outOfMemory.maxMemory" in condition(jobs.ends(), "Failed")["message"]


def test_a_mount_that_fails_is_read_from_events_and_missing_rights_do_no_harm(jobs):
    site = jobs.site
    site.proxy.refuse = lambda request: 403 if request.is_about_events and request.method == "GET" else None
    jobs.add()
    driver = jobs.driver()
    about = {"kind": "Pod", **{key: driver["metadata"][key] for key in ("name", "namespace", "uid")}}
    said = {"reason": "FailedMount", "message": 'configmap "settings" not found', "involvedObject": about}
    site.create("events", {"metadata": {"name": "mount"}, **said})
    scheduled = {"type": "PodScheduled", "status": "True", "lastTransitionTime": timestamp(-60)}
    creating = {driver["spec"]["containers"][0]["name"]: {"waiting": {"reason": "ContainerCreating"}}}
    site.kubelet.report(driver, "Pending", creating, conditions=[scheduled])
    site.operator.wait_for_log("cannot read why the driver is not starting")
    site.proxy.refuse = lambda _: None
    site.operator.kill()
    site.operator.start()
    assert jobs.says('ConfigMap "settings" not found')["reason"] == "MissingConfigMap"
    site.kubelet.start(driver)
    until(lambda: not condition(site.api.call("GET", site.path(jobs.kind))["status"], "Waiting"), "the wait to end")


def test_executors_that_cannot_start_are_why_there_are_too_few(site):
    limits = {"instanceConfig": {"initExecutors": 1}, "applicationTimeoutConfig": {"executorStartTimeoutMillis": 0}}
    site.submit(applicationTolerations=limits)
    site.kubelet.start(driver := site.driver())
    site.kubelet.report_unschedulable(site.kubelet.add_executor(driver, "job-exec-1", ready=False), "no room")
    site.operator.stop()
    Jobs(site, "apache").edit(applicationTolerations={"applicationTimeoutConfig": {"executorStartTimeoutMillis": 1}})
    site.operator.start()
    ending = site.reaches("ExecutorsStartTimedOut")["status"]["currentState"]
    assert ending["message"].endswith("An executor is not scheduled (Unschedulable): no room")


@pytest.mark.parametrize("kept", [(), ("observedGeneration", "reason", "conditions", "outcome", "attempts")])
def test_a_crd_that_prunes_the_count_and_the_position_causes_no_writes(cluster, kept):
    """Apache's own keeps none of our fields, and that of an earlier release some."""
    with (
        installed(cluster, [without_additions(crds("apache")[0], kept)]),
        Site(cluster, {"queue.maxRunning": "1"}) as site,
    ):
        jobs = Jobs(site, "apache")
        site.kubelet.finish(site.kubelet.add_executor(site.running(), "job-exec-1"), 1)
        jobs.shows(lambda status: not kept or condition(status, "ExecutorFailed"))
        site.submit("next")
        jobs.says("position 1", "next")
        assert site.requests_when_settled() == []
