"""The same properties give the same objects from the operator as from the real spark-submit."""

import json
import random
import re

import pytest
import yaml

from e2e.support.applications import application
from e2e.support.drivers import APACHES_LABELS, APACHES_PROPERTIES, LOGIN, OF_THE_SUBMITTER, by_path, differences
from e2e.support.harness import Site
from e2e.support.marks import slow_but
from e2e.support.operator_process import ROOT
from e2e.support.spark_submit import RELEASES, as_flags, jars, jdk, read_properties, spark_submit

K = "spark.kubernetes."
VOLUME = K + "driver.volumes."
FILES = {
    "krb5.conf": "[libdefaults]\n",
    "driver.yaml": """---
        {apiVersion: v1, kind: Pod, metadata: {labels: {from: template}, annotations: {a: b}}, spec: {
        restartPolicy: Always, imagePullSecrets: [{name: own}], nodeSelector: {zone: a, disk: ssd},
        volumes: [{name: v, emptyDir: {}}], initContainers: [{name: init, image: i}],
        containers: [{name: side, image: i}, {name: main, image: lost, env: [{name: OWN, value: x}],
          volumeMounts: [{name: v, mountPath: /v}], resources: {limits: {cpu: 3, ephemeral-storage: 1Gi}}}]}}""",
    "executor.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {labels: {a: b}}\nspec: {containers: [{name: main}]}",
}
JAR = "local:///opt/spark/examples/jars/spark-examples.jar"
CASES = {
    "plain": ({}, {}, ["--class", "org.apache.spark.examples.SparkPi", JAR]),
    "everything": (
        {
            "spark.driver.memory": "5000000k",
            "spark.driver.memoryOverheadFactor": "0.013",
            "spark.driver.minMemoryOverhead": "500m",
            "spark.driver.cores": "2",
            K + "driver.limit.cores": "2500m",
            "spark.driver.resource.gpu.amount": "2",
            "spark.driver.resource.gpu.vendor": "example.com",
            "spark.driver.port": "7000",
            "spark.blockManager.port": "7001",
            "spark.ui.port": "7002",
            "spark.connect.grpc.binding.port": "7003",
            "spark.hadoop.store.oauthToken": "not-for-the-driver",
            "spark.note": "a=b: #é \\ $(x)",
            K + "driver.container.image": "other",
            K + "container.image.pullPolicy": "Always",
            K + "container.image.pullSecrets": "one, two",
            K + "driver.label.team": "data",
            K + "driver.annotation.example.com/id": "of {{APP_ID}}",
            K + "node.selector.zone": "a",
            K + "driver.node.selector.zone": "b",
            K + "driver.scheduler.name": "another",
            K + "driverEnv.A": "b c",
            K + "driver.secretKeyRef.USER": "db:user",
            K + "driver.secrets.db": "/etc/db",
            K + "hadoop.configMapName": "hadoop",
            K + "kerberos.krb5.configMapName": "krb5",
            K + "kerberos.tokenSecret.name": "tokens",
            K + "kerberos.tokenSecret.itemKey": "hdfs",
            K + "driver.service.label.a": "b",
            K + "driver.service.annotation.c": "d",
            K + "driver.service.ipFamilyPolicy": "PreferDualStack",
            VOLUME + "hostPath.host.mount.path": "/host",
            VOLUME + "hostPath.host.mount.subPathExpr": "$(A)",
            VOLUME + "hostPath.host.options.path": "/tmp",
            VOLUME + "hostPath.host.options.type": "Directory",
            VOLUME + "nfs.shared.mount.path": "/shared",
            VOLUME + "nfs.shared.mount.readOnly": "true",
            VOLUME + "nfs.shared.mount.subPath": "team",
            VOLUME + "nfs.shared.options.path": "/export",
            VOLUME + "nfs.shared.options.server": "nfs.example.com",
            VOLUME + "emptyDir.spark-local-dir-1.mount.path": "/scratch",
            VOLUME + "emptyDir.spark-local-dir-1.options.medium": "Memory",
            VOLUME + "emptyDir.spark-local-dir-1.options.sizeLimit": "1Gi",
            VOLUME + "persistentVolumeClaim.old.mount.path": "/old",
            VOLUME + "persistentVolumeClaim.old.mount.readOnly": "true",
            VOLUME + "persistentVolumeClaim.old.options.claimName": "existing",
        },
        {"driverArgs": ["a b", "--c"], "proxyUser": "etl"},
        ["--proxy-user", "etl", "--class", "org.apache.spark.examples.SparkPi", JAR, "a b", "--c"],
    ),
    "python with templates": (
        {
            "spark.driver.memory": "3g",
            "spark.pyspark.python": "/py",
            "spark.local.dir": "/a",  # Of several, Spark shuffles the order.
            K + "local.dirs.tmpfs": "true",
            K + "driver.request.cores": "0.5",
            K + "container.image.pullSecrets": "one",
            K + "node.selector.zone": "b",
            K + "driver.podTemplateFile": "FOLDER/driver.yaml",
            K + "driver.podTemplateContainerName": "main",
            K + "executor.podTemplateFile": "FOLDER/executor.yaml",
            K + "kerberos.krb5.path": "FOLDER/krb5.conf",
            VOLUME + "persistentVolumeClaim.new.mount.path": "/new",
            VOLUME + "persistentVolumeClaim.new.options.claimName": "OnDemand",
            VOLUME + "persistentVolumeClaim.new.options.storageClass": "fast",
            VOLUME + "persistentVolumeClaim.new.options.sizeLimit": "2Gi",
            VOLUME + "persistentVolumeClaim.new.label.a": "b",
            VOLUME + "persistentVolumeClaim.new.annotation.c": "d",
        },
        {
            "jars": None,
            "mainClass": "org.apache.spark.deploy.PythonRunner",
            "pyFiles": "local:///job.py,local:///lib.zip",
        },
        ["--py-files", "local:///lib.zip", "local:///job.py"],
    ),
    "r": (
        {"spark.yarn.driver.memoryOverhead": "700"},
        {"jars": None, "mainClass": "org.apache.spark.deploy.RRunner", "sparkRFiles": "local:///job.R"},
        ["local:///job.R"],
    ),
}


