"""An essay in the book, as it would be handed back now."""

import json
from dataclasses import replace
from sqlite3 import Row

from clsi.marking.comments import drafted
from clsi.marking.script import Script
from clsi.web.book import essays, findings, suggestions
from clsi.web.book.file import Db


def script_of(db: Db, essay: Row) -> Script:
    own = [one.as_finding(place) for place, one in enumerate(findings.corrections_of(db, essay["id"]))]
    script = Script(
        replace(essays.as_essay(essay), pupil=essays.writer(essay)),
        suggestions.flagged(essay["flags"]),
        essay["mark"],
        [*own, *map(findings.as_finding, findings.findings_of(db, essay["id"]))],
        bool(essay["checked"]),
        vocabulary=json.loads(essay["vocabulary"] or "null"),
        own_comment=essay["comment"],
    )
    return drafted(script)
