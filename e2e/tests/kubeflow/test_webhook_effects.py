"""A field has the effect that Kubeflow's webhook gives it, or a warning names it. What upstream runs is not refused."""

import re

import pytest
import yaml

from e2e.support.kubeflow import application, connect
from e2e.support.operator_process import ROOT
from e2e.support.rendering import Rendering

pytestmark = pytest.mark.sanitized

K = "spark.kubernetes."
SECRET = {"secretKeyRef": {"name": "db", "key": "password"}}
FROM_MAP = {"configMapKeyRef": {"name": "map", "key": "k"}}


def render(*flags, **spec):
    return Rendering(application("job", **spec), *flags)


def variables(pod):
    return [(each["name"], each.get("value", each.get("valueFrom"))) for each in pod["containers"][0]["env"]]


def test_an_executors_variable_follows_those_that_it_refers_to():
    url = "$(PASSWORD)@$(HOST)/$$(UNUSED)"
    executor = {
        "envVars": {"HOST": "db.$(DOMAIN)", "DOMAIN": "example", "UNUSED": "x", "PATH": "$(PATH):/a"},
        "envSecretKeyRefs": {"PASSWORD": {"name": "db", "key": "password"}},
        "env": [{"name": "URL", "value": url}, {"name": "SEARCH", "value": "$(PATH)"}],
    }
    made = render(executor=executor)
    assert variables(made.executor) == [
        ("PASSWORD", SECRET),
        ("DOMAIN", "example"),
        ("HOST", "db.$(DOMAIN)"),
        ("URL", url),
        ("PATH", "$(PATH):/a"),
        ("SEARCH", "$(PATH)"),
    ]
    assert ("spark.executorEnv.PATH" in made.conf, made.warnings) == (False, [])


def test_an_executors_variable_wins_over_properties_and_sparks_own():
    env = [
        {"name": "A", "valueFrom": FROM_MAP},
        {"name": "B", "value": "plain"},
        {"name": "SPARK_EXECUTOR_MEMORY", "value": "8g"},
        {"name": "SPARK_USER", "valueFrom": SECRET},
    ]
    made = render(executor={"env": env, "envVars": {"A": "old"}, "envSecretKeyRefs": {"B": {"name": "s", "key": "k"}}})
    assert {key: value for key, value in made.conf.items() if "executorEnv" in key or "secretKeyRef" in key} == {
        "spark.executorEnv.SPARK_EXECUTOR_MEMORY": "8g",
        K + "executor.secretKeyRef.SPARK_USER": "db:password",
    }
    assert (made.executor["containers"][0]["env"], made.warnings) == (env, [])


def test_the_drivers_variable_sees_the_earlier_value_of_one_that_is_set_again():
    env = [{"name": "OLD", "value": "$(A)"}, {"name": "A", "value": "2"}, {"name": "B", "value": "2"}]
    found = variables(render(driver={"envVars": {"A": "1", "B": "1"}, "env": env}).driver)
    assert [each for each in found if len(each[0]) <= 3] == [("A", "1"), ("OLD", "$(A)"), ("A", "2"), ("B", "2")]


def test_the_volume_at_the_executors_local_dirs_becomes_a_local_directory():
    mounts = [{"name": "scratch", "mountPath": "/scratch"}]
    executor = {
        "volumeMounts": mounts,
        "env": [{"name": "SPARK_LOCAL_DIRS", "value": "/scratch"}],
        "initContainers": [{"name": "chown", "image": "i", "volumeMounts": mounts}],
    }
    made = render(volumes=[{"name": "scratch", "hostPath": {"path": "/mnt"}}], executor=executor)
    pod = made.executor
    lists = pod["volumes"], pod["containers"][0]["volumeMounts"], pod["initContainers"][0]["volumeMounts"]
    assert ([each["name"] for (each,) in lists], made.warnings) == (["spark-local-dir-scratch"] * 3, [])


def env(name, **source):
    return {"executor": {"env": [{"name": name, **source}]}}


def hooks(**lifecycle):
    handlers = {hook: {"exec": {"command": command}} for hook, command in lifecycle.items()}
    return {"sparkConf": {"spark.decommission.enabled": "true"}, "executor": {"lifecycle": handlers}}


