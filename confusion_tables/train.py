"""Write usage.json and confidence.json, and print how they do on held-out training sentences.

python confusion_tables/train.py sighan-train.csv native-essays.csv full.lm [/usr/share/unicode]

Each fold's evidence comes from costs and counts that were learned without it. Otherwise the trees
would trust the counts far more than new text deserves.
"""

import csv
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from generate import UNICODE, Channel, Pair, read_pairs
from sklearn.ensemble import HistGradientBoostingClassifier
from unihan import Unihan

from clsi.feedback.spelling.candidates import Candidates, winners
from clsi.feedback.spelling.evidence import Evidence, examine
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.feedback.spelling.trees import LEAF, Trees, temper
from clsi.feedback.spelling.usage import Usage, count_usage
from clsi.storage.atomic import atomic_write
from clsi.text.characters import code_points
from clsi.text.normalise import Normalised, count_within
from clsi.wfst.confusions import Confusions
from clsi.wfst.files import open_lm

FOLDS = 5
BLOCK = 40  # neighbouring sentences come from one essay, so they share a fold
TREES = 400
NATIVE_ESSAYS = 600
NATIVE_SLIP_RATE = 0.002  # slips put into native essays, so that a native style is not taken for a clean text


@dataclass
class Sample:
    """The candidates in one fold's texts under one LM."""

    lm: str
    native: bool
    fold: int
    text: Normalised
    gold: np.ndarray
    candidates: Candidates
    evidence: Evidence

    @property
    def right(self) -> np.ndarray:
        places, meant, seconds, _ = self.candidates
        return (self.gold[places] == meant) & (
            (seconds == 0) | (self.gold.take(places + 1, mode="clip") == seconds)
        )


def with_slips(essays: list[str], groups: list[tuple[str, str, float]], seed: int) -> list[Pair]:
    """The essays with a few characters changed as the table says that writers change them."""
    random = np.random.default_rng(seed)
    slips: dict[str, dict[str, float]] = {}
    for written, meant, cost in groups:
        slips.setdefault(meant, {})[written] = 10**-cost
    pairs = []
    for essay in working_copy(essays).strings():
        chars = list(essay)
        for place in np.flatnonzero(random.random(len(essay)) < NATIVE_SLIP_RATE):
            if rates := slips.get(essay[place]):
                chars[place] = random.choice(list(rates), p=np.array([*rates.values()]) / sum(rates.values()))
        pairs.append(("".join(chars), essay))
    return pairs


