"""Sends a burst of applications through the real control plane, with a simulated kubelet, and measures the operator."""

import argparse
import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.api import APPLICATIONS, Mirror, Object, path
from e2e.applications import SUCCESS, application, has_ended, history, state
from e2e.harness import Cluster
from e2e.operator_process import Operator


def mebibytes(operator: Operator, field: str) -> float:
    (kibibytes,) = re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{operator.process.pid}/status").read_text())
    return int(kibibytes) / 1024


def cpu_seconds(operator: Operator) -> float:
    fields = Path(f"/proc/{operator.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Burst:
    """Each driver is ready as soon as it exists, and finishes as soon as its application is running."""

    def __init__(self, cluster: Cluster, count: int) -> None:
        self._cluster, self._count = cluster, count
        self._kubelet = ThreadPoolExecutor(4)
        self._drivers: dict[str, Object] = {}
        self.histories: dict[str, list[str]] = {}
        self.over = threading.Event()
        Mirror(cluster.api, "pods", self._on_pod)
        Mirror(cluster.api, APPLICATIONS, self._on_application)

    def _on_pod(self, pod: Object | None) -> None:
        if pod and (name := pod["metadata"]["ownerReferences"][0]["name"]) not in self._drivers:
            self._drivers[name] = pod
            self._kubelet.submit(self._cluster.kubelet.report, pod, "Running", {}, ready=True)

    def _on_application(self, app: Object | None) -> None:
        if app and state(app) == "RunningHealthy":
            self._kubelet.submit(self._cluster.kubelet.finish, self._drivers[app["metadata"]["name"]])
        elif app and has_ended(app):
            self.histories[app["metadata"]["name"]] = history(app)
            if len(self.histories) == self._count:
                self.over.set()


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--apps", type=int, default=1000)
    count = parser.parse_args().apps
    cluster = Cluster()
    namespace = cluster.new_namespace()
    operator = Operator(cluster.kubeconfig, cluster.folder / "operator.log", namespace)
    operator.wait_until_ready()
    idle = mebibytes(operator, "VmRSS")

    burst = Burst(cluster, count)
    began, cpu_before = time.monotonic(), cpu_seconds(operator)
    with ThreadPoolExecutor(4) as users:
        apps = (application(f"burst-{number}") for number in range(count))
        list(users.map(lambda app: cluster.api.call("POST", path(APPLICATIONS, namespace), app), apps))
    burst.over.wait(60 + 0.3 * count)
    right = sum(states == SUCCESS for states in burst.histories.values())
    print(f"Right histories      {right} of {count}")
    print(f"All released         {time.monotonic() - began:.1f} s")
    print(f"Operator CPU         {(cpu_seconds(operator) - cpu_before) * 1000 / count:.1f} ms per application")
    print(f"Memory, idle; peak   {idle:.1f} MiB; {mebibytes(operator, 'VmHWM'):.1f} MiB")
    operator.stop()
    return 0 if right == count else 1


if __name__ == "__main__":
    raise SystemExit(main())
