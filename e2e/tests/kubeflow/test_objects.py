"""The objects that manifests of Kubeflow's API get, and the manifests that are refused."""

import json
import subprocess

import pytest
import yaml

from e2e.cluster.processes import run
from e2e.support.api import BUDGETS, CONNECTS, KUBEFLOW_APPLICATIONS, PLUGIN_GROUPS, SCHEDULES, until
from e2e.support.kubeflow import LABEL, KubeflowSite, application, message
from e2e.support.kubelet import timestamp
from e2e.support.operator_process import ROOT, binary
from e2e.support.schemas import UPSTREAM
from e2e.support.stand_ins import serving

KINDS = {"SparkApplication": KUBEFLOW_APPLICATIONS, "ScheduledSparkApplication": SCHEDULES, "SparkConnect": CONNECTS}
GROUPS = {"podgroups": "PodGroup", PLUGIN_GROUPS: "PodGroup"}
BATCH = {"kubeflow.batchScheduler.enabled": "true", "kubeflow.batchScheduler.kubeSchedulerNames": "kube-scheduler"}
OWN_EXAMPLES = sorted((ROOT / "examples/kubeflow").glob("*.yaml"))


def offline(command, item, *flags):
    words = [binary(), command, "-f", "-", *flags]
    return subprocess.run(words, input=json.dumps(item), text=True, capture_output=True)


def assert_gets_what_render_prints(site, item, *flags):
    """Returns the stored resource, or for a schedule its run."""
    kind, name = KINDS[item["kind"]], item["metadata"]["name"]
    assert offline("validate", item, *flags).returncode == 0
    stored = site.create(kind, item)
    site.shows(bool, kind, name)
    if kind == SCHEDULES:
        site.set_status({"nextRun": timestamp(-1)}, kind, name)
        name = site.shows(lambda status: "lastRunName" in status, kind, name)["lastRunName"]
        stored = site.get(name=name)
    if kind != CONNECTS:
        assert site.enters("SUBMITTED", name)["status"]["executionAttempts"] == 1
    rendered = json.loads(offline("render", stored, "-o", "json", *flags).stdout)["items"]
    assert len(rendered) >= 3
    for each in rendered:
        plural = each["kind"].lower() + "s"
        found = site.get(PLUGIN_GROUPS if "x-k8s" in each["apiVersion"] else plural, each["metadata"]["name"])
        assert found.get("data") == each.get("data")
        assert found["metadata"]["labels"] == each["metadata"]["labels"]
    return stored


def test_our_examples_are_clean_and_get_their_objects(kubeflow):
    assert run(binary(), "validate", "--strict", "-f", *OWN_EXAMPLES) == "3 resources, 0 errors, 0 warnings\n"
    for example in OWN_EXAMPLES:
        text = example.read_text().replace("apache/spark", "embedded.local/none")
        assert_gets_what_render_prints(kubeflow, yaml.safe_load(text))


@pytest.mark.skipif(not UPSTREAM.exists(), reason="upstream's examples are not at hand")
def test_upstreams_examples_get_their_objects(cluster, both_schemas_for_one_test):
    with KubeflowSite(cluster, BATCH) as site, serving(site, GROUPS):
        site.create("serviceaccounts", {"metadata": {"name": "spark-operator-spark"}})
        # No pod may be scheduled, since that would pull an image.
        site.create(
            "limitranges",
            {
                "metadata": {"name": "huge"},
                "spec": {"limits": [{"type": "Container", "default": {"ephemeral-storage": "1Pi"}}]},
            },
        )
        examples = sorted(UPSTREAM.glob("kubeflow-examples/*.yaml"))
        assert len(examples) >= 15
        for example in examples:
            item = list(yaml.safe_load_all(example.read_text()))[-1]
            item["metadata"] = {"name": example.stem, "namespace": site.namespace}
            assert_gets_what_render_prints(
                site, item, "--enable-batch-scheduler", "--kube-scheduler-names=kube-scheduler"
            )
        assert len(site.get("podgroups", "")["items"]) == len(site.get(PLUGIN_GROUPS, "")["items"]) == 1


def test_a_manifest_in_the_style_of_2019(both_schemas_for_one_test, kubeflow):
    role = {"cores": 1, "memory": "500m", "labels": {"version": "2.4.4"}, "schedulerName": "simulated"}
    driver = role | {
        "coreLimit": "1200m",
        "secrets": [{"name": "s3", "path": "/mnt/secrets", "secretType": "generic"}],
        "configMaps": [{"name": "settings", "path": "/mnt/settings"}],
    }
    item = application("job", sparkVersion="2.4.4", mode="cluster", driver=driver, executor=role | {"instances": 1})
    item["spec"] |= {"sparkConf": {}, "restartPolicy": {"type": "Never"}}
    assert_gets_what_render_prints(kubeflow, item)
    pod = kubeflow.pod()
    (container,) = pod["spec"]["containers"]
    assert container["resources"]["requests"] == {"cpu": "1", "memory": "884Mi"}
    assert pod["metadata"]["labels"]["version"] == "2.4.4"
    mounts = {mount["mountPath"]: mount["name"] for mount in container["volumeMounts"]}
    assert (mounts["/mnt/secrets"], mounts["/mnt/settings"]) == ("s3-volume", "settings-vol")
    assert kubeflow.event("SpecWarning")["message"].split("; ") == [
        "spec.sparkVersion: Spark before 3.0 gets the objects of 3.5, which is untested",
        "spec.executor.schedulerName: is not in executors' pods before Spark 3.0",
    ]


