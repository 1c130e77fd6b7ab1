"""The time that a scheduled run is for, backfills, and a schedule's last outcome."""

import pytest

from e2e.support.api import KUBEFLOW_APPLICATIONS, SCHEDULES, until
from e2e.support.kubeflow import application, owner, schedule
from e2e.support.plugin import columns, finish, spark, start

pytestmark = pytest.mark.sanitized


def runs(site):
    items = site.api.call("GET", site.path(KUBEFLOW_APPLICATIONS, ""))["items"]
    return [each["metadata"]["name"] for each in items]


def dates(driver):
    variables = {each["name"]: each.get("value") for each in driver["spec"]["containers"][0]["env"][:2]}
    return variables["SPARK_SCHEDULED_TIME"], variables["SPARK_SCHEDULED_DATE"]


def test_a_scheduled_run_knows_its_tick(kubeflow):
    kubeflow.create(SCHEDULES, schedule("often", "@every 1s", concurrencyPolicy="Forbid", timeZone="UTC"))
    [name] = until(lambda: runs(kubeflow), "a run")
    tick = kubeflow.get(name=name)["metadata"]["annotations"]["spark.operator/tick"]
    assert dates(kubeflow.submitted(name=name)) == (tick, tick[:10])


def test_a_backfill_runs_each_date_once_and_only_so_many_at_a_time(kubeflow):
    site = kubeflow
    template = {"arguments": ["$(SPARK_SCHEDULED_DATE)"]}
    site.create(SCHEDULES, schedule("yearly", "0 0 1 1 *", template, timeZone="Asia/Tokyo", suspend=True))
    period = ("trigger", "yearly", "--from", "2021-01-01", "--to", "2023-01-01")
    backfill = start("kubectl", "spark", "-n", site.namespace, *period, "--parallel", "2")
    assert "Waiting for one of 2 unfinished runs" in next(backfill.stderr)
    first, second = (site.submitted(name=name) for name in runs(site))
    assert dates(first) == ("2020-12-31T15:00:00Z", "2021-01-01")
    assert first["spec"]["containers"][0]["args"][-1] == "$(SPARK_SCHEDULED_DATE)"
    site.kubelet.finish(first)
    assert finish(backfill).out.count(" created\n") == 3
    for driver in (second, site.submitted(name=runs(site)[2])):
        site.kubelet.finish(driver)
    # The history limit of 1 deletes none of them, or a repeat would run those dates again.
    spark(site.namespace, "resume", "yearly")
    assert spark(site.namespace, "wait", *runs(site)).code == 0
    site.shows(lambda status: status.get("lastOutcomeRun", {}).get("name") == runs(site)[2], SCHEDULES, "yearly")
    assert spark(site.namespace, *period).out.count(" exists already\n") == 3
    assert spark(site.namespace, "trigger", "yearly", "--at", "2022-01-01").out.endswith(" exists already\n")
    assert len(runs(site)) == 3

    other = spark(site.namespace, "trigger", "yearly", "--at", "2022-05-05T20:00:00Z", "-o", "name").out.strip()
    assert dates(site.submitted(name=other.partition("/")[2])) == ("2022-05-05T20:00:00Z", "2022-05-06")
    copy = spark(site.namespace, "rerun", other, "-o", "name").out.strip().partition("/")[2]
    assert dates(site.submitted(name=copy))[1] == "2022-05-06"
    assert "ownerReferences" not in site.get(name=copy)["metadata"]


def test_the_last_outcome_stays_when_its_run_is_deleted(kubeflow):
    site = kubeflow
    site.create(SCHEDULES, schedule("yearly", "@yearly", successfulRunHistoryLimit=0))
    for code, outcome in [(1, "Failed"), (0, "Succeeded")]:
        name = spark(site.namespace, "trigger", "yearly", "-o", "name").out.strip().partition("/")[2]
        site.kubelet.finish(site.submitted(name=name), code)
        site.shows(lambda status, outcome=outcome: status["lastOutcome"] == outcome, SCHEDULES, "yearly")
    site.apps.wait_until_gone(site.namespace, name)
    assert site.requests_when_settled() == []
    assert columns(site.kubectl("get", "scheduledsparkapplications"))["yearly"]["LAST OUTCOME"] == "Succeeded"


def test_runs_of_one_second_count_in_the_order_of_their_creation(kubeflow):
    site = kubeflow
    yearly = site.create(SCHEDULES, schedule("yearly", "@yearly", failedRunHistoryLimit=2))
    names = ["run-d", "run-c", "run-b", "run-a"]  # As the random names of `trigger` may be.
    for name in names:
        run = application(name)
        run["metadata"] |= {
            "labels": {"sparkoperator.k8s.io/scheduled-app-name": "yearly"},
            "annotations": {
                "spark.operator/triggered": "true",
                "spark.operator/scheduled-time": "2026-01-01T00:00:00Z",
            },
            "ownerReferences": [owner(yearly)],
        }
        site.create(KUBEFLOW_APPLICATIONS, run)
    drivers = [site.submitted(name=name) for name in names]
    listed = [word for word in spark(site.namespace, "status", "schedule/yearly").out.split() if word in names]
    assert listed == names

    for driver in reversed(drivers):
        site.kubelet.finish(driver, 1)
    until(lambda: len(runs(site)) == 2, "the history limit")
    assert runs(site) == ["run-a", "run-b"]
    site.shows(lambda status: status.get("lastOutcomeRun", {}).get("name") == "run-a", SCHEDULES, "yearly")
