"""A queue's label where Kueue is turned off or not installed."""

import json
import subprocess

import pytest

from e2e.support.api import APPLICATIONS, merged
from e2e.support.applications import SUCCESS, application, history, spark_cluster
from e2e.support.kueue import QUEUE, KueueSite, kueue_installed
from e2e.support.operator_process import binary
from e2e.support.spark_clusters import SparkCluster


def test_with_the_switch_off_the_label_draws_a_warning(site):
    item = application("job")
    item["metadata"]["labels"] = {QUEUE: "q"}
    site.create(APPLICATIONS, item)
    warning = f"metadata.labels[{QUEUE}]: has no effect"
    assert warning in site.reaches("DriverRequested")["status"]["currentState"]["message"]
    assert warning in SparkCluster(site, labels={QUEUE: "q"}).healthy()["status"]["currentState"]["message"]
    assert [site.event("KueueDisabled", name)["type"] for name in ("job", "c")] == ["Warning", "Warning"]
    assert not any("kueue" in each.target for each in site.proxy.requests + site.proxy.watches)


@pytest.mark.parametrize(
    ("item", "field"),
    [
        (application("job", {"spark.dynamicAllocation.enabled": "true"}), "dynamicAllocation.enabled]"),
        (spark_cluster("c", (1, 1, 2)), "maxWorkers"),
    ],
    ids=["application", "cluster"],
)
def test_validate_warns_of_a_varying_number_of_pods_only_with_the_label(item, field):
    def warnings(labels):
        manifest = json.dumps(merged(item, {"metadata": {"labels": labels}}))
        command = [binary(), "validate", "-f", "-"]
        return subprocess.run(command, input=manifest, capture_output=True, text=True, check=True).stderr

    assert f"{field}: Kueue admits a fixed number" in warnings({QUEUE: "q"})
    assert "Kueue" not in warnings({})


def test_without_its_crd_only_what_names_a_queue_waits(cluster):
    with KueueSite(cluster) as site:
        site.queue("queued")
        waiting = site.waits_for("KueueAdmissionRequestFailed", "queued")
        assert "is its CRD installed?" in waiting["status"]["currentState"]["message"]
        site.kubelet.finish(site.running())
        assert history(site.ends()) == SUCCESS
        with kueue_installed(cluster):
            site.admit("sparkapplication-queued")
            site.driver("queued-0-driver")
