"""Builds the Spark image from conda-forge's packages, with no Docker and no registry."""

import hashlib
import io
import json
import os
import tarfile
import tempfile
from pathlib import Path

from e2e.cluster.processes import progress, run, tools

SPARK = "embedded.local/spark:4.1.2"
PAUSE = "embedded.local/pause:1"
SOURCES = Path(__file__).with_name("spark")
# Sources, headers and tools that no job needs. Each start of the cluster unpacks the image.
LEFT_OUT = ("*.a", "src.zip", "jmods", "include", "man", "test", "pkgconfig", "libicudata*", "*-config")

PASSWD = "root:x:0:0::/root:/bin/bash\nspark:x:185:185::/opt/spark/work-dir:/bin/bash\n"


def normalise(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if any(Path(entry.name).match(pattern) for pattern in LEFT_OUT):
        return None
    executable = entry.isdir() or entry.mode & 0o100 or Path(entry.name).parent.name in ("bin", "sbin")
    return entry.replace(uid=0, gid=0, uname="", gname="", mode=0o755 if executable else 0o644, deep=False)


def add(tar: tarfile.TarFile, name: str, *, text: str = "", link: str = "", folder_mode: int = 0) -> None:
    entry = tarfile.TarInfo(name)
    entry.type = tarfile.SYMTYPE if link else tarfile.DIRTYPE if folder_mode else tarfile.REGTYPE
    entry.linkname, entry.mode, entry.size = link, folder_mode or 0o644, len(text)
    tar.addfile(entry, io.BytesIO(text.encode()))


def compile_examples(base: Path, spark: Path, work: Path) -> Path:
    jar = work / "spark-examples.jar"
    run(base / "bin/javac", "-proc:none", "-cp", spark / "jars/*", "-d", work / "classes", *SOURCES.glob("*.java"))
    run(base / "bin/jar", "--create", "--file", jar, "-C", work / "classes", ".")
    return jar


def write_layer(path: Path) -> None:
    # conda's programs find their libraries relative to themselves, so the prefix can become /usr.
    base = tools() / "spark-base"
    spark = next(jars.parent for jars in (tools() / "spark").glob("**/pyspark/jars"))
    with tarfile.open(path, "w") as tar:
        for name in ("usr", "opt", "opt/spark", "etc"):
            add(tar, name, folder_mode=0o755)
        for name in ("tmp", "opt/spark/work-dir"):
            add(tar, name, folder_mode=0o1777)
        tar.add(base / "x86_64-conda-linux-gnu/sysroot/lib64", "lib64", filter=normalise)
        for name in ("bin", "lib"):
            tar.add(base / name, f"usr/{name}", filter=normalise)
        for name in ("bin", "jars", "python", "examples"):
            tar.add(spark / name, f"opt/spark/{name}", filter=normalise)
        tar.add(
            compile_examples(base, spark, path.parent), "opt/spark/examples/jars/spark-examples.jar", filter=normalise
        )
        tar.add(SOURCES / "entrypoint.sh", "usr/bin/spark-entrypoint", filter=normalise)
        add(tar, "bin", link="usr/bin")
        add(tar, "usr/bin/sh", link="bash")
        add(tar, "etc/passwd", text=PASSWD)
        add(tar, "etc/nsswitch.conf", text="passwd: files\nhosts: files dns\n")


def write_archive(path: Path) -> None:
    layer = path.with_name("layer.tar")
    write_layer(layer)
    with layer.open("rb") as content:
        filesystem = {"type": "layers", "diff_ids": [f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"]}
    environment = ["PATH=/usr/bin", "SPARK_HOME=/opt/spark", "JAVA_HOME=/usr/lib/jvm"]
    # These JVMs live for seconds on few cores, where the optimising compiler costs more than it gains.
    environment.append("JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    images: dict[str, dict[str, object]] = {
        SPARK: {"User": "185", "WorkingDir": "/opt/spark/work-dir", "Entrypoint": ["spark-entrypoint"]},
        PAUSE: {"Entrypoint": ["tini", "--", "sleep", "infinity"]},
    }
    manifest = []
    with tarfile.open(path, "w") as tar:
        tar.add(layer, layer.name)
        for number, (tag, config) in enumerate(images.items()):
            image = {
                "architecture": "amd64",
                "os": "linux",
                "config": {"Env": environment, **config},
                "rootfs": filesystem,
            }
            add(tar, f"{number}.json", text=json.dumps(image))
            manifest.append({"Config": f"{number}.json", "RepoTags": [tag], "Layers": [layer.name]})
        add(tar, "manifest.json", text=json.dumps(manifest))


def archive() -> Path:
    """Both images in the form that `ctr images import` reads. Built again when an ingredient changes."""
    ingredients = [Path(__file__), *sorted(SOURCES.iterdir()), tools() / "spark/.pins", tools() / "spark-base/.pins"]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in ingredients)).hexdigest()[:16]
    path = tools() / f"cache/images/{version}.tar"
    if not path.exists():
        progress("building the Spark image")
        path.parent.mkdir(parents=True, exist_ok=True)
        for outdated in path.parent.glob("*.tar"):
            outdated.unlink()
        with tempfile.TemporaryDirectory(dir=path.parent) as work:
            write_archive(Path(work, "images.tar"))
            os.replace(Path(work, "images.tar"), path)
    return path
