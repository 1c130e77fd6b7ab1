"""Records the logs in observers/testing/logs, by running each job in Spark 3.5 and 4.1 on this machine."""

import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from e2e.cluster.processes import run, tools
from e2e.failures.jar import JOBS, build_jar

LOGS = Path(__file__).parents[2] / "observers/testing/logs"
JSON_LOGS = ["--conf", "spark.log.structuredLogging.enabled=true"]
SPARKS = {"3.5": ("spark-3", []), "4.1": ("spark", []), "4.1-json": ("spark", JSON_LOGS)}


def refusing_cluster() -> list[str]:
    """The options for a driver on this machine whose executors the private cluster's Pod Security refuses."""
    run("kubectl", "label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
    server = run("kubectl", "config", "view", "-o", "jsonpath={.clusters[0].cluster.server}")
    conf = ["spark.kubernetes.container.image=spark", "spark.scheduler.maxRegisteredResourcesWaitingTime=3s"]
    return ["--master", f"k8s://{server}", *(word for each in conf for word in ("--conf", each))]


def log_of(environment: str, words: list[str], work: Path) -> str:
    """With the paths and the host's name as they are in a pod."""
    home = next(jars.parent for jars in (tools() / environment).glob("**/pyspark/jars"))
    base = tools() / "spark-base"
    variables = {"PATH": f"{base}/bin:{os.defpath}", "JAVA_HOME": f"{base}/lib/jvm", "SPARK_HOME": str(home)}
    variables |= {"SPARK_LOCAL_IP": "127.0.0.1", "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    variables["KUBECONFIG"] = os.environ["KUBECONFIG"]
    options = ["--master", "local[1]", "--driver-memory", "512m", "--conf", "spark.ui.enabled=false"]
    command = ["bash", str(home / "bin/spark-submit"), *options, *words]
    log = subprocess.run(
        command, env=variables, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    ).stdout
    for path, in_pod in [
        (home, "/opt/spark"),
        (base, "/usr"),
        (JOBS, "/opt/spark/submitted"),
        (work, "/opt/spark/work"),
    ]:
        log = log.replace(str(path), in_pod)
    return re.sub(rf"\b{re.escape(socket.gethostname())}\b", "driver", log)


def main(wanted: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        jar = str(build_jar(work))
        jobs = {script.stem: [str(script)] for script in sorted(JOBS.glob("*.py")) if script.stem != "executor_heap"}
        jobs |= {f"java_{way}": [jar, way] for way in ("cause", "exit", "heap")}
        jobs["missing_class"] = ["--class", "org.example.Missing", jar]
        jobs["executors_refused"][:0] = refusing_cluster()
        for name in wanted or jobs:
            for version, (environment, options) in SPARKS.items():
                path = LOGS / version / f"{name}.log"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(log_of(environment, [*options, *jobs[name]], work))


main(sys.argv[1:])
