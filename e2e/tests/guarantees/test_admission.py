"""A site's admission policies and webhooks refuse or undo the operator's requests."""

import pytest

from e2e.support.admission import DENIAL, policy, webhook
from e2e.support.api import CLUSTERS, CONNECTS, SCHEDULES, until
from e2e.support.applications import spark_cluster
from e2e.support.both_apis import APIS, BOTH, Jobs, condition, has_succeeded
from e2e.support.harness import Site
from e2e.support.kubeflow import connect, schedule
from e2e.support.marks import slow_but

REFUSALS = {
    "finalizer": ("UPDATE", "sparkapplications"),
    "status": ("UPDATE", "sparkapplications/status"),
    "service": ("CREATE", "services"),
    "driver": ("CREATE", "pods"),
}


@pytest.fixture
def queued(cluster):
    with Site(cluster, BOTH | {"queue.maxRunning": "1"}) as site:
        yield site
        print(site.operator.log())


def told(site, text, name="job"):
    return until(lambda: any(text in event["message"] for event in site.events(name)), f"an Event with {text}")


@pytest.mark.parametrize("api", slow_but(APIS, "kubeflow"))
@pytest.mark.parametrize("refused", slow_but(REFUSALS, "status", "driver"))
def test_a_refusal_shows_holds_no_slot_and_passes_with_its_policy(queued, api, refused):
    jobs = Jobs(queued, api)
    with policy(queued, *REFUSALS[refused]):
        jobs.add()
        told(queued, DENIAL)
        if refused != "status":
            assert jobs.says(DENIAL)["reason"] == "Forbidden"
        jobs.catch_up()
    queued.kubelet.finish(jobs.driver())
    assert has_succeeded(jobs.ends())
    assert queued.launches()[0][-1] == "job"


@pytest.mark.slow
@pytest.mark.parametrize("rule", [("DELETE", "pods"), ("UPDATE", "pods"), ("DELETE", "configmaps")], ids=" ".join)
def test_a_refused_cleanup_holds_no_slot_and_the_deletion_ends_once_it_may(queued, rule):
    jobs = Jobs(queued, "apache")
    jobs.add()
    driver = jobs.runs()
    with policy(queued, *rule, reason="RequestEntityTooLarge"):
        queued.kubelet.finish(driver)
        assert DENIAL in jobs.shows(lambda status: condition(status, "Waiting"))["conditions"][-1]["message"]
        queued.api.call("DELETE", queued.path())
        jobs.catch_up()
    queued.disappears()


def test_an_application_whose_status_is_refused_can_be_deleted(site):
    driver = site.running()
    with policy(site, *REFUSALS["status"]):
        site.kubelet.finish(driver)
        site.api.call("DELETE", site.path())
        site.disappears()
    assert site.objects() == set()


def test_a_limit_range_ends_the_launch_at_once_and_says_that_waiting_will_not_help(jobs):
    limit = {"type": "Container", "max": {"memory": "100Mi"}}
    jobs.site.create("limitranges", {"metadata": {"name": "small"}, "spec": {"limits": [limit]}})
    jobs.add()
    said = condition(jobs.ends(), "Failed")["message"]
    assert "maximum memory usage per Container" in said
    assert "waiting will not help" in said


def test_a_driver_whose_labels_a_webhook_strips_still_has_its_outcome(jobs):
    def strip(metadata):
        metadata["labels"] = {key: value for key, value in metadata["labels"].items() if "operator" not in key}

    site = jobs.site
    with webhook(site, "pods", strip):
        jobs.add()
        assert jobs.says("did not keep the label")["reason"] == "Undone"
        site.kubelet.finish(jobs.driver())
        assert has_succeeded(jobs.ends())
        site.api.call("DELETE", site.path(jobs.kind))
        until(lambda: not site.objects(), "its objects to go")
    assert site.drivers_by_attempt() == [0]


@pytest.mark.parametrize("raises_the_version", [False, True])
def test_an_undone_finalizer_launches_nothing_and_says_why(site, raises_the_version):
    def undo(metadata):
        metadata.pop("finalizers", None)
        if raises_the_version:  # Kubernetes 1.29 does so by itself, with the time in managedFields.
            metadata["annotations"] = {"seen": metadata.get("resourceVersion", "")}

    jobs = Jobs(site, "apache")
    with webhook(site, "sparkapplications", undo):
        jobs.add()
        assert jobs.says("did not keep the finalizer")["reason"] == "Undone"
        assert site.objects() == set()
    jobs.driver()


@pytest.mark.parametrize(
    ("kind", "item", "made", "name"),
    [
        (CLUSTERS, spark_cluster("job"), "statefulsets", "job-worker"),
        (CONNECTS, connect("job"), "pods", "job-server"),
        (SCHEDULES, schedule("job", "@every 1s", {"suspend": True}), "sparkapplications.sparkoperator.k8s.io", ""),
    ],
    ids=["cluster", "connect", "schedule"],
)
def test_the_other_kinds_show_a_refusal_and_go_on_after_it(queued, kind, item, made, name):
    with policy(queued, "CREATE", made.partition(".")[0]):
        queued.create(kind, item)
        queued.cluster.mirrors[kind].wait(queued.namespace, "job", lambda now: DENIAL in str(now.get("status")), "why")
    until(lambda: (queued.api.find(queued.path(made, name)) or {"items": []}).get("items", True), f"its {made}")
