"""Feedback on essays, written for a terminal, a spreadsheet or another program."""

import logging
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import tee
from pathlib import Path
from typing import Any

import click

from clsi.feedback.checker import Checker
from clsi.feedback.results import Correction, Feedback
from clsi.files.essays import Essay
from clsi.files.output import with_cells, write_records, write_text
from clsi.progress import progress
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.terminal import printable

_log = logging.getLogger(__name__)
_CONTEXT = 8  # characters on each side

Checked = tuple[Essay, Feedback | None]  # no feedback on an essay that could not be read


def check_essays(checker: Checker, essays: Iterable[Essay]) -> Iterable[Checked]:
    essays, ahead = tee(essays)
    checked = zip(essays, checker.stream(essay.text for essay in ahead), strict=True)
    for essay, feedback in progress(checked, "Checking"):
        if essay.problem:
            _log.warning(f"{essay.place} was not checked: {essay.problem}.")
        yield essay, None if essay.problem else feedback


def write_feedback(checked: Iterable[Checked], format: str, path: Path | None) -> None:
    if format != "table":
        write_records((_record(*pair) if format == "json" else _row(*pair) for pair in checked), format, path)
    elif path or not sys.stdout.isatty():
        write_text(click.unstyle("".join(_listing(checked))), path)
    else:
        click.echo("".join(_listing(checked)), nl=False)


def _record(essay: Essay, feedback: Feedback | None) -> dict[str, Any]:
    return {"id": essay.id} | (
        asdict(feedback) if feedback else {"corrected": None, "corrections": [], "awkward": []}
    )


def _row(essay: Essay, feedback: Feedback | None) -> dict[str, Any]:
    corrections, spans = (feedback.corrections, feedback.awkward) if feedback else ([], [])
    results = {
        "id": essay.id,
        "corrected": feedback.corrected if feedback else None,
        "corrections": [f"{c.offset}: {c.found}→{c.suggested} ({c.confidence:.2f})" for c in corrections],
        "awkward": [f"{span.start}: {_one_line(essay.text[span.start : span.end])}" for span in spans],
    }
    return with_cells(essay.cells, results)


def _listing(checked: Iterable[Checked]) -> Iterator[str]:
    for essay, feedback in checked:
        yield f"{click.style(_one_line(essay.id), bold=True)}: {_summary(essay, feedback)}\n"
        if feedback:
            yield from (_correction_line(essay.text, correction) for correction in feedback.corrections)
            for span in feedback.awkward:
                passage = _in_context(essay.text, span.start, span.end, "yellow")
                yield f"  {_place(essay.text, span.start)}  awkward        {passage}\n"


def _summary(essay: Essay, feedback: Feedback | None) -> str:
    if not feedback:
        return "not checked"
    if not (kinds_of(code_points(essay.text)) & HAN).any():
        return "no Chinese text to check"
    counts = {"suspect character": len(feedback.corrections), "awkward passage": len(feedback.awkward)}
    found = [f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    return ", ".join(found) or "nothing found"


def _correction_line(text: str, correction: Correction) -> str:
    change = f"{correction.found} → {click.style(correction.suggested, fg='green', bold=True)}"
    context = _in_context(text, correction.offset, correction.offset + 1, "red")
    return (
        f"  {_place(text, correction.offset)}  {change}  {min(correction.confidence, 0.99):4.0%}  {context}\n"
    )


def _place(text: str, offset: int) -> str:
    """Line and column, counted from 1."""
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"{line:>3}:{column:<4}"


def _in_context(text: str, start: int, end: int, colour: str) -> str:
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    marked = click.style(f"【{_one_line(text[start:end])}】", fg=colour, bold=True)
    return _one_line(before) + marked + _one_line(after)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
