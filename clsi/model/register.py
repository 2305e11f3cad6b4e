"""Which essays a model was trained on, so that none is taken for a copy of itself."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clsi.essays.flags.owners import NOBODY
from clsi.messages import LANGUAGES, Message, translated
from clsi.scales.batch import digest
from clsi.storage.records import stored

_NO_ID = 0


@stored("register")
@dataclass
class Register:
    digests: np.ndarray
    ids: np.ndarray  # a short hash of each text with its id
    places: dict[str, np.ndarray]  # by language: where each text was, in UTF-8, one a line
    writers: np.ndarray  # as `ids`, with its pupil's number or name where that is known

    @classmethod
    def of(cls, texts: np.ndarray, names: Sequence[str], places: Sequence[str]) -> Self:
        """`texts` are their digests."""
        lines = {
            lang: "\n".join(translated(place, lang).replace("\n", " ") for place in places)
            for lang in LANGUAGES
        }
        stored = {
            lang: np.frombuffer(text.encode("utf-8", "replace"), np.uint8) for lang, text in lines.items()
        }
        return cls(texts, ids := _ids(texts, names), stored, ids)

    def note_writers(self, names: Sequence[str]) -> None:
        self.writers = _ids(self.digests, names)

    def find(self, texts: np.ndarray, known_as: Callable[[int], Collection[str]]) -> np.ndarray:
        """Which training essay each text is: one with the same words, unless it is known to be another's."""
        found, rows = np.full(len(texts), NOBODY), np.flatnonzero(np.isin(texts, self.digests))
        ranking = np.argsort(self.digests, kind="stable")
        ends = (np.searchsorted(self.digests[ranking], texts[rows], side) for side in ("left", "right"))
        for row, start, end in zip(rows, *ends, strict=True):
            names, alike = known_as(row), ranking[start:end]
            same = (one for one in alike if not names or self.ids[one] == _NO_ID or self.is_by(one, names))
            found[row] = next(same, NOBODY)
        return found

    def is_by(self, row: int, names: Collection[str]) -> bool:
        """Whether that training essay had one of these as its id, or as its writer's number or name."""
        return any(_id(int(self.digests[row]), name) in (self.ids[row], self.writers[row]) for name in names)

    def place(self, row: int) -> Message:
        return Message("common.translated", **{lang: own[row] for lang, own in self._lines.items()})

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        return {lang: text.tobytes().decode().split("\n") for lang, text in self.places.items()}


def _ids(texts: np.ndarray, names: Sequence[str]) -> np.ndarray:
    if not any(names):
        return np.full(len(texts), _NO_ID, np.uint16)
    return np.array([_id(*pair) for pair in zip(texts.tolist(), names, strict=True)], np.uint16)


def _id(text: int, name: str) -> int:
    """Sixteen bits tell two pupils apart, and are too few to give an id away."""
    return digest(f"{text} {name}") % 0xFFFF + 1 if name else _NO_ID
