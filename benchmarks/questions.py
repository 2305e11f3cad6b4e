"""The public short-answer sets as training and test parts, and what the benchmarks on them share."""

import logging
import os
from typing import NamedTuple

import numpy as np
from common import WORK, rows

from clsi.answers.marker import fit_answers
from clsi.encoders import pretrained
from clsi.model.methods import METHODS
from clsi.scales.scale import Scale

SETS = ("cesa", "ads", "asap-sas")
logging.getLogger("clsi").setLevel(logging.ERROR)


class Split(NamedTuple):
    texts: list[str]
    scores: np.ndarray
    references: list[str]
    test_texts: list[str]
    test_scores: np.ndarray


def questions(name):
    """Each prompt's splits: the five shared folds, or the training and public test sets of asap-sas."""
    references = [] if name == "cesa" else rows(f"answers/{name}-references")
    if name == "asap-sas":
        parts = [(rows("answers/asap-sas-train"), rows("answers/asap-sas-test"))]
    else:
        table = rows(f"answers/{name}")
        parts = [
            ([r for r in table if r["fold"] != k], [r for r in table if r["fold"] == k]) for k in "12345"
        ]

    def of(prompt, table):
        chosen = [row for row in table if row["prompt"] == prompt]
        return [row["text"] for row in chosen], np.array([float(row.get("score", 0)) for row in chosen])

    return {
        prompt: [
            Split(*of(prompt, train), of(prompt, references)[0], *of(prompt, test)) for train, test in parts
        ]
        for prompt in dict.fromkeys(row["prompt"] for row in parts[0][0])
    }


def keep(scores, chosen):
    """`scores` with all but the `chosen` rows blanked."""
    return np.where(np.isin(np.arange(len(scores)), chosen), scores, np.nan)


def keep_shots(scores, shots, draw):
    """`shots` scores a level: the same rows as the baseline's draw."""
    order = np.random.RandomState(draw).permutation(len(scores))
    return keep(
        scores, np.concatenate([order[scores[order] == level][:shots] for level in np.unique(scores)])
    )


def fit(split, scores, settings):
    """A marker that has seen only `scores`, even for its scale."""
    scale, method = Scale.infer(scores), METHODS[settings.method]
    return fit_answers(
        split.texts, scores[:, None], split.references, [scale], [min(scale.low, 0)], method, settings
    )[0]


def predict(marker, texts):
    found = marker.mark(texts)
    scores, blank = marker.scales[0].round(found.raw[:, 0]), list(found.by_rule)
    scores[blank] = found.raw[blank, 0]
    return scores


def agreement(splits, settings, mark):
    """The QWK over all test rows of one prompt, when `mark(split)` gives the training scores."""
    machine = [predict(fit(split, mark(split), settings), split.test_texts) for split in splits]
    return qwk(np.concatenate([split.test_scores for split in splits]), np.concatenate(machine))


def qwk(human, machine, weights=None):
    def mean(values):
        return np.average(values, weights=weights)

    chance = mean(human**2) + mean(machine**2) - 2 * mean(human) * mean(machine)
    return 1 - mean((human - machine) ** 2) / chance


def use_bfloat16():
    """Run encoders in bfloat16, twice as fast on a CPU that has it, with a cache of their own."""
    os.environ["CLSI_CACHE"] = str(WORK / "bfloat16")
    load = pretrained.load

    def load_halved(name, kind):
        tokeniser, model = load(name, kind)
        return tokeniser, model.bfloat16()

    pretrained.load = load_halved