LOCAL = {"volumeMounts": [{"name": "spark-local-dir-1", "mountPath": "/scratch"}]}
GPU = {"spark.executor.resource.gpu.amount": "1", "spark.executor.resource.gpu.vendor": "a.com"}
WARNED = [
    (env("SPARK_LOCAL_DIRS", value="/no-mount"), "spec.executor.env[0]"),
    (env("SPARK_EXECUTOR_POD_IP", value="192.0.2.1"), "spec.executor.env[0]"),
    (env("SPARK_EXECUTOR_CORES", valueFrom=FROM_MAP), "spec.executor.env[0]"),
    (env("A", value="$(SPARK_DRIVER_URL)"), "spec.executor.env[0]"),
    (env("A", valueFrom=FROM_MAP) | {"sparkVersion": "2.4.8"}, "spec.executor.env[0] spec.sparkVersion"),
    (
        {"sparkVersion": "2.4.8", "executor": {"tolerations": [{"key": "a"}]}},
        "spec.executor.tolerations spec.sparkVersion",
    ),
    (hooks(postStart=["/warm.sh"], preStop=["/flush.sh"]), "spec.executor.lifecycle.postStart"),
    (hooks(preStop=["sh", "-c", "flush"]), "spec.executor.lifecycle.preStop"),
    (
        {"sparkVersion": "3.3.4", "executor": {"ports": [{"name": "a", "protocol": "TCP", "containerPort": 1}]}},
        "spec.executor.ports",
    ),
    ({"sparkConf": GPU, "executor": {"gpu": {"name": "a.com/gpu", "quantity": 2}}}, "spec.executor.gpu.quantity"),
    (
        {
            "sparkVersion": "3.5.5",
            "volumes": [{"name": "spark-local-dir-1", "hostPath": {"path": "/mnt", "type": "Directory"}}],
            "driver": LOCAL,
            "executor": LOCAL,
        },
        "spec.volumes[0].hostPath.type",
    ),
    ({"executor": {"instances": 0}}, "spec.executor.instances"),
    *(
        ({"sparkConf": {key: "/other"}}, f"spec.sparkConf[{key}]")
        for key in (
            "spark.app.name",
            "spark.app.id",
            K + "driver.podTemplateFile",
            K + "executor.podTemplateContainerName",
        )
    ),
]


@pytest.mark.parametrize(("spec", "fields"), WARNED, ids=[fields for _, fields in WARNED])
def test_what_cannot_have_its_effect_is_named(spec, fields):
    made = render(**spec)
    assert (made.errors, made.warned_fields) == ([], fields.split())


@pytest.mark.parametrize(
    ("spec", "key", "value"),
    [
        (hooks(preStop=["/flush.sh"]), K + "decommission.script", "/flush.sh"),
        (env("REGION", value="north") | {"sparkVersion": "2.4.8"}, "spark.executorEnv.REGION", "north"),
        (env("A", valueFrom=SECRET) | {"sparkVersion": "2.4.8"}, K + "executor.secretKeyRef.A", "db:password"),
        (
            {"sparkVersion": "4.3.0", "executor": {"securityContext": {"privileged": True}}},
            K + "executor.securityContext.allowPrivilegeEscalation",
            "true",
        ),
    ],
)
def test_what_spark_would_undo_becomes_a_property(spec, key, value):
    assert render(**spec).conf[key] == value


def test_a_template_file_is_the_base_where_the_spec_has_none(tmp_path):
    pod = {"kind": "Pod", "spec": {"tolerations": [{"key": "file"}], "containers": [{"name": "side"}, {"name": "own"}]}}
    (tmp_path / "pod.yaml").write_text(yaml.safe_dump(pod))
    conf = {f"{K}{role}.podTemplateFile": f"{tmp_path}/pod.yaml" for role in ("driver", "executor")}
    made = render(
        f"--conf={K}operator.templateDirectory={tmp_path}",
        sparkConf=conf | {K + "driver.podTemplateContainerName": "own"},
        driver={"tolerations": [{"key": "field"}]},
        executor={"template": {}},
    )
    assert (made.driver["tolerations"], made.driver["containers"][0]["name"]) == (
        [{"key": "file"}, {"key": "field"}],
        "own",
    )
    assert made.warnings == [
        f"spec.sparkConf[{K}executor.podTemplateFile]: has no effect beside spec.executor.template"
    ]


