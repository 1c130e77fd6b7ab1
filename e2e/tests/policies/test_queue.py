"""The admission queue."""

import random

import pytest

from e2e.support.api import APPLICATIONS, until
from e2e.support.applications import has_ended, history, succeeded
from e2e.support.both_apis import BOTH, Jobs, message
from e2e.support.faults import crash_after
from e2e.support.harness import Site
from e2e.support.instant_jobs import InstantJobs
from e2e.support.kubeflow import KubeflowSite
from e2e.support.reloading import reloading
from e2e.support.replicas import QUICK_ELECTION, Replicas
from e2e.support.schemas import pruning_crds

pytestmark = pytest.mark.sanitized


@pytest.mark.slow
def test_200_applications_keep_their_order_and_their_limit_through_ten_kills(cluster):
    with Site(cluster, {"queue.maxRunning": "5"}) as site:
        # Many share a second, and neither their names nor their place in a list tell their age.
        names = [f"job-{number}" for number in random.Random(1).sample(range(1000), 200)]
        urgent = names[::7]
        site.operator.stop()
        for name in names:
            site.submit(name, queuePriority=int(name in urgent))
        InstantJobs(cluster.api, namespace=site.namespace)
        kills = {60 + 271 * number for number in range(10)}
        crash_after(kills.__contains__)(site)
        site.operator.start()
        wanted = urgent + [name for name in names if name not in urgent]
        for name in wanted:
            assert succeeded(cluster.applications.wait(site.namespace, name, has_ended, "its end"))
        assert site.proxy.landed > max(kills)
        order, most = site.launches()
        assert order == wanted
        assert most <= 5


@pytest.mark.slow
def test_a_standby_takes_over_the_line_in_the_middle_of_a_burst(cluster):
    with Replicas(cluster, QUICK_ELECTION, BOTH | {"queue.maxRunning": "2"}) as replicas:
        leader, _ = replicas.add("leading"), replicas.add("standing by")
        leader.proxy.after_write = lambda number: number == 70 and not leader.operator.kill()
        InstantJobs(cluster.api, namespace=leader.namespace)
        names = [f"job-{number}" for number in range(20, 0, -1)]
        for name in names:
            leader.submit(name)
        assert all(succeeded(leader.ends(name)) for name in names)
        assert leader.operator.process.returncode == -9
        order, most = leader.launches()
        assert order == names
        assert most <= 2


def test_both_apis_share_one_line_and_show_their_place_in_it(cluster):
    with Site(cluster, BOTH | {"queue.maxRunning": "1"}) as site:
        apache, kubeflow = Jobs(site, "apache"), Jobs(site, "kubeflow")
        apache.add("first")
        first = apache.driver("first")
        kubeflow.add("second")
        apache.add("third")
        apache.add("held", suspend=True)
        kubeflow.add("urgent", queuePriority=1)
        line = [(kubeflow, "urgent"), (kubeflow, "second"), (apache, "third")]
        for position, (jobs, name) in enumerate(line, 1):
            status = jobs.says(f"position {position}, since the namespace is limited to 1 running", name)
            assert (status["reason"], status["queuePosition"]) == ("Queued", position)
        assert "Queued" in site.kubectl("get", "sparkapp/third")
        assert {each for each in site.objects() if "first" not in each} == set()

        site.operator.kill()
        site.kubelet.finish(first)
        apache.edit("third", queuePriority=2)
        site.operator.start()
        for jobs, name in [line[2], *line[:2]]:
            site.kubelet.finish(jobs.driver(name))
        kubeflow.ends("second")
        assert site.launches()[0] == ["first", "third", "urgent", "second"]
        assert [event["reason"] for event in site.events("third") if event["type"] == "Warning"] == []


