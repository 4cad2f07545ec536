"""Serves /healthz and /metrics from a thread, so that they answer when the worker is stuck."""

import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from worker.metrics import Metrics
from worker.progress import Progress


def serve(address: tuple[str, int], metrics: Metrics, progress: Progress) -> None:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            if self.path == "/metrics":
                self._answer(HTTPStatus.OK, generate_latest(metrics.registry))
            elif self.path != "/healthz":
                self._answer(HTTPStatus.NOT_FOUND, b"Try /healthz or /metrics.\n")
            elif trouble := progress.trouble():
                self._answer(HTTPStatus.SERVICE_UNAVAILABLE, f"{trouble}\n".encode())
            else:
                self._answer(HTTPStatus.OK, b"ok\n")

        def _answer(self, status: HTTPStatus, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """A scrape is not news."""

    server = ThreadingHTTPServer(address, Handler)
    threading.Thread(target=server.serve_forever, name="monitor", daemon=True).start()
