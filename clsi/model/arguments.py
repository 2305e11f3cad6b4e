"""Texts, prompts and marks as programs pass them: lists, arrays and data frames, with gaps."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.files.tables.mark_cells import Marks, parse_marks
from clsi.messages import Message


def as_columns(scores: Any, count: int, grades: Sequence[str] | None) -> dict[str, Marks]:
    """By trait, a mark for each of `count` texts."""
    named = hasattr(scores, "keys") and getattr(scores, "ndim", 2) == 2  # a mapping or a data frame
    columns = {str(name): scores[name] for name in scores} if named else {"score": scores}
    marks = {name: _as_marks(column, grades) for name, column in columns.items()}
    for name, (values, _) in marks.items():
        if values.shape != (count,):
            raise ClsiError(Message("arguments.shape", count=count, name=name, shape=values.shape))
        if np.isnan(values).all() or np.isinf(values).any():
            raise ClsiError(Message("arguments.not_finite", name=name))
    return marks


def as_prompts(prompts: Iterable[Any] | None, count: int) -> list[str]:
    return [""] * count if prompts is None else as_cells(prompts, count, "prompts")


def as_cells(column: Iterable[Any], count: int, name: str) -> list[str]:
    cells = ["" if _missing(cell) else str(cell) for cell in column]
    if len(cells) != count:
        raise ClsiError(Message("arguments.length", count=count, name=name, found=len(cells)))
    return cells


def _missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def as_texts(texts: Iterable[Any]) -> list[str]:
    listed = ["" if _missing(text) else text for text in texts]
    if (
        isinstance(texts, str)
        or getattr(texts, "ndim", 1) != 1
        or not all(isinstance(text, str) for text in listed)
    ):
        raise ClsiError(Message("arguments.texts"))
    return listed


def _as_marks(column: Any, grades: Sequence[str] | None) -> Marks:
    if isinstance(column, Marks):
        return column
    cells = list(column)
    if any(isinstance(cell, str) for cell in cells):
        return parse_marks(["" if _missing(cell) else str(cell) for cell in cells], grades)
    return Marks(np.array(cells, float))
