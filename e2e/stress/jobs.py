"""An application of either API whose name says how it is to go, and what was seen of it."""

from dataclasses import dataclass, field

from e2e.support import applications, kubeflow
from e2e.support.api import APPLICATIONS, KUBEFLOW_APPLICATIONS, Object, path

KINDS = {"apache": APPLICATIONS, "kubeflow": KUBEFLOW_APPLICATIONS}
# The exit code of each attempt, by a name's last word. One with none runs until it is deleted.
EXITS = {"succeeds": [0], "fails": [3], "recovers": [1, 0], "stays": []}


@dataclass(frozen=True)
class Name:
    api: str
    namespace: str
    name: str

    @property
    def exits(self) -> list[int]:
        return EXITS.get(self.name.rpartition("-")[2], [])

    @property
    def path(self) -> str:
        return path(KINDS[self.api], self.namespace, self.name)

    def manifest(self) -> Object:
        retries = len(self.exits) > 1
        if self.api == "apache":
            restart = {"restartConfig": {"restartPolicy": "OnFailure", "restartBackoffMillis": 0}}
            return applications.application(self.name, None, **({"applicationTolerations": restart} if retries else {}))
        policy = {"type": "OnFailure", "onFailureRetries": 1, "onFailureRetryInterval": 1}
        return kubeflow.application(self.name, **({"restartPolicy": policy} if retries else {}))


@dataclass
class Job:
    """One uid. The times are those at which each thing was first seen."""

    name: Name
    attempts: list[int] = field(default_factory=list)  # One for each driver that there ever was.
    running: dict[str, Object] = field(default_factory=dict)  # The drivers that have not exited, by uid.
    overlaps: int = 0
    outcome: str = ""
    history: list[str] = field(default_factory=list)
    times: dict[str, float] = field(default_factory=dict)

    def see(self, app: Object, now: float) -> None:
        if self.name.api == "apache":
            self.history = applications.history(app)
            state = [each for each in ["", *self.history] if each not in applications.ENDED][-1]
            has_ended = applications.has_ended(app)
        else:
            state = kubeflow.state(app)
            has_ended = state in ("COMPLETED", "FAILED")
        self.outcome = {"COMPLETED": "Succeeded", "FAILED": "Failed"}.get(state, state)
        marks = {
            "running": state in ("RunningHealthy", "RUNNING"),
            "noticed": state in ("Succeeded", "SUCCEEDING", "COMPLETED"),
            "ended": has_ended,
        }
        for mark in filter(marks.get, marks):
            self.times.setdefault(mark, now)

    def faults(self, was_cut_short: bool = False) -> list[str]:
        """One that was deleted early may have stopped anywhere."""
        exits = self.name.exits
        attempts = list(range(len(self.attempts) if was_cut_short else len(exits)))
        found = [f"had drivers for the attempts {self.attempts}"] if self.attempts != attempts else []
        found += ["had two drivers at once"] if self.overlaps else []
        if not was_cut_short and self.outcome != ("Failed" if exits[-1] else "Succeeded"):
            found.append(f"ended as {self.outcome or 'nothing'}: {self.history}")
        return [f"{self.name.api} {self.name.name} {text}" for text in found]
