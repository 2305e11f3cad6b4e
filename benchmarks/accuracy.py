"""QWK of rounded scores over the shared folds, pooled and within prompts, and how often the 90% interval
holds the human score.

python benchmarks/accuracy.py [--lm full|starter] [--encoder NAME] [--spread human] [--baseline] [METHOD ...]
"""

import argparse
import subprocess
import sys

import numpy as np
from common import ESSAY_SETS, SHARED, essay_set, lm

from clsi import Scorer
from clsi.evaluation import within
from clsi.evaluation.metrics import qwk
from clsi.model.assessing import assess
from clsi.model.setup import prepare


def cross_validate(name, scorer):
    """Each fold is scored by a model that was fitted, tuned and calibrated on the other four."""
    texts, prompts, human, folds = essay_set(name)
    texts, prompts, estimates = np.array(texts, object), np.array(prompts, object), np.empty((len(texts), 4))
    trainer, scores = prepare(scorer.get_params(), human, len(texts), None)
    essays = trainer.read(texts.tolist(), prompts.tolist())
    for fold in np.unique(folds):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        model = trainer.fit(essays.take(seen), scores[seen], essays.lengths[seen])
        found = assess(model, zip(texts[unseen], prompts[unseen], strict=True), jobs=scorer.jobs)
        estimates[unseen] = [one.estimates["score"] for one in found]
    score, raw, low, high = estimates.T
    shared = within.shared_prompts(prompts)
    shared = np.zeros(len(human), int) if shared is None else shared
    return {
        "QWK": qwk(human, score),
        "QWK within prompts": within.qwk(within.moments(shared, human, score)),
        "Correlation within prompts": within.pearson(within.moments(shared, human, raw)),
        "Coverage of the 90% intervals": np.mean((low <= human) & (human <= high)),
    }


def show(label, values):
    print(
        f"| {label} | " + " | ".join(f"{value:.3f}" for value in [*values, np.mean(values)]) + " |",
        flush=True,
    )


def show_header(sets):
    print(f"| | {' | '.join(sets)} | mean |\n" + "|---" * (len(sets) + 2) + "|")


def baseline(name):
    command = [sys.executable, SHARED / "tools" / "baseline.py", SHARED / "data" / "essays" / f"{name}.csv"]
    return float(subprocess.check_output(command))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=["combined"])
    parser.add_argument("--lm", default="full")
    parser.add_argument("--encoder")
    parser.add_argument("--spread", default="safe")
    parser.add_argument("--sets", nargs="+", default=ESSAY_SETS)
    parser.add_argument("--baseline", action="store_true")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    show_header(options.sets)
    if options.baseline:
        show("baseline", [baseline(name) for name in options.sets])
    for method in options.methods:
        scorer = Scorer(
            method, lm=lm(options.lm), encoder=options.encoder, jobs=options.jobs, spread=options.spread
        )
        found = [cross_validate(name, scorer) for name in options.sets]
        for figure in found[0]:
            show(f"{method}: {figure}", [one[figure] for one in found])