@pytest.mark.parametrize("name", ["shared", "key-volume", "spark-local-dir-1"])
def test_a_volume_that_spark_adds_is_not_added_twice(name):
    conf = {}
    for role in ("driver", "executor"):
        conf |= {f"{K}{role}.volumes.emptyDir.shared.mount.path": "/shared", f"{K}{role}.secrets.key": "/key"}
    role = {"initContainers": [{"name": "first", "image": "i", "volumeMounts": [{"name": name, "mountPath": "/a"}]}]}
    made = render(sparkConf=conf, volumes=[{"name": name, "emptyDir": {}}], driver=role, executor=role)
    assert [each["name"] for each in made.driver["volumes"]].count(name) == 1
    assert ("volumes" in made.executor, made.warnings) == (False, [])


def monitored(**more):
    monitoring = {"exposeDriverMetrics": True, "exposeExecutorMetrics": True, "prometheus": {"jmxExporterJar": "/j"}}
    return render(monitoring=monitoring | more)


def test_the_exporters_port_is_declared_with_both_files_in_the_image():
    exporter = {"jmxExporterJar": "/j", "configFile": "/r", "port": 9100, "portName": "metrics"}
    made = monitored(metricsPropertiesFile="/m", prometheus=exporter)
    for pod in (made.driver, made.executor):
        assert {"name": "metrics", "protocol": "TCP", "containerPort": 9100} in pod["containers"][0]["ports"]


@pytest.mark.parametrize(
    ("bean", "series"),
    [
        ("driver.BlockManager.memory.maxMem_MB, type=gauges><>Value", "spark_driver_BlockManager_memory.maxMem_MB"),
        ("driver.BlockManager.memory.maxMem_MB><>Value", "spark_driver_BlockManager_memory.maxMem_MB"),
        ("driver.ExecutorMetrics.JVMHeapMemory, type=gauges><>Value", "spark_driver_ExecutorMetrics_JVMHeapMemory"),
        ("7.executor.threadpool.activeTasks, type=gauges><>Value", "spark_executor_threadpool.activeTasks"),
        ("7.executor.bytesRead, type=counters><>Count", "spark_executor_bytesRead, type=counters_count"),
    ],
)
def test_the_default_rules_name_sparks_beans(bean, series):
    rules = yaml.safe_load(monitored().file("prometheus.yaml"))["rules"]
    matches = ((re.search(rule["pattern"], f"metrics<name=team.job.{bean}: 1"), rule["name"]) for rule in rules)
    assert next(found.expand(re.sub(r"\$(\d)", r"\\g<\1>", name)) for found, name in matches if found) == series


@pytest.mark.parametrize(
    ("driver", "account"),
    [
        ({"serviceAccount": None}, "usual"),
        ({"serviceAccount": "own"}, "own"),
        ({"serviceAccount": None, "template": {"spec": {"serviceAccountName": "own"}}}, "own"),
    ],
)
def test_the_default_account_is_for_a_driver_that_names_none(driver, account):
    assert render("--default-service-account=usual", driver=driver).driver["serviceAccountName"] == account


def test_kueue_finds_the_defaults_of_the_webhook_and_may_write_back_no_instances(kubeflow):
    stored = kubeflow.add(type=None, executor=None, sparkConf={"spark.executor.instances": "3"})["spec"]
    assert (stored["mode"], stored["type"], stored["executor"]) == ("cluster", "Scala", {})
    kubeflow.kubelet.start(kubeflow.submitted())
    kubeflow.enters("RUNNING")
    generation = kubeflow.edit(executor={"instances": 0})["metadata"]["generation"]
    kubeflow.shows(lambda status: status["observedGeneration"] == generation)
    assert kubeflow.states() == ["SUBMITTED", "RUNNING"]
    kubeflow.add("again", executor={"instances": 0}, sparkConf={"spark.executor.instances": "3"})
    assert kubeflow.properties(kubeflow.pod(name="again-driver"))["spark.executor.instances"] == "3"


