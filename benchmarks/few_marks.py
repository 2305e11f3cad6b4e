"""What a model of a few marks is worth: its error over the plain average's, and how often its intervals hold.

python benchmarks/few_marks.py [--lm full|starter] [--draws 4] [--spread human] [--pick]

The marks are drawn from folds 2 to 5, and every model is measured on fold 1. With --pick, `clsi pick` also
chooses as many from a class of 120 that includes the random ones.
"""

import argparse

import numpy as np
from accuracy import show, show_header
from common import ESSAY_SETS, lm
from unseen import EssaySet

from clsi import Scorer
from clsi.model.picking import pick_essays

CLASS = 120
FIGURES = ("RMSE over the average's", "Coverage", "RMSE over the marks' spread", "Correlation")


def measure(essay_set, counts, draws, pick):
    """(draws, `FIGURES`) by count of marks, and whether they were picked."""
    trainer, essays = essay_set.for_scoring(1)
    human, folds, found = essay_set.human, essay_set.folds, {}
    unseen, truth = essays.take(np.flatnonzero(folds == 1)), human[folds == 1]

    def figures(rows):
        model = trainer.fit(essays.take(rows), essay_set.scores[rows], essays.lengths[rows])
        _, raw, low, high = np.array([one.estimates["score"] for one in model.assess_batch(unseen)]).T
        error, plain = (np.sqrt(np.mean((guess - truth) ** 2)) for guess in (raw, human[rows].mean()))
        covered = np.mean((low <= truth) & (truth <= high))
        return error / plain, covered, error / truth.std(), np.corrcoef(raw, truth)[0, 1]

    for draw in range(draws):
        order = np.random.default_rng(draw).permutation(np.flatnonzero(folds != 1))
        for count in counts:
            found.setdefault(f"{count} marks", []).append(figures(order[:count]))
        if few := [count for count in counts if pick and count < CLASS]:
            texts = essay_set.texts[order[:CLASS]].tolist()
            picked = order[pick_essays(trainer.analyser, trainer.settings, texts, max(few))]
            for count in few:
                found.setdefault(f"{count} picked", []).append(figures(picked[:count]))
    return {label: np.array(own) for label, own in found.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lm", default="full")
    parser.add_argument("--draws", type=int, default=4)
    parser.add_argument("--counts", type=int, nargs="+", default=[20, 30, 40, 200])
    parser.add_argument("--spread", default="safe")
    parser.add_argument("--pick", action="store_true")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    scorer = Scorer(lm=lm(options.lm), spread=options.spread, jobs=options.jobs)
    sets = (EssaySet(name, scorer) for name in ESSAY_SETS)
    by_set = [measure(one, options.counts, options.draws, options.pick) for one in sets]
    found = {label: np.array([own[label] for own in by_set]) for label in by_set[0]}
    show_header(ESSAY_SETS)
    for column, figure in enumerate(FIGURES):
        for label, values in found.items():
            show(f"{figure}, {label}", values[..., column].mean(1))
    for label in (label for label in found if "picked" in label):
        gains = (found[label] - found[label.replace("picked", "marks")]).reshape(-1, len(FIGURES))
        for figure, own in list(zip(FIGURES, gains.T, strict=True))[2:]:
            error = own.std(ddof=1) / len(own) ** 0.5
            print(f"{figure}, {label} less random: {own.mean():+.3f} ± {error:.3f}")
