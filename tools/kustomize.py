"""python -m tools.kustomize FOLDER: writes the Kustomize base, which is the Helm chart with a few fixed values."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

CHART = Path(__file__).parent.parent / "helm/spark-operator"
NAMESPACE = "spark-operator"
PROPERTIES = "spark-operator.properties"
HEADER = "# Generated from helm/spark-operator by `./dev kustomize`. Change it in an overlay.\n"
# An overlay cannot repeat objects for a list of namespaces, so the base watches all and makes no drivers' accounts.
VALUES = {
    "crds": {"create": False},
    "workloadResources": {
        "namespaces": {"overrideWatchedNamespaces": False},
        **{part: {"create": False} for part in ("serviceAccount", "clusterRole", "roleBinding")},
    },
    "operatorConfiguration": {PROPERTIES: "spark.kubernetes.operator.watchedNamespaces=*\n"},
    "uninstallHook": {"enable": False},
}


def render() -> list[dict[str, Any]]:
    command = ["helm", "template", "base", str(CHART), "--namespace", NAMESPACE, "--values", "-"]
    objects = list(yaml.safe_load_all(subprocess.check_output(command, input=dump(VALUES), text=True)))
    for item in objects:
        del item["metadata"]["labels"]["helm.sh/chart"], item["metadata"]["labels"]["app.kubernetes.io/managed-by"]
        if item["kind"] == "Deployment":
            # Only Helm keeps these true. Here the hash in the ConfigMap's name replaces the pods.
            del item["metadata"]["annotations"], item["spec"]["template"]["metadata"]["annotations"]["checksum/config"]
    return objects


def dump(*documents: object) -> str:
    return HEADER + yaml.safe_dump_all(documents, sort_keys=False)


def files() -> dict[str, str]:
    objects = render()
    [settings] = (item for item in objects if item["kind"] == "ConfigMap")
    objects.remove(settings)
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "namespace": NAMESPACE,
        "resources": ["../../helm/spark-operator/files/crds/apache", "operator.yaml"],
        "configMapGenerator": [{"name": settings["metadata"]["name"], "namespace": NAMESPACE, "files": [PROPERTIES]}],
    }
    return {
        "kustomization.yaml": dump(kustomization),
        "operator.yaml": dump({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}}, *objects),
        PROPERTIES: HEADER + settings["data"][PROPERTIES],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files().items():
        (folder / name).write_text(text)
