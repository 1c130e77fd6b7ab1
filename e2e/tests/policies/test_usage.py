"""status.usage, its cost and its counters, against a stopwatch on the pods."""

from datetime import datetime

import pytest

from e2e.support import apache_operator
from e2e.support.api import path, path_of, until
from e2e.support.applications import STARTED
from e2e.support.both_apis import APIS, Jobs, state
from e2e.support.harness import Site
from e2e.support.kubelet import SIMULATED, timestamp
from e2e.support.lifetimes import Lifetimes
from e2e.support.probes import metric
from e2e.support.reloading import reloading
from e2e.support.replicas import QUICK_ELECTION, Replicas
from e2e.support.schemas import pruning_crds

PRICES = {"prices.coreHour": "36", "prices.gibHour": "3.6"}
both_apis = pytest.mark.parametrize("api", APIS)


class Run:
    """The application "job", whose executors have two cores and 3 GiB."""

    def __init__(self, site, api, **spec):
        self.site, self.jobs = site, Jobs(site, api)
        self.lifetimes = Lifetimes(site.api, site.namespace)
        self.jobs.add(**spec)

    def start(self, pod):
        self.site.kubelet.bind(pod)
        self.site.kubelet.report(pod, "Running", {}, True, startTime=timestamp())
        until(lambda: any(each.name == pod["metadata"]["name"] for each in self.live()), "the stopwatch")
        return pod

    def live(self):
        return [each for each in self.lifetimes.pods if each.ended == float("inf")]

    def start_driver(self, attempt=0):
        self.driver = self.start(self.jobs.driver(attempt=attempt))
        self.jobs.shows(lambda status: state(status) in ("RunningHealthy", "RUNNING"))

    def create_executor(self, number):
        metadata = self.driver["metadata"]
        owners = [{"apiVersion": "v1", "kind": "Pod", "name": metadata["name"], "uid": metadata["uid"]}]
        if not self.jobs.is_apache:
            owners.append(metadata["ownerReferences"][-1] | {"controller": False})
        labels = metadata["labels"] | {"spark-role": "executor", "spark-exec-id": str(number)}
        container = {"name": "executor", "image": "none", "resources": {"requests": {"cpu": "2", "memory": "3Gi"}}}
        pod = {
            "metadata": {"name": f"job-exec-{number}", "labels": labels, "ownerReferences": owners},
            "spec": {"schedulerName": SIMULATED, "serviceAccountName": "spark", "containers": [container]},
        }
        return self.site.api.call("POST", path("pods", self.site.namespace), pod)

    def add_executor(self, number):
        return self.start(self.create_executor(number))

    def remove(self, pod):
        self.site.api.call("DELETE", path_of(pod), {"gracePeriodSeconds": 0})

    def finish(self):
        self.site.kubelet.finish(self.driver)
        return self.jobs.ends()["usage"]

    def assert_agrees(self, usage, seconds_off=0.25):
        """Each pod's time may be off by that much: two watches never hear of a change at quite the same moment."""
        counted_until = datetime.fromisoformat(usage["countedUntil"]).timestamp()
        for part, only_executors in ((usage, False), (usage["executors"], True)):
            pods = [each for each in self.lifetimes.pods if each.is_executor or not only_executors]
            sizes = {"coreSeconds": sum(each.cores for each in pods), "gibSeconds": sum(each.gib for each in pods)}
            for key, real in self.lifetimes.reserved(counted_until, only_executors).items():
                assert part[key] == pytest.approx(real, abs=sizes[key] * seconds_off), key


def counters(site):
    names = {"coreSeconds": "reserved_core_seconds_total", "gibSeconds": "reserved_gib_seconds_total"}
    return {key: metric(site.operator, name, namespace=site.namespace) for key, name in names.items()}


def assert_counters_rose_by(site, usage, before=None):
    wanted = {key: usage[key] - (before[key] if before else 0) for key in ("coreSeconds", "gibSeconds")}
    until(lambda: counters(site) == pytest.approx(wanted), f"the counters to reach {wanted}")


