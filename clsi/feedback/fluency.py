"""The least fluent passages: runs of words to which the punishment rule gives the lowest weights."""

import math

import numpy as np

from clsi.feedback.results import AwkwardSpan
from clsi.text.characters import HAN, kinds_of
from clsi.text.normalise import Normalised
from clsi.wfst.decoder import Paths
from clsi.wfst.excerpts import mended_paths
from clsi.wfst.transducer import Wfst

WORDS = 3  # in a passage
CHARACTERS_PER_SPAN = 150  # at most one passage is marked for this many
# A word's surprise is how far its weight falls below this multiple of its unigram's. Above 1, common words
# that do not go together count for more than rare ones, which the LM has had less chance to see together.
EXPECTED = 1.2
# By rule: the mean surprise of a passage from which it is marked, and at which its severity reaches 1.
# About one passage in 200 of native essays passes the first.
SURPRISE = {1: (-0.26, 0.0), 2: (-0.24, 0.0), 3: (-0.55, -0.3)}


def awkward_spans(wfst: Wfst, text: Normalised, written: Paths, rule: int) -> list[list[AwkwardSpan]]:
    """For each text, its passages in order of place. `written` are its paths from before it was mended."""
    starts, ends, surprises = passages(wfst, text, mended_paths(wfst, written, text), rule)
    mild, worst = SURPRISE[rule]
    spans: list[list[AwkwardSpan]] = [[] for _ in text.traditional]
    owners = np.searchsorted(text.text_bounds, starts, side="right") - 1
    room = [math.ceil(length / CHARACTERS_PER_SPAN) for length in np.diff(text.text_bounds)]
    taken = np.zeros(len(text.chars), bool)
    marked = np.flatnonzero(surprises > mild)
    for index in marked[np.argsort(-surprises[marked], kind="stable")].tolist():
        start, end, owner = starts[index], ends[index], owners[index]
        if len(spans[owner]) < room[owner] and not taken[start:end].any():
            taken[start:end] = True
            severity = round(min(float(surprises[index] - mild) / (worst - mild), 1.0), 2)
            spans[owner].append(
                AwkwardSpan(int(text.offsets[start]), int(text.offsets[end - 1]) + 1, severity)
            )
    return [sorted(own, key=lambda span: span.start) for own in spans]


def passages(
    wfst: Wfst, text: Normalised, paths: Paths, rule: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and mean surprise of each run of Chinese words within a sentence."""
    steps = paths.steps
    if len(steps) < WORDS:
        return np.zeros(0, int), np.zeros(0, int), np.zeros(0)
    surprises = EXPECTED * wfst.graph.unigrams[steps["word"]] - paths.punished(rule)
    chinese = (kinds_of(text.chars[steps["start"]]) & HAN) > 0
    sentences = np.repeat(np.arange(len(paths.scores)), np.diff(paths.sentence_bounds))
    shifts = [slice(shift, len(steps) - WORDS + 1 + shift) for shift in range(WORDS)]
    whole = np.all([chinese[own] for own in shifts], axis=0) & (sentences[shifts[0]] == sentences[shifts[-1]])
    means = np.mean([surprises[own] for own in shifts], axis=0)
    return steps["start"][: 1 - WORDS][whole], steps["end"][WORDS - 1 :][whole], means[whole]
