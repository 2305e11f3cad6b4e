"""A model server on loopback that says what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

NOTHING = {"quotation": "", "remark": ""}
POINTS = ("relevance", "structure", "strength", "next_step")


class ModelServer(ThreadingHTTPServer):
    """`fault(body)` may give a status, a body and headers in place of the answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.requests, self.models = f"http://127.0.0.1:{self.server_port}", [], ["small"]
        self.sentences, self.points, self.plea = [], {}, ""
        self.rating, self.fault = lambda body: 3, lambda body: None
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has stopped waiting is no error."""

    @property
    def asked(self):
        return [request for _, _, request in self.requests if request]

    @staticmethod
    def completion(content, finish_reason="stop"):
        return 200, json.dumps(
            {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}
        )

    def answer(self, request):
        body = json.loads(request["messages"][1]["content"])["正文"]
        if fault := self.fault(body):
            return fault
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        if "sentences" in fields:
            keys = ("original", "corrected", "kind")
            said = {"sentences": [dict(zip(keys, (*one, "error"), strict=False)) for one in self.sentences]}
        elif "relevance" in fields:
            given = {name: dict(zip(NOTHING, point, strict=True)) for name, point in self.points.items()}
            said = dict.fromkeys(POINTS, NOTHING) | given
        else:
            said = dict.fromkeys(fields, self.rating(body)) | {"to_marker": self.plea}
        return self.completion(json.dumps(said))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        self._send(200, json.dumps({"data": [{"id": name} for name in self.server.models]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, request))
        self._send(*self.server.answer(request))

    def _send(self, status, body, headers=()):
        self.send_response(status)
        for header in [("Content-Type", "application/json"), *headers]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """With a cache of its own for the reader's answers."""
    monkeypatch.setattr("clsi.reader.client.cache_folder", lambda: tmp_path)
    with ModelServer() as server:
        yield server


@pytest.fixture
def bystander():
    """A second server, which no request should reach."""
    with ModelServer() as server:
        yield server
