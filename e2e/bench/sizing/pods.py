"""Pods' requests and lifetimes by the benchmark's own watch and clock, without the operator's figures."""

import time
from dataclasses import dataclass

from e2e.stress.patience import Follower
from e2e.support.api import Api, Object, path


@dataclass
class WatchedPod:
    name: str
    role: str
    cores: float
    mebibytes: int
    bound: float  # When it was first seen on a node.
    ended: float | None = None  # When it was first seen in a final phase, or gone.
    was_killed: bool = False  # For want of memory.

    @property
    def seconds(self) -> float:
        return (self.ended or time.time()) - self.bound


def _watched(pod: Object) -> WatchedPod:
    (container,) = pod["spec"]["containers"]
    cpu, memory = (container["resources"]["requests"][name] for name in ("cpu", "memory"))
    cores = int(cpu[:-1]) / 1000 if cpu.endswith("m") else float(cpu)
    mebibytes = int(memory[:-2]) * {"Mi": 1, "Gi": 1024}[memory[-2:]]
    return WatchedPod(pod["metadata"]["name"], pod["metadata"]["labels"]["spark-role"], cores, mebibytes, time.time())


class PodWatch:
    def __init__(self, api: Api, namespace: str) -> None:
        self._pods: dict[str, WatchedPod] = {}
        Follower(api, path("pods", namespace), self._on_change, self._on_end)

    def pods(self) -> list[WatchedPod]:
        """All that were ever on a node, in that order."""
        return list(self._pods.values())

    def _on_change(self, pod: Object) -> None:
        if "nodeName" not in pod["spec"]:
            return
        uid = pod["metadata"]["uid"]
        watched = self._pods.setdefault(uid, _watched(pod))
        for container in pod["status"].get("containerStatuses", []):
            watched.was_killed |= container["state"].get("terminated", {}).get("reason") == "OOMKilled"
        if pod["status"]["phase"] in ("Succeeded", "Failed"):
            self._on_end(uid)

    def _on_end(self, uid: str) -> None:
        if watched := self._pods.get(uid):
            watched.ended = watched.ended or time.time()
