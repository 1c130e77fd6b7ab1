"""containerd, the kubelet, the scheduler, kube-proxy and CoreDNS: what it takes for pods to run."""

import json
import os
import shutil
from pathlib import Path

from e2e.cluster import image
from e2e.cluster.control_plane import API_SERVICE
from e2e.cluster.processes import ClusterError, Processes, progress, run, tools

NAME = "embedded"
BRIDGE = "pods"
ADDRESS = "10.244.0.1"
POD_RANGE = "10.244.0.0/24"


def network_plugins() -> Path:
    for folder in ("/usr/lib/cni", "/usr/libexec/cni", "/opt/cni/bin"):
        if Path(folder, "bridge").exists():
            return Path(folder)
    raise ClusterError("the CNI plugins are not installed")


def check_machine() -> None:
    if os.geteuid() != 0:
        raise ClusterError("real pods need root")
    for program in ("containerd", "ctr", "runc", "ip", "iptables", "unshare"):
        if not shutil.which(program):
            raise ClusterError(f"{program} is not installed")
    network_plugins()
    if not (tools() / "spark-base/.pins").exists():
        raise ClusterError("Spark is not installed; start the cluster through ./dev")


def start_runtime(processes: Processes) -> None:
    progress("starting containerd and loading the Spark image")
    folder = processes.folder
    addresses = {"type": "host-local", "subnet": POD_RANGE, "routes": [{"dst": "0.0.0.0/0", "gw": ADDRESS}]}
    bridge = {"type": "bridge", "bridge": BRIDGE, "hairpinMode": True, "ipam": addresses}
    (folder / "cni").mkdir()
    (folder / "cni/pods.conflist").write_text(json.dumps({"cniVersion": "0.4.0", "name": "pods", "plugins": [bridge]}))
    (folder / "containerd.toml").write_text(f"""
        version = 2
        root = "{folder}/containerd"
        disabled_plugins = ["io.containerd.internal.v1.opt"]
        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "{image.PAUSE}"
        restrict_oom_score_adj = true
        disable_apparmor = true
        cni = {{bin_dir = "{network_plugins()}", conf_dir = "{folder}/cni"}}
    """)
    processes.start("containerd", config="containerd.toml")
    processes.wait_for("containerd", "ctr", "version")
    run("ctr", "--namespace", "k8s.io", "images", "import", image.archive())


def start(processes: Processes, kubeconfig: Path) -> None:
    start_runtime(processes)
    progress("starting the kubelet, the scheduler, kube-proxy and CoreDNS")
    folder = processes.folder
    own_oom_score = int(Path("/proc/self/oom_score_adj").read_text())  # Lowering it may not be allowed.
    (folder / "resolv.conf").touch()
    settings = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "cgroupDriver": "cgroupfs",
        "failSwapOn": False,
        "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
        "authorization": {"mode": "AlwaysAllow"},
        "clusterDNS": [ADDRESS],
        "clusterDomain": "cluster.local",
        "resolvConf": str(folder / "resolv.conf"),
        "oomScoreAdj": own_oom_score,
        "volumePluginDir": str(folder / "volume-plugins"),
        # A nearly full disk must not cost us pods, or images that cannot be pulled again.
        "evictionHard": {"memory.available": "100Mi"},
        "imageGCHighThresholdPercent": 100,
        "featureGates": {"KubeletInUserNamespace": True},  # Tolerates limits that it may not raise.
    }
    (folder / "kubelet.json").write_text(json.dumps(settings))
    (folder / "Corefile").write_text(f""".:53 {{
        kubernetes cluster.local {{
            kubeconfig {kubeconfig} embedded
        }}
        template ANY ANY svc {{
            rcode NXDOMAIN
        }}
    }}""")
    processes.start(
        "kubelet", config="kubelet.json", kubeconfig=kubeconfig, root_dir=folder / "kubelet", node_ip=ADDRESS
    )
    processes.start("kube-scheduler", kubeconfig=kubeconfig, leader_elect="false", secure_port=0)
    processes.start(
        "kube-proxy",
        kubeconfig=kubeconfig,
        cluster_cidr=POD_RANGE,
        # Zero leaves each alone. They cannot even be read until the kernel has loaded its conntrack module.
        conntrack_max_per_core=0,
        conntrack_tcp_timeout_established="0s",
        conntrack_tcp_timeout_close_wait="0s",
        oom_score_adj=own_oom_score,
    )
    processes.start("coredns", "-conf", "Corefile")
    ready = ("wait", "--for=condition=Ready", f"node/{NAME}", "--timeout=1s")
    kubectl = ("kubectl", "--kubeconfig", kubeconfig)
    processes.wait_for("kubelet", *kubectl, *ready)
    through_service = (f"--server=https://{API_SERVICE}", "--request-timeout=3s")
    processes.wait_for("kube-proxy", *kubectl, *through_service, "get", "--raw", "/readyz")
