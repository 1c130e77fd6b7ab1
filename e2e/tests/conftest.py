import os
from contextlib import nullcontext

import pytest

from e2e.support.both_apis import APIS, Jobs
from e2e.support.harness import Cluster, Site
from e2e.support.kubeflow import KubeflowSite
from e2e.support.schemas import pruning_crds


def pytest_collection_modifyitems(config, items):
    at_hand = {
        "real_pods": os.environ.get("SPARK_OPERATOR_PODS") == "real",
        "arm64": "SPARK_OPERATOR_ARM64" in os.environ,
    }
    for marker in (marker for marker in at_hand if not at_hand[marker]):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(marker)])
        items[:] = [item for item in items if not item.get_closest_marker(marker)]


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


@pytest.fixture(params=APIS)
def jobs(request):
    return Jobs(request.getfixturevalue("site" if request.param == "apache" else "kubeflow"), request.param)


def on_both_schemas(name, scope, *apis):
    """A fixture that runs its tests on our CRDs, and then on ones that keep none of our additions."""

    @pytest.fixture(name=name, scope=scope, params=["our CRDs", "pruning CRDs"])
    def schemas(request, cluster):
        with nullcontext() if request.param == "our CRDs" else pruning_crds(cluster, *apis):
            yield

    return schemas


both_schemas = on_both_schemas("both_schemas", "module", "kubeflow")
both_schemas_for_one_test = on_both_schemas("both_schemas_for_one_test", "function", "kubeflow")
both_schemas_of_both_apis = on_both_schemas("both_schemas_of_both_apis", "module", *APIS)
