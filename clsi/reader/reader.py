"""The reader of a class's essays. A fault of the server costs only what it would have said of one essay."""

import logging
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from clsi.feedback.results import Edit
from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.reader import questions
from clsi.reader.client import Client
from clsi.reader.content import comment_of
from clsi.reader.corrections import edits_of
from clsi.reader.faults import ServerFault, told
from clsi.reader.questions import USUAL_CRITERIA, Criterion
from clsi.reader.redaction import ReadersCopy

LONGEST_ESSAY = 5_000  # characters. Some servers would cut a longer one short without a word
_LARGEST_CLASS = 200
_SAMPLE = "星期天，我和妈妈去公园。湖边的花以经开了，我们拍了很多照片。这一天我过得很开心。"
_FEWEST = 10  # Chinese characters, for there to be anything to read


@dataclass
class Review:
    """What the reader said of one essay, once it has been checked."""

    edits: Sequence[Edit] = ()
    comment: str = ""
    ratings: Sequence[int] = ()
    pleads: bool = False  # the essay has words for its marker, which the reader was not shown
    fault: Message | None = None


@dataclass
class Reader:
    client: Client
    pupils: Sequence[Pupil] = ()  # whose names are masked in every essay
    prompt: str | None = None  # of the essays that have none
    _faults: dict[tuple[str, str], Message] = field(default_factory=dict)
    _pleading: set[tuple[str, str]] = field(default_factory=set)

    def know(self, pupils: Iterable[Pupil | None]) -> None:
        """In a cohort, so many names would mask ordinary words. Each writer's own is masked in any case."""
        distinct = sorted(set(filter(None, pupils)))
        self.pupils = distinct if len(distinct) <= _LARGEST_CLASS else ()

    def trial(self) -> Message:
        """How it does on a short essay of our own."""
        begun, review = time.monotonic(), self.review(Essay("", _SAMPLE, "快乐的一天"), learner=False)
        if review.fault:
            return Message("reader_page.failed", cause=review.fault)
        counts = {"edits": len(review.edits), "points": len(review.comment.splitlines())}
        return Message(
            "reader_page.works", model=self.client.model, seconds=time.monotonic() - begun, **counts
        )

    def review(
        self, essay: Essay, learner: bool, criteria: Sequence[Criterion] = (), protected: Sequence[str] = ()
    ) -> Review:
        """With its edits and its comment. No edit is in a `protected` word."""
        review, copy = Review(), ReadersCopy(essay, self.pupils, self.prompt)
        with self._asking(copy, review):
            if _is_readable(copy):
                asked = questions.for_errors(learner)
                found = self.client.ask(asked, copy.material(with_task=False), questions.CorrectedSentences)
                review.edits = edits_of(copy, found.sentences, protected)
                asked = questions.for_comment(
                    learner, criteria or USUAL_CRITERIA, copy.written.traditional[0]
                )
                review.comment = comment_of(
                    copy, self.client.ask(asked, copy.material(), questions.ContentComment)
                )
        return review

    def rate(self, essay: Essay, question: str, count: int) -> Review:
        """With a rating for each of the `count` traits that the `question` lists."""
        review, copy = Review(), ReadersCopy(essay, self.pupils, self.prompt)
        with self._asking(copy, review):
            if _is_readable(copy):
                answer = self.client.ask(question, copy.material(), questions.ratings_shape(count))
                review.ratings = [rating for _, rating in answer]
        return review

    @contextmanager
    def _asking(self, copy: ReadersCopy, review: Review) -> Iterator[None]:
        review.pleads, key = copy.pleads, (copy.essay.id, copy.essay.text)
        self._pleading.update([key] * copy.pleads)
        try:
            yield
        except ServerFault as fault:
            review.fault = self._faults[key] = fault.cause

    def report(self) -> None:
        log = logging.getLogger(__name__)
        if self._faults:
            log.warning(told(list(self._faults.values())))
        if self._pleading:
            log.info(Message("reader.pleas", count=len(self._pleading)))


def _is_readable(copy: ReadersCopy) -> bool:
    if len(copy.plain) > LONGEST_ESSAY:
        raise ServerFault("over_limit", most=LONGEST_ESSAY)
    return len(re.findall("[一-鿿]", copy.plain)) >= _FEWEST
