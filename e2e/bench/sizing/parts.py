"""What sizing promises, each with the runs that check it."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from e2e.bench.sizing.jobs import JOBS, NEED_STEP, SMALLEST_HEAP, TRIPLED
from e2e.bench.sizing.runner import Run, Runner
from e2e.support.both_apis import BOTH
from e2e.support.harness import Cluster, Site
from e2e.support.real_examples import local_example

OVERSIZE = 4
PAIRS = 6


@dataclass(frozen=True)
class Check:
    claim: str
    found: str
    holds: bool


type Checks = Iterator[Check]


def listed(figures: list[int]) -> str:
    return ", ".join(map(str, figures))


@cache
def five_runs(runner: Runner, shape: str) -> list[Run]:
    job = JOBS[shape]
    return [runner.run_job(job, OVERSIZE * job.need, "Auto", shape) for _ in range(5)]


def shrinks(shape: str) -> Callable[[Runner], Checks]:
    def part(runner: Runner) -> Checks:
        runs = five_runs(runner, shape)
        first, last, name = runs[0], runs[-1], f"{shape} ({JOBS[shape].api})"
        share = last.executor_mebibytes / max(first.executor_mebibytes, 1)
        sizes = listed([run.executor_mebibytes for run in runs])
        yield Check(f"{name}: at most half the memory by run 5", f"{share:.2f}: {sizes} MiB", 0 < share <= 0.5)
        ratio = last.seconds / first.seconds
        times = f"{ratio:.2f}: {first.seconds:.1f} s, then {last.seconds:.1f} s"
        yield Check(f"{name}: at most 1.25 times its first time", times, ratio <= 1.25)
        failures = sum(not run.was_flawless for run in runs)
        yield Check(f"{name}: no attempt or executor failed", f"{failures} of 5 runs had a failure", failures == 0)

    return part


def keeps(runner: Runner) -> Checks:
    """Written with just the heap that it needs."""
    job = JOBS["iteration"]
    runs = [runner.run_job(job, job.need, "Auto", "keeps") for _ in range(3)]
    sizes = [run.executor_mebibytes for run in runs]
    overflow = sum(run.overflow for run in runs)
    holds = len(set(sizes)) == 1 and overflow == 0 and all(run.was_flawless and run.measured for run in runs)
    yield Check("A job that needs its memory keeps it", f"{listed(sizes)} MiB, {overflow} MiB evicted", holds)


def triples(runner: Runner) -> Checks:
    """Goes on from the five runs that shrank the job."""
    five_runs(runner, TRIPLED.shape)
    written = OVERSIZE * JOBS[TRIPLED.shape].need
    runs = [runner.run_job(TRIPLED, written, "Auto", TRIPLED.shape) for _ in range(3)]
    successes = sum(run.succeeded for run in runs)
    yield Check("With three times the input it still succeeds", f"{successes} of 3 runs", successes == 3)
    heaps = [run.status["sizing"]["applied"]["executor"]["heapMiB"] for run in runs]
    found = f"heap {listed(heaps)} MiB for a need of {TRIPLED.need}; spill {listed([run.overflow for run in runs])} MiB"
    last = runs[-1]
    holds = last.was_flawless and bool(last.measured) and last.overflow == 0 and heaps[-1] <= 1.5 * TRIPLED.need
    yield Check("By run 3 it has no spill, and at most 1.5 times its need", found, holds)


def out_of_memory(runner: Runner) -> Checks:
    example = local_example("out-of-memory.yaml")
    example["spec"]["sizing"] = {"mode": "Auto", "key": "hungry"}
    runs = []
    for number in range(1, 4):
        example["metadata"]["name"] = f"hungry-{number}"
        example["spec"]["configMapSpecs"][0]["name"] = script = f"hungry-job-{number}"
        example["spec"]["driverSpec"]["podTemplateSpec"]["spec"]["volumes"][0]["configMap"]["name"] = script
        runs.append(runner.run(example))
    kills = [len(run.of_role("driver")) - 1 for run in runs]
    holds = kills == [1, 0, 0] and all(run.succeeded for run in runs)
    yield Check("out-of-memory.yaml is killed on its first run only", f"failed attempts: {listed(kills)}", holds)


def overhead(runner: Runner) -> Checks:
    """Each pair takes the other order, since a machine's speed drifts."""
    job = JOBS["aggregation"]
    runs: dict[str, list[Run]] = {"Off": [], "Recommend": []}
    for pair in range(PAIRS):
        for mode in sorted(runs, reverse=pair % 2 == 1):
            runs[mode].append(runner.run_job(job, OVERSIZE * job.need, mode, mode.lower()))
    costs = [measured.seconds / plain.seconds - 1 for plain, measured in zip(*runs.values(), strict=True)]
    cost, error = statistics.median(costs), statistics.stdev(costs) / PAIRS**0.5
    plain_seconds = statistics.median(run.seconds for run in runs["Off"])
    found = f"{cost:+.1%} of {plain_seconds:.1f} s, the median of {PAIRS} pairs, with a standard error of {error:.1%}"
    were_sound = all(run.was_flawless and bool(run.measured) == (mode != "Off") for mode in runs for run in runs[mode])
    yield Check("Measuring costs under 3% of the time", found, were_sound and cost < 0.03)


