"""python -m e2e.bench.floor NAMESPACE TOKEN_FILE: the baseline, for Apache's API.

It decides nothing, and sends only the twelve writes and two Events of a success, with small bodies. So its times are
the control plane's own.
"""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.stress.patience import Follower
from e2e.support.api import APPLICATIONS, Api, Object, path
from e2e.support.applications import SUCCESS
from e2e.support.kubelet import SIMULATED, timestamp

LANES = 8


class Floor:
    def __init__(self, api: Api, namespace: str) -> None:
        self._api, self._namespace = api, namespace
        self._lanes = [ThreadPoolExecutor(1) for _ in range(LANES)]
        self._begun = set[tuple[str, str]]()

    def on_application(self, app: Object) -> None:
        name = app["metadata"]["name"]
        self._once(name, "launch", lambda: self._launch(app))
        if "deletionTimestamp" in app["metadata"]:
            self._once(name, "deletion", lambda: self._set_finalizers(APPLICATIONS, name, []))

    def on_pod(self, pod: Object) -> None:
        name, phase = pod["metadata"]["name"], pod["status"]["phase"]
        if phase == "Running":
            self._once(name, phase, lambda: self._record(name, 2, 5))
        if phase == "Succeeded":
            self._once(name, phase, lambda: self._clean_up(name))

    def _once(self, name: str, stage: str, work: Callable[[], None]) -> None:
        if (name, stage) not in self._begun:
            self._begun.add((name, stage))
            self._lanes[hash(name) % LANES].submit(work)

    def _send(self, method: str, kind: str, name: str = "", body: Object | None = None) -> None:
        self._api.call(method, path(kind, self._namespace, name), body)

    def _set_finalizers(self, kind: str, name: str, finalizers: list[str]) -> None:
        self._send("PATCH", kind, name, {"metadata": {"finalizers": finalizers}})

    def _record(self, name: str, first: int, end: int, with_event: bool = False) -> None:
        entries = [{"currentStateSummary": state, "lastTransitionTime": timestamp()} for state in SUCCESS[first:end]]
        status = {"currentState": entries[-1], "stateTransitionHistory": dict(enumerate(entries, first))}
        self._send("PATCH", APPLICATIONS, f"{name}/status", {"status": status})
        if with_event:
            about = {"kind": "SparkApplication", "namespace": self._namespace, "name": name}
            self._send("POST", "events", body={"metadata": {"name": f"{name}.{end}"}, "involvedObject": about})

    def _launch(self, app: Object) -> None:
        name = app["metadata"]["name"]
        owner = {key: app[key] for key in ("apiVersion", "kind")} | {"name": name, "uid": app["metadata"]["uid"]}
        labels = {"spark-role": "driver", "spark-app-selector": name}
        marks = {"spark.operator/attempt": "0"}
        metadata = {"name": name, "labels": labels, "annotations": marks, "ownerReferences": [owner]}
        ports = [{"name": f"port-{port}", "port": port} for port in (4040, 7078, 7079, 15002)]
        service = {"clusterIP": "None", "selector": labels, "ports": ports}
        container = {"name": "driver", "image": "x", "env": [{"name": f"V{n}", "value": "x"} for n in range(5)]}
        pod = {"serviceAccountName": "spark", "schedulerName": SIMULATED, "containers": [container]}
        self._set_finalizers(APPLICATIONS, name, ["spark.operator/floor"])
        self._send("POST", "services", body={"metadata": metadata, "spec": service})
        self._send("POST", "configmaps", body={"metadata": metadata, "data": {"spark.properties": "x" * 1200}})
        self._send("POST", "pods", body={"metadata": metadata | {"finalizers": ["spark.operator/floor"]}, "spec": pod})
        self._record(name, 0, 2, with_event=True)

    def _clean_up(self, name: str) -> None:
        self._record(name, 5, 6, with_event=True)
        self._set_finalizers("pods", name, [])
        for kind in ("services", "configmaps", "pods"):
            self._send("DELETE", kind, name)
        self._record(name, 6, 7)


def main(namespace: str, token_file: str) -> None:
    api = Api()
    api.token = Path(token_file).read_text()
    floor = Floor(api, namespace)
    Follower(api, path(APPLICATIONS, namespace), floor.on_application, lambda _: None)
    Follower(api, path("pods", namespace), floor.on_pod, lambda _: None)
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
