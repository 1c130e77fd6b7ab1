"""ScheduledSparkApplication. Where a test needs a tick at once, it moves nextRun into the past."""

import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from e2e.support.api import KUBEFLOW_APPLICATIONS, SCHEDULES, until
from e2e.support.kubeflow import LABEL, KubeflowSite, application, schedule
from e2e.support.kubelet import timestamp

pytestmark = pytest.mark.sanitized

YEARLY = "0 0 1 1 *"


def scheduled(site, when=YEARLY, **spec):
    site.create(SCHEDULES, schedule("job", when, **spec))
    return site.shows(bool, SCHEDULES)


def run_names(site):
    """Of all that there ever were."""
    return list(dict.fromkeys(name for name, _ in site.apps.events(site.namespace) if name != "marker"))


def make_due(site, ago):
    """Returns the name that the run will have."""
    tick = datetime.fromisoformat(site.set_status({"nextRun": timestamp(-ago)}, SCHEDULES)["status"]["nextRun"])
    return f"job-{tick.timestamp():.0f}000000000"


def fire(site, ago):
    name = make_due(site, ago)
    site.shows(lambda status: status.get("lastRunName") == name, SCHEDULES)
    return name


def finish(site, name, code=0):
    site.kubelet.finish(site.pod(name=f"{name}-driver"), code)
    site.enters("FAILED" if code else "COMPLETED", name)


def test_a_tick_starts_the_template_with_the_labels_of_its_parent(cluster):
    with KubeflowSite(cluster, {"kubeflow.timestampPrecision": "seconds"}) as site:
        item = schedule("job", "@every 1s", {"arguments": ["5"]})
        item["metadata"] |= {"labels": {"team": "data"}, "annotations": {"private": "yes"}}
        parent = site.create(SCHEDULES, item)
        until(lambda: len(run_names(site)) >= 2, "two runs")
        run = site.get(name=(name := run_names(site)[0]))
        assert run["spec"] == parent["spec"]["template"]
        assert run["metadata"]["labels"] == {"team": "data", LABEL + "scheduled-app-name": "job"}
        assert run["metadata"]["ownerReferences"][0]["uid"] == parent["metadata"]["uid"]
        assert "private" not in run["metadata"]["annotations"]
        assert (
            name
            == f"job-{datetime.fromisoformat(run['metadata']['annotations']['spark.operator/tick']).timestamp():.0f}"
        )
        site.pod(name=f"{name}-driver")


def test_the_zone_decides_the_next_run_and_a_prefix_wins(kubeflow):
    year = datetime.now(UTC).year + 1
    for spec, zone in (({}, "Asia/Tokyo"), ({"schedule": "CRON_TZ=America/Lima 0 12 2 1 *"}, "America/Lima")):
        kubeflow.edit(SCHEDULES, **spec) if spec else scheduled(kubeflow, "0 12 2 1 *", timeZone="Asia/Tokyo")
        noons = [datetime(each, 1, 2, 12, tzinfo=ZoneInfo(zone)) for each in (year - 1, year)]
        wanted = next(noon for noon in noons if noon.timestamp() > time.time())
        kubeflow.shows(lambda status, wanted=wanted: datetime.fromisoformat(status["nextRun"]) == wanted, SCHEDULES)
    assert kubeflow.requests_when_settled() == []


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"schedule": "61 * * * *"}, "spec.schedule"),
        ({"timeZone": "../../etc/passwd"}, "spec.timeZone"),
        ({"concurrencyPolicy": "forbid"}, "spec.concurrencyPolicy"),
        ({"template": {"driver": {"memory": "lots"}}}, "spec.template.driver.memory"),
    ],
)
def test_a_mistake_is_named_and_its_correction_takes_effect(kubeflow, wrong, field):
    scheduled(kubeflow)
    kubeflow.edit(SCHEDULES, **wrong)
    status = kubeflow.shows(lambda status: status["scheduleState"] == "FailedValidation", SCHEDULES)
    assert status["reason"].startswith(field + ": ")
    assert kubeflow.event("FailedValidation")["message"] == status["reason"]
    right = {"timeZone": "UTC", "concurrencyPolicy": "Forbid", "template": {"driver": {"memory": "1g"}}}
    kubeflow.edit(SCHEDULES, schedule="@every 1s", **right)
    assert kubeflow.shows(lambda status: "lastRun" in status, SCHEDULES)["scheduleState"] == "Scheduled"


def test_a_tick_of_a_schedule_that_changed_meanwhile_gets_an_event_instead(kubeflow):
    scheduled(kubeflow, "@every 1h")
    kubeflow.operator.stop()
    make_due(kubeflow, 7)
    kubeflow.edit(SCHEDULES, schedule=YEARLY)
    kubeflow.operator.start()
    kubeflow.event("ScheduleChanged")
    assert "-01-01T" in kubeflow.get(SCHEDULES)["status"]["nextRun"]
    assert run_names(kubeflow) == []