PORT = {"servicePort": 1, "servicePortName": "a", "ingressURLFormat": "a"}
DENIED = ["spark.master", "spark.kubernetes.driver.master", "spark.kubernetes.namespace"]
DENIED += [f"spark.kubernetes.{role}container.image" for role in ("", "driver.", "executor.")]
DENIED += [f"spark.kubernetes.authenticate.{role}.serviceAccountName" for role in ("driver", "executor")]
DENIED += [
    f"spark.kubernetes.authenticate.{role}oauthToken{file}"
    for role in ("", "driver.", "executor.")
    for file in ("", "File")
]
REFUSED = {f"spec.sparkConf[{key}]": {"sparkConf": {key: "x"}} for key in DENIED} | {
    "spec.executor.nodeSelector": {"nodeSelector": {"a": "b"}, "executor": {"nodeSelector": {"c": "d"}}},
    "spec.driverIngressOptions[1].servicePort": {"driverIngressOptions": [PORT, PORT | {"ingressURLFormat": "b"}]},
    "spec.driverIngressOptions[1].ingressURLFormat": {"driverIngressOptions": [PORT, PORT | {"servicePort": 2}]},
    "spec.driverIngressOptions[0].ingressURLFormat": {"driverIngressOptions": [PORT | {"ingressURLFormat": ""}]},
    "spec.driver.template": {"sparkVersion": "2.4.8", "driver": {"template": {}}},
    "spec.mode": {"mode": "client"},
    "spec.image": {"image": None},
    "spec.mainApplicationFile": {"mainApplicationFile": "/etc/passwd"},
    "spec.driver.memoryLimit": {"driver": {"memoryLimit": "1g"}},
    "spec.executor.coreLimit": {"executor": {"cores": 2, "coreLimit": "1"}},
    "spec.executor.labels[a]": {"executor": {"labels": {"a": "not a value"}}},
    "spec.executor.sidecars[0].env": {"executor": {"sidecars": [{"name": "a", "env": {"A": "b"}}]}},
    "spec.driver.volumeMounts[0].name": {
        "driver": {"volumeMounts": [{"name": "spark-local-dir-1", "mountPath": "/a"}]}
    },
    "spec.executor.template.metadata.namespace": {"executor": {"template": {"metadata": {"namespace": "other"}}}},
}


def test_what_is_refused_names_its_field_live_and_offline(kubeflow):
    for number, spec in enumerate(REFUSED.values()):
        kubeflow.add(f"job-{number}", **spec)
    for number, (field, spec) in enumerate(REFUSED.items()):
        assert message(kubeflow.enters("FAILED", f"job-{number}")).startswith(field + ": ")
        result = offline("validate", application("job", **spec))
        assert (result.returncode, f"error: {field}: " in result.stderr) == (1, True), result.stderr
    assert kubeflow.objects() == set()


@pytest.mark.parametrize(("cores", "warns"), [("1000m", True), ("1200m", False), (None, False)])
def test_a_memory_limit_that_no_resize_can_give_is_a_warning(cores, warns):
    result = offline("validate", application("job", executor={"memoryLimit": "4g", "coreLimit": cores}))
    assert (result.returncode, "spec.executor.memoryLimit: has no effect" in result.stderr) == (0, warns)


def test_any_name_gets_valid_objects_and_a_usual_one_keeps_its_names(cluster):
    names = ["a" * 60, "1st.job", "b" * 253, "b" * 252 + "c"]
    settings = BATCH | {"kubeflow.ingress.urlFormat": "example.com/{{$appId}}"}
    with KubeflowSite(cluster, settings) as site, serving(site, GROUPS):
        monitoring = {
            "exposeDriverMetrics": True,
            "exposeExecutorMetrics": True,
            "prometheus": {"jmxExporterJar": "/j"},
        }
        for name in names:
            site.add(name, driverIngressOptions=[PORT], monitoring=monitoring, batchScheduler="kube-scheduler")
        infos = [site.enters("SUBMITTED", name)["status"]["driverInfo"] for name in names]
        assert [info["podName"] for info in infos[:2]] == [name + "-driver" for name in names[:2]]
        assert infos[0]["webUIServiceName"] == "a" * 47 + "-9df9eea7-ui-svc"
        for name, info in zip(names, infos, strict=True):
            site.kubelet.finish(site.pod(name=info["podName"]))
            site.enters("COMPLETED", name)


