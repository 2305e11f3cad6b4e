"""An essay's body as praise and comments read it: the working copy, with the way back to what was typed."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clsi.feedback.results import Edit
from clsi.feedback.spelling.guards import working_copy
from clsi.files.essays.essay import Essay
from clsi.text.characters import ALPHANUMERIC, HAN, as_text, kinds_of
from clsi.text.normalise import Normalised, count_within

UNQUOTABLE = "\ufffc"  # stands in `given` for a character that may not be the writer's

_STOP = re.compile('[，。；：！？…—"]')


class Prose(NamedTuple):
    """Places count in `text`, and offsets in `given`."""

    given: str
    text: str  # the body: folded, simplified, no white space
    title: str  # likewise; empty if there is none
    first: int  # where the body starts in the batch's working copy
    offsets: Sequence[int]  # of each place
    sentences: list[int]  # their bounds
    paragraphs: list[int]
    traditional: bool
    han: int  # how many Chinese characters it has
    letters: int  # and how many other letters and digits

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.offsets[start], self.offsets[end - 1] + 1

    def places(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self.offsets, start), bisect_left(self.offsets, end)

    def quote(self, start: int, end: int) -> str:
        """These places as the writer typed them, on one line."""
        first, last = self.span(start, end)
        typed = self.given[first:last]
        if last - first == end - start:
            return typed
        return "".join(char for char in typed if char.isprintable()).replace("  ", "")

    def is_one_line(self, start: int, end: int) -> bool:
        """A line that lacks its full stop runs into the next, and makes a sentence or paragraph seem long."""
        return len(self.given[slice(*self.span(start, end))].splitlines()) == 1

    def sentence(self, place: int) -> tuple[int, int]:
        index = bisect_right(self.sentences, place, 1, len(self.sentences) - 1)
        return self.sentences[index - 1], self.sentences[index]

    def clause(self, start: int, end: int) -> tuple[int, int]:
        """These places, widened to the nearest pauses or quotation marks."""
        first, last = self.sentence(start)
        before, after = _STOP.search(self.text[first:start][::-1]), _STOP.search(self.text, end, last)
        return start - before.start() if before else first, after.start() if after else max(last, end)

    def faulty(self, edits: Iterable[Edit]) -> list[tuple[int, int]]:
        """The sentences that `edits` touch. An edit of the title touches none."""
        if not self.text:
            return []
        body = self.offsets[0]
        return self.touched(self.places(e.start, e.end) for e in edits if e.start >= body or e.end > body)

    def touched(self, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """For each span of places, its sentences. An insertion between two touches both."""
        return [
            (self.sentence(max(start - (start == end), 0))[0], self.sentence(max(end - 1, start))[1])
            for start, end in spans
        ]


def is_clear(start: int, end: int, spans: Iterable[tuple[int, int]]) -> bool:
    for first, last in spans:  # noqa: SIM110 (this is hot, and a generator takes three times as long)
        if first < end and start < last:
            return False
    return True


def writers_own(essay: str | Essay) -> str:
    """The text with blanks in place of all but its title and body, so that offsets stay the same."""
    if isinstance(essay, str):
        return essay
    kept = ""
    for span in filter(None, (essay.parts.title, essay.parts.body)):
        kept = (kept + "\n").ljust(span.start)[: span.start] + span.of(essay.text)
    return kept.ljust(len(essay.text))


def whole_sentences(written: Normalised) -> np.ndarray:
    """The bounds of sentences as a reader takes them: a semicolon or an ellipsis ends only a paragraph."""
    ends = written.sentence_bounds[1:]
    last = written.chars[ends - 1]
    bounds = np.zeros(len(written.chars) + 1, bool)
    bounds[ends[(last != ord("；")) & (last != ord("…"))]] = bounds[written.paragraph_bounds] = True
    return np.flatnonzero(bounds)


def prose_of(essay: str | Essay) -> Prose:
    return proses_of([essay], working_copy([writers_own(essay)]))[0]


def proses_of(essays: Sequence[str | Essay], written: Normalised) -> list[Prose]:
    """`written` is the working copy of what is the `writers_own` in each essay."""
    string, offsets, kinds = (
        as_text(written.chars),
        written.offsets.astype(np.int64).data,
        kinds_of(written.chars),
    )
    bounds = written.text_bounds.tolist()
    firsts = [
        start if isinstance(essay, str) else bisect_left(offsets, essay.parts.body.start, start, end)
        for essay, (start, end) in zip(essays, pairwise(bounds), strict=True)
    ]
    parts = np.column_stack([firsts, bounds[1:]]).ravel()
    han, letters = (count_within((kinds & kind) > 0, parts)[::2].tolist() for kind in (HAN, ALPHANUMERIC))
    sentences, paragraphs = whole_sentences(written).tolist(), written.paragraph_bounds.tolist()
    return [
        Prose(
            essay if isinstance(essay, str) else essay.text,
            string[first:end],
            string[bounds[index] : first],
            first,
            array("q", offsets[first:end].tobytes()),
            _within(sentences, first, end),
            _within(paragraphs, first, end),
            bool(written.traditional[index]),
            han[index],
            letters[index],
        )
        for index, (essay, first, end) in enumerate(zip(essays, firsts, bounds[1:], strict=True))
    ]


def _within(bounds: list[int], first: int, end: int) -> list[int]:
    return [0, *[bound - first for bound in bounds[bisect_right(bounds, first) : bisect_right(bounds, end)]]]
