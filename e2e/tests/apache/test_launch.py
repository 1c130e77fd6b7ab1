"""Creating the driver, and all that can get in the way."""

import pytest

from e2e.support.api import ApiError, until
from e2e.support.applications import SUCCESS, application, history
from e2e.support.harness import Site

pytestmark = pytest.mark.sanitized

REFUSED = ["Submitted", "SchedulingFailure", "ResourceReleased"]


def ending(app):
    return app["status"]["stateTransitionHistory"]["1"]["message"]


def add_quota(site, hard):
    site.create("resourcequotas", {"metadata": {"name": "quota"}, "spec": {"hard": hard}})
    until(lambda: site.api.find(site.path("resourcequotas", "quota"))["status"].get("used"), "the quota to be counted")


def test_the_finalizer_comes_first_and_the_pod_last(site):
    uid = site.submit(configMapSpecs=[{"name": "extra", "data": {"a": "b"}}])["metadata"]["uid"]
    site.reaches("DriverRequested")
    order = [request.target.partition("?")[0].rpartition("/")[2] for request in site.proxy.writes()]
    assert order == ["job", "configmaps", "services", "configmaps", "pods", "status"]
    for item in site.objects():
        (owner,) = site.api.find(site.path(*item.split("/")))["metadata"]["ownerReferences"]
        assert (owner["uid"], owner["controller"]) == (uid, True)


