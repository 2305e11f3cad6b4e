"""An essay's traits, deductions and revision, in the lines that every hand-back shares."""

from collections.abc import Sequence
from typing import Any

from clsi.marking.findings import Finding
from clsi.marking.rubrics.grading import Deduction
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.changes import beside, change

_MOST_NAMED = 12  # corrections in a line


def trait_lines(script: Script) -> list[Message]:
    """Only the teacher's marks."""
    rubric, marks = script.grading[:2] if script.grading else (None, {})
    return [
        Message("rubric.trait", name=trait.name, mark=marks[trait.name], full=trait.full)
        for trait in (rubric.traits if rubric else ())
        if trait.name in marks
    ]


def deduction_line(deduction: Deduction) -> Message:
    return Message("rubric.deduction", text=deduction.text, points=deduction.points)


def deduction_lines(script: Script) -> list[Message]:
    return list(map(deduction_line, script.grading.standing)) if script.grading else []


def deduction_records(script: Script) -> dict[str, list[dict[str, Any]]]:
    """The key that JSON gains under a rubric."""
    if not script.grading:
        return {}
    return {
        "deductions": [
            {"code": code, "points": points, "text": text}
            for code, points, text, _ in script.grading.standing
        ]
    }


def deduction_heading(script: Script, has_mark: bool) -> Message:
    """It says whether the mark beside it is the lower for them."""
    if not has_mark or not script.grading:
        return Message("rubric.deductions_shown")
    return Message("rubric.deductions" if script.grading.taken_off else "rubric.deductions_held")


def revision_lines(script: Script, first_mark: str = "drafts.first_mark") -> list[Message]:
    if not (revision := script.revision):
        return []
    first, lines = revision.first_text, []
    if revision.first_mark is not None:
        lines.append(Message(first_mark, mark=revision.first_mark))
    removed, added = (
        sum(len("".join(span.of(text).split())) for span in spans)
        for text, spans in ((first, revision.removed), (script.text, revision.added))
    )
    lines.append(
        Message("drafts.changed" if removed or added else "drafts.unchanged", removed=removed, added=added)
    )
    for kind in ("mended", "rewritten", "remaining", "overlooked", "new"):
        if found := getattr(revision, kind):
            text = script.text if kind in ("overlooked", "new") else first
            lines.append(Message(f"drafts.{kind}", count=len(found), items=_named(text, found)))
    return lines


def _named(text: str, found: Sequence[Finding]) -> list[Message]:
    """Each amid its neighbours. One with no fix is known by its words, and a guess is told as one."""
    named = []
    for one in found[:_MOST_NAMED]:
        before, after = beside(text, one)
        words = "".join(text[one.start : one.end].split())[:12]
        fix = words if one.suggested is None else change(text, one)
        key = "drafts.guess_in_place" if one.is_guess else "drafts.in_place"
        named.append(Message(key, before=before, fix=fix, after=after))
    return named + [Message("common.plain", text="…")] * (len(found) > _MOST_NAMED)
