"""Admission policies and mutating webhooks that concern one site's operator."""

import base64
import json
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from e2e.cluster.control_plane import ADMISSION_POLICY_API
from e2e.support.api import ApiError, Object, until
from e2e.support.harness import Site

ADMISSION = "/apis/admissionregistration.k8s.io/v1"
POLICIES = f"/apis/{ADMISSION_POLICY_API}/validatingadmission"
DENIAL = "the site says no"
# A ConfigMap of this name is refused, or changed, once the rule is in force.
PROBE = "admission-probe"


def rules(operation: str, *resources: str) -> list[Object]:
    everything = {"apiGroups": ["*"], "apiVersions": ["*"]}
    return [
        everything | {"operations": [operation], "resources": list(resources)},
        everything | {"operations": ["CREATE"], "resources": ["configmaps"]},
    ]


def probe(site: Site) -> Object | None:
    """Nothing if it is refused."""
    try:
        item = {"metadata": {"name": PROBE, "labels": {"probe": "kept"}}}
        return site.api.call("POST", site.path("configmaps", "") + "?dryRun=All", item)
    except ApiError:
        return None


@contextmanager
def policy(site: Site, operation: str, resource: str, prefix: str = "job", reason: str = "Invalid") -> Iterator[None]:
    """Denies the operator that operation on the objects whose names begin so."""
    struck = (
        f"request.name == '{PROBE}' || request.userInfo.username != 'admin' && request.name.startsWith('{prefix}')"
        f" && request.resource.resource == '{resource.partition('/')[0]}'"
    )
    specs = {
        "policies": {
            "matchConstraints": {"resourceRules": rules(operation, resource)},
            "matchConditions": [
                {"name": "struck", "expression": f"request.namespace == '{site.namespace}' && ({struck})"}
            ],
            "validations": [{"expression": "false", "message": DENIAL, "reason": reason}],
        },
        "policybindings": {"policyName": site.namespace, "validationActions": ["Deny"]},
    }
    for kind, spec in specs.items():
        site.api.call("POST", f"{POLICIES}{kind}", {"metadata": {"name": site.namespace}, "spec": spec})
    until(lambda: not probe(site), "the policy to take effect")
    try:
        yield
    finally:
        for kind in specs:
            site.api.call("DELETE", f"{POLICIES}{kind}/{site.namespace}")


@contextmanager
def webhook(site: Site, resource: str, mutate: Callable[[Object], object]) -> Iterator[None]:
    """`mutate` edits the metadata of each such object that is created or updated in the namespace."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["request"]
            metadata = request["object"]["metadata"]
            if metadata["name"] == PROBE:
                del metadata["labels"]
            elif request["resource"]["resource"] == resource:
                mutate(metadata)
            patch = json.dumps([{"op": "replace", "path": "/metadata", "value": metadata}]).encode()
            answer = {
                "uid": request["uid"],
                "allowed": True,
                "patchType": "JSONPatch",
                "patch": base64.b64encode(patch).decode(),
            }
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps(
                    {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": answer}
                ).encode()
            )

        def log_message(self, format: str, *args: object) -> None:
            pass

    certificate = site.cluster.folder / "tls.crt"
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, site.cluster.folder / "tls.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        hook = {
            "name": "site.example.com",
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": site.namespace}},
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_port}/",
                "caBundle": base64.b64encode(certificate.read_bytes()).decode(),
            },
            "rules": rules("CREATE", resource) + rules("UPDATE", resource),
        }
        configurations = f"{ADMISSION}/mutatingwebhookconfigurations"
        site.api.call("POST", configurations, {"metadata": {"name": site.namespace}, "webhooks": [hook]})
        try:
            until(lambda: "labels" not in (probe(site) or {"metadata": {"labels": {}}})["metadata"], "the webhook")
            yield
        finally:
            site.api.call("DELETE", f"{configurations}/{site.namespace}")
            until(lambda: "labels" in (probe(site) or {"metadata": {}})["metadata"], "the webhook to go")
            server.shutdown()
