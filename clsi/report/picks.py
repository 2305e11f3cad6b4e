"""The answers that `pick` chose, as records."""

from pathlib import Path

from clsi.files.essays.essay import Essay
from clsi.files.outputs.records import with_cells, with_headings, write_records
from clsi.messages import language


def write_picks(picked: list[tuple[int, Essay]], format: str, path: Path | None) -> None:
    if format in ("csv", "xlsx"):
        records = [with_cells(essay.cells, {"id": essay.id, "rank": rank}) for rank, essay in picked]
    else:
        records = [{"id": e.id, "prompt": e.prompt, "rank": rank, "text": e.text} for rank, e in picked]
    if format == "table":
        records = [with_headings(record, language()) for record in records]
    write_records(records, format, path)