def reserved(runner: Runner) -> Checks:
    """Over every run so far."""
    if not runner.runs:
        for job in JOBS.values():
            runner.run_job(job, job.need, "Off", "reserved")
    for field, unit in (("coreSeconds", "core-seconds"), ("gibSeconds", "GiB-seconds")):
        told = [run.status.get("usage", {}).get(field, 0) for run in runner.runs]
        watched = [
            sum(pod.seconds * (pod.cores if field == "coreSeconds" else pod.mebibytes / 1024) for pod in run.pods)
            for run in runner.runs
        ]
        error = sum(told) / sum(watched) - 1
        worst = max((a / b - 1 for a, b in zip(told, watched, strict=True) if b), key=abs)
        found = f"{error:+.1%}: {sum(told):.1f} against {sum(watched):.1f} in {len(told)} runs; the worst {worst:+.1%}"
        yield Check(f"Reserved {unit} are within 5% of the pods' lifetimes", found, abs(error) <= 0.05)


def writes(runner: Runner) -> Checks:
    """With a simulated driver and an operator of its own, as for the figure in the other benchmarks."""
    with Site(runner.site.cluster) as site:
        site.kubelet.finish(site.running())
        site.ends()
        written = len(site.proxy.writes())
        reads = sum(request.method == "GET" and "limit=" not in request.target for request in site.proxy.requests)
    found = f"{written} writes, {reads} reads"
    yield Check("With sizing off, a success costs 12 writes and no reads", found, (written, reads) == (12, 0))


def needs(runner: Runner) -> Checks:
    """Each job must fit into the heap that is given as its need, and not into one step less."""
    for job in (*JOBS.values(), TRIPLED):
        heaps = [heap for heap in (job.need, job.need - NEED_STEP) if heap >= SMALLEST_HEAP]
        runs = [runner.run_job(job, heap, "Recommend", f"{job.shape}-{heap}m") for heap in heaps]
        fits = [run.was_flawless and bool(run.measured) and run.overflow == 0 for run in runs]
        found = "; ".join(f"{run.overflow} MiB over at {heap}" for heap, run in zip(heaps, runs, strict=True))
        yield Check(f"{job.shape} of {job.rows} rows needs {job.need} MiB", found, fits[0] and not any(fits[1:]))


PARTS: dict[str, Callable[[Runner], Checks]] = {
    # These two come first, so that no run that is timed finds the image's files cold.
    "out-of-memory": out_of_memory,
    "keeps": keeps,
    **{shape: shrinks(shape) for shape in JOBS},
    "triples": triples,
    "overhead": overhead,
    "needs": needs,
    "reserved": reserved,
    "writes": writes,
}


def measure_sizing(names: list[str]) -> bool:
    """Runs those parts, or all but `needs`, and returns whether every check holds."""
    checks: list[Check] = []
    with Site(Cluster(), BOTH) as site:
        runner = Runner(site)
        for name in sorted(set(names) or PARTS.keys() - {"needs"}, key=list(PARTS).index):
            print(f"\n== {name}", flush=True)
            try:
                found = list(PARTS[name](runner))
            except Exception as error:  # The other parts' figures are still wanted.
                found = [Check(f"The part {name} runs to its end", repr(error), False)]
            report(found)
            checks += found
    print("\n== Results")
    report(checks)
    return all(check.holds for check in checks)


def report(checks: list[Check]) -> None:
    for check in checks:
        print(f"{'ok' if check.holds else 'MISSED':7}{check.claim:62}{check.found}", flush=True)
