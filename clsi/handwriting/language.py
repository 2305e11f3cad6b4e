"""Choosing among the recogniser's readings with the language model.

A character is only ever replaced by one that the recogniser also saw there, and never if it is plainly
written. So a pupil's wrong character stays, for `check` to find.
"""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.handwriting.readings import Glyph, ranked
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.normalise import normalise
from clsi.text.traditional import for_taiwan, simplify
from clsi.wfst.decoder import Decoder
from clsi.wfst.transducer import Wfst

_WEIGHT = 0.5  # of the language model, beside the recogniser's 1
_CHARACTER_BONUS = 2.0  # about what a character costs in the language model, which would else leave them out
_OWN_WORD_BONUS = 2.0  # for a name, or any other word, that the writer has plainly written elsewhere
_CONTEXT = 6  # characters on each side
_MOST_OFFERED = 5  # other readings, to the teacher
_ROUNDS = 2
_MOST_DOUBT = 0.003
_SURELY_SEEN = 0.6
_PLAIN = 0.9  # seen so, a character stands, though the language model may cast doubt on it
_BEYOND_DOUBT = 0.98
_TWINS = {"己": "已", "已": "己"}  # which the recogniser mixes up with full confidence
# The share of traditional forms that shows a writer of one script. The recogniser leans to simplified ones.
_ALL_SIMPLIFIED, _ALL_TRADITIONAL = 0.15, 0.75


class Chosen(NamedTuple):
    character: str  # or "", for none
    unsure: bool
    others: str


def fluency(texts: Sequence[str], wfst: Wfst) -> np.ndarray:
    """The log10 probability of each text."""
    text = normalise(texts)
    if not len(text.chars):
        return np.zeros(len(texts))
    totals = np.append(0, np.cumsum(Decoder(wfst).decode(text).scores))
    return np.diff(totals[np.searchsorted(text.sentence_bounds, text.text_bounds)])


def best_fit(words: str, sides: Sequence[tuple[str, str]], wfst: Wfst) -> tuple[int, float]:
    """The pair between which the words go best, and how much likelier (log10) they are there than alone."""
    gains = fluency([words.join(pair) for pair in sides], wfst) - fluency(list(map("".join, sides)), wfst)
    return int(gains.argmax()), float(gains.max() - fluency([words], wfst)[0])


def choose(glyphs: Sequence[Glyph], wfst: Wfst) -> list[Chosen]:
    """Each reading of a doubted character is tried among its neighbours, and again once they are chosen."""
    options = _in_the_writers_script([glyph.options for glyph in glyphs])
    options = [_with_twin(_kept_if_seen(readings)) for readings in options]
    chosen = [next(iter(readings)) for readings in options]
    beliefs = list(options)
    doubted = [at for at, readings in enumerate(options) if len(readings) > 1]
    pairs = _plain_pairs(options)
    for turn in range(2 * _ROUNDS):
        places = [at for at in doubted if at % 2 == turn % 2]  # no two neighbours change at once
        trials = [
            "".join([*chosen[max(at - _CONTEXT, 0) : at], reading, *chosen[at + 1 : at + 1 + _CONTEXT]])
            for at in places
            for reading in options[at]
        ]
        scores = iter(fluency(trials, wfst).tolist())
        for at in places:
            before, after = "".join(chosen[max(at - 1, 0) : at]), "".join(chosen[at + 1 : at + 2])
            weights = {}
            for reading, chance in options[at].items():
                used = bool(reading) and bool({before + reading, reading + after} & pairs)
                bonus = _CHARACTER_BONUS * len(reading) + _OWN_WORD_BONUS * used
                weights[reading] = chance * 10 ** (_WEIGHT * (next(scores) + bonus))
            beliefs[at] = ranked(weights)
            if max(options[at].values()) < _PLAIN:
                chosen[at] = next(iter(beliefs[at]))
    return [
        Chosen(
            character,
            glyph.doubtful or _is_unsure(character, seen, belief),
            "".join(belief).replace(character, "")[:_MOST_OFFERED],
        )
        for character, belief, seen, glyph in zip(chosen, beliefs, options, glyphs, strict=True)
    ]


def _is_unsure(character: str, seen: dict[str, float], belief: dict[str, float]) -> bool:
    """`seen` is the recogniser's view, and `belief` has the language model's with it."""
    if any(chance > 0.5 for reading, chance in seen.items() if reading not in (character, "")):
        return True  # that one may be the pupil's own slip
    doubt = (1 - seen[character]) * (1 - belief.get(character, 0))
    return seen[character] < _BEYOND_DOUBT and doubt > _MOST_DOUBT


def _with_twin(readings: dict[str, float]) -> dict[str, float]:
    twin = _TWINS.get(next(iter(readings)))
    return ranked(readings | {twin: max(readings.get(twin, 0), 0.05)}) if twin else readings


def _kept_if_seen(readings: dict[str, float]) -> dict[str, float]:
    """The language model would sooner have no character than a rare one."""
    best = next(iter(readings))
    is_seen = "一" <= best <= "鿿" and readings[best] > 2 * readings.get("", 0)
    return {reading: chance for reading, chance in readings.items() if reading or not is_seen}


def _plain_pairs(options: Sequence[dict[str, float]]) -> set[str]:
    """The pairs of Chinese characters that are clearly written more than once."""
    best = (next(iter(readings.items())) for readings in options)
    text = "".join(reading if chance > _SURELY_SEEN else " " for reading, chance in best)
    return {pair for pair, count in Counter(re.findall("(?=([一-鿿]{2}))", text)).items() if count > 1}


def _in_the_writers_script(options: list[dict[str, float]]) -> list[dict[str, float]]:
    """The two forms of a character are one reading. A writer of one script gets that script's form."""
    text = "".join(next(iter(readings)) for readings in options)
    traditional = sum(simplified(character) != character for character in text)
    others = sum(_is_simplified(character) for character in text)
    share = traditional / max(traditional + others, 1)

    def merged(readings: dict[str, float]) -> dict[str, float]:
        forms: dict[str, list[str]] = {}
        for reading in readings:
            forms.setdefault(simplified(reading), []).append(reading)
        summed = {form(alike, readings): sum(map(readings.__getitem__, alike)) for alike in forms.values()}
        return dict(sorted(summed.items(), key=lambda pair: -pair[1]))

    def form(alike: list[str], seen: dict[str, float]) -> str:
        if share > _ALL_TRADITIONAL:
            return next(
                (reading for reading in alike if not _is_simplified(reading)), for_taiwan(alike[0], False)
            )
        if share < _ALL_SIMPLIFIED:
            return simplified(alike[0])
        # The recogniser hardly tells the forms apart, so the writer's habit counts for much.
        return max(alike, key=lambda one: seen[one] * (1 - share if simplified(one) == one else share) ** 2)

    return list(map(merged, options))


@functools.cache
def simplified(character: str) -> str:
    return simplify(character, False)


@functools.cache
def _is_simplified(character: str) -> bool:
    """Whether traditional writing has no use for it: unlike 后 and 里, it is not in Big5's common part."""
    is_han = bool(character) and bool(kinds_of(code_points(character))[0] & HAN)
    is_common = b"" < character.encode("cp950", "ignore") < b"\xc9"
    return is_han and not is_common and for_taiwan(character, False) != character
