"""Other CRDs than ours: the upstream ones, which prune the fields that we add."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import deepcopy

import yaml

from e2e.cluster.processes import run
from e2e.support.api import Object, until
from e2e.support.applications import application, spark_cluster
from e2e.support.harness import Cluster
from e2e.support.kubeflow import application as kubeflow_application
from e2e.support.kubeflow import connect, schedule
from e2e.support.operator_process import ROOT, binary

UPSTREAM = ROOT.parent / "shared/upstream"
# The fields of status that the upstream CRDs have. Those of schedules and Connect servers have all of ours.
APACHE_STATUS = ("currentState", "stateTransitionHistory", "currentAttemptSummary", "previousAttemptSummary")
UPSTREAM_STATUS = {
    "sparkapplications.spark.apache.org": APACHE_STATUS,
    "sparkclusters.spark.apache.org": APACHE_STATUS,
    "sparkapplications.sparkoperator.k8s.io": (
        *("applicationState", "driverInfo", "executorState", "sparkApplicationId", "submissionID"),
        *("submissionAttempts", "executionAttempts", "lastSubmissionAttemptTime", "terminationTime"),
    ),
}
# Added to a schema, so that the API server shows when it has begun to use that schema.
MARKER = "schemaMarker"


def crds(*apis: str) -> list[Object]:
    """Ours, of "apache" or "kubeflow"."""
    return [crd for api in apis for crd in yaml.safe_load_all(run(binary(), "crds", "--api", api))]


def as_manifest(definitions: list[Object]) -> str:
    return "\n".join(map(json.dumps, definitions))


def without_additions(crd: Object, kept: Collection[str] = ()) -> Object:
    """One of our CRDs, whose status has only upstream's fields and those in `kept`."""
    crd = json.loads(json.dumps(crd))  # YAML's aliases would make two fields one.
    if upstream := UPSTREAM_STATUS.get(crd["metadata"]["name"]):
        for version in crd["spec"]["versions"]:
            status = version["schema"]["openAPIV3Schema"]["properties"]["status"]
            status["properties"] = {
                key: each for key, each in status["properties"].items() if key in (*upstream, *kept)
            }
            if "reason" not in kept:
                drop_reasons(status)
    return crd


def drop_reasons(status: Object) -> None:
    """From every state in Apache's status, wherever in its history."""
    if "currentStateSummary" in status.get("properties", {}):
        del status["properties"]["reason"]
    for each in status.values():
        if isinstance(each, dict):
            drop_reasons(each)


def pruning(ours: list[Object]) -> list[Object]:
    """Upstream's own where they are at hand, and otherwise these without our additions."""
    files = [UPSTREAM / f"crds/{crd['metadata']['name']}.json" for crd in ours]
    if all(file.exists() for file in files):
        return [json.loads(file.read_text()) for file in files]
    return [without_additions(crd) for crd in ours]


@contextmanager
def installed(cluster: Cluster, definitions: list[Object]) -> Iterator[None]:
    """Replaces those of our CRDs for a while."""
    marked = deepcopy(definitions)
    for crd in marked:
        for version in crd["spec"]["versions"]:
            version["schema"]["openAPIV3Schema"]["properties"][MARKER] = {"type": "boolean"}
    names = [crd["metadata"]["name"] for crd in definitions]
    samples = application("x"), spark_cluster("x"), kubeflow_application("x"), schedule("x", "@daily"), connect("x")

    def switch(to: list[Object], has_marker: bool) -> None:
        def is_in_use(sample: Object) -> bool:
            plural, group = sample["kind"].lower() + "s", sample["apiVersion"].partition("/")[0]
            trial = f"/apis/{sample['apiVersion']}/namespaces/default/{plural}?dryRun=All"
            is_replaced = f"{plural}.{group}" in names
            return not is_replaced or (MARKER in cluster.api.call("POST", trial, sample | {MARKER: True})) == has_marker

        run("kubectl", "replace", "--validate=false", "-f", "-", stdin=as_manifest(to))
        until(lambda: all(map(is_in_use, samples)), "the schemas")
        cluster.watch_resources()

    ours = [crd for crd in crds("apache", "kubeflow") if crd["metadata"]["name"] in names]
    try:
        switch(marked, has_marker=True)
        yield
    finally:
        switch(ours, has_marker=False)


@contextmanager
def pruning_crds(cluster: Cluster, *apis: str) -> Iterator[None]:
    with installed(cluster, pruning(crds(*apis))):
        yield