def test_the_ui_under_a_path_gets_the_operators_ingress_settings(cluster):
    tls = [{"hosts": ["example.com"], "secretName": "s"}]
    ingress = {"urlFormat": "https://example.com/{{$appNamespace}}/{{$appName}}", "className": "nginx"}
    ingress |= {"tls": json.dumps(tls), "annotations": '{"a": "b"}'}
    with KubeflowSite(cluster, {f"kubeflow.ingress.{key}": value for key, value in ingress.items()}) as site:
        site.add(sparkConf={"spark.ui.port": "4045"})
        info, base = site.enters("SUBMITTED")["status"]["driverInfo"], f"/{site.namespace}/job"
        assert (info["webUIIngressAddress"], info["webUIPort"]) == (f"https://example.com{base}", 4045)
        stored = site.get("ingresses", info["webUIIngressName"])
        assert (
            stored["metadata"]["annotations"].items()
            >= {"a": "b", "nginx.ingress.kubernetes.io/rewrite-target": "/$2"}.items()
        )
        backend = {"service": {"name": "job-ui-svc", "port": {"number": 4045}}}
        paths = [{"path": base + "(/|$)(.*)", "pathType": "ImplementationSpecific", "backend": backend}]
        assert stored["spec"] == {
            "ingressClassName": "nginx",
            "tls": tls,
            "rules": [{"host": "example.com", "http": {"paths": paths}}],
        }
        assert (
            site.properties(site.pod()).items()
            >= {"spark.ui.proxyBase": base, "spark.ui.proxyRedirectUri": "/"}.items()
        )


def test_the_budget_lasts_as_long_as_the_driver_runs(cluster):
    with KubeflowSite(cluster, {"driverPodDisruptionBudget.enabled": "true"}) as site:
        driver = site.runs(driverPodDisruptionBudget=True)
        budget = until(lambda: site.api.find(site.path(BUDGETS, "job-driver")), "the budget")
        assert budget["spec"]["selector"]["matchLabels"] == {LABEL + "app-name": "job", "spark-role": "driver"}
        site.kubelet.finish(driver)
        site.enters("COMPLETED")
        assert not site.api.find(site.path(BUDGETS, "job-driver"))


SIZED = {"driver": {"coreRequest": "500m", "memory": "512m"}, "executor": {"instances": 2, "cores": 2, "memory": "4g"}}
TOTAL = {"cpu": "4500m", "memory": f"{896 + 2 * (4096 + 409)}Mi"}


@pytest.mark.parametrize(
    ("scheduler", "kind", "name", "mark"),
    [
        ("volcano", "podgroups", "spark-job-pg", "annotation.scheduling.k8s.io/group-name"),
        ("kube-scheduler", PLUGIN_GROUPS, "job-pg", "label.scheduling.x-k8s.io/pod-group"),
    ],
)
def test_a_pod_group_has_the_right_sum_and_goes_at_the_end(cluster, scheduler, kind, name, mark):
    with KubeflowSite(cluster, BATCH | {"kubeflow.batchScheduler.default": scheduler}) as site:
        site.add(**SIZED)
        assert "is its CRD installed?" in message(site.enters("SUBMITTED"))
        with serving(site, {kind: "PodGroup"}):
            driver = site.pod()
            assert site.get(kind, name)["spec"] == {"minMember": 1, "minResources": TOTAL}
            assert [site.properties(driver)[f"spark.kubernetes.{role}.{mark}"] for role in SIZED] == [name, name]
            assert (
                driver["spec"]["schedulerName"] == site.executor_template(driver)["spec"]["schedulerName"] == scheduler
            )
            site.kubelet.finish(driver)
            site.enters("COMPLETED")
            assert not site.api.find(site.path(kind, name))


def test_yunikorn_gets_task_groups_and_an_unknown_scheduler_fails(cluster):
    with KubeflowSite(cluster, BATCH) as site:
        site.add(batchScheduler="yunikorn", batchSchedulerOptions={"queue": "root.a"}, nodeSelector={"a": "b"}, **SIZED)
        metadata = site.pod()["metadata"]
        shared = {"nodeSelector": {"a": "b"}}
        assert json.loads(metadata["annotations"]["yunikorn.apache.org/task-groups"]) == [
            {"name": "spark-driver", "minMember": 1, "minResource": {"cpu": "500m", "memory": "896Mi"}, **shared},
            {"name": "spark-executor", "minMember": 2, "minResource": {"cpu": "2", "memory": "4505Mi"}, **shared},
        ]
        assert metadata["annotations"]["yunikorn.apache.org/task-group-name"] == "spark-driver"
        assert metadata["labels"]["queue"] == "root.a"
        site.add("other", batchScheduler="nobody")
        assert message(site.enters("FAILED", "other")).startswith("spec.batchScheduler: ")


def test_quota_enforcement_counts_the_executors(cluster):
    with KubeflowSite(cluster, {"kubeflow.quotaEnforcement.enabled": "true"}) as site:
        site.create("resourcequotas", {"metadata": {"name": "team"}, "spec": {"hard": {"requests.cpu": "4600m"}}})
        site.add("huge", executor={"instances": 5})
        assert "spec.driver and spec.executor need 6 of requests.cpu" in message(site.enters("FAILED", "huge"))
        site.add("first", **SIZED)
        first = site.pod(name="first-driver")
        site.add(**SIZED)
        assert "need 4500m of requests.cpu" in message(site.enters("SUBMITTED"))
        site.kubelet.finish(first)
        site.pod()
