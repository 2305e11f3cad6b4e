"""Feedback on essays, written for a terminal, a spreadsheet or another program."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from clsi.feedback.results import Edit, errors_by_type
from clsi.files.essays.set_aside import set_aside_record
from clsi.files.outputs.records import with_cells, write_each
from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.messages import Message, data_language
from clsi.report.changes import change, one_line
from clsi.report.standing_lines import deduction_lines, deduction_records
from clsi.report.transcriptions import transcription_record
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.terminal import width

_CONTEXT = 8  # characters on each side
_WIDEST_CHANGE = 16  # columns; a longer one overflows
_LINE_END = re.compile("\r\n?|\n")
_EDIT_KEYS = ("start", "end", "suggested", "type", "confidence", "message", "source")
_UNCHECKED: dict[str, Any] = {
    "corrected": None,
    "corrections": [],
    "awkward": [],
    "edits": [],
    "revised": None,
    "praise": [],
    "comment": None,
}


def write_feedback(scripts: Iterable[Script], format: str, path: Path | None) -> None:
    write_each(scripts, format, path, as_json, _row, _listing)


def as_json(script: Script) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": script.essay.id,
        **script.essay.names,
        **transcription_record(script.essay),
    }
    if not script.checked:
        return record | _UNCHECKED | deduction_records(script)
    record |= {
        "corrected": script.corrected,
        "corrections": list(map(vars, script.corrections)),
        "awkward": list(map(vars, script.awkward)),
        "edits": [{key: getattr(edit, key) for key in _EDIT_KEYS} for edit in script.edits],
        "revised": script.revised,
        "praise": [{"start": one.start, "end": one.end, "kind": one.type} for one in script.praise],
        "comment": script.comment,
    }
    if script.vocabulary is not None:
        record |= {"vocabulary": script.vocabulary, "errors_by_type": errors_by_type(script.edits)}
    return record | deduction_records(script) | set_aside_record(script.essay)


def _row(script: Script) -> dict[str, Any]:
    essay = script.essay
    if not script.checked:
        return with_cells(essay.cells, {"id": essay.id} | _UNCHECKED | deduction_records(script))
    text, lang = essay.text, data_language()
    results: dict[str, Any] = {
        "id": essay.id,
        "corrected": script.corrected,
        "corrections": [
            f"{c.offset}: {c.found}→{c.suggested} ({c.confidence:.2f})" for c in script.corrections
        ],
        "awkward": [f"{span.start}: {one_line(text[span.start : span.end])}" for span in script.awkward],
        "edits": "\n".join(
            f"{edit.start}: {change(text, edit).to(lang)} ({edit.confidence:.2f}) {edit.message.to(lang)}"
            for edit in script.edits
        ),
        "revised": script.revised,
        "praise": "\n".join(f"{one.start}: {_praised(text, one).to(lang)}" for one in script.praise),
        "comment": script.comment,
    }
    if script.vocabulary is not None:
        results["vocabulary"] = "\n".join(
            f"HSK {level} ({len(words)}): {' '.join(words)}"
            for level, words in script.vocabulary.items()
            if words
        )
        results["errors_by_type"] = _error_counts(script.edits)
    if script.grading:
        results["deductions"] = deduction_lines(script)
    return with_cells(essay.cells, results)


def _listing(script: Script) -> Iterator[str]:
    yield f"{click.style(one_line(script.label), bold=True)}: {_summary(script)}\n"
    if script.edits:
        yield from _edit_lines(script.text, script.edits)
    yield from (f"    {one_line(line)}\n" for line in _remarks(script.text, script))


def _remarks(text: str, script: Script) -> Iterator[str]:
    yield from (_praised(text, one) for one in script.praise)
    if script.vocabulary is not None:
        counts = [
            Message("praise.level", level=level, count=len(words))
            for level, words in script.vocabulary.items()
            if words
        ]
        if counts:
            yield Message("praise.vocabulary", counts=counts)
        if script.edits:
            yield Message("praise.errors", counts=_error_counts(script.edits))
    yield from deduction_lines(script)
    if script.comment:
        yield Message("praise.comment", comment=script.comment)


def _praised(text: str, praise: Finding) -> Message:
    passage = one_line(text[praise.start : praise.end])
    return Message("common.labelled", label=praise.message, text=passage)


def _error_counts(edits: Sequence[Edit]) -> Message:
    counts = errors_by_type(edits).items()
    return Message(
        "common.plain",
        text=[
            Message("praise.count", type=Message(f"edit_types.{name}"), count=count) for name, count in counts
        ],
    )


def _summary(script: Script) -> str:
    if not script.checked:
        return Message("check.not_checked")
    if not (kinds_of(code_points(script.text)) & HAN).any():
        return Message("check.no_chinese")
    counts = {"check.characters": len(script.corrections), "check.others": script.other_errors}
    found = [Message(key, count=count) for key, count in counts.items() if count]
    return Message("common.plain", text=found) if found else Message("check.nothing_found")


def _edit_lines(text: str, edits: Sequence[Edit]) -> Iterator[str]:
    """For each edit, a line with its place, change, confidence and context, and one with its message."""
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
    changes = [change(text, edit) for edit in edits]
    room = min(max(map(width, changes)), _WIDEST_CHANGE)
    for edit, what in zip(edits, changes, strict=True):
        line = bisect_right(line_starts, edit.start)
        place = f"  {line:>3}:{edit.start - line_starts[line - 1] + 1:<4}  "
        shown = click.style(what, fg="green", bold=True) + " " * (room - width(what))
        yield f"{place}{shown}  {min(edit.confidence, 0.99):4.0%}  {_in_context(text, edit)}\n"
        yield f"{' ' * len(place)}{click.style(one_line(edit.message), dim=True)}\n"


def _in_context(text: str, edit: Edit) -> str:
    before = _LINE_END.split(text[max(edit.start - _CONTEXT, 0) : edit.start])[-1]
    after = _LINE_END.split(text[edit.end : edit.end + _CONTEXT])[0]
    marked = click.style(f"【{one_line(text[edit.start : edit.end])}】", fg="red", bold=True)
    return one_line(before) + marked + one_line(after)
