"""The ConfigMap with a key's last runs."""

import json

import pytest

from e2e.support.api import until
from e2e.support.both_apis import BOTH, Jobs, has_succeeded
from e2e.support.faults import lose_reply
from e2e.support.harness import Site
from e2e.support.sizing import AUTO, LARGE, WRITTEN, light_run, memory_of, past_runs, succeed

pytestmark = pytest.mark.sanitized

NAME = "sales-sizing-history"


def test_it_outlives_its_applications_and_has_each_run_once_when_every_reply_is_lost(site):
    jobs = Jobs(site, "apache")
    lose_reply(lambda _: True)(site)
    for name in ("first", "second"):
        light_run(jobs, name)
        site.api.call("DELETE", site.path(name=name))
        site.disappears(name)
    assert [run["application"] for run in past_runs(site)] == ["first", "second"]
    assert NAME in site.kubectl("get", "configmaps", "-l", "spark.operator/sizing-history")


@pytest.mark.slow
def test_runs_of_both_apis_that_end_together_are_all_recorded_up_to_the_bound(cluster):
    with Site(cluster, BOTH) as site:
        runs = [(Jobs(site, ("apache", "kubeflow")[number % 2]), f"job{number}") for number in range(24)]
        for jobs, name in runs:
            jobs.add(name, sizing=AUTO)
        drivers = [jobs.driver(name) for jobs, name in runs]
        site.operator.stop()
        for driver in drivers[:18]:
            site.kubelet.finish(driver)
        site.operator.start()
        assert [jobs.ends(name)["sizing"].get("problem") for jobs, name in runs[:18]] == [None] * 18
        assert sorted(run["application"] for run in past_runs(site)) == sorted(name for _, name in runs[:18])
        for jobs, name in runs[18:]:
            succeed(jobs, name)
        kept = past_runs(site)
        assert len(kept) == 20
        assert kept[-1]["application"] == "job23"


@pytest.mark.parametrize("code", [403, pytest.param(500, marks=pytest.mark.slow)])
def test_a_history_that_is_refused_fails_no_job(jobs, code):
    jobs.site.proxy.refuse = lambda request: code if NAME in request.target else None
    status = light_run(jobs, "job")
    assert has_succeeded(status)
    assert status["sizing"]["problem"].startswith("The run cannot be added to the history: ")


def test_a_config_map_that_is_not_ours_stays_and_one_that_is_garbled_is_mended(site):
    jobs = Jobs(site, "apache")
    data = {"runs": '{"ended": 7}\n[[\n{"ended": "2020-01-01T00:00:00Z", "launched": {"driver": {"heapMiB": -1}}}'}
    site.create("configmaps", {"metadata": {"name": NAME}, "data": data})
    assert "someone else's" in light_run(jobs, "first")["sizing"]["problem"]
    assert site.api.call("GET", site.path("configmaps", NAME))["data"] == data
    label = {"metadata": {"labels": {"spark.operator/sizing-history": "sales"}}}
    site.api.call("PATCH", site.path("configmaps", NAME), label)
    jobs.add("second", LARGE, sizing=AUTO)
    assert memory_of(jobs.driver("second")) == WRITTEN
    succeed(jobs, "second")
    assert past_runs(site)[-1]["application"] == "second"


def test_an_unused_history_expires(cluster):
    with Site(cluster, {"sizing.historyRetentionSeconds": "1"}) as site:
        label = {"spark.operator/sizing-history": "used"}
        used = {"runs": '{"ended": "2999-01-01T00:00:00Z"}'}
        site.create("configmaps", {"metadata": {"name": "used-sizing-history", "labels": label}, "data": used})
        site.create("configmaps", {"metadata": {"name": "other"}})
        assert "problem" not in light_run(Jobs(site, "apache"), "job")["sizing"]
        until(lambda: not past_runs(site), "the history to expire")
        assert site.objects() == {"configmaps/used-sizing-history", "configmaps/other"}


def test_a_history_that_gets_a_run_just_as_it_expires_stays(cluster):
    with Site(cluster, {"sizing.historyRetentionSeconds": "1"}) as site:
        path, run = site.path("configmaps", NAME), {"ended": "2999-01-01T00:00:00Z"}

        def add_run_before_deletion(request):
            if request.method == "DELETE" and request.target.endswith(NAME):
                site.api.call("PATCH", path, {"data": {"runs": json.dumps(run)}})

        site.proxy.hold = add_run_before_deletion
        for name in (NAME, "swept-next-sizing-history"):
            site.create("configmaps", {"metadata": {"name": name, "labels": {"spark.operator/sizing-history": "any"}}})
        until(lambda: not site.api.find(site.path("configmaps", "swept-next-sizing-history")), "a history to expire")
        assert past_runs(site) == [run]
