"""A small part of ./dev faults, with a fixed seed."""

import pytest

from e2e.stress.rig import Rig
from e2e.stress.scenarios import SCENARIOS
from e2e.support.marks import slow_but

CHOSEN = ("everything", "kills", "authority-rotation", "recreations", "hostile-specs")


@pytest.mark.parametrize("name", slow_but(CHOSEN, "everything"))
def test_every_application_ends_right_under_load(cluster, name):
    with Rig(cluster, users=4, seed=1) as rig:
        try:
            SCENARIOS[name](rig, 1)
            assert rig.faults() == []
        finally:
            print(rig.operator.log()[-20_000:])
