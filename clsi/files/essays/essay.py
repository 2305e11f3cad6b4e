"""One essay as it was handed in, with its row and its writer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from clsi.files.documents.essay_parts import Parts, find_parts
from clsi.files.headings import TITLE_HEADINGS, asked_key
from clsi.files.pictures.records import Page, Transcription
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.text.spans import Span

MAX_ESSAY_LENGTH = 200_000
_SHORTEST_USUAL_ESSAY = 200


@dataclass(frozen=True)
class Essay:
    """`text` is all that was handed in, and offsets refer to it. One with a `problem` has no text.

    `cells` is its row of a table, and `place` says where it is.
    """

    id: str
    text: str
    prompt: str | None = None
    cells: dict[str, str] = field(default_factory=dict)
    place: str = ""
    problem: Message | None = None
    id_is_ordinal: bool = False
    pupil: Pupil | None = None  # from a roster, or from a row that has a name
    pages: tuple[Page, ...] = ()  # in order, if it was handed in as pictures
    transcription: Transcription | None = None  # once `text` has been read from them
    doubtful_columns: tuple[str, ...] = ()  # of `cells`: headed as marks, but not surely this essay's
    heading: str = ""  # its first line, if that is set as a title; of unread pictures, the name beside them

    @property
    def is_unread(self) -> bool:
        """Whether it has pictures that are still to be read. Until then, its `problem` says so."""
        return bool(self.pages) and self.transcription is None

    @property
    def doubts(self) -> dict[str, Message]:
        """By a flag's code, why what was read from its pictures is not fit to be scored."""
        read, doubts = self.transcription, {}
        if read and not read.is_legible:
            doubts["illegible"] = Message("handwriting.illegible", share=read.unsure_share)
        for kind, page in read.queries[:1] if read else ():
            doubts["pages_in_doubt"] = Message(f"page_queries.{kind}", page=page)
        return doubts

    @property
    def unsure(self) -> tuple[Span, ...]:
        """The spans of `text` that may have been misread."""
        return self.transcription.unsure if self.transcription else ()

    @property
    def label(self) -> str:
        """What people know it by."""
        return self.pupil.label if self.pupil else self.id

    @property
    def names(self) -> dict[str, str]:
        """The keys that follow `id` in JSON."""
        return self.pupil._asdict() if self.pupil else {}

    @cached_property
    def parts(self) -> Parts:
        first = self.text.lstrip()[:100].partition("\n")[0].strip()
        titles = [name for name, cell in self.cells.items() if cell.strip() == first]
        known = first in (self.prompt, self.heading) or any(
            asked_key(name) in TITLE_HEADINGS for name in titles
        )
        return find_parts(self.text, [first] if known else [])

    @property
    def body(self) -> str:
        """What is scored and checked, unless this is a short answer: that is read whole."""
        return self.parts.body.of(self.text)

    @property
    def title(self) -> str | None:
        return self.parts.title.of(self.text) if self.parts.title else None

    @property
    def row_title(self) -> str | None:
        return next(
            (cell.strip() for name, cell in self.cells.items() if asked_key(name) in TITLE_HEADINGS), None
        )

    def scored_text(self, is_answer: bool) -> str:
        return self.text if is_answer else self.body

    @property
    def is_summary(self) -> bool:
        return self.problem is not None and self.problem.key == "tables.summary"

    @property
    def is_unopened(self) -> bool:
        """An archive, or a file of another kind. It shows only that its pupil was not absent."""
        return self.problem is not None and self.problem.key in ("unreadable.packed", "unreadable.other_kind")


class Transcribe(Protocol):
    def __call__(self, essays: Iterable[Essay], pupils: Sequence[Pupil] = ()) -> Iterable[Essay]:
        """The same essays, with pictures gathered by pupil and read. `clsi.handwriting` has one."""


def left_unread(essays: Iterable[Essay], pupils: Sequence[Pupil] = ()) -> Iterable[Essay]:
    return essays


def given_id(essay: Essay) -> str:
    """Empty for a row that is known only by its ordinal."""
    return "" if essay.id_is_ordinal else essay.id


def are_answers(essays: Sequence[Essay]) -> bool:
    """Whether these look like short answers, where no method or model says."""
    return bool(np.median([len(essay.text) for essay in essays if essay.text] or [0]) < _SHORTEST_USUAL_ESSAY)
