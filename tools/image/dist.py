"""dist TOOLS OUTPUT VERSION FILE... ARCHITECTURE=BINARY: writes the archive. The FILEs keep their paths."""

import sys
from pathlib import Path

from tools.image.tar import compress, pack, under
from tools.image.toolchain import Toolchain


def main(tools: str, output: str, version: str, *words: str) -> None:
    *others, last = words
    architecture, _, binary = last.partition("=")
    toolchain = Toolchain(Path(tools), architecture)
    # glibc must match the loader, whose path is fixed, so both are the host's.
    libraries = {name: path for name, path in toolchain.libraries(Path(binary)).items() if not toolchain.is_glibc(path)}
    files = {
        "bin/spark-operator": toolchain.shipped(Path(binary)),
        **{f"lib/{name}": toolchain.shipped(path) for name, path in libraries.items()},
        **toolchain.notices(list(libraries.values())),
        **{name: Path(name).read_bytes() for name in others},
    }
    top = f"spark-operator-{version}"
    links = {f"{top}/bin/{name}": "spark-operator" for name in ("kubectl-spark", "kubectl_complete-spark")}
    Path(output).write_bytes(compress(pack(under(top, files), links)))


if __name__ == "__main__":
    main(*sys.argv[1:])
