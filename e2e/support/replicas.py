"""Operators that compete for one Lease, as child processes."""

from contextlib import ExitStack

from e2e.support.api import LEASES, Mirror, Object
from e2e.support.harness import Cluster, Site

LEASE = "spark-operator-lease"
QUICK_ELECTION = {"leaseDurationSeconds": "6", "renewDeadlineSeconds": "5", "retryPeriodSeconds": "1"}


class Replicas(ExitStack):
    """All serve one namespace, which also holds the Lease. Each has a fault proxy of its own."""

    def __init__(self, cluster: Cluster, election: dict[str, str], settings: dict[str, str] | None = None) -> None:
        super().__init__()
        self._cluster, self.namespace = cluster, cluster.new_namespace()
        cluster.grant(self.namespace, LEASES, "get,create,patch,delete")
        self._settings = {f"leaderElection.{key}": text for key, text in ({"enabled": "true"} | election).items()}
        self._settings |= {"namespace": self.namespace} | (settings or {})
        self._leases = Mirror(cluster.api, LEASES, namespace=self.namespace)

    def add(self, expected: str, pod: str = "host") -> Site:
        """Waits until it logs `expected`."""
        site = self.enter_context(Site(self._cluster, self._settings, self.namespace, {"POD_NAME": pod}))
        site.operator.wait_for_log(expected)
        return site

    def lease_history(self) -> list[Object]:
        """The spec of each version so far."""
        return [lease["spec"] for lease in self._leases.versions(self.namespace, LEASE) if lease]
