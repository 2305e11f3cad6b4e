"""The CLSI paper's comparisons, over the shared folds: its five criteria, as means over the four essay sets.

python benchmarks/paper.py [methods] [rules] [corpora] [dimensions] [rivals]
"""

import functools
import sys

import numpy as np
from common import CORPORA, ESSAY_SETS, essay_set, lm

from clsi import Scorer
from clsi.evaluation.metrics import criteria, qwk
from clsi.model.fitting import cross_predict
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings

SPACES = ("genuine", "modified", "lsi")
STUDIES = {
    "methods": [{"method": method} for method in (*SPACES, "length", "majority")],
    "rules": [{"method": "modified", "rule": rule} for rule in (1, 3)],
    "corpora": [{"method": "modified", "corpus": corpus} for corpus in CORPORA],
    "dimensions": [{"method": method, "dims": dims} for dims in range(25, 201, 25) for method in SPACES],
    "rivals": [{"method": method} for method in ("glsa", "rlsi", "lda")],
}


def predict(name, method, corpus="full", rule=Settings.rule, dims=Settings.dims):
    return _predict(name, method, corpus, rule, dims)


@functools.cache
def _predict(name, method, corpus, rule, dims):
    texts, _, human, folds = essay_set(name)
    return cross_predict(
        Scorer(method, lm=lm(corpus), rule=rule, dims=dims, spread="human").get_params(), texts, human, folds
    )


def show(label, raw_scores):
    figures, kappas = [], []
    for name, raw in zip(ESSAY_SETS[:4], raw_scores, strict=True):
        human = essay_set(name)[2]
        scale = Scale.infer(human)
        figures.append(criteria(human, scale.round(raw), scale.bias))
        kappas.append(qwk(human, scale.round(raw)))
    means = (f"{key} {np.mean([one[key] for one in figures]):.3f}" for key in figures[0])
    print(f"{label}: {', '.join(means)}; QWK by set {np.round(kappas, 3)}", flush=True)


if __name__ == "__main__":
    for study in sys.argv[1:] or STUDIES:
        for settings in STUDIES[study]:
            show(settings, [predict(name, **settings) for name in ESSAY_SETS[:4]])
        if study == "rules":
            runs = [{"method": "modified"}, *STUDIES[study]]
            show(
                "the three rules averaged",
                [np.mean([predict(name, **run) for run in runs], 0) for name in ESSAY_SETS[:4]],
            )
