"""The reader of a class's essays. A fault of the server costs only what it would have said of one essay."""

import logging
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy as duplicate
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import NamedTuple

from clsi.feedback.results import Edit, RawEdit
from clsi.feedback.text_batch import TextBatch
from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.progress import progress
from clsi.reader import Rating, questions
from clsi.reader.address import Address
from clsi.reader.client import Client, Shape
from clsi.reader.content import comment_of, quotation_in
from clsi.reader.corrections import as_written, edits_of
from clsi.reader.faults import ServerFault, told
from clsi.reader.redaction import ReadersCopy

LONGEST_ESSAY = 5_000  # characters. Some servers would cut a longer one short without a word
_LARGEST_CLASS = 200
_SAMPLE = "星期天，我和妈妈去公园。湖边的花以经开了，我们拍了很多照片。这一天我过得很开心。"
_FEWEST = 10  # Chinese characters, for there to be anything to read


class Review(NamedTuple):
    """What the reader said of one essay, once it has been checked."""

    edits: Sequence[Edit]
    comment: str


@dataclass
class Reader:
    """It is a row of `FINDERS`, the source of a row of `COMMENT_WRITERS`, and a `RatingSource`."""

    client: Client
    criteria: Sequence[questions.Criterion] = ()  # of her rubric
    prompt: str | None = None  # of the essays that have none
    learner: bool = False
    _pupils: set[Pupil] = field(default_factory=set)  # whose names are masked in every essay
    _faults: dict[tuple[str, str], Message] = field(default_factory=dict)
    _pleading: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def at(cls, url: str, model: str | None = None, remote: bool = False, cached: bool = True) -> "Reader":
        return cls(Client(Address.of(url, remote), model, cached))

    def afresh(self) -> "Reader":
        """For a service: one that stores nothing, and knows of no other request's pupils or timeouts."""
        (client := duplicate(self.client)).cached = False
        return Reader(client)

    @property
    def name(self) -> str | None:
        """None if the server does not answer. llama.cpp may give a file's path, which differs by computer."""
        with suppress(ServerFault):  # each essay then meets it, and is counted
            return PureWindowsPath(self.client.model).name
        return None

    def brief(self, pupils: Iterable[Pupil | None], writers: str) -> None:
        self.learner = writers == "learner"
        self._pupils.update(filter(None, pupils))

    def find(self, batch: TextBatch) -> list[RawEdit]:
        essays = progress(batch.essays, Message("reader.reading"), len(batch.essays))
        return [
            replace(one, start=first + one.start, end=first + one.end)
            for essay, first in zip(essays, batch.surveyed.text.text_bounds.tolist(), strict=False)
            for one in self._corrections(self._copy(Essay("", essay) if isinstance(essay, str) else essay))
        ]

    def comment(self, essay: Essay) -> str:
        """A line for each point. It is not asked about an essay on which it has failed."""
        if self.fault(essay):
            return ""
        copy = self._copy(essay)
        question = questions.for_comment(self.learner, self.criteria, copy.written.traditional[0])
        said = self._ask(copy, question, questions.ContentComment)
        return comment_of(copy, said) if said else ""

    def review(self, essay: Essay) -> Review:
        """Its edits and its comment, for an essay that the checker has been through without it."""
        copy = self._copy(essay)
        return Review(as_written(copy, self._corrections(copy)), self.comment(essay))

    def rate(self, essays: Sequence[Essay], question: str, count: int) -> Iterator[Rating | None]:
        """On each of the `count` traits that the `question` lists."""
        self._pupils.update(essay.pupil for essay in essays if essay.pupil)
        for essay in progress(essays, Message("reader.rating"), len(essays)):
            copy = self._copy(essay, to_rate=True)
            if said := self._ask(copy, question, questions.ratings_shape(count)):
                plea, *values = said.model_dump().values()
                yield Rating(values, copy.pleads or bool(quotation_in(copy, plea)))
            else:
                yield None

    def trial(self) -> Message:
        """How it does on a short essay of our own."""
        begun, essay = time.monotonic(), Essay("", _SAMPLE, "快乐的一天")
        edits, comment = self.review(essay)
        if fault := self.fault(essay):
            return Message("reader_page.failed", cause=fault)
        figures = {
            "edits": len(edits),
            "points": len(comment.splitlines()),
            "seconds": time.monotonic() - begun,
        }
        return Message("reader_page.works", model=self.client.model, **figures)

    def fault(self, essay: Essay) -> Message | None:
        return self._faults.get((essay.id, essay.text))

    def report(self) -> None:
        log = logging.getLogger(__name__)
        if self._faults:
            log.warning(told(list(self._faults.values())))
        if self._pleading:
            log.info(Message("reader.pleas", count=len(self._pleading)))

    def _copy(self, essay: Essay, to_rate: bool = False) -> ReadersCopy:
        """In a cohort, so many names would mask ordinary words. Each writer's own is masked in any case."""
        return ReadersCopy(
            essay, self._pupils if len(self._pupils) <= _LARGEST_CLASS else (), self.prompt, to_rate
        )

    def _corrections(self, copy: ReadersCopy) -> list[RawEdit]:
        said = self._ask(
            copy, questions.for_errors(self.learner), questions.CorrectedSentences, with_task=False
        )
        return edits_of(copy, said.sentences) if said else []

    def _ask(
        self, copy: ReadersCopy, question: str, shape: type[Shape], with_task: bool = True
    ) -> Shape | None:
        """None where there is nothing to read, and after a fault, which is noted."""
        key = copy.essay.id, copy.essay.text
        if copy.pleads:
            self._pleading.add(key)
        if "illegible" in copy.essay.doubts or len(re.findall("[一-鿿]", copy.plain)) < _FEWEST:
            return None
        try:
            if len(copy.plain) > LONGEST_ESSAY:
                raise ServerFault("over_limit", most=LONGEST_ESSAY)
            return self.client.ask(question, copy.material(with_task), shape)
        except ServerFault as fault:
            self._faults[key] = fault.cause
            return None