@pytest.mark.parametrize("name", ["1st", "with.dots", "abcdefgh." + "x" * 244], ids=["digit", "dots", "longest"])
def test_every_legal_name_runs(site, name):
    site.submit(name)
    site.reaches("DriverRequested", name)
    (pod,) = (item for item in site.objects() if item.startswith("pods/"))
    site.kubelet.finish(site.driver(pod.removeprefix("pods/")))
    assert site.ends(name)["status"]["outcome"] == "Succeeded"
    assert site.objects() == set()


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"conf": {"spark.driver.memory": "lots"}}, "spec.sparkConf[spark.driver.memory]"),
        ({"jars": "/etc/passwd"}, "spec.jars"),
        ({"driverSpec": {"podTemplateSpec": {"spec": {"volumes": "x"}}}}, "podTemplateSpec.spec.volumes"),
        ({"driverSpec": {"podTemplateSpec": {"metadata": {"namespace": "kube-system"}}}}, "metadata.namespace"),
        ({"driverSpec": {"podTemplateSpec": {"spec": {"hostPID": "yes"}}}}, "spec.hostPID"),
        ({"conf": {"spark.kubernetes.driver.podTemplateFile": "/etc/passwd"}}, "put the template in spec.driverSpec"),
        (
            {"conf": {"spark.kubernetes.executor.podTemplateFile": "s3a://b/t.yaml"}},
            "podTemplateFile]: would be fetched",
        ),
        ({"conf": {"spark.kubernetes.driver.pod.featureSteps": "my.Step"}}, "featureSteps]: my.Step needs JVM code"),
        ({"configMapSpecs": [{"name": "../Bad"}]}, "spec.configMapSpecs[0].name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_spec_gets_one_entry_that_names_the_field(site, spec, field):
    site.submit(**spec)
    app = site.ends()
    assert history(app) == REFUSED
    assert field in ending(app)
    assert site.objects() == set()
    site.kubectl("delete", "sparkapp/job")


def test_another_namespace_in_a_property_is_replaced_with_a_warning(site):
    site.submit(conf={"spark.kubernetes.namespace": "kube-system"})
    site.driver()
    warning = f"spec.sparkConf[spark.kubernetes.namespace]: is replaced with {site.namespace}"
    assert warning in site.event("DriverRequested")["message"]


def test_client_mode_fails_beside_a_healthy_application(site):
    site.submit("bad", deploymentMode="ClientMode")
    site.kubelet.finish(site.running())
    assert history(site.ends()) == SUCCESS
    assert history(site.ends("bad")) == ["Submitted", "Failed", "ResourceReleased"]


def test_a_typo_in_a_template_shows_in_status(site):
    site.submit(driverSpec={"podTemplateSpec": {"spec": {"nodeSelecter": {"a": "b"}}}})
    assert 'unknown field "spec.nodeSelecter"' in ending(site.reaches("DriverRequested"))
    site.submit("other", executorSpec={"podTemplateSpec": {"spec": {"nodeSelecter": {"a": "b"}}}})
    assert 'did you mean "nodeSelector"' in ending(site.reaches("DriverRequested", "other"))


@pytest.mark.parametrize(
    ("kind", "item"),
    [
        ("configmaps", {"metadata": {"name": "job-0-spark-drv-conf-map"}}),
        (
            "pods",
            {"metadata": {"name": "job-0-driver"}, "spec": {"serviceAccountName": "spark", "schedulerName": "no"}},
        ),
    ],
    ids=["configmap", "pod"],
)
def test_someone_elses_object_is_left_alone_and_waited_for(site, kind, item):
    if kind == "pods":
        item["spec"]["containers"] = [{"name": "theirs", "image": "none"}]
    theirs = site.create(kind, item)["metadata"]
    site.submit()
    assert theirs["name"] in site.waits_for("NameTaken")["status"]["currentState"]["message"]
    assert site.api.find(site.path(kind, theirs["name"]))["metadata"]["resourceVersion"] == theirs["resourceVersion"]
    site.api.call("DELETE", site.path(kind, theirs["name"]))
    assert history(site.reaches("DriverRequested")) == ["Submitted", "DriverRequested"]


def test_giving_up_deletes_only_our_own(site):
    site.create("configmaps", {"metadata": {"name": "job-0-spark-drv-conf-map"}})
    site.submit(applicationTolerations={"applicationTimeoutConfig": {"driverStartTimeoutMillis": 100}})
    assert history(site.ends()) == REFUSED
    assert site.objects() == {"configmaps/job-0-spark-drv-conf-map"}


def test_a_full_quota_is_waited_out_across_a_restart_and_an_edit(site):
    add_quota(site, {"pods": "0", "services": "1"})
    site.submit()
    site.waits_for("ExceededQuota")
    site.operator.kill()
    site.api.call("PATCH", site.path(), {"spec": {"sparkConf": {"spark.edited": "yes"}}})
    site.api.call("PATCH", site.path("resourcequotas", "quota"), {"spec": {"hard": {"pods": "1", "services": "2"}}})
    site.operator.start()
    assert history(site.reaches("DriverRequested")) == ["Submitted", "DriverRequested"]
    properties = site.api.find(site.path("configmaps", "job-0-spark-drv-conf-map"))["data"]["spark.properties"]
    assert "spark.edited=yes" in properties


def test_a_quota_that_needs_another_spec_fails_at_once(site):
    add_quota(site, {"limits.cpu": "9"})
    site.submit()
    assert "must specify limits.cpu" in ending(site.ends())


def test_a_terminating_namespace_is_given_up_on(site):
    def refuses_new_objects():
        try:
            site.api.call("POST", site.path("configmaps", "") + "?dryRun=All", {"metadata": {"name": "trial"}})
        except ApiError as error:
            return error.code == 403

    site.operator.stop()
    site.create(
        "sparkapplications", application("job") | {"metadata": {"name": "job", "finalizers": ["example.com/x"]}}
    )
    site.api.call("DELETE", f"/api/v1/namespaces/{site.namespace}")
    until(refuses_new_objects, "the namespace to close")
    site.operator.start()
    assert site.ends()["status"]["reason"] in (
        "NamespaceTerminating",
        "Deleted",
    )  # Its turn to be deleted may come first.
    assert sum(request.method == "POST" for request in site.proxy.requests) <= 1


@pytest.mark.parametrize("code", [429, 500, 503])
def test_a_transient_error_is_explained_and_fails_nothing(site, code):
    site.proxy.refuse = lambda request: code if request.method == "POST" else None
    site.submit()
    site.waits_for("ApiServerError")
    site.proxy.refuse = lambda request: None
    assert history(site.reaches("DriverRequested")) == ["Submitted", "DriverRequested"]


def test_a_sentinel_gets_no_status_and_no_children(site):
    labels = {"spark.operator/sentinel": "True"}
    site.create("sparkapplications", application("job") | {"metadata": {"name": "job", "labels": labels}})
    assert all(request.split("?")[0].endswith("/job") for request in site.requests_when_settled()), "only touches"
    assert "status" not in site.api.find(site.path())


def test_remote_files_and_packages_are_left_to_the_driver(site):
    conf = {"spark.jars.packages": "org.example:none:1", "spark.files": "s3a://none/a"}
    site.running(conf, jars="s3a://none/app.jar", files="s3a://none/b")
    lines = site.api.find(site.path("configmaps", "job-0-spark-drv-conf-map"))["data"]["spark.properties"].splitlines()
    assert {r"spark.files=s3a\://none/a,s3a\://none/b", r"spark.jars.packages=org.example\:none\:1"} <= set(lines)


def test_an_excluded_feature_step_is_left_out(site):
    step = "org.apache.spark.deploy.k8s.features.DriverServiceFeatureStep"
    site.running({"spark.kubernetes.driver.pod.excludedFeatureSteps": step})
    assert site.objects() == {"pods/job-0-driver", "configmaps/job-0-spark-drv-conf-map"}


def test_only_files_in_the_template_folder_are_read(cluster, tmp_path):
    (tmp_path / "open").mkdir()
    for name in ("open/pod.yaml", "closed.yaml"):
        (tmp_path / name).write_text("kind: Pod\nspec: {hostname: from-file}\n")
    key = "spark.kubernetes.driver.podTemplateFile"
    with Site(cluster, {"templateDirectory": str(tmp_path / "open")}) as site:
        assert site.running({key: f"file://{tmp_path}/open/pod.yaml"})["spec"]["hostname"] == "from-file"
        site.submit("other", {key: f"{tmp_path}/open/../closed.yaml"})
        assert f"podTemplateFile]: must be a file in {tmp_path}/open" in ending(site.ends("other"))


def test_a_warning_outlasts_a_crash_right_after_the_launch(site):
    def crash_at_the_pod(_):
        if crash := "/pods" in site.proxy.writes()[-1].target:
            site.operator.kill()
        return crash

    site.proxy.after_write = crash_at_the_pod
    site.submit(conf={"spark.kubernetes.context": "prod"})
    site.driver()
    with site.proxy.lock:
        site.proxy.after_write = lambda _: False
    site.operator.start()
    assert "context]: has no effect" in ending(site.reaches("DriverRequested"))
