"""A burst of applications that succeed at once, their deletion, and then some single ones."""

import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from e2e.bench.stage import Figures, Stage, new_stage
from e2e.cluster.processes import tied_to_us
from e2e.stress.fleet import Fleet
from e2e.stress.jobs import KINDS, Name
from e2e.stress.patience import insist
from e2e.support.api import path
from e2e.support.applications import SUCCESS
from e2e.support.usage import cpu_seconds, mebibytes

SINGLES = 20
SETTLING_SECONDS = 2


def apply_all(fleet: Fleet, names: list[Name]) -> None:
    with ThreadPoolExecutor(4) as users:
        list(users.map(fleet.apply, names))


def exits_to_status(fleet: Fleet, names: list[Name]) -> list[float]:
    return [times["noticed"] - times["exited"] for times in (fleet.latest[name].times for name in names)]


def run_burst(stage: Stage, fleet: Fleet, names: list[Name], pid: int) -> Figures:
    time.sleep(SETTLING_SECONDS)
    stage.new_requests()
    idle = mebibytes(pid, "VmRSS")
    began, own_before, plane_before = time.monotonic(), cpu_seconds(pid), stage.control_plane_cpu()
    apply_all(fleet, names)
    fleet.wait_for_all(names, "ended")
    took, own, plane = time.monotonic() - began, cpu_seconds(pid) - own_before, stage.control_plane_cpu() - plane_before
    time.sleep(SETTLING_SECONDS)  # For the last Events.
    requests, jobs = stage.new_requests(), [fleet.latest[name] for name in names]
    faults = [fault for job in jobs for fault in job.faults()] + fleet.leftovers(stage.namespace)
    faults += [f"{job.name.name}: {job.history}" for job in jobs if job.name.api == "apache" and job.history != SUCCESS]
    if faults:
        raise SystemExit("\n".join(["The burst went wrong:", *faults[:20]]))
    delays = exits_to_status(fleet, names)
    return {
        "All released, s": took,
        "Exit to status in the burst, median, s": statistics.median(delays),
        "Exit to status in the burst, longest, s": max(delays),
        "CPU per application, ms": own * 1000 / len(names),
        "Control plane's CPU per application, ms": plane * 1000 / len(names),
        "CPU as a share of that, %": own * 100 / plane,
        **{f"{kind} per application": requests[kind] / len(names) for kind in ("Writes", "Events", "Reads")},
        "Memory, idle, MiB": idle,
        "Memory, peak, MiB": mebibytes(pid, "VmHWM"),
    }


def delete_and_run_singles(stage: Stage, fleet: Fleet, names: list[Name]) -> Figures:
    api, began = names[0].api, time.monotonic()
    insist(lambda: fleet.api.call("DELETE", path(KINDS[api], stage.namespace)))  # Many outlast one request.
    fleet.wait_for_all(names, "gone")
    deleted = time.monotonic() - began
    time.sleep(SETTLING_SECONDS)
    singles = [Name(api, stage.namespace, f"single-{number}-succeeds") for number in range(SINGLES)]
    for name in singles:
        fleet.apply(name)
        fleet.wait_for_all([name], "ended")
    launches = [fleet.latest[name].times["launched"] - fleet.applied[name] for name in singles]
    return {
        "All deleted, s": deleted,
        "Apply to driver pod, ms": statistics.median(launches) * 1000,
        "Exit to status, ms": statistics.median(exits_to_status(fleet, singles)) * 1000,
    }


def names_in(stage: Stage, api: str, count: int) -> list[Name]:
    return [Name(api, stage.namespace, f"burst-{number}-succeeds") for number in range(count)]


def measure_operator(api: str, count: int) -> Figures:
    with new_stage() as stage, Fleet(stage.cluster.api, [stage.namespace], [api], lifelike=False) as fleet:
        (operator, seconds), names = stage.start_operator(api), names_in(stage, api, count)
        figures = {"Start to ready, s": seconds} | run_burst(stage, fleet, names, operator.process.pid)
        operator.stop()
        if "dropping Events" in operator.log():
            raise SystemExit("The burst outran its Events.")
        operator, figures["Start against them all, s"] = stage.start_operator(api)
        time.sleep(SETTLING_SECONDS + count / 2000)  # It goes over each once.
        figures["Memory, peak of that start, MiB"] = mebibytes(operator.process.pid, "VmHWM")
        figures |= delete_and_run_singles(stage, fleet, names)
        operator.stop()
        return figures


def measure_floor(count: int) -> Figures:
    with new_stage() as stage, Fleet(stage.cluster.api, [stage.namespace], ["apache"], lifelike=False) as fleet:
        token, names = stage.cluster.folder / "token", names_in(stage, "apache", count)
        token.write_text(stage.cluster.operator_token)
        floor = subprocess.Popen(tied_to_us([sys.executable, "-P", "-m", "e2e.bench.floor", stage.namespace, token]))
        figures = run_burst(stage, fleet, names, floor.pid) | delete_and_run_singles(stage, fleet, names)
        floor.kill()
        floor.wait()
        return {name: value for name, value in figures.items() if not name.startswith(("CPU", "Memory"))}
