"""The HTTP server of `clsi mark` and `clsi serve`: waitress, with an orderly stop."""

import errno
import logging
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

from clsi.errors import ClsiError
from clsi.messages import Message, cause_of

LOOPBACK = "127.0.0.1"
CONNECTIONS = 200  # open at once; more wait to be accepted
GRACE = 60  # seconds that the requests under way may take, once the server is told to stop

_TICK = 0.1  # seconds between looks at whether to stop
# waitress refuses a larger body by its header and hangs up, which a client that is still sending sees as a
# broken connection. So it reads somewhat more than the limit, and lets the application say why not.
_TOLERANCE, _MOST_TOLERATED = 3, 200 * 10**6  # times the limit, and bytes


class Server:
    """It listens from the moment that it is made. Port 0 is any free one."""

    def __init__(
        self,
        app: WSGIApplication,
        host: str = LOOPBACK,
        port: int = 0,
        max_body: int = 2**20,
        threads: int = 8,
    ) -> None:
        listener = _listen(host, port)
        self.host, self.port = listener.getsockname()[:2]
        self._stopping = threading.Event()
        self._sockets: dict[int, Any] = {}
        logging.getLogger("waitress").setLevel(logging.CRITICAL)  # it would log addresses, which hold secrets
        tolerated = max_body + min(_TOLERANCE * max_body, _MOST_TOLERATED)
        self._waitress = create_server(
            app,
            self._sockets,
            sockets=[listener],
            threads=threads,
            ident="clsi",
            connection_limit=CONNECTIONS,
            max_request_body_size=tolerated,
            inbuf_overflow=tolerated,  # beyond these two, essays would wait on the disk
            outbuf_overflow=2**31,
        )

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}"

    def run(self, ready: Callable[[], object] = lambda: None) -> None:
        """Serve until `stop`, SIGTERM or Ctrl-C, and then finish the requests under way.

        `ready` is called once a signal would be heeded.
        """
        try:
            with _on_signals(self.stop):
                ready()
                while not self._stopping.is_set():
                    self._poll()
            self._drain()
        finally:
            self._waitress.task_dispatcher.shutdown()
            wasyncore.close_all(self._sockets)

    def stop(self) -> None:
        self._stopping.set()

    def _poll(self) -> None:
        wasyncore.loop(_TICK, map=self._sockets, count=1)

    def _drain(self) -> None:
        """waitress's own stop drops the requests in its queue, and the answers that it has yet to send."""
        channels = self._waitress.active_channels
        for _ in range(CONNECTIONS):  # those who have connected, but are not yet accepted
            before = len(channels)
            self._waitress.handle_accept()
            if len(channels) == before:
                break
        wasyncore.dispatcher.close(self._waitress)  # its own `close` would also close the workers' trigger
        deadline = time.monotonic() + GRACE
        while channels and time.monotonic() < deadline:
            self._poll()
            for channel in channels.values():
                busy = channel.requests or channel.request or channel.total_outbufs_len
                if not busy and time.time() - channel.last_activity > _TICK:
                    channel.will_close = True


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ClsiError(Message("server.port_taken", port=port)) from error
        raise ClsiError(Message("server.cannot_listen", host=host, cause=cause_of(error))) from error


@contextmanager
def _on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Only the main thread can hear signals. Afterwards they do as before, so a second one ends the wait."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    before = {number: signal.signal(number, lambda *_: stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
