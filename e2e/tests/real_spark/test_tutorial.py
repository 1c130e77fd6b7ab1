"""The tutorial's commands, in one shell and with real pods."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

from e2e.cluster import image
from e2e.support.both_apis import BOTH
from e2e.support.harness import Site
from e2e.support.operator_process import ROOT
from e2e.support.plugin import with_plugin
from e2e.support.real_examples import SMALL_JOB

pytestmark = [pytest.mark.real_pods, pytest.mark.slow]

END_OF_STEP = "--- end of step ---"


def steps():
    """The commands before each sample of output, with that sample. They get the local image, and small pods."""
    page = (ROOT / "docs/tutorial.md").read_text().replace("apache/spark:4.1.2", image.SPARK)
    page = page.replace("kubectl spark submit -", f"kubectl spark submit --image {image.SPARK} {' '.join(SMALL_JOB)} -")
    commands = ""
    for language, text in re.findall(r"^```(sh|text)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        if language == "text":
            yield commands, text
        commands = commands + text if language == "sh" else ""


def pattern_of(sample_line):
    """Times differ, and three dots stand for anything."""
    parts = " ".join(re.sub(r"^ *[\d.]+s  ", "", sample_line).split()).split("...")
    return ".*".join(re.escape(part.strip()) for part in parts)


def test_each_command_prints_what_the_page_shows(cluster, tmp_path):
    with Site(cluster, BOTH) as site:
        kubeconfig = yaml.safe_load(Path(with_plugin()["KUBECONFIG"]).read_text())
        kubeconfig["contexts"][0]["context"]["namespace"] = site.namespace
        (tmp_path / "kubeconfig").write_text(yaml.dump(kubeconfig))
        script = "exec 2>&1\n" + "".join(f"{commands}echo '{END_OF_STEP}'\n" for commands, _ in steps())
        environment = with_plugin() | {"KUBECONFIG": str(tmp_path / "kubeconfig")}
        printed = subprocess.check_output(["bash", "-c", script], env=environment, cwd=tmp_path, text=True, timeout=900)
    for (_, sample), output in zip(steps(), printed.split(END_OF_STEP)[:-1], strict=True):
        lines = [" ".join(line.split()) for line in output.splitlines()]
        for wanted in sample.splitlines():
            assert any(re.search(pattern_of(wanted), line) for line in lines), f"{wanted}\nis not in\n{output}"
