"""SparkConnect, with a simulated kubelet."""

import json

import pytest

from e2e.support.api import CONNECTS, until
from e2e.support.faults import delete_halfway
from e2e.support.kubeflow import LABEL, KubeflowSite, connect

pytestmark = pytest.mark.sanitized

SERVER = "job-server"


def ready(site, number=1):
    site.kubelet.start(server := site.pod(number, SERVER))
    site.shows(lambda status: status["state"] == "Ready", CONNECTS)
    return server


def conf_of(server):
    return dict(word.split("=", 1) for word in server["spec"]["containers"][0]["args"][1::2])


def conditions(status):
    return {each["type"]: each for each in status["conditions"]}


def test_it_gets_a_server_a_service_and_a_status(kubeflow):
    executors = {"spec": {"containers": [{"name": "spark-kubernetes-executor", "image": "own"}]}}
    spec = {
        "sparkConf": {"spark.a": "$(POD_IP) '; touch /x"},
        "hadoopConf": {"fs.a": "1", "spark.hadoop.fs.b": "2"},
        "dynamicAllocation": {"enabled": True, "maxExecutors": 4},
        "server": {"cores": 2, "memory": "2g"},
        "executor": {"instances": 3, "cores": 4, "memory": "5g", "template": executors},
    }
    kubeflow.create(CONNECTS, connect("job", **spec))
    assert kubeflow.shows(bool, CONNECTS)["state"] == "NotReady"
    server = ready(kubeflow)
    wanted = {
        "spark.a": "$$(POD_IP) '; touch /x",
        "spark.hadoop.fs.a": "1",
        "spark.hadoop.fs.b": "2",
        "spark.dynamicAllocation.maxExecutors": "4",
        "spark.driver.cores": "2",
        "spark.driver.memory": "2g",
        "spark.executor.instances": "3",
        "spark.executor.cores": "4",
        "spark.executor.memory": "5g",
        "spark.kubernetes.executor.container.image": "own",
        "spark.kubernetes.executor.podNamePrefix": "job",
    }
    assert conf_of(server).items() >= wanted.items()
    assert server["spec"]["containers"][0]["readinessProbe"]["tcpSocket"] == {"port": 15002}
    assert (
        json.loads(kubeflow.get("configmaps", "job-conf")["data"]["executor-pod-template.yaml"])["spec"]
        == executors["spec"]
    )
    service = kubeflow.get("services", SERVER)["spec"]
    ports = {"driver-rpc": 7078, "blockmanager": 7079, "web-ui": 4040, "spark-connect-server": 15002}
    assert {port["name"]: port["port"] for port in service["ports"]} == ports
    assert service["selector"].items() <= server["metadata"]["labels"].items()
    assert (service["selector"][LABEL + "connect-name"], service["selector"]["spark-role"]) == ("job", "connect-server")

    kubeflow.kubelet.add_executor(server, "job-exec-1")
    kubeflow.kubelet.finish(kubeflow.kubelet.add_executor(server, "job-exec-2"), 1)
    status = kubeflow.shows(lambda status: status.get("executors") == {"running": 1, "failed": 1}, CONNECTS)
    assert status["server"] == {"podName": SERVER, "serviceName": SERVER}
    assert conditions(status)["ServerPodReady"].items() >= {"status": "True", "reason": "ServerPodReady"}.items()
    assert status["startTime"] <= status["lastUpdateTime"]
    assert kubeflow.requests_when_settled() == []


def test_an_edit_replaces_the_server_unless_it_is_of_the_service(kubeflow):
    kubeflow.create(CONNECTS, connect("job"))
    ready(kubeflow)
    address = kubeflow.get("services", SERVER)["spec"]["clusterIP"]
    kubeflow.edit(CONNECTS, server={"service": {"metadata": {"labels": {"a": "b"}}, "spec": {"type": "NodePort"}}})
    until(lambda: kubeflow.get("services", SERVER)["spec"]["type"] == "NodePort", "the edit")
    assert kubeflow.get("services", SERVER)["spec"]["clusterIP"] == address
    kubeflow.edit(CONNECTS, server={"service": {"metadata": {"name": "other"}}})
    kubeflow.shows(lambda status: status["server"]["serviceName"] == "other", CONNECTS)
    assert kubeflow.objects() == {"pods/job-server", "configmaps/job-conf", "services/other"}
    assert "deletionTimestamp" not in kubeflow.get("pods", SERVER)["metadata"]

    kubeflow.edit(CONNECTS, executor={"template": {"metadata": {"labels": {"new": "yes"}}}})
    kubeflow.shows(lambda status: status["state"] == "NotReady", CONNECTS)
    kubeflow.kubelet.stop(kubeflow.pod(1, SERVER, deleted=True))
    ready(kubeflow, 2)
    assert '"new":"yes"' in kubeflow.get("configmaps", "job-conf")["data"]["executor-pod-template.yaml"]


