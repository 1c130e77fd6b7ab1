"""What `./dev` built for the tests: the image, the archive and the push."""

import io
import json
import os
import re
import tarfile
from functools import cache
from pathlib import Path

from e2e.cluster.processes import run
from e2e.support.api import Object
from e2e.support.operator_process import ROOT

VERSION: str = re.findall(r'VERSION = "(.*)"', (ROOT / "version.bzl").read_text())[0]
REPOSITORY = "embedded.local/spark-operator"
# With the cross build, the tests use the image that is released. Without it, they use its amd64 half.
IMAGE, PUSH = ("image.tar", "push") if "SPARK_OPERATOR_ARM64" in os.environ else ("image-amd64.tar", "push_amd64")


def built(name: str) -> Path:
    return Path(os.environ["SPARK_OPERATOR_PACKAGES"], name)


@cache
def load_image() -> str:
    """Gives the image to the embedded node, and returns its name there."""
    run("ctr", "--namespace", "k8s.io", "images", "import", "--base-name", REPOSITORY, built(IMAGE))
    return f"{REPOSITORY}:{VERSION}"


def read_tar(data: bytes) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        return {entry.name: content.read() for entry in tar if (content := tar.extractfile(entry))}


class Image:
    """One architecture's part of the image. The digest is that of the whole index."""

    def __init__(self, architecture: str = "amd64") -> None:
        layout = read_tar(built(IMAGE).read_bytes())

        def blob(descriptor: Object) -> bytes:
            return layout["blobs/" + descriptor["digest"].replace(":", "/")]

        [entry] = json.loads(layout["index.json"])["manifests"]
        parts = {part["platform"]["architecture"]: part for part in json.loads(blob(entry))["manifests"]}
        manifest = json.loads(blob(parts[architecture]))
        self.digest: str = entry["digest"]
        self.config: Object = json.loads(blob(manifest["config"]))["config"]
        self.layers = [blob(layer) for layer in manifest["layers"]]
        self.files = {name: data for layer in self.layers for name, data in read_tar(layer).items()}
