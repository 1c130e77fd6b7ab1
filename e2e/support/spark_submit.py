"""Spark's own spark-submit, and the JVM that it runs on."""

import functools
import os
import subprocess
from pathlib import Path

from e2e.cluster.processes import Word, tools

# By version, the environment that holds it.
RELEASES = {"3.5.5": "spark-3", "4.1.2": "spark"}


def jars(version: str) -> Path:
    return next((tools() / RELEASES[version]).glob("**/pyspark/jars"))


def jdk(program: str, *words: Word, stdin: str = "") -> str:
    # Nothing of the caller's Spark or Hadoop settings may leak in.
    environment = {
        "KUBECONFIG": os.environ["KUBECONFIG"],
        "SPARK_USER": "spark",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "LC_ALL": "C.UTF-8",
    }
    command = [str(tools() / "spark-base/bin" / program), *map(str, words)]
    done = subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{program} failed:\n{done.stderr[-4000:]}")
    return done.stdout


def spark_submit(version: str, conf: dict[str, str], *words: str) -> None:
    """Returns once the driver's objects exist."""
    settings = [word for key, value in conf.items() for word in ("--conf", f"{key}={value}")]
    jvm = [
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "-cp",
        jars(version) / "*",
    ]
    jdk("java", *map(str, jvm), "org.apache.spark.deploy.SparkSubmit", "--deploy-mode", "cluster", *settings, *words)


@functools.cache
def compiled_reader() -> Path:
    folder = Path(os.environ["SPARK_OPERATOR_CLUSTER"], "classes")
    jdk("javac", "-d", folder, Path(__file__).with_name("ReadProperties.java"))
    return folder


def read_properties(text: str) -> dict[str, str]:
    lines = jdk("java", "-cp", compiled_reader(), "ReadProperties", stdin=text).splitlines()
    pairs = (line.split(":") for line in lines)
    return {bytes.fromhex(key).decode(): bytes.fromhex(value).decode() for key, value in pairs}
