"""An HTTP proxy on loopback that misbehaves when told to."""

import http.client
import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl

_OF_ONE_HOP = ("connection", "content-length", "transfer-encoding", "accept-encoding")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def form(self):
        """WordPress's JSON is given as ExpressionEngine's form would have it."""
        if self.body.startswith(b"{"):
            return {"comment": json.loads(self.body).get("content")}
        return dict(parse_qsl(self.body.decode()))

    @property
    def is_write(self):
        """An edit or a comment, and not a login."""
        return self.form.get("action") == "edit" or "comment" in self.form


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()
    manner: str = "whole"  # or "cut", "dripped", "never" or "hung up"


@dataclass(eq=False)
class Trap:
    """Answers the requests that it `wants` in the site's place, after letting `skip` of them by."""

    wants: Callable[[Request], object]
    answer: Callable[[Request], Reply]
    skip: int = 0
    times: float = 1
    hits: int = 0

    def springs_on(self, request):
        if self.hits >= self.times or not self.wants(request):
            return False
        self.skip -= 1
        self.hits += self.skip < 0
        return self.skip < 0


class FaultyProxy(ThreadingTCPServer):
    """A context manager, in front of one port of this machine."""

    daemon_threads = True

    def __init__(self, site_port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.traps: list[Trap] = []
        self.asked: list[Request] = []
        self.answered: list[tuple[Request, Reply]] = []  # by the site itself
        self.busy = threading.Lock()  # so that a request which its sender gave up on is over before the next begins
        self._site_port = site_port

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forward(self, request):
        site = http.client.HTTPConnection("127.0.0.1", self._site_port, timeout=60)
        try:
            site.request(request.method, request.path, request.body or None, request.headers)
            response = site.getresponse()
            reply = Reply(response.status, response.read(), _end_to_end(response.getheaders()))
        finally:
            site.close()
        self.answered.append((request, reply))
        return reply

    def reply_to(self, request):
        with self.busy:
            self.asked.append(request)
            trap = next((trap for trap in list(self.traps) if trap.springs_on(request)), None)
            return (trap.answer if trap else self.forward)(request)


def _end_to_end(headers):
    return tuple((name, value) for name, value in headers if name.lower() not in _OF_ONE_HOP)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply_to(Request(self.command, self.path, dict(_end_to_end(self.headers.items())), body))
        if reply.manner == "never":
            self.rfile.read(1)  # returns when the bot hangs up
        elif reply.manner != "hung up":
            self._send(reply)

    do_POST = do_GET

    def _send(self, reply):
        self.send_response_only(reply.status)
        for header in (*reply.headers, ("Content-Length", str(len(reply.body) + (reply.manner != "whole")))):
            self.send_header(*header)
        self.end_headers()
        if reply.manner == "dripped":
            for index in range(len(reply.body)):
                self.wfile.write(reply.body[index : index + 1])
                threading.Event().wait(0.1)
        else:
            self.wfile.write(reply.body[: len(reply.body) // 2] if reply.manner == "cut" else reply.body)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()
