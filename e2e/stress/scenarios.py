"""What can go wrong around an operator under load. Each raises unless its fault has really struck."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from e2e.cluster.control_plane import ETCD_SOCKET
from e2e.cluster.processes import run
from e2e.stress import storm
from e2e.stress.hostile import hostile_specs
from e2e.stress.jobs import KINDS, Name
from e2e.stress.patience import insist
from e2e.stress.rig import Rig
from e2e.support.api import path, until
from e2e.support.operator_process import binary
from e2e.support.probes import probe

# The second argument is how often a fault is to strike.
type Scenario = Callable[[Rig, int], None]
OUTAGE_SECONDS = 60


def wait_to_see(rig: Rig, faults: list[str], times: int = 1) -> None:
    rig.fleet.wait(lambda: all(rig.proxy.seen[fault] >= times for fault in faults), f"each of {faults} to strike")


def require(faults: list[str]) -> None:
    if faults:
        raise AssertionError("\n".join(faults))


def storm_of(faults: list[str], share: float, rig: Rig, times: int) -> None:
    flow = rig.start()
    rig.proxy.rage(faults, share)
    wait_to_see(rig, faults, times)
    rig.proxy.rage([], 0)
    flow.goes_on()


def kills(rig: Rig, times: int) -> None:
    flow, chance = rig.start(), random.Random(rig.seed)
    for _ in range(5 * times):
        time.sleep(chance.uniform(0, 0.5))
        rig.operator.kill()
        rig.operator.start()
        rig.operator.wait_until_ready()
    flow.goes_on()


def restarts_of(program: str, rig: Rig, times: int) -> None:
    flow = rig.start()
    for _ in range(min(times, 3)):
        if program == "etcd":
            (rig.cluster.folder / ETCD_SOCKET).unlink()  # A killed etcd leaves it, and its successor refuses to start.
        rig.processes.restart(program)
        flow.goes_on(2)


def outage(rig: Rig, _times: int) -> None:
    """Of the operator's way to the server alone, so that drivers go on ending and users on applying."""
    flow = rig.start()
    rig.proxy.is_down = True
    rig.proxy.hang_up()
    for _ in range(OUTAGE_SECONDS):
        time.sleep(1)
        require([] if probe(rig.operator, "/healthz")[0] == 200 else ["liveness failed, where a restart cannot help"])
    rig.proxy.is_down = False
    flow.goes_on(2)


def compaction(rig: Rig, _times: int) -> None:
    """Without its watch cache, the server has only as much history as etcd."""
    rig.processes.restart("kube-apiserver", watch_cache="false", etcd_compaction_interval="1s")
    flow = rig.start()
    rig.proxy.page_size = 3
    wanted = ["410 in a watch", "410 to a later page"]
    for _ in range(10):
        rig.proxy.to_expire.update({"watch=": 12, "continue=": 4})
        rig.proxy.hang_up()
        flow.goes_on(2)
        if all(rig.proxy.seen[each] for each in wanted):
            return
    require([f"no version expired: {rig.proxy.seen}"])


def token_rotation(rig: Rig, _times: int) -> None:
    """The old token is revoked before the new one is there."""

    def issue(secret: str) -> None:
        run("kubectl", "create", "secret", "generic", secret)
        bound = ("--bound-object-kind=Secret", f"--bound-object-name={secret}")
        rig.token_file.write_text(run("kubectl", "create", "token", "operator", *bound))

    issue("first")
    flow = rig.start()
    run("kubectl", "delete", "secret", "first")
    wait_to_see(rig, ["401 to a request"], 20)
    issue("second")
    flow.goes_on(2)


def authority_rotation(rig: Rig, _times: int) -> None:
    """The server changes first here too."""
    flow = rig.start()
    authority = rig.proxy.new_certificate()
    rig.proxy.hang_up()
    rig.operator.wait_for_log("is not trusted")
    rig.authority_file.write_text(authority.read_text())
    flow.goes_on(2)


def rights_withdrawn(rig: Rig, _times: int) -> None:
    flow = rig.start()
    for hangs_up in (False, True):  # An open watch keeps its rights.
        rig.proxy.seen.clear()
        run("kubectl", "delete", "clusterrolebinding", "operator")
        if hangs_up:
            rig.proxy.hang_up()
        wait_to_see(rig, ["403 to a request"], 50)
        rig.cluster.bind_operator()
        flow.goes_on(2)


