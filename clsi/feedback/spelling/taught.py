"""Miswritten words that schools warn of, found as wholes."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.cloze import cloze
from clsi.feedback.spelling.grams import keys_of, keys_of_strings
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import as_text, code_points
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import TABLES
from clsi.wfst.decoder import Paths

_IDIOM = 4  # characters from which a form is too long to be met by chance
_VARIANTS = "[accepted in traditional writing]"
_BEFORE, _AFTER = 2, 6  # characters that `unless` sees
_IDIOM_CONFIDENCE, _WORD_CONFIDENCE = 0.97, 0.9
_MISFIT = -1.0  # log10 odds, by the cloze network, below which the right form does not suit the sentence


class Taught(NamedTuple):
    written: str
    meant: str
    unless: str  # a pattern for a correct text that looks the same
    variant: bool  # whether traditional writing accepts it


@functools.cache
def read_taught() -> list[Taught]:
    words, section = [], ""
    for line in (TABLES / "taught.tsv").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line
        elif line and not line.startswith("#"):
            written, meant, *unless = line.split("\t")
            words.append(Taught(written, meant, "".join(unless), section == _VARIANTS))
    return words


@functools.cache
def _by_opening() -> dict[int, list[Taught]]:
    """By the key of their first two characters, longest first."""
    words = sorted(read_taught(), key=lambda word: -len(word.written))
    groups: dict[int, list[Taught]] = {}
    for key, word in zip(keys_of_strings([word.written[:2] for word in words]).tolist(), words, strict=True):
        groups.setdefault(key, []).append(word)
    return groups


def taught_slips(alike: Alike, survey: Survey, native: bool) -> Iterator[tuple[int, str, float]]:
    """Where each wrong form starts, its right form, and the confidence in that: 0 where its context is right.

    Learners may have been taught either standard, so they are allowed the variants.
    """
    text = survey.text
    for start, word, excused in _occurrences(text, survey.paths):
        written, meant = code_points(word.written), code_points(word.meant)
        wrong = np.flatnonzero(written != meant)
        listed = np.isfinite(alike.look_up(written[wrong], meant[wrong])[0]).all()
        if not listed or (word.variant and not native) or survey.fixed[start + wrong].any():
            continue
        if excused:
            yield start, word.meant, 0
        elif len(written) >= _IDIOM:
            yield start, word.meant, _IDIOM_CONFIDENCE
        elif survey.free[start + wrong].all() and _fits(text, start + wrong[:1], meant[wrong[:1]]):
            yield start, word.meant, _WORD_CONFIDENCE


def _fits(text: Normalised, places: np.ndarray, meant: np.ndarray) -> bool:
    network = cloze()
    states = network.states(network.around(text, places))
    return bool(network.scores(states, meant) - network.scores(states, text.chars[places]) > _MISFIT)


def _occurrences(text: Normalised, paths: Paths) -> Iterator[tuple[int, Taught, bool]]:
    """Those that are more than the meeting of two other words, and whether `unless` excuses each."""
    groups, string = _by_opening(), as_text(text.chars)
    keys = keys_of(np.column_stack([text.chars[:-1], text.chars[1:]]))
    cuts = np.zeros(len(string) + 1, bool)
    cuts[paths.steps["start"]] = cuts[-1] = True
    for start in np.flatnonzero(np.isin(keys, np.array(list(groups), np.uint64))).tolist():
        for word in groups[int(keys[start])]:
            if not string.startswith(word.written, start):
                continue
            end, sentence = start + len(word.written), np.searchsorted(text.sentence_bounds, start, "right")
            first, limit = text.sentence_bounds[sentence - 1 : sentence + 1]
            around = string[max(start - _BEFORE, first) : min(end + _AFTER, limit)]
            traditional = text.traditional[np.searchsorted(text.text_bounds, start, "right") - 1]
            whole = end <= limit and (len(word.written) >= _IDIOM or (cuts[start] and cuts[end]))
            if word.unless and re.search(word.unless, around):
                yield start, word, True
            elif whole and not (word.variant and traditional):
                yield start, word, False
                break
