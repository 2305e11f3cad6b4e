"""QWK of rounded scores over the shared folds, pooled and within prompts, and how often the 90% interval
holds the human score.

python benchmarks/accuracy.py [--lm full|starter] [--encoder NAME] [--baseline] [METHOD ...]
"""

import argparse
import subprocess
import sys

import numpy as np
from common import ESSAY_SETS, SHARED, essay_set, lm

from clsi import Scorer
from clsi.evaluation import within
from clsi.evaluation.metrics import qwk
from clsi.model.setup import prepare


def cross_validate(name, scorer):
    """(QWK, QWK within prompts, coverage). Each fold is scored by a model that was made from the others."""
    texts, prompts, human, folds = essay_set(name)
    trainer, scores = prepare(scorer.get_params(), human, len(texts), None)
    essays, estimates = trainer.read(texts, prompts), np.empty((len(texts), 4))
    for fold in np.unique(folds):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        model = trainer.fit(essays.take(seen), scores[seen], essays.lengths[seen])
        estimates[unseen] = [found.estimates["score"] for found in model.assess_batch(essays.take(unseen))]
    score, _, low, high = estimates.T
    shared = within.shared_prompts(prompts)
    inside = qwk(human, score) if shared is None else within.qwk(within.moments(shared, human, score))
    return qwk(human, score), inside, np.mean((low <= human) & (human <= high))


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
    parser.add_argument("--sets", nargs="+", default=ESSAY_SETS)
    parser.add_argument("--baseline", action="store_true")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    show_header(options.sets)
    if options.baseline:
        show("baseline", [baseline(name) for name in options.sets])
    for method in options.methods:
        scorer = Scorer(method, lm=lm(options.lm), encoder=options.encoder, jobs=options.jobs)
        kappas, inside, coverages = zip(*(cross_validate(name, scorer) for name in options.sets), strict=True)
        show(method, kappas)
        show("within prompts", inside)
        if method == "combined":
            show("its intervals' coverage", coverages)
