"""relink TOOLS OUTPUT LINK_COMMAND...: links the operator so that it is the same wherever the toolchain lives.

The toolchain's path is in the RPATH, and in the objects as the __FILE__ of library headers. Patching the linked binary
would leave the path's length in every offset. Here the objects are patched, and the linker drops the padding when it
merges their strings.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.image.toolchain import NEUTRAL, Toolchain, replace_in_strings


def neutral_copy(toolchain: Toolchain, source: Path, work: Path) -> Path:
    data = source.read_bytes()
    for prefix in toolchain.prefixes:
        data = replace_in_strings(data, bytes(prefix), NEUTRAL)
    copy = work / source
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(data)
    return copy


def specs_without_rpath(toolchain: Toolchain, work: Path) -> Path:
    """conda's GCC adds an RPATH of its own to every link."""
    specs = Path(toolchain.run("gcc", "-print-file-name=specs").strip()).read_text()
    (work / "specs").write_text(re.sub(r"-rpath /[^}]*", "", specs))
    return work / "specs"


def main(tools: str, output: str, *command: str) -> None:
    toolchain = Toolchain(Path(tools))
    words = [word for word in command if not word.startswith("-Wl,-rpath,")]
    words[words.index("-o") + 1] = output
    with TemporaryDirectory() as folder:
        work = Path(folder)
        words = [
            str(neutral_copy(toolchain, Path(word), work)) if word.endswith((".a", ".lo", ".o")) else word
            for word in words
        ]
        specs = specs_without_rpath(toolchain, work)
        subprocess.run([*words, f"-specs={specs}", "-Wl,-rpath,$ORIGIN/../lib", "-Wl,--strip-all"], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
