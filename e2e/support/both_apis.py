"""One test for both APIs."""

from collections.abc import Callable
from typing import Any

from e2e.support import applications, kubeflow
from e2e.support.api import APPLICATIONS, KUBEFLOW_APPLICATIONS, Object
from e2e.support.harness import Site

APIS = ["apache", "kubeflow"]
BOTH = {"apis": "apache,kubeflow"}


class Jobs:
    """The applications of one API in a site whose operator serves it."""

    def __init__(self, site: Site, api: str) -> None:
        self.site, self.is_apache = site, api == "apache"
        self.kind = APPLICATIONS if self.is_apache else KUBEFLOW_APPLICATIONS
        self.mirror = site.cluster.mirrors[self.kind]

    def add(
        self, name: str = "job", conf: dict[str, str] | None = None, retries: int = 0, pause: int = 0, **spec: Any
    ) -> Object:
        """With two executors, and `retries` after failures, each after `pause` seconds or the API's shortest."""
        conf = {"spark.executor.instances": "2"} | (conf or {})
        if self.is_apache:
            restart = {
                "restartPolicy": "OnFailure",
                "maxRestartAttempts": retries,
                "restartBackoffMillis": pause * 1000,
            }
            spec.setdefault("applicationTolerations", {}).update({"restartConfig": restart} if retries else {})
            return self.site.create(self.kind, applications.application(name, conf, **spec))
        if retries:
            spec["restartPolicy"] = {
                "type": "OnFailure",
                "onFailureRetries": retries,
                "onFailureRetryInterval": pause or 1,
            }
        return self.site.create(self.kind, kubeflow.application(name, sparkConf=conf, **spec))

    def edit(self, name: str = "job", **spec: Any) -> None:
        self.site.api.call("PATCH", self.site.path(self.kind, name), {"spec": spec})

    def driver(self, name: str = "job", attempt: int = 0, deleted: bool = False) -> Object:
        def is_wanted(pod: Object) -> bool:
            is_its = pod["metadata"]["annotations"]["spark.operator/attempt"] == str(attempt)
            return is_its and (not deleted or "deletionTimestamp" in pod["metadata"])

        pod = f"{name}-{attempt}-driver" if self.is_apache else f"{name}-driver"
        return self.site.cluster.pods.wait(self.site.namespace, pod, is_wanted, f"attempt {attempt}")

    def shows(self, holds: Callable[[Object], object], name: str = "job") -> Object:
        """Waits until its latest status is so, and returns that."""
        found: list[Object] = []

        def is_so(_: Object) -> bool:
            status = (self.mirror.versions(self.site.namespace, name)[-1] or {}).get("status")
            found.extend([status] if status and holds(status) else [])
            return bool(found)

        self.mirror.wait(self.site.namespace, name, is_so, "the status that is wanted")
        return found[0]

    def says(self, text: str, name: str = "job") -> Object:
        """In the one place that every schema keeps."""
        return self.shows(lambda status: text in message(status), name)

    def runs(self, name: str = "job", attempt: int = 0) -> Object:
        """Starts that attempt's driver, and returns it once status says that it runs."""
        self.site.kubelet.start(driver := self.driver(name, attempt))
        self.shows(lambda status: state(status) in ("RunningHealthy", "RUNNING"), name)
        return driver

    def catch_up(self) -> None:
        """Lets the operator see what has happened to pods so far, by running another application to its end."""
        name = f"marker-{next(self.site.cluster.numbers)}"
        self.add(name)
        self.site.kubelet.finish(self.driver(name))
        self.ends(name)

    def ends(self, name: str = "job") -> Object:
        return self.shows(has_ended, name)


def state(status: Object) -> str:
    return applications.state({"status": status}) or kubeflow.state({"status": status})


def message(status: Object) -> str:
    return str(status.get("currentState", {}).get("message", kubeflow.message({"status": status})))


def has_ended(status: Object) -> bool:
    return state(status) in (*applications.ENDED, "COMPLETED", "FAILED")


def has_succeeded(status: Object) -> bool:
    return applications.succeeded({"status": status}) or state(status) == "COMPLETED"


def condition(status: Object, kind: str) -> Object:
    """Empty unless it is true."""
    return next((each for each in status["conditions"] if each["type"] == kind and each["status"] == "True"), {})
