"""Applications that keep running with their executors, beside pods and ConfigMaps that are not the operator's."""

import time
from concurrent.futures import ThreadPoolExecutor

from e2e.bench.burst import apply_all
from e2e.bench.stage import Figures, Stage, new_stage
from e2e.stress.fleet import Fleet
from e2e.stress.jobs import Name
from e2e.support.api import LEASES, Object, path, until
from e2e.support.kubelet import SIMULATED
from e2e.support.usage import cpu_seconds, mebibytes

QUIET_SECONDS = 120  # Longer than a watch may be silent.
UNRELATED = 1000


def add_unrelated(stage: Stage, number: int) -> None:
    metadata = {"name": f"unrelated-{number}", "annotations": {"bulk": "x" * 4096}}
    pod = {"schedulerName": SIMULATED, "serviceAccountName": "spark", "containers": [{"name": "x", "image": "x"}]}
    stage.cluster.api.call("POST", path("pods", stage.namespace), {"metadata": metadata, "spec": pod})
    stage.cluster.api.call("POST", path("configmaps", stage.namespace), {"metadata": metadata})


def add_executors(fleet: Fleet, name: Name, count: int) -> None:
    (driver,) = fleet.latest[name].running.values()
    owners: list[Object] = [driver["metadata"]["ownerReferences"][-1] | {"controller": False}]
    for number in range(count):
        fleet.kubelet.add_executor(driver, f"{name.name}-exec-{number}", *(owners if name.api == "kubeflow" else []))


def wait_until_quiet(stage: Stage) -> None:
    until(lambda: not stage.new_requests()["Writes"], "the operator to finish", pause=3)


def measure_steady(api: str, count: int, executors: int) -> Figures:
    with new_stage() as stage, ThreadPoolExecutor(4) as pool:
        stage.cluster.grant(stage.namespace, LEASES, "get,create,patch")
        settings = {"leaderElection.enabled": "true", "namespace": stage.namespace}
        operator, _ = stage.start_operator(api, settings)
        operator.wait_for_log("leading")
        pid = operator.process.pid
        time.sleep(5)
        idle = mebibytes(pid, "VmRSS")
        list(pool.map(lambda number: add_unrelated(stage, number), range(UNRELATED)))
        figures = {f"Memory for {UNRELATED} unrelated pods and ConfigMaps, MiB": mebibytes(pid, "VmRSS") - idle}

        names = [Name(api, stage.namespace, f"job-{number}-stays") for number in range(count)]
        with Fleet(stage.cluster.api, [stage.namespace], [api], lifelike=False) as fleet:
            apply_all(fleet, names)
            fleet.wait_for_all(names, "running")
        list(pool.map(lambda name: add_executors(fleet, name, executors), names))
        wait_until_quiet(stage)
        before = cpu_seconds(pid)
        time.sleep(QUIET_SECONDS)
        requests = stage.new_requests()
        for kind in ("Writes", "Events", "Reads", "Watches", "Leases"):
            figures[f"{kind} in {QUIET_SECONDS} quiet seconds"] = requests[kind]
        figures["CPU in that time, s"] = cpu_seconds(pid) - before
        figures["Memory, peak, MiB"] = mebibytes(pid, "VmHWM")

        operator.stop()
        operator, figures["Start against them all, s"] = stage.start_operator(api, settings)
        operator.wait_for_log("leading")
        time.sleep(figures["Start against them all, s"] * 2 + 5)  # A new leader lists once more.
        figures["Memory, peak of that start, MiB"] = mebibytes(operator.process.pid, "VmHWM")
        figures["Writes after that start"] = stage.new_requests()["Writes"]
        operator.stop()
        return figures
