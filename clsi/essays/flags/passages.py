"""Passages that are not the writer's own: shared with other essays, with stock text, or with the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from clsi.essays.features.shingles import hash_runs
from clsi.essays.features.sparse import run_sums
from clsi.storage.records import stored
from clsi.text.characters import kinds_of
from clsi.text.normalise import Normalised, normalise
from clsi.text.sentences import clause_ends

# An entry of a table is a shingle's hash in the high bits, and the number of its essay in the low ones.
_OWNER = np.uint64((1 << 24) - 1)
NOBODY = -1
GIVEN = ("prompt", "stock")
SOURCES = (*GIVEN, "batch", "training")  # the first that has a passage is the one named


class Passage(NamedTuple):
    start: int  # in the text as given
    end: int
    size: int  # in characters that are scored
    source: str
    owner: int  # for the batch and for training, the other essay's number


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

    def entries(self, text: Normalised) -> np.ndarray:
        """For these essays, numbered from 0."""
        hashes, owners = self._shingles(text)
        return (hashes | owners.astype(np.uint64))[self._sampled(hashes)]

    def given(self, texts: Sequence[str]) -> np.ndarray:
        """The table of stock text, or of a prompt."""
        return np.unique(self._shingles(normalise(texts))[0])

    def find(
        self,
        text: Normalised,
        prompts: Sequence[str],
        batch: np.ndarray,
        rows: np.ndarray,
        selves: np.ndarray,
    ) -> list[list[Passage]]:
        """Each essay's passages. `rows` numbers the essays in the `batch` table, and `selves` in training."""
        hashes, owners = self._shingles(text)
        others = np.full((len(SOURCES), len(hashes)), NOBODY, np.int32)
        named = np.array(prompts, object)
        for prompt in {prompt for prompt in prompts if len(prompt) >= self.shortest_given}:
            own = np.flatnonzero((named == prompt)[owners])
            others[0, own] = _other_owner(self.given([prompt]), hashes[own], NOBODY)
        others[1] = _other_owner(self.stock, hashes, NOBODY)
        kept = np.flatnonzero(self._sampled(hashes))
        for place, table, numbers in ((2, batch, rows), (3, self.training, selves)):
            others[place, kept] = _other_owner(table, hashes[kept], numbers[owners[kept]])
        others[:, hashes == 0] = NOBODY
        found: list[list[Passage]] = [[] for _ in prompts]
        starts = (others != NOBODY).any(axis=0)
        if not starts.any():
            return found
        covered = np.convolve(starts, np.ones(self.length, np.int8))[: len(starts)] > 0
        for start, end in self._shared_runs(text, covered):
            matches = others[:, max(start - self.length + 1, 0) : end]
            source = int((matches != NOBODY).any(axis=1).argmax())
            if covered[start:end].sum() >= (self.shortest_given if source < len(GIVEN) else self.shortest):
                owner = int(np.bincount(matches[source][matches[source] != NOBODY]).argmax())
                span = int(text.offsets[start]), int(text.offsets[end - 1]) + 1
                found[owners[start]].append(Passage(*span, end - start, SOURCES[source], owner))
        return found

    def _shingles(self, text: Normalised) -> tuple[np.ndarray, np.ndarray]:
        """The hash of the shingle that starts at each character, or 0 where none fits, and its essay."""
        owners = np.repeat(np.arange(len(text.traditional)), np.diff(text.text_bounds))
        return hash_runs(text, self.length) & ~_OWNER, owners

    def _sampled(self, hashes: np.ndarray) -> np.ndarray:
        return (hashes > 0) & (hashes < np.uint64((2**64 - 1) // self.one_in))

    def _shared_runs(self, text: Normalised, covered: np.ndarray) -> list[tuple[int, int]]:
        """Runs of clauses that are largely `covered` by shared shingles."""
        bounds = np.union1d(text.paragraph_bounds, clause_ends(text.chars, kinds_of(text.chars)))
        shared = np.flatnonzero(run_sums(covered, bounds) >= self.covered * np.diff(bounds))
        if not len(shared):
            return []
        firsts, lasts, paragraphs = bounds[shared], bounds[shared + 1], text.paragraph_bounds
        essays = np.searchsorted(text.text_bounds, firsts, "right")
        breaks = np.flatnonzero((firsts[1:] - lasts[:-1] > self.gap) | (np.diff(essays) > 0)) + 1
        firsts, lasts = firsts[np.append(0, breaks)], lasts[np.append(breaks, 0) - 1]
        # What little is left of a paragraph goes with it, or that would pass for a paragraph of the writer's.
        opens = paragraphs[np.searchsorted(paragraphs, firsts, "right") - 1]
        closes = paragraphs[np.searchsorted(paragraphs, lasts)]
        whole = (firsts - opens) + (closes - lasts) <= np.minimum(2 * self.gap, lasts - firsts)
        runs = np.where(whole, opens, firsts).tolist(), np.where(whole, closes, lasts).tolist()
        return list(zip(*runs, strict=True))


def table_of(parts: Sequence[np.ndarray], counts: Sequence[int]) -> np.ndarray:
    """One ascending table from the `entries` of several batches, which hold `counts` essays."""
    firsts = np.cumsum([0, *counts], dtype=np.uint64)
    table = np.concatenate([part + first for part, first in zip(parts, firsts, strict=False)])
    table.sort()
    return table


def in_common(table: np.ndarray) -> np.ndarray:
    """The entries whose shingle two essays have."""
    differences = table[1:] ^ table[:-1]
    pairs = np.flatnonzero((differences > 0) & (differences <= _OWNER))
    return table[np.union1d(pairs, pairs + 1)]


def _other_owner(table: np.ndarray, hashes: np.ndarray, selves: np.ndarray | int) -> np.ndarray:
    """For each hash, an essay of the table that has it and is not its own."""
    found = np.full(len(hashes), NOBODY)
    if len(table):
        for places in (np.searchsorted(table, hashes | _OWNER, "right") - 1, np.searchsorted(table, hashes)):
            entries = table.take(places, mode="clip")
            owners = (entries & _OWNER).astype(np.int64)
            found = np.where((entries & ~_OWNER == hashes) & (owners != selves), owners, found)
    return found


def without(text: str, passages: Sequence[Passage]) -> str:
    """`text` with spaces for the passages, so that all else keeps its offset."""
    for start, end, *_ in passages:
        text = (
            text[:start] + "".join(char if char.isspace() else " " for char in text[start:end]) + text[end:]
        )
    return text
