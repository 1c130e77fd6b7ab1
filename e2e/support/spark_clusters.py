"""A test's handle on one SparkCluster."""

from collections.abc import Callable
from typing import Any

from e2e.support.api import CLUSTERS, Object, until
from e2e.support.applications import history, spark_cluster
from e2e.support.harness import Site

MEMBER_KINDS = ("services", "statefulsets", "networkpolicies", "horizontalpodautoscalers", "poddisruptionbudgets")


class SparkCluster:
    def __init__(
        self, site: Site, name: str = "c", *arguments: Any, labels: dict[str, str] | None = None, **spec: Any
    ) -> None:
        """Creates it from the arguments of `spark_cluster`."""
        self.site, self.name = site, name
        item = spark_cluster(name, *arguments, **spec)
        item["metadata"]["labels"] = labels
        self.uid = site.create(CLUSTERS, item)["metadata"]["uid"]

    def shows(self, condition: Callable[[Object], object], what: str) -> Object:
        """Waits for a version with a status that meets the condition."""
        return self.site.cluster.clusters.wait(
            self.site.namespace, self.name, lambda item: "status" in item and condition(item), what
        )

    def reaches(self, state: str, times: int = 1) -> Object:
        return self.shows(lambda item: history(item).count(state) >= times, state)

    def waits_for(self, reason: str) -> str:
        """Returns the message."""
        return str(
            self.shows(lambda item: item["status"].get("reason") == reason, reason)["status"]["currentState"]["message"]
        )

    def edit(self, **spec: Any) -> Object:
        """Returns it once the operator has answered."""
        generation = self.site.api.call("PATCH", self.site.path(CLUSTERS, self.name), {"spec": spec})["metadata"][
            "generation"
        ]
        return self.shows(
            lambda item: item["status"].get("observedGeneration", 0) >= generation, "the edit to be observed"
        )

    def member(self, kind: str, suffix: str, condition: Callable[[Object], object] = bool) -> Object:
        def found() -> Object | None:
            item = self.site.api.find(self.site.path(kind, f"{self.name}-{suffix}"))
            return item if item and condition(item) else None

        return until(found, f"{kind}/{self.name}-{suffix}")

    def change(self, kind: str, suffix: str, patch: Object) -> Object:
        return self.site.api.call("PATCH", self.site.path(kind, f"{self.name}-{suffix}"), patch)

    def members(self) -> dict[str, Object]:
        """By KIND/NAME."""
        items = (
            (kind, item)
            for kind in MEMBER_KINDS
            for item in self.site.api.call("GET", self.site.path(kind, ""))["items"]
        )
        return {
            f"{kind}/{item['metadata']['name']}": item
            for kind, item in items
            if any(owner["uid"] == self.uid for owner in item["metadata"].get("ownerReferences", []))
        }

    def start(self, *pods: str, ready: bool = True) -> None:
        """Lets the simulated kubelet report on pods such as "master-0"."""
        for suffix in pods:
            self.site.kubelet.report(self.member("pods", suffix), "Running", {}, ready)

    def healthy(self) -> Object:
        self.start("master-0", "worker-0")
        return self.reaches("RunningHealthy")
