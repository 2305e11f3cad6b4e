"""What the desk shows of an essay's rubric and of its first draft."""

from collections.abc import Sequence
from sqlite3 import Row
from typing import Any

from flask import get_template_attribute

from clsi.marking.script import Script
from clsi.report.standing_lines import revision_lines
from clsi.text.spans import Span
from clsi.text.terminal import printable
from clsi.web.book.suggestions import trait_suggestions
from clsi.web.marking.site import wording


def rubric_facts(script: Script, essay: Row) -> dict[str, Any] | None:
    if not script.grading:
        return None
    deductions = [one._asdict() | {"text": wording().text(one.text)} for one in script.grading.deductions]
    return script.grading.rubric.tree() | {"deductions": deductions, "suggestions": trait_suggestions(essay)}


def revision_html(script: Script, essay: Row) -> str:
    say = wording()
    lines = map(say.text, revision_lines(script, "drafts.first_mark_for_her"))
    return _macro("revision", list(lines) or [say("drafts.no_first")] * bool(essay["first_draft"]))


def drafts_html(script: Script) -> str:
    if not (revision := script.revision):
        return ""
    return _macro(
        "drafts", _pieces(revision.first_text, revision.removed), _pieces(script.text, revision.added)
    )


def _pieces(text: str, changed: Sequence[Span]) -> list[tuple[str, bool]]:
    """In turn, a stretch that both drafts have and one that they do not."""
    places = [0, *(place for span in changed for place in span), len(text)]
    return [
        (printable(text[places[n] : places[n + 1]].replace("\r", "")), bool(n % 2))
        for n in range(len(places) - 1)
    ]


def _macro(name: str, *values: Any) -> str:
    return get_template_attribute("rubric_parts.html", name)(wording(), *values).strip()
