"""Texts as written and as meant, for the trees: learners' sentences, and native essays with slips put in."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from generate import Pair, read_pairs
from sources import native_texts

from clsi.feedback.spelling.alike import (
    FAR_SOUND,
    LOOK,
    NEAR_SOUND,
    OTHER_READING,
    SAME_SOUND,
    SAME_TONE,
    shipped_alike,
)
from clsi.feedback.spelling.guards import working_copy
from clsi.feedback.spelling.particles import PARTICLES
from clsi.text.characters import code_points
from clsi.text.normalise import split

FOLDS = 5
BLOCK = 40  # neighbouring sentences come from one essay, so they share a fold
SLIP_RATE = 0.012  # more than pupils make, to learn from; the trees count each for less
_SOUNDS = {SAME_TONE: 1.0, SAME_SOUND: 0.3, OTHER_READING: 0.1, NEAR_SOUND: 0.08, FAR_SOUND: 0.002}


class Lesson(NamedTuple):
    native: bool
    fold: int
    pairs: list[Pair]


def lessons(data: Path) -> list[Lesson]:
    pairs, natives = read_pairs(data / "spelling" / "sighan-train.csv"), with_slips(native_texts(data, 1))
    own = []
    for fold in range(FOLDS):
        held = [pair for n, pair in enumerate(pairs) if n // BLOCK % FOLDS == fold]
        held += [(meant, meant) for written, meant in held if written != meant]  # as many clean as faulty
        own += [Lesson(False, fold, held), Lesson(True, fold, natives[fold::FOLDS])]
    return own


def with_slips(essays: list[str]) -> list[Pair]:
    """Pupils slip as learners do, but hear the sounds well, and are more at a loss with rarer characters."""
    random, alike, text = np.random.default_rng(0), shipped_alike(), working_copy(essays)
    written, meant = np.divmod(alike.keys, 1 << 21)
    counts = np.bincount(text.chars, minlength=written.max() + 1) + 0.2
    sound = np.select([alike.kinds & kind > 0 for kind in _SOUNDS], list(_SOUNDS.values()), 0.0)
    look = alike.kinds & LOOK > 0
    guessed = np.where(look, 6 * sound + 0.3, sound) * np.sqrt(counts[written])
    guessed *= counts[meant] ** -0.45 / np.maximum(np.bincount(meant, guessed)[meant], 1e-9)
    learned = 10.0**-alike.costs * np.where(look, 1, np.sqrt(sound)) * np.minimum(counts[written] / 20, 1)
    particles = np.isin(written, code_points(PARTICLES)) & np.isin(meant, code_points(PARTICLES))
    chances = sum(
        rates * ~particles * counts[meant] / (rates @ counts[meant]) for rates in (guessed, learned)
    )
    order = np.argsort(text.chars, kind="stable")
    chars, firsts = text.chars.copy(), np.searchsorted(text.chars[order], np.arange(meant.max() + 2))
    for pair in random.choice(len(meant), int(SLIP_RATE * len(chars)), p=chances / chances.sum()):
        first, last = firsts[meant[pair] : meant[pair] + 2]
        if first < last:
            chars[order[random.integers(first, last)]] = written[pair]
    slipped = working_copy(split(chars, text.text_bounds)).strings()
    pairs = zip(slipped, working_copy(text.strings()).strings(), strict=True)
    return [pair for pair in pairs if len(pair[0]) == len(pair[1]) > 0]
