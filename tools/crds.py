"""python -m tools.crds: fills in the parts of the chart's CRDs that are defined elsewhere.

Such a part stands between the comments "# BEGIN name" and "# END name". The rest of each file is written by hand.
"""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent
CRDS = ROOT / "helm/spark-operator/files/crds"
SHARED = {
    "shared spec": "operator/apis/shared_spec.yaml",
    "shared status": "operator/apis/shared_status.yaml",
    "policy spec": "operator/apis/native/policy_spec.yaml",
    "policy status": "operator/apis/native/policy_status.yaml",
}
# The fields of the shared spec that a policy can give a default for. Nothing else is needed to add one.
DEFAULTABLE = ("retryPolicy", "runLimits", "sizing")
TOP_LEVEL_FIELD = re.compile(r"^(?P<key>\w+):\n(?: .*\n)+", re.MULTILINE)
REGION = re.compile(r"^(?P<indent> *)# BEGIN (?P<name>[a-z ]+).*?# END (?P=name)\n", re.MULTILINE | re.DOTALL)
# The lines after this comment that are indented at least as far.
APPLICATION_SPEC = re.compile(r"^( *)# The rest of the spec is also .*\n(?P<body>(?:\1.*\n)+)", re.MULTILINE)


def without_comments(text: str) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if not line.lstrip().startswith("#"))


def fill(crd: str, parts: dict[str, str]) -> str:
    def region(found: re.Match[str]) -> str:
        name = found["name"]
        body = without_comments(parts[name])
        return textwrap.indent(f"# BEGIN {name}, which `./dev crds` writes\n{body}# END {name}\n", found["indent"])

    return REGION.sub(region, crd)


def files() -> dict[Path, str]:
    """What each CRD file should hold."""
    parts = {name: (ROOT / path).read_text() for name, path in SHARED.items()}
    fields = {found["key"]: found[0] for found in TOP_LEVEL_FIELD.finditer(parts["shared spec"])}
    parts["shared defaults"] = "".join(fields[key] for key in DEFAULTABLE)
    parts["policy spec"] = fill(parts["policy spec"], parts)
    application = CRDS / "kubeflow/sparkapplication.crd.yaml"
    spec = APPLICATION_SPEC.search(fill(application.read_text(), parts))
    if spec is None:
        raise ValueError(f"{application} lacks the comment that begins a schedule's template")
    parts["application spec"] = textwrap.dedent(spec["body"])
    return {path: fill(path.read_text(), parts) for path in sorted(CRDS.glob("*/*.crd.yaml"))}


if __name__ == "__main__":
    for file, content in files().items():
        file.write_text(content)
