"""Pupils' slips, put into clean text. training/slips/ learns from them, and pupils.py measures with them."""

import functools
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from segment import segment

from clsi.feedback.slips.characters import classic_groups
from clsi.feedback.slips.infill import infill
from clsi.feedback.spelling.homophones import by_pinyin
from clsi.feedback.spelling.lexicon import SET_PHRASE, lexicon
from clsi.text.characters import code_points

_CLAUSES = re.compile(r"(?:\w{4,}+[，。]){4,6}")  # which a pupil may write with no mark between them


class Slip(NamedTuple):
    start: int
    end: int
    suggested: str


def applied(text: str, slips: list[Slip]) -> str:
    for start, end, fix in sorted(slips, reverse=True):
        text = text[:start] + fix + text[end:]
    return text


@functools.cache
def _rivals() -> dict[str, str]:
    rivals = defaultdict(str)
    for group in classic_groups():
        for char in group:
            rivals[char] += group.replace(char, "")
    return dict(rivals)


@functools.cache
def _sounds() -> dict[str, list[str]]:
    return {word: words.split() for words in by_pinyin().values() for word in words.split()}


@functools.cache
def _look_alikes(char: str) -> str:
    """The dozen commonish characters that a hand makes most like this one."""
    network = infill()
    common = network.alphabet[:2500]
    likeness = network.likeness(np.full(len(common), ord(char)), common) * (common != ord(char))
    return "".join(map(chr, common[np.argsort(-likeness, kind="stable")[:12]]))


def _idioms(text: str) -> list[int]:
    fours = code_points(text + "。。。")[np.arange(len(text))[:, None] + np.arange(4)]
    return np.flatnonzero((lexicon().part(fours) == SET_PHRASE) & (lexicon().frequency(fours) > 1.2)).tolist()


def _half_remembered(text: str, place: int, chance: random.Random) -> str:
    """Another character that is used much as this one is."""
    network = infill()
    common, own = network.outputs[:1500], network.tokens(code_points(text[place]))[0]
    nearest = np.argsort(-(common @ network.outputs[own]) / np.linalg.norm(common, axis=1), kind="stable")[:8]
    return chr(network.alphabet[chance.choice([token for token in nearest if token != own])])


def words(text: str) -> Iterator[tuple[int, str]]:
    """Each word of two Chinese characters, and where it starts."""
    start = 0
    for word in segment(text):
        start = max(text.find(word, start), start)
        if len(word) == 2 and word in _sounds() and text.startswith(word, start):
            yield start, word
        start += len(word)


def is_common(word: str) -> bool:
    """Among the dictionary's five thousand commonest, or so."""
    return bool(lexicon().frequency(code_points(word)[None])[0] > 3)


def typed_instead(word: str) -> list[str]:
    """The other words among the first three that a pinyin keyboard offers."""
    return [other for other in _sounds()[word][:3] if other != word and len(other) == 2]


def spoilt(text: str, chance: random.Random) -> tuple[str, list[Slip]]:
    """The text as a careless pupil might write it, and what would mend it."""
    slips = []
    for place, char in enumerate(text):
        if char in _rivals() and chance.random() < _rate(char):
            slips.append(Slip(place, place + 1, chance.choice(_rivals()[char])))
        elif "一" <= char <= "鿿" and chance.random() < 0.0007:
            slips.append(Slip(place, place + 1, 2 * char))
        elif "一" <= char <= "鿿" and chance.random() < 0.002:
            slips.append(Slip(place, place + 1, chance.choice(_look_alikes(char))))
    for run in _CLAUSES.finditer(text):
        if chance.random() < 0.03:
            slips += [Slip(at, at + 1, "") for at in range(run.start(), run.end() - 1) if text[at] in "，。"]
    for start in _idioms(text):
        if chance.random() < 0.12:
            place = start + chance.randrange(4)
            slips.append(Slip(place, place + 1, _half_remembered(text, place, chance)))
    for start, word in words(text):
        if (draw := chance.random()) < 0.01:
            place = start + chance.randrange(2)
            slips.append(Slip(place, place + 1, ""))
        elif draw < 0.035 and typed_instead(word):
            slips.append(Slip(start, start + 2, chance.choice(typed_instead(word))))
    kept: list[Slip] = []
    for slip in sorted(slips):
        if not kept or slip.start > kept[-1].end + 2:
            kept.append(slip)
    mends, shift = [], 0
    for start, end, written in kept:
        mends.append(Slip(start + shift, start + shift + len(written), text[start:end]))
        shift += len(written) - (end - start)
    return applied(text, kept), mends


def _rate(meant: str) -> float:
    """The commonest characters are seldom miswritten, and the rarer of a taught pair is most often."""
    if meant in "再哪呢戴座坐地得它像既即幅副棵颗做作已":
        return 0.15
    return 0.003 if meant in "的一是在有他她为" else 0.02
