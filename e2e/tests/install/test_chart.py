"""What the chart renders, but for its rights. No cluster is used."""

import json

import pytest
import yaml

from e2e.cluster.processes import ClusterError, run
from e2e.support.chart import (
    BOTH_APIS,
    CHART,
    KUBEFLOW_ALONE,
    SENTINELS,
    at,
    notes,
    one,
    parse,
    raw_properties,
    render,
    settings,
    template,
)
from e2e.support.operator_process import binary
from e2e.support.packages import VERSION

POD = "operatorDeployment.operatorPod"
CONTAINER = f"{POD}.operatorContainer"
DYNAMIC = "operatorConfiguration.dynamicConfig"
PREFIX = "spark.kubernetes.operator."
NAME = "spark-kubernetes-operator"
APACHE, KUBEFLOW = "spark.apache.org", "sparkoperator.k8s.io"

# In the shapes that files for Apache's chart have: empty keys, JVM values and a sidecar on its log volume.
FOR_APACHES_CHART = yaml.safe_load("""
image: {repository: apache/spark-kubernetes-operator, tag: 1.0.0}
fullnameOverride: unused
operatorDeployment:
  strategy: {type: RollingUpdate}
  operatorPod:
    priorityClassName:
    dnsConfig:
    additionalContainers: [{name: shipper, image: shipper, volumeMounts: [{name: logs-volume, mountPath: /logs}]}]
    operatorContainer:
      jvmArgs: -Xmx1g
      envFrom:
      env: [{name: SPARK_USER, value: spark}]
      resources: {requests: {cpu: "1", memory: 2Gi}}
      probes: {livenessProbe: {initialDelaySeconds: 30}}
workloadResources:
  namespaces: {data: }
  sparkApplicationSentinel: {create: true, sentinelNamespaces: {data: }}
operatorConfiguration:
  append: true
  configMap: {labels: , annotations: }
  log4j2.properties: rootLogger.level=INFO
  metrics.properties: a=b
  spark-operator.properties:
""")


def pod(objects):
    return one(objects, "Deployment")["spec"]["template"]


def properties(objects):
    return one(objects, "ConfigMap", f"{NAME}-configuration")["data"]["spark-operator.properties"]


def test_the_chart_has_the_releases_version():
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert (chart["version"], chart["appVersion"]) == (VERSION, VERSION)


def test_rendering_twice_gives_the_same():
    values = FOR_APACHES_CHART, SENTINELS, at("operatorDeployment.replicas", 2)
    assert template(*values) == template(*values)


def crds(objects):
    return {item["metadata"]["name"]: item["spec"] for item in objects if item["kind"] == "CustomResourceDefinition"}


@pytest.mark.parametrize(("values", "api"), [({}, "apache"), (KUBEFLOW_ALONE, "kubeflow")])
def test_the_crds_are_the_binarys(values, api):
    assert crds(render(values)) == crds(parse(run(binary(), "crds", "--api", api)))


@pytest.mark.parametrize(
    ("values", "apis", "groups"),
    [
        (at("apis.kubeflow", None), "apache", {APACHE}),  # As --reuse-values has it, from a chart without the key.
        (KUBEFLOW_ALONE, "kubeflow", {KUBEFLOW}),
        (BOTH_APIS, "apache,kubeflow", {APACHE, KUBEFLOW}),
        (settings({"apis": "kubeflow"}), "kubeflow", {KUBEFLOW}),
    ],
)
def test_an_api_brings_its_crds_and_sentinels(values, apis, groups):
    objects = render(values, SENTINELS)
    assert properties(objects).rpartition(f"{PREFIX}apis=")[2].startswith(f"{apis}\n")
    assert {spec["group"] for spec in crds(objects).values()} == groups
    assert {item["apiVersion"].split("/")[0] for item in objects if item["kind"].startswith("Spark")} == groups


def test_kubeflows_placeholders_and_json_reach_the_operator():
    given = {
        "kubeflow.ingress.urlFormat": "{{$appName}}.example.com/{{ $appNamespace }}",
        "kubeflow.ingress.tls": '[{"hosts": ["*.example.com"], "secretName": "tls"}]',
    }
    lines = properties(render(KUBEFLOW_ALONE, settings(given))).splitlines()
    assert lines[-2:] == [f"{PREFIX}{key}={value}" for key, value in given.items()]


