"""An operator whose settings can be changed while it runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from e2e.support.api import path
from e2e.support.harness import Cluster, Site

PREFIX = "spark.kubernetes.operator."
LABELS = {
    "app.kubernetes.io/name": "spark-kubernetes-operator",
    "app.kubernetes.io/component": "operator-dynamic-config-overrides",
}

type Override = Callable[[dict[str, str] | None], None]


@contextmanager
def reloading(cluster: Cluster, source: str, folder: Path) -> Iterator[tuple[Site, Override]]:
    """Gives a site, and a function that replaces its overrides. None removes their source."""
    home, file = cluster.new_namespace(), folder / "dynamic.properties"
    cluster.grant(home, "configmaps", "list,watch")

    def override(values: dict[str, str] | None) -> None:
        data = {PREFIX + key: value for key, value in (values or {}).items()}
        target = path("configmaps", home, "overrides")
        if source == "file" and values is None:
            file.unlink()
        elif source == "file":
            (folder / "next").write_text("".join(f"{key}={value}\n" for key, value in data.items()))
            (folder / "next").replace(file)
        elif values is None:
            cluster.api.call("DELETE", target)
        else:
            method, target = ("PUT", target) if cluster.api.find(target) else ("POST", path("configmaps", home))
            cluster.api.call(method, target, {"metadata": {"name": "overrides", "labels": LABELS}, "data": data})

    dynamic = {"enabled": "true", "source": source, "filePath": str(file), "reloadIntervalSeconds": "1"}
    with Site(cluster, {"namespace": home} | {f"dynamicConfig.{key}": text for key, text in dynamic.items()}) as site:
        yield site, override
