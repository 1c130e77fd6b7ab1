import pytest


@pytest.fixture(params=[pytest.param(False, id="at once"), pytest.param(True, id="in turn", marks=pytest.mark.slow)])
def exhaustive(request):
    """Whether a sweep's faults strike at every write at once, or at each in turn."""
    return request.param
