"""A sheet of numbers, names and marks, whose essays are in files."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from zipfile import BadZipFile

from clsi.errors import ClsiError
from clsi.files.documents.hand_back_seal import is_handed_back
from clsi.files.documents.reading import ESSAY_SUFFIXES, PICTURE_SUFFIXES, read_blocks
from clsi.files.essays.essay import MAX_ESSAY_LENGTH, Essay, Transcribe, left_unread
from clsi.files.essays.reading import MarkSheet, is_table, read_essays, table_essays
from clsi.files.folders import ZipBudget, visible_files, zipped_files
from clsi.files.grids import Grid
from clsi.files.headings import fold, is_heading
from clsi.files.notices import listed
from clsi.files.rosters.matching import Directory, Matching, match_essays
from clsi.files.rosters.reading import Roster, matching_notices, roster_from
from clsi.files.source import Source, Unreadable
from clsi.files.tables.columns import Columns, require_column, trait_columns, usual_columns
from clsi.files.tables.mark_column import doubtful_marks
from clsi.files.tables.pupils import Pupil, pupil_columns
from clsi.files.tables.reading import Row, Table, read_table
from clsi.files.tables.text_column import find_text_column, holds_marks
from clsi.messages import Message

logger = logging.getLogger(__name__)


def marked_tables(
    inputs: Sequence[Path],
    roster: Path | None,
    columns: Columns,
    encoding: str | None,
    raters: Sequence[str] = (),
    transcribe: Transcribe = left_unread,
) -> list[Table]:
    """The tables among `inputs`. A mark sheet's essays are the other inputs, or lie beside it.

    The roster may be the mark sheet.
    """
    tables = [read_table(path, encoding) for path in inputs if not _holds_documents(path, columns, encoding)]
    listing = read_table(roster, encoding) if roster else None
    traits = (name for table in (*tables, listing) if table for name in trait_columns(table, columns))
    marks = (*columns.scores, *raters, *traits)
    pupils = roster_from(listing, marks) if listing else None
    sheets = [table for table in tables if _is_mark_sheet(table, columns, marks)]
    whole = [table for table in tables if table not in sheets and _has_marks(table, marks)]
    unmarked = [path for path in inputs if path not in [table.path for table in (*sheets, *whole)]]
    if unmarked and not sheets and listing and _has_marks(listing, marks):
        return [*whole, _with_essays(listing, unmarked, columns, encoding, marks, None, transcribe)]
    if not sheets and (loose := [path for path in inputs if path not in [table.path for table in tables]]):
        raise ClsiError(Message("roster.no_marks", name=str(loose[0])))
    if pupils:
        for table in whole:
            _report_matching(list(table_essays(table, columns, encoding)), pupils)
    return [
        _with_essays(table, unmarked, columns, encoding, marks, pupils, transcribe)
        if table in sheets
        else table
        for table in tables
        if not sheets or table.path not in unmarked
    ]


def _holds_documents(path: Path, columns: Columns, encoding: str | None) -> bool:
    """A folder or a zip, or one pupil's file."""
    if path.is_dir() or path.suffix.lower() == ".zip":
        return True
    if not path.is_file() or path.suffix.lower() not in ESSAY_SUFFIXES:
        return False
    if path.suffix.lower() in (".pdf", *PICTURE_SUFFIXES):
        return True
    source = Source(path, encoding)
    if is_table(source, columns):
        return False
    blocks = read_blocks(source, MAX_ESSAY_LENGTH)
    return not any(isinstance(block, Grid) and any(map(is_heading, chain(*block.rows))) for block in blocks)


def _has_marks(table: Table, marks: Sequence[str]) -> bool:
    named = set(map(fold, marks)) & set(map(fold, table.header))
    return bool(named or usual_columns(table, "score") or doubtful_marks(table))


def _is_mark_sheet(table: Table, columns: Columns, marks: Sequence[str]) -> bool:
    """Whether it lists pupils and their marks, and neither their essays nor the names of their files."""
    if columns.text or not pupil_columns(table) or not _has_marks(table, marks):
        return False
    try:
        return holds_marks(table, find_text_column(table, None).name)
    except ClsiError as error:
        return error.args[0].key != "columns.ambiguous"


