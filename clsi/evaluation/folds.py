"""Which fold each marked text is tested in."""

import numpy as np

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.scales.folds import deal_folds

NO_FOLD = -1  # a text with no score is never tested
MOST_FOLDS = 50


def stratified(
    scores: np.ndarray, prompts: list[str] | None, count: int, seed: int, families: np.ndarray | None = None
) -> np.ndarray:
    """Every fold gets its share of each prompt and score. Texts of one family share a fold."""
    marked = np.flatnonzero(~np.isnan(scores))
    if len(marked) < 2 * count:
        raise ClsiError(Message("compare.few_for_folds", count=len(marked), folds=count))
    keys = [scores[marked], *([np.array(prompts)[marked]] if prompts else [])]
    folds = np.full(len(scores), NO_FOLD)
    folds[marked] = deal_folds(keys, marked if families is None else families[marked], count, seed)
    return folds


def from_column(column: str, cells: list[str], places: list[str], scores: np.ndarray) -> np.ndarray:
    """A fold for each value that the marked texts have in `column`."""
    marked = np.flatnonzero(~np.isnan(scores))
    labels = [cells[row].strip() for row in marked]
    if "" in labels:
        raise ClsiError(Message("compare.no_fold", place=places[marked[labels.index("")]], column=column))
    names, fold = np.unique(labels, return_inverse=True)
    if not 2 <= len(names) <= MOST_FOLDS:
        raise ClsiError(Message("compare.fold_count", column=column, most=MOST_FOLDS, count=len(names)))
    folds = np.full(len(scores), NO_FOLD)
    folds[marked] = fold
    return folds
