"""Choosing what is in the quick set of tests."""

from collections.abc import Iterable

import pytest


def slow_but(cases: Iterable[str], *quick: str) -> list[object]:
    """For `parametrize`: only the cases named `quick` are in the quick set."""
    return [pytest.param(case, marks=() if case in quick else pytest.mark.slow) for case in cases]
