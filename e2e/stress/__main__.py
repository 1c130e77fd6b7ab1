"""Runs the operator under load through each fault, on a control plane of its own, and judges every application."""

import argparse
import time
import traceback

from e2e.stress.rig import Rig, own_cluster
from e2e.stress.scenarios import SCENARIOS


def play(name: str, arguments: argparse.Namespace) -> bool:
    with own_cluster() as (cluster, processes), Rig(cluster, arguments.users, arguments.seed, processes) as rig:
        began = time.monotonic()
        try:
            SCENARIOS[name](rig, arguments.times)
            faults = rig.faults()
        except Exception:
            faults = [traceback.format_exc()]
        if faults:
            warnings = [line for line in rig.operator.log().splitlines() if " INFO " not in line]
            print(f"FAILED {name}", *faults, "The operator's last warnings:", *warnings[-20:], sep="\n  ", flush=True)
            return False
        struck = "".join(f"; {count} x {fault}" for fault, count in sorted(rig.proxy.seen.items()))
        print(f"passed {name}: {rig.flow.ended} applications in {time.monotonic() - began:.0f} s{struck}", flush=True)
        return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("scenarios", nargs="*", choices=SCENARIOS, metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--users", type=int, default=24, help="applications under way at once")
    parser.add_argument("--times", type=int, default=10, help="scales how often each fault strikes")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.users < 4 or arguments.times < 1:
        parser.error("--users must be at least 4, and --times at least 1")
    results = [play(name, arguments) for name in arguments.scenarios or SCENARIOS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
