"""spec.sizing in both APIs: what is launched, and what follows a lack of memory."""

import pytest

from e2e.support.api import SCHEDULES, until
from e2e.support.both_apis import APIS, Jobs, has_succeeded
from e2e.support.faults import crash_after
from e2e.support.harness import Site
from e2e.support.kubeflow import schedule
from e2e.support.kubelet import timestamp
from e2e.support.schemas import pruning_crds
from e2e.support.sizing import AUTO, LARGE, WRITTEN, light_run, memory_of, past_runs, properties_of, succeed
from e2e.support.spark_policies import ON, add_policy

pytestmark = pytest.mark.sanitized


def total(memory):
    return memory["heapMiB"] + memory["overheadMiB"]


def test_auto_applies_what_recommend_only_reports(jobs):
    site = jobs.site
    first = light_run(jobs, "first", sizing=AUTO | {"mode": "Recommend"})
    assert first["usage"]["measured"]["executor"]["executionMiB"] == 20
    assert first["sizing"]["recommendation"]["reason"].endswith(".")
    second = light_run(jobs, "second", sizing=AUTO | {"mode": "Recommend"})
    assert second["sizing"]["applied"] == second["sizing"]["written"]
    advice = second["sizing"]["recommendation"]

    written = jobs.add("third", LARGE, sizing=AUTO)["spec"]
    driver = jobs.driver("third")
    assert memory_of(driver) == total(advice["driver"]) < WRITTEN
    conf = properties_of(site, driver)
    assert conf["spark.executor.memory"] == f"{advice['executor']['heapMiB']}m" != "8192m"
    assert conf["spark.executor.memoryOverhead"] == f"{advice['executor']['overheadMiB']}m"
    sizing = succeed(jobs, "third")["sizing"]
    assert (total(sizing["written"]["executor"]), sizing["applied"]["executor"]) == (WRITTEN, advice["executor"])
    assert site.api.call("GET", site.path(jobs.kind, "third"))["spec"] == written

    jobs.add("edited", LARGE | {"spark.driver.memory": "6g"}, sizing=AUTO)
    assert memory_of(jobs.driver("edited")) == 6144 + 614


def test_a_shrunken_attempt_that_runs_out_of_memory_gets_one_more_through_a_crash_after_every_write(jobs):
    site = jobs.site
    light_run(jobs, "first")
    crash_after(lambda _: True)(site)
    jobs.add("job", LARGE, sizing=AUTO, retryPolicy={"finalExitCodes": [137]})
    shrunk = memory_of(driver := jobs.driver())
    assert shrunk < WRITTEN
    site.kubelet.finish(driver, 137, reason="OOMKilled")
    assert memory_of(jobs.driver(attempt=1)) == WRITTEN
    assert has_succeeded(succeed(jobs, "job", 1))
    with site.proxy.lock:
        site.proxy.after_write = lambda _: False
    runs = [(run["application"], run["attemptId"], run["driverOutOfMemory"]) for run in past_runs(site)]
    assert runs == [("first", 0, False), ("job", 0, True), ("job", 1, False)]
    jobs.add("next", LARGE, sizing=AUTO)
    assert memory_of(jobs.driver("next")) > shrunk


def test_the_attempt_at_the_written_size_uses_none_of_the_restarts(jobs):
    light_run(jobs, "first")
    jobs.add("job", LARGE, retries=1, sizing=AUTO)
    for attempt in range(3):
        driver = jobs.driver(attempt=attempt)
        assert (memory_of(driver) == WRITTEN) == (attempt > 0)
        jobs.site.kubelet.finish(driver, 137, reason="OOMKilled")
    assert not has_succeeded(jobs.ends())
    assert len(past_runs(jobs.site)) == 4


def test_a_size_that_a_retry_found_is_remembered(jobs):
    spec = {"sizing": AUTO, "retryPolicy": {"outOfMemory": {"factor": 2, "maxMemory": "4Gi"}}}
    jobs.add("first", retries=1, **spec)
    jobs.site.kubelet.finish(jobs.driver("first"), 137, reason="OOMKilled")
    driver = jobs.driver("first", 1)
    assert memory_of(driver) == 2816
    jobs.site.kubelet.finish(driver)
    assert total(jobs.ends("first")["sizing"]["raised"]["driver"]) == 2816
    jobs.add("second", retries=1, **spec)
    assert memory_of(jobs.driver("second")) == 2816
    jobs.add("bounded", retries=1, **spec | {"sizing": AUTO | {"maxMemory": "2g"}})
    assert 1408 <= memory_of(jobs.driver("bounded")) <= 2048


