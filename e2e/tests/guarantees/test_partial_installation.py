"""One of the two APIs that are switched on is not installed."""

import pytest

from e2e.support.api import LEASES
from e2e.support.both_apis import APIS, BOTH, Jobs, has_succeeded
from e2e.support.harness import Site

GROUPS = {"apache": "spark.apache.org", "kubeflow": "sparkoperator.k8s.io"}


@pytest.mark.parametrize(("missing", "code"), [("apache", 404), ("kubeflow", 404), ("kubeflow", 403)])
def test_the_other_api_the_queue_and_the_election_work(cluster, missing, code):
    namespace = cluster.new_namespace()
    cluster.grant(namespace, LEASES, "get,create,patch")
    settings = BOTH | {"leaderElection.enabled": "true", "namespace": namespace, "queue.maxRunning": "1"}
    with Site(cluster, settings, namespace) as site:
        site.operator.wait_for_log("leading")
        site.operator.stop()
        site.proxy.refuse = lambda request: code if f"/apis/{GROUPS[missing]}/" in request.target else None
        site.operator.start()
        site.operator.wait_for_log("leading")
        (served,) = set(APIS) - {missing}
        for api in (served, missing):
            jobs = Jobs(site, api)
            jobs.add(api)
            site.kubelet.finish(jobs.driver(api))
            assert has_succeeded(jobs.ends(api))
            site.proxy.refuse = lambda _: None
