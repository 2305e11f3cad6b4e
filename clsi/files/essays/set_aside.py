"""Saying which lines of an essay are neither scored nor checked."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from clsi.files.cells import shorten
from clsi.files.essays.essay import Essay
from clsi.messages import Message
from clsi.text.spans import Span

logger = logging.getLogger(__name__)

_MOST_LISTED = 60  # essays: a class


def set_aside(essay: Essay) -> list[tuple[str, Span]]:
    """Each part that is not the body, in the order of the text."""
    parts = essay.parts
    named = [("title", parts.title), *(("name", span) for span in parts.bylines), ("comment", parts.comment)]
    return sorted(((part, span) for part, span in named if span), key=lambda pair: pair[1])


def set_aside_record(essay: Essay) -> dict[str, Any]:
    found = [{"part": part, "start": start, "end": end} for part, (start, end) in set_aside(essay)]
    return {"set_aside": found} if found else {}


def telling_set_aside(essays: Iterable[Essay]) -> Iterator[Essay]:
    """The same essays, and a notice after the last."""
    lines, count = [], 0
    for essay in essays:
        if parts := set_aside(essay):
            count += 1
            if count <= _MOST_LISTED:
                quoted = [Message(f"set_aside.{p}", text=shorten(s.of(essay.text), 60)) for p, s in parts]
                lines.append(Message("common.labelled", label=essay.label, text=quoted))
        yield essay
    if count > _MOST_LISTED:
        lines.append(Message("set_aside.more", count=count - _MOST_LISTED))
    if count:
        logger.info("\n  ".join([Message("set_aside.heading"), *lines]))