@pytest.mark.parametrize("api", APIS)
def test_the_queue_counts_the_true_size_and_one_that_waited_learns_from_those_before_it(cluster, api):
    with Site(cluster, {"apis": api, "queue.maxMemory": f"{3 * WRITTEN}Mi"}) as site:
        jobs = Jobs(site, api)
        jobs.add("first", LARGE, sizing=AUTO)
        jobs.driver("first")
        jobs.add("second", LARGE, sizing=AUTO)
        jobs.says("position 1", "second")
        succeed(jobs, "first")
        assert memory_of(jobs.driver("second")) < WRITTEN
        status = jobs.shows(lambda status: "driverUid" in status, "second")
        applied = status["sizing"]["applied"]
        assert status["queue"]["mebibytes"] == total(applied["driver"]) + 2 * total(applied["executor"])


@pytest.mark.parametrize("api", APIS)
def test_a_policy_turns_it_on_and_keeps_what_it_enforces(cluster, api):
    with Site(cluster, ON | {"apis": api}) as site:
        jobs = Jobs(site, api)
        add_policy(site, defaults={"sizing": AUTO}, enforce={"sparkConf": {"spark.driver.memory": "8g"}})
        jobs.add("first", LARGE)
        succeed(jobs, "first")
        jobs.add("second", LARGE)
        driver = jobs.driver("second")
        assert memory_of(driver) == WRITTEN
        assert properties_of(site, driver)["spark.executor.memory"] != "8g"
        # YAML reads an Off without quotes as false.
        jobs.add("unsized", LARGE, sizing={"mode": False})
        assert properties_of(site, jobs.driver("unsized"))["spark.executor.memory"] == "8g"
        assert "sizing" not in succeed(jobs, "unsized")


@pytest.mark.slow
@pytest.mark.parametrize("api", APIS)
def test_on_crds_that_prune_it_a_job_runs_as_written(cluster, api):
    with Site(cluster, ON | {"apis": api}) as site:
        add_policy(site, defaults={"sizing": AUTO})
        light_run(Jobs(site, api), "first")
        with pruning_crds(cluster, api):
            (jobs := Jobs(site, api)).add("second", LARGE)
            assert memory_of(jobs.driver("second")) == WRITTEN
            assert has_succeeded(succeed(jobs, "second"))


def test_the_runs_of_a_schedule_share_its_name_as_their_key(kubeflow):
    kubeflow.create(SCHEDULES, schedule("job", "0 0 1 1 *", {"sizing": {"mode": "Recommend"}}))
    kubeflow.shows(bool, SCHEDULES)
    kubeflow.set_status({"nextRun": timestamp(-1)}, SCHEDULES)
    name = kubeflow.shows(lambda status: status.get("lastRunName"), SCHEDULES)["lastRunName"]
    succeed(Jobs(kubeflow, "kubeflow"), name)
    assert [run["application"] for run in until(lambda: past_runs(kubeflow, "job"), "the run")] == [name]


@pytest.mark.parametrize(
    ("sizing", "problem"),
    [
        ({"minMemory": "lots"}, "spec.sizing.minMemory: must be a size"),
        ({"minMemory": "2g", "maxMemory": "1Gi"}, "spec.sizing.minMemory: is above maxMemory"),
    ],
)
def test_wrong_bounds_name_their_field(jobs, sizing, problem):
    jobs.add(sizing=AUTO | sizing)
    assert problem in str(jobs.ends())


def test_a_heap_that_the_jvm_options_fix_is_left_alone(jobs):
    for name in ("first", "second"):
        jobs.add(name, LARGE | {"spark.driver.extraJavaOptions": "-Xms8g"}, sizing=AUTO)
        assert memory_of(jobs.driver(name)) == WRITTEN
        assert "sets an initial heap" in str(succeed(jobs, name))
