"""What is written for a class besides its results: the report, and the Word files."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from clsi.errors import ClsiError
from clsi.feedback.comments.draft import draft_comment
from clsi.feedback.results import Feedback
from clsi.files.essays.essay import Essay
from clsi.files.essays.teachers_mark import own_mark
from clsi.files.tables.mark_cells import parse_marks
from clsi.messages import Message, report_language
from clsi.report.classroom import write_class_report
from clsi.report.entry import Entry
from clsi.report.feedback import Checked
from clsi.report.wording import Wording
from clsi.scales.results import Spans
from clsi.scales.scale import Scale

if TYPE_CHECKING:
    from clsi.model.model import Model
    from clsi.model.stream import Scored

logger = logging.getLogger(__name__)

_COPYING = ("copy_of_training", "copy_in_batch", "shared_passage")


def report_scored(
    results: Iterable["Scored"],
    model: "Model",
    report: Path | None,
    hand_back: Path | None,
    notices: Sequence[Message],
    jobs: int,
) -> Iterator["Scored"]:
    """The edits are those that the model's own LM suggests. The results are given back."""
    from clsi.model.checking import checker_for
    from clsi.report.summary import reliability

    kept, lang = list(results), report_language()
    entries = [Entry.of(result.essay, result.assessment, mark=result.mark) for result in kept]
    if model.analyser:
        checked = checker_for(model, jobs).check(result.essay for result in kept)
        for entry, result, feedback in zip(entries, kept, checked, strict=True):
            entry.feedback = without_praise_for_copying(feedback, result.essay, result.assessment.spans)
    if report:
        reliable = reliability(model.scales, model.validation, Wording(lang))
        write_class_report(report, entries, model.scales, lang, reliable, notices, model.checksum)
    if hand_back:
        from clsi.report.hand_back import write_hand_back

        write_hand_back(hand_back, entries, next(iter(model.scales.values())), lang)
    return iter(kept)


def without_praise_for_copying(feedback: Feedback, essay: Essay, spans: Spans) -> Feedback:
    """The checker knows what classmates share. Only a model knows its training essays, and `--stock`."""
    copied = [span for code in _COPYING for span in spans.get(code, [])]
    praise = [one for one in feedback.praise if not any(a < one.end and one.start < b for a, b in copied)]
    if praise == feedback.praise:
        return feedback
    comment = draft_comment(essay, feedback.edits, praise, feedback.vocabulary)
    return replace(feedback, praise=praise, comment=comment)


def report_checked(
    results: Iterable[Checked],
    report: Path | None,
    hand_back: Path | None,
    notices: Sequence[Message],
    mark_column: str | None,
) -> list[Checked]:
    """The Word files have the teacher's marks, if the essays' table or the roster does."""
    kept, lang = list(results), report_language()
    entries = [Entry.of(essay, feedback=feedback) for essay, feedback in kept]
    if report:
        write_class_report(report, entries, {}, lang, notices=notices)
    if hand_back:
        from clsi.report.hand_back import write_hand_back

        marks, scale = _own_marks([essay for essay, _ in kept], mark_column)
        for entry, mark in zip(entries, marks, strict=False):
            entry.mark = mark
        write_hand_back(hand_back, entries, scale, lang)
    return kept


def _own_marks(essays: list[Essay], column: str | None) -> tuple[list[float], Scale | None]:
    cells = [own_mark(essay.cells, column, "", ()) or "" for essay in essays]
    if not any(map(str.strip, cells)):
        return [], None
    try:
        values, grades = parse_marks(cells, None, [essay.label for essay in essays])
    except ClsiError as error:
        logger.warning(Message("hand_back.no_marks", cause=error.args[0]))
        return [], None
    logger.info(Message("hand_back.own_marks"))
    return values.tolist(), Scale.of_grades(grades) if grades else None
