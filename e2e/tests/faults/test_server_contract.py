"""What the design assumes of the API server, checked against the real one."""

import pytest

from e2e.support.api import ApiError


@pytest.fixture
def app(site):
    site.operator.stop()
    return site.submit()


def refusal(site, method, target, body):
    with pytest.raises(ApiError) as raised:
        site.api.call(method, target, body)
    return raised.value.code


def test_only_the_version_guards_a_status_patch(site, app):
    status = site.path(name="job/status")
    site.api.call("PATCH", status, {"metadata": {"uid": "wrong"}, "status": {"attempts": 1}})
    stale = {"resourceVersion": app["metadata"]["resourceVersion"]}
    assert refusal(site, "PATCH", status, {"metadata": stale, "status": {"attempts": 2}}) == 409
    assert refusal(site, "PATCH", site.path(), {"metadata": {"uid": "wrong"}}) == 422


def test_status_and_spec_have_separate_doors(site, app):
    both = {"spec": {"mainClass": "Other"}, "status": {"attempts": 1}}
    through_status = site.api.call("PATCH", site.path(name="job/status"), both)
    assert (through_status["spec"], through_status["metadata"]["generation"]) == (app["spec"], 1)
    through_main = site.api.call("PATCH", site.path(), both | {"status": {"attempts": 2}})
    assert (through_main["status"], through_main["metadata"]["generation"]) == ({"attempts": 1}, 2)


def test_deletion_but_not_a_label_raises_the_generation_and_closes_the_finalizers(site, app):
    labelled = site.api.call("PATCH", site.path(), {"metadata": {"labels": {"a": "b"}, "finalizers": ["a.b/c"]}})
    assert labelled["metadata"]["generation"] == 1
    assert site.api.call("DELETE", site.path())["metadata"]["generation"] == 2
    assert refusal(site, "PATCH", site.path(), {"metadata": {"finalizers": ["a.b/c", "a.b/d"]}}) == 422


def test_a_write_that_changes_nothing_keeps_the_version(site, app):
    unchanged = site.api.call("PATCH", site.path(), {"spec": {"mainClass": app["spec"]["mainClass"]}})
    assert unchanged["metadata"]["resourceVersion"] == app["metadata"]["resourceVersion"]


def test_a_delete_of_another_uid_is_a_conflict(site, app):
    assert refusal(site, "DELETE", site.path(), {"preconditions": {"uid": "wrong"}}) == 409


def test_a_custom_resource_takes_no_strategic_merge_patch(site, app):
    connection = site.api.connect()
    headers = {"Authorization": f"Bearer {site.api.token}", "Content-Type": "application/strategic-merge-patch+json"}
    connection.request("PATCH", site.path(), "{}", headers)
    assert connection.getresponse().status == 415
