"""The schemas of sparkoperator.k8s.io, as files. No cluster is used."""

import json

import pytest
import yaml

from e2e.support.chart import CHART
from e2e.support.operator_process import ROOT
from e2e.support.schemas import UPSTREAM
from tools import crds

KINDS = ("sparkapplication", "scheduledsparkapplication", "sparkconnect")
OPEN = "x-kubernetes-preserve-unknown-fields"
EMBEDDED = {
    *("volumes", "volumeMounts", "env", "envFrom", "affinity", "tolerations", "hostAliases", "dnsConfig", "lifecycle"),
    *("securityContext", "podSecurityContext", "sidecars", "initContainers", "template", "ingressTLS", "service"),
}
CONSTRAINTS = ("type", "format", "nullable", "minimum", "maximum", "enum", "required", "x-kubernetes-int-or-string")
SHARED_SPEC = yaml.safe_load((ROOT / crds.SHARED["shared spec"]).read_text())
IN_SPEC = {"labels", *SHARED_SPEC} - {"driverPodDisruptionBudget"}  # Kubeflow's CRD has that one too.
SHARED_STATUS = yaml.safe_load((ROOT / "operator/apis/shared_status.yaml").read_text())
IN_STATUS = {"observedGeneration", "reason", "warnings", "conditions", "previousAttempts", *SHARED_STATUS}
ADDED = {
    "sparkapplication": {
        *(f".spec.{field}" for field in IN_SPEC),
        *(f".status.{field}" for field in IN_STATUS),
    },
    "scheduledsparkapplication": {
        *(f".spec.template.{field}" for field in IN_SPEC),
        ".status.lastOutcome",
        ".status.lastOutcomeRun",
    },
    "sparkconnect": {
        ".spec.deps",
        *(f".spec.{role}.{field}" for role in ("server", "executor") for field in ("coreRequest", "coreLimit", "gpu")),
    },
}


def ours(kind):
    return yaml.load((CHART / f"files/crds/kubeflow/{kind}.crd.yaml").read_text(), yaml.CSafeLoader)


def version(crd):
    [only] = crd["spec"]["versions"]
    return only


def nodes(crd):
    """Each schema by its path, in which * stands for the members of a list or a map."""

    def walk(path, node):
        yield path, node
        for name, child in node.get("properties", {}).items():
            yield from walk(f"{path}.{name}", child)
        if member := node.get("items") or node.get("additionalProperties"):
            yield from walk(f"{path}*", member)

    return dict(walk("", version(crd)["schema"]["openAPIV3Schema"]))


def below(path, others):
    return path.startswith(tuple(other + mark for other in others for mark in ".*"))


def test_the_generated_parts_are_current():
    assert [path for path, text in crds.files().items() if path.read_text() != text] == [], "run ./dev crds"


def test_a_schedules_template_is_an_applications_spec():
    spec, template = (
        nodes(ours("sparkapplication"))[".spec"],
        nodes(ours("scheduledsparkapplication"))[".spec.template"],
    )
    assert template | {"description": ""} == spec | {"description": ""}


@pytest.mark.parametrize("kind", KINDS)
def test_every_field_is_described(kind):
    bare = [path for path, node in nodes(ours(kind)).items() if not node.get("description") and not path.endswith("*")]
    assert bare == [".metadata"]  # The API server allows it no description.


@pytest.mark.parametrize("kind", KINDS)
def test_the_only_defaults_are_those_that_override_no_property(kind):
    schemas = nodes(ours(kind))
    defaults = {path.rpartition(".")[2]: node["default"] for path, node in schemas.items() if "default" in node}
    assert defaults == (
        {} if kind == "sparkconnect" else {"type": "Scala", "mode": "cluster", "driver": {}, "executor": {}}
    )
    assert not [path for path, node in schemas.items() if "x-kubernetes-validations" in node]


@pytest.mark.skipif(not UPSTREAM.is_dir(), reason="needs a copy of Kubeflow's CRDs")
@pytest.mark.parametrize("kind", KINDS)
def test_what_kubeflows_crd_stores_ours_stores(kind):
    crd, upstream = ours(kind), json.loads((UPSTREAM / f"crds/{kind}s.sparkoperator.k8s.io.json").read_text())
    for key in ("group", "scope", "names"):
        assert crd["spec"][key] == upstream["spec"][key]
    for key in ("name", "served", "storage", "subresources"):
        assert version(crd)[key] == version(upstream)[key]
    columns = version(upstream)["additionalPrinterColumns"]
    assert [column for column in version(crd)["additionalPrinterColumns"] if column in columns] == columns

    here, there = nodes(crd), nodes(upstream)
    assert {path for path in here.keys() - there.keys() if not below(path, ADDED[kind])} == ADDED[kind]
    # A node with an enum takes nothing else. It is open only so that its values can differ in type.
    embedded = {path for path, node in here.items() if node.get(OPEN) and "enum" not in node} - ADDED[kind]
    assert {path.rpartition(".")[2].rstrip("*") for path in embedded} <= EMBEDDED
    for path, node in there.items():
        if kind != "sparkconnect" and path.endswith(".executor.instances"):
            node["minimum"] = 0  # Kueue writes that.
        if path not in (".apiVersion", ".kind") and not below(path, embedded):
            keys = ("type",) if path in embedded else CONSTRAINTS
            assert {key: here[path].get(key) for key in keys} == {key: node.get(key) for key in keys}, path