def _essays_beside(sheet: Path, pupils: Sequence[Pupil]) -> list[Path]:
    """The files, the folders or the zips beside a sheet that are named for its pupils. Else, none."""
    directory, folder = Directory(pupils), sheet.parent
    named: dict[Path, set[Pupil]] = defaultdict(set)
    files: dict[Path, list[Path]] = defaultdict(list)
    for file in visible_files(folder):
        if file == sheet:
            continue
        inside = {pupil for path in _documents(file) for pupil in directory.in_path(path.as_posix())}
        if inside and not is_handed_back(Source(file)):
            top = folder / file.relative_to(folder).parts[0]
            is_own = directory.in_path(top.name) and len(inside) == 1 and not top.name.isdecimal()
            place = folder if is_own or (top == file and len(inside) == 1) else top
            named[place] |= inside
            files[place] += [top] * (top not in files[place])
    most = max(map(len, named.values()), default=0)
    likely = [place for place in named if 2 * len(named[place]) > most]
    folders = listed(list(map(str, likely)))
    if len(set().union(*(named[place] for place in likely))) < sum(len(named[place]) for place in likely):
        raise ClsiError(Message("roster.which_folder", path=str(sheet), folders=folders))
    if likely:
        logger.info(Message("roster.beside", path=str(sheet), folders=folders))
    return [path for place in likely for path in files[place]]


def _documents(file: Path) -> Iterator[Path]:
    if file.suffix.lower() in ESSAY_SUFFIXES:
        yield file
    elif file.suffix.lower() == ".zip":
        try:
            yield from [inner.path for inner in zipped_files(Source(file), ZipBudget())]
        except (Unreadable, BadZipFile):
            logger.warning(Message("roster.closed_zip", name=str(file)))


def _with_essays(
    table: Table,
    inputs: Sequence[Path],
    columns: Columns,
    encoding: str | None,
    marks: Sequence[str],
    roster: Roster | None,
    transcribe: Transcribe,
) -> Table:
    """A `roster` tells which number is whose, where the sheet has the one and the files have the other."""
    if not marks and not usual_columns(table, "score"):
        require_column(table, "score")
    sheet = roster_from(table, marks)
    if not (inputs := inputs or _essays_beside(table.path, (roster or sheet).pupils)):
        raise ClsiError(Message("roster.none_beside", path=str(table.path)))
    essays = list(transcribe(read_essays(inputs, columns, encoding), (roster or sheet).pupils))
    for index, pupil in match_essays(essays, roster.pupils).matched.items() if roster else ():
        essays[index] = replace(essays[index], pupil=pupil)
    matching = _report_matching(essays, sheet)
    opened_last = sorted(matching.matched, key=lambda index: not essays[index].is_unopened)
    own = {matching.matched[index]: essays[index] for index in opened_last}
    for pupil, indices in matching.repeated.items():
        places = listed([essays[index].place for index in indices])
        own[pupil] = Essay("", "", problem=Message("roster.several_essays", places=places))
    missing, rows = Essay("", "", problem=Message("roster.no_essay")), []
    for pupil in sheet.pupils:
        essay = own.get(pupil, missing)
        cells = sheet.cells[pupil] | {"text": essay.text}
        # Its id is not a given one: the same essay, scored later, is known by the name of its file.
        rows.append(
            replace(
                essay, id=pupil.label, cells=cells, place=sheet.places[pupil], id_is_ordinal=True, pupil=pupil
            )
        )
    numbered = [
        Row(sheet.places[p].parameters["number"], e.cells) for p, e in zip(sheet.pupils, rows, strict=True)
    ]
    return MarkSheet(table.path, list(rows[0].cells), lambda: iter(numbered), essays=rows)


def _report_matching(essays: list[Essay], roster: Roster) -> Matching:
    matching = match_essays(essays, roster.pupils)
    for notice in matching_notices(essays, matching._replace(repeated={})):
        logger.warning(notice)
    return matching
