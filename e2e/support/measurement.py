"""The line that the listener adds to a driver's termination message."""

import json

from e2e.support.api import Object

MARKER = "\nspark-operator-measured/1 "


def termination_message(measured: Object, own: str = "") -> str:
    """For `Kubelet.finish(driver, message=...)`. `measured` is as in status.usage.measured, and `own` is the job's."""
    return f"{own}{MARKER}{json.dumps(measured, separators=(',', ':'))}\n"


def split_message(message: str) -> tuple[str, Object | None]:
    """What the job itself wrote, and the measurement if there is one."""
    own, marker, rest = message.partition(MARKER)
    line, _, later = rest.partition("\n")
    return own + later, json.loads(line) if marker else None
