"""The pupil's own pages: on the desk with the findings drawn on them, and in a page for rearranging them."""

from sqlite3 import Row
from typing import Any

from flask import Blueprint, Response, get_template_attribute, request, url_for
from flask.typing import ResponseReturnValue

from clsi.files.essays.essay import Essay
from clsi.files.pictures.reading import turned
from clsi.files.pictures.records import Transcription
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.page_marks import COLOURS, pen_marks
from clsi.web.book import assignments, essays, mending, pages, pupils, rearranging
from clsi.web.book.file import Db
from clsi.web.marking import forms
from clsi.web.marking.reading import File
from clsi.web.marking.site import page, site, wording
from clsi.web.marking.uploads import Upload

routes = Blueprint("own_pages", __name__)


def pages_html(db: Db, essay: Row, script: Script) -> str:
    """Nothing, for a typed essay."""
    if not script.essay.transcription:
        return ""
    own = pages.pages_of(db, essay["id"])
    marks = pen_marks(script, script.edits, [(one["width"], one["height"]) for one in own])
    left_out = [Transcription.from_json(one["transcription"]).left_out for one in own]
    return get_template_attribute("own_page_parts.html", "marked")(wording(), own, marks, left_out, COLOURS)


def spot_facts(db: Db, essay: Row) -> list[list[Any]]:
    """In the order in which own_pages.js names them."""
    return [
        [spot.key, spot.read, spot.start, spot.start + len(spot.text), *spot.written[1:], *spot.written.box]
        for spot in pages.spots_of(db, essay["id"])
        if spot.written
    ]


@routes.get("/pages/<id:page_id>.jpg")
def picture(page_id: int) -> Response:
    with site().book.reading() as db:
        return Response(pages.picture_of(db, page_id).jpeg, mimetype="image/jpeg")


@routes.get("/essays/<id:essay_id>/pages")
def show(essay_id: int) -> str:
    with site().book.reading() as db:
        essay = essays.one_essay(db, essay_id)
        task, written = (
            assignments.one_assignment(db, essay["assignment"]),
            rearranging.handwritten(db, essay["assignment"]),
        )
        others = [
            one
            for one in essays.essays_of(db, task["id"])
            if one["id"] in written - {essay_id} and not one["problem"]
        ]
        values = {
            "pages": pages.pages_of(db, essay_id),
            "query": essays.as_read(db, essay).doubts.get("pages_in_doubt"),
            "others": {one["id"]: essays.label(one) for one in others},
            "absent": {
                one["id"]: pupils.as_pupil(one).label
                for one in assignments.enrolled(db, task["id"])
                if not one["handed_in"]
            },
        }
    return page("own_pages.html", essay=essay, task=task, label=essays.label(essay), **values)


def _as_she_saw_it(db: Db, page_id: int) -> Row:
    found = rearranging.one_page(db, page_id)
    forms.unchanged(" ".join(str(one["id"]) for one in pages.pages_of(db, found["essay"])))
    return found


@routes.post("/pages/<id:page_id>")
def arrange(page_id: int) -> ResponseReturnValue:
    by = int(forms.one_of(request.form.get("turn") or request.form.get("shift"), ("1", "-1")))
    again = _read_again(page_id, by) if "turn" in request.form else None
    with mending.mending(site().book) as mend:
        moved, change = _as_she_saw_it(mend.db, page_id), "turned" if "turn" in request.form else "shifted"
        (rearranging.turn_page if change == "turned" else rearranging.shift_page)(mend.db, moved, by)
        if again and again[0] == moved["turns"]:
            rearranging.reread_page(mend.db, rearranging.one_page(mend.db, page_id), again[1])
        mend.what = Message(f"own_pages.{change}", page=moved["name"])
    return {}


def _read_again(page_id: int, quarters: int) -> tuple[int, Essay] | None:
    """A page that read poorly may have been read the wrong way up. It comes with its turns so far."""
    with site().book.reading() as db:
        found = _as_she_saw_it(db, page_id)
        if not rearranging.is_poorly_read(db, found):
            return None
        picture = turned(pages.picture_of(db, page_id), quarters)
    site().uploads.read(upload := Upload(), [File("page.jpg", picture.jpeg, is_upright=True)])
    read = upload.delivery.essays if upload.delivery else ()
    return next(((found["turns"], essay) for essay in read if not essay.problem), None)


@routes.post("/pages/<id:page_id>/owner")
def reassign(page_id: int) -> ResponseReturnValue:
    """To another essay, to a pupil who has none, or to a new essay that is nobody's yet."""
    with mending.mending(site().book) as mend:
        db, moved = mend.db, _as_she_saw_it(mend.db, page_id)
        essay, is_last = essays.one_essay(db, moved["essay"]), len(pages.pages_of(db, moved["essay"])) == 1
        open_to = {
            f"essay {one['id']}": one["id"]
            for one in essays.essays_of(db, essay["assignment"])
            if one["id"] != essay["id"] and not one["problem"] and pages.pages_of(db, one["id"])
        }
        writers = {f"pupil {one}": one for one in pupils.choice_of(db, essay["class"]).values()}
        chosen = forms.one_of(forms.line("to"), [*open_to, *writers, "nobody"])
        keeps_text = any(one["text"] for one in pages.pages_of(db, essay["id"]) if one["id"] != page_id)
        if not keeps_text and (essay["mark"] is not None or essay["comment"]):
            forms.ask(Message("own_pages.loses_mark", name=essays.label(essay)))
        target = open_to.get(chosen) or rearranging.new_essay(db, moved, writers.get(chosen))
        rearranging.give_page(db, moved, target)
        mend.what = Message("own_pages.given", page=moved["name"])
    return {"go": url_for(".show", essay_id=target)} if is_last else {}


@routes.post("/essays/<id:essay_id>/pages")
def confirm(essay_id: int) -> ResponseReturnValue:
    with site().book.writing() as db:
        rearranging.settle(db, essay_id)
    return {}
