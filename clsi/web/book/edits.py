"""Taking the teacher's edits, which the page queues and sends in order until each is confirmed.

An edit names an essay, and for each field that it sets, the version that she was looking at. A field's
version is the id of the edit that last set it. So two tabs may work on one essay, and clash only where they
set the same field. The book then keeps both values, for her to choose.

The pages' key is new at each start, so edits are sent to the book's *letterbox*: a second key that never
changes, and through which nothing can be read.
"""

from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.web.book import scripts, sums
from clsi.web.book.essays import one_essay, readable_essay
from clsi.web.book.file import Db
from clsi.web.book.recurring import offer_again
from clsi.web.book.work import FIELDS, LONGEST_COMMENT, set_field, versions_of, work_on

Name = Annotated[str, Field(min_length=1, max_length=200)]


class SentChange(BaseModel):
    field: Name
    value: Any
    version: Name | None = None


class SentEdit(BaseModel):
    id: Name
    essay: Annotated[int, Field(ge=0, lt=2**63)]
    changes: Annotated[list[SentChange], Field(max_length=1_000)]


def take_edit(db: Db, edit: SentEdit) -> int:
    """All of it, or if it is refused, none. It gives the essay's number of saves, with this one in."""
    db.execute("SAVEPOINT edit")
    try:
        readable_essay(db, edit.essay)
        if db.execute("INSERT OR IGNORE INTO receipt VALUES (?)", [edit.id]).rowcount:
            with sums.mark_following(db, edit.essay):
                for change in edit.changes:
                    _take_change(db, edit, change)
            db.execute(
                "UPDATE marking SET version = version + 1, saved = datetime('now') WHERE essay = ?",
                [edit.essay],
            )
            if any(FIELDS[change.field.partition("/")[0]].redrafts for change in edit.changes):
                scripts.keep_draft(db, edit.essay)
            if any(change.field.startswith("own/") for change in edit.changes):
                offer_again(db, one_essay(db, edit.essay)["assignment"])
    except ClsiError:
        db.execute("ROLLBACK TO edit")
        raise
    return one_essay(db, edit.essay)["version"]


def _take_change(db: Db, edit: SentEdit, change: SentChange) -> None:
    value, essay, name = _checked(change), one_essay(db, edit.essay), change.field
    is_overtaken = versions_of(db, edit.essay).get(name) not in (None, change.version)
    if (
        is_overtaken
        and FIELDS[name.partition("/")[0]].contested
        and work_on(db, essay).get(name) != _as_read(name, value)
    ):
        # If she typed on before she saw the clash, the later text takes the place of the earlier.
        db.execute(
            "DELETE FROM work WHERE essay = ? AND field = ?", [edit.essay, _clash(change.version, name)]
        )
        name, value = _clash(edit.id, name), {"field": name, "value": value}
    set_field(db, essay, name, value, edit.id)
    if name == "mark" and value and value["summed"]:
        sums.add_up(db, edit.essay)


def _as_read(name: str, value: Any) -> Any:
    return {key: value[key] for key in ("points", "taken")} if name == "mark" and value else value


def _clash(edit: str | None, field: str) -> str:
    return f"clash/{edit}/{field}"


def _checked(change: SentChange) -> Any:
    if not (field := FIELDS.get(change.field.partition("/")[0])):
        raise ClsiError(Message("mark.bad_request"))
    try:
        return field.adapter.dump_python(field.adapter.validate_python(change.value))
    except ValidationError as error:
        is_long = any(one["type"] == "string_too_long" for one in error.errors())
        key = "mark.too_long" if is_long else "mark.bad_request"
        raise ClsiError(Message(key, most=LONGEST_COMMENT)) from error
