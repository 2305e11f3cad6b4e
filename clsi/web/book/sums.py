"""Keeping a mark that is the sum of its traits in step with them, and with its deductions."""

from collections.abc import Iterator
from contextlib import contextmanager

from clsi.web.book.essays import one_essay
from clsi.web.book.file import Db
from clsi.web.book.scripts import undrafted
from clsi.web.book.work import write_mark


def total_of(db: Db, essay_id: int) -> float | None:
    """The sum of its traits less its deductions, if she has marked them all."""
    essay = one_essay(db, essay_id)
    grading = undrafted(db, essay).grading if essay["rubric"] else None
    return grading.total if grading else None


def is_sum(db: Db, essay_id: int) -> bool:
    essay = one_essay(db, essay_id)
    return essay["mark"] is not None and not essay["taken"] and essay["mark"] == total_of(db, essay_id)


def add_up(db: Db, essay_id: int) -> None:
    essay = one_essay(db, essay_id)
    if (total := total_of(db, essay_id)) not in (None, essay["mark"]):
        write_mark(db, essay, "", {"points": total, "taken": False})


@contextmanager
def mark_following(db: Db, essay_id: int) -> Iterator[None]:
    """Around a change of hers to one essay, unless that sets the mark itself."""
    was_sum, before = is_sum(db, essay_id), one_essay(db, essay_id)["mark"]
    yield
    if was_sum and one_essay(db, essay_id)["mark"] == before:
        add_up(db, essay_id)
