"""The findings in an essay: the checker's, with what she has made of them, and her own."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from sqlite3 import Row

from clsi.feedback.results import Praise
from clsi.marking.decisions import OwnEdit, as_left, signature
from clsi.marking.findings import PRAISE, Finding
from clsi.marking.script import Script, standing_edits
from clsi.messages import Message
from clsi.web.book.file import Db, value
from clsi.web.book.texts import as_stored, read_message, stored_message

# A suggestion is silenced while the same one stands rejected anywhere in the book.
_FINDINGS = """
    SELECT finding.*, EXISTS (
        SELECT 1 FROM finding AS other
        WHERE other.decision = 'rejected' AND other.signature = finding.signature
    ) AS silenced FROM finding
"""
_OWN = "SELECT essay, key, start, stop, suggested, type, note, role FROM own_finding"


def has_unchecked(db: Db, assignment: int) -> bool:
    query = "SELECT 1 FROM essay WHERE assignment = ? AND NOT checked AND problem IS NULL"
    return bool(value(db, query, assignment))


def add_findings(db: Db, essay: Row, script: Script) -> None:
    """Only once, and only if the essay is still there with the text that was checked."""
    vocabulary = script.vocabulary and as_stored(script.vocabulary)
    update = "UPDATE essay SET checked = 1, vocabulary = ? WHERE id = ? AND text = ? AND NOT checked"
    if db.execute(update, [vocabulary, essay["id"], essay["text"]]).rowcount:
        query = "SELECT start, stop, role, suggested, id, decision FROM finding WHERE essay = ?"
        earlier = {
            tuple(row[:4]): row for row in db.execute(query, [essay["id"]])
        }  # if its text was put right
        for found in script.findings:
            if not earlier.pop((found.start, found.end, found.role, found.suggested), None):
                add_finding(db, essay, found)
        gone = [[row["id"]] for row in earlier.values() if not row["decision"]]
        db.executemany("DELETE FROM finding WHERE id = ?", gone)


def add_finding(db: Db, essay: Row, found: Finding) -> None:
    """In a finished essay it is only offered: see `as_left`."""
    db.execute(
        "INSERT INTO finding (essay, start, stop, role, type, suggested, confidence, source, tentative,"
        " message, signature) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            *(essay["id"], found.start, found.end, found.role, found.type, found.suggested, found.confidence),
            *(found.source, found.tentative, stored_message(found.message)),
            as_stored(signature(essay["text"], found)),
        ],
    )


def findings_of(db: Db, essay_id: int) -> list[Finding]:
    """Hers first."""
    shown = _shown(db, "essay = ?", essay_id).get(essay_id)
    rows = db.execute(f"{_FINDINGS} WHERE essay = ? ORDER BY start, stop, id", [essay_id])
    own = [one.as_finding(key) for key, one in own_findings(db, essay_id).items()]
    return [*own, *(as_left(_as_finding(row), shown) for row in rows)]


def _as_finding(row: Row, message: Message | None = None) -> Finding:
    if row["role"] == PRAISE and not row["message"]:  # format 1 kept only its kind
        found = Finding.of_praise(Praise(row["start"], row["stop"], row["type"]))
    else:
        place = row["start"], row["stop"], row["suggested"], row["type"], row["confidence"]
        found = Finding(*place, message or read_message(row["message"]), row["source"], row["role"])
    decision = row["decision"] or ("silenced" if row["silenced"] else None)
    return replace(found, decision=decision, tentative=bool(row["tentative"]), key=row["id"])


def _shown(db: Db, condition: str, parameter: int) -> dict[int, set[int]]:
    """For each finished essay, the findings that the page showed when she finished it."""
    query = f"SELECT essay, value FROM work WHERE {condition} AND field = 'finished' AND value NOT NULL"
    return {essay: set(json.loads(kept)["findings"]) for essay, kept in db.execute(query, [parameter])}


def own_findings(db: Db, essay_id: int) -> dict[str, OwnEdit]:
    rows = db.execute(f"{_OWN} WHERE essay = ? ORDER BY start, stop, key", [essay_id])
    return {row["key"]: OwnEdit(*row[2:]) for row in rows}


def set_own_finding(db: Db, essay_id: int, key: str, own: OwnEdit | None) -> None:
    db.execute("DELETE FROM own_finding WHERE essay = ? AND key = ?", [essay_id, key])
    if own:
        columns = "essay, key, start, stop, suggested, type, note, role"
        db.execute(
            f"INSERT INTO own_finding ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [essay_id, key, *own]
        )


def error_counts(db: Db, assignment: int) -> dict[int, dict[str, int]]:
    """By essay and type: the corrections that the pupil gets."""
    within, unread = "essay IN (SELECT id FROM essay WHERE assignment = ?)", Message("common.none")
    shown, by_essay = _shown(db, within, assignment), defaultdict(list)
    for row in db.execute(f"{_OWN} WHERE {within} ORDER BY start, stop, key", [assignment]):
        by_essay[row["essay"]].append(OwnEdit(*row[2:]).as_finding(row["key"]))
    for row in db.execute(f"{_FINDINGS} WHERE {within} AND role = 'correction'", [assignment]):
        by_essay[row["essay"]].append(as_left(_as_finding(row, unread), shown.get(row["essay"])))
    return {essay: Counter(one.type for one in standing_edits(found)) for essay, found in by_essay.items()}
