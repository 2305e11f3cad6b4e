"""The edits worth weighing: those that the taggers point to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clsi.encoders.characters import Reading
from clsi.feedback.grammar.learners.expectations import rivals
from clsi.feedback.grammar.learners.tagger import EARLY, LATE, MISSING, REDUNDANT, WRONG, Tags
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary, is_spelling, word_bounds
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import HAN, PUNCTUATION, as_text, code_points, kinds_of

TYPES = ("missing", "redundant", "word", "order")
LONGEST = 12  # characters in an edit

_FAINT = 0.07  # a tag with less chance than this proposes nothing
_FIXES = 2  # tried at each place, from the taggers and again from the fixes that the essays' teachers made
_SWAPS = 3  # tried at each cut
_WORDS_MOVED = 4
_AFTER_PREPOSITION = re.compile("[^，。！？]{1,5}(?:所.|[说讲]的|来[说讲看]|而[言论]|看来)")

Precedents = Mapping[str, Mapping[str, int]]  # how often teachers put each fix for each written string


class Proposal(NamedTuple):
    start: int
    end: int
    fix: str
    type: str
    cut: int = 0  # where the two parts of a swap meet


class Proposer:
    def __init__(
        self, surveyed: Survey, tags: Sequence[Tags], vocabulary: TaggerVocabulary, precedents: Precedents
    ) -> None:
        self.tags, self.vocabulary, self.precedents = tags, vocabulary, precedents
        self.string, self.free = as_text(surveyed.text.chars), surveyed.free
        self.chances = np.mean([own.chances for own in tags], axis=0)
        self.bounds = word_bounds(surveyed.paths)
        self.sentences = np.repeat(
            np.arange(len(surveyed.paths.scores)), np.diff(surveyed.text.sentence_bounds)
        )
        kinds = kinds_of(surveyed.text.chars)
        self.han, self.marks = (kinds & HAN) > 0, (kinds & PUNCTUATION) > 0
        # The gap before each character, and the last: whether it lies in a name, a number or the like.
        fixed = ~self.free & ~self.marks
        self.sealed = np.pad(fixed[1:] & fixed[:-1] & (np.diff(self.sentences) == 0), 1)

    def proposals(self, reading: Reading | None = None) -> list[Proposal]:
        found = [*self._insertions(), *self._deletions(), *self._substitutions(), *self._swaps()]
        return list(dict.fromkeys([*found, *(self._expected(reading) if reading else ())]))

    def _insertions(self) -> Iterator[Proposal]:
        beside_han = self.han | np.append(False, self.han[:-1] & (np.diff(self.sentences) == 0))
        places = np.flatnonzero((self.chances[:, MISSING] > _FAINT) & ~self.sealed[:-1] & beside_han)
        for place, fixes in zip(places.tolist(), self._likeliest("inserted", places), strict=True):
            yield from (Proposal(place, place, fix, "missing") for fix in fixes)

    def _deletions(self) -> Iterator[Proposal]:
        for start, end in self._spans(REDUNDANT):
            if self.string[start - 1 : end] != "不了":  # in 去不了 it is no particle, and cannot go alone
                yield Proposal(start, end, "", "redundant")

    def _substitutions(self) -> Iterator[Proposal]:
        spans = self._spans(WRONG)
        starts = np.array([start for start, _ in spans], int)
        for (start, end), likeliest in zip(spans, self._likeliest("substituted", starts), strict=True):
            written = self.string[start:end]
            usual = [fix for fix in self.precedents.get(written, ()) if fix][:_FIXES]
            for fix in dict.fromkeys(likeliest + usual):
                if not is_spelling(written, fix):
                    yield Proposal(start, end, fix, "word")

    def _expected(self, reading: Reading) -> Iterator[Proposal]:
        """Words that the masked-LM head would have, by a change of one character."""
        places = np.flatnonzero((self.chances[:, WRONG] > _FAINT) & self.free)
        for place, char in rivals(reading, places, code_points(self.string)).items():
            start, end = self.bounds[np.searchsorted(self.bounds, place, side="right") - 1 :][:2].tolist()
            fix = self.string[start:place] + char + self.string[place + 1 : end]
            known = fix.isalpha() and not fix.isascii() and fix in self.vocabulary.word_ids
            if known and self.free[start:end].all() and not is_spelling(self.string[start:end], fix):
                yield Proposal(start, end, fix, "word")

    def _swaps(self) -> Iterator[Proposal]:
        early, late = self.chances[:, EARLY], self.chances[:, LATE]
        cuts = self.bounds[1:-1]
        peaks = np.sqrt(early[cuts - 1] * late[cuts])
        for index in np.flatnonzero((peaks > _FAINT) & ~self.sealed[cuts]).tolist():
            cut = int(cuts[index])
            # A part grows for as long as its tag keeps half the chance that it has at the cut.
            merits = [
                (
                    np.sum(early[start:cut] - early[cut - 1] / 2) + np.sum(late[cut:end] - late[cut] / 2),
                    start,
                    end,
                )
                for start in self.bounds[max(index + 1 - _WORDS_MOVED, 0) : index + 1].tolist()
                for end in self.bounds[index + 2 : index + 2 + _WORDS_MOVED].tolist()
                if self._movable(start, end)
            ]
            for _, start, end in sorted(merits, reverse=True)[:_SWAPS]:
                fix = self.string[cut:end] + self.string[start:cut]
                # Before 你所说的 or 我看来, 就 is a preposition, and stays in front.
                framed = self.string[start:cut] == "就" and _AFTER_PREPOSITION.match(self.string, cut)
                if fix != self.string[start:end] and not framed:
                    yield Proposal(start, end, fix, "order", cut)

    def _movable(self, start: int, end: int) -> bool:
        whole = not (self.sealed[start] or self.sealed[end] or self.marks[start:end].any())
        return whole and end - start <= LONGEST and self.sentences[start] == self.sentences[end - 1]

    def _spans(self, label: int) -> list[tuple[int, int]]:
        """Single characters and runs of up to three words, free to change and tagged throughout."""
        tagged = (self.chances[:, label] > _FAINT) & self.free
        places, counts = np.flatnonzero(tagged), np.append(0, np.cumsum(tagged))
        starts = np.concatenate([places, *(self.bounds[:-words] for words in (1, 2, 3))])
        ends = np.concatenate([places + 1, *(self.bounds[words:] for words in (1, 2, 3))])
        kept = (counts[ends] - counts[starts] == ends - starts) & (ends - starts <= LONGEST)
        kept &= self.sentences[starts] == self.sentences[ends - 1]
        return sorted(set(zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)))

    def _likeliest(self, kind: str, places: np.ndarray) -> list[list[str]]:
        chances = np.sum([own.fixes(kind, places) for own in self.tags], axis=0)[:, 1:]
        best = np.argpartition(-chances, _FIXES, axis=1)[:, :_FIXES] + 1
        return [[self.vocabulary.fixes[fix] for fix in row] for row in np.sort(best).tolist()]
