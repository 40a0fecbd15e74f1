"""A loopback server that answers as a test says, and a clock that takes no time."""

from __future__ import annotations

import json
import threading
import unittest
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable, NamedTuple


class Request(NamedTuple):
    method: str
    path: str
    headers: Message
    body: bytes


class FakeClock:
    def __init__(self) -> None:
        self.sleeps: list[float] = []

    def monotonic(self) -> float:
        return sum(self.sleeps)

    def sleep(self, seconds: float) -> None:
        self.sleeps.append(seconds)


def reply(code: int, body: object = b"", *headers: str) -> bytes:
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return "\r\n".join([f"HTTP/1.0 {code} Words", f"Content-Length: {len(data)}", *headers, "", ""]).encode() + data


def stream(text: str) -> bytes:
    return b"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n" + text.encode()


def serve(test: unittest.TestCase, answer: Callable[[Request], bytes]) -> tuple[str, list[Request]]:
    """Return the server's address and the requests that it has had. It hangs up after each answer."""
    requests: list[Request] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(request := Request(self.command, self.path, self.headers, body))
            self.wfile.write(answer(request))

        def do_POST(self) -> None:
            self.do_GET()

    class Server(ThreadingHTTPServer):
        def server_bind(self) -> None:  # without looking up its own name
            self.socket.bind(("127.0.0.1", 0))

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
    return f"http://127.0.0.1:{server.socket.getsockname()[1]}", requests
