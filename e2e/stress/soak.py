"""Applies and deletes applications of both APIs for a long time, in a mild storm, and watches the operator grow."""

import argparse
import statistics
import time

from e2e.stress.rig import Rig, own_cluster
from e2e.stress.scenarios import EVERYTHING
from e2e.support.usage import mebibytes, open_files

SAMPLES = 60
# By how much the last quarter's median may exceed the second's. The first quarter fills pools and buffers.
ALLOWED_GROWTH = {"MiB": 1.05, "descriptors": 1.25}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--users", type=int, default=16, help="applications under way at once")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    samples: dict[str, list[float]] = {"MiB": [], "descriptors": []}
    with own_cluster() as (cluster, _), Rig(cluster, arguments.users, arguments.seed) as rig:
        rig.start_operator().wait_until_ready()
        flow = rig.start_flow(deletes=True)
        rig.proxy.rage(EVERYTHING, 0.01)
        for _ in range(SAMPLES):
            time.sleep(arguments.minutes * 60 / SAMPLES)
            samples["MiB"].append(mebibytes(rig.operator.process.pid, "VmRSS"))
            samples["descriptors"].append(open_files(rig.operator.process.pid))
        faults = rig.faults()
    print(f"{flow.ended} applications, {rig.proxy.seen.total()} faults injected")
    for unit, values in samples.items():
        quarters = [statistics.median(values[n * SAMPLES // 4 : (n + 1) * SAMPLES // 4]) for n in range(4)]
        print(f"{unit}, median by quarter: {', '.join(f'{each:.1f}' for each in quarters)}; most: {max(values):.1f}")
        faults += [f"{unit} grew"] if quarters[3] > quarters[1] * ALLOWED_GROWTH[unit] else []
    print("\n".join(faults) or "Every outcome is right, and nothing is left.")
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
