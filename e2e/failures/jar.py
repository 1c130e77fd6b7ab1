"""The jar of the failing job in Java."""

from pathlib import Path

from e2e.cluster.processes import run, tools

JOBS = Path(__file__).with_name("jobs")


def build_jar(work: Path) -> Path:
    programs, jar = tools() / "spark-base/bin", work / "failing.jar"
    run(programs / "javac", "-d", work / "classes", JOBS / "Failing.java")
    run(programs / "jar", "--create", "--file", jar, "--main-class", "Failing", "-C", work / "classes", ".")
    return jar
