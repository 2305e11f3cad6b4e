"""Starting the service."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from clsi.encoders.cache import keeping_nothing
from clsi.errors import ClsiError
from clsi.loopback import is_loopback
from clsi.messages import Message
from clsi.model.model import Model
from clsi.threads import one_blas_thread
from clsi.web.server import Server
from clsi.web.service.app import create_app
from clsi.web.service.orders import MAX_BODY
from clsi.web.service.queue import MAX_WAITING, WorkQueue
from clsi.web.service.results import Results

if TYPE_CHECKING:
    from clsi.reader.reader import Reader

SHORTEST_TOKEN = 16
_SPARE_THREADS = 8  # they refuse requests, and answer /health, while the queue is full


def serve(
    path: Path,
    host: str,
    port: int,
    token: str | None,
    jobs: int,
    tell: Callable[[str], None],
    reader: "Reader | None" = None,
) -> None:
    if token and (len(token) < SHORTEST_TOKEN or not re.fullmatch(r"[\w.~+/-]+=*", token, re.ASCII)):
        raise ClsiError(Message("service.poor_token", fewest=SHORTEST_TOKEN))
    if not token and not is_loopback(host):
        raise ClsiError(Message("service.needs_token", host=host))
    model = Model.load(path)
    if reader and not model.reader_terms:
        raise ClsiError(Message("reader.not_needed"))
    results, queue = Results(model, reader), WorkQueue(1 if model.settings.encoder else jobs)
    server = Server(create_app(results, queue, token), host, port, MAX_BODY, MAX_WAITING + _SPARE_THREADS)
    with keeping_nothing(), one_blas_thread(), _without_notices():
        results.warm_up()
        server.run(lambda: tell(Message("service.ready", address=server.address, model=model.checksum)))


@contextmanager
def _without_notices() -> Iterator[None]:
    """A notice may quote what was sent."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
