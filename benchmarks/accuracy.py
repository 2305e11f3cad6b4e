"""QWK of rounded scores over the shared folds, pooled and within prompts, and how often the 90% interval
holds the human score.

python benchmarks/accuracy.py [--lm full|starter] [--encoder NAME] [--spread human] [--baseline] [METHOD ...]
"""

import argparse
import subprocess
import sys
from dataclasses import replace

import numpy as np
from common import ESSAY_SETS, ROOT, SHARED, lm
from unseen import EssaySet

from clsi import Scorer
from clsi.evaluation import within
from clsi.evaluation.metrics import qwk
from clsi.model.assessing import assess


def cross_validate(essay_set, spreads, jobs):
    """Each fold is scored by a model that was fitted, tuned and calibrated on the other four."""
    folds, found = essay_set.folds, {}
    for spread in spreads:
        estimates = np.empty((len(folds), 4))
        for fold in np.unique(folds):
            trainer, essays = essay_set.for_scoring(fold)
            trainer = replace(trainer, settings=replace(trainer.settings, spread=spread))
            seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            model = trainer.fit(essays.take(seen), essay_set.scores[seen], essays.lengths[seen])
            pairs = zip(essay_set.texts[unseen], essay_set.prompts[unseen], strict=True)
            estimates[unseen] = [one.estimates["score"] for one in assess(model, pairs, jobs=jobs)]
        own = figures(essay_set.human, essay_set.prompts, estimates)
        found |= {f"{name}: {spread}": value for name, value in own.items()}
    return found


def figures(human, prompts, estimates):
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
    command = [sys.executable, ROOT / "benchmarks/baseline.py", SHARED / "data" / "essays" / f"{name}.csv"]
    return float(subprocess.check_output(command))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=["combined"])
    parser.add_argument("--lm", default="full")
    parser.add_argument("--encoder")
    parser.add_argument("--spread", nargs="+", default=["human", "safe"])
    parser.add_argument("--writers", help="by default, learner for TOCFL and native for the rest")
    parser.add_argument("--sets", nargs="+", default=ESSAY_SETS)
    parser.add_argument("--baseline", action="store_true")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    show_header(options.sets)
    if options.baseline:
        show("baseline", [baseline(name) for name in options.sets])
    for method in options.methods:
        scorer = Scorer(method, lm=lm(options.lm), encoder=options.encoder, jobs=options.jobs)
        sets = (EssaySet(name, scorer, options.writers) for name in options.sets)
        found = [cross_validate(one, options.spread, options.jobs) for one in sets]
        for figure in found[0]:
            show(f"{method}: {figure}", [one[figure] for one in found])