def test_missed_ticks_get_one_run_and_an_event(kubeflow):
    scheduled(kubeflow, "@every 1h")
    name = fire(kubeflow, 5 * 3600)
    assert name in kubeflow.event("MissedSchedule")["message"]
    assert kubeflow.get(SCHEDULES)["status"]["nextRun"] > timestamp(3000)
    assert run_names(kubeflow) == [name]


def test_without_a_policy_runs_overlap(kubeflow):
    scheduled(kubeflow)
    names = [fire(kubeflow, ago) for ago in (20, 10)]
    for name in names:
        kubeflow.pod(name=f"{name}-driver")
    assert [item["metadata"]["name"] for item in kubeflow.get(name="")["items"]] == names


def test_forbid_holds_a_tick_until_the_run_has_finished(kubeflow):
    scheduled(kubeflow, concurrencyPolicy="Forbid")
    first, second = fire(kubeflow, 20), make_due(kubeflow, 10)
    assert first in kubeflow.event("RunBlocked")["message"]
    assert run_names(kubeflow) == [first]
    finish(kubeflow, first, 1)
    status = kubeflow.shows(lambda status: status["lastRunName"] == second, SCHEDULES)
    assert (status["pastFailedRunNames"], status.get("reason")) == ([first], None)


def test_replace_deletes_the_unfinished_run(kubeflow):
    scheduled(kubeflow, concurrencyPolicy="Replace")
    first, second = fire(kubeflow, 20), fire(kubeflow, 10)
    kubeflow.apps.wait_until_gone(kubeflow.namespace, first)
    kubeflow.pod(name=f"{second}-driver")


def test_history_is_kept_to_its_limits(kubeflow):
    scheduled(kubeflow, successfulRunHistoryLimit=2, failedRunHistoryLimit=0)
    names = []
    for ago, code in ((40, 0), (30, 1), (20, 0), (10, 0)):
        names.append(fire(kubeflow, ago))
        finish(kubeflow, names[-1], code)
    for name in names[:2]:
        kubeflow.apps.wait_until_gone(kubeflow.namespace, name)
    status = kubeflow.shows(lambda status: status["pastSuccessfulRunNames"] == [names[3], names[2]], SCHEDULES)
    assert "pastFailedRunNames" not in status


def test_a_suspended_schedule_starts_nothing_and_says_so(kubeflow):
    scheduled(kubeflow, "@every 1h")
    kubeflow.edit(SCHEDULES, suspend=True)
    kubeflow.set_status({"lastRun": timestamp(-7200)}, SCHEDULES)
    last = datetime.fromisoformat(kubeflow.get(SCHEDULES)["status"]["lastRun"]).timestamp()
    before = kubeflow.set_status({"nextRun": timestamp(last + 3600.5 - time.time())}, SCHEDULES)["status"]
    kubeflow.event("Suspended")
    assert (kubeflow.get(SCHEDULES)["status"], run_names(kubeflow)) == (before, [])
    kubeflow.edit(SCHEDULES, suspend=False)
    kubeflow.shows(lambda status: "lastRunName" in status, SCHEDULES)


def test_a_name_that_is_taken_is_left_alone(kubeflow):
    scheduled(kubeflow)
    kubeflow.operator.stop()
    name = make_due(kubeflow, 10)
    kubeflow.create(KUBEFLOW_APPLICATIONS, application(name, suspend=True))
    kubeflow.operator.start()
    assert "belongs to something else" in kubeflow.event("RunRefused")["message"]
    kubeflow.api.call("DELETE", kubeflow.path(KUBEFLOW_APPLICATIONS, name))
    kubeflow.shows(lambda status: status.get("lastRunName") == name, SCHEDULES)


def test_across_a_failover_each_tick_has_one_run_or_is_told(cluster):
    namespace = cluster.new_namespace()
    cluster.grant(namespace, "leases", "get,create,patch")
    times = {"leaseDurationSeconds": "4", "renewDeadlineSeconds": "3", "retryPeriodSeconds": "1", "enabled": "true"}
    settings = {f"leaderElection.{key}": value for key, value in times.items()} | {"namespace": namespace}
    with KubeflowSite(cluster, settings, namespace) as first:
        scheduled(first, "@every 1s", template={"suspend": True})
        with KubeflowSite(cluster, settings, namespace) as second:
            until(lambda: len(run_names(first)) >= 2, "two runs")
            first.operator.kill()
            first.event("MissedSchedule")
            count = len(run_names(first))
            until(lambda: len(run_names(first)) > count, "one more")
            second.operator.stop()
            told = " ".join(event["message"] for event in first.events())
    ticks = [int(name.split("-")[1]) // 10**9 for name in run_names(first)]
    uids = {(name, app["metadata"]["uid"]) for name, app in first.apps.events(namespace)}
    assert len(uids) == len(set(ticks))
    for tick in ticks[:-1]:
        following = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(tick + 1))
        assert tick + 1 in ticks or f"The times from {following} to" in told
