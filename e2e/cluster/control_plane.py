"""etcd, the API server and the controller manager. They need no privileges."""

import json
import os
import secrets
import socket
from pathlib import Path

from e2e.cluster.processes import Processes, Word, progress, run, tools

SERVICE_RANGE = "10.96.0.0/16"
API_SERVICE = "10.96.0.1"
ETCD_SOCKET = "clients:0"
VERSION = os.environ.get("SPARK_OPERATOR_KUBERNETES", "1.34")
# Tests inject faults through ValidatingAdmissionPolicies, which 1.29 has only as a beta that is off by default.
ADMISSION_POLICY_API = "admissionregistration.k8s.io/" + ("v1beta1" if VERSION == "1.29" else "v1")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def write_kubeconfig(path: Path, cluster: dict[str, str], user: dict[str, object]) -> Path:
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "embedded",
        "contexts": [{"name": "embedded", "context": {"cluster": "embedded", "user": "user", "namespace": "default"}}],
        "clusters": [{"name": "embedded", "cluster": cluster}],
        "users": [{"name": "user", "user": user}],
    }
    path.write_text(json.dumps(config))
    return path


def make_certificate(certificate: Path, key: Path, names: str) -> None:
    run(
        tools() / "python/bin/openssl",
        *["req", "-x509", "-nodes", "-days", "30", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
        *("-subj", "/CN=embedded", "-keyout", key, "-out", certificate, "-addext", f"subjectAltName={names}"),
    )


def announce(kubeconfig: Path) -> None:
    """To this process and its children."""
    os.environ.update(KUBECONFIG=str(kubeconfig), SPARK_OPERATOR_CLUSTER=str(kubeconfig.parent))


def start(processes: Processes, node_address: str | None, **server_flags: Word) -> Path:
    """Returns the administrator's kubeconfig. Without a node, nothing listens beyond loopback."""
    progress("starting etcd and the API server")
    for variable in ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"):
        os.environ.pop(variable, None)  # The cluster is on this machine, so no proxy may come between.
    folder = processes.folder
    lean = "SPARK_OPERATOR_LEAN_CLUSTER" in os.environ  # Leaves out work that no test looks at.
    certificate, key = folder / "tls.crt", folder / "tls.key"
    address = node_address or "127.0.0.1"
    names = f"IP:127.0.0.1,IP:{address},IP:{API_SERVICE},"
    names += "DNS:kubernetes.default.svc,DNS:kubernetes.default.svc.cluster.local"
    make_certificate(certificate, key, names)
    token, port = secrets.token_hex(16), free_port()
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    kubeconfig = write_kubeconfig(
        folder / "kubeconfig",
        {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(certificate)},
        {"token": token},
    )
    os.environ["KUBECACHEDIR"] = str(folder / "kubectl-cache")

    # Sockets in our own folder keep other users of the machine out. etcd wants their names to look like host:port.
    clients, peers = f"unix://{ETCD_SOCKET}", "unix://peers:0"
    processes.start(
        "etcd",
        data_dir="etcd",
        listen_client_urls=clients,
        advertise_client_urls=clients,
        listen_peer_urls=peers,
        initial_advertise_peer_urls=peers,
        initial_cluster=f"default={peers}",
    )
    gates = ["WatchList=false"]  # Streaming lists need a newer etcd than conda-forge has.
    if ADMISSION_POLICY_API.endswith("beta1"):
        gates.append("ValidatingAdmissionPolicy=true")
        server_flags["runtime_config"] = f"{ADMISSION_POLICY_API}=true"
    processes.start(
        "kube-apiserver",
        etcd_servers=clients,
        bind_address="0.0.0.0" if node_address else address,
        advertise_address=address,
        endpoint_reconciler_type="lease" if node_address else "none",
        secure_port=port,
        tls_cert_file=certificate,
        tls_private_key_file=key,
        client_ca_file=certificate,
        token_auth_file="tokens.csv",
        authorization_mode="RBAC",
        service_account_key_file=certificate,
        service_account_signing_key_file=key,
        service_account_issuer="https://kubernetes.default.svc",
        service_cluster_ip_range=SERVICE_RANGE,
        kubelet_preferred_address_types="InternalIP",
        enable_admission_plugins="OwnerReferencesPermissionEnforcement",
        disable_admission_plugins="TaintNodesByCondition",  # Its counterpart among the controllers is off.
        enable_priority_and_fairness="false" if lean else "true",
        feature_gates=",".join(gates),
        **server_flags,
    )
    kubectl = ("kubectl", "--kubeconfig", kubeconfig)
    processes.wait_for("kube-apiserver", *kubectl, "get", "--raw", "/readyz")

    progress("starting the controller manager")
    unwanted = ["node-lifecycle"]  # It would declare the simulated node lost.
    if lean and not node_address:
        unwanted += ["endpoints", "endpointslice", "endpointslice-mirroring", "root-ca-certificate-publisher"]
    processes.start(
        "kube-controller-manager",
        kubeconfig=kubeconfig,
        controllers=",".join(["*", *(f"-{name}-controller" for name in unwanted)]),
        leader_elect="false",
        secure_port=0,
        root_ca_file=certificate,
        service_account_private_key_file=key,
        kube_api_qps=500,
        kube_api_burst=1000,
        flex_volume_plugin_dir=folder / "volume-plugins",
    )
    processes.wait_for("kube-controller-manager", *kubectl, "get", "serviceaccount", "default")
    return kubeconfig
