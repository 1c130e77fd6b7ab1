"""Sends a burst of applications through the real control plane, with a simulated kubelet, and measures the operator."""

import argparse
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.api import APPLICATIONS, path
from e2e.applications import SUCCESS, application, has_ended, history
from e2e.bench_takeover import measure_takeover
from e2e.harness import Cluster, Site
from e2e.instant_jobs import InstantJobs
from e2e.operator_process import Operator


def mebibytes(operator: Operator, field: str) -> float:
    (kibibytes,) = re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{operator.process.pid}/status").read_text())
    return int(kibibytes) / 1024


def cpu_seconds(operator: Operator) -> float:
    fields = Path(f"/proc/{operator.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def burst(cluster: Cluster, namespace: str, count: int) -> bool:
    """Returns once all have ended: whether each has the history of a success."""
    names = [f"burst-{number}" for number in range(count)]
    with ThreadPoolExecutor(4) as users:
        list(users.map(lambda name: cluster.api.call("POST", path(APPLICATIONS, namespace), application(name)), names))
    ended = [cluster.applications.wait(namespace, name, has_ended, "its end") for name in names]
    right = sum(history(app) == SUCCESS for app in ended)
    print(f"  Right histories      {right} of {count}")
    return right == count


def measure_time_and_memory(cluster: Cluster, count: int) -> bool:
    print("Straight to the API server", flush=True)
    namespace = cluster.new_namespace()
    operator = Operator(cluster.kubeconfig, cluster.folder / "operator.log", namespace)
    operator.wait_until_ready()
    idle, began, cpu_before = mebibytes(operator, "VmRSS"), time.monotonic(), cpu_seconds(operator)
    right = burst(cluster, namespace, count)
    print(f"  All released         {time.monotonic() - began:.1f} s")
    print(f"  Operator CPU         {(cpu_seconds(operator) - cpu_before) * 1000 / count:.1f} ms per application")
    print(f"  Memory, idle; peak   {idle:.1f} MiB; {mebibytes(operator, 'VmHWM'):.1f} MiB")
    operator.stop()
    return right


def count_requests(cluster: Cluster, count: int) -> bool:
    """A burst of its own, because the proxy that counts would distort the times."""
    print("Through a counting proxy", flush=True)
    with Site(cluster) as site:
        site.proxy.requests.clear()
        right = burst(cluster, site.namespace, count)
    writes = len(site.proxy.writes())
    reads = len(site.proxy.requests) - writes
    print(f"  Writes; reads        {writes / count:.2f}; {reads / count:.2f} per application")
    print(f"  Events               {len(site.proxy.event_requests) / count:.2f} per application")
    return right


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--apps", type=int, default=1000)
    parser.add_argument("--takeover", action="store_true", help="measure leader election instead")
    arguments = parser.parse_args()
    count = arguments.apps
    if count < 1:
        parser.error("--apps must be at least 1")
    cluster = Cluster()
    if arguments.takeover:
        measure_takeover(cluster)
        return 0
    InstantJobs(cluster.api)
    results = [measure_time_and_memory(cluster, count), count_requests(cluster, count)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
