"""Backing a namespace up, losing it, and restoring it as Velero does: with new uids, no owners, and two more labels."""

from functools import partial

from e2e.support.api import ApiError, Object, until
from e2e.support.backup import save
from e2e.support.harness import Site

RESTORE_LABEL = "velero.io/restore-name"


def copy_of(saved: Object) -> Object:
    """What can be created again."""
    metadata = {
        key: saved["metadata"][key]
        for key in ("name", "labels", "annotations", "finalizers")
        if key in saved["metadata"]
    }
    copy = {key: value for key, value in saved.items() if key != "status"} | {"metadata": metadata}
    if "spec" in copy:
        copy["spec"] = {key: value for key, value in copy["spec"].items() if key not in ("nodeName", "clusterIPs")}
        if copy["spec"].get("clusterIP", "None") != "None":
            del copy["spec"]["clusterIP"]
    return copy


def back_up_and_lose(site: Site) -> dict[str, Object]:
    """By KIND/NAME. The operator stays stopped."""
    site.operator.stop()
    backup = save(site.cluster, site.namespace)

    def is_gone(target: str) -> bool:
        try:
            site.api.call("PATCH", target, {"metadata": {"finalizers": None}})
            site.api.call("DELETE", target, {"gracePeriodSeconds": 0})
        except ApiError as error:
            return error.code == 404
        return False

    for key in backup:
        until(partial(is_gone, site.path(*key.split("/"))), f"{key} to go")
    return backup


def restore(site: Site, backup: dict[str, Object], with_status: bool) -> None:
    """Pods come first, finished ones not at all, and Spark's own kinds last."""
    for key in sorted(backup, key=lambda key: (not key.startswith("pods/"), "spark" in key.partition("/")[0])):
        (kind, name), saved = key.split("/"), backup[key]
        if saved.get("status", {}).get("phase") in ("Succeeded", "Failed"):
            continue
        copy = copy_of(saved)
        copy["metadata"]["labels"] = copy["metadata"].get("labels", {}) | {
            "velero.io/backup-name": "nightly",
            RESTORE_LABEL: "back",
        }
        site.create(kind, copy)
        if with_status and "spark" in kind:
            site.api.call("PATCH", site.path(kind, f"{name}/status"), {"status": saved["status"]})
