"""Her corrections, offered wherever the same slip comes again in the assignment."""

from clsi.feedback.prose import writers_own
from clsi.marking.misreading import is_plainly_written
from clsi.marking.recurring import RECURRING, slip_of
from clsi.web.book import essays, findings
from clsi.web.book.file import Db


def offer_again(db: Db, assignment: int) -> None:
    """Bring the offers into line with her corrections. One on which she has decided stays."""
    rows = [one for one in essays.essays_of(db, assignment) if not one["problem"]]
    own = {one["id"]: findings.own_findings(db, one["id"]).values() for one in rows}
    slips = {slip_of(one["text"], edit): None for one in rows for edit in own[one["id"]]}
    for essay in rows:
        present = [slip for slip in slips if slip and slip.written in essay["text"]]
        read = essays.as_read(db, essay) if present else None
        hers = [edit.as_finding() for edit in own[essay["id"]]]
        wanted = {
            (found.start, found.end, found.suggested): found
            for slip in present
            if read
            for found in slip.findings(writers_own(read))
            if is_plainly_written(read, found.start, found.end)
            and not any(found.overlaps(one) for one in hers if one.role == found.role)
        }
        query = "SELECT start, stop, suggested, id, source, decision FROM finding WHERE essay = ?"
        for row in db.execute(f"{query} ORDER BY source = ?", [essay["id"], RECURRING]).fetchall():
            if not wanted.pop(row[:3], None) and row["source"] == RECURRING and not row["decision"]:
                db.execute("DELETE FROM finding WHERE id = ?", [row["id"]])
        for found in wanted.values():
            findings.add_finding(db, essay, found)
