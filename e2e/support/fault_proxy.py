"""A proxy between one operator and the real API server. It counts requests and injects faults."""

import http.client
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from e2e.support.api import Api


@dataclass(frozen=True)
class Request:
    method: str
    target: str

    @property
    def is_about_events(self) -> bool:
        return self.target.partition("?")[0].split("/")[5:6] == ["events"]


class FaultProxy(ThreadingHTTPServer):
    """The operator speaks plain HTTP to it, and it adds `token`."""

    request_queue_size = 128

    def __init__(
        self, api: Api, token: str, port: int = 0, host: str = "127.0.0.1", relay: "type[Relay] | None" = None
    ) -> None:
        super().__init__((host, port), relay or Relay)
        self.api, self.token = api, token
        self.requests: list[Request] = []  # All but watches, and those about Events.
        self.event_requests: list[Request] = []
        self.landed = 0  # Writes among the first that the server accepted.
        self.lock = threading.Lock()
        # Called with a write's number once it has landed. True loses its reply.
        self.after_write: Callable[[int], bool] = lambda _: False
        # A code to answer with, in place of the server.
        self.refuse: Callable[[Request], int | None] = lambda _: None
        # Called before a request goes on to the server, which waits until this returns.
        self.hold: Callable[[Request], object] = lambda _: None
        # How long each watch event is held back, by the kind's plural.
        self.lag: dict[str, float] = {}
        # While it is true of a watch, that delivers nothing and stays open.
        self.stalled: Callable[[Request], bool] = lambda _: False
        self.logs: dict[str, str] = {}  # By pod name. It serves these in place of a kubelet.
        self.page_size = 500  # In place of the operator's.
        self.watches: list[Request] = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def writes(self) -> list[Request]:
        return [request for request in self.requests if request.method != "GET"]

    def stall_open_watches(self) -> None:
        """Later ones work, as after a lost connection."""
        open_now = list(self.watches)
        self.stalled = lambda request: any(request is each for each in open_now)

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: FaultProxy

    def handle(self) -> None:
        self.upstream = self.server.api.connect()
        with closing(self.upstream), suppress(OSError, http.client.HTTPException):  # Operators get killed here.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def relay(self) -> None:
        proxy, request = self.server, Request(self.command, self.path)
        body = self.read_body()
        is_watch = "watch=true" in self.path
        if not is_watch:
            (proxy.event_requests if request.is_about_events else proxy.requests).append(request)
        if code := proxy.refuse(request):
            self.refuse(code)
            return
        proxy.hold(request)
        pod, is_log, _ = self.path.partition("/pods/")[2].partition("/log?")
        if is_log and pod in proxy.logs:
            self.answer(200, proxy.logs[pod].encode(), [])
            return
        if self.command == "GET" or request.is_about_events:
            self.forward(body, is_watch=is_watch)
            return
        with proxy.lock:  # Whoever has seen a write's effect can take the lock to be sure that its fault is over.
            self.forward(body, is_counted=True)

    def forward(self, body: bytes, is_watch: bool = False, is_counted: bool = False) -> None:
        proxy = self.server
        reply = self.ask(body, f"Bearer {proxy.token}")
        if is_watch and reply.status == 200:
            self.stream(reply)
            return
        content = reply.read()
        if is_counted and reply.status < 300:
            proxy.landed += 1
            if proxy.after_write(proxy.landed):
                self.close_connection = True
                return
        self.pass_on(reply, content)

    def do_GET(self) -> None:
        self.relay()

    do_POST = do_PATCH = do_DELETE = do_GET

    def read_body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def ask(self, body: bytes, authorization: str) -> http.client.HTTPResponse:
        headers = {"Authorization": authorization, "Content-Type": self.headers.get("Content-Type", "")}
        target = self.path.replace("limit=500", f"limit={self.server.page_size}")
        self.upstream.request(self.command, target, body or None, headers)
        return self.upstream.getresponse()

    def pass_on(self, reply: http.client.HTTPResponse, content: bytes) -> None:
        kept = [pair for pair in reply.getheaders() if pair[0] in ("Warning", "Retry-After")]
        self.answer(reply.status, content, kept)

    def refuse(self, code: int, headers: list[tuple[str, str]] | None = None) -> None:
        self.answer(code, b'{"kind": "Status", "message": "injected"}', headers or [])

    def answer(self, code: int, content: bytes, headers: list[tuple[str, str]]) -> None:
        self.send_response(code)
        for name, value in [*headers, ("Content-Length", str(len(content)))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def stream(self, reply: http.client.HTTPResponse) -> None:
        self.close_connection = True
        self.send_response(200)
        self.end_headers()
        request = Request(self.command, self.path)
        self.server.watches.append(request)
        operator = threading.Thread(target=self.hang_up_with_operator, args=(self.upstream.sock,), daemon=True)
        operator.start()

        def sit_out_stall() -> None:
            while self.server.stalled(request) and operator.is_alive():
                operator.join(0.05)

        kind = self.path.partition("?")[0].rpartition("/")[2]
        for event in reply:
            time.sleep(self.server.lag.get(kind, 0))
            sit_out_stall()
            self.wfile.write(event)
        sit_out_stall()

    def hang_up_with_operator(self, upstream: socket.socket) -> None:
        with suppress(OSError):
            socket.socket.recv(self.connection, 1, socket.MSG_PEEK)  # Beneath TLS, which allows one thread.
        with suppress(OSError):
            socket.socket.shutdown(upstream, socket.SHUT_RDWR)
