"""The benchmark's jobs, and their manifests in both APIs."""

from dataclasses import dataclass
from pathlib import Path

from e2e.support import applications, kubeflow
from e2e.support.api import Object
from e2e.support.real_examples import REAL

SCRIPTS = {
    "metadata": {"name": "workload"},
    "data": {"workload.py": Path(__file__).with_name("workload.py").read_text()},
}
SCRIPT = "local:///opt/job/workload.py"
VOLUMES = [{"name": "job", "configMap": {"name": "workload"}}]
MOUNTS = [{"name": "job", "mountPath": "/opt/job"}]
CONF = REAL | {
    "spark.driver.memory": "1g",
    "spark.executor.instances": "1",
    "spark.ui.enabled": "false",
    # One partition, so that a job of seconds fills as much memory as a task of a large one.
    "spark.sql.shuffle.partitions": "1",
    # At the default of a second, the wait for the executor would vary by more than measuring costs.
    "spark.kubernetes.allocation.batch.delay": "200ms",
}
# Needs are found in steps of this many MiB, from the smallest heap that Spark takes under every collector.
NEED_STEP = 128
SMALLEST_HEAP = 512


@dataclass(frozen=True)
class Job:
    shape: str
    api: str
    rows: int
    need: int  # The least executor heap in MiB at which it neither spills nor evicts. The part `needs` checks it.


JOBS = {
    job.shape: job
    for job in (
        Job("aggregation", "apache", 1_000_000, 640),
        Job("join", "kubeflow", 180_000, 640),
        Job("iteration", "apache", 2_500_000, 640),
        Job("udf", "kubeflow", 200_000, 512),
    )
}
TRIPLED = Job("join", "kubeflow", 3 * JOBS["join"].rows, 1408)


def manifest(job: Job, name: str, heap: int, sizing: Object) -> Object:
    """The overhead is left to Spark's default. The driver is kept for its log."""
    conf = CONF | {"spark.executor.memory": f"{heap}m"}
    arguments = [job.shape, str(job.rows)]
    if job.api == "kubeflow":
        return kubeflow.application(
            name,
            type="Python",
            mainClass=None,
            mainApplicationFile=SCRIPT,
            arguments=arguments,
            sparkConf=conf,
            volumes=VOLUMES,
            driver={"volumeMounts": MOUNTS},
            sizing=sizing,
        )
    pod = {"volumes": VOLUMES, "containers": [{"name": "driver", "volumeMounts": MOUNTS}]}
    return applications.application(
        name,
        conf,
        mainClass="org.apache.spark.deploy.PythonRunner",
        jars=None,
        pyFiles=SCRIPT,
        driverArgs=arguments,
        driverSpec={"podTemplateSpec": {"spec": pod}},
        applicationTolerations={"resourceRetainPolicy": "Always"},
        sizing=sizing,
    )
