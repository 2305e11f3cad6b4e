"""Learning `ErrorRates` from the TOCFL essays' tags. No score is read."""

import csv
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib import metadata
from itertools import pairwise
from pathlib import Path

import numba
import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from clsi.essays.features.decoded import Decoded
from clsi.essays.features.errors import FACETS, TYPES, Contexts, ErrorRates, hash_words
from clsi.essays.features.sparse import Rows, tally
from clsi.model.setup import open_analyser
from clsi.scales.settings import Settings
from clsi.text.characters import code_points
from clsi.text.normalise import bounds_of
from clsi.wfst.transducer import Wfst

# A template has the initials of its facets, each with its offset.
_HABITS = "w0 w-1w0 c-1c0 c-1c0c1 c0g0 c0g1 g0g1r0"
_OTHERS = """w-1 w1 w0w1 w-1w1 w-2w0 w0w2 w0g0 w0g1 w-1g0 g-1g0g1 g0r0r-1 p-1p0 p-1p0p1 c0c1 c-2c-1c0 c0c1c2
w0p1 p-1w0 w-1p0 p0w1 p-1p0g0 p0p1g1 c0g0g1"""
_AMISS_SLOTS, _TYPE_SLOTS, _HABIT_SLOTS, _PART_SLOTS, _COMMON_SLOTS = 2**20, 2**15, 2**18, 2**18, 2**13
_COMMON_WORDS, _KNOWN_WORDS = 150, 30_000
_RATE, _RIDGE = 0.1, 1.5


@dataclass(frozen=True)
class Tagged:
    """The tagged essays, as one LM reads them."""

    hashes: np.ndarray  # (words, templates)
    labels: np.ndarray  # (words, `TYPES`)
    owners: np.ndarray  # each word's essay
    habits: sparse.csr_matrix  # (essays, slots), as `ErrorRates` counts them


class RateLearner:
    """It reads the essays under each of `lms`, so that the weights suit a small LM and a large one."""

    def __init__(self, shared: Path, lms: Sequence[Wfst]) -> None:
        essays = read_tagged(shared)
        self.contexts, self.folds = _contexts(lms[-1]), np.array([essay["fold"] for essay in essays])
        self.prompts = np.unique([essay["prompt"] for essay in essays], return_inverse=True)[1]
        analysers = (open_analyser(Settings(), lm, None) for lm in lms)
        texts = [essay["text"] for essay in essays]
        self.readings = [self._tagged(one.decode(one.normalise(texts)), essays) for one in analysers]

    def _tagged(self, decoded: Decoded, essays: list[dict]) -> Tagged:
        hashes, bounds = self.contexts.hashes(decoded).T.copy(), decoded.tokens.bounds
        labels = labels_of(essays, decoded.text.offsets[decoded.paths.steps["end"] - 1], bounds)
        slots = (hashes[:, : len(_HABITS.split())] % _HABIT_SLOTS).astype(np.int32)
        used = tally(Rows(bounds * slots.shape[1], slots.ravel(), np.ones(slots.size, "f4")), _HABIT_SLOTS)
        habits = used._replace(values=np.diff(used.bounds)[used.owners()] ** -0.5).to_scipy(_HABIT_SLOTS)
        return Tagged(hashes, labels, decoded.tokens.owners(), habits)

    def without(self, folds: Collection[int]) -> ErrorRates:
        kept, chance = ~np.isin(self.folds, list(folds)), np.random.default_rng(0)
        amiss, types = _untaught(_AMISS_SLOTS, 1), _untaught(_TYPE_SLOTS, len(TYPES))
        few, last = len(_HABITS.split()), self.readings[-1]
        bias = float(np.log(last.labels[kept[last.owners]].any(1).mean()))
        for reading in self.readings:
            rows, wrong = chance.permutation(np.flatnonzero(kept[reading.owners])), reading.labels.any(1)
            _descend(reading.hashes, wrong[:, None], rows, bias, amiss)
            _descend(reading.hashes[:, :few].copy(), reading.labels, rows[wrong[rows]], 0.0, types)
        tables = amiss[:, 0, 0], types[:, 0], self._habits(kept)
        steps = np.array([np.abs(table).max() / 127 for table in tables])
        rounded = [np.rint(table / step).astype(np.int8) for table, step in zip(tables, steps, strict=True)]
        return ErrorRates(self.contexts, *rounded, steps, bias, few)

    def _habits(self, kept: np.ndarray) -> np.ndarray:
        """Ridge regression on each essay's rate of tags, beside a level for each prompt."""
        habits = sum(reading.habits[kept] for reading in self.readings) / len(self.readings)
        uses = habits.getnnz(0)
        slots = np.flatnonzero(uses > 1)
        rarities = 1 + np.log(kept.sum() / uses[slots])
        rarities /= np.sqrt(np.average(rarities**2, weights=uses[slots]))
        last, prompts = self.readings[-1], self.prompts[kept]
        rates = np.sqrt(np.bincount(last.owners, last.labels.sum(1)) / np.bincount(last.owners))[kept]
        rates -= (np.bincount(prompts, rates) / np.bincount(prompts).clip(1))[prompts]
        levels = sparse.csr_matrix(0.5 * np.eye(prompts.max() + 1)[prompts])
        features = sparse.hstack([habits[:, slots].multiply(rarities), levels], "csr")
        weights = np.zeros(_HABIT_SLOTS)
        weights[slots] = rarities * Ridge(_RIDGE, tol=1e-3).fit(features, rates).coef_[: len(slots)]
        return weights


