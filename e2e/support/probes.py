"""Asking an operator's probe and metrics ports."""

import http.client
from contextlib import closing

from e2e.support.operator_process import Operator


def fetch(host: str, port: int, target: str, method: str = "GET") -> tuple[int, str]:
    with closing(http.client.HTTPConnection(host, port, timeout=60)) as connection:
        connection.request(method, target)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def port_of(operator: Operator, kind: str = "probe") -> int:
    return int(operator.wait_for_log(rf"{kind}Port\W+(\d+)")[1])


def probe(operator: Operator, target: str, method: str = "GET") -> tuple[int, str]:
    return fetch("127.0.0.1", port_of(operator), target, method)


def scrape(operator: Operator) -> str:
    return fetch("127.0.0.1", port_of(operator, "metrics"), "/prometheus")[1]


def metric(operator: Operator, name: str, **labels: str) -> float:
    """The sum of the series that have these labels. `name` is without the prefix."""
    samples = (line.rpartition(" ") for line in scrape(operator).splitlines())
    return sum(
        float(value)
        for series, _, value in samples
        if series.partition("{")[0] == f"spark_operator_{name}"
        and all(f'{key}="{text}"' in series for key, text in labels.items())
    )
