"""The page on which she picks or edits an assignment's rubric."""

from sqlite3 import Row
from typing import Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from clsi.errors import ClsiError
from clsi.files.notices import listed
from clsi.marking.rubrics.reading import PRESETS, preset
from clsi.marking.rubrics.rubric import Rubric, WrongRubric
from clsi.messages import Message
from clsi.web.book import assignments, essays, mending, rubrics, sums
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Db
from clsi.web.book.suggestions import forget_suggestions
from clsi.web.book.texts import storable
from clsi.web.marking import forms
from clsi.web.marking.site import page, site, wording

routes = Blueprint("rubric", __name__, url_prefix="/assignments/<id:assignment>/rubric")
routes.add_app_template_global(rubrics.rubric_of)

_ROWS = {"traits": ("name", "full", "description"), "bands": ("name", "from", "description")}
_RATES = {"wrong_characters": ("every", "points", "most"), "short": ("under", "every", "points", "most")}


@routes.get("")
def show(assignment: int) -> str:
    """`start` names a preset or another assignment, whose rubric fills the form. Nothing is saved yet."""
    start = request.args.get("start", "")
    with site().book.reading() as db:
        task, used = assignments.one_assignment(db, assignment), rubrics.rubrics_in_use(db)
    others = {str(one["id"]): one for one in used if one["rubric"] != task["rubric"]}
    rubric = preset(start, wording().lang) if start in PRESETS else rubrics.rubric_of(others.get(start, task))
    return page(
        "rubric.html",
        task=task,
        rubric=rubric.tree() if rubric else {},
        presets=PRESETS,
        others=others,
        start=start,
    )


@routes.post("")
def change(assignment: int) -> ResponseReturnValue:
    rubric = None if "remove" in request.form else _sent()
    with mending.mending(site().book) as mend:
        task = assignments.one_assignment(mend.db, assignment)
        # The question undoes the change, which her yes then makes again.
        if effects := apply_rubric(mend.db, task, forms.whole_number("version"), rubric):
            forms.ask(Message("rubric_page.sure", effects=effects))
        mend.what = Message("rubric_page.changed", title=task["title"])
    return {"go": url_for("assignment.show", assignment=assignment)}


def apply_rubric(db: Db, task: Row, version: int, rubric: Rubric | None) -> list[Message]:
    """It gives what that has done to the marks that she gave."""
    marked = [one for one in essays.essays_of(db, task["id"]) if one["mark"] is not None]
    summed, old = [one for one in marked if sums.is_sum(db, one["id"])], rubrics.rubric_of(task)
    low, high = (0.0, rubric.full) if rubric and rubric.full else (task["low"], task["high"])
    assignments.change_assignment(
        db, task["id"], version, Particulars(task["title"], task["day"], low, high, task["writers"])
    )
    rubrics.set_rubric(db, task["id"], rubric)
    forget_suggestions(db)
    moved, whole = [], 0
    for one in summed:
        total = sums.total_of(db, one["id"])
        whole += total is None
        if total not in (None, one["mark"]):
            sums.add_up(db, one["id"])
            moved.append(f"{essays.label(one)} {one['mark']:g}→{total:g}")
    rebanded = (
        old and rubric and sum(old.band_of(one["mark"]) != rubric.band_of(one["mark"]) for one in marked)
    )
    counts = {
        "moved": len(moved),
        "whole": whole,
        "rebanded": rebanded,
        "other_full": len(marked) * (high != task["high"]),
    }
    values = {"marks": moved and listed(moved), "old": task["high"], "new": high}
    return [Message(f"rubric_page.{key}", count=count, **values) for key, count in counts.items() if count]


def _sent() -> Rubric:
    """An empty row, and a deduction whose points are left empty, are passed over."""
    tree: dict[str, Any] = {"name": forms.line("name"), "deductions": {}}
    for part, keys in _ROWS.items():
        rows = zip(*(request.form.getlist(f"{part}.{key}") for key in keys), strict=False)
        tree[part] = [cells for row in rows if (cells := _cells(dict(zip(keys, row, strict=True))))]
    for code, rates in _RATES.items():
        if forms.line(f"{code}.points"):
            tree["deductions"][code] = _cells({key: forms.line(f"{code}.{key}") for key in rates})
    tree["deductions"] |= _cells({"no_title": forms.line("no_title")})
    try:
        if not tree["traits"]:
            raise WrongRubric(["traits"], Message("rubric.missing"))
        return Rubric.of(tree)
    except WrongRubric as error:
        steps = [
            Message("rubric_page.row", number=key + 1)
            if isinstance(key, int)
            else Message(f"rubric_page.key_{key}")
            for key in error.key
        ]
        raise ClsiError(Message("common.labelled", label=steps, text=error.cause)) from error


def _cells(typed: dict[str, str]) -> dict[str, Any]:
    def value(key: str, text: str) -> str | float:
        if key in ("name", "description"):
            return " ".join(storable(text).split())
        return int(number) if (number := forms.number(text)).is_integer() else number

    return {key: value(key, text) for key, text in typed.items() if text.strip()}
