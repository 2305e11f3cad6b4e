"""Feedback on essays, written for a terminal, a spreadsheet or another program."""

import logging
import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import click

from clsi.feedback.checker import Checker
from clsi.feedback.results import Edit, Feedback, Praise, errors_by_type
from clsi.files.essays.essay import Essay
from clsi.files.outputs.records import with_cells, write_records, write_text
from clsi.messages import Message, data_language
from clsi.progress import progress
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.terminal import printable, width

_log = logging.getLogger(__name__)
_CONTEXT = 8  # characters on each side
_WIDEST_CHANGE = 16  # columns; a longer one overflows
_LINE_END = re.compile("\r\n?|\n")
_UNCHECKED: dict[str, Any] = {
    "corrected": None,
    "corrections": [],
    "awkward": [],
    "edits": [],
    "revised": None,
    "praise": [],
    "comment": None,
}

Checked = tuple[Essay, Feedback | None]  # no feedback on an essay that could not be read


def check_essays(checker: Checker, essays: Iterable[Essay]) -> Iterable[Checked]:
    essays, ahead = tee(essays)
    feedbacks = checker.stream(progress(ahead, Message("check.checking")))
    for essay, feedback in zip(essays, feedbacks, strict=True):
        if essay.problem:
            _log.warning(Message("check.unread", place=essay.place, problem=essay.problem))
        yield essay, None if essay.problem else feedback


def write_feedback(checked: Iterable[Checked], format: str, path: Path | None) -> None:
    if format != "table":
        write_records((as_json(*pair) if format == "json" else _row(*pair) for pair in checked), format, path)
    elif path or not sys.stdout.isatty():
        write_text(click.unstyle("".join(_listing(checked))), path)
    else:
        click.echo("".join(_listing(checked)), nl=False)


def change(text: str, edit: Edit) -> Message:
    """What to do, in a word or two."""
    found, suggested = _one_line(text[edit.start : edit.end]), _one_line(edit.suggested or "")
    if edit.suggested is None:
        return Message("check.rewrite")
    action = "replace" if found and suggested else "insert" if suggested else "delete"
    return Message(f"check.{action}", found=found, suggested=suggested)


def as_json(essay: Essay, feedback: Feedback | None) -> dict[str, Any]:
    record: dict[str, Any] = {"id": essay.id, **essay.names}
    if not feedback:
        return record | _UNCHECKED
    record |= {key: getattr(feedback, key) for key in _UNCHECKED}
    for key in ("corrections", "awkward", "edits", "praise"):
        record[key] = [dict(vars(item)) for item in record[key]]
    if feedback.vocabulary is not None:
        record |= {"vocabulary": feedback.vocabulary, "errors_by_type": errors_by_type(feedback.edits)}
    return record


def _row(essay: Essay, feedback: Feedback | None) -> dict[str, Any]:
    if not feedback:
        return with_cells(essay.cells, {"id": essay.id} | _UNCHECKED)
    text, lang = essay.text, data_language()
    results: dict[str, Any] = {
        "id": essay.id,
        "corrected": feedback.corrected,
        "corrections": [
            f"{c.offset}: {c.found}→{c.suggested} ({c.confidence:.2f})" for c in feedback.corrections
        ],
        "awkward": [f"{span.start}: {_one_line(text[span.start : span.end])}" for span in feedback.awkward],
        "edits": "\n".join(
            f"{edit.start}: {change(text, edit).to(lang)} ({edit.confidence:.2f}) {edit.message.to(lang)}"
            for edit in feedback.edits
        ),
        "revised": feedback.revised,
        "praise": "\n".join(f"{one.start}: {_praised(text, one).to(lang)}" for one in feedback.praise),
        "comment": feedback.comment,
    }
    if feedback.vocabulary is not None:
        results["vocabulary"] = "\n".join(
            f"HSK {level} ({len(words)}): {' '.join(words)}"
            for level, words in feedback.vocabulary.items()
            if words
        )
        results["errors_by_type"] = _error_counts(feedback.edits)
    return with_cells(essay.cells, results)


def _listing(checked: Iterable[Checked]) -> Iterator[str]:
    for essay, feedback in checked:
        yield f"{click.style(_one_line(essay.label), bold=True)}: {_summary(essay, feedback)}\n"
        if feedback and feedback.edits:
            yield from _edit_lines(essay.text, feedback.edits)
        if feedback:
            yield from (f"    {_one_line(line)}\n" for line in _remarks(essay.text, feedback))


def _remarks(text: str, feedback: Feedback) -> Iterator[str]:
    yield from (_praised(text, one) for one in feedback.praise)
    if feedback.vocabulary is not None:
        counts = [
            Message("praise.level", level=level, count=len(words))
            for level, words in feedback.vocabulary.items()
            if words
        ]
        if counts:
            yield Message("praise.vocabulary", counts=counts)
        if feedback.edits:
            yield Message("praise.errors", counts=_error_counts(feedback.edits))
    if feedback.comment:
        yield Message("praise.comment", comment=feedback.comment)


def _praised(text: str, praise: Praise) -> Message:
    passage = _one_line(text[praise.start : praise.end])
    return Message("common.labelled", label=Message(f"praise.{praise.kind}"), text=passage)


def _error_counts(edits: list[Edit]) -> Message:
    counts = errors_by_type(edits).items()
    return Message(
        "common.plain",
        text=[
            Message("praise.count", type=Message(f"edit_types.{name}"), count=count) for name, count in counts
        ],
    )


def _summary(essay: Essay, feedback: Feedback | None) -> str:
    if not feedback:
        return Message("check.not_checked")
    if not (kinds_of(code_points(essay.text)) & HAN).any():
        return Message("check.no_chinese")
    others = sum(edit.type != "character" for edit in feedback.edits)
    counts = {"check.characters": len(feedback.corrections), "check.others": others}
    found = [Message(key, count=count) for key, count in counts.items() if count]
    return Message("common.plain", text=found) if found else Message("check.nothing_found")


def _edit_lines(text: str, edits: list[Edit]) -> Iterator[str]:
    """For each edit, a line with its place, change, confidence and context, and one with its message."""
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
    changes = [change(text, edit) for edit in edits]
    room = min(max(map(width, changes)), _WIDEST_CHANGE)
    for edit, what in zip(edits, changes, strict=True):
        line = bisect_right(line_starts, edit.start)
        place = f"  {line:>3}:{edit.start - line_starts[line - 1] + 1:<4}  "
        shown = click.style(what, fg="green", bold=True) + " " * (room - width(what))
        yield f"{place}{shown}  {min(edit.confidence, 0.99):4.0%}  {_in_context(text, edit)}\n"
        yield f"{' ' * len(place)}{click.style(_one_line(edit.message), dim=True)}\n"


def _in_context(text: str, edit: Edit) -> str:
    before = _LINE_END.split(text[max(edit.start - _CONTEXT, 0) : edit.start])[-1]
    after = _LINE_END.split(text[edit.end : edit.end + _CONTEXT])[0]
    marked = click.style(f"【{_one_line(text[edit.start : edit.end])}】", fg="red", bold=True)
    return _one_line(before) + marked + _one_line(after)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
