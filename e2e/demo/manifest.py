"""Reads the manifest that `./dev run` was given, and fits it to the demo's namespace and cluster."""

import json
from pathlib import Path

from e2e.cluster.processes import ClusterError, run
from e2e.support.api import Object

ACCOUNT_KEY = "spark.kubernetes.authenticate.driver.serviceAccountName"
NAMESPACE_KEY = "spark.kubernetes.namespace"


def read_objects(file: Path, kubeconfig: Path) -> list[Object]:
    """Through kubectl, so that the file means what it would mean to `kubectl apply`."""
    text = run("kubectl", "create", "--dry-run=client", "-o", "json", "-f", file, "--kubeconfig", kubeconfig)
    items: list[Object] = []
    while text := text.lstrip():
        item, end = json.JSONDecoder().raw_decode(text)
        items.append(item)
        text = text[end:]
    return items


class Manifest:
    def __init__(self, file: Path, kubeconfig: Path, namespace: str) -> None:
        self._file = file
        self.items = read_objects(file, kubeconfig)
        apps = [item for item in self.items if item["kind"] == "SparkApplication"]
        if len(apps) != 1:
            raise ClusterError(f"{file} must hold exactly one SparkApplication, not {len(apps)}")
        self._app = apps[0]
        self.is_kubeflows = str(self._app.get("apiVersion")).startswith("sparkoperator.k8s.io")
        self.name: str = self._section("metadata").get("name") or ""
        if not self.name:
            raise ClusterError(f"{file}: metadata.name is required")
        self._conf = self._section("spec", "sparkConf")
        self._move_to(namespace)
        if self.is_kubeflows:
            return
        # Keeps the log of a driver that dies at once.
        tolerations = self._section("spec", "applicationTolerations")
        tolerations["resourceRetainPolicy"] = tolerations.get("resourceRetainPolicy") or "OnFailure"

    def _section(self, *keys: str) -> Object:
        """Made if it is absent or null, which the API server takes for the same."""
        section = self._app
        for depth, key in enumerate(keys, 1):
            if section.get(key) is None:
                section[key] = {}
            if not isinstance(section := section[key], dict):
                raise ClusterError(f"{self._file}: {'.'.join(keys[:depth])} must be a mapping")
        return section

    def _move_to(self, namespace: str) -> None:
        if self._conf.get(NAMESPACE_KEY) == self._app["metadata"].get("namespace", "default"):
            self._conf[NAMESPACE_KEY] = namespace
        for item in self.items:
            item.setdefault("metadata", {})["namespace"] = namespace

    @property
    def account(self) -> str:
        """The one that the driver runs under. As in Spark, the property wins over the template."""
        if self.is_kubeflows:
            driver = self._section("spec", "driver")
            in_template = ((driver.get("template") or {}).get("spec") or {}).get("serviceAccountName")
            return str(driver.get("serviceAccount") or in_template or "default")
        template = self._section("spec").get("driverSpec")
        for key in ("podTemplateSpec", "spec", "serviceAccountName"):
            template = template.get(key) if isinstance(template, dict) else None
        return str(self._conf.get(ACCOUNT_KEY) or template or "default")

    @property
    def initial_executors(self) -> int:
        if self.is_kubeflows:
            return 0
        count = self._section("spec", "applicationTolerations", "instanceConfig").get("initExecutors")
        return count if isinstance(count, int) else 0  # The API server refuses anything else.

    def replace_image(self, name: str) -> None:
        if self.is_kubeflows:
            self._section("spec")["image"] = name
            for role in ("driver", "executor"):
                self._section("spec", role).pop("image", None)
            return
        for role in ("driver", "executor"):
            self._conf.pop(f"spark.kubernetes.{role}.container.image", None)
        self._conf["spark.kubernetes.container.image"] = name