def read_tagged(shared: Path) -> list[dict]:
    """Each has its `text`, `fold`, `prompt` and `references`."""
    essays = []
    for name in ("tocfl-a2", "tocfl-b1"):
        with (shared / "data" / "essays" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            prompts = {row["id"]: row["prompt"] for row in csv.DictReader(file)}
        rows = map(json.loads, (shared / "data" / "grammar" / f"{name}.jsonl").read_bytes().splitlines())
        essays += [row | {"prompt": prompts[row["id"]]} for row in rows]
    return essays


def labels_of(essays: list[dict], lasts: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """(units, `TYPES`): the errors that start in each word or character. `lasts` are their last offsets."""
    labels = np.zeros((len(lasts), len(TYPES)), bool)
    for essay, (first, end) in zip(essays, pairwise(bounds), strict=True):
        for edit in essay["references"][0]:
            if edit["type"] in TYPES:
                place = min(first + np.searchsorted(lasts[first:end], edit["start"]), end - 1)
                labels[place, TYPES.index(edit["type"])] = True
    return labels


def _contexts(wfst: Wfst) -> Contexts:
    initials = [facet[0] for facet in FACETS]
    templates = [
        [(initials.index(facet), int(offset)) for facet, offset in re.findall(r"(\w)(-?\d)", template)]
        for template in f"{_HABITS} {_OTHERS}".split()
    ]
    fields = (
        Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8").split()
    )
    tags = dict(zip(fields[::3], fields[2::3], strict=True))
    # The commonest word comes last, and so wins its slot.
    words = [wfst.words[word] for word in np.argsort(wfst.graph.unigrams, kind="stable")[-_KNOWN_WORDS:]]
    bounds = bounds_of(list(map(len, words)))
    hashes = hash_words(code_points("".join(words)), bounds[:-1], bounds[1:])
    parts, common = np.zeros(_PART_SLOTS, np.uint8), np.zeros(_COMMON_SLOTS, np.uint32)
    names = [tags.get(word, "n" if word.isalpha() else "x") for word in words]
    parts[hashes % _PART_SLOTS] = 1 + np.unique(names, return_inverse=True)[1]
    common[hashes[-_COMMON_WORDS:] % _COMMON_SLOTS] = hashes[-_COMMON_WORDS:]
    return Contexts(np.array([(own + [(-1, 0)] * 2)[:3] for own in templates]), parts, common)


def _untaught(slots: int, labels: int) -> np.ndarray:
    """For each slot, its weights and then their sums of squared gradients."""
    return np.tile(np.array([[0], [1]], np.float32), (slots, 1, labels))


@numba.njit
def _descend(
    hashes: np.ndarray, labels: np.ndarray, rows: np.ndarray, bias: float, table: np.ndarray
) -> None:
    """A pass of AdaGrad over `rows`: logistic regression for one label, and softmax regression for more."""
    odds, mask = np.empty(labels.shape[1]), len(table) - 1
    for row in rows:
        total = 1.0 if len(odds) == 1 else 0.0
        for label in range(len(odds)):
            logit = bias
            for hashed in hashes[row]:
                logit += table[hashed & mask, 0, label]
            odds[label] = np.exp(logit)
            total += odds[label]
        for label in range(len(odds)):
            gradient = odds[label] / total - labels[row, label]
            for hashed in hashes[row]:
                table[hashed & mask, 1, label] += gradient**2
                table[hashed & mask, 0, label] -= _RATE * gradient / np.sqrt(table[hashed & mask, 1, label])
