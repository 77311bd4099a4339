"""A webhook receiver on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        endpoint = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        endpoint.received.append(Received(self.path, dict(self.headers), body))
        endpoint.answering.wait()
        self.send_response(endpoint.status)
        for name, value in {"Content-Length": len(endpoint.reply), **endpoint.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(endpoint.reply)

    do_GET = do_POST

    def log_message(self, *args):
        pass


class Endpoint(ThreadingHTTPServer):
    """Set `status`, `headers` and `reply` to change its answer; clear `answering` to make it hang."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/hook"
        self.status, self.headers, self.reply = 200, {}, b"thanks"
        self.received, self.connections, self.answering = [], 0, Event()
        self.answering.set()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def handle_error(self, request, address):
        """The sender hangs up on an answer that is late or long."""

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()

    @property
    def bodies(self):
        return [request.json for request in self.received]
