"""A proxy that speaks TLS, and fails a share of an operator's requests and watch events at random."""

import http.client
import random
import socket
import ssl
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from e2e.cluster.control_plane import make_certificate
from e2e.support.api import Api
from e2e.support.fault_proxy import FaultProxy, Relay

REFUSALS = ["429", "429 with Retry-After", "500", "503 with Retry-After"]
BAD_REPLIES = ["slow reply", "reply dropped", "500 after the write", "reply cut short"]
HALF_OPEN = ["request swallowed", "reply swallowed", "watch goes silent"]
BAD_FRAMES = ["frame cut short", "frame garbled"]
WATCH_FAULTS = {"watch goes silent", *BAD_FRAMES}
# A watch has many more events than there are requests, and each of its faults holds up every application.
WATCH_SHARE = 0.2
SLOWEST_SECONDS = 4
EXPIRY_SECONDS = 6  # With a compaction every second or two.


class StormProxy(FaultProxy):
    def __init__(self, api: Api, folder: Path, seed: int) -> None:
        self._folder, self._random = folder, random.Random(seed)
        self._faults, self._share = list[str](), 0.0
        self.seen = Counter[str]()  # The faults that struck, and the server's own 401, 403 and 410.
        self.is_down = False
        self.to_expire = Counter[str]()  # How many requests with "continue=" or "watch=" to hold until they are old.
        self.open_connections = set[socket.socket]()
        self.authority = self.new_certificate()
        super().__init__(api, "", relay=_StormRelay)

    def new_certificate(self) -> Path:
        """From the next connection on. It is its own authority."""
        certificate, key = self._folder / "proxy.crt", self._folder / "proxy.key"
        make_certificate(certificate, key, "IP:127.0.0.1")
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        self.tls = tls
        return certificate

    def rage(self, faults: list[str], share: float) -> None:
        self._faults, self._share = faults, share

    def draw(self, is_event: bool) -> str:
        fitting = [fault for fault in self._faults if (fault in WATCH_FAULTS) == is_event]
        if not fitting or self._random.random() >= self._share * (WATCH_SHARE if is_event else 1):
            return ""
        self.seen[fault := self._random.choice(fitting)] += 1
        return fault

    def slowness(self) -> float:
        return self._random.uniform(0, SLOWEST_SECONDS)

    def hang_up(self) -> None:
        for connection in list(self.open_connections):
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def get_request(self) -> tuple[socket.socket, object]:
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True, do_handshake_on_connect=False), address


class _StormRelay(Relay):
    server: StormProxy

    def handle(self) -> None:
        self.server.open_connections.add(self.connection)
        try:
            if not self.server.is_down:
                super().handle()
        finally:
            self.server.open_connections.discard(self.connection)

    def relay(self) -> None:
        proxy, body = self.server, self.read_body()
        fault = proxy.draw(is_event=False)
        if fault in REFUSALS:
            self.refuse(int(fault[:3]), [("Retry-After", "1")] if "Retry-After" in fault else [])
            return
        if fault == "request swallowed":
            self.fall_silent()
            return
        for marker in ("continue=", "watch="):
            if marker in self.path and proxy.to_expire[marker] > 0:
                proxy.to_expire[marker] -= 1
                time.sleep(EXPIRY_SECONDS)
        reply = self.ask(body, self.headers["Authorization"])
        if reply.status in (401, 403, 410):
            proxy.seen[f"{reply.status} to a {'later page' if 'continue=' in self.path else 'request'}"] += 1
        if "watch=true" in self.path and reply.status == 200:
            self.stream(reply)
        else:
            self.spoil(reply, reply.read(), fault)

    def spoil(self, reply: http.client.HTTPResponse, content: bytes, fault: str) -> None:
        if fault == "slow reply":
            time.sleep(self.server.slowness())
        if fault == "500 after the write":
            self.refuse(500)
        elif fault == "reply swallowed":
            self.fall_silent()
        elif fault in ("reply dropped", "reply cut short"):
            self.close_connection = True
            if fault == "reply cut short":
                self.wfile.write(b"HTTP/1.1 %d x\r\nContent-Length: %d\r\n\r\n" % (reply.status, len(content)))
                self.wfile.write(content[: len(content) // 2])
        else:
            self.pass_on(reply, content)

    def fall_silent(self) -> None:
        """Until the operator gives up."""
        self.close_connection = True
        while self.connection.recv(4096):
            pass

    def stream(self, reply: http.client.HTTPResponse) -> None:
        self.close_connection = True
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
        operator = threading.Thread(target=self.hang_up_with_operator, args=(self.upstream.sock,), daemon=True)
        operator.start()
        for event in reply:
            if event.startswith(b'{"type":"ERROR"') and b'"code":410' in event:
                self.server.seen["410 in a watch"] += 1
            fault, half = self.server.draw(is_event=True), event[: len(event) // 2]
            if fault == "watch goes silent":
                operator.join()
                return
            if fault == "frame cut short":
                self.wfile.write(b"%x\r\n%s" % (len(event), half))
                return
            frame = half + b"\n" if fault == "frame garbled" else event
            self.wfile.write(b"%x\r\n%s\r\n" % (len(frame), frame))
        self.wfile.write(b"0\r\n\r\n")
