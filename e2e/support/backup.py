"""Saving a namespace's objects, and restoring them as from a backup of etcd.

The API server gives a created object a new uid and a new age, and the operator stores both, hashed, in names and in
status. So the objects go straight into the embedded cluster's etcd.
"""

import itertools
import json
import re
import subprocess
from datetime import datetime, timedelta

from e2e.cluster.control_plane import ETCD_SOCKET
from e2e.support.api import APPLICATIONS, BUDGETS, CLUSTERS, CONNECTS, KUBEFLOW_APPLICATIONS, SCHEDULES, Object, path
from e2e.support.harness import Cluster

# Each with its folder in etcd. Owners come first, or the garbage collector would delete what is restored before them.
KINDS = {
    SCHEDULES: "sparkoperator.k8s.io/scheduledsparkapplications",
    KUBEFLOW_APPLICATIONS: "sparkoperator.k8s.io/sparkapplications",
    CONNECTS: "sparkoperator.k8s.io/sparkconnects",
    APPLICATIONS: "spark.apache.org/sparkapplications",
    CLUSTERS: "spark.apache.org/sparkclusters",
    "statefulsets": "statefulsets",
    "pods": "pods",
    "configmaps": "configmaps",
    "services": "services/specs",
    "networkpolicies": "networkpolicies",
    BUDGETS: BUDGETS,
}
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")


def save(cluster: Cluster, namespace: str) -> dict[str, Object]:
    """By KIND/NAME, in an order in which they can be restored."""
    saved = {}
    for kind in KINDS:
        listed = cluster.api.call("GET", path(kind, namespace))
        for item in sorted(listed["items"], key=lambda item: len(item["metadata"].get("ownerReferences", []))):
            item |= {"apiVersion": listed["apiVersion"], "kind": listed["kind"].removesuffix("List")}
            del item["metadata"]["resourceVersion"]
            # The operator reads them only on the objects of a SparkCluster.
            if all(owner["kind"] != "SparkCluster" for owner in item["metadata"].get("ownerReferences", [])):
                item["metadata"].pop("managedFields", None)
            saved[f"{kind}/{item['metadata']['name']}"] = item
    saved.pop("configmaps/kube-root-ca.crt", None)
    return saved


def shifted(item: Object, by: timedelta) -> Object:
    """With every time in it moved."""
    moved: Object = json.loads(TIME.sub(lambda at: (datetime.fromisoformat(at[0]) + by).isoformat(), json.dumps(item)))
    return moved


def restore(cluster: Cluster, saved: dict[str, Object]) -> None:
    """A StatefulSet arrives in one transaction with its pods, or its controller would create them anew."""
    command = ["etcdctl", f"--endpoints=unix://{ETCD_SOCKET}", "--command-timeout=60s", "txn"]
    for _, keys in itertools.groupby(saved, lambda key: key.startswith(("statefulsets/", "pods/"))):
        puts = []
        for key in keys:
            kind, name = key.split("/")
            location = f"/registry/{KINDS[kind]}/{saved[key]['metadata']['namespace']}/{name}"
            puts.append(f"put {location} {json.dumps(json.dumps(saved[key]))}\n")
        # No comparisons, then what to do if they hold, and nothing otherwise.
        transaction = "\n" + "".join(puts) + "\n\n"
        subprocess.run(command, input=transaction, text=True, cwd=cluster.folder, check=True, stdout=subprocess.DEVNULL)
