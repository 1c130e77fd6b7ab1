"""The objects that a manifest asks for beside its driver: Ingresses, routes and Volcano's PodGroup."""

import pytest

from e2e.support.applications import history
from e2e.support.stand_ins import serving

pytestmark = pytest.mark.sanitized

SERVICE = {"serviceMetadata": {"name": "ui"}, "serviceSpec": {"ports": [{"port": 80, "targetPort": 4040}]}}
GATEWAY = {"parentRefs": [{"name": "gateway"}]}
HTTP_ROUTE = SERVICE | {"httpRouteMetadata": {"name": "web"}, "httpRouteSpec": GATEWAY}
GRPC_ROUTE = SERVICE | {"grpcRouteMetadata": {"name": "rpc"}, "grpcRouteSpec": GATEWAY}


def test_an_ingress_without_rules_keeps_its_class_and_tls(site):
    spec = {"ingressClassName": "edge", "tls": [{"hosts": ["ui.example.com"], "secretName": "tls"}]}
    driver = site.running(driverServiceIngressList=[SERVICE | {"ingressMetadata": {"name": "ui"}, "ingressSpec": spec}])
    backend = {"service": {"name": "ui", "port": {"number": 80}}}
    rule = {"http": {"paths": [{"path": "/", "pathType": "ImplementationSpecific", "backend": backend}]}}
    assert site.api.find(site.path("ingresses", "ui"))["spec"] == spec | {"rules": [rule]}
    assert site.api.find(site.path("services", "ui"))["spec"]["selector"] == driver["metadata"]["labels"]
    site.kubelet.finish(driver)
    site.ends()
    assert site.objects() == set()


def test_objects_with_fixed_names_are_made_anew_for_each_attempt(site):
    driver = site.running(
        driverServiceIngressList=[SERVICE | {"ingressMetadata": {"name": "ui"}}],
        configMapSpecs=[{"name": "extra", "labels": {"a": "b"}, "data": {"c": "d"}}],
        applicationTolerations={"restartConfig": {"restartPolicy": "Always", "restartBackoffMillis": 0}},
    )
    site.kubelet.finish(driver)
    site.driver("job-1-driver")
    assert site.api.find(site.path("services", "ui"))["spec"]["selector"]["spark-app-selector"] == "job-1"
    extra = site.api.find(site.path("configmaps", "extra"))
    assert (extra["data"], extra["metadata"]["labels"]["a"]) == ({"c": "d"}, "b")


def test_routes_wait_for_the_gateway_crds_and_may_share_a_service(site):
    site.submit(driverHttpRouteList=[HTTP_ROUTE], driverGrpcRouteList=[GRPC_ROUTE])
    message = site.waits_for("CrdNotInstalled")["status"]["currentState"]["message"]
    assert "gateway.networking.k8s.io/v1 HTTPRoute; is its CRD installed?" in message
    with serving(site, {"httproutes": "HTTPRoute", "grpcroutes": "GRPCRoute"}):
        driver = site.driver()
        backends = [{"group": "", "kind": "Service", "name": "ui", "port": 80}]
        assert site.api.find(site.path("grpcroutes", "rpc"))["spec"] == GATEWAY | {"rules": [{"backendRefs": backends}]}
        assert site.api.find(site.path("httproutes", "web"))["spec"]["rules"][0]["backendRefs"] == backends
        site.kubelet.finish(driver)
        site.ends()
        assert site.api.find(site.path("httproutes", "web")) is site.api.find(site.path("grpcroutes", "rpc")) is None


@pytest.mark.parametrize("obstacle", ["no CRD", "no rights"])
def test_a_route_that_can_never_be_made_ends_cleanly(site, obstacle):
    site.proxy.refuse = lambda request: 403 if obstacle == "no rights" and "httproutes" in request.target else None
    limit = {"applicationTimeoutConfig": {"driverStartTimeoutMillis": 100}}
    site.submit(driverHttpRouteList=[HTTP_ROUTE], applicationTolerations=limit)
    assert history(site.ends()) == ["Submitted", "SchedulingFailure", "ResourceReleased"]
    assert site.objects() == set()


def test_a_route_without_a_parent_fails(site):
    site.submit(driverGrpcRouteList=[GRPC_ROUTE | {"grpcRouteSpec": {}}])
    failure = site.reaches("Failed")["status"]["stateTransitionHistory"]["1"]
    assert failure["message"] == "spec.driverGrpcRouteList[0].grpcRouteSpec.parentRefs: is required"


def test_volcanos_step_is_built_in(site):
    with serving(site, {"podgroups": "PodGroup"}):
        driver = site.running(
            conf={
                "spark.kubernetes.driver.pod.featureSteps": "org.apache.spark.deploy.k8s.features.VolcanoFeatureStep",
                "spark.kubernetes.scheduler.volcano.podGroupTemplateJson": '{"spec": {"minMember": 1, "queue": "etl"}}',
            }
        )
        group = site.path("podgroups", driver["metadata"]["annotations"]["scheduling.k8s.io/group-name"])
        assert site.api.find(group)["spec"] == {"minMember": 1, "queue": "etl"}
        site.kubelet.finish(driver)
        site.ends()
        assert site.api.find(group) is None
