"""Measures how long a standby takes to lead, with the default times."""

import random
import signal
import time

from e2e.support.harness import Cluster
from e2e.support.replicas import Replicas

ROUNDS = 5
RETRY_PERIOD_SECONDS = 2


def measure_takeover(cluster: Cluster) -> None:
    print("From a signal to the leader until the standby leads", flush=True)
    with Replicas(cluster, {}) as replicas:
        leader = replicas.add("leading")
        for number in (signal.SIGTERM, signal.SIGKILL):
            seconds = []
            for _ in range(ROUNDS):
                standby = replicas.add("standing by")
                time.sleep(random.uniform(0, RETRY_PERIOD_SECONDS))  # Anywhere between two of its looks.
                began = time.monotonic()
                leader.operator.process.send_signal(number)
                standby.operator.wait_for_log("leading")
                seconds.append(time.monotonic() - began)
                leader.operator.process.wait()
                leader = standby
            print(f"  {number.name:20} {min(seconds):.1f} to {max(seconds):.1f} s", flush=True)
