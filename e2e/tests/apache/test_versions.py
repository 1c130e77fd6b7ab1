"""Versions of Spark, of the API and of the CRDs, side by side under one operator."""

from e2e.support.api import until
from e2e.support.applications import SUCCESS, application, history, spark_cluster
from e2e.support.harness import Site
from e2e.support.schemas import crds, installed, without_additions
from e2e.support.spark_clusters import SparkCluster


def test_any_spark_version_gets_the_objects_of_the_nearest_known(site):
    want = {"2.4.4": 3, "3.1.1": 3, "v3_5_5": 3, "4.0.1": 4, "4.1.2": 4, "9.0.0": 4, "nightly build!": 4}
    for number, version in enumerate(want):
        site.submit(f"job{number}", runtimeVersions={"sparkVersion": version})
    for number, (version, ports) in enumerate(want.items()):
        message = site.reaches("DriverRequested", f"job{number}")["status"]["currentState"]["message"]
        assert ("sparkVersion: Spark before 3.0" in message) == (version == "2.4.4")
        assert len(site.driver(f"job{number}-0-driver")["spec"]["containers"][0]["ports"]) == ports, version


def test_v1beta1_is_served_for_both_kinds(site):
    for item in (application("job"), spark_cluster("c")):
        target = f"/apis/spark.apache.org/v1beta1/namespaces/{site.namespace}/{item['kind'].lower()}s"
        site.api.call("POST", target, item | {"apiVersion": "spark.apache.org/v1beta1"})
        name = f"{target}/{item['metadata']['name']}"
        assert until(lambda name=name: history(site.api.find(name)), "a status")[0] == "Submitted"
    site.kubelet.finish(site.driver())
    assert site.ends()["status"]["outcome"] == "Succeeded"


def test_a_schema_that_prunes_our_additions_causes_no_extra_writes(cluster):
    with installed(cluster, [without_additions(crd) for crd in crds("apache")]), Site(cluster) as site:
        site.kubelet.finish(site.running())
        assert history(site.ends()) == SUCCESS
        assert len(site.proxy.writes()) == 12
        assert 'unknown field \\"status.conditions\\"' in site.operator.log()
        assert history(SparkCluster(site).healthy()) == ["Submitted", "RunningHealthy"]
        assert site.requests_when_settled() == []
