"""One application with every field of the CRD set, and where each of them shows."""

import json

import pytest

from e2e.support.api import BUDGETS, merged, until
from e2e.support.kubeflow import KubeflowSite, message
from e2e.support.schemas import crds
from e2e.support.stand_ins import serving

pytestmark = pytest.mark.sanitized

K = "spark.kubernetes."
SETTINGS = {
    "kubeflow.batchScheduler.enabled": "true",
    "kubeflow.ingress.urlFormat": "{{$appName}}.example.com",
    "driverPodDisruptionBudget.enabled": "true",
}
TERM = {"matchExpressions": [{"key": "zone", "operator": "Exists"}]}
AFFINITY = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [TERM]}}}
TLS = [{"hosts": ["job.example.com"], "secretName": "certificate"}]
SAME = object()


def has(actual, wanted):
    """A list has all the wanted items, a map all the wanted entries, and a text all the words of a set."""
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(has(actual.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return all(any(has(item, each) for item in actual or []) for each in wanted)
    return all(word in str(actual) for word in wanted) if isinstance(wanted, set) else actual == wanted


def role_fields(role, other_number):
    """By field, its value and a part of what was made."""
    own, variable = f"{K}{role}.", f"{K}driverEnv." if role == "driver" else "spark.executorEnv."

    def conf(value, key, text=SAME):
        return value, {"conf": {key: str(value) if text is SAME else text}}

    def pod(value, key, **more):
        return value, {role: {"spec": {key: value, **more}}}

    def container(value, key, shown=SAME):
        return value, {
            role: {
                "spec": {"containers": [{"name": f"spark-kubernetes-{role}", key: value if shown is SAME else shown}]}
            }
        }

    mounts = [{"name": "data", "mountPath": "/data"}, {"name": "spark-local-dir-1", "mountPath": "/spill"}]
    sidecar = {"name": "side", "image": "s", "volumeMounts": [{"name": "sidecars-own", "mountPath": "/own"}]}
    secrets = [
        {"name": "gcp", "path": "/gcp", "secretType": "GCPServiceAccount"},
        {"name": "token", "path": "/token", "secretType": "HadoopDelegationToken"},
    ]
    of_secrets = {
        own + "secrets.gcp": "/gcp",
        variable + "GOOGLE_APPLICATION_CREDENTIALS": "/gcp/key.json",
        variable + "HADOOP_TOKEN_FILE_LOCATION": "/token/hadoop.token",
    }
    template = {"spec": {"hostname": "own", "containers": [{"name": f"spark-kubernetes-{role}", "workingDir": "/w"}]}}
    fields = {
        "affinity": pod(AFFINITY, "affinity"),
        "annotations": conf({"note": role}, own + "annotation.note", role),
        "configMaps": container(
            [{"name": "a.b", "path": "/ab"}],
            "volumeMounts",
            [{"name": "a-b-2e7336dc-vol", "mountPath": "/ab", "readOnly": True}],
        ),
        "coreLimit": conf(str(other_number + 1), own + "limit.cores"),
        "coreRequest": conf("250m", own + "request.cores"),
        "cores": conf(other_number, f"spark.{role}.cores"),
        "dnsConfig": pod({"searches": ["example.com"]}, "dnsConfig"),
        "env": container([{"name": "TEAM", "value": role}], "env"),
        "envFrom": container([{"configMapRef": {"name": "all"}}], "envFrom"),
        "envSecretKeyRefs": conf({"PASSWORD": {"name": "db", "key": "k"}}, own + "secretKeyRef.PASSWORD", "db:k"),
        "envVars": conf({"OLD": "style"}, variable + "OLD", "style"),
        "gpu.name": container("example.com/gpu", "resources", {"limits": {"example.com/gpu": "2"}}),
        "gpu.quantity": container(2, "resources", {"limits": {"example.com/gpu": "2"}}),
        "hostAliases": pod([{"ip": "192.0.2.1", "hostnames": ["db"]}], "hostAliases"),
        "hostNetwork": pod(True, "hostNetwork", dnsPolicy="ClusterFirstWithHostNet"),
        "image": conf(f"{role}-image", own + "container.image"),
        "initContainers": pod([{"name": "first", "image": "f"}], "initContainers"),
        "javaOptions": conf(f"-Drole={role}", f"spark.{role}.extraJavaOptions", {f"-Drole={role} -javaagent"}),
        "labels": conf({"tier": role}, own + "label.tier", role),
        "lifecycle": container({"preStop": {"exec": {"command": ["true"]}}}, "lifecycle"),
        "memory": conf("2g", f"spark.{role}.memory"),
        "memoryLimit": container("8g", "resources", {"limits": {"memory": "8Gi"}}),
        "memoryOverhead": conf("1g", f"spark.{role}.memoryOverhead"),
        "nodeSelector": pod({"pool": role}, "nodeSelector"),
        "podSecurityContext": ({"fsGroup": 7}, {role: {"spec": {"securityContext": {"fsGroup": 7}}}}),
        "ports": container([{"name": "own", "protocol": "TCP", "containerPort": 9000}], "ports"),
        "priorityClassName": pod("system-cluster-critical", "priorityClassName"),
        "secrets": (secrets, {"conf": of_secrets}),
        "securityContext": container({"runAsUser": 185}, "securityContext"),
        "serviceAccount": conf("spark", f"{K}authenticate.{role}.serviceAccountName"),
        "shareProcessNamespace": pod(True, "shareProcessNamespace"),
        "sidecars": ([sidecar], {role: {"spec": {"containers": [sidecar], "volumes": [{"name": "sidecars-own"}]}}}),
        "template": (template, {role: template}),
        "terminationGracePeriodSeconds": pod(77, "terminationGracePeriodSeconds"),
        "tolerations": pod([{"key": "spot", "operator": "Exists"}], "tolerations"),
        "volumeMounts": (
            mounts,
            container(mounts[:1], "volumeMounts")[1]
            | {"conf": {own + "volumes.emptyDir.spark-local-dir-1.mount.path": "/spill"}},
        ),
    }
    return {f"{role}.{field}": entry for field, entry in fields.items()}


def conf(value, key, text=SAME):
    return value, {"conf": {key: str(value) if text is SAME else text}}


def argument(value, *words):
    return value, {"driver": {"spec": {"containers": [{"args": list(words or [value])}]}}}


def in_both_pods(value, variable, path):
    container = {"env": [{"name": variable, "value": path}], "volumeMounts": [{"mountPath": path, "readOnly": True}]}
    pod = {"spec": {"containers": [container], "volumes": [{"configMap": {"name": value}}]}}
    return value, {"driver": pod, "executor": pod}


def scraped(role):
    return True, {
        "conf": {f"{K}{role}.annotation.prometheus.io/scrape": "true"},
        role: {"spec": {"containers": [{"volumeMounts": [{"mountPath": "/etc/metrics/conf"}]}]}},
    }


def ui(value, kind, part):
    return value, {
        kind: [merged({"metadata": {"name": "job-ui-svc" if kind == "services" else "job-ui-ingress"}}, part)]
    }


def group(value, key):
    return value, {"podgroups": [{"metadata": {"name": "spark-job-pg"}, "spec": {key: value}}]}


PORT = {
    "servicePort": 9000,
    "servicePortName": "own",
    "ingressURLFormat": "example.com/{{ $appNamespace }}",
    "serviceType": "NodePort",
}
PORT |= {
    "serviceLabels": {"a": "b"},
    "serviceAnnotations": {"c": "d"},
    "ingressAnnotations": {"e": "f"},
    "ingressTLS": TLS,
}
OF_PORT = {
    "services": [
        {
            "metadata": {"name": "job-driver-9000", "labels": {"a": "b"}, "annotations": {"c": "d"}},
            "spec": {"type": "NodePort", "ports": [{"name": "own", "port": 9000, "targetPort": 9000}]},
        }
    ],
    "ingresses": [
        {
            "metadata": {"name": "job-ing-9000", "annotations": {"e": "f"}},
            "spec": {
                "tls": TLS,
                "rules": [{"host": "example.com", "http": {"paths": [{"path": {"/test-", "(/|$)(.*)"}}]}}],
            },
        }
    ],
}
VOLUMES = [{"name": name, "emptyDir": {"sizeLimit": "1Gi"}} for name in ("data", "sidecars-own", "spark-local-dir-1")]
DYNAMIC = "spark.dynamicAllocation."

FIELDS = (
    role_fields("driver", 2)
    | role_fields("executor", 3)
    | {
        "arguments": argument(["a b", "$c"], "a b", "$c"),
        "batchScheduler": (
            "volcano",
            {role: {"spec": {"schedulerName": "volcano"}} for role in ("driver", "executor")},
        ),
        "batchSchedulerOptions.priorityClassName": group("urgent", "priorityClassName"),
        "batchSchedulerOptions.queue": group("research", "queue"),
        "batchSchedulerOptions.resources": group({"cpu": "9"}, "minResources"),
        "deps.archives": conf(["s3a://b/a.tgz"], "spark.archives", "s3a://b/a.tgz"),
        "deps.excludePackages": conf(["g:x"], "spark.jars.excludes", "g:x"),
        "deps.files": conf(["s3a://b/f"], "spark.files", "s3a://b/f"),
        "deps.jars": conf(
            ["local:///1.jar", "local:///2.jar"], "spark.jars", "local:///1.jar,local:///2.jar,local:///main.jar"
        ),
        "deps.packages": conf(["g:a:1"], "spark.jars.packages", "g:a:1"),
        "deps.pyFiles": conf(["local:///p.zip"], "spark.submit.pyFiles", "local:///p.zip"),
        "deps.repositories": conf(["https://example.com/m2"], "spark.jars.repositories", "https://example.com/m2"),
        "driver.kubernetesMaster": conf("https://api.example.com", K + "driver.master"),
        "driver.podName": ("own-name", {"driver": {"metadata": {"name": "own-name"}}}),
        "driver.serviceAnnotations": (
            {"x": "y"},
            {"services": [{"metadata": {"annotations": {"x": "y"}}, "spec": {"clusterIP": "None"}}]},
        ),
        "driver.serviceLabels": (
            {"x": "z"},
            {"services": [{"metadata": {"labels": {"x": "z"}}, "spec": {"clusterIP": "None"}}]},
        ),
        "driverIngressOptions": ([PORT], OF_PORT),
        "driverPodDisruptionBudget": (
            True,
            {BUDGETS: [{"metadata": {"name": "own-name"}, "spec": {"minAvailable": 1}}]},
        ),
        "dynamicAllocation.enabled": conf(True, DYNAMIC + "enabled", "true"),
        "dynamicAllocation.initialExecutors": conf(4, DYNAMIC + "initialExecutors"),
        "dynamicAllocation.maxExecutors": conf(9, DYNAMIC + "maxExecutors"),
        "dynamicAllocation.minExecutors": conf(2, DYNAMIC + "minExecutors"),
        "dynamicAllocation.shuffleTrackingEnabled": conf(False, DYNAMIC + "shuffleTracking.enabled", "false"),
        "dynamicAllocation.shuffleTrackingTimeout": conf(6000, DYNAMIC + "shuffleTracking.timeout"),
        "executor.deleteOnTermination": conf(False, K + "executor.deleteOnTermination", "false"),
        "executor.instances": conf(3, "spark.executor.instances"),
        "failureRetries": (2, {"status": {"warnings": {"spec.failureRetries: has no effect"}}}),
        "hadoopConf": conf({"fs.x": "y"}, "spark.hadoop.fs.x", "y"),
        "hadoopConfigMap": in_both_pods("hadoop", "HADOOP_CONF_DIR", "/etc/hadoop/conf"),
        "image": conf("shared-image", K + "container.image"),
        "imagePullPolicy": (
            "Always",
            {"driver": {"spec": {"containers": [{"name": {"driver"}, "imagePullPolicy": "Always"}]}}},
        ),
        "imagePullSecrets": (
            ["one", "two"],
            {"driver": {"spec": {"imagePullSecrets": [{"name": "one"}, {"name": "two"}]}}},
        ),
        "mainApplicationFile": argument("local:///main.jar"),
        "mainClass": argument("com.example.Main"),
        "memoryOverheadFactor": conf("0.25", K + "memoryOverheadFactor"),
        "mode": conf("cluster", "spark.submit.deployMode"),
        "monitoring.exposeDriverMetrics": scraped("driver"),
        "monitoring.exposeExecutorMetrics": scraped("executor"),
        "monitoring.metricsProperties": (
            "a=b",
            {"configmaps": [{"metadata": {"name": "job-prom-conf"}, "data": {"metrics.properties": "a=b"}}]},
        ),
        "monitoring.prometheus.configuration": (
            "rules: []",
            {"configmaps": [{"data": {"prometheus.yaml": "rules: []"}}]},
        ),
        "monitoring.prometheus.jmxExporterJar": conf(
            "/jmx.jar",
            "spark.executor.extraJavaOptions",
            {"-javaagent:/jmx.jar=9100:/etc/metrics/conf/prometheus.yaml"},
        ),
        "monitoring.prometheus.port": conf(9100, K + "driver.annotation.prometheus.io/port"),
        "monitoring.prometheus.portName": (
            "jmx",
            {"executor": {"spec": {"containers": [{"ports": [{"name": "jmx", "containerPort": 9100}]}]}}},
        ),
        "proxyUser": argument("alice", "--proxy-user", "alice"),
        "pythonVersion": conf("3", K + "pyspark.pythonVersion"),
        "retryInterval": (2, {"status": {"warnings": {"spec.retryInterval: has no effect"}}}),
        "sparkConf": conf({"spark.own": "x = y"}, "spark.own", "x = y"),
        "sparkConfigMap": (
            "defaults",
            in_both_pods("defaults", "SPARK_CONF_DIR", "/etc/spark/conf")[1] | {"conf": {"spark.usual": "1"}},
        ),
        "sparkUIOptions.ingressAnnotations": ui({"i": "j"}, "ingresses", {"metadata": {"annotations": {"i": "j"}}}),
        "sparkUIOptions.ingressTLS": ui(TLS, "ingresses", {"spec": {"tls": TLS}}),
        "sparkUIOptions.serviceAnnotations": ui({"k": "l"}, "services", {"metadata": {"annotations": {"k": "l"}}}),
        "sparkUIOptions.serviceLabels": ui({"m": "n"}, "services", {"metadata": {"labels": {"m": "n"}}}),
        "sparkUIOptions.servicePort": ui(80, "services", {"spec": {"ports": [{"port": 80, "targetPort": 4040}]}}),
        "sparkUIOptions.servicePortName": ui("web", "services", {"spec": {"ports": [{"name": "web"}]}}),
        "sparkUIOptions.serviceType": ui("NodePort", "services", {"spec": {"type": "NodePort"}}),
        "sparkVersion": ("4.0.1", {"driver": {"metadata": {"labels": {"spark-version": "4.0.1"}}}}),
        "volumes": (
            VOLUMES,
            {"driver": {"spec": {"volumes": VOLUMES}}, "executor": {"spec": {"volumes": VOLUMES[:2]}}},
        ),
    }
)

# These exclude or are overridden by one of the above, so they get an application of their own.
RIVALS = {
    "driver.schedulerName": ("for-drivers", {"driver": {"spec": {"schedulerName": "for-drivers"}}}),
    "executor.schedulerName": ("for-executors", {"executor": {"spec": {"schedulerName": "for-executors"}}}),
    "mainApplicationFile": argument("local:///script"),
    "monitoring.exposeDriverMetrics": (True, {"conf": {"spark.metrics.namespace": {".job"}}}),
    "monitoring.exposeExecutorMetrics": (False, {"conf": {"spark.executor.extraJavaOptions": None}}),
    "monitoring.metricsPropertiesFile": conf("/own.properties", "spark.metrics.conf"),
    "monitoring.prometheus.configFile": conf(
        "/own.yaml", "spark.driver.extraJavaOptions", "-javaagent:/j=8090:/own.yaml"
    ),
    "monitoring.prometheus.jmxExporterJar": conf("/j", "spark.driver.extraJavaOptions", {"/j="}),
    "nodeSelector": (
        {"disk": "ssd"},
        {"conf": {K + "node.selector.disk": "ssd"}, "driver": {"spec": {"nodeSelector": {"disk": "ssd"}}}},
    ),
    "type": ("Python", {"conf": {K + "resource.type": "python", K + "memoryOverheadFactor": "0.4"}}),
}

# They act over time, which other tests follow. Airflow sends labels, which are no field upstream.
OF_THE_LIFECYCLE = (
    "queuePriority",
    "retryPolicy",
    "runLimits",
    "sizing",
    "restartPolicy.",
    "suspend",
    "timeToLiveSeconds",
    "labels",
)


def leaves(schema, prefix=""):
    for name, field in schema["properties"].items():
        yield from leaves(field, f"{prefix}{name}.") if "properties" in field else [prefix + name]


def test_no_field_is_left_out():
    (definition,) = (each for each in crds("kubeflow") if each["spec"]["names"]["kind"] == "SparkApplication")
    spec = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    assert {name for name in leaves(spec) if not name.startswith(OF_THE_LIFECYCLE)} == FIELDS.keys() | RIVALS.keys()
    assert spec["properties"]["driverIngressOptions"]["items"]["properties"].keys() == PORT.keys()


def spec_of(fields):
    spec = {}
    for name, (value, _) in fields.items():
        for key in reversed(name.split(".")):
            value = {key: value}
        spec = merged(spec, value)
    return spec


@pytest.mark.parametrize("fields", [FIELDS, RIVALS], ids=["all", "rivals"])
def test_each_field_has_its_effect(cluster, fields):
    with KubeflowSite(cluster, SETTINGS) as site, serving(site, {"podgroups": "PodGroup"}):
        defaults = {"spark-defaults.conf": "spark.usual  1 \nspark.own lost\nspark.master yarn"}
        site.create("configmaps", {"metadata": {"name": "defaults"}, "data": defaults})
        site.add(**(spec := spec_of(fields)))
        app = site.enters("SUBMITTED")
        assert message(app) == ""
        driver = site.pod(name=app["status"]["driverInfo"]["podName"])
        until(lambda: "driverPodDisruptionBudget" not in spec or site.get(BUDGETS, "")["items"], "the budget")
        made = {
            kind: site.get(kind, "")["items"] for kind in ("services", "ingresses", "configmaps", "podgroups", BUDGETS)
        }
        made |= {"status": app["status"], "driver": driver, "conf": site.properties(driver)}
        made["executor"] = site.executor_template(driver)
        assert [name for name, (_, effect) in fields.items() if not has(made, effect)] == [], json.dumps(made)
        assert made["conf"]["spark.master"].startswith("k8s://")
        # The API server must take the executors' template too.
        pod = made["executor"] | {"metadata": {"name": "executor"}}
        pod["spec"] |= {"serviceAccountName": "spark"}
        pod["spec"]["containers"][0]["image"] = "set-by-spark"
        site.api.call("POST", site.path("pods", "") + "?dryRun=All&fieldValidation=Strict", pod)
