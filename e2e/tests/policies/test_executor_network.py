"""Who may reach an application's executors, and by which address they reach their driver."""

import pytest

from e2e.support.applications import application
from e2e.support.both_apis import APIS, BOTH, Jobs, has_succeeded
from e2e.support.harness import Site
from e2e.support.kubeflow import application as kubeflows_application
from e2e.support.rendering import Rendering

pytestmark = pytest.mark.sanitized

K = "spark.kubernetes."
POLICIES = "networkpolicies"
ISOLATING = BOTH | {"executorNetworkPolicy.enabled": "true"}


def of_version(version, conf=None):
    return Rendering(application("job", conf, runtimeVersions={"sparkVersion": version}))


def policies(site):
    return site.api.call("GET", site.path(POLICIES, ""))["items"]


def test_without_the_setting_only_apaches_api_from_spark_4_2_has_a_policy():
    excluded = {K + "driver.pod.excludedFeatureSteps": "org.apache.spark.deploy.k8s.features.NetworkPolicyFeatureStep"}
    made = of_version("4.1.2"), of_version("4.2.0"), of_version("4.2.0", excluded)
    assert [len(each.of_kind("NetworkPolicy")) for each in made] == [0, 1, 0]
    assert Rendering(kubeflows_application("job", sparkVersion="4.2.0")).of_kind("NetworkPolicy") == []


@pytest.mark.parametrize("api", APIS)
def test_each_attempt_has_its_own_policy(cluster, api):
    with Site(cluster, ISOLATING) as site:
        jobs = Jobs(site, api)
        jobs.add(retries=1)
        for attempt in (0, 1):
            driver = jobs.driver(attempt=attempt)
            own = {"spark-app-selector": driver["metadata"]["labels"]["spark-app-selector"]}
            (policy,) = policies(site)
            assert policy["metadata"]["ownerReferences"] == driver["metadata"]["ownerReferences"]
            assert policy["spec"] == {
                "podSelector": {"matchLabels": own | {"spark-role": "executor"}},
                "ingress": [{"from": [{"podSelector": {"matchLabels": own}}]}],
                "policyTypes": ["Ingress"],
            }
            site.kubelet.finish(driver, 1 - attempt)
        assert has_succeeded(jobs.ends())
        # Kubeflow's API keeps a finished driver with its objects.
        assert len(policies(site)) == (0 if jobs.is_apache else 1)


@pytest.mark.parametrize("api", APIS)
def test_without_the_right_the_job_runs_and_says_so(cluster, api):
    with Site(cluster, ISOLATING) as site:
        site.proxy.refuse = lambda request: (
            403 if f"/namespaces/{site.namespace}/{POLICIES}" in request.target else None
        )
        jobs = Jobs(site, api)
        jobs.add()
        event = site.event("DriverRequested" if jobs.is_apache else "SpecWarning")
        assert "the executors run without their NetworkPolicy" in event["message"]
        site.kubelet.finish(jobs.driver())
        assert has_succeeded(jobs.ends())


@pytest.mark.parametrize(
    ("version", "conf", "uses_pod_ip", "warns"),
    [
        ("4.1.2", {K + "driver.service.ipFamilies": "IPv4"}, "true", False),
        ("4.1.2", {K + "driver.service.ipFamilies": "IPv6"}, "false", False),
        ("4.2.0", {K + "driver.service.ipFamilyPolicy": "PreferDualStack"}, "false", False),
        ("4.3.0", {K + "driver.service.ipFamilies": "IPv6"}, "true", False),
        ("4.1.2", {K + "driver.service.ipFamilies": "IPv6", K + "executor.useDriverPodIP": "true"}, "true", True),
    ],
)
def test_on_ipv6_executors_go_through_the_service(version, conf, uses_pod_ip, warns):
    made = of_version(version, conf)
    assert (made.conf[K + "executor.useDriverPodIP"], len(made.warnings)) == (uses_pod_ip, warns)