def test_a_successor_keeps_the_room_of_a_launch_that_was_under_way(cluster):
    with Site(cluster, {"queue.maxRunning": "1"}) as site:
        site.proxy.refuse = lambda request: 500 if request.method == "POST" and "/pods" in request.target else None
        site.submit("first")
        until(lambda: any("/pods?field" in each.target for each in site.proxy.writes()), "the request for the driver")
        site.operator.kill()
        site.submit("urgent", queuePriority=9)
        site.proxy.refuse = lambda _: None
        site.operator.start()
        site.driver("first-0-driver")
        site.waits_for("Queued", "urgent")
        assert site.launches() == (["first"], 1)


def test_a_driver_holds_its_room_until_its_pod_is_done(cluster):
    with KubeflowSite(cluster, {"queue.maxRunning": "1"}) as site:
        jobs = Jobs(site, "kubeflow")
        jobs.add("first")
        site.kubelet.start(first := jobs.driver("first"))
        jobs.add("second")
        jobs.says("position 1", "second")
        site.kubelet.finish(first, only=first["spec"]["containers"][0]["name"])
        jobs.ends("first")
        jobs.add("third")
        jobs.says("position 2", "third")
        assert site.launches()[0] == ["first"]
        site.kubelet.finish(first)
        jobs.driver("second")


def test_cpu_and_memory_count_the_executors_and_limits_reload(cluster, tmp_path):
    with reloading(cluster, "configMap", tmp_path) as (site, override):
        override({"queue.maxCpu": f"100,{site.namespace}=5", "queue.maxMemory": "10g"})
        site.operator.wait_for_log("reloaded the settings.*overrides=2")
        jobs = Jobs(site, "apache")
        jobs.add("first")
        jobs.driver("first")
        jobs.add("huge", {"spark.executor.memory": "8g", "spark.executor.memoryOverhead": "1g"})
        status = jobs.says("request 3 CPU, 19840Mi of memory, and the namespace is limited to 5 CPU, 10240Mi", "huge")
        assert status["reason"] == "ExceedsQueueLimit"
        # An edit does not shrink what a running application holds.
        jobs.edit("first", sparkConf={"spark.executor.instances": "0"})
        jobs.add("second")
        jobs.add("small", {"spark.executor.instances": "0"})
        jobs.says("position 2", "small")
        override({"queue.maxCpu": "6", "queue.maxMemory": "10g"})
        jobs.driver("second")
        jobs.says("position 1, since the namespace is limited to 6 CPU", "small")
        assert site.launches()[0] == ["first", "second"]
        override({})
        jobs.driver("huge")
        jobs.driver("small")


def test_waiting_costs_nothing_and_uses_up_no_timeout_on_upstreams_schema(cluster):
    with pruning_crds(cluster, "kubeflow"), KubeflowSite(cluster, {"queue.maxRunning": "0"}) as site:
        jobs = Jobs(site, "kubeflow")
        jobs.add()
        status = jobs.says("position 1")
        assert "lastSubmissionAttemptTime" not in status  # The start timeout counts from this.
        assert site.requests_when_settled() == []
        site.operator.start("--conf", "spark.kubernetes.operator.queue.maxRunning=1")
        site.submitted()
        assert message(site.get()["status"]) == ""


def test_a_start_timeout_counts_from_the_first_try(cluster):
    with Site(cluster, {"queue.maxRunning": "0"}) as site:
        site.submit()
        site.waits_for("Queued")
        site.operator.stop()
        long_ago = {"lastTransitionTime": "2020-01-01T00:00:00Z"}
        status = site.api.call("GET", site.path())["status"]
        aged = {
            "stateTransitionHistory": {"0": long_ago},
            "conditions": [each | long_ago for each in status["conditions"]],
        }
        site.api.call("PATCH", site.path(APPLICATIONS, "job/status"), {"status": aged})
        refusals = iter([500, 500])
        site.proxy.refuse = lambda request: next(refusals, None) if "/pods?field" in request.target else None
        site.operator.start("--conf", "spark.kubernetes.operator.queue.maxRunning=1")
        assert history(site.reaches("DriverRequested")) == ["Submitted", "DriverRequested"]
