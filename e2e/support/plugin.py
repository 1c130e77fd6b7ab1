"""kubectl spark, through the real kubectl."""

import functools
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from e2e.cluster.processes import Word
from e2e.support.api import PATIENCE_SECONDS
from e2e.support.operator_process import binary


@functools.cache
def with_plugin() -> dict[str, str]:
    folder = Path(os.environ["SPARK_OPERATOR_CLUSTER"], "plugins")
    folder.mkdir()
    for name in ("kubectl-spark", "kubectl_complete-spark"):
        (folder / name).symlink_to(binary())
    # `submit` reads the variables that spark-submit reads, and a developer may have set some.
    own = {key: value for key, value in os.environ.items() if not re.match("(PY)?SPARK_(?!OPERATOR)|HADOOP_", key)}
    return own | {"PATH": f"{folder}:{os.environ['PATH']}"}


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str


def start(*command: Word) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen(list(map(str, command)), env=with_plugin(), stdin=pipe, stdout=pipe, stderr=pipe, text=True)


def finish(process: subprocess.Popen[str], stdin: str = "") -> Result:
    try:
        out, err = process.communicate(stdin, PATIENCE_SECONDS)
    finally:
        process.kill()
    return Result(process.returncode, out, err)


def spark(namespace: str, *words: Word, stdin: str = "") -> Result:
    return finish(start("kubectl", "spark", "-n", namespace, *words), stdin)


def columns(table: str) -> dict[str, dict[str, str]]:
    """Its rows by name, each by heading."""
    head, *rows = table.splitlines()
    starts = [at for at in range(len(head)) if head[at] != " " and head[max(at - 2, 0) : at].strip() == ""]

    def cells(line: str) -> list[str]:
        return [line[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]

    named = [dict(zip(cells(head), cells(row), strict=True)) for row in rows]
    return {row["NAME"]: row for row in named}
