"""The names under which the chart takes its values, and what it says of those that it does not know."""

import re

import pytest

from e2e.cluster.processes import run
from e2e.support.chart import CHART, KUBEFLOW_ALONE, KUEUE, at, notes, one, parse, render, settings
from e2e.support.operator_process import binary
from tools import known_values

POD = "operatorDeployment.operatorPod"
PREFIX = "spark.kubernetes.operator."
ACCOUNT = at("controller.defaultServiceAccount", "jobs")


def properties(objects):
    return one(objects, "ConfigMap")["data"]["spark-operator.properties"].splitlines()


def unknown(*values):
    found = re.search(r"does not know these values.*((\n  .*)+)", notes(*values))
    return found[1].split() if found else []


@pytest.mark.parametrize(
    ("switch", "on"),
    [
        ({"enabled": True}, True),
        ({"enabled": True, "enable": False}, True),
        ({"enabled": False, "enable": True}, True),
        ({"enabled": None, "enable": False}, False),  # As --reuse-values has it, from a chart without the key.
    ],
)
def test_apaches_switches_are_on_if_either_name_says_so(switch, on):
    objects = render(at("operatorDeployment.networkPolicy", switch), at("operatorConfiguration.dynamicConfig", switch))
    assert ("NetworkPolicy" in [item["kind"] for item in objects]) == on
    assert f"{PREFIX}dynamicConfig.enabled={str(on).lower()}" in properties(objects)


def test_kueue_and_the_default_account_become_settings():
    added = set(properties(render(KUEUE, ACCOUNT))) - set(properties(render()))
    assert added == {f"{PREFIX}kueue.enabled=true", f"{PREFIX}kubeflow.defaultServiceAccount=jobs"}
    assert 'names no service account runs as "jobs"' in notes(KUBEFLOW_ALONE, ACCOUNT)


def test_the_binary_knows_every_setting_that_the_chart_writes():
    lines = properties(render(KUEUE, ACCOUNT, at("workloadResources.namespaces", {"data": ["a"], "selector": "b"})))
    known = set(re.findall(r"[\w.]+", run(binary(), "settings").replace(PREFIX, "")))
    assert {line.partition("=")[0].removeprefix(PREFIX) for line in lines} - known == set()


def test_unknown_values_are_named_at_any_depth_and_without_their_content():
    paths = [
        "fullnameOverride",
        "leaderElection.enabled",
        f"{POD}.operatorContainer.probes.livenessProbe.period",
        f"{POD}.operatorContainer.resources.limit.memory",
        "spark.jobNamespaces",
    ]
    values = [at(path, "hunter2") for path in paths] + [{"webhook": {}}]
    assert unknown(*values) == [*paths, "webhook"]
    assert "hunter2" not in notes(*values)


def test_keys_that_the_user_chooses_are_not_unknown():
    maps = (f"{POD}.labels", f"{POD}.affinity", "operatorConfiguration.dynamicConfig.data", "global")
    older_names = at("operatorDeployment.networkPolicy.enable", True), at(f"{POD}.operatorContainer.jvmArgs", "-Xmx1g")
    assert unknown(*(at(f"{path}.mine", "a") for path in maps), *older_names) == []


def test_the_list_of_known_values_is_the_schemas():
    assert known_values.FILE.read_text() == known_values.text(), "run ./dev kustomize"


@pytest.mark.parametrize(("version", "made"), [("1.29.15-eks-1", 0), ("1.30.0-gke.1", 2)])
def test_kueues_policy_is_left_out_where_its_api_is_not_served(version, made):
    flags = "--set=operatorRbac.kueue.enabled=true", f"--kube-version={version}"
    names = [item["metadata"]["name"] for item in parse(run("helm", "template", "one", CHART, *flags))]
    assert names.count("one-spark-kueue-queue-name") == made


def test_kueues_policy_covers_all_namespaces_unless_the_watched_ones_are_fixed():
    policy = one(render(KUEUE, settings({"watchedNamespaces": "*"})), "ValidatingAdmissionPolicy")
    assert "namespaceSelector" not in policy["spec"]["matchConstraints"]
