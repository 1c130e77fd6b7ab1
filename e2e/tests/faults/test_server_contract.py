"""What the design assumes of the API server. Each test runs on the real one and on the simulator's."""

import json
from contextlib import closing
from datetime import datetime
from itertools import islice

import pytest

from e2e.cluster.control_plane import VERSION
from e2e.support.api import APPLICATIONS, ApiError, path
from e2e.support.applications import application
from e2e.support.kubelet import SIMULATED, timestamp
from e2e.support.memory_server import MemoryServer

HELD = {"finalizers": ["a.b/c"]}


class Server:
    def __init__(self, api, namespace):
        self.api, self.namespace = api, namespace

    def call(self, method, kind, name="", body=None):
        return self.api.call(method, path(kind, self.namespace, name), body)

    def refusal(self, *request):
        with pytest.raises(ApiError) as raised:
            self.call(*request)
        return raised.value.code, next(
            each for each in ("AlreadyExists", "Conflict", "Invalid", "NotFound") if f'"{each}"' in str(raised.value)
        )

    def exists(self, kind, name):
        return name in [each["metadata"]["name"] for each in self.call("GET", kind)["items"]]

    def add_pod(self, metadata=None, **spec):
        spec |= {
            "schedulerName": SIMULATED,
            "serviceAccountName": "spark",
            "containers": [{"name": "c", "image": "none"}],
        }
        return self.call("POST", "pods", body={"metadata": {"name": "p", **(metadata or {})}, "spec": spec})

    def events(self, kind, query, count):
        target = f"{path(kind, self.namespace)}?watch=true&{query}"
        if isinstance(self.api, MemoryServer):
            return self.api.call("GET", target)
        with closing(self.api.connect()) as connection:
            connection.request("GET", target, headers={"Authorization": f"Bearer {self.api.token}"})
            return [json.loads(line) for line in islice(connection.getresponse(), count)]


@pytest.fixture(params=["real", "in memory"])
def server(request, cluster):
    if request.param == "real":
        yield Server(cluster.api, cluster.new_namespace())
    else:
        with MemoryServer() as memory:
            yield Server(memory, "jobs")


@pytest.fixture
def app(server):
    return server.call("POST", APPLICATIONS, body=application("job") | {"status": {"attempts": 9}})


def test_a_creation_gets_an_identity_and_no_status_and_takes_its_name(server, app):
    assert (app["metadata"]["generation"], "status" in app) == (1, False)
    assert app["metadata"]["uid"] and timestamp(-120) < app["metadata"]["creationTimestamp"] <= timestamp()
    assert server.refusal("POST", APPLICATIONS, "", application("job")) == (409, "AlreadyExists")
    assert server.refusal("GET", APPLICATIONS, "other") == (404, "NotFound")
    assert server.add_pod()["status"]["phase"] == "Pending"


def test_only_the_version_guards_a_status_patch(server, app):
    server.call("PATCH", APPLICATIONS, "job/status", {"metadata": {"uid": "wrong"}, "status": {"attempts": 1}})
    stale = {"metadata": {"resourceVersion": app["metadata"]["resourceVersion"]}, "status": {"attempts": 2}}
    assert server.refusal("PATCH", APPLICATIONS, "job/status", stale) == (409, "Conflict")
    assert server.refusal("PATCH", APPLICATIONS, "job", {"metadata": {"uid": "wrong"}}) == (422, "Invalid")


def test_status_and_spec_have_separate_doors(server, app):
    both = {"spec": {"mainClass": "Other"}, "status": {"attempts": 1}}
    through_status = server.call("PATCH", APPLICATIONS, "job/status", both)
    assert (through_status["spec"], through_status["metadata"]["generation"]) == (app["spec"], 1)
    through_main = server.call("PATCH", APPLICATIONS, "job", both | {"status": {"attempts": 2}})
    assert (through_main["status"], through_main["metadata"]["generation"]) == ({"attempts": 1}, 2)


