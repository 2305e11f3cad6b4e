"""What the teacher takes away: the Word files, the mark sheet and the model."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from sqlite3 import Row
from typing import Any

from flask import Blueprint, Response, send_file

from clsi.errors import ClsiError
from clsi.files.outputs.records import write_records
from clsi.files.tables.pupils import Pupil
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.standing_lines import deduction_lines
from clsi.web.book import assignments, essays, findings, pupils, rubrics
from clsi.web.book.file import Db
from clsi.web.book.pages import with_pictures
from clsi.web.book.scripts import handed_back
from clsi.web.marking.site import site, wording
from clsi.web.marking.standing import scale_of

routes = Blueprint("download", __name__, url_prefix="/assignments/<id:assignment>")


@routes.get("/hand-back.zip")
def word_files(assignment: int) -> Response:
    from clsi.report.hand_back import hand_back_files

    (task, scripts), packed = handed_back_class(assignment, pictured=True), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in hand_back_files(scripts, scale_of(task), wording().lang, task["high"]):
            archive.writestr(name, content)
    return attachment(packed.getvalue(), task, "mark.word_files", "zip")


@routes.get("/marks.xlsx")
def mark_sheet(assignment: int) -> Response:
    with site().book.reading() as db:
        task = assignments.one_assignment(db, assignment)
        lines, errors = list(_lines(db, task)), findings.error_counts(db, assignment)
    with tempfile.TemporaryDirectory() as folder:
        write_records(
            (_record(*line, task, errors) for line in lines), "xlsx", path := Path(folder, "marks.xlsx")
        )
        return attachment(path.read_bytes(), task, "mark.mark_sheet", "xlsx")


@routes.get("/clsi.model")
def model(assignment: int) -> Response:
    with site().book.reading() as db:
        task = assignments.one_assignment(db, assignment)
    return attachment(site().background.model_file(assignment), task, "mark.model", "model")


def handed_back_class(assignment: int, pictured: bool = False) -> tuple[Row, list[Script]]:
    """The assignment, and those of its essays that could be read."""
    with site().book.reading() as db:
        task, rows = assignments.one_assignment(db, assignment), essays.essays_of(db, assignment)
    if not (readable := [one for one in rows if not one["problem"]]):
        raise ClsiError(Message("mark.no_essays"))
    is_ready = all(one["checked"] or one["finished"] for one in readable)
    if not is_ready and assignment not in site().background.failures:
        raise ClsiError(Message("mark.still_checking"))
    return task, [_script(one, pictured) for one in readable]


def _script(essay: Row, pictured: bool = False) -> Script:
    """Each in a transaction of its own: a long one would hold up her saves."""
    with site().book.reading() as db:
        script = handed_back(db, essays.one_essay(db, essay["id"]))
        return replace(script, essay=with_pictures(db, essay["id"], script.essay)) if pictured else script


def _lines(db: Db, task: Row) -> Iterator[tuple[Pupil, Row | None]]:
    """Everyone who is enrolled, in roster order, with or without an essay, and then the other essays."""
    by_pupil: dict[int | None, list[Row]] = {}
    for essay in essays.essays_of(db, task["id"]):
        by_pupil.setdefault(essay["pupil"], []).append(essay)
    for one in assignments.enrolled(db, task["id"]):
        if not one["handed_in"]:
            yield pupils.as_pupil(one), None
        yield from ((pupils.as_pupil(one), essay) for essay in by_pupil.pop(one["id"], []))
    for others in by_pupil.values():
        yield from ((essays.writer(essay) or Pupil("", essay["source"]), essay) for essay in others)


def _record(pupil: Pupil, essay: Row | None, task: Row, errors: dict[int, dict[str, int]]) -> dict[str, Any]:
    """An essay that she has not marked has no mark, whatever the machine suggests."""
    say, script = wording(), None
    record = pupil._asdict() | dict.fromkeys(("mark", "remark", "wrong", "other_errors", "comment"))
    if essay is None or essay["problem"]:
        record["remark"] = say("mark.unread" if essay else "mark.absent")
    else:
        own, script = errors.get(essay["id"], {}), _script(essay)
        wrong = own.get("character", 0)
        remark = "mark.taken" if essay["taken"] else "mark.unmarked" if essay["mark"] is None else None
        record |= {
            "mark": essay["mark"],
            "remark": remark and say(remark),
            "wrong": wrong,
            "other_errors": sum(own.values()) - wrong,
            "comment": say.text(script.comment or ""),
        }
    cells = {say(f"mark.{key}"): cell for key, cell in record.items()}
    return cells | {
        (f"{name} " if name in cells else name): cell for name, cell in _by_rubric(script, task).items()
    }


def _by_rubric(script: Script | None, task: Row) -> dict[str, Any]:
    """The columns that a rubric and a first draft add."""
    say, rubric, cells = wording(), rubrics.rubric_of(task), dict[str, Any]()
    if rubric:
        traits = script.grading.traits if script and script.grading else {}
        cells = {trait.name: traits.get(trait.name) for trait in rubric.traits}
        cells[say("headings.band")] = script and script.band
        cells[say("headings.deductions")] = script and say.text(deduction_lines(script))
        taken_off = script and script.grading and script.grading.taken_off and script.grading.standing
        cells[say("headings.deducted")] = sum(one.points for one in taken_off) if taken_off else None
    if task["first_draft"]:
        cells[say("drafts.first_mark_heading")] = script and script.revision and script.revision.first_mark
    return cells


def attachment(content: bytes, task: Row, kind: str, suffix: str) -> Response:
    """Its name gives the class, the assignment and the message `kind`."""
    name = re.sub(
        r'[\\/:*?"<>|\s]+', " ", f"{task['class_name'][:20]} {task['title'][:40]} {wording()(kind)}"
    )
    return send_file(io.BytesIO(content), "application/octet-stream", True, f"{name.strip('. ')}.{suffix}")
