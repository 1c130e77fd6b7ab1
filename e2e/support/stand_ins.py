"""CRDs that stand in for those of other projects, and take any content."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from e2e.cluster.processes import run
from e2e.support.api import GROUPS, path, until
from e2e.support.harness import Cluster, Site
from e2e.support.operator_process import install_crds


@contextmanager
def serving(where: Site | Cluster, kinds: dict[str, str], cluster_wide: Collection[str] = ()) -> Iterator[None]:
    """`kinds` is by their key in GROUPS."""
    names = []
    for key, kind in kinds.items():
        plural = key.partition(".")[0]
        group, version = GROUPS[key].split("/")
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        served = {"name": version, "served": True, "storage": True, "schema": schema, "subresources": {"status": {}}}
        names.append(f"{plural}.{group}")
        definition = {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": names[-1], "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"}},
            "spec": {
                "group": group,
                "scope": "Cluster" if key in cluster_wide else "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [served],
            },
        }
        install_crds(definitions=json.dumps(definition))
    try:
        yield
    finally:
        run("kubectl", "delete", "crd", *names)
        until(lambda: not any(where.api.find(path(key)) for key in kinds), "the kinds to go")
