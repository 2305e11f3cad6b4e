"""Which answers to mark first: those whose marks would tell most about all the others."""

from collections.abc import Sequence

import numpy as np

from clsi.answers.cleaning import clean
from clsi.answers.likeness import Featuriser, Likeness
from clsi.scales.picking import most_telling, sample_rows

_NOISE = 0.06
_COVERAGE = 0.3  # the weight of the two coverages, beside a likeness of 1


def pick_answers(
    texts: Sequence[str],
    count: int,
    marked: Sequence[bool] | None = None,
    references: Sequence[str] = (),
    encoder: str | None = None,
    seed: int = 0,
) -> list[int]:
    """The rows of up to `count` answers to one prompt, best first: none blank, marked or repeated."""
    answers = [clean(text) for text in texts]
    rows = [row for row, answer in enumerate(answers) if answer]
    if not rows:
        return []
    rows = sample_rows(rows, count, seed)
    considered = [answers[row] for row in rows]
    covariance = _covariance(considered, list(filter(None, map(clean, references))), encoder)
    known = {answers[row] for row in np.flatnonzero(marked if marked is not None else [])}
    _, kinds = np.unique(np.array(considered, object), return_inverse=True)
    marks = np.array([answer in known for answer in considered])
    return [rows[place] for place in most_telling(covariance, _NOISE, count, kinds, marks)]


def _covariance(texts: list[str], references: list[str], encoder: str | None) -> np.ndarray:
    """How the answers' scores are expected to vary together, before any is known."""
    features = Featuriser.fit(texts, references, encoder).read(texts)
    coverages = (features.coverages - features.coverages.mean(axis=0)) / (
        features.coverages.std(axis=0) + 1e-6
    )
    return Likeness.fit(features)(features, features) + _COVERAGE * coverages @ coverages.T
