"""status.usage against the lifetimes of real pods."""

import pytest

from e2e.cluster import image
from e2e.support.api import until
from e2e.support.both_apis import APIS, Jobs, has_succeeded
from e2e.support.harness import Site
from e2e.support.lifetimes import Lifetimes
from e2e.support.plugin import spark
from e2e.support.real_examples import SMALL_JOB

pytestmark = [pytest.mark.real_pods, pytest.mark.slow]

SPARK_PI = ["--class=org.apache.spark.examples.SparkPi", "local:///opt/spark/examples/jars/spark-examples.jar", "2"]


@pytest.mark.parametrize("api", APIS)
def test_a_short_jobs_usage_is_within_5_percent_of_what_its_pods_reserved(cluster, api):
    with Site(cluster, {"apis": api}) as site:
        lifetimes = Lifetimes(site.api, site.namespace)
        flags = ["--api", api, "--name", "job", "--wait=false", "--image", image.SPARK, *SMALL_JOB]
        submitted = spark(site.namespace, "submit", "--service-account=spark", *flags, *SPARK_PI)
        assert submitted.code == 0, submitted.err
        status = Jobs(site, api).ends()
        assert has_succeeded(status)
        until(lambda: all(each.ended < float("inf") for each in lifetimes.pods), "every pod to end")
        usage, real = status["usage"], lifetimes.reserved()
        print(usage, real, lifetimes.pods)
        assert {key: usage[key] for key in real} == pytest.approx(real, rel=0.05)
        assert usage["executors"] == pytest.approx(lifetimes.reserved(only_executors=True), rel=0.05)
        assert usage["maxExecutors"] == 1
