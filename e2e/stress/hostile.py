"""Specs that the API server accepts and that are huge, deep or wrongly typed, beside healthy applications."""

import json
from collections.abc import Iterator

from e2e.stress.jobs import KINDS, Name
from e2e.stress.rig import Rig
from e2e.support.api import Object, merged, until

STORED_KIBIBYTES = 1536  # etcd's limit.
WRONG_TYPES: dict[str, object] = {
    "containers": {"name": "x"},
    "initContainers": [7],
    "volumes": "none",
    "nodeSelector": ["a"],
    "tolerations": [{"tolerationSeconds": "soon"}],
}


def padded(kibibytes: int) -> Object:
    return {"containers": [{"name": "spark", "env": [{"name": "BULK", "value": "x" * (kibibytes << 10)}]}]}


def pods() -> Iterator[tuple[str, Object, str]]:
    """A name, the spec of a driver's template, and what status must say of it. With nothing to say, it must run."""
    yield "large-succeeds", padded(1300), ""
    yield "deep-succeeds", {"unknown": json.loads("[" * 900 + "]" * 900)}, ""
    yield "too-large", padded(STORED_KIBIBYTES - 40), "spec: is larger than"
    yield "long-list", {"volumes": [{"name": f"v{n}"} for n in range(20_000)]}, "spec.volumes: has more than"
    for field, value in WRONG_TYPES.items():
        yield f"wrong-{field.lower()}", {field: value}, f"spec.{field}"


def with_pod(name: Name, pod: Object) -> Object:
    holders = ("driverSpec", "podTemplateSpec") if name.api == "apache" else ("driver", "template")
    return merged(name.manifest(), {"spec": {holders[0]: {holders[1]: {"spec": pod}}}})


def hostile_specs(rig: Rig, _times: int) -> None:
    flow, fleet = rig.start(), rig.fleet
    cases = {Name(api, rig.spare, f"{api}-{name}"): (pod, text) for api in KINDS for name, pod, text in pods()}
    for name, (pod, _) in cases.items():
        fleet.apply(name, with_pod(name, pod))
    fleet.wait_for_all(cases, "ended")
    for name, (_, complaint) in cases.items():
        status, job = json.dumps(fleet.api.call("GET", name.path)["status"]), fleet.latest[name]
        is_wrong = complaint not in status or job.attempts if complaint else job.faults()
        if is_wrong:
            raise AssertionError(f"{name.name} had the drivers {job.attempts} and the status {status[:2000]}")
    names = [*cases, *(outgrow(rig, Name(api, rig.spare, f"{api}-grows-stays")) for api in KINDS)]
    for name in names:
        fleet.delete(name)
    fleet.wait_for_all(names, "gone")
    until(lambda: not fleet.leftovers(rig.spare), "their objects to go", pause=0.5)
    flow.goes_on()


def outgrow(rig: Rig, name: Name) -> Name:
    """Fills a running application to within a few hundred bytes, so that its status cannot grow."""
    api = rig.fleet.api
    rig.fleet.apply(name)
    rig.fleet.wait_for_all([name], "running")
    app = api.call("GET", name.path)
    del app["metadata"]["managedFields"]  # The server drops them to make room.
    room = (STORED_KIBIBYTES << 10) - len(json.dumps(app, separators=(",", ":"))) - 2 * len(name.path) - 250
    api.call("PATCH", name.path, {"spec": {"sparkConf": {"spark.bulk": "x" * room}}})
    return name
