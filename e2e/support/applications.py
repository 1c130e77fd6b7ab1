"""Making SparkApplications and SparkClusters, and reading their status."""

from typing import Any

from e2e.cluster import image
from e2e.support.api import Object
from e2e.support.kubelet import SIMULATED

STARTED = ["Submitted", "DriverRequested", "DriverStarted", "DriverReady", "RunningHealthy"]
ENDED = ("ResourceReleased", "TerminatedWithoutReleaseResources")
SUCCESS = [*STARTED, "Succeeded", "ResourceReleased"]


def application(name: str, conf: dict[str, str] | None = None, **spec: Any) -> Object:
    """Its pods are left to the simulated kubelet, unless `conf` names another scheduler."""
    return {
        "apiVersion": "spark.apache.org/v1",
        "kind": "SparkApplication",
        "metadata": {"name": name},
        "spec": {
            "runtimeVersions": {"sparkVersion": "4.1.2"},
            "mainClass": "org.apache.spark.examples.SparkPi",
            "jars": "local:///opt/spark/examples/jars/spark-examples.jar",
            "sparkConf": {
                "spark.kubernetes.container.image": image.SPARK,
                "spark.kubernetes.authenticate.driver.serviceAccountName": "spark",
                "spark.kubernetes.scheduler.name": SIMULATED,
                **(conf or {}),
            },
            **spec,
        },
    }


def spark_cluster(
    name: str, workers: tuple[int, int, int] = (1, 1, 1), conf: dict[str, str] | None = None, **spec: Any
) -> Object:
    """`workers` is the initial, least and greatest number. Its pods are simulated as an application's are."""
    return {
        "apiVersion": "spark.apache.org/v1",
        "kind": "SparkCluster",
        "metadata": {"name": name},
        "spec": {
            "runtimeVersions": {"sparkVersion": "4.1.2"},
            "clusterTolerations": sized(*workers),
            "sparkConf": {
                "spark.kubernetes.container.image": image.SPARK,
                "spark.kubernetes.scheduler.name": SIMULATED,
                **(conf or {}),
            },
            **spec,
        },
    }


def sentinel(resource: Object) -> Object:
    return resource | {"metadata": resource["metadata"] | {"labels": {"spark.operator/sentinel": "true"}}}


def sized(initial: int, least: int, most: int) -> Object:
    return {"instanceConfig": {"initWorkers": initial, "minWorkers": least, "maxWorkers": most}}


def entries(status: Object) -> list[tuple[int, Object]]:
    """The previous attempt's history and the current one, in order."""
    previous = status.get("previousAttemptSummary", {}).get("stateTransitionHistory", {})
    both = previous | status.get("stateTransitionHistory", {})
    return sorted(((int(key), entry) for key, entry in both.items()), key=lambda pair: pair[0])


def history(app: Object) -> list[str]:
    return [entry["currentStateSummary"] for _, entry in entries(app.get("status", {}))]


def state(app: Object) -> str:
    return str(app.get("status", {}).get("currentState", {}).get("currentStateSummary", ""))


def has_ended(app: Object) -> bool:
    return state(app) in ENDED


def succeeded(app: Object) -> bool:
    """From the history, which Apache's CRD keeps too."""
    return [name for name in history(app) if name not in ENDED][-1:] == ["Succeeded"]
