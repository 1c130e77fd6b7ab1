"""The options that Kubeflow's operator gives spark-submit, through the real one and through us."""

import pytest

from e2e.cluster import image
from e2e.support.drivers import K, differences, documented_differences, what_the_job_gets
from e2e.support.kubeflow import KubeflowSite
from e2e.support.kubelet import SIMULATED
from e2e.support.spark_submit import as_flags, spark_submit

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


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_driver_gets_what_spark_submit_would_give_it(cluster, kubeflow, case):
    spec, words = CASES[case]
    kubeflow.add(**spec)
    kubeflow.pod()
    with KubeflowSite(cluster) as other:
        conf = {
            "spark.executor.instances": "1",  # Kubeflow's webhook writes that into a spec that has none.
            K + "container.image": image.SPARK,
            K + "authenticate.driver.serviceAccountName": "spark",
            K + "scheduler.name": SIMULATED,
            K + "namespace": other.namespace,
        }
        spark_submit("4.1.2", cluster.api.cluster["server"], "--name", "job", *as_flags(conf), *words)
        found = differences(what_the_job_gets(kubeflow), what_the_job_gets(other))
    assert found == documented_differences("kubeflow", "4.1.2", names_a_user=False)
