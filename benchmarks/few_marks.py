"""What a model of a few marks is worth: its error over the plain average's, and how often its intervals hold.

python benchmarks/few_marks.py [--lm full|starter] [--draws 4] [--spread human] [--pick]

The marks are drawn from folds 2 to 5, and every model is measured on fold 1. With --pick, `clsi pick` chooses
them from a class of 120.
"""

import argparse

import numpy as np
from accuracy import show, show_header
from common import ESSAY_SETS, essay_set, lm

from clsi import Scorer
from clsi.model.picking import pick_essays
from clsi.model.setup import prepare

CLASS = 120


def measure(name, scorer, counts, draws, pick):
    """For each count of marks, the mean over the draws of the ratio of RMSEs and of the coverage."""
    texts, prompts, human, folds = essay_set(name)
    trainer, scores = prepare(scorer.get_params(), human, len(texts), None)
    essays, truth = trainer.read(texts, prompts), human[folds == 1]
    unseen, found = essays.take(np.flatnonzero(folds == 1)), np.empty((len(counts), draws, 2))
    for draw in range(draws):
        order = np.random.default_rng(draw).permutation(np.flatnonzero(folds != 1))
        if pick:
            order = order[
                pick_essays(
                    trainer.analyser, trainer.settings, [texts[n] for n in order[:CLASS]], max(counts)
                )
            ]
        for place, rows in enumerate(order[:count] for count in counts):
            model = trainer.fit(essays.take(rows), scores[rows], essays.lengths[rows])
            _, raw, low, high = np.array([one.estimates["score"] for one in model.assess_batch(unseen)]).T
            ratio = np.sqrt(np.mean((raw - truth) ** 2) / np.mean((human[rows].mean() - truth) ** 2))
            found[place, draw] = ratio, np.mean((low <= truth) & (truth <= high))
    return found.mean(axis=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lm", default="full")
    parser.add_argument("--draws", type=int, default=4)
    parser.add_argument("--counts", type=int, nargs="+", default=[20, 30, 40, 200])
    parser.add_argument("--spread", default="safe")
    parser.add_argument("--pick", action="store_true")
    options = parser.parse_args()
    scorer = Scorer(lm=lm(options.lm), spread=options.spread)
    found = np.array(
        [measure(name, scorer, options.counts, options.draws, options.pick) for name in ESSAY_SETS]
    )
    show_header(ESSAY_SETS)
    for column, figure in enumerate(("RMSE over the average's", "Coverage")):
        for place, count in enumerate(options.counts):
            show(f"{figure}, {count} marks", found[:, place, column])
