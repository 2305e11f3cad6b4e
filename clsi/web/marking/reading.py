"""Reading the files of an upload. They are read in memory, and a name is only ever a label."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay
from clsi.files.essays.reading import is_table, source_essays
from clsi.files.rosters.reading import roster_from
from clsi.files.source import Source, Unreadable
from clsi.files.tables.columns import Columns, usual_columns
from clsi.files.tables.pupils import Pupil, pupil_columns
from clsi.files.tables.reading import table_from
from clsi.files.tables.text_column import find_text_column
from clsi.handwriting.transcriber import Transcriber
from clsi.messages import Message

if TYPE_CHECKING:
    from clsi.wfst.transducer import Wfst

MAX_ESSAYS = 5_000  # in an assignment


class File(NamedTuple):
    name: str
    content: bytes
    is_roster: bool = False  # she chose it as the roster
    is_fatal: bool = False  # an earlier try to read it killed the reader, or never ended
    pages: int | None = None  # in each handwritten essay, if she has said
    is_upright: bool = False  # a picture that she has turned


class Delivery(NamedTuple):
    essays: Sequence[Essay]
    roster: Sequence[Pupil]
    roster_name: str = ""
    mark_column: str | None = None
    notices: Sequence[str] = ()  # what the readers had to say

    @property
    def class_name(self) -> str:
        """As the roster's name suggests it: 初二3班 for 初二3班学生名单."""
        return re.sub(r"(?i)[\s_-]*(?:(?:学生|學生)?(?:花?名[单單册冊表])|roster)$", "", self.roster_name)


class Step(NamedTuple):
    """How far the reading is."""

    what: Message
    done: int
    total: int
    file: int | None = None  # the one to blame, if the reader dies now


def read_files(files: Sequence[File], tell: Callable[[Step], object], lm: Path | None = None) -> Delivery:
    """A file of essays that cannot be read stands in the list with its problem. A bad roster is refused."""
    essays: list[Essay] = []
    roster: list[Pupil] = []
    roster_name, is_chosen = "", any(file.is_roster for file in files)
    with gathering_notices() as notices:
        for index, file in enumerate(files):
            tell(Step(Message("upload.reading", name=file.name), index, len(files), index))
            source = _source(file)
            if file.is_roster or not (is_chosen or roster or file.is_fatal or not _is_only_a_roster(source)):
                if file.is_fatal:
                    raise ClsiError(Message("upload.fatal", name=file.name))
                roster, roster_name = roster_from(table := table_from(source)).pupils, source.path.stem
                if any(map(table.sample, usual_columns(table, "score"))):
                    notices.append(Message("mark.roster_marks", name=file.name))
                continue
            for essay in _essays(file, source):
                essays.append(essay)
                if len(essays) > MAX_ESSAYS:
                    raise ClsiError(Message("mark.too_many_essays", most=MAX_ESSAYS))
        reading, pages = Message("handwriting.reading"), files[0].pages if files else None
        transcribe = transcriber(lm, pages, lambda done, total: tell(Step(reading, done, total)))
        essays = list(transcribe(essays, roster))
    return Delivery(essays, roster, roster_name, notices=notices)


def transcriber(
    lm: Path | None, pages: int | None, on_page: Callable[[int, int], object] | None = None
) -> Transcriber:
    def language_model() -> "Wfst":
        from clsi.wfst.files import open_lm  # slow to import, and typed essays do without it

        return open_lm(lm)

    return Transcriber(language_model, pages, on_page=on_page)


def _source(file: File) -> Source:
    return Source(Path(file.name), unpack=lambda: file.content)


def _is_only_a_roster(source: Source) -> bool:
    """She may drop the roster in with the essays: a table of pupils with no column of essays."""
    try:
        if not is_table(source, Columns()):
            return False
        table = table_from(source)
    except ClsiError:
        return False  # reading it for essays reports this
    try:
        find_text_column(table, None)
    except ClsiError:
        return bool(pupil_columns(table)) and not usual_columns(table, "text")
    return False


def _essays(file: File, source: Source) -> Iterator[Essay]:
    if file.is_fatal:
        yield Essay(file.name, "", problem=Message("upload.fatal", name=file.name))
        return
    try:
        for essay in source_essays(source, others=True):
            yield replace(
                essay, pages=tuple(replace(page, is_upright=file.is_upright) for page in essay.pages)
            )
    except ClsiError as error:
        cause = error.problem if isinstance(error, Unreadable) else error.args[0]
        yield Essay(file.name, "", problem=Message("common.plain", text=cause))


@contextmanager
def gathering_notices() -> Iterator[list[str]]:
    """What the readers log, which a teacher at the page would otherwise never see."""
    notices: list[str] = []
    logger = logging.getLogger("clsi.files")

    class _Gatherer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            notices.append(record.msg)

    logger.addHandler(handler := _Gatherer())
    try:
        yield notices
    finally:
        logger.removeHandler(handler)
