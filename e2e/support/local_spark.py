"""Real Spark on this machine, with the listener and the properties that a measured driver gets."""

import base64
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from e2e.cluster.processes import tools
from e2e.support.api import Object
from e2e.support.applications import application
from e2e.support.measurement import split_message
from e2e.support.rendering import Rendering
from e2e.support.spark_submit import QUICK_JVM, as_flags, jars, jdk

JAR = "spark-operator-listener.jar"
MEASURING = ("spark.metrics.", "spark.executor.metrics.")
# The listener logs a fault of its own only at this level.
LOGGING = """
rootLogger.level = info
rootLogger.appenderRef.out.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %p %c{1}: %m%n%ex
logger.listener.name = sparkoperator
logger.listener.level = debug
"""


@dataclass
class Ending:
    code: int
    log: str
    own_message: str
    measured: Object | None


class LocalSpark:
    """A job finds the path of its termination message in $MESSAGE."""

    def __init__(self, version: str, folder: Path) -> None:
        self.folder, self.message = folder, folder / "message"
        self.faults: list[str] = []  # The exceptions that the listener has caught.
        # A home of its own, since a local cluster's worker writes there.
        self.home = folder / "spark"
        (self.home / "conf").mkdir(parents=True)
        (self.home / "conf/log4j2.properties").write_text(LOGGING)
        for name in ("bin", "jars", "python"):
            (self.home / name).symlink_to(jars(version).parent / name)
        rendering = Rendering(application("job", sizing={"mode": "Recommend"}))
        [encoded] = [each["binaryData"][JAR] for each in rendering.of_kind("ConfigMap") if "binaryData" in each]
        (folder / JAR).write_bytes(base64.b64decode(encoded))
        self.conf = {key: value for key, value in rendering.conf.items() if key.startswith(MEASURING)} | {
            "spark.driver.extraClassPath": str(folder / JAR),
            "spark.executor.extraClassPath": str(folder / JAR),
            "spark.operator.listener.messagePath": str(self.message),
            "spark.master": "local[2]",
            "spark.driver.memory": "512m",
            "spark.ui.enabled": "false",
        }
        base = tools() / "spark-base"
        self.variables = {
            "PATH": f"{base}/bin:{os.defpath}",
            "JAVA_HOME": f"{base}/lib/jvm",
            "JAVA_TOOL_OPTIONS": QUICK_JVM,
            "SPARK_HOME": str(self.home),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.12" if version.startswith("3") else "2.13",
            "MESSAGE": str(self.message),
        }

    def run(self, *words: str, conf: dict[str, str] | None = None) -> Ending:
        self.message.write_text("")
        command = ["bash", str(self.home / "bin/spark-submit"), *as_flags(self.conf | (conf or {})), *words]
        done = subprocess.run(command, env=self.variables, cwd=self.folder, capture_output=True, text=True, timeout=600)
        log = done.stdout + done.stderr + "".join(file.read_text() for file in self.home.glob("work/*/*/std*"))
        self.faults += re.findall(r"Could not measure\n(.*)", log)
        print(log, self.message.read_text())  # Shown if the test failed.
        return Ending(done.returncode, log, *split_message(self.message.read_text()))

    def run_java(self, main_class: str, conf: dict[str, str] | None = None) -> Ending:
        """Its source is beside this file."""
        source = Path(__file__).with_name(f"{main_class}.java")
        jdk("javac", "-proc:none", "-cp", self.home / "jars/*", "-d", self.folder, source)
        jdk("jar", "--create", "--file", self.folder / "job.jar", "-C", self.folder, f"{main_class}.class")
        return self.run("--class", main_class, "job.jar", conf=conf)

    def run_script(self, script: str, conf: dict[str, str] | None = None) -> Ending:
        (self.folder / "job.py").write_text(script)
        return self.run("job.py", conf=conf)
