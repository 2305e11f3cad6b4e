"""The list of a class, and essays read against it."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.files.cells import shorten
from clsi.files.essays.essay import Essay, Transcribe, left_unread
from clsi.files.essays.reading import is_other_kind, read_essays
from clsi.files.headings import HEADINGS, SERIAL_HEADINGS, fold, heading_key
from clsi.files.notices import LeftOut, listed, report_left_out
from clsi.files.rosters.matching import Directory, Matching, match_essays
from clsi.files.tables.columns import Columns, tell_of_doubtful_marks, trait_columns, usual_columns
from clsi.files.tables.pupils import Pupil, PupilColumns, pupil_columns
from clsi.files.tables.reading import Row, Table, read_table
from clsi.files.tables.summary_rows import Summaries
from clsi.messages import Message

logger = logging.getLogger(__name__)

MAX_PUPILS = 20_000
_MOST_NAMED = 100  # in a notice


@dataclass(frozen=True)
class Roster:
    """`cells` has each pupil's number, name and marks, under the table's headings."""

    pupils: list[Pupil]
    cells: dict[Pupil, dict[str, str]] = field(default_factory=dict)
    places: dict[Pupil, Message] = field(default_factory=dict)


class Roll(NamedTuple):
    """Essays, and what the teacher should know of who handed them in."""

    essays: Iterable[Essay]
    notices: Sequence[Message] = ()


def read_roster(path: Path | str, encoding: str | None = None) -> Roster:
    return roster_from(read_table(path, encoding))


def roster_from(table: Table, marks: Sequence[str] = ()) -> Roster:
    """`marks` names the columns of marks, where they have no usual heading."""
    if next(table.rows(), None) is None:
        raise ClsiError(Message("roster.empty", path=str(table.path)))
    if not (blocks := pupil_columns(table)):
        present = listed([shorten(heading) for heading in table.header])
        raise ClsiError(Message("roster.no_columns", path=str(table.path), present=present))
    roster, left_out, count = Roster([]), [], 0
    is_summary = Summaries(table, None, blocks[0].number or blocks[0].name)
    columns = _kept_columns(table, blocks, marks)
    rows = []
    for count, row in enumerate(table.rows(), 1):
        if count * len(blocks) > MAX_PUPILS:
            raise ClsiError(Message("roster.too_long", path=str(table.path), most=MAX_PUPILS))
        if is_summary(row):
            left_out.append(LeftOut(table.place(row), Message("tables.summary")))
        elif any(_is_somebody(block, row) for block in blocks):
            rows.append(row)
        else:
            left_out.append(LeftOut(table.place(row), Message("roster.nobody")))
    for block, own in zip(blocks, columns, strict=True):
        for row in rows:
            if _is_somebody(block, row):
                cells = {first: row.cells.get(name, "") for first, name in zip(columns[0], own, strict=False)}
                _enrol(roster, block.of(row.cells), cells, table.place(row))
    if not roster.pupils:
        raise ClsiError(Message("roster.empty", path=str(table.path)))
    report_left_out(left_out, count)
    return roster


def _kept_columns(table: Table, blocks: list[PupilColumns], marks: Sequence[str]) -> list[list[str]]:
    """For each block, its number, name and marks. Telephone numbers and the like go no further."""
    wanted = set(map(fold, marks))
    usual = usual_columns(table, "score")
    tell_of_doubtful_marks(table, marks)
    scores = [name for name in table.header if fold(name) in wanted or name in usual]
    if len(blocks) == 1:
        return [[*filter(None, blocks[0]), *scores]]
    shares = [[name] for name in scores] if len(scores) == len(blocks) else [[] for _ in blocks]
    return [[*filter(None, block), *share] for block, share in zip(blocks, shares, strict=True)]


def _is_somebody(block: PupilColumns, row: Row) -> bool:
    """Not a spare numbered line, nor a footer such as 班主任：李老师."""
    pupil = block.of(row.cells)
    return bool(pupil.name if block.name else pupil.number) and not set(pupil.label) & set(":：")


def _enrol(roster: Roster, pupil: Pupil, cells: dict[str, str], place: Message) -> None:
    if pupil not in roster.cells:
        roster.pupils.append(pupil)
        roster.cells[pupil], roster.places[pupil] = cells, place
    elif cells != roster.cells[pupil] or not pupil.number:
        raise ClsiError(Message("roster.twice", pupil=pupil.label, one=roster.places[pupil], other=place))


def read_class(
    inputs: Iterable[Path],
    columns: Columns,
    encoding: str | None,
    roster: Path | None,
    transcribe: Transcribe = left_unread,
) -> Roll:
    """With a roster, the essays come in its order, and those that match nobody come last."""
    if roster is None:
        return Roll(transcribe(read_essays(inputs, columns, encoding)))
    table = read_table(roster, encoding)
    pupils = roster_from(table, (*columns.scores, *trait_columns(table, columns)))
    found = transcribe(read_essays(inputs, columns, encoding, others=True), pupils.pupils)
    essays = [_numbered_alike(essay, pupils) for essay in found]
    essays = without_strays(essays, pupils.pupils)
    matching = match_essays(essays, pupils.pupils)
    notices = matching_notices(essays, matching)
    for notice in notices:
        logger.warning(notice)
    if any(_is_score(name) and cell.strip() for own in pupils.cells.values() for name, cell in own.items()):
        logger.info(Message("roster.own_marks", path=str(roster)))
    rank = {pupil: place for place, pupil in enumerate(pupils.pupils)}
    order = sorted(matching.matched, key=lambda index: rank[matching.matched[index]])
    named = [with_pupil(essays[index], matching.matched[index], pupils) for index in order]
    return Roll(named + [essay for n, essay in enumerate(essays) if n not in matching.matched], notices)


def _numbered_alike(essay: Essay, roster: Roster) -> Essay:
    """A row's 序号 is its pupil's number only if the roster has no other numbers than its own 序号."""
    cells = roster.cells[roster.pupils[0]]
    shared = any(heading_key(name) in SERIAL_HEADINGS and name in essay.cells for name in cells)
    return replace(essay, id_is_ordinal=False) if shared and essay.id_is_ordinal else essay


def without_strays(essays: Sequence[Essay], pupils: Sequence[Pupil]) -> list[Essay]:
    """A file of another kind, such as 张伟.pptx, stays only if it is all that its pupil handed in."""
    if not any(map(is_other_kind, essays)):
        return list(essays)
    absent = set(match_essays([essay for essay in essays if not is_other_kind(essay)], pupils).absent)
    directory = Directory(pupils)
    return [e for e in essays if not is_other_kind(e) or not absent.isdisjoint(directory.writers(e))]


def with_pupil(essay: Essay, pupil: Pupil, roster: Roster) -> Essay:
    """A row keeps its own cells, and its own marks if it has a column for them."""
    cells = roster.cells.get(pupil, {})
    if any(_is_score(name) and name not in essay.doubtful_columns for name in essay.cells):
        cells = {name: cell for name, cell in cells.items() if not _is_score(name)}
    return replace(essay, pupil=pupil, cells=_joined(essay.cells, cells))


def _is_score(heading: str) -> bool:
    return heading_key(heading) in HEADINGS["score"][0]


def _joined(own: Mapping[str, str], added: Mapping[str, str]) -> dict[str, str]:
    return {name: cell for name, cell in added.items() if name not in own} | dict(own)


def matching_notices(essays: Sequence[Essay], matching: Matching) -> list[Message]:
    def places(indices: Iterable[int]) -> Message:
        return listed([essays[index].place or essays[index].id for index in indices], _MOST_NAMED)

    def labels(pupils: Iterable[Pupil]) -> Message:
        return listed([pupil.label for pupil in pupils], _MOST_NAMED)

    notices = []
    if matching.absent:
        key = "roster.perhaps_absent" if matching.unmatched else "roster.absent"
        notices.append(Message(key, count=len(matching.absent), pupils=labels(matching.absent)))
    if unmatched := matching.unmatched:
        notices.append(Message("roster.unmatched", count=len(unmatched), places=places(unmatched)))
    for index, pupils in matching.ambiguous.items():
        notices.append(Message("roster.ambiguous", place=places([index]), pupils=labels(pupils)))
    for pupil, own in matching.repeated.items():
        notices.append(Message("roster.repeated", pupil=pupil.label, count=len(own), places=places(own)))
    return notices
