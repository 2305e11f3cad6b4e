"""What was read from pictures, written for a terminal, a spreadsheet or another program."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from clsi.files.essays.essay import Essay
from clsi.files.outputs.records import with_cells, write_each
from clsi.files.pictures.records import Transcription
from clsi.messages import Message
from clsi.text.terminal import one_line, printable


def write_transcriptions(essays: Iterable[Essay], format: str, path: Path | None) -> None:
    write_each(essays, format, path, _as_json, _row, _listing)


def transcription_record(essay: Essay) -> dict[str, Any]:
    """The keys that `check` and `score` add for an essay that was read from pictures."""
    return {"transcription": essay.text, "unsure": _spans(essay)} if essay.transcription else {}


def _spans(essay: Essay) -> list[dict[str, int]]:
    return [span._asdict() for span in essay.unsure]


def _doubts(essay: Essay) -> dict[str, Message]:
    return {"unreadable": essay.problem} if essay.problem else essay.doubts


def _as_json(essay: Essay) -> dict[str, Any]:
    left_out = (essay.transcription or Transcription(())).left_out
    return {
        "id": essay.id,
        **essay.names,
        "text": essay.text,
        "unsure": _spans(essay),
        "pages": [page.name for page in essay.pages],
        "left_out": [{"page": essay.pages[box.page].name, "text": text} for box, text in left_out],
        "flags": list(_doubts(essay)),
        "reasons": list(_doubts(essay).values()),
    }


def _row(essay: Essay) -> dict[str, Any]:
    """A table that the other commands take, once she has put its text right."""
    record = _as_json(essay)
    record["unsure"] = [f"{span.start}: {span.of(essay.text)}" for span in essay.unsure]
    record["left_out"] = [line["text"] for line in record["left_out"]]
    return with_cells(essay.cells, {key: value for key, value in record.items() if key not in essay.names})


def _listing(essay: Essay) -> Iterator[str]:
    counts = {"pages": len(essay.pages), "unsure": sum(end - start for start, end in essay.unsure)}
    about = [Message(f"handwriting.{key}", count=count) for key, count in counts.items() if count]
    told = Message("common.plain", text=[*about, *_doubts(essay).values()])
    yield f"{click.style(one_line(essay.label), bold=True)}: {one_line(told)}\n"
    done = 0
    for start, end in essay.unsure:
        yield printable(essay.text[done:start]) + click.style(essay.text[start:end], "yellow", underline=True)
        done = end
    yield printable(essay.text[done:]) + "\n"
    if essay.transcription and (lines := [line.text for line in essay.transcription.left_out]):
        yield (
            click.style(one_line(Message("handwriting.left_out", lines=" | ".join(lines))), dim=True) + "\n"
        )
    yield "\n"
