"""The commands of the page on cost, with real pods."""

import json
import re
import shlex

import pytest
import yaml

from e2e.cluster import image
from e2e.support.harness import Site
from e2e.support.operator_process import ROOT
from e2e.support.plugin import spark
from e2e.support.real_examples import REAL

pytestmark = [pytest.mark.real_pods, pytest.mark.slow]

ON_THIS_NODE = [
    f"--conf={key}={value}" for key, value in (REAL | {"spark.kubernetes.container.image": image.SPARK}).items()
]


def shapes(text):
    """Its lines without their figures, which differ from run to run. So does the wording of a reason."""
    return {" ".join(re.sub(r"\d[\d.]*|(?<=Reason:).*", "N", line).split()) for line in text.splitlines()}


def test_each_command_prints_what_the_page_shows(cluster, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs/cost.md").read_text(), re.MULTILINE | re.DOTALL)
    prices = yaml.safe_load(blocks[0][1])["operatorConfiguration"]["dynamicConfig"]["data"]
    with Site(cluster, {key.removeprefix("spark.kubernetes.operator."): prices[key] for key in prices}) as site:
        printed = ""
        for language, text in blocks:
            for line in text.splitlines() if language == "sh" else []:
                words = shlex.split(line.removeprefix("kubectl spark "))
                done = spark(site.namespace, *words, *(ON_THIS_NODE if words[0] == "submit" else []))
                assert (done.code, done.err) == (0, ""), line
                print(printed := done.out.replace(site.namespace, "jobs"))
            if language == "text":
                assert not shapes(text) - shapes(printed) - {"...", ""}
        sizing = json.loads(spark(site.namespace, "status", "sales", "-o", "json").out)["status"]["sizing"]
        assert sizing["applied"]["executor"]["heapMiB"] < sizing["written"]["executor"]["heapMiB"]
        jobs = json.loads(spark(site.namespace, "usage", "-o", "json").out)["jobs"]
        assert {job["job"]: (job["runs"], job["measuredRuns"]) for job in jobs} == {"sales": (2, 2), "trial": (1, 0)}
