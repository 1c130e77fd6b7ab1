"""Each lifecycle scenario again and again on the real API server, with a fault at every write."""

from dataclasses import dataclass, field

import pytest

from e2e.support.api import BUDGETS, until
from e2e.support.applications import STARTED, SUCCESS, entries
from e2e.support.faults import sweep
from e2e.support.harness import Site
from e2e.support.marks import slow_but

LAUNCHED = ["Submitted", "DriverRequested"]
KEPT = {"pods/job-0-driver", "configmaps/job-0-spark-drv-conf-map", "services/job-0-driver-svc"}
RESTART = {"restartConfig": {"restartPolicy": "OnFailure", "restartBackoffMillis": 0}}
BUDGETS_ON = {"driverPodDisruptionBudget.enabled": "true"}
SCENARIOS = {}


@dataclass
class Expected:
    history: list[str]
    drivers: int = 1
    left: set[str] = field(default_factory=set)
    settings: dict[str, str] = field(default_factory=dict)


def scenario(expected):
    def register(play):
        SCENARIOS[play.__name__] = play, expected

    return register


@scenario(Expected(SUCCESS))
def success(site):
    site.kubelet.finish(site.running())
    site.ends()


@scenario(Expected([*LAUNCHED, "Failed", "TerminatedWithoutReleaseResources"], left=KEPT))
def quick_failure_that_is_kept(site):
    site.submit(applicationTolerations={"resourceRetainPolicy": "OnFailure"})
    site.kubelet.finish(site.driver(), 1)
    site.ends()


@scenario(Expected([*LAUNCHED, "Succeeded", "TerminatedWithoutReleaseResources"], left=KEPT, settings=BUDGETS_ON))
def budget_of_a_driver_that_is_kept(site):
    site.submit(driverPodDisruptionBudget=True, applicationTolerations={"resourceRetainPolicy": "Always"})
    until(lambda: site.api.find(site.path(BUDGETS, "job-0-driver")), "the budget")
    site.kubelet.finish(site.driver())
    site.ends()


@scenario(Expected([*STARTED, "Failed", "ScheduledToRestart", "DriverRequested", "Succeeded", "ResourceReleased"], 2))
def restart(site):
    site.kubelet.finish(site.running(applicationTolerations=RESTART), 1)
    site.kubelet.finish(site.driver("job-1-driver"))
    site.ends()


@scenario(Expected([*LAUNCHED, "Failed", "ScheduledToRestart", "DriverRequested", "Succeeded", "ResourceReleased"], 2))
def restart_under_one_name(site):
    site.submit(conf={"spark.app.id": "fixed"}, applicationTolerations=RESTART)
    site.kubelet.finish(first := site.driver("fixed-driver"), 1)
    uid = first["metadata"]["uid"]
    site.kubelet.finish(
        site.cluster.pods.wait(site.namespace, "fixed-driver", lambda pod: pod["metadata"]["uid"] != uid, "a second")
    )
    site.ends()


@scenario(Expected([*LAUNCHED, "DriverStarted", "DriverReadyTimedOut", "ResourceReleased"]))
def timeout_of_a_live_driver(site):
    site.submit(applicationTolerations={"applicationTimeoutConfig": {"driverReadyTimeoutMillis": 100}})
    site.kubelet.start(site.driver(), ready=False)
    site.kubelet.stop(site.driver(deleted=True))
    site.ends()


@scenario(Expected([*STARTED, "DriverEvicted", "ResourceReleased"]))
def deleted_driver_that_exits_cleanly(site):
    driver = site.running()
    site.api.call("DELETE", site.path("pods", "job-0-driver"))
    site.waits_for("DriverTerminating")
    site.kubelet.stop(driver, code=0)
    site.ends()


@scenario(Expected([*STARTED, "ResourceReleased"]))
def deleted_application(site):
    site.running()
    site.api.call("DELETE", site.path())
    site.kubelet.stop(site.driver(deleted=True))
    site.disappears()


@scenario(Expected([*LAUNCHED, "Succeeded", "TerminatedWithoutReleaseResources", "ResourceReleased"]))
def retention_and_time_to_live(site):
    site.submit(applicationTolerations={"resourceRetainPolicy": "Always", "ttlAfterStopMillis": 100})
    site.kubelet.finish(site.driver())
    site.disappears()


@scenario(Expected([*LAUNCHED, "Succeeded", "ResourceReleased"]))
def suspended_with_an_ingress(site):
    entry = {
        "serviceMetadata": {"name": "ui"},
        "serviceSpec": {"ports": [{"port": 80}]},
        "ingressMetadata": {"name": "ui"},
    }
    site.submit(suspend=True, driverServiceIngressList=[entry])
    site.waits_for("Suspended")
    site.api.call("PATCH", site.path(), {"spec": {"suspend": False}})
    site.kubelet.finish(site.driver())
    site.ends()


@scenario(Expected(["Submitted", "SchedulingFailure", "ResourceReleased"], drivers=0))
def refused_pod(site):
    site.submit(driverSpec={"podTemplateSpec": {"spec": {"dnsPolicy": "Nonsense"}}})
    site.ends()


@scenario(Expected(["Submitted", "SchedulingFailure", "ResourceReleased"], drivers=0))
def invalid_spec(site):
    site.submit(conf={"spark.driver.memory": "lots"}, applicationTolerations=RESTART)
    site.ends()


def whole_history(site):
    """From every version, since status keeps only the last two attempts. No entry may ever change its state."""
    states = {}
    for version in site.cluster.applications.versions(site.namespace, "job"):
        for key, entry in entries((version or {}).get("status", {})):
            assert states.setdefault(key, entry["currentStateSummary"]) == entry["currentStateSummary"]
    return [states[key] for key in sorted(states)]


@pytest.mark.parametrize("name", slow_but(SCENARIOS, "success", "restart", "deleted_application"))
def test_every_fault_leads_to_the_same_ending(cluster, name):
    play, expected = SCENARIOS[name]

    def play_and_check(site):
        play(site)
        assert site.objects() == expected.left
        yield
        assert whole_history(site) == expected.history
        assert site.drivers_by_attempt() == list(range(expected.drivers))

    assert sweep(lambda: Site(cluster, expected.settings), play_and_check, "sparkapplications", "pods") >= 2
