"""Makes every job succeed with no Spark: a driver is ready once it exists, and done once its application runs."""

from concurrent.futures import ThreadPoolExecutor

from e2e.support.api import APPLICATIONS, Api, Mirror, Object
from e2e.support.both_apis import state
from e2e.support.kubelet import Kubelet


class InstantJobs:
    def __init__(self, api: Api, executors: int = 0, namespace: str = "", kind: str = APPLICATIONS) -> None:
        self._kubelet, self._executors = Kubelet(api), executors
        self._reporters = ThreadPoolExecutor(4)
        self._drivers: dict[str, Object] = {}  # The latest, by the application's uid.
        Mirror(api, "pods", self._on_pod, namespace)
        Mirror(api, kind, self._on_application, namespace)

    def _on_pod(self, pod: Object | None) -> None:
        if not pod or pod["metadata"]["labels"]["spark-role"] != "driver":
            return
        owner = pod["metadata"]["ownerReferences"][-1]["uid"]
        if owner not in self._drivers or self._drivers[owner]["metadata"]["uid"] != pod["metadata"]["uid"]:
            self._drivers[owner] = pod
            self._reporters.submit(self._start, pod)

    def _start(self, driver: Object) -> None:
        self._kubelet.report(driver, "Running", {}, ready=True)
        for number in range(self._executors):
            self._kubelet.add_executor(driver, f"{driver['metadata']['name']}-exec-{number}")

    def _on_application(self, app: Object | None) -> None:
        if app and state(app.get("status", {})).lower().startswith("running"):
            self._reporters.submit(self._kubelet.finish, self._drivers[app["metadata"]["uid"]])
