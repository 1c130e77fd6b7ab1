"""Comparing the operator's driver with spark-submit's. What may differ is listed here, and never given to Spark."""

import os
import pwd
import re
from typing import Any

import yaml

from e2e.support.api import Object, until
from e2e.support.harness import Site
from e2e.support.spark_submit import WAIT, read_properties

K = "spark.kubernetes."
# spark-submit's driver acts as whoever submitted it, and ours as "spark".
LOGIN = pwd.getpwuid(os.getuid()).pw_name
USER = "container.env.SPARK_USER.value"
OF_THE_SUBMITTER = ("spark.app.submitTime", "spark.submit.deployMode", "spark.master", WAIT)
APACHES_LABELS = {"spark.operator/name": "spark-kubernetes-operator", "spark.operator/spark-app-name": "job"}
APACHES_PROPERTIES = {
    "spark.authenticate": "true",
    "spark.io.encryption.enabled": "true",
    K + "driver.annotateExitException": "true",
    K + "executor.useDriverPodIP": "true",
} | {
    f"{K}{role}.label.{key}": value
    for role in ("driver", "driver.service", "executor")
    for key, value in APACHES_LABELS.items()
}
# Each submission has its own, and Spark draws them at random.
IDENTITY = ("spark.app.id", "spark.driver.host", K + "namespace", K + "driver.pod.name")
# These only carry something to the pods, where it is compared, or are the operator's own labels.
CARRIERS = re.compile(
    r"spark\.(operator\.|pyspark\.|kubernetes\.(driverEnv\.|kerberos\.krb5\.|hadoop\.configMapName|"
    r"\w+\.podTemplate|executor\.hadoopConfigMapName|.*\.label\.spark\.?operator))"
)
# From Spark's manual. To set one of these is the same as to leave it out.
SPARKS_DEFAULTS = {"spark.executor.instances": "2", K + "executor.deleteOnTermination": "true"} | {
    f"spark.{role}.{key}": value for role in ("driver", "executor") for key, value in (("cores", "1"), ("memory", "1g"))
}
EXECUTOR_TEMPLATE = "/opt/spark/pod-template/pod-spec-template.yml"


def by_path(value: Any, path: str = "") -> Object:
    """Spark keeps variables and volumes in hash maps, so their order means nothing. Of two variables the last wins."""
    if isinstance(value, list):
        unordered = path.endswith((".env", ".volumes", ".volumeMounts"))
        value = {item["name"] if unordered else index: item for index, item in enumerate(value)}
    if not isinstance(value, dict) or not value:
        return {} if "kube-api-access" in path else {path: value}
    return {key: leaf for name, item in value.items() for key, leaf in by_path(item, f"{path}.{name}").items()}


def differences(ours: Object, theirs: Object) -> dict[str, tuple[Any, Any]]:
    return {key: (ours.get(key), theirs.get(key)) for key in ours | theirs if ours.get(key) != theirs.get(key)}


def mounted_files(site: Site, pod: Object, container: Object) -> dict[str, str]:
    """By their paths, the files that the container gets from ConfigMaps."""
    volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
    files = {}
    for mount in container["volumeMounts"]:
        if mount["name"].startswith("kube-api-access"):
            continue
        volume = volumes[mount["name"]]
        for source in filter(
            None, (each.get("configMap") for each in volume.get("projected", {}).get("sources", [volume]))
        ):
            data = site.api.call("GET", site.path("configmaps", source["name"]))["data"]
            paths = {item["path"]: item["key"] for item in source.get("items", [])} or {key: key for key in data}
            if "subPath" in mount:
                files[mount["mountPath"]] = data[paths[mount["subPath"]]]
            else:
                files |= {f"{mount['mountPath']}/{path}": data[key] for path, key in paths.items()}
    return files


def split_containers(spec: Object, name: str) -> tuple[Object, Object]:
    """Spark's container, which is that of the name or else the first, and the others by name."""
    containers = spec.pop("containers", None) or [{}]
    own = next((each for each in containers if each.get("name") == name), containers[0])
    return own, {each["name"]: each for each in containers if each is not own}


def effective_properties(properties: dict[str, str]) -> dict[str, str]:
    images = {f"{K}{role}.container.image": properties[K + "container.image"] for role in ("driver", "executor")}
    return {
        key: value
        for key, value in (SPARKS_DEFAULTS | images | properties).items()
        if value not in ("", "<present_but_redacted>")
        and key not in IDENTITY + OF_THE_SUBMITTER
        and not CARRIERS.match(key)
    }


def what_the_job_gets(site: Site) -> Object:
    """Of the namespace's one driver, all that is the same in whatever objects and under whatever names it comes."""
    [pod] = until(lambda: site.api.call("GET", site.path("pods", ""))["items"], "the driver")
    [name] = [each["name"] for each in pod["spec"]["containers"] if each.get("args", [""])[0] == "driver"]
    container, sidecars = split_containers(pod["spec"], name)
    files = mounted_files(site, pod, container)
    properties = read_properties(files.pop("/opt/spark/conf/spark.properties"))
    files.pop(f"/opt/spark/conf/{K}namespace", None)  # Spark stores it a second time, where nothing reads it.
    template = yaml.safe_load(files.pop(EXECUTOR_TEMPLATE, "{}")).get("spec", {})
    executor, executors_sidecars = split_containers(
        template, properties.get(K + "executor.podTemplateContainerName", "")
    )
    for each in (container, *sidecars.values()):
        assert each.pop("securityContext", None) in (None, {"allowPrivilegeEscalation": False})
    del container["volumeMounts"], pod["spec"]["volumes"]
    container["env"] = [each for each in container["env"] if each["name"] != "SPARK_APPLICATION_ID"]
    labels = pod["metadata"]["labels"]
    view = {
        "labels": {key: labels[key] for key in labels if "/" not in key and key != "spark-app-selector"},
        "pod": pod["spec"],
        "container": container,
        "sidecars": sidecars,
        "files": {path: text for path, text in files.items() if not path.startswith("/opt/spark/submitted/")},
        "executor": template | {"name": "spark-kubernetes-executor"} | executor | {"sidecars": executors_sidecars},
        "conf": effective_properties(properties),
    }
    return {
        path[1:]: re.sub(r"/var/data/spark-[\w-]+", "/var/data/spark-ID", value) if isinstance(value, str) else value
        for path, value in by_path(view).items()
        if value != {}
    }


def documented_differences(api: str, version: str, names_a_user: bool) -> dict[str, tuple[Any, Any]]:
    """Between what the job gets from us and from spark-submit."""
    if api == "apache":
        added = [key for key in APACHES_PROPERTIES if ".label." not in key]
    else:
        added = [K + "driver.annotateExitException"] if version >= "4" else []
    user = {} if names_a_user else differences({USER: "spark"}, {USER: LOGIN})
    return {f"conf.{key}": ("true", None) for key in added} | user
