"""What is usual among the training essays: the table of flags, and the medians that reasons quote."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.disfluency import Disfluency
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.length import OddLength, Repetition
from clsi.essays.flags.paragraphing import LostParagraphs
from clsi.essays.flags.pauses import OddPunctuation
from clsi.essays.flags.relevance import Relevance
from clsi.essays.flags.stuffing import LooseIdioms
from clsi.essays.flags.tampering import Shuffling, WrongCharacters
from clsi.scales.results import Note, Spans, flag
from clsi.storage.records import stored

FLAGS: tuple[type[Flag], ...] = (
    OddLength,
    Repetition,
    Disfluency,
    Relevance,
    WrongCharacters,
    LooseIdioms,
    OddPunctuation,
    LostParagraphs,
    Shuffling,
)

F = TypeVar("F", bound=Flag)


@stored("norms")
@dataclass
class Norms:
    flags: list[Flag]
    medians: dict[str, float]  # of the profile

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> "Norms":
        medians = {name: float(np.median(values)) for name, values in essays.profile.items()}
        return cls([kind.fit(essays, unigrams) for kind in FLAGS], medians)

    def __getitem__(self, kind: type[F]) -> F:
        return next(one for one in self.flags if isinstance(one, kind))

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        """In the order in which the penalties are taken: the last flag's first."""
        return {code: kept for one in reversed(self.flags) for code, kept in one.kept_shares(essays).items()}

    def doubts(self, essays: Analysis) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Every flag's, and each essay's text without all that is doubted in it."""
        doubts, texts = {}, essays.texts.copy()
        for one in self.flags:
            for code, shares in one.doubts(essays).items():
                doubts[code], rows = shares, np.flatnonzero(shares)
                if len(rows):
                    texts[rows] = one.plain(texts[rows].tolist())
        return doubts, texts

    def as_scored(self, essays: Analysis) -> Analysis:
        for one in self.flags:
            essays = one.as_scored(essays)
        return essays

    def raised(self, essays: Analysis, unigrams: np.ndarray) -> tuple[list[list[Note]], list[Spans]]:
        """Each essay's flags, and the spans of those that are about a part of it."""
        notes: list[list[Note]] = [
            [] if scorable else [flag("not_chinese" if length else "empty")]
            for scorable, length in zip(essays.scorable, essays.lengths, strict=True)
        ]
        spans: list[Spans] = [{} for _ in notes]
        for one in self.flags:
            for row, note in one.notes(essays, unigrams).items():
                if essays.scorable[row]:
                    notes[row].append(note)
                    spans[row][note.code] = one.spans(essays, unigrams, row)
        return notes, spans
