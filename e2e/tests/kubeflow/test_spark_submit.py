"""The options that Kubeflow's operator gives spark-submit, through the real one and through us."""

import pytest

from e2e.cluster import image
from e2e.support.kubeflow import KubeflowSite
from e2e.support.kubelet import SIMULATED
from e2e.support.marks import slow_but
from e2e.support.spark_submit import read_properties, spark_submit

K = "spark.kubernetes."
DEPS = {"jars": ["local:///a.jar"], "files": ["local:///f"], "archives": ["local:///z.tgz#z"]}
OPTIONS = ["--jars", "local:///a.jar", "--files", "local:///f", "--archives", "local:///z.tgz#z"]
CASES = {
    "jvm": (
        {"mainClass": "a.Main", "mainApplicationFile": "local:///main.jar", "arguments": ["1"], "deps": DEPS},
        [*OPTIONS, "--class", "a.Main", "local:///main.jar", "1"],
    ),
    "python": (
        {"mainClass": None, "mainApplicationFile": "local:///job.py", "deps": DEPS | {"pyFiles": ["local:///l.zip"]}},
        [*OPTIONS, "--py-files", "local:///l.zip", "local:///job.py"],
    ),
}
OF_ONE_SUBMISSION = ("spark.app.id", "spark.app.submitTime", "spark.driver.host", "spark.master", K + "namespace")


def launched(site):
    driver = site.pod()
    (container,) = driver["spec"]["containers"]
    properties = read_properties(site.mounted(driver, "spark-conf-volume-driver", "spark.properties"))
    left_out = (*OF_ONE_SUBMISSION, K + "submission.waitAppCompletion")
    return {key: value for key, value in properties.items() if value and key not in left_out}, container


@pytest.mark.parametrize("case", slow_but(CASES, "jvm"))
def test_the_driver_gets_all_that_spark_submit_would_give_it(cluster, kubeflow, case):
    spec, words = CASES[case]
    kubeflow.add(**spec)
    conf = {
        K + "container.image": image.SPARK,
        K + "authenticate.driver.serviceAccountName": "spark",
        K + "driver.pod.name": "job-driver",
        K + "scheduler.name": SIMULATED,
        K + "submission.waitAppCompletion": "false",
    }
    with KubeflowSite(cluster) as other:
        master = ["--master", f"k8s://{cluster.api.cluster['server']}", "--name", "job"]
        spark_submit("4.1.2", conf | {K + "namespace": other.namespace}, *master, *words)
        (theirs, their_container), (ours, our_container) = launched(other), launched(kubeflow)
    assert {key: ours.get(key) for key in theirs} == theirs
    for part in ("args", "resources", "ports"):
        assert our_container[part] == their_container[part]
