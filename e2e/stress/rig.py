"""An operator for both APIs behind a storm proxy, with a fleet in its namespaces."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from e2e.cluster import control_plane
from e2e.cluster.processes import Processes, Word, unwind_on_signal
from e2e.stress.fleet import Fleet
from e2e.stress.flow import Flow
from e2e.stress.jobs import KINDS
from e2e.stress.storm import StormProxy
from e2e.support.harness import PreparedCluster
from e2e.support.operator_process import Operator

# So that a silent connection costs seconds, and slow replies fall on both sides of the limit.
IMPATIENT = {"api.requestTimeoutSeconds": "3", "api.watchSilenceSeconds": "3"}


@contextmanager
def own_cluster(**server_flags: Word) -> Iterator[tuple[PreparedCluster, Processes]]:
    """A control plane whose programs the caller may restart."""
    unwind_on_signal()
    with TemporaryDirectory(prefix="spark-operator-") as folder, Processes(Path(folder)) as processes:
        control_plane.announce(control_plane.start(processes, None, **server_flags))
        yield PreparedCluster(), processes


class Rig(ExitStack):
    """The flow is in `namespace`. A scenario may do as it likes in `spare`."""

    def __init__(self, cluster: PreparedCluster, users: int, seed: int, processes: Processes | None = None) -> None:
        super().__init__()
        self.cluster, self.users, self.seed, self._processes = cluster, users, seed, processes
        self.namespace, self.spare = cluster.new_namespace(), cluster.new_namespace()
        self.folder = Path(self.enter_context(TemporaryDirectory(dir=cluster.folder)))
        self.proxy = StormProxy(cluster.api, self.folder, seed)
        self.callback(self.proxy.close)
        self.token_file, self.authority_file = self.folder / "token", self.folder / "authority"
        self.token_file.write_text(cluster.operator_token)
        self.authority_file.write_text(self.proxy.authority.read_text())
        self.fleet = self.enter_context(Fleet(cluster.api, [self.namespace, self.spare], KINDS, True, seed))

    @property
    def processes(self) -> Processes:
        if not self._processes:
            raise RuntimeError("this scenario needs a control plane of its own")
        return self._processes

    def start_operator(self, **settings: str) -> Operator:
        server = {"server": f"https://127.0.0.1:{self.proxy.server_port}", "certificate-authority": "authority"}
        kubeconfig = control_plane.write_kubeconfig(self.folder / "kubeconfig", server, {"tokenFile": "token"})
        settings = {"apis": "apache,kubeflow"} | IMPATIENT | settings
        self.operator = Operator(kubeconfig, self.folder / "log", f"{self.namespace},{self.spare}", settings)
        self.callback(self.operator.kill)
        return self.operator

    def start_flow(self, deletes: bool = False) -> Flow:
        self.flow = self.enter_context(Flow(self.fleet, self.namespace, self.users, self.seed, deletes))
        return self.flow

    def start(self) -> Flow:
        """Returns once applications are ending."""
        self.start_operator().wait_until_ready()
        self.start_flow().goes_on()
        return self.flow

    def faults(self) -> list[str]:
        """Ends the storm and the flow. A sanitizer's finding shows in the operator's exit code."""
        self.proxy.rage([], 0)
        found = self.flow.finish()
        if code := self.operator.stop():
            found.append(f"the operator exited with {code}:\n{self.operator.log()[-5000:]}")
        return found
