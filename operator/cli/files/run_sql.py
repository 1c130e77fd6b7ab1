"""Runs the SQL file whose name is this script's without .py. An argument NAME=VALUE sets ${NAME}."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pyspark.sql import SparkSession  # type: ignore[import-not-found]

SHOWN_ROWS = 1000
COMMENT = r"--[^\n]*|/\*.*?\*/"
QUOTED = r"""\b[rR](?:'[^']*'|"[^"]*")|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`"""
TOKEN = re.compile(rf"(?P<blank>\s+|{COMMENT})|{QUOTED}|.", re.DOTALL)


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line. A semicolon in quotes or in a comment ends none."""
    start = None
    for token in TOKEN.finditer(text):
        if token[0] != ";":
            start = token.start() if start is None and not token["blank"] else start
        elif start is not None:
            yield text.count("\n", 0, start) + 1, text[start : token.start()]
            start = None
    if start is not None:
        yield text.count("\n", 0, start) + 1, text[start:]


def main() -> None:
    path = Path(__file__).with_suffix("")
    text = path.read_text(encoding="utf-8-sig")
    spark = SparkSession.builder.getOrCreate()
    for argument in sys.argv[1:]:
        name, has_value, value = argument.partition("=")
        if not has_value:
            sys.exit(f"the argument {argument} must have the form NAME=VALUE")
        spark.conf.set(name, value)
    for line, statement in statements(text):
        # Compiled under the SQL file's name, so that a failure's traceback has that file and line.
        step = "\n" * (line - 1) + f"(rows := spark.sql(statement)).columns and rows.show({SHOWN_ROWS}, False)"
        exec(compile(step, str(path), "exec"), {"spark": spark, "statement": statement})
    spark.stop()


if __name__ == "__main__":
    main()
