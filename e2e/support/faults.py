"""Faults that strike once a write has reached the API server, at the writes whose numbers a test chooses."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from e2e.cluster.control_plane import ADMISSION_POLICY_API
from e2e.support.api import ApiError, until
from e2e.support.harness import Site

# An operator dies with the thread that started it, so restarts need one that lasts.
RESTARTER = ThreadPoolExecutor(1)


def crash_after(chosen: Callable[[int], bool]) -> Callable[[Site], None]:
    def inject(site: Site) -> None:
        def after_write(number: int) -> bool:
            if chosen(number):
                site.operator.kill()
                RESTARTER.submit(site.operator.start).result()
            return chosen(number)

        site.proxy.after_write = after_write

    return inject


def lose_reply(chosen: Callable[[int], bool]) -> Callable[[Site], None]:
    def inject(site: Site) -> None:
        site.proxy.after_write = chosen

    return inject


def lag(*kinds: str, also: Callable[[Site], None] = lambda _: None) -> Callable[[Site], None]:
    def inject(site: Site) -> None:
        site.proxy.lag = dict.fromkeys(kinds, 0.15)
        also(site)

    return inject


def delete_halfway(site: Site, pod: str) -> None:
    """Leaves a pod as the server does when its client dies. Admission sees both steps, and refuses the second."""
    base, name = f"/apis/{ADMISSION_POLICY_API}/validatingadmission", site.namespace
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["DELETE"], "resources": ["pods"]}
    concerned = f"request.namespace == '{name}' && request.userInfo.username == 'admin'"
    specs = {
        "policies": {
            "matchConstraints": {"resourceRules": [rule]},
            "matchConditions": [{"name": "ours", "expression": concerned}],
            "validations": [{"expression": "!request.dryRun && !has(oldObject.metadata.deletionTimestamp)"}],
        },
        "policybindings": {"policyName": name, "validationActions": ["Deny"]},
    }

    def is_refused(query: str) -> bool:
        try:
            site.api.call("DELETE", site.path("pods", pod) + query)
        except ApiError as error:
            return error.code == 422
        return False

    for kind, spec in specs.items():
        site.api.call("POST", base + kind, {"metadata": {"name": name}, "spec": spec})
    until(lambda: is_refused("?dryRun=All"), "the policy to take effect")
    if not is_refused("") or "deletionTimestamp" not in site.api.call("GET", site.path("pods", pod))["metadata"]:
        raise AssertionError(f"the deletion of {pod} did not stop halfway")
    for kind in specs:
        site.api.call("DELETE", f"{base}{kind}/{name}")


def faults_at_every_write(resource: str, dependents: str) -> Iterator[tuple[str, Callable[[Site], None]]]:
    """By name. The two kinds are those whose watches lag."""
    yield "a crash after every write", crash_after(lambda _: True)
    yield "lagging watches and every reply lost", lag(dependents, resource, also=lose_reply(lambda _: True))


def sweep[S: Site](new_site: Callable[[], S], play: Callable[[S], Iterator[None]], *kinds: str) -> int:
    """Plays with each sort of fault at every write. Returns the fewest writes made.

    `play` yields once its last write has landed, so that the operator can be shown to have settled, and then checks.
    """

    def play_with(fault: str, inject: Callable[[Site], None]) -> int:
        with new_site() as site:
            inject(site)
            try:
                for _ in play(site):
                    with site.proxy.lock:  # The last write's fault may still be under way.
                        site.proxy.after_write, writes = lambda _: False, site.proxy.landed
                    if requests := site.requests_when_settled():
                        raise AssertionError(f"a fresh operator asked for {requests}")
            except Exception as error:
                error.add_note(f"With {fault}:\n{site.operator.log(of_every_start=True)}")
                raise
            return writes

    with ThreadPoolExecutor() as pool:
        return min(pool.map(lambda fault: play_with(*fault), faults_at_every_write(*kinds)))
