"""The checker's findings, and which of them stand."""

from dataclasses import replace
from sqlite3 import Row

from clsi.feedback.results import Praise
from clsi.marking.decisions import OwnEdit, signature
from clsi.marking.findings import PRAISE, Finding
from clsi.marking.script import Script
from clsi.web.book.file import Db, value
from clsi.web.book.texts import as_stored, read_message, stored_message

# A finding's state. It is 'silenced' while the same suggestion stands rejected anywhere in the book.
_STATE = """CASE
    WHEN role = 'edit' AND EXISTS (
        SELECT 1 FROM correction AS own WHERE own.essay = finding.essay AND (
            own.start < finding.stop AND finding.start < own.stop
            OR own.start = finding.start AND own.stop = finding.stop)) THEN 'covered'
    WHEN decision IS NOT NULL THEN decision
    WHEN EXISTS (
        SELECT 1 FROM finding AS other
        WHERE other.decision = 'rejected' AND other.signature = finding.signature
    ) THEN 'silenced'
    ELSE 'open' END"""
STANDING = ("open", "accepted")


def has_unchecked(db: Db, assignment: int) -> bool:
    query = "SELECT 1 FROM essay WHERE assignment = ? AND NOT checked AND problem IS NULL"
    return bool(value(db, query, assignment))


def add_findings(db: Db, essay: Row, script: Script) -> None:
    """Only once, and only if the essay is still there."""
    vocabulary = script.vocabulary and as_stored(script.vocabulary)
    update = "UPDATE essay SET checked = 1, vocabulary = ? WHERE id = ? AND NOT checked"
    if not db.execute(update, [vocabulary, essay["id"]]).rowcount:
        return
    for found in script.findings:
        role = "praise" if found.role == PRAISE else "edit"
        own = [role, found.type, found.suggested, found.confidence, stored_message(found.message)]
        db.execute(
            "INSERT INTO finding (essay, start, stop, signature, role, type, suggested, confidence, message)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [essay["id"], found.start, found.end, as_stored(signature(essay["text"], found)), *own],
        )


def findings_of(db: Db, essay_id: int) -> list[Row]:
    query = f"SELECT *, {_STATE} AS state FROM finding WHERE essay = ? ORDER BY start, stop"
    return db.execute(query, [essay_id]).fetchall()


def as_finding(row: Row) -> Finding:
    place, decision = (row["start"], row["stop"]), None if row["state"] == "open" else row["state"]
    if row["role"] == "praise":
        found = Finding.of_praise(Praise(*place, row["type"]))
    else:
        found = Finding(
            *place, row["suggested"], row["type"], row["confidence"], read_message(row["message"])
        )
    return replace(found, decision=decision, key=row["id"])


def corrections_of(db: Db, essay_id: int) -> list[OwnEdit]:
    query = "SELECT start, stop, suggested, type, note FROM correction WHERE essay = ? ORDER BY start, stop"
    return [OwnEdit(*one) for one in db.execute(query, [essay_id])]


def error_counts(db: Db, assignment: int) -> dict[int, dict[str, int]]:
    """By essay and type: her own corrections, and the edits that stand."""
    own = "essay IN (SELECT id FROM essay WHERE assignment = :own)"
    query = f"""
        SELECT essay, type, count(*) FROM (
            SELECT essay, type FROM finding WHERE {own} AND role = 'edit' AND {_STATE} IN {STANDING}
            UNION ALL SELECT essay, type FROM correction WHERE {own} AND type != '')
        GROUP BY essay, type
    """
    counts: dict[int, dict[str, int]] = {}
    for essay, kind, count in db.execute(query, {"own": assignment}):
        counts.setdefault(essay, {})[kind] = count
    return counts
