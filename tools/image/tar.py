"""Archives whose bytes depend only on the names and contents of their files."""

import gzip
import io
import tarfile
from pathlib import PurePosixPath

type Files = dict[str, bytes]


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def pack(files: Files, links: dict[str, str] | None = None) -> bytes:
    """Owned by root and readable by all, so that any user can run them and none can change them."""
    folders = {str(parent) for name in files for parent in PurePosixPath(name).parents[:-1]}
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name in sorted(folders | set(files)):
            data = files.get(name, b"")
            entry = tarfile.TarInfo(name)
            entry.type = tarfile.DIRTYPE if name in folders else tarfile.REGTYPE
            entry.mode = 0o755 if name in folders or data.startswith(b"\x7fELF") else 0o644
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname, entry.mode = tarfile.SYMTYPE, target, 0o777
            tar.addfile(entry)
    return archive.getvalue()


def compress(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=6, mtime=0)
