"""What the machine last made of an assignment."""

import json
from collections.abc import Collection, Mapping
from sqlite3 import Row

from clsi.messages import Message
from clsi.scales.results import Assessment, Estimate, Influence, Note
from clsi.web.book.file import Db, revise, value
from clsi.web.book.texts import as_stored, stored_message


def revision(db: Db) -> int:
    return value(db, "SELECT revision FROM book")


def last_fit(db: Db, assignment: int) -> Row | None:
    return db.execute("SELECT * FROM fit WHERE assignment = ?", [assignment]).fetchone()


def is_stale(db: Db, assignment: int) -> bool:
    fit = last_fit(db, assignment)
    return not fit or fit["revision"] != revision(db)


def all_exist(db: Db, essay_ids: Collection[int]) -> bool:
    return {one[0] for one in db.execute("SELECT essay FROM marking")}.issuperset(essay_ids)


def save_fit(
    db: Db,
    assignment: int,
    begun: int,
    own: int,
    others: int,
    average: float | None,
    reliability: Message | None,
) -> None:
    values = [assignment, begun, own, others, average, reliability and stored_message(reliability)]
    db.execute("INSERT OR REPLACE INTO fit VALUES (?, ?, ?, ?, ?, ?)", values)


def save_suggestions(db: Db, assessments: Mapping[int, Assessment], learnt: Collection[int]) -> None:
    """By essay. The marks of the essays in `learnt` went into the fit."""
    for essay_id, assessment in assessments.items():
        estimate = next(iter(assessment.estimates.values()), None)
        scores = (estimate.score, estimate.low, estimate.high) if estimate else (None, None, None)
        flags = [[*note, assessment.spans.get(note.code, [])] for note in assessment.flags]
        reasons = [[*note, points] for note, points in assessment.influences]
        traits = {name: one.score for name, one in list(assessment.estimates.items())[1:]}
        db.execute(
            "INSERT OR REPLACE INTO suggestion VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [essay_id, *scores, essay_id not in learnt, *map(as_stored, (flags, reasons, traits))],
        )


def forget_suggestions(db: Db) -> None:
    """All of them: a flag may name, and a reason may quote, an essay of any assignment."""
    db.execute("DELETE FROM suggestion")
    db.execute("DELETE FROM fit")
    revise(db)


def estimate_of(essay: Row) -> Estimate | None:
    score = essay["score"]
    return None if score is None else Estimate(score, score, essay["low"], essay["high"])


def trait_suggestions(essay: Row) -> dict[str, float]:
    return json.loads(essay["traits"] or "{}")


def flags_of(essay: Row) -> list[Note]:
    return flagged(essay["flags"]).flags


def flagged(stored: str | None) -> Assessment:
    """The flags, with their passages' places in the whole text."""
    flags = json.loads(stored or "[]")
    spans = {code: list(map(tuple, own)) for code, *_, own in flags}
    return Assessment({}, [Note(*note) for *note, _ in flags], spans=spans)


def reasons_of(essay: Row) -> list[Influence]:
    return [Influence(Note(*note), points) for *note, points in json.loads(essay["reasons"] or "[]")]
