"""./dev simulate: shares the seeds out among the cores."""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

BATCH = 250


def run_batch(simulator: str, trace_lines: int, seeds: range) -> str:
    """What the simulator printed, if a seed failed or crashed it."""
    command = [simulator, str(len(seeds)), str(seeds.start), str(trace_lines)]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode in (0, 1):
        return result.stdout if result.returncode else ""
    return f"{result.stdout}The simulator ended with {result.returncode} in seeds {seeds.start} to {seeds[-1]}\n"


def first_failure(simulator: str, seeds: range, trace_lines: int = 40) -> str:
    """The report of the first batch that has one, or nothing."""
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report = next(filter(None, pool.map(partial(run_batch, simulator, trace_lines), batches)), "")
        pool.shutdown(cancel_futures=True)
    return report


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev simulate")
    parser.add_argument("count", type=int, nargs="?", default=2000)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("trace_lines", type=int, nargs="?", default=40)
    given = parser.parse_args()
    if given.count < 1 or given.first_seed < 0 or given.trace_lines < 0:
        parser.error("count must be 1 or more, and the others 0 or more")
    began, seeds = time.monotonic(), range(given.first_seed, given.first_seed + given.count)
    if report := first_failure(os.environ["SPARK_OPERATOR_SIMULATOR"], seeds, given.trace_lines):
        print(f"{report}To repeat one with a longer trace: ./dev simulate 1 SEED 200")
        return 1
    print(f"Seeds {seeds.start} to {seeds[-1]} pass, in {time.monotonic() - began:.0f} s")
    return 0


if __name__ == "__main__":
    sys.exit(main())
