"""One command line, with the same files and variables, through the real spark-submit and through `submit`."""

import re

import pytest

from e2e.cluster import image
from e2e.support.both_apis import APIS, BOTH
from e2e.support.drivers import K, differences, documented_differences, what_the_job_gets
from e2e.support.harness import Site
from e2e.support.kubelet import SIMULATED
from e2e.support.marks import slow_but
from e2e.support.operator_process import binary
from e2e.support.spark_submit import RELEASES, as_flags, jars, jdk, run_alone, spark_submit

FILES = {
    "conf/spark-defaults.conf": """
        spark.master local[*]
        spark.submit.deployMode client
        spark.driver.host laptop
        spark.executor.memory 3g
        spark.a  defaults\t
        spark.b=defaults
        spark.c: defaults \\
            continued\\n
        spark.hadoop.store.oauthToken not-for-the-driver
        other=1""",
    "conf/log4j2.properties": "rootLogger.level = warn\n",
    "conf/log4j2.properties.template": "",
    "hadoop/core-site.xml": "<configuration/>\n",
    "krb5.conf": "[libdefaults]\n",
    "own.conf": "spark.b own\nspark.app.name From a file\nspark.driver.memory 2g",
    "driver.yaml": """---
        {apiVersion: v1, kind: Pod, metadata: {name: lost, labels: {from: template}}, spec: {nodeSelector: {zone: a},
        containers: [{name: side, image: i}, {name: main, image: i, env: [{name: OWN, value: x}]}]}}""",
    "executor.yaml": """---
        {apiVersion: v1, kind: Pod, spec: {
        containers: [{name: side, image: i}, {name: main, image: i, workingDir: /w}]}}""",
}
BASE = {
    K + "container.image": image.SPARK,
    K + "authenticate.driver.serviceAccountName": "spark",
    K + "scheduler.name": SIMULATED,
}
JAR = ["--class", "org.example.Job", "local:///job.jar"]
TEMPLATES = {f"{K}{role}.podTemplateFile": f"{role}.yaml" for role in ("driver", "executor")}
CHOICE = {f"{K}{role}.podTemplateContainerName": "main" for role in ("driver", "executor")}
FLAGS = """--name nightly-sales --proxy-user etl --jars local:///a.jar,local:///b.jar --files local:///f
    --driver-memory 1500m --driver-cores 2 --driver-java-options -Da=b --driver-library-path /lib --driver-class-path /c
    --executor-memory 2g --executor-cores 3 --num-executors 4 --queue yarn --supervise -v -c spark.a=x=y
    --archives=local:///z.tgz#z"""
SIZES = {"SPARK_DRIVER_MEMORY": "3g", "SPARK_EXECUTOR_MEMORY": "5g", "SPARK_EXECUTOR_CORES": "2"}
KERBEROS = [
    "--principal",
    "etl@EXAMPLE.COM",
    "--keytab",
    "local:///etl.keytab",
    "-c",
    K + "kerberos.krb5.path=krb5.conf",
]
# Each has the command line and the environment.
CASES = {
    "plain": (JAR, {}),
    "flags": ([*FLAGS.split(), *JAR, "--name", "a b", "--"], {}),
    "defaults": (
        ["-c", "spark.b=flag", *as_flags(TEMPLATES | CHOICE), "--py-files", "local:///l.zip", "local:///job.py"],
        SIZES | {"SPARK_CONF_DIR": "conf", "PYSPARK_PYTHON": "./env/bin/python", "SPARK_USER": "alice"},
    ),
    "own file": (
        ["--properties-file", "own.conf", *as_flags(TEMPLATES), "local:///job.R"],
        SIZES | {"SPARK_CONF_DIR": "conf", "HADOOP_USER_NAME": "bob"},
    ),
    "both files": (["--properties-file", "own.conf", "--load-spark-defaults", *JAR], {"SPARK_CONF_DIR": "conf"}),
    "hadoop": ([*KERBEROS, *JAR], {"HADOOP_CONF_DIR": "hadoop"}),
}
# Spark 3.5 lacks --load-spark-defaults.
RUNS = [f"{version} {case}" for version in RELEASES for case in CASES if (version, case) != ("3.5.5", "both files")]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize("run", slow_but(RUNS, "4.1.2 defaults"))
def test_the_job_gets_the_same(cluster, run):
    version, case = run.split(" ", 1)
    words, variables = CASES[case]
    with Site(cluster) as reference:
        place = as_flags(BASE | {K + "namespace": reference.namespace})
        spark_submit(version, cluster.api.cluster["server"], *place, *words, variables=variables)
        theirs = what_the_job_gets(reference)
    for api in APIS:
        with Site(cluster, BOTH) as site:
            place = as_flags(BASE | {K + "namespace": site.namespace})
            run_alone([binary(), "submit", "--api", api, "--spark-version", version, *place, *words], variables)
            found = differences(what_the_job_gets(site), theirs)
        wanted = documented_differences(api, version, names_a_user=case in ("flags", "defaults", "own file"))
        if case == "hadoop":  # One ConfigMap has all the submitted files.
            wanted["files./opt/hadoop/conf/krb5.conf"] = (FILES["krb5.conf"], None)
        assert found == wanted, api


@pytest.mark.parametrize("version", RELEASES)
def test_every_flag_of_spark_submit_is_taken(version):
    [launcher] = jars(version).glob("spark-launcher_*.jar")
    fields = jdk("javap", "-p", "-constants", "-cp", launcher, "org.apache.spark.launcher.SparkSubmitOptionParser")
    flags = set(re.findall(r'"(--[a-z-]+)"', fields))
    assert len(flags) > 30
    assert flags - set(run_alone([binary(), "submit", "--help"], {}).split()) == set()