def test_deletion_but_not_a_label_raises_the_generation_and_closes_the_finalizers(server, app):
    labelled = server.call("PATCH", APPLICATIONS, "job", {"metadata": {"labels": {"a": "b"}, **HELD}})
    assert labelled["metadata"]["generation"] == 1
    assert server.call("DELETE", APPLICATIONS, "job")["metadata"]["generation"] == 2
    more = {"metadata": {"finalizers": ["a.b/c", "a.b/d"]}}
    assert server.refusal("PATCH", APPLICATIONS, "job", more) == (422, "Invalid")
    last = server.call("PATCH", APPLICATIONS, "job", {"metadata": {"finalizers": []}})["metadata"]
    assert (last["deletionGracePeriodSeconds"], "finalizers" in last) == (0, False)
    assert not server.exists(APPLICATIONS, "job")


def test_a_write_that_changes_nothing_keeps_the_version(server, app):
    unchanged = server.call("PATCH", APPLICATIONS, "job", {"spec": {"mainClass": app["spec"]["mainClass"]}})
    assert unchanged["metadata"]["resourceVersion"] == app["metadata"]["resourceVersion"]


def test_a_delete_is_for_one_uid_and_answers_with_a_status(server, app):
    assert server.refusal("DELETE", APPLICATIONS, "job", {"preconditions": {"uid": "wrong"}}) == (409, "Conflict")
    assert (
        server.call("DELETE", APPLICATIONS, "job", {"preconditions": {"uid": app["metadata"]["uid"]}})["kind"]
        == "Status"
    )


def test_a_pod_on_a_node_has_its_grace_until_a_second_delete_shortens_it(server):
    server.add_pod(HELD, nodeName=SIMULATED, terminationGracePeriodSeconds=300)
    first = server.call("DELETE", "pods", "p")["metadata"]
    lasts = datetime.fromisoformat(first["deletionTimestamp"]) - datetime.fromisoformat(first["creationTimestamp"])
    assert (first["deletionGracePeriodSeconds"], lasts.seconds >= 300) == (300, True)
    # Pods of 1.29 have no generation, so there the operator goes by the exit code.
    assert first.get("generation") == (None if VERSION == "1.29" and not isinstance(server.api, MemoryServer) else 2)
    assert server.call("DELETE", "pods", "p")["metadata"]["resourceVersion"] == first["resourceVersion"]
    forced = server.call("DELETE", "pods", "p", {"gracePeriodSeconds": 0})["metadata"]
    assert (forced["deletionGracePeriodSeconds"], forced["deletionTimestamp"] <= timestamp()) == (0, True)
    assert server.exists("pods", "p")
    server.call("PATCH", "pods", "p", {"metadata": {"finalizers": None}})
    assert not server.exists("pods", "p")


@pytest.mark.parametrize("has_finished", [False, True])
def test_a_pod_that_has_no_node_or_has_finished_goes_at_once(server, has_finished):
    server.add_pod(**({"nodeName": SIMULATED} if has_finished else {}))
    if has_finished:
        server.call("PATCH", "pods", "p/status", {"status": {"phase": "Succeeded"}})
    assert server.call("DELETE", "pods", "p")["metadata"]["deletionGracePeriodSeconds"] == 0
    assert not server.exists("pods", "p")


def test_a_watch_resumes_from_a_list_and_takes_a_lost_label_for_a_deletion(server):
    version = server.call("GET", APPLICATIONS)["metadata"]["resourceVersion"]
    server.call("POST", APPLICATIONS, body=application("job"))
    changes = [{"labels": {"of": "us"}}, {"annotations": {"a": "b"}}, {"labels": None}, {"labels": {"of": "us"}}]
    versions = [
        server.call("PATCH", APPLICATIONS, "job", {"metadata": each})["metadata"]["resourceVersion"] for each in changes
    ]
    events = server.events(APPLICATIONS, f"resourceVersion={version}&labelSelector=of%3Dus", 4)
    assert [event["type"] for event in events] == ["ADDED", "MODIFIED", "DELETED", "ADDED"]
    assert [event["object"]["metadata"]["resourceVersion"] for event in events] == versions


def test_a_custom_resource_takes_no_strategic_merge_patch(cluster):
    cluster.submit(namespace := cluster.new_namespace())
    connection = cluster.api.connect()
    headers = {"Authorization": f"Bearer {cluster.api.token}", "Content-Type": "application/strategic-merge-patch+json"}
    connection.request("PATCH", path(APPLICATIONS, namespace, "job"), "{}", headers)
    assert connection.getresponse().status == 415
