"""Tables of marked essays, and of reference answers."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.columns import Columns, find_column, require_column, shorten
from clsi.files.essays import Essay, table_essays
from clsi.files.headings import heading_key
from clsi.files.marks import Marks, parse_marks
from clsi.files.tables import read_table

logger = logging.getLogger(__name__)

_MOST_LISTED = 20
_SUMMARY_WORDS = {"平均", "平均分", "平均值", "合计", "总计", "average", "mean", "total"}


class LeftOut(NamedTuple):
    place: str
    reason: str


class MarkedEssays(NamedTuple):
    """`scores` has, for each score column, a value for each of `essays`."""

    essays: list[Essay]
    scores: dict[str, Marks]
    left_out: list[LeftOut]
    used_columns: tuple[str | None, ...] = ()  # those of the ids and the texts


def read_marked(
    path: Path | str,
    columns: Columns | None = None,
    encoding: str | None = None,
    grades: Sequence[str] | None = None,
    keep_unmarked: bool = False,
) -> MarkedEssays:
    """The rows that have a text and a mark in every score column. The others are listed in a notice.

    With `keep_unmarked`, a row stays though its text or its mark is blank.
    """
    columns = columns or Columns()
    table = read_table(path, encoding)
    names = [require_column(table, "score", name) for name in columns.scores or (None,)]
    essays = list(table_essays(table, columns, encoding))
    reasons = [_text_fault(essay, keep_unmarked) for essay in essays]
    places = [essay.place for essay in essays]
    scores = {}
    for name in names:
        # A row with no essay, such as the class average, may hold anything.
        cells = ["" if reason else essay.cells[name] for essay, reason in zip(essays, reasons, strict=True)]
        scores[name] = parse_marks(cells, grades, places)
    for name, marked in scores.items():
        for row in np.flatnonzero(np.isnan(marked.values)):
            reasons[row] = reasons[row] or _mark_fault(name, essays[row].cells[name], keep_unmarked)
    left_out = [LeftOut(place, reason) for place, reason in zip(places, reasons, strict=True) if reason]
    report_left_out(left_out, len(essays))
    kept = [row for row, reason in enumerate(reasons) if not reason]
    if not kept:
        raise ClsiError(f"{table.path} has no row with both a text and a mark.")
    scores = {name: Marks(marked.values[kept], marked.grades) for name, marked in scores.items()}
    used = tuple(find_column(table, role, getattr(columns, role), required=False) for role in ("id", "text"))
    return MarkedEssays([essays[row] for row in kept], scores, left_out, used)


def _text_fault(essay: Essay, keep_blank: bool) -> str | None:
    if essay.problem or essay.text.strip():
        return essay.problem
    if _SUMMARY_WORDS.intersection(map(heading_key, essay.cells.values())):
        return "it sums up the other rows"
    return None if keep_blank else "the text is blank"


def _mark_fault(column: str, cell: str, keep_blank: bool) -> str | None:
    if cell.strip():
        return f"{column} is '{shorten(cell)}'"
    return None if keep_blank else f"{column} is blank"


def report_left_out(left_out: Sequence[LeftOut], rows: int) -> None:
    """Count the rows that were left out, and list them by their reason."""
    places = defaultdict(list)
    for place, reason in left_out:
        places[reason].append(place)
    lines = [f"Left out {len(left_out):,} of {rows:,} rows:"]
    for reason, found in places.items():
        numbers = [place.rpartition(", row ")[2] for place in found[1:_MOST_LISTED]]
        more = f" and {len(found) - _MOST_LISTED:,} more" if len(found) > _MOST_LISTED else ""
        lines.append(f"  {', '.join([found[0], *numbers])}{more}: {reason}")
    if left_out:
        logger.info("\n".join(lines))


def read_references(path: Path | str, encoding: str | None = None) -> dict[str, list[str]]:
    """The reference answers to each prompt. With no prompt column, they stand under the empty prompt."""
    table = read_table(path, encoding)
    columns = Columns(text=find_column(table, "reference", required=False))
    references = defaultdict(list)
    for answer in table_essays(table, columns, encoding):
        if answer.problem:
            raise ClsiError(f"{answer.place}: {answer.problem}.")
        if answer.text.strip():
            references[answer.prompt or ""].append(answer.text)
    if not references:
        raise ClsiError(f"{table.path} has no reference answer.")
    return dict(references)
