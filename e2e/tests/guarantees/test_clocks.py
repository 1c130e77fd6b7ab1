"""The operator's own clock is wrong, or is set while it runs."""

import struct
from pathlib import Path

import pytest

from e2e.cluster.processes import run, tools
from e2e.support.api import LEASES, SCHEDULES
from e2e.support.both_apis import BOTH, Jobs
from e2e.support.harness import Site
from e2e.support.kubeflow import schedule
from e2e.support.kubelet import timestamp

DAY = 86_400


class Clock:
    def __init__(self, folder):
        self.file, library = folder / "shift", folder / "shifted_clock.so"
        source = Path(__file__).parents[2] / "support/shifted_clock.cc"
        run(tools() / "cc/bin/x86_64-conda-linux-gnu-gcc", "-shared", "-fno-exceptions", "-fPIC", "-o", library, source)
        self.environment = {"LD_PRELOAD": str(library), "CLOCK_SHIFT_FILE": str(self.file)}

    def shift(self, seconds):
        self.file.write_bytes(struct.pack("q", seconds))


@pytest.fixture
def clock(tmp_path):
    return Clock(tmp_path)


@pytest.mark.parametrize(("at_start", "later"), [(0, DAY), (DAY, -DAY)])
def test_work_goes_on_by_the_servers_time(cluster, clock, at_start, later):
    namespace = cluster.new_namespace()
    cluster.grant(namespace, LEASES, "get,create,patch")
    clock.shift(at_start)
    settings = BOTH | {"leaderElection.enabled": "true", "namespace": namespace}
    with Site(cluster, settings, namespace, clock.environment) as site:
        jobs, began = Jobs(site, "kubeflow"), timestamp(-2)
        jobs.add()
        first = jobs.runs()
        site.create(SCHEDULES, schedule("yearly", "@every 1h"))
        cluster.mirrors[SCHEDULES].wait(namespace, "yearly", lambda item: "status" in item, "its status")
        clock.shift(later)

        jobs.edit(arguments=["again"])
        jobs.shows(lambda status: status.get("reason") == "DriverTerminating")
        jobs.catch_up()
        assert site.api.find(site.path("pods", "job-driver"))["metadata"]["deletionGracePeriodSeconds"] == 30
        site.kubelet.stop(first)
        jobs.runs(attempt=1)
        assert began <= jobs.shows(bool)["lastSubmissionAttemptTime"] <= timestamp(2)
        status = site.api.find(site.path(SCHEDULES, "yearly"))["status"]
        assert "lastRunName" not in status
        assert timestamp() < status["nextRun"] <= timestamp(3602)
        assert site.operator.log().splitlines()[-1][:10] != timestamp()[:10], "its own clock is indeed off"
