"""The namespaces and cgroups that keep a real node's processes, mounts and network away from the machine's."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from e2e.cluster import node
from e2e.cluster.control_plane import SERVICE_RANGE
from e2e.cluster.processes import progress, run

UNSHARE = ["unshare", "--net", "--pid", "--mount", "--uts", "--ipc", "--fork", "--kill-child", "--mount-proc"]
CGROUPS = Path("/sys/fs/cgroup")
CLONE_NEWCGROUP = 0x02000000  # conda-forge builds Python against headers that lack it.
# The kubelet, containerd and the network plugins write here whatever they are told.
SHADOWED = [Path(path) for path in ("/run", "/var/log", "/var/lib/cni", "/var/lib/kubelet")]
# The kubelet sets these for the whole machine.
SYSCTLS = ["vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops"]
SYSCTLS += ["kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes"]


def is_unified() -> bool:
    return (CGROUPS / "cgroup.controllers").exists()


def v1_hierarchies() -> dict[str, str]:
    """Our own cgroup in each hierarchy, by its controllers."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    return {controllers: path for _, controllers, path in lines if controllers}


def remove_group(group: Path) -> None:
    """The kernel refuses until the killed processes have left."""
    deadline = time.monotonic() + 30
    while group.exists() and time.monotonic() < deadline:
        for folder, _, _ in os.walk(group, topdown=False):
            with suppress(OSError):
                os.rmdir(folder)
        if group.exists():
            time.sleep(0.05)
    if group.exists():
        progress(f"could not remove {group}")


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def prepared(name: str) -> Iterator[list[Path]]:
    """Makes the cgroups and mount points that `enter` needs, and removes them afterwards."""
    run(*UNSHARE, "true")
    if is_unified():
        # In v2 a group with processes cannot hand controllers down, so ours goes under the root and not under us.
        groups = [CGROUPS / name]
        (CGROUPS / "cgroup.subtree_control").write_text("+cpu +cpuset +memory +pids")
    else:
        groups = [CGROUPS / key.removeprefix("name=") / path[1:] / name for key, path in v1_hierarchies().items()]
    with ExitStack() as cleanup:
        for folder in SHADOWED:
            if not folder.exists():
                folder.mkdir()
                cleanup.callback(remove_if_empty, folder)
        for group in groups:
            group.mkdir()
            cleanup.callback(remove_group, group)
            if not is_unified() and (group / "cpuset.cpus").exists():
                for setting in ("cpuset.cpus", "cpuset.mems"):
                    (group / setting).write_text((group.parent / setting).read_text())
        yield groups


def become_cgroup_root(groups: list[Path]) -> None:
    """The kubelet then builds its tree inside our groups, taking them for the machine's."""
    unified, hierarchies = is_unified(), v1_hierarchies()
    for group in groups:
        (group / "cgroup.procs").write_text("0")
    os.unshare(CLONE_NEWCGROUP)
    run("umount", "--recursive", "--lazy", CGROUPS)
    run("mount", "-t", "sysfs", "sysfs", "/sys")
    if unified:
        run("mount", "-t", "cgroup2", "cgroup2", CGROUPS)
        (CGROUPS / "init").mkdir()
        (CGROUPS / "init/cgroup.procs").write_text("0")
        controllers = (CGROUPS / "cgroup.controllers").read_text().split()
        (CGROUPS / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in controllers))
        return
    run("mount", "-t", "tmpfs", "cgroups", CGROUPS)
    for key in hierarchies:
        folder = CGROUPS / key.removeprefix("name=")
        folder.mkdir()
        run("mount", "-t", "cgroup", "-o", f"none,{key}" if key.startswith("name=") else key, "cgroup", folder)


def shadow_file(path: Path, content: str, folder: Path) -> None:
    stand_in = folder / f"shadow.{path.name}"
    stand_in.write_text(content)
    run("mount", "--bind", stand_in, path)


def enter(folder: Path, groups: list[Path]) -> None:
    """Furnishes the namespaces that UNSHARE made. There is no route out of them."""
    become_cgroup_root(groups)
    socket.sethostname(node.NAME)
    shadow_file(Path("/etc/hosts"), f"127.0.0.1 localhost {node.NAME}\n", folder)
    for setting in (Path("/proc/sys") / name for name in SYSCTLS):
        if setting.exists():
            shadow_file(setting, setting.read_text(), folder)
    for shadowed in SHADOWED:
        run("mount", "-t", "tmpfs", "cluster", shadowed)
    run("mount", "--make-rshared", "/")

    run("ip", "link", "set", "lo", "up")
    run("ip", "link", "add", node.BRIDGE, "type", "bridge")
    run("ip", "address", "add", f"{node.ADDRESS}/24", "dev", node.BRIDGE)
    run("ip", "link", "set", node.BRIDGE, "up")
    run("ip", "route", "add", SERVICE_RANGE, "dev", node.BRIDGE)
    for name in ("ipv4/ip_forward", "bridge/bridge-nf-call-iptables"):
        # Without the second, pods still reach the API server and each other, but not each other's Services.
        with suppress(FileNotFoundError):
            Path("/proc/sys/net", name).write_text("1")
