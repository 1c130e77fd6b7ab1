import os

import pytest

from e2e.harness import Cluster, Site


def pytest_collection_modifyitems(config, items):
    if os.environ.get("SPARK_OPERATOR_PODS") != "real":
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("real_pods")])
        items[:] = [item for item in items if not item.get_closest_marker("real_pods")]


def pytest_terminal_summary(terminalreporter):
    if os.environ.get("SPARK_OPERATOR_PODS") != "real":
        terminalreporter.write_line("The kubelet was simulated, so the tests that need real pods did not run.")


@pytest.fixture(scope="session")
def cluster():
    return Cluster()


@pytest.fixture
def site(cluster):
    with Site(cluster) as site:
        yield site
        print(site.operator.log())  # Shown if the test failed.
