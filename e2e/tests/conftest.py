import os

import pytest

from e2e.support.harness import Cluster, Site
from e2e.support.kubeflow import KubeflowSite, pruning_crds


def pytest_collection_modifyitems(config, items):
    if os.environ.get("SPARK_OPERATOR_PODS") != "real":
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("real_pods")])
        items[:] = [item for item in items if not item.get_closest_marker("real_pods")]


def pytest_terminal_summary(terminalreporter):
    if os.environ.get("SPARK_OPERATOR_PODS") != "real" and not terminalreporter.config.option.markexpr.startswith(
        "not "
    ):
        terminalreporter.write_line("The kubelet was simulated, so the tests that need real pods did not run.")


@pytest.fixture(scope="session")
def cluster():
    return Cluster()


@pytest.fixture
def site(cluster):
    with Site(cluster) as site:
        yield site
        print(site.operator.log())  # Shown if the test failed.


@pytest.fixture
def kubeflow(cluster):
    with KubeflowSite(cluster) as site:
        yield site
        print(site.operator.log())


def on_schema(request, cluster):
    """Our CRDs of Kubeflow's API, and then ones that keep none of our additions."""
    if request.param == "our CRDs":
        yield
        return
    with pruning_crds(cluster):
        yield


SCHEMAS = ["our CRDs", "pruning CRDs"]
both_schemas = pytest.fixture(on_schema, scope="module", params=SCHEMAS, name="both_schemas")
both_schemas_for_one_test = pytest.fixture(on_schema, params=SCHEMAS, name="both_schemas_for_one_test")
