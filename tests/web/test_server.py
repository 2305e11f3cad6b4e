import http.client
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from werkzeug.wrappers import Request

from clsi import ClsiError
from clsi.web.guard import is_local, is_secret
from clsi.web.server import Server


def test_a_stop_finishes_the_requests_that_run_wait_or_are_half_sent():
    entered, release = threading.Event(), threading.Event()

    def app(environ, start_response):
        entered.set()
        release.wait(30)
        start_response("200 OK", [])
        return [environ["wsgi.input"].read() * 500_000]

    server = Server(app, threads=1)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(server.run)
        *whole, half, idle = [
            http.client.HTTPConnection("127.0.0.1", server.port, timeout=30) for _ in "12345"
        ]
        idle.connect()
        half.request("POST", "/", b"a", {"Content-Length": "2"})
        for client in whole:
            client.request("POST", "/", b"ab")
        assert entered.wait(30)
        server.stop()
        assert idle.sock.recv(1) == b""  # so the stop has begun
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", server.port))
        half.send(b"b")
        release.set()
        assert [client.getresponse().read() for client in [*whole, half]] == [b"ab" * 500_000] * 4
        running.result(30)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(ClsiError, match=f"Port {port} is in use"):
            Server(None, port=port)


@pytest.mark.parametrize(
    ("host", "origin", "local"),
    [
        ("127.0.0.1:80", None, True),
        ("localhost:8000", "http://localhost:8000", True),
        ("[::1]:8000", None, True),
        ("localhost:8000", "http://localhost:8001", False),
        ("localhost:8000", "null", False),
        ("example.test", "http://example.test", False),
        ("127.0.0.1.example.test", None, False),
        ("example.test@127.0.0.1", None, False),
        ("127.0.0.1/x", None, False),
        ("[", None, False),
        ("", None, False),
    ],
)
def test_only_this_machines_names_are_local(host, origin, local):
    assert is_local(Request({"HTTP_HOST": host} | ({"HTTP_ORIGIN": origin} if origin else {}))) is local


def test_a_secret_is_compared_whole():
    assert [is_secret(given, "abc") for given in ("abc", "ab", "", None, "密")] == [True, *[False] * 4]