def test_sizes_that_kueue_cannot_see_are_named():
    queued = {"metadata": {"name": "job", "labels": {"kueue.x-k8s.io/queue-name": "team"}}}
    (warning,) = Rendering(application("job", driver={"coreLimit": "1", "memory": "1g"}) | queued).warnings
    assert warning.endswith("not set: spec.executor.coreRequest, spec.executor.memory, spec.executor.instances")
    example = yaml.safe_load((ROOT / "examples/kubeflow/pi.yaml").read_text())
    assert (example["spec"]["mode"], Rendering(example | queued).warnings) == ("cluster", [])


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("spark.master local[*]", "[spark.master]: is left out"),
        ("spark.driver.bindAddress 0.0.0.0", "[spark.driver.bindAddress]: is left out"),
        ("spark.jars /opt/a.jar", "[spark.jars]: is left out"),
        ("spark.driver.memory 1.5g", "[spark.driver.memory]: is left out"),
        (K + "namespace other", "namespace]: is replaced with"),
        ("spark.driver.resource.gpu.amount 1", "spark-defaults.conf is left out, since with it"),
    ],
)
def test_nothing_in_spark_defaults_fails_a_job(kubeflow, line, warning):
    data = {"spark-defaults.conf": f"{line}\nspark.usual 1"}
    kubeflow.create("configmaps", {"metadata": {"name": "defaults"}, "data": data})
    kubeflow.add(sparkConfigMap="defaults")
    assert warning in kubeflow.enters("SUBMITTED")["status"]["warnings"]
    assert ("spark.usual" in kubeflow.properties(kubeflow.pod())) == ("]" in warning)


def server_conf(made):
    return dict(word.split("=", 1) for word in made.driver["containers"][0]["args"][1::2])


@pytest.mark.parametrize(
    ("source", "value", "argument", "warns"),
    [
        ("env", "a$(KEY)b", "a$(KEY)b", False),
        ("env", "$$(KEY) $$ ${env:KEY} $OTHER", "$$(KEY) $$$ ${env:KEY} $OTHER", False),
        ("env", "$KEY", "$KEY", True),
        ("env", "${KEY}", "${KEY}", True),
        ("env", "$(OTHER)", "$$(OTHER)", True),
        ("envFrom", "$(OTHER)", "$(OTHER)", False),
        ("envFrom", "$OTHER", "$OTHER", True),
    ],
)
def test_a_connect_servers_property_refers_to_its_variables(source, value, argument, warns):
    sources = {"env": [{"name": "KEY", "valueFrom": SECRET}], "envFrom": [{"secretRef": {"name": "all"}}]}
    server = {"template": {"spec": {"containers": [{"name": "spark", source: sources[source]}]}}}
    made = Rendering(connect("job", hadoopConf={"a": value}, server=server))
    assert (server_conf(made)["spark.hadoop.a"], made.warned_fields) == (argument, ["spec.hadoopConf[a]"] * warns)


@pytest.mark.parametrize(
    "key", ["spark.driver.host", "spark.driver.bindAddress", K + "driver.pod.name", K + "executor.podNamePrefix"]
)
def test_a_connect_servers_own_properties_are_replaced_with_a_warning(key):
    made = Rendering(connect("job", sparkConf={key: "mine"}))
    assert (server_conf(made).get(key) != "mine", made.warned_fields) == (True, [f"spec.sparkConf[{key}]"])


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"server": {"coreRequest": "half"}}, "spec.server.coreRequest"),
        ({"server": {"coreRequest": "2", "coreLimit": "1"}}, "spec.server.coreLimit"),
        ({"executor": {"coreLimit": "500m"}}, "spec.executor.coreLimit"),
        ({"executor": {"gpu": {"name": "a.com/mig", "quantity": 1}}}, "spec.executor.gpu.name"),
        ({"server": {"gpu": {"name": "a.com/gpu", "quantity": 1}}}, "spec.server.gpu"),
    ],
)
def test_a_connect_servers_wrong_size_is_named(spec, field):
    assert [error.partition(": ")[0] for error in Rendering(connect("job", **spec)).errors] == [field]
