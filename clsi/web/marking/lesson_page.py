"""After the marking: the lesson's slides, the slips, and the second draft."""

from datetime import date

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from clsi.messages import Message
from clsi.web.book import assignments, drafts, mending, rubrics
from clsi.web.book.assignments import Particulars
from clsi.web.marking import forms
from clsi.web.marking.downloads import attachment, handed_back_class
from clsi.web.marking.site import site, wording
from clsi.web.marking.standing import scale_of

routes = Blueprint("lesson", __name__, url_prefix="/assignments/<id:assignment>")


@routes.get("/slides.pptx")
@routes.get("/slides-unnamed.pptx", endpoint="unnamed_slides", defaults={"named": False})
def slides(assignment: int, named: bool = True) -> Response:
    from clsi.report.slides import slides_file

    task, scripts = handed_back_class(assignment)
    content = slides_file(task["title"], scripts, scale_of(task), wording().lang, named)
    return attachment(content, task, "lesson.slides", "pptx")


@routes.get("/slips.docx")
def slips(assignment: int) -> Response:
    from clsi.report.slips import slips_file

    task, scripts = handed_back_class(assignment)
    return attachment(
        slips_file(task["title"], scripts, wording().lang, task["high"]), task, "lesson.slips", "docx"
    )


@routes.post("/second-draft")
def set_second_draft(assignment: int) -> ResponseReturnValue:
    """A new assignment like this one, unless it has a second draft already."""
    with mending.mending(site().book) as mend:
        db, task = mend.db, assignments.one_assignment(mend.db, assignment)
        mend.what = Message("drafts.set", title=task["title"])
        if not (second := drafts.second_draft_of(db, assignment)):
            title, day = (
                wording()("drafts.title", title=task["title"]),
                max(date.today().isoformat(), task["day"]),
            )
            second = assignments.add_assignment(
                db,
                task["class"],
                Particulars(title, day, task["low"], task["high"], task["writers"], rubrics.rubric_of(task)),
            )
            drafts.set_first_draft(db, assignments.one_assignment(db, second), assignment)
    return {"go": url_for("assignment.show", assignment=second)}


@routes.post("/first-draft")
def choose_first_draft(assignment: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        task = assignments.one_assignment(mend.db, assignment)
        forms.unchanged(task["first_draft"])
        drafts.set_first_draft(
            mend.db, task, forms.whole_number("first") if request.form.get("first") else None
        )
        mend.what = Message("mending.settings", title=task["title"])
    return {}
