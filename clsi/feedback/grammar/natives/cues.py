"""Cues: characters without which a pattern cannot match, so that it is tried on few sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import numpy as np

from clsi.feedback.spelling.grams import Grams, keys_of, keys_of_strings
from clsi.storage.records import stored
from clsi.text.normalise import Normalised

Cue = frozenset[str]  # strings of one or two characters, at least one of which is in every match

_CUES_A_PATTERN = 3
_MOST_STRINGS = 200  # in a cue
_COMMON = frozenset("，。的一是了不在有我你他她人这们就也")


@stored("cues")
@dataclass(frozen=True)
class Cues:
    strings: Grams  # the row of `bits` for each
    bits: np.ndarray  # which cues a string belongs to. Cue 0 stands for none, and is in every sentence
    needed: np.ndarray  # each pattern's cues

    @classmethod
    def of(cls, patterns: Sequence[str]) -> "Cues":
        chosen = [
            sorted(set(_cues(_parser.parse(pattern))), key=_commonness)[:_CUES_A_PATTERN]
            for pattern in patterns
        ]
        numbers = {cue: n for n, cue in enumerate(dict.fromkeys(cue for own in chosen for cue in own), 1)}
        rows = {string: n for n, string in enumerate(sorted(set().union(*numbers)), 1)}
        members = np.zeros((len(rows) + 1, len(numbers) // 64 * 64 + 64), bool)
        for cue, number in numbers.items():
            members[[rows[string] for string in cue], number] = True
        return cls(
            Grams.of(keys_of_strings(list(rows)), np.arange(1, len(rows) + 1, dtype=np.int32)),
            np.packbits(members, axis=1).view(np.uint64),
            np.array([[numbers[cue] for cue in own] + [0] * (_CUES_A_PATTERN - len(own)) for own in chosen]),
        )

    def possible(self, text: Normalised) -> np.ndarray:
        """Whether each pattern, a row, has all its cues in each sentence."""
        pairs = np.column_stack([text.chars, np.roll(text.chars, -1)])
        rows = self.strings.by_key(np.column_stack([keys_of(pairs[:, :1]), keys_of(pairs)]))
        rows[text.sentence_bounds[1:] - 1, 1] = 0
        listed = rows > 0
        listed[text.sentence_bounds[:-1], 0] = True  # so that no sentence's run is empty
        places = np.flatnonzero(listed)
        starts = np.searchsorted(places, 2 * text.sentence_bounds[:-1])
        bits = np.bitwise_or.reduceat(self.bits[rows.ravel()[places]], starts)
        present = np.unpackbits(bits.view(np.uint8), axis=1).T.copy()
        present[0] = True
        return present[self.needed].all(axis=1)


def _commonness(cue: Cue) -> tuple[int, list[str]]:
    return sum(1 if len(string) > 1 else 300 if string in _COMMON else 15 for string in cue), sorted(cue)


def _cues(parsed: Any) -> Iterator[Cue]:
    """Of a parsed pattern. Whatever is not understood gives no cue, which is always safe."""
    before: Cue = frozenset()
    for operator, operand in parsed:
        chars = _characters(operator.name, operand)
        if chars:
            yield chars
            if 0 < len(before) * len(chars) <= _MOST_STRINGS:
                yield frozenset(first + second for first in before for second in chars)
        elif operator.name == "BRANCH":
            rarest = [min(_cues(branch), key=_commonness, default=None) for branch in operand[1]]
            if all(rarest):
                yield frozenset().union(*filter(None, rarest))
        elif operator.name in ("SUBPATTERN", "ASSERT") or (operator.name.endswith("_REPEAT") and operand[0]):
            yield from _cues(operand[-1])
        before = chars


def _characters(operator: str, operand: Any) -> Cue:
    """Those that a literal or a list of literals matches. A line break is no character of a sentence."""
    if operator == "IN" and all(kind.name == "LITERAL" for kind, _ in operand):
        chars = frozenset(chr(code) for _, code in operand)
    else:
        chars = frozenset(chr(operand) if operator == "LITERAL" else "")
    return frozenset() if "\n" in chars else chars
