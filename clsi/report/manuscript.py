"""An essay laid out as it is on paper: in paragraphs, and cut wherever a mark starts or ends."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from clsi.feedback.results import Edit
from clsi.marking.script import Script
from clsi.report.changes import change
from clsi.report.page import environment
from clsi.report.pupil_wording import PupilWording
from clsi.text.spans import Span
from clsi.text.terminal import printable

_LONGEST_GREETING = 20
_STOPS = "。！？!?；;\r\n"


class LaidLine(NamedTuple):
    """`kind` is title, byline, flush (a letter's greeting), body or blank."""

    start: int
    end: int
    kind: str


class Piece(NamedTuple):
    """A stretch of a line that is marked in one way. That of an insertion is empty."""

    start: int
    text: str
    edit: int | None = None  # its index in the script's edits
    is_last: bool = False  # of its edit, which may run over several lines
    praised: bool = False
    flagged: bool = False
    noted: bool = False


class Excerpt(NamedTuple):
    before: str
    found: str
    after: str


def lines(script: Script) -> list[LaidLine]:
    """Every line, without its line end."""
    found, start, parts = [], 0, script.essay.parts
    for line in script.text.splitlines(keepends=True):
        own, words = Span(start, start + len(line.splitlines()[0])), line.strip()
        if not words:
            kind = "blank"
        elif parts.title and _overlap(own, parts.title):
            kind = "title"
        elif any(_overlap(own, byline) for byline in parts.bylines):
            kind = "byline"
        elif len(words) <= _LONGEST_GREETING and words.endswith(("：", ":")) and start <= parts.body.start:
            kind = "flush"
        else:
            kind = "body"
        found.append(LaidLine(*own, kind))
        start += len(line)
    return found


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def cut(line: LaidLine, places: Sequence[int]) -> list[Span]:
    """The line, cut at those of the sorted `places` that lie within it."""
    inner = places[bisect_right(places, line.start) : bisect_left(places, line.end)]
    return [Span(*ends) for ends in pairwise([line.start, *inner, line.end]) if ends[0] < ends[1]]


def places_of(spans: Iterable[tuple[int, int]]) -> list[int]:
    return sorted({place for span in spans for place in span})


def covered(length: int, spans: Iterable[tuple[int, int]]) -> bytearray:
    """For each place in a text, whether it is in one of the spans."""
    inside = bytearray(length + 1)
    for start, end in spans:
        inside[start:end] = b"\1" * (end - start)
    return inside


def paragraphs(script: Script) -> list[tuple[str, list[Piece]]]:
    """The kind and the pieces of each line that has words, less its indent. Every edit has a last piece."""
    text, edits = script.text, script.edits
    praise = [(one.start, one.end) for one in script.praise]
    passages = [span for flag in script.flags for span in script.passages(flag)]
    praised, flagged = covered(len(text), praise), covered(len(text), passages)
    notes = [(one.start, one.end) for one in script.notes]
    noted = covered(len(text), notes)
    changed = [(edit.start, edit.end) for edit in edits]
    within = covered(len(text), ((start + 1, end) for start, end in changed if end > start))
    places = [place for place in places_of([*changed, *praise, *passages, *notes]) if not within[place]]
    shown = [
        line._replace(start=line.end - len(text[line.start : line.end].lstrip()))
        for line in lines(script)
        if line.kind != "blank"
    ]
    ends = [edit.end for edit in edits]
    rows: list[list[Piece]] = [[] for _ in shown]
    last: dict[int, Piece] = {}
    for row, line in zip(rows, shown, strict=True):
        for span in cut(line, places):
            index = bisect_right(ends, span.start)
            own = index if index < len(edits) and edits[index].start <= span.start else None
            marks = bool(praised[span.start]), bool(flagged[span.start]), bool(noted[span.start])
            row.append(Piece(span.start, span.of(text), own, False, *marks))
            if own is not None:
                last[own] = row[-1]
    starts = [line.start for line in shown]
    for index, edit in enumerate(edits if shown else ()):
        if index not in last:
            last[index] = Piece(edit.start, "", index)
            rows[max(bisect_right(starts, edit.start) - 1, 0)].append(last[index])
    final = set(last.values())
    return [
        (line.kind, [piece._replace(is_last=piece in final) for piece in sorted(row, key=lambda p: p[:2])])
        for line, row in zip(shown, rows, strict=True)
    ]


def excerpt(text: str, edit: Edit, reach: int) -> Excerpt:
    """An edit's words, with as much of their sentence as is within `reach` on each side."""
    start, end = max(edit.start - reach, 0), edit.end + reach
    *earlier, before = re.split(f"[{_STOPS}][”」』]?", text[start : edit.start])
    after, *later = re.split(f"(?<=[{_STOPS}])", text[edit.end : end])
    found = text[edit.start : edit.end]
    if len(found) > 4 * reach:
        found = f"{found[: 2 * reach]}…{found[-reach:]}"
    before = "…" + before.lstrip("，、, ") if start and not earlier else before.lstrip()
    after = after.rstrip() + ("…" if end < len(text) and not later else "")
    closed = found.endswith(tuple(_STOPS))
    return Excerpt(*(printable(part).replace("\n", " ") for part in (before, found, "" if closed else after)))


def essay_html(script: Script, lang: str, key: str = "essay") -> Markup:
    """The text with its marks in place. Each edit has an id that starts with `key`."""
    say = PupilWording.of(script, lang)
    values = {"script": script, "paragraphs": paragraphs(script), "change": change}
    return Markup(printable(environment().get_template("text.html").render(values, say=say, key=key)))
