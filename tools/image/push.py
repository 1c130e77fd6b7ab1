"""push TOOLS IMAGE ARGUMENT...: pushes the image with crane, and prints its reference by digest."""

import argparse
import json
import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bazel run //:push --",
        description="Pushes the operator's image. Without --username, the credentials are those of `docker login`.",
    )
    parser.add_argument("reference", metavar="REF", help="REGISTRY/NAME[:TAG]; the tag defaults to the version")
    parser.add_argument("--username", help="log in as this user, with the password from standard input")
    parser.add_argument("--insecure", action="store_true", help="allow plain HTTP and unverified certificates")
    arguments = parser.parse_args(words)
    # crane would send a name without a host to a public registry.
    if not re.fullmatch(r"(localhost|[^/]*[.:][^/]*)/.+", arguments.reference):
        parser.error(f'REF "{arguments.reference}" names no registry: write REGISTRY/NAME[:TAG]')
    return arguments


def log_in(registry: str, username: str, folder: Path) -> dict[str, str]:
    """Returns crane's environment. The password goes to a private folder, and on no command line."""
    password = sys.stdin.readline().rstrip("\r\n")
    if not password:
        sys.exit("push: --username needs the password on standard input")
    credentials = {"auths": {registry: {"username": username, "password": password}}}
    (folder / "config.json").write_text(json.dumps(credentials))
    return os.environ | {"DOCKER_CONFIG": str(folder)}


def main(tools: str, image: str, *words: str) -> None:
    arguments = parse(list(words))
    reference: str = arguments.reference
    registry = reference.split("/")[0]
    with TemporaryDirectory() as work, tarfile.open(image) as tar:
        layout = Path(work, "layout")
        tar.extractall(layout, filter="data")
        if ":" not in reference.rsplit("/", 1)[1]:
            entry = json.loads((layout / "index.json").read_bytes())["manifests"][0]
            reference += ":" + entry["annotations"]["org.opencontainers.image.ref.name"]
        environment = log_in(registry, arguments.username, Path(work)) if arguments.username else None
        command = [f"{tools}/image/bin/crane", "push", str(layout), reference, f"--insecure={arguments.insecure}"]
        done = subprocess.run(command, env=environment, stderr=subprocess.PIPE, text=True)
    sys.stderr.write(done.stderr)
    if done.returncode == 0:
        return
    if re.search("UNAUTHORIZED|DENIED|401 Unauthorized|403 Forbidden", done.stderr):
        if arguments.username:
            sys.exit(f'push: {registry} refused the user "{arguments.username}": check the password and its rights')
        sys.exit(f"push: {registry} needs credentials that may push: use --username, or log in first")
    sys.exit(f"push: could not push {reference}")


if __name__ == "__main__":
    main(*sys.argv[1:])
