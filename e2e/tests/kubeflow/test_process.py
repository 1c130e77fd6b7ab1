"""Running the operator as Kubeflow's is run: its flags, its metrics, and taking our finalizers off."""

import re

import pytest

from e2e.cluster.processes import run
from e2e.support.api import KUBEFLOW_APPLICATIONS, until
from e2e.support.applications import sentinel
from e2e.support.kubeflow import KubeflowSite, application
from e2e.support.operator_process import binary
from e2e.support.probes import fetch, metric, port_of

pytestmark = pytest.mark.sanitized

CHART_FLAGS = [
    "--zap-log-level=info",
    "--zap-encoder=console",
    "--controller-threads=10",
    "--enable-ui-service=false",
    "--enable-metrics=true",
    "--metrics-endpoint=/metrics",
    "--metrics-prefix=team-",
    "--metrics-labels=app-type,namespace",
    "--metrics-job-start-latency-buckets=30,60",
    "--leader-election=false",
    "--workqueue-ratelimiter-bucket-qps=50",
    "--workqueue-ratelimiter-max-delay=6h",
    "--driver-pod-creation-grace-period=10s",
    "--max-tracked-executor-per-app=1000",
    "--kube-api-qps=200",
    "--kube-api-burst=300",
    "--scheduled-spark-application-timestamp-precision=nanos",
    "--feature-gates=PartialRestart=false,LoadSparkDefaults=false",
    "--ingress-class-name=",
]


def test_the_flags_of_its_chart_work_and_its_metrics_have_their_names(kubeflow):
    kubeflow.operator.stop()
    kubeflow.operator.start(*CHART_FLAGS, f"--namespaces={kubeflow.namespace}")
    port = port_of(kubeflow.operator, "metrics")

    def series():
        labels = re.escape(f'{{app_type="etl",namespace="{kubeflow.namespace}"}}')
        return dict(re.findall(rf"^team_spark_(\w+){labels} (\S+)$", fetch("127.0.0.1", port, "/metrics")[1], re.M))

    item = application("job")
    item["metadata"]["labels"] = {"app_type": "etl"}
    kubeflow.create(KUBEFLOW_APPLICATIONS, item)
    kubeflow.kubelet.start(driver := kubeflow.submitted())
    executors = [kubeflow.add_executor(driver, number) for number in (1, 2)]
    until(lambda: series().get("executor_running_count") == "2", "two executors")
    assert series()["application_running_count"] == "1"
    for pod, code in zip([*executors, driver], (0, 1, 0), strict=True):
        kubeflow.kubelet.finish(pod, code)
    assert "webUIServiceName" not in kubeflow.enters("COMPLETED")["status"]["driverInfo"]
    until(lambda: series()["application_success_count"] == "1", "the count")
    ones = ["count", "submit_count", "success_execution_time_seconds_count"]
    ones += [f"{stage}_latency_seconds{kind}_count" for stage in ("submit", "start") for kind in ("", "_histogram")]
    wanted = {f"application_{name}": "1" for name in ones} | {
        "executor_success_count": "1",
        "executor_failure_count": "1",
    }
    zeros = ["application_running_count", "application_failure_count", "application_failed_submission_count"]
    assert series().items() >= (wanted | dict.fromkeys(zeros, "0")).items()
    text = fetch("127.0.0.1", port, "/metrics")[1]
    assert 'workqueue_depth{controller="spark-application-controller",name="spark-application-controller"} ' in text
    assert 'spark_operator_kubeflow_applications{state="COMPLETED"} 1' in text
    assert "flag=--workqueue-ratelimiter-max-delay" in kubeflow.operator.log()


def test_only_the_chosen_api_is_touched(site):
    site.create(KUBEFLOW_APPLICATIONS, application("job"))
    site.running()
    assert not any("sparkoperator.k8s.io" in each.target for each in site.proxy.requests + site.proxy.watches)


def test_a_sentinel_is_touched_and_never_launched(cluster):
    with KubeflowSite(cluster, {"health.sentinelResourceReconciliationDelaySeconds": "1"}) as site:
        site.create(KUBEFLOW_APPLICATIONS, sentinel(application("job", image=None, sparkConf=None)))
        until(lambda: metric(site.operator, "sentinel_round_trip_seconds_count") >= 1, "a round trip")
        assert (site.states(), site.objects()) == ([], set())
        assert not any("spark.apache.org" in each.target for each in site.proxy.requests)


def test_release_frees_a_running_application(kubeflow):
    kubeflow.runs()
    kubeflow.operator.stop()
    assert run(binary(), "release", "-n", kubeflow.namespace).endswith(": 2\n")
    assert [item["metadata"].get("finalizers") for item in (kubeflow.get(), kubeflow.get("pods", "job-driver"))] == [
        None
    ] * 2
