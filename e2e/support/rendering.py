"""What `render` makes of a manifest, with no cluster."""

import json
import subprocess

from e2e.support.api import Object
from e2e.support.operator_process import binary


class Rendering:
    def __init__(self, item: Object, *flags: str) -> None:
        words = [str(binary()), "render", "-o", "json", "-f", "-", *flags]
        done = subprocess.run(words, input=json.dumps(item), text=True, capture_output=True)
        self.objects: list[Object] = json.loads(done.stdout)["items"] if done.returncode == 0 else []
        lines = done.stderr.splitlines()
        self.warnings = [line.partition(" warning: ")[2] for line in lines if " warning: " in line]
        self.errors = [line.partition(" error: ")[2] for line in lines if " error: " in line]

    def of_kind(self, kind: str) -> list[Object]:
        return [each for each in self.objects if each["kind"] == kind]

    def file(self, key: str) -> str:
        return str(next(each["data"][key] for each in self.of_kind("ConfigMap") if key in each["data"]))

    @property
    def warned_fields(self) -> list[str]:
        return sorted(warning.partition(": ")[0] for warning in self.warnings)

    @property
    def driver(self) -> Object:
        """The PodSpec, also of a Connect server."""
        spec: Object = self.of_kind("Pod")[0]["spec"]
        return spec

    @property
    def executor(self) -> Object:
        """The PodSpec of their template."""
        spec: Object = json.loads(self.file("podspec-configmap-key"))["spec"]
        return spec

    @property
    def conf(self) -> dict[str, str]:
        lines = self.file("spark.properties").splitlines()
        return {key: value for key, _, value in (line.replace("\\", "").partition("=") for line in lines)}
