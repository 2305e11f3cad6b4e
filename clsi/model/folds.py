"""Cross-validation over given folds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from clsi.model.scorer import Scorer, as_prompts, prepare


def cross_predict(
    scorer: Scorer,
    texts: Sequence[str],
    scores: Any,
    folds: Sequence[Any] | np.ndarray,
    prompts: Iterable[str | None] | None = None,
    references: Mapping[str, Sequence[str]] | None = None,
) -> np.ndarray:
    """Each text's raw main score from the other folds; NaN for one that is unmarked or cannot be scored.

    Texts are decoded once, which uses no score. Everything else is done inside each training fold.
    """
    trainer, marks = prepare(scorer, scores, len(texts), references)
    material = trainer.read(list(texts), as_prompts(prompts, len(texts)))
    return trainer.cross_predict(material, marks, np.asarray(folds))