def prepare(sentences: Path, essays: Path, lm: Path, unicode: Path = UNICODE) -> list[Sample]:
    pairs = read_pairs(sentences)
    with essays.open(encoding="utf-8", newline="") as file:
        natives = [row["text"] for row in csv.DictReader(file)]
    natives = natives[:: max(len(natives) // NATIVE_ESSAYS, 1)]
    channel, lms = Channel(Unihan(unicode), pairs), {"full": open_lm(lm), "starter": open_lm(None)}
    samples = []
    for fold in range(FOLDS):
        held = [pair for n, pair in enumerate(pairs) if n // BLOCK % FOLDS == fold]
        answers = {meant for _, meant in held}
        rest = [pair for pair in pairs if pair[1] not in answers]
        groups = channel.groups(rest)
        table, usage = Confusions.of(groups), Usage(count_usage(rest))
        held += [(meant, meant) for written, meant in held if written != meant]  # as many clean as faulty
        for native, texts in ((False, held), (True, with_slips(natives[fold::FOLDS], groups, fold))):
            text = working_copy([written for written, _ in texts])
            gold = code_points("".join(meant for _, meant in texts))
            assert len(gold) == len(text.chars), "a working copy is its own working copy"
            for name, wfst in lms.items():
                samples.append(
                    Sample(name, native, fold, text, gold, *examine(wfst, table, usage, survey(wfst, text)))
                )
    return samples


def fit_trees(samples: list[Sample]) -> dict[str, Any]:
    names = list(samples[0].evidence)
    rows = np.vstack([np.column_stack([sample.evidence[name] for name in names]) for sample in samples])
    rising = [name.endswith("gain") or name.startswith(("slip", "lead", "blend")) for name in names]
    model = HistGradientBoostingClassifier(
        max_iter=TREES,
        learning_rate=0.06,
        max_leaf_nodes=24,
        min_samples_leaf=60,
        l2_regularization=10,
        max_features=0.3,
        max_bins=63,
        monotonic_cst=np.array(rising, int),
        early_stopping=False,
        random_state=0,
    ).fit(rows, np.concatenate([sample.right for sample in samples]))
    stored = export(model, names)
    exported = Trees(stored).probabilities(dict(zip(names, rows.T, strict=True)))
    assert np.abs(exported - model.predict_proba(rows)[:, 1]).max() < 1e-3, (
        "scikit-learn's trees have changed"
    )
    return stored


def export(model: HistGradientBoostingClassifier, names: list[str]) -> dict[str, Any]:
    trees = [predictors[0].nodes for predictors in model._predictors]
    roots = np.cumsum([0, *map(len, trees)])[:-1]
    nodes, shifts = np.concatenate(trees), np.repeat(roots, list(map(len, trees)))
    leaves = nodes["is_leaf"] > 0
    return {
        "names": names,
        "baseline": model._baseline_prediction.item(),
        "roots": roots.tolist(),
        "features": np.where(leaves, LEAF, nodes["feature_idx"]).tolist(),
        "values": np.where(leaves, nodes["value"].round(5), nodes["num_threshold"]).tolist(),
        "left": np.where(leaves, 0, nodes["left"] + shifts).tolist(),
        "right": np.where(leaves, 0, nodes["right"] + shifts).tolist(),
    }


def held_out_confidences(samples: list[Sample]) -> list[np.ndarray]:
    trees = [Trees(fit_trees([s for s in samples if s.fold != fold])) for fold in range(FOLDS)]
    return [temper(s.text, s.candidates.places, trees[s.fold].probabilities(s.evidence)) for s in samples]


def tally(sample: Sample, confidences: np.ndarray, least: float) -> list[int]:
    """Hits, faulty sentences, clean ones changed, clean ones; then suggestions, and those that are right."""
    accepted = winners(sample.text, sample.candidates, confidences, least)
    output, bounds = sample.text.chars.copy(), sample.text.text_bounds
    sample.candidates.where(accepted).write(output, sample.candidates.places[accepted])
    faulty, wrong = (count_within(chars != sample.gold, bounds) > 0 for chars in (sample.text.chars, output))
    counts = [faulty & ~wrong, faulty, ~faulty & wrong, ~faulty]
    return [*map(np.sum, counts), len(accepted), sample.right[accepted].sum()]


def report(samples: list[Sample], confidences: list[np.ndarray]) -> None:
    print("LM       confidence  lenient F1  false alarms  suggestions right")
    for lm in ("full", "starter"):
        own = [
            pair for pair in zip(samples, confidences, strict=True) if pair[0].lm == lm and not pair[0].native
        ]
        for least in (0.2, 0.3, 0.4, 0.45, 0.5, 0.7, 0.9):
            hits, faulty, alarms, clean, made, right = np.sum([tally(*pair, least) for pair in own], axis=0)
            f1 = 2 * hits / (hits + alarms + faulty)
            print(f"{lm:8} {least:10.2f}  {f1:10.3f}  {alarms / clean:12.1%}  {right / made:17.1%}")


def save(value: Any, name: str) -> None:
    with atomic_write(Path(__file__).with_name(name)) as file:
        file.write(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n")


def main(*paths: Path) -> None:
    samples = prepare(*paths)
    save(count_usage(read_pairs(paths[0])), "usage.json")
    save(fit_trees(samples), "confidence.json")
    report(samples, held_out_confidences(samples))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
