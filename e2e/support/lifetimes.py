"""What a namespace's pods really reserved, by a stopwatch on a watch of its own."""

import math
import time
from dataclasses import dataclass

from e2e.support.api import Api, Mirror, Object, until
from e2e.support.gates import millicores

BYTES = {"Mi": 2**20, "Gi": 2**30}


@dataclass
class Lifetime:
    name: str
    is_executor: bool
    cores: float
    gib: float
    bound: float
    ended: float = math.inf

    def seconds(self, until_time: float) -> float:
        return max(min(self.ended, until_time) - self.bound, 0)


def gib_of(pod: Object) -> float:
    requests = (each["resources"].get("requests", {}).get("memory", "0Mi") for each in pod["spec"]["containers"])
    return sum(int(size[:-2]) * BYTES[size[-2:]] for size in requests) / BYTES["Gi"]


class Lifetimes:
    def __init__(self, api: Api, namespace: str) -> None:
        self.pods: list[Lifetime] = []  # Those that were on a node.
        self._namespace = namespace
        self._uids: set[str] = set()
        self._mirror = Mirror(api, "pods", self._note, namespace)

    def _note(self, _: Object | None) -> None:
        name, pod = self._mirror.events(self._namespace)[-1]
        if pod and "nodeName" in pod["spec"] and pod["metadata"]["uid"] not in self._uids:
            self._uids.add(pod["metadata"]["uid"])
            is_executor = pod["metadata"]["labels"]["spark-role"] == "executor"
            self.pods.append(Lifetime(name, is_executor, millicores(pod) / 1000, gib_of(pod), time.time()))
        if not pod or pod["status"]["phase"] in ("Succeeded", "Failed"):
            for each in self.pods:
                if each.name == name:
                    each.ended = min(each.ended, time.time())

    def let_run(self, seconds: float) -> None:
        """Waits until the newest pod has been on its node for that long."""
        until(lambda: self.pods and time.time() - self.pods[-1].bound >= seconds, "the pods to have run")

    def reserved(self, until_time: float = math.inf, only_executors: bool = False) -> dict[str, float]:
        """With the keys of status.usage."""
        until_time = min(until_time, time.time())
        pods = [each for each in self.pods if each.is_executor or not only_executors]
        return {
            "coreSeconds": sum(each.cores * each.seconds(until_time) for each in pods),
            "gibSeconds": sum(each.gib * each.seconds(until_time) for each in pods),
        }
