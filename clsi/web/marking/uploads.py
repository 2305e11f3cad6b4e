"""Files from the page. They are read in memory, and a name is only ever a label."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from flask import request
from werkzeug.datastructures import FileStorage

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay
from clsi.files.essays.reading import is_table, source_essays
from clsi.files.rosters.reading import roster_from
from clsi.files.source import Source, Unreadable
from clsi.files.tables.columns import Columns, usual_columns
from clsi.files.tables.pupils import pupil_columns
from clsi.files.tables.reading import table_from
from clsi.files.tables.text_column import find_text_column
from clsi.messages import Message
from clsi.text.terminal import one_line
from clsi.web.marking.intake import MAX_ESSAYS, Delivery

MAX_MEGABYTES = 200  # in one upload
MAX_FILES = 1_000

_LONGEST_NAME = 200


def uploaded() -> Delivery:
    """A file of essays that cannot be read stands in the list with its problem. A bad roster is refused."""
    files = [file for file in request.files.getlist("essays") if file.filename]
    if len(files) > MAX_FILES:
        raise ClsiError(Message("mark.too_large", megabytes=MAX_MEGABYTES, files=MAX_FILES))
    sources = list(map(_source, files))
    if chosen := request.files.get("roster"):
        roster: Source | None = _source(chosen)
    else:
        roster = next(filter(_is_only_a_roster, sources), None)
    found = (essay for source in sources if source is not roster for essay in _essays(source))
    essays = list(islice(found, MAX_ESSAYS + 1))
    if roster is None:
        return Delivery(essays, [])
    return Delivery(essays, roster_from(table_from(roster)).pupils, roster.path.stem)


def _is_only_a_roster(source: Source) -> bool:
    """She may drop the roster in with the essays: a table of pupils with no column of essays."""
    if not is_table(source, Columns()):
        return False
    try:
        table = table_from(source)
    except ClsiError:
        return False  # reading it for essays reports this
    try:
        find_text_column(table, None)
    except ClsiError:
        return bool(pupil_columns(table)) and not usual_columns(table, "text")
    return False


def _source(file: FileStorage) -> Source:
    name, content = (file.filename or "").replace("\\", "/").rpartition("/")[2], file.read()
    return Source(Path(one_line(name)[-_LONGEST_NAME:].strip(". ") or "_"), unpack=lambda: content)


def _essays(source: Source) -> Iterator[Essay]:
    try:
        yield from source_essays(source)
    except ClsiError as error:
        cause = error.problem if isinstance(error, Unreadable) else error.args[0]
        yield Essay(source.path.name, "", problem=Message("common.plain", text=cause))


@contextmanager
def gathering_notices() -> Iterator[list[str]]:
    """What the readers log on this thread, which a teacher at the page would otherwise never see."""
    notices: list[str] = []
    thread, logger = threading.get_ident(), logging.getLogger("clsi.files")

    class _Gatherer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notices.append(record.msg)

    logger.addHandler(handler := _Gatherer())
    try:
        yield notices
    finally:
        logger.removeHandler(handler)
