"""The examples, made to fit the embedded node."""

import yaml

from e2e.cluster import image
from e2e.support.api import Object
from e2e.support.operator_process import ROOT

REAL = {
    "spark.kubernetes.scheduler.name": "default-scheduler",
    "spark.kubernetes.driver.request.cores": "100m",
    "spark.kubernetes.executor.request.cores": "100m",
}
# The same as flags of `submit`, with one small executor.
SMALL_JOB = [f"--conf={key}={value}" for key, value in REAL.items()]
SMALL_JOB += ["--num-executors=1", "--driver-memory=512m", "--executor-memory=512m"]


def local_example(name: str, conf: dict[str, str] | None = None) -> Object:
    resource: Object = yaml.safe_load((ROOT / "examples" / name).read_text())
    resource["spec"]["sparkConf"] |= REAL | {"spark.kubernetes.container.image": image.SPARK} | (conf or {})
    if resource["kind"] == "SparkApplication":
        resource["spec"].setdefault("applicationTolerations", {})["resourceRetainPolicy"] = "Always"
    return resource
