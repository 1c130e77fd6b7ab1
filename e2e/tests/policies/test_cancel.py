"""Cancelling a live job, also on CRDs that keep no reason."""

import pytest

from e2e.support.plugin import columns, finish, spark, start

pytestmark = pytest.mark.sanitized


def always_restarting(jobs):
    restart = {"restartConfig": {"restartPolicy": "Always", "restartBackoffMillis": 0}}
    return {"applicationTolerations": restart} if jobs.is_apache else {"restartPolicy": {"type": "Always"}}


@pytest.mark.usefixtures("both_schemas_of_both_apis")
def test_cancel_stops_a_job_for_good_and_keeps_its_log(jobs):
    site = jobs.site
    jobs.add(**always_restarting(jobs))
    driver = jobs.runs()
    site.proxy.logs[driver["metadata"]["name"]] = "working\n"
    cancelling = start("kubectl", "spark", "cancel", "-n", site.namespace, "job")
    if jobs.is_apache:
        site.kubelet.stop(jobs.driver(deleted=True))
    else:
        name = driver["metadata"]["name"]
        site.cluster.pods.wait(site.namespace, name, lambda pod: "activeDeadlineSeconds" in pod["spec"], "its stop")
        site.kubelet.finish(driver, 143)
    assert finish(cancelling).out.endswith("/job cancelled\n")
    assert columns(spark(site.namespace, "list").out)["job"]["REASON"] == "Cancelled"
    assert spark(site.namespace, "logs", "job").out == "working\n"
    jobs.edit(sparkConf={"spark.edited": "true"})
    jobs.catch_up()
    assert columns(spark(site.namespace, "list").out)["job"]["ATTEMPTS"] == "1"