def test_a_deletion_that_a_crash_cut_short_does_not_block_the_replacement(kubeflow):
    kubeflow.create(CONNECTS, connect("job"))
    server = ready(kubeflow)
    kubeflow.operator.kill()
    kubeflow.kubelet.finish(server, 1)
    delete_halfway(kubeflow, SERVER)
    kubeflow.operator.start()
    assert ready(kubeflow, 2)["metadata"]["uid"] != server["metadata"]["uid"]


def test_what_fails_or_is_deleted_comes_back(kubeflow):
    kubeflow.create(CONNECTS, connect("job"))
    kubeflow.kubelet.finish(ready(kubeflow), 137, reason="OOMKilled")
    assert "OOMKilled" in kubeflow.event("ServerFailed")["message"]
    ready(kubeflow, 2)
    kubeflow.api.call("DELETE", kubeflow.path("pods", SERVER), {"gracePeriodSeconds": 0})
    kubeflow.api.call("DELETE", kubeflow.path("services", SERVER))
    ready(kubeflow, 3)
    until(lambda: kubeflow.api.find(kubeflow.path("services", SERVER)), "the Service")


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"image": None}, "spec.image: is required"),
        ({"executor": {"memory": "1.5g"}}, "spec.executor.memory: "),
        ({"sparkConf": {"spark.master": "local"}}, "spec.sparkConf[spark.master]: "),
        ({"dynamicAllocation": {"enabled": True, "minExecutors": 3, "maxExecutors": 2}}, ".minExecutors: "),
        ({"server": {"template": {"spec": {"containers": "none"}}}}, "spec.server.template.spec.containers: "),
        ({"server": {"template": {"spec": {"serviceAccountName": "absent"}}}}, 'serviceaccount "absent" not found'),
    ],
)
def test_what_keeps_the_server_from_being_created_is_in_status(kubeflow, wrong, words):
    kubeflow.create(CONNECTS, connect("job", **wrong))
    status = kubeflow.shows(bool, CONNECTS)
    assert status["state"] == "NotReady"
    assert words in conditions(status)["ServerPodReady"]["message"]
    event = kubeflow.event(conditions(status)["Waiting"]["reason"])
    assert (event["type"], words in event["message"]) == ("Warning", True)


def test_its_sizes_its_jars_and_the_default_account_reach_the_server(cluster):
    sizes = {"coreRequest": "250m", "coreLimit": "2", "gpu": {"name": "example.com/gpu", "quantity": 2}}
    container = {"name": "spark", "resources": {"requests": {"cpu": "1", "memory": "1Gi"}}}
    spec = {
        "sparkConf": {"spark.resources.discoveryPlugin": "a.Plugin", "spark.kubernetes.executor.limit.cores": "9"},
        "deps": {
            "jars": ["/a.jar", "/b.jar"],
            "packages": ["g:a:1"],
            "excludePackages": ["g:x"],
            "repositories": ["r"],
        },
        "server": sizes | {"template": {"spec": {"serviceAccountName": None, "containers": [container]}}},
        "executor": sizes,
    }
    with KubeflowSite(cluster, {"kubeflow.defaultServiceAccount": "spark"}) as site:
        site.create(CONNECTS, connect("job", **spec))
        server = site.pod(name=SERVER)
    assert server["spec"]["serviceAccountName"] == "spark"
    assert server["spec"]["containers"][0]["resources"] == {
        "requests": {"cpu": "250m", "memory": "1Gi", "example.com/gpu": "2"},
        "limits": {"cpu": "2", "example.com/gpu": "2"},
    }
    wanted = {
        "spark.kubernetes.executor.request.cores": "250m",
        "spark.kubernetes.executor.limit.cores": "2",
        "spark.driver.resource.gpu.amount": "2",
        "spark.executor.resource.gpu.amount": "2",
        "spark.executor.resource.gpu.vendor": "example.com",
        "spark.jars": "/a.jar,/b.jar",
        "spark.jars.packages": "g:a:1",
        "spark.jars.excludes": "g:x",
        "spark.jars.repositories": "r",
    }
    assert conf_of(server).items() >= wanted.items()


def test_a_bad_edit_leaves_the_server_running(kubeflow):
    kubeflow.create(CONNECTS, connect("job"))
    ready(kubeflow)
    kubeflow.edit(CONNECTS, server={"memory": "lots"})
    status = kubeflow.shows(lambda status: "Waiting" in conditions(status), CONNECTS)
    assert (status["state"], conditions(status)["Waiting"]["reason"]) == ("Ready", "InvalidSpec")
    assert "deletionTimestamp" not in kubeflow.get("pods", SERVER)["metadata"]
