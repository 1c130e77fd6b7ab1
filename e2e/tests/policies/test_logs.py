"""The cause in a log, and the log that is kept. A simulated kubelet has no logs, so the proxy serves them."""

import threading

import pytest

from e2e.support.api import until
from e2e.support.both_apis import APIS, BOTH, Jobs, condition
from e2e.support.harness import Site
from e2e.support.operator_process import ROOT
from e2e.support.plugin import spark

pytestmark = pytest.mark.sanitized

UDF_LOG = (ROOT / "observers/testing/logs/4.1-json/failing_udf.log").read_text()
CAUSE = "ZeroDivisionError: integer division or modulo by zero (failing_udf.py, line 6, in rate)"


def kept_logs(site):
    maps = site.api.call("GET", site.path("configmaps", "") + "?labelSelector=spark.operator/kept-logs")["items"]
    return {key: text for each in maps for key, text in each["data"].items()}


def fail(jobs, log, attempt=0):
    driver = jobs.runs(attempt=attempt)
    jobs.site.proxy.logs[driver["metadata"]["name"]] = log
    jobs.site.kubelet.finish(driver, 1)
    return driver


def test_the_cause_is_everywhere_and_the_log_outlives_the_pod_without_secrets(jobs):
    site = jobs.site
    application = jobs.add(conf={"spark.db.password": "hunter2"})
    fail(jobs, "filler\n" * 100_000 + "logging in with hunter2\n" + UDF_LOG)
    assert CAUSE in condition(jobs.ends(), "Failed")["message"]
    until(lambda: any(CAUSE in event["message"] for event in site.events()), "the Event")
    assert CAUSE in site.kubectl("get", spark(site.namespace, "list", "-o", "name").out.strip(), "-o", "wide")
    assert CAUSE in spark(site.namespace, "wait", "job").err
    site.kubectl("delete", "pods", "--all", "--force")
    log = spark(site.namespace, "logs", "job").out
    assert log.endswith("logging in with *********(redacted)\n" + UDF_LOG)
    assert len(log) <= 64 * 1024
    assert spark(site.namespace, "logs", "job", "--tail", "2").out == "".join(log.splitlines(keepends=True)[-2:])
    [kept] = [name for name in site.objects() if "-logs-" in name]
    [owner] = site.api.call("GET", site.path(*kept.split("/")))["metadata"]["ownerReferences"]
    assert owner["uid"] == application["metadata"]["uid"]


@pytest.mark.parametrize(
    "error",
    [
        "unable to retrieve container logs for containerd://5e1f",
        'failed to try resolving symlinks in path "/var/log/pods/p/0.log": no such file or directory',
        'failed to open log file "/var/log/pods/p/0.log": no such file or directory',
    ],
)
def test_a_kubelets_error_is_not_taken_for_the_jobs_output(site, error):
    (jobs := Jobs(site, "apache")).add()
    fail(jobs, error)
    assert condition(jobs.ends(), "Failed")["message"] == "The driver exited with code 1 (Error)."
    assert not kept_logs(site)


def test_the_last_five_attempts_are_kept(site):
    jobs = Jobs(site, "apache")
    jobs.add(retries=5)
    for attempt in range(6):
        fail(jobs, f"log of {attempt + 1}\n", attempt)
    jobs.ends()
    assert sorted(kept_logs(site)) == [f"attempt-{number}-driver.log" for number in range(2, 7)]
    assert spark(site.namespace, "logs", "job", "--attempt", "3").out == "log of 3\n"
    assert spark(site.namespace, "logs", "job").out == "log of 6\n"
    assert "no log of the driver is kept for attempt 1" in spark(site.namespace, "logs", "job", "--attempt=1").err


def test_an_executors_full_heap_is_named_and_the_retry_gives_executors_more(jobs):
    site = jobs.site
    jobs.add(retries=1, retryPolicy={"outOfMemory": {"maxMemory": "8g"}})
    driver = jobs.runs()
    site.proxy.logs["job-exec-1"] = "java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n"
    site.kubelet.finish(site.kubelet.add_executor(driver, "job-exec-1"), 52, reason="Error")
    failed = condition(jobs.shows(lambda status: "executorFailures" in status), "ExecutorFailed")
    assert (failed["reason"], failed["message"][-15:]) == ("OutOfMemory", "Java heap space")
    site.kubelet.finish(driver, 11)
    status = jobs.shows(lambda status: status.get("retries", {}).get("executorMemoryRaises"))
    assert status["retries"]["driverMemoryRaises"] == 0
    assert "an executor's heap is full" in spark(site.namespace, "status", "job").out
    assert list(kept_logs(site).values()) == [site.proxy.logs["job-exec-1"]]


@pytest.mark.parametrize("setting", ["causeFromLog", "keepLogs"])
def test_a_setting_turns_each_off(cluster, setting):
    with Site(cluster, {f"diagnosis.{setting}": "false"}) as site:
        (jobs := Jobs(site, "apache")).add()
        fail(jobs, UDF_LOG)
        assert (CAUSE in condition(jobs.ends(), "Failed")["message"]) == (setting != "causeFromLog")
        assert bool(kept_logs(site)) == (setting != "keepLogs")


def test_neither_a_log_that_never_comes_nor_a_refused_config_map_holds_the_outcome_up(site):
    jobs, never = Jobs(site, "apache"), threading.Event()
    jobs.add(retries=1)
    site.proxy.hold = lambda request: "job-0-driver/log" in request.target and never.wait()
    fail(jobs, UDF_LOG)
    jobs.driver(attempt=1)
    site.proxy.refuse = lambda request: 403 if request.method == "POST" else None
    fail(jobs, UDF_LOG, attempt=1)
    assert CAUSE in condition(jobs.ends(), "Failed")["message"]
    never.set()
    assert sum("/log?" in request.target for request in site.proxy.requests) == 2


@pytest.mark.slow
def test_refused_executors_show_until_they_come(cluster):
    words = 'violates PodSecurity "restricted:latest": allowPrivilegeEscalation != false'
    log = f'Failure executing: POST at: https://k/pods. Message: pods "e" is forbidden: {words}. Received status: x\n'
    with Site(cluster, BOTH) as site:
        drivers = {}
        for api in APIS:
            Jobs(site, api).add(api, {"spark.executor.instances": "1"})
            drivers[api] = Jobs(site, api).runs(api)
            site.proxy.logs[drivers[api]["metadata"]["name"]] = log
        for api, driver in drivers.items():
            status = Jobs(site, api).shows(lambda status: status.get("reason") == "ExecutorsRefused", api)
            assert condition(status, "Waiting")["message"].endswith(words)
            assert site.event("ExecutorsRefused", api)["message"].endswith(words)
            site.kubelet.add_executor(driver, f"{api}-exec-1")
            Jobs(site, api).shows(lambda status: "reason" not in status, api)