@both_apis
def test_usage_has_every_pod_that_was_on_a_node_and_what_that_cost(cluster, api):
    with Site(cluster, {"apis": api} | PRICES) as site:
        run = Run(site, api)
        run.start_driver()
        run.create_executor(9)
        first, _ = run.add_executor(1), run.add_executor(2)
        run.lifetimes.let_run(1)
        run.remove(first)
        run.add_executor(3)
        run.lifetimes.let_run(1)
        usage = run.finish()
        run.assert_agrees(usage)
        assert usage["maxExecutors"] == 2
        assert "hasGap" not in usage
        assert usage["cost"] == pytest.approx(usage["coreSeconds"] / 100 + usage["gibSeconds"] / 1000, rel=1e-4)
        assert_counters_rose_by(site, usage)
        assert metric(site.operator, "cost_total", namespace=site.namespace) == pytest.approx(usage["cost"])


@pytest.mark.slow
def test_executors_that_come_and_go_cause_no_write_and_are_all_counted(site):
    run = Run(site, "apache")
    run.start_driver()
    for wave in range(10):
        executors = [run.add_executor(wave * 10 + number) for number in range(10)]
        run.lifetimes.let_run(1)
        for each in executors:
            run.remove(each)
    usage = run.finish()
    assert usage["executors"] == pytest.approx(run.lifetimes.reserved(only_executors=True), rel=0.05)
    assert usage["maxExecutors"] == 10
    assert "cost" not in usage
    assert len(site.proxy.writes()) == 12
    assert site.requests_when_settled() == []


@pytest.mark.slow
@both_apis
def test_usage_goes_on_across_a_kill_and_a_retry_and_counts_nothing_twice(cluster, api):
    with Site(cluster, {"apis": api}) as site:
        run = Run(site, api, retries=1)
        run.start_driver()
        executors = [run.add_executor(1), run.add_executor(2)]
        run.lifetimes.let_run(4)
        site.kubelet.finish(executors[0], 1)
        assert "hasGap" not in run.jobs.shows(lambda status: "executorFailures" in status)["usage"]
        site.operator.kill()
        before = site.api.call("GET", site.path(run.jobs.kind))["status"]["usage"]
        executors.append(run.add_executor(3))
        run.lifetimes.let_run(2)
        site.kubelet.finish(executors[1])
        run.lifetimes.let_run(5)
        site.operator.start()
        site.operator.wait_until_ready()
        for each in executors:
            run.remove(each)
        site.kubelet.finish(run.driver, 1)
        run.start_driver(attempt=1)
        run.add_executor(4)
        run.lifetimes.let_run(3)
        usage = run.finish()
        run.assert_agrees(usage, seconds_off=0.4)
        assert (usage["maxExecutors"], usage["hasGap"]) == (2, True)
        assert_counters_rose_by(site, usage, before)


@pytest.mark.slow
@both_apis
def test_lost_replies_count_nothing_twice(cluster, api):
    with Site(cluster, {"apis": api}) as site:
        run = Run(site, api)
        run.start_driver()
        executor = run.add_executor(1)
        run.lifetimes.let_run(3)
        site.proxy.after_write = lambda _: site.proxy.requests[-1].target.partition("?")[0].endswith("/status")
        run.remove(executor)
        run.assert_agrees(usage := run.finish())
        assert_counters_rose_by(site, usage)


@pytest.mark.slow
@both_apis
def test_a_standby_takes_over_with_the_executors_that_it_saw_go(cluster, api):
    with Replicas(cluster, QUICK_ELECTION, {"apis": api}) as replicas:
        leader, standby = replicas.add("leading"), replicas.add("standing by")
        run = Run(leader, api)
        run.start_driver()
        executor = run.add_executor(1)
        run.lifetimes.let_run(2)
        leader.operator.kill()
        before = leader.api.call("GET", leader.path(run.jobs.kind))["status"]["usage"]
        run.remove(executor)
        assert counters(standby) == {"coreSeconds": 0, "gibSeconds": 0}
        run.assert_agrees(usage := run.finish())
        assert "hasGap" not in usage
        assert_counters_rose_by(standby, usage, before)


