"""Sends a burst of applications through the real control plane, with a simulated kubelet, and measures the operator."""

import argparse
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.api import APPLICATIONS, path
from e2e.applications import SUCCESS, application, has_ended, history
from e2e.harness import Cluster
from e2e.instant_jobs import InstantJobs
from e2e.operator_process import Operator


def mebibytes(operator: Operator, field: str) -> float:
    (kibibytes,) = re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{operator.process.pid}/status").read_text())
    return int(kibibytes) / 1024


def cpu_seconds(operator: Operator) -> float:
    fields = Path(f"/proc/{operator.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--apps", type=int, default=1000)
    count = parser.parse_args().apps
    cluster = Cluster()
    namespace = cluster.new_namespace()
    operator = Operator(cluster.kubeconfig, cluster.folder / "operator.log", namespace)
    operator.wait_until_ready()
    idle = mebibytes(operator, "VmRSS")

    InstantJobs(cluster.api)
    names = [f"burst-{number}" for number in range(count)]
    began, cpu_before = time.monotonic(), cpu_seconds(operator)
    with ThreadPoolExecutor(4) as users:
        list(users.map(lambda name: cluster.api.call("POST", path(APPLICATIONS, namespace), application(name)), names))
    ended = [cluster.applications.wait(namespace, name, has_ended, "its end") for name in names]
    right = sum(history(app) == SUCCESS for app in ended)
    print(f"Right histories      {right} of {count}")
    print(f"All released         {time.monotonic() - began:.1f} s")
    print(f"Operator CPU         {(cpu_seconds(operator) - cpu_before) * 1000 / count:.1f} ms per application")
    print(f"Memory, idle; peak   {idle:.1f} MiB; {mebibytes(operator, 'VmHWM'):.1f} MiB")
    operator.stop()
    return 0 if right == count else 1


if __name__ == "__main__":
    raise SystemExit(main())
