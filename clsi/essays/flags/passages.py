"""Passages that are not the writer's own: shared with other essays, with stock text, or with the prompt."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.shingles import hash_runs
from clsi.essays.flags.owners import NOBODY, OWNER, Owners
from clsi.storage.records import stored
from clsi.text.characters import kinds_of
from clsi.text.normalise import Normalised, count_within, merged, normalise
from clsi.text.sentences import clause_ends

GIVEN = ("prompt", "stock")
SOURCES = (*GIVEN, "batch", "training")  # the first that has a passage is the one named
_WRITING = re.compile(r"\S+")


class Passage(NamedTuple):
    start: int  # in the text as given
    end: int
    size: int  # in characters that are scored
    source: str
    owner: int  # for the batch and for training, the other essay's number


class Others(NamedTuple):
    """Where a passage may have come from, besides its prompt."""

    stock: Owners
    batch: Owners
    training: Owners
    is_own_draft: Callable[[str, int, int], bool]  # a source, an essay of the batch, and one of that source


@stored("passage-finder")
@dataclass(frozen=True)
class PassageFinder:
    training: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    stock: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    length: int = 8  # of a shingle
    one_in: int = 3  # of essays' shingles are kept; all of stock text and of prompts are
    covered: float = 0.3  # the share of a clause that makes it a shared one
    gap: int = 20  # characters of a writer's own between two shared clauses do not break a passage
    shortest: int = 30  # a passage with fewer shared characters is a quotation, or a set phrase
    shortest_given: int = 15  # of stock text or of the prompt
    large: float = 0.2  # the share of an essay from which its passages are flagged
    fewest_flagged: int = 70  # characters
    copy: float = 0.8  # from this share it is a copy of another essay, and nobody can tell whose

    @cached_property
    def training_owners(self) -> Owners:
        return Owners(self.training)

    def entries(self, text: Normalised) -> np.ndarray:
        """For these essays, numbered from 0."""
        hashes = self._hashes(text)
        places = np.flatnonzero(self._sampled(hashes))
        return hashes[places] | _essays_at(text, places).astype(np.uint64)

    def given(self, texts: Sequence[str]) -> np.ndarray:
        """The table of stock text, or of a prompt."""
        return np.unique(self._hashes(normalise(texts)))

    def find(
        self, text: Normalised, prompts: Sequence[str], others: Others, rows: np.ndarray, selves: np.ndarray
    ) -> list[list[Passage]]:
        """Each essay's passages. `rows` numbers the essays in the batch, and `selves` in training."""
        sources, owners = self._matches(text, prompts, others, rows, selves)
        found: list[list[Passage]] = [[] for _ in prompts]
        matched = owners != NOBODY
        if not matched.any():
            return found
        covered = matched.copy()
        for step in range(1, self.length):
            covered[step:] |= matched[:-step]
        starts, ends = self._shared_runs(text, covered)
        named = np.empty((len(starts), 3), np.int64)
        votes = np.zeros(owners.max() + 1, np.int32)
        _name_sources(starts, ends, self.length, covered, sources, owners, votes, named)
        long = named[:, 0] >= np.where(named[:, 1] < len(GIVEN), self.shortest_given, self.shortest)
        starts, ends = starts[long], ends[long]
        spans = text.offsets[starts], text.offsets[ends - 1] + 1, ends - starts
        table = np.column_stack([_essays_at(text, starts), *spans, named[long, 1:]])
        for row, start, end, size, source, owner in table.tolist():
            found[row].append(Passage(start, end, size, SOURCES[source], owner))
        return found

    def _matches(
        self, text: Normalised, prompts: Sequence[str], others: Others, rows: np.ndarray, selves: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For the shingle that starts at each character, the first source that has it, and which essay."""
        hashes, nobody = self._hashes(text), np.full(len(prompts), NOBODY)
        sources, owners = np.full(len(hashes), len(SOURCES), np.int8), np.full(len(hashes), NOBODY, np.int32)

        def match(source: str, table: Owners, places: np.ndarray, numbers: np.ndarray) -> None:
            places = places[owners[places] == NOBODY]
            found = table.other(hashes[places], numbers[_essays_at(text, places)])
            owners[places], sources[places[found != NOBODY]] = found, SOURCES.index(source)

        for prompt in {prompt for prompt in prompts if len(prompt) >= self.shortest_given}:
            own = np.repeat([prompt == other for other in prompts], np.diff(text.text_bounds))
            match("prompt", Owners(self.given([prompt])), np.flatnonzero(own & (hashes > 0)), nobody)
        if others.stock:
            match("stock", others.stock, np.flatnonzero(hashes), nobody)
        sampled = np.flatnonzero(self._sampled(hashes))
        match("batch", others.batch, sampled, rows)
        match("training", others.training, sampled, selves)
        # Before shingles are joined into passages, or a phrase from elsewhere would claim the whole draft.
        for source in ("batch", "training"):
            shared = np.flatnonzero(sources == SOURCES.index(source))
            pairs, which = np.unique(
                rows[_essays_at(text, shared)] << 32 | owners[shared], return_inverse=True
            )
            drafts = [others.is_own_draft(source, pair >> 32, pair & 0xFFFFFFFF) for pair in pairs.tolist()]
            own = shared[np.array(drafts, bool)[which]]
            sources[own], owners[own] = len(SOURCES), NOBODY
        return sources, owners

    def _hashes(self, text: Normalised) -> np.ndarray:
        """Of the shingle that starts at each character, or 0 where none fits."""
        return hash_runs(text, self.length) & ~OWNER

    def _sampled(self, hashes: np.ndarray) -> np.ndarray:
        return (hashes > 0) & (hashes < np.uint64((2**64 - 1) // self.one_in))

    def _shared_runs(self, text: Normalised, covered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The starts and ends of runs of clauses that are largely `covered` by shared shingles."""
        bounds = merged(
            text.paragraph_bounds, clause_ends(text.chars, kinds_of(text.chars), text.text_bounds)
        )
        shared = np.flatnonzero(count_within(covered, bounds) >= self.covered * np.diff(bounds))
        if not len(shared):
            return shared, shared
        firsts, lasts, paragraphs = bounds[shared], bounds[shared + 1], text.paragraph_bounds
        essays = np.searchsorted(text.text_bounds, firsts, "right")
        breaks = np.flatnonzero((firsts[1:] - lasts[:-1] > self.gap) | (np.diff(essays) > 0)) + 1
        firsts, lasts = firsts[np.append(0, breaks)], lasts[np.append(breaks, 0) - 1]
        # What little is left of a paragraph goes with it, or that would pass for a paragraph of the writer's.
        opens = paragraphs[np.searchsorted(paragraphs, firsts, "right") - 1]
        closes = paragraphs[np.searchsorted(paragraphs, lasts)]
        whole = (firsts - opens) + (closes - lasts) <= np.minimum(2 * self.gap, lasts - firsts)
        return np.where(whole, opens, firsts), np.where(whole, closes, lasts)


def _essays_at(text: Normalised, places: np.ndarray) -> np.ndarray:
    """The essay that each of these ascending places is in."""
    return np.repeat(np.arange(len(text.traditional)), np.diff(np.searchsorted(places, text.text_bounds)))


@kernel
def _name_sources(
    starts: np.ndarray,
    ends: np.ndarray,
    length: int,
    covered: np.ndarray,
    sources: np.ndarray,
    owners: np.ndarray,
    votes: np.ndarray,
    named: np.ndarray,
) -> None:
    """For each run: how much is covered, its first source, and the essay there that has most of it."""
    for run in range(len(starts)):
        first, end = max(starts[run] - length + 1, 0), ends[run]
        size, source, owner = 0, sources[first], NOBODY
        for place in range(first, end):
            size += place >= starts[run] and covered[place]
            source = min(source, sources[place])
        for place in range(first, end):
            if sources[place] == source:
                votes[owners[place]] += 1
                if owner == NOBODY or votes[owners[place]] > votes[owner]:
                    owner = owners[place]
        for place in range(first, end):
            votes[max(owners[place], 0)] = 0
        named[run, 0], named[run, 1], named[run, 2] = size, source, owner


def without(text: str, passages: Sequence[Passage | tuple[int, int]]) -> str:
    """`text` with spaces for the passages, so that all else keeps its offset."""
    for start, end, *_ in passages:
        text = text[:start] + _WRITING.sub(lambda run: " " * len(run[0]), text[start:end]) + text[end:]
    return text