def test_what_running_jobs_need_is_kept_whatever_the_values_say():
    unkept = at("workloadResources.annotations", {"helm.sh/resource-policy": "delete"})
    objects = render(unkept, SENTINELS, at("workloadResources.namespaces.data", ["a", "ops", "default"]))
    kept = [item for item in objects if item["metadata"].get("annotations", {}).get("helm.sh/resource-policy")]
    assert {item["metadata"]["annotations"]["helm.sh/resource-policy"] for item in kept} == {"keep"}
    kinds = {"CustomResourceDefinition", "Namespace", "ServiceAccount", "ClusterRole", "RoleBinding"}
    assert {item["kind"] for item in kept} == kinds
    assert one(objects, "Namespace")["metadata"]["name"] == "a"
    assert f"{PREFIX}watchedNamespaces=a,ops,default\n" in properties(objects)


def test_values_for_apaches_chart_install_under_its_names():
    objects = render(FOR_APACHES_CHART)
    spec = one(objects, "Deployment", NAME)["spec"]
    selector = {"app.kubernetes.io/name": NAME, "app.kubernetes.io/component": "operator-deployment"}
    assert spec["selector"] == {"matchLabels": selector}
    assert spec["strategy"] == {"type": "Recreate"}
    operator, _shipper = pod(objects)["spec"]["containers"]
    assert operator["image"] == f"spark-operator:{VERSION}"
    assert operator["resources"] == {"requests": {"cpu": "1", "memory": "2Gi"}}
    assert operator["livenessProbe"]["initialDelaySeconds"] == 30
    assert [each["name"] for each in operator["env"]] == ["POD_NAME", "SPARK_USER"]
    assert {"name": "logs-volume", "emptyDir": {}} in pod(objects)["spec"]["volumes"]
    assert one(objects, "SparkApplication")["metadata"]["namespace"] == "ops"
    said, by_default = notes(FOR_APACHES_CHART), notes()
    for word in ("JVM image", "jvmArgs", "log4j2.properties", "metrics.properties", "strategy is ignored"):
        assert word in said
        assert word not in by_default


@pytest.mark.parametrize(
    ("values", "named"),
    [
        (at("operatorDeployment.replicas", "two"), "replicas"),
        (at("leaderElection.mode", "forever"), "mode"),
        (at("workloadResources.namespaces.data", ["Not_One"]), "data"),
        (at("image.tag", 1.10), "tag"),
        (at("apis.apache.enable", False), "no API is switched on"),
        (at("apis.other.enable", True), "other"),
        (at(f"{DYNAMIC}.enabled", "false"), "enabled"),
        (at("operatorRbac.kueue.enabled", "false"), "kueue"),
        (at("controller.defaultServiceAccount", "Not One"), "defaultServiceAccount"),
        (at("apis.kubeflow.enable", "yes"), "kubeflow"),
        (settings({"apis": "apache,other"}), "apis must be"),
        (settings({"health.probePort": "0"}), "health.probePort"),
        (
            at("operatorDeployment.replicas", 2) | settings({"leaderElection.enabled": "false"}),
            "leaderElection.enabled",
        ),
    ],
)
def test_a_wrong_value_is_refused_by_name(values, named):
    with pytest.raises(ClusterError, match=named):
        template(values)


def test_the_pods_may_run_on_either_architecture():
    objects = render()
    for kind in ("Deployment", "Job"):
        assert one(objects, kind)["spec"]["template"]["spec"]["nodeSelector"] == {"kubernetes.io/os": "linux"}


def test_a_digest_wins_over_the_tag():
    digest = "sha256:" + "0" * 64
    objects = render({"image": {"repository": "host:5000/ours", "tag": "1", "digest": digest}})
    for kind in ("Deployment", "Job"):
        assert one(objects, kind)["spec"]["template"]["spec"]["containers"][0]["image"] == f"host:5000/ours@{digest}"


