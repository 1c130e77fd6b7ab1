"""Leaves an application as Apache's operator 1.0.0 would have, from what is known of its objects and status."""

import json

import yaml

from e2e.cluster.processes import run
from e2e.support.api import APPLICATIONS, Object
from e2e.support.applications import application
from e2e.support.harness import Site
from e2e.support.kubelet import timestamp
from e2e.support.operator_process import binary

FINALIZER = "sparkapplications.spark.apache.org/finalizer"


def owned_by(owner: Object) -> list[Object]:
    reference = {key: owner["metadata"][key] for key in ("name", "uid")}
    return [reference | {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "blockOwnerDeletion": True}]


def record(site: Site, kind: str, name: str, states: list[str]) -> None:
    """With no conditions, reasons or observed generation."""
    at = timestamp().replace("Z", ".123456789Z")
    entries = [{"currentStateSummary": state, "lastTransitionTime": at, "message": "Theirs."} for state in states]
    status = {
        "currentState": entries[-1],
        "stateTransitionHistory": {str(key): entry for key, entry in enumerate(entries)},
        "currentAttemptSummary": {"attemptInfo": {"id": 0, "restartCounter": 0}},
    }
    site.api.call("PATCH", site.path(kind, name) + "/status", {"status": status})


def launch(site: Site, states: list[str], conf: dict[str, str] | None = None, **spec: object) -> Object:
    """Returns the driver of "job", which owns the other objects and has none of our marks."""
    manifest = application("job", conf, **spec)
    rendered = run(binary(), "render", "-n", site.namespace, "-f", "-", stdin=json.dumps(manifest))
    *companions, pod = yaml.safe_load_all(rendered)
    manifest["metadata"]["finalizers"] = [FINALIZER]

    def create(item: Object, owner: Object) -> Object:
        metadata = {"name": item["metadata"]["name"], "labels": pod["metadata"]["labels"]}
        return site.create(
            item["kind"].lower() + "s", item | {"metadata": metadata | {"ownerReferences": owned_by(owner)}}
        )

    driver = create(pod, site.create(APPLICATIONS, manifest))
    for companion in companions:
        create(companion, driver)
    if states:
        record(site, APPLICATIONS, "job", states)
    return driver
