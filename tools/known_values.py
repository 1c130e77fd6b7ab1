"""python -m tools.known_values: lists the keys of the chart's schema in a file that its notes can read.

Helm hides values.schema.json and values.yaml from templates.
"""

import json
from typing import Any

import yaml

from tools.kustomize import CHART

FILE = CHART / "files/known-values.yaml"
HEADER = "# Generated from values.schema.json by `./dev kustomize`. The notes name every value that is not here.\n"


def text() -> str:
    schema = json.loads((CHART / "values.schema.json").read_text())

    def keys(node: dict[str, Any]) -> object:
        if "$ref" in node:
            node = schema["definitions"][node["$ref"].rpartition("/")[2]]
        return {key: keys(child) for key, child in node.get("properties", {}).items()} or "any"

    return HEADER + yaml.safe_dump(keys(schema), default_flow_style=None, sort_keys=False, width=116)


if __name__ == "__main__":
    FILE.write_text(text())