@pytest.mark.slow
@both_apis
def test_a_suspended_attempt_counts_until_its_driver_has_stopped(cluster, api):
    with Site(cluster, {"apis": api, "apache.suspendStopsAttempt": "true"}) as site:
        run = Run(site, api)
        run.start_driver()
        run.jobs.edit(suspend=True)
        run.jobs.driver(deleted=True)
        run.lifetimes.let_run(2)
        site.kubelet.stop(run.driver, 0)
        suspended = run.jobs.shows(
            lambda status: status.get("reason") == "Suspended" and status["usage"]["coreSeconds"] > 1
        )
        run.assert_agrees(suspended["usage"])
        run.lifetimes.let_run(4)
        run.jobs.edit(suspend=False)
        run.start_driver(attempt=1)
        run.lifetimes.let_run(1)
        run.assert_agrees(run.finish())


@pytest.mark.slow
@both_apis
def test_the_counters_have_an_application_that_was_deleted_as_it_ran(cluster, api):
    with Site(cluster, {"apis": api}) as site:
        run = Run(site, api)
        run.start_driver()
        executor = run.add_executor(1)
        run.lifetimes.let_run(2)
        site.api.call("DELETE", site.path(run.jobs.kind))
        run.jobs.driver(deleted=True)
        run.lifetimes.let_run(3)
        run.remove(executor)
        site.kubelet.stop(run.driver, 0)
        run.jobs.mirror.wait_until_gone(site.namespace, "job")
        until(lambda: counters(site) == pytest.approx(run.lifetimes.reserved(), rel=0.1), "the counters")


@pytest.mark.slow
@both_apis
def test_where_status_keeps_no_usage_a_new_process_does_not_count_the_past_again(cluster, api):
    with pruning_crds(cluster, api), Site(cluster, {"apis": api}) as site:
        run = Run(site, api)
        run.start_driver()
        run.lifetimes.let_run(4)
        site.operator.kill()
        past = run.lifetimes.reserved()["coreSeconds"]
        site.operator.start()
        run.jobs.catch_up()
        run.add_executor(1)
        run.lifetimes.let_run(2)
        site.kubelet.finish(run.driver)
        assert "usage" not in run.jobs.ends()
        assert 5 < counters(site)["coreSeconds"] < run.lifetimes.reserved()["coreSeconds"] - past + 1


@pytest.mark.slow
def test_a_new_price_applies_from_its_change(cluster, tmp_path):
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        override({"prices.coreHour": "3600"})
        site.operator.wait_for_log("overrides=1")
        run = Run(site, "apache")
        run.start_driver()
        run.lifetimes.let_run(2)
        override({"prices.coreHour": "0", "prices.gibHour": "0"})
        site.operator.wait_for_log("overrides=2")
        priced = run.lifetimes.reserved()["coreSeconds"]
        run.lifetimes.let_run(priced + 2)
        assert run.finish()["cost"] == pytest.approx(priced, abs=0.5)


@pytest.mark.slow
def test_an_executor_that_vanishes_behind_a_dead_watch_leaves_a_gap_and_is_not_overcounted(cluster):
    with Site(cluster, {"api.watchSilenceSeconds": "2"}) as site:
        run = Run(site, "apache")
        run.start_driver()
        executor = run.add_executor(1)
        run.jobs.catch_up()
        site.proxy.stalled = lambda request: "/pods" in request.target
        run.remove(executor)
        site.kubelet.finish(run.driver)
        usage = run.jobs.ends()["usage"]
        assert usage["hasGap"]
        assert usage["executors"]["coreSeconds"] < run.lifetimes.reserved(only_executors=True)["coreSeconds"] + 0.5


@pytest.mark.slow
def test_an_adopted_driver_counts_from_its_binding_and_has_a_gap(site):
    site.operator.stop()
    lifetimes = Lifetimes(site.api, site.namespace)
    site.kubelet.bind(driver := apache_operator.launch(site, STARTED))
    site.kubelet.report(driver, "Running", {}, True, startTime=timestamp())
    lifetimes.let_run(3)
    site.operator.start()
    Jobs(site, "apache").shows(lambda status: "usage" in status)
    site.kubelet.finish(driver)
    usage = site.ends()["status"]["usage"]
    assert usage["coreSeconds"] == pytest.approx(lifetimes.reserved()["coreSeconds"], abs=0.8)
    assert usage["hasGap"]
    assert_counters_rose_by(site, usage)
