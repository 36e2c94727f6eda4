"""Two ways to reach the fake: inside this process, and through a socket."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests
import responses

METHODS = ("GET", "POST", "PATCH", "PUT", "DELETE")
JSON = {"Content-Type": "application/json; charset=utf-8"}


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def in_process(github):
    def answer(request):
        response = github.handle(request.method, request.url, request.headers, request.body)
        if response is None:
            raise requests.ConnectionError("Connection aborted.")
        return response.status, JSON | (response.headers or {}), response.content()

    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        mock.add_passthru("http://127.0.0.1:")
        for method in METHODS:
            mock.add_callback(method, re.compile(r"https://[^/]+\.test\b"), answer, content_type=None)
        yield github


@contextmanager
def on_loopback(github):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            response = github.handle(self.command, url + self.path, self.headers, body)
            if response is not None:
                content = response.content()
                self.send_response(response.status)
                for name, value in (
                    JSON | {"Content-Length": len(content)} | (response.headers or {})
                ).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, *_):
            """Requests are in `github.requests`."""

    for method in METHODS:
        setattr(Handler, f"do_{method}", Handler.answer)
    with Server(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        github.server_url = github.api_url = github.log_url = url
        github.graphql_url = f"{url}/graphql"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield github
        finally:
            server.shutdown()
