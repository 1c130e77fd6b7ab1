"""Spark's own spark-submit, and the JVM that it runs on."""

import functools
import os
import subprocess
from pathlib import Path

from e2e.cluster.processes import Word, tools

# By version, the environment that holds it.
RELEASES = {"3.5.5": "spark-3", "4.1.2": "spark"}
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
WAIT = "spark.kubernetes.submission.waitAppCompletion"


def jars(version: str) -> Path:
    return next((tools() / RELEASES[version]).glob("**/pyspark/jars"))


def run_alone(command: list[Word], variables: dict[str, str], stdin: str = "") -> str:
    """Nothing of the caller's Spark or Hadoop settings leaks in, and nothing that the operator would choose."""
    environment = {"KUBECONFIG": os.environ["KUBECONFIG"], "SPARK_LOCAL_IP": "127.0.0.1", "LC_ALL": "C.UTF-8"}
    environment |= variables
    done = subprocess.run([*map(str, command)], env=environment, input=stdin, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{done.stderr[:4000]}")
    return done.stdout


def jdk(program: str, *words: Word, stdin: str = "") -> str:
    return run_alone([tools() / "spark-base/bin" / program, *words], {}, stdin)


def spark_submit(version: str, server: str, *words: Word, variables: dict[str, str] | None = None) -> None:
    """Runs Spark's own script in cluster mode, and returns once the driver's objects exist."""
    home = jars(version).parent
    installation = {
        "PATH": os.defpath,
        "JAVA_HOME": str(tools() / "spark-base"),
        "SPARK_HOME": str(home),
        "SPARK_LAUNCHER_OPTS": QUICK_JVM,
        "SPARK_SUBMIT_OPTS": QUICK_JVM,
    }
    mode = ["--master", f"k8s://{server}", "--deploy-mode", "cluster", "--conf", f"{WAIT}=false"]
    run_alone([home / "bin/spark-submit", *mode, *words], installation | (variables or {}))


def as_flags(conf: dict[str, str]) -> list[str]:
    return [word for key, value in conf.items() for word in ("--conf", f"{key}={value}")]


@functools.cache
def compiled_reader() -> Path:
    folder = Path(os.environ["SPARK_OPERATOR_CLUSTER"], "classes")
    jdk("javac", "-d", folder, Path(__file__).with_name("ReadProperties.java"))
    return folder


def read_properties(text: str) -> dict[str, str]:
    lines = jdk("java", "-cp", compiled_reader(), "ReadProperties", stdin=text).splitlines()
    pairs = (line.split(":") for line in lines)
    return {bytes.fromhex(key).decode(): bytes.fromhex(value).decode() for key, value in pairs}