def namespace_deleted(rig: Rig, times: int) -> None:
    flow = rig.start()
    names = [Name(api, rig.spare, f"{api}-{number}-stays") for api in KINDS for number in range(2 * times)]
    for name in names:
        rig.fleet.apply(name)
    rig.fleet.wait_for_all(names[::2], "running")  # Others may still be launching.
    rig.cluster.api.call("DELETE", path("namespaces", name=rig.spare))
    until(lambda: not rig.cluster.api.find(path("namespaces", name=rig.spare)), "the namespace to go", pause=0.5)
    require([fault for name in names for fault in rig.fleet.latest[name].faults(was_cut_short=True)])
    flow.goes_on()


def late_crds(rig: Rig, _times: int) -> None:
    """One API is served while the other's CRDs are still missing."""
    run("kubectl", "delete", "-f", "-", stdin=run(binary(), "crds"))
    rig.start_operator().wait_for_log("is its CRD installed")
    for api in KINDS:
        run("kubectl", "apply", "-f", "-", stdin=run(binary(), "crds", "--api", api))
        rig.fleet.apply(name := Name(api, rig.spare, f"first-of-{api}-succeeds"))
        rig.fleet.wait_for_all([name], "ended")
        require(rig.fleet.latest[name].faults())
    rig.operator.wait_until_ready()
    rig.start_flow().goes_on(2)


def recreations(rig: Rig, times: int) -> None:
    """Each name is deleted at a random moment and taken again at once, and its last holder must run as usual."""
    flow, fleet = rig.start(), rig.fleet

    def race(name: Name) -> None:
        chance, collection = random.Random(f"{rig.seed}/{name.name}"), name.path.rpartition("/")[0]
        for remaining in reversed(range(2 * times + 1)):
            create = partial(fleet.api.call, "POST", collection, name.manifest())
            uid = until(partial(insist, create, (409,)), "the name to be free")["metadata"]["uid"]
            if remaining:
                time.sleep(chance.uniform(0, 1) ** 3)
                fleet.api.call("DELETE", name.path)
                if chance.random() < 0.3:  # As impatient users do.
                    insist(partial(fleet.api.call, "PATCH", name.path, {"metadata": {"finalizers": None}}), (404,))
        fleet.wait(lambda: uid in fleet.jobs and "ended" in fleet.jobs[uid].times, f"the last {name.name} to end")

    names = [Name(api, rig.spare, f"{api}-{number}-succeeds") for api in KINDS for number in range(rig.users // 4)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(race, names))
    jobs = [job for job in list(fleet.jobs.values()) if job.name in names]
    require([fault for job in jobs for fault in job.faults(was_cut_short=job is not fleet.latest[job.name])])
    until(lambda: not fleet.leftovers(rig.spare), "the earlier holders' objects to go", pause=0.5)
    flow.goes_on()


EVERYTHING = storm.REFUSALS + storm.BAD_REPLIES + storm.HALF_OPEN + storm.BAD_FRAMES
SCENARIOS: dict[str, Scenario] = {
    "kills": kills,
    "server-restarts": partial(restarts_of, "kube-apiserver"),
    "etcd-restarts": partial(restarts_of, "etcd"),
    "outage": outage,
    "compaction": compaction,
    "refusals": lambda rig, times: storm_of(storm.REFUSALS, 0.5, rig, 20 * times),
    "bad-replies": lambda rig, times: storm_of(storm.BAD_REPLIES, 0.3, rig, 10 * times),
    "half-open": partial(storm_of, storm.HALF_OPEN, 0.1),
    "bad-frames": partial(storm_of, storm.BAD_FRAMES, 0.3),
    "everything": partial(storm_of, EVERYTHING, 0.3),
    "token-rotation": token_rotation,
    "authority-rotation": authority_rotation,
    "rights-withdrawn": rights_withdrawn,
    "namespace-deleted": namespace_deleted,
    "late-crds": late_crds,
    "recreations": recreations,
    "hostile-specs": hostile_specs,
}
