"""oci TOOLS OUTPUT VERSION LICENSE ARCHITECTURE=BINARY...: writes the image index as a tar of an OCI layout."""

import hashlib
import json
import sys
from pathlib import Path

from tools.image.tar import Files, compress, pack, under
from tools.image.toolchain import Toolchain

NAME = "spark-operator"
USER = 65532
DOCS = f"usr/share/doc/{NAME}"
MEDIA = "application/vnd.oci.image."


def digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def base_layer(toolchain: Toolchain, binary: Path) -> Files:
    """Changes only with the toolchain, so a node that has one release pulls little for the next."""
    libraries = toolchain.libraries(binary)
    places = {name: f"lib64/{name}" for name in libraries} | {
        Path(toolchain.target.loader).name: toolchain.target.loader
    }
    return {
        **{places[name]: toolchain.shipped(path) for name, path in libraries.items()},
        **under(DOCS, toolchain.notices([*libraries.values(), toolchain.certificates])),
        "etc/passwd": f"nonroot:x:{USER}:{USER}::/:/sbin/nologin\n".encode(),
        "etc/group": f"nonroot:x:{USER}:\n".encode(),
        # Since 2.34, glibc has both resolvers built in.
        "etc/nsswitch.conf": b"hosts: files dns\n",
        "etc/ssl/cert.pem": toolchain.certificates.read_bytes(),
    }


def configuration(version: str, platform: dict[str, str], layers: list[bytes]) -> dict[str, object]:
    labels = {
        "title": NAME,
        "description": "A Kubernetes operator for Apache Spark",
        "version": version,
        "licenses": "Apache-2.0",
    }
    return {
        **platform,
        "config": {
            "User": f"{USER}:{USER}",
            "Entrypoint": [f"/usr/bin/{NAME}"],
            "Cmd": ["run"],
            "Env": ["PATH=/usr/bin"],
            "Labels": {f"org.opencontainers.image.{key}": value for key, value in labels.items()},
        },
        "rootfs": {"type": "layers", "diff_ids": [digest(layer) for layer in layers]},
    }


def layout(version: str, layers_by_architecture: dict[str, list[bytes]]) -> Files:
    files = {"oci-layout": b'{"imageLayoutVersion":"1.0.0"}'}

    def blob(kind: str, data: bytes) -> dict[str, object]:
        files["blobs/" + digest(data).replace(":", "/")] = data
        return {"mediaType": MEDIA + kind, "digest": digest(data), "size": len(data)}

    def document(kind: str, **fields: object) -> dict[str, object]:
        return blob(kind, json.dumps({"schemaVersion": 2, "mediaType": MEDIA + kind, **fields}).encode())

    def image(architecture: str, layers: list[bytes]) -> dict[str, object]:
        platform = {"architecture": architecture, "os": "linux"}
        config = blob("config.v1+json", json.dumps(configuration(version, platform, layers)).encode())
        compressed = [blob("layer.v1.tar+gzip", compress(layer)) for layer in layers]
        return document("manifest.v1+json", config=config, layers=compressed) | {"platform": platform}

    # index.json lists names, so the index of the platforms is a blob that it points to.
    entry = document("index.v1+json", manifests=[image(*each) for each in layers_by_architecture.items()])
    entry["annotations"] = {"org.opencontainers.image.ref.name": version}
    return files | {"index.json": json.dumps({"schemaVersion": 2, "manifests": [entry]}).encode()}


def main(tools: str, output: str, version: str, licence: str, *binaries: str) -> None:
    layers = {}
    for architecture, _, binary in (word.partition("=") for word in binaries):
        toolchain = Toolchain(Path(tools), architecture)
        own = {f"usr/bin/{NAME}": toolchain.shipped(Path(binary)), f"{DOCS}/LICENSE": Path(licence).read_bytes()}
        layers[architecture] = [pack(base_layer(toolchain, Path(binary))), pack(own)]
    Path(output).write_bytes(pack(layout(version, layers)))


if __name__ == "__main__":
    main(*sys.argv[1:])