def comparable(item, pod_labels):
    metadata, data, spec = item["metadata"], item.get("data", {}), item.get("spec", {})
    labels = metadata.get("labels", {})
    # The operator gives the driver's labels to all, its marks to all, and less privilege to each container.
    if "containers" not in spec:
        labels = {key: value for key, value in labels.items() if key not in pod_labels}
    annotations = {
        key: value for key, value in metadata.get("annotations", {}).items() if not key.startswith("spark.operator/")
    }
    for container in spec.get("containers", []) + spec.get("initContainers", []):
        assert container.pop("securityContext", None) in (None, {"allowPrivilegeEscalation": False})
    # Spark stores the namespace a second time, under a key that nothing reads.
    data.pop(K + "namespace", None)
    for volume in spec.get("volumes", []):
        if items := volume.get("configMap", {}).get("items"):
            items[:] = [each for each in items if each["key"] != K + "namespace"]
    if "spark.properties" in data:
        properties = read_properties(data["spark.properties"])
        data["spark.properties"] = {
            key: value for key, value in properties.items() if value and key not in OF_THE_SUBMITTER
        }
    if "podspec-configmap-key" in data:
        data["podspec-configmap-key"] = yaml.safe_load(data["podspec-configmap-key"])
    return {
        "labels": labels,
        "annotations": annotations,
        "data": data,
        "spec": spec,
        "immutable": item.get("immutable"),
    }


def objects_of(site):
    """With the operator's names in place of those that Spark draws at random."""
    items = {name: site.api.find(site.path(*name.split("/"))) for name in site.objects()}
    (pod,) = (item["metadata"] for name, item in items.items() if name.startswith("pods/"))
    text = json.dumps(items).replace(pod["labels"]["spark-app-selector"], "job-0")
    text = re.sub(rf"\b{site.namespace}\b", "NAMESPACE", text)
    text = text.replace(pod["name"].removesuffix("-driver"), "job-0")
    text = re.sub(r"spark-drv-[0-9a-f]+-conf-map", "job-0-spark-drv-conf-map", text)
    text = re.sub(r"/var/data/spark-[\w-]+", "/var/data/spark-ID", text)
    return by_path({name: comparable(item, pod["labels"]) for name, item in json.loads(text).items()})


@pytest.mark.parametrize("case", slow_but(CASES, "everything"))
@pytest.mark.parametrize("version", slow_but(RELEASES, "4.1.2"))
def test_the_objects_are_the_same(cluster, tmp_path, version, case):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    conf, spec, words = CASES[case]
    conf = application("job", {"spark.app.name": "job"})["spec"]["sparkConf"] | {
        key: value.replace("FOLDER", str(tmp_path)) for key, value in conf.items()
    }
    with Site(cluster) as theirs, Site(cluster, {"templateDirectory": str(tmp_path)}) as ours:
        spark_submit(
            version, cluster.api.cluster["server"], *as_flags(conf | {K + "namespace": theirs.namespace}), *words
        )
        ours.submit(conf=conf, runtimeVersions={"sparkVersion": version}, **spec)
        ours.reaches("DriverRequested")
        found = differences(objects_of(ours), objects_of(theirs))
    properties = APACHES_PROPERTIES | {K + "executor.deleteOnTermination": "false"}
    if K + "driver.service.ipFamilyPolicy" in conf:  # The pod's address may be IPv6, which these releases cannot parse.
        properties[K + "executor.useDriverPodIP"] = "false"
    additions = {
        "pods/job-0-driver": {"labels": APACHES_LABELS},
        "services/job-0-driver-svc": {"spec": {"selector": APACHES_LABELS}},
        "configmaps/job-0-spark-drv-conf-map": {"data": {"spark.properties": properties}},
    }
    wanted = {path: (value, None) for path, value in by_path(additions).items()}
    if "proxyUser" not in spec:
        [user] = [path for path in found if path.endswith(".env.SPARK_USER.value")]
        wanted[user] = ("spark", LOGIN)
    assert found == wanted


@pytest.mark.parametrize("version", RELEASES)
def test_every_kubernetes_property_of_spark_is_in_the_docs(version):
    code = jdk(
        "javap", "-c", "-p", "-cp", *jars(version).glob("spark-kubernetes_*.jar"), "org.apache.spark.deploy.k8s.Config$"
    )
    keys = set(re.findall(r"// String spark\.kubernetes\.(\S+)$", code, re.MULTILINE))
    page = (ROOT / "docs/spark-properties.md").read_text()
    assert len(keys) > 80
    assert {key for key in keys if not re.search(rf"`K\.{re.escape(key)}[`.*]", page)} == set()


def test_java_reads_any_properties_as_they_were_given(site):
    seeded = random.Random(0)
    pieces = [*"au01 \t\n\r\f\\=:#!\"'$\x00\x7fé\u2028数😀", "\\u0041"]
    conf = {
        "".join(seeded.choices(pieces, k=seeded.randrange(7))): "".join(seeded.choices(pieces, k=seeded.randrange(9)))
        for _ in range(2000)
    }
    site.running(conf)
    read = read_properties(
        site.api.find(site.path("configmaps", "job-0-spark-drv-conf-map"))["data"]["spark.properties"]
    )
    assert {key: value for key, value in read.items() if not key.startswith("spark.")} == conf
