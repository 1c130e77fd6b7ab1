"""The tries of an Airflow task. Each test creates and reads what SparkKubernetesOperator does."""

import pytest

from e2e.support.kubeflow import KubeflowSite, message
from e2e.support.schemas import pruning_crds

ONE_AT_A_TIME = {"queue.maxRunning": "1"}
RETRIES = {"type": "OnFailure", "onFailureRetries": 2, "onSubmissionFailureRetries": 2, "onFailureRetryInterval": 1}


def add_try(site, number, task="load", **spec):
    labels = {"dag_id": "etl", "task_id": task, "run_id": "manual__2026-01-01", "try_number": str(number)}
    driver = {"labels": labels | spec.pop("labels", {})} | spec.pop("driver", {})
    site.add(name := f"{task}-{number}{spec.pop('suffix', '')}", driver=driver, **spec)
    return name


def says(site, name, text):
    return site.apps.wait(site.namespace, name, lambda app: text in message(app), text)


@pytest.mark.parametrize("obstacle", ["queue", pytest.param("quota", marks=pytest.mark.slow)])
def test_a_time_out_a_retry_and_then_room_run_the_job_once(cluster, obstacle):
    with KubeflowSite(cluster, ONE_AT_A_TIME if obstacle == "queue" else {}) as site:
        blocker = site.runs()
        if obstacle == "quota":
            site.create("resourcequotas", {"metadata": {"name": "one"}, "spec": {"hard": {"pods": "1"}}})
        says(site, first := add_try(site, 1, restartPolicy=RETRIES), obstacle)
        says(site, second := add_try(site, 2, restartPolicy=RETRIES), obstacle)
        site.kubelet.finish(blocker)
        site.kubelet.finish(site.pod(name=f"{second}-driver"))
        site.enters("COMPLETED", second)
        assert (
            message(site.enters("FAILED", first))
            == f"A later try of the same task, {second}, replaces this application."
        )
        assert site.states(first) == ["SUBMITTED", "FAILED"]
        assert site.requests_when_settled() == []
        assert site.launches()[0] == ["job", second]


def test_other_tasks_and_other_indexes_of_a_mapped_task_are_left_alone(kubeflow):
    names = [
        add_try(kubeflow, 1, suspend=True),
        add_try(kubeflow, 2, task="other", suspend=True),
        add_try(kubeflow, 2, labels={"map_index": "3"}, suffix="-mapped", suspend=True),
    ]
    for name in names:
        kubeflow.edit(name=name, suspend=False)
        kubeflow.pod(name=f"{name}-driver")


@pytest.mark.parametrize("code", [0, 1])
def test_a_try_that_came_just_after_a_launch_runs_only_if_that_fails(kubeflow, code):
    driver = kubeflow.submitted(name=(first := add_try(kubeflow, 1, restartPolicy=RETRIES)))
    says(kubeflow, second := add_try(kubeflow, 2), f"Waiting for an earlier try of the same task, {first},")
    kubeflow.kubelet.finish(driver, code)
    if code == 0:
        assert "has succeeded meanwhile" in message(kubeflow.enters("FAILED", second))
    else:
        kubeflow.pod(name=f"{second}-driver")
        assert "replaces this application" in message(kubeflow.enters("FAILED", first))
    assert kubeflow.launches()[0] == ([first, second] if code else [first])


def test_the_time_out_fails_what_waits_with_the_reason_also_on_upstreams_crd(cluster):
    settings = ONE_AT_A_TIME | {"kubeflow.airflow.startupTimeoutSeconds": "2"}
    with pruning_crds(cluster, "kubeflow"), KubeflowSite(cluster, settings) as site:
        site.submitted(name=(pending := add_try(site, 1, task="pending", restartPolicy=RETRIES)))
        assert "no driver started within 2s" in message(site.enters("FAILED", pending))
        site.runs()
        said = message(site.enters("FAILED", queued := add_try(site, 1, restartPolicy=RETRIES)))
        assert said.startswith("Its task has stopped waiting: no driver started within 2s. The application is queued")
        assert site.states(queued) == ["SUBMITTED", "FAILED"]
        assert site.states()[-1] == "RUNNING"
        assert site.launches()[0] == [pending, "job"]


def test_the_first_state_that_a_poll_meets_for_a_bad_spec_is_failed(kubeflow):
    assert "spec.mode" in message(kubeflow.enters("FAILED", name := add_try(kubeflow, 1, mode="client")))
    assert kubeflow.states(name) == ["FAILED"]


def test_a_success_whose_sidecars_are_stopped_leaves_a_pod_that_succeeded(cluster):
    with KubeflowSite(cluster, {"reconciler.sidecarGraceSeconds": "0"}) as site:
        name = add_try(site, 1, driver={"sidecars": [{"name": "proxy", "image": "proxy"}]})
        site.kubelet.start(driver := site.submitted(name=name))
        site.kubelet.finish(driver, only="spark-kubernetes-driver")
        pod = cluster.pods.wait(
            site.namespace, f"{name}-driver", lambda pod: pod["status"]["phase"] == "Succeeded", "its end"
        )
        assert "activeDeadlineSeconds" not in pod["spec"]