def test_the_users_text_stays_text():
    text = '  a={{ .Release.Name }}\n---\nkind: Secret\n\tb: "#é" \\\n  c\n\n'
    data = {"a": "x\ny=z", "b": "C:\\dir", "c": 10_000_000, "d": True, "e": " {{ x }}"}
    given = raw_properties(text), at(f"{POD}.annotations.note", text), at("workloadResources.namespaces.data", ["123"])
    objects = render(*given, at(DYNAMIC, {"enable": True, "create": True, "data": data}))
    assert properties(objects).endswith("\n" + text)
    assert pod(objects)["metadata"]["annotations"]["note"] == text
    assert one(objects, "Namespace")["metadata"]["name"] == "123"
    assert one(objects, "ConfigMap", f"{NAME}-dynamic-configuration")["data"] == data | {"c": "10000000", "d": "true"}

    objects = render(at(DYNAMIC, {"enable": True, "create": True, "source": "file", "data": data}))
    assert one(objects, "ConfigMap", f"{NAME}-dynamic-configuration")["data"] == {
        "spark-operator-dynamic.properties": "a=x\\ny=z\nb=C:\\\\dir\nc=10000000\nd=true\ne=\\ {{ x }}\n"
    }
    mounts = pod(objects)["spec"]["containers"][0]["volumeMounts"]
    assert "/opt/spark-operator/dynamic-conf" in [mount["mountPath"] for mount in mounts]


def test_only_a_static_change_replaces_the_pods():
    dynamic = at(DYNAMIC, {"enable": True, "create": True, "source": "file"})
    before = pod(render(dynamic))
    assert pod(render(dynamic, at(f"{DYNAMIC}.data", {f"{PREFIX}log.level": "debug"}))) == before
    assert pod(render(dynamic, settings({"log.level": "debug"}))) != before


def test_replicas_bring_election_a_budget_and_a_rolling_update():
    objects = render(at("operatorDeployment.replicas", 2))
    deployment = one(objects, "Deployment")["spec"]
    assert f"{PREFIX}leaderElection.enabled=true\n" in properties(objects)
    assert deployment["strategy"]["type"] == "RollingUpdate"
    assert one(objects, "PodDisruptionBudget")["spec"]["selector"] == deployment["selector"]
    assert "PodDisruptionBudget" not in [item["kind"] for item in render(at("leaderElection.enable", True))]


@pytest.mark.parametrize("field", ["driverPodDisruptionBudget.enable", "controller.driverPodDisruptionBudget.enable"])
def test_driver_budgets_are_switched_on_by_either_name(field):
    assert f"{PREFIX}driverPodDisruptionBudget.enabled=true\n" in properties(render(at(field, True)))


def test_ports_follow_the_properties():
    peers = [{"namespaceSelector": {}}]
    objects = render(
        settings({"health.probePort": "8001", "metrics.port": "8002", "metrics.path": "/m"}),
        at("operatorDeployment.networkPolicy", {"enable": True, "metricsIngress": peers}),
        at("monitoring.podMonitor.create", True),
    )
    ports = {port["name"]: port["containerPort"] for port in pod(objects)["spec"]["containers"][0]["ports"]}
    assert ports == {"probe-port": 8001, "metrics-port": 8002}
    rules = one(objects, "NetworkPolicy")["spec"]["ingress"]
    assert [(rule["ports"][0]["port"], rule.get("from")) for rule in rules] == [(8001, None), (8002, peers)]
    assert one(objects, "PodMonitor")["spec"]["podMetricsEndpoints"] == [{"port": "metrics-port", "path": "/m"}]


def test_the_alerts_and_the_dashboard_are_wrapped_unchanged():
    objects = render(at("monitoring.prometheusRule.create", True), at("monitoring.grafanaDashboard.create", True))
    assert one(objects, "PrometheusRule")["spec"] == yaml.safe_load((CHART / "files/alerts.yaml").read_text())
    dashboard = one(objects, "ConfigMap", f"{NAME}-dashboard")
    assert dashboard["metadata"]["labels"]["grafana_dashboard"] == "1"
    assert json.loads(dashboard["data"][f"{NAME}.json"]) == json.loads((CHART / "files/dashboard.json").read_text())
