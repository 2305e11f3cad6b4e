"""Essays from files, folders, zips, tables, and score sheets that name files."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.cells import UnsavedFormula, is_error, is_link, is_placeholder, shorten
from clsi.files.documents.bylines import is_byline
from clsi.files.documents.essay_parts import may_be_several, split_essays
from clsi.files.documents.hand_back_seal import is_handed_back
from clsi.files.documents.pasted_markup import plain_text
from clsi.files.documents.pictured import only_captions, pictures_in
from clsi.files.documents.reading import ESSAY_SUFFIXES, PICTURE_SUFFIXES, read_blocks
from clsi.files.essays.essay import MAX_ESSAY_LENGTH, Essay
from clsi.files.essays.named_files import SheetFolder
from clsi.files.folders import ZipBudget, files_in, visible_files, zipped_files
from clsi.files.formats import ARCHIVE_SUFFIXES, Format, format_of
from clsi.files.grids import Block, Styled, running_text
from clsi.files.headings import is_heading
from clsi.files.notices import IdTally, LeftOut, listed, report_left_out
from clsi.files.pictures.reading import embedded_pages, pages_of
from clsi.files.pictures.records import Page
from clsi.files.source import Source, Unreadable
from clsi.files.tables.cell_pictures import is_picture_formula
from clsi.files.tables.columns import Columns, find_column, tell_of_doubtful_marks
from clsi.files.tables.pupils import counts_rows, pupil_columns
from clsi.files.tables.reading import TABLE_SUFFIXES, Table, class_table, table_from
from clsi.files.tables.summary_rows import Summaries
from clsi.files.tables.text_column import find_text_column
from clsi.messages import Message

logger = logging.getLogger(__name__)

MAX_ZIP_DEPTH = 3

_IN_A_FOLDER = (*ESSAY_SUFFIXES, ".zip", *ARCHIVE_SUFFIXES)
_IN_A_ZIP = (*_IN_A_FOLDER, ".html", ".htm", ".mht")  # in a folder, a web page is more often a report of ours
_DAMAGED_ID = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d")


@dataclass
class MarkSheet(Table):
    """A table whose rows have been given their essays already."""

    essays: Sequence[Essay] = ()


def read_essays(
    inputs: Iterable[Path | str],
    columns: Columns | None = None,
    encoding: str | None = None,
    others: bool = False,
) -> Iterator[Essay]:
    """The essays in `inputs`, in order and one at a time. A missing input is refused before the first.

    With `others`, the files of other kinds in a folder or a zip come too, each with its problem.
    """
    columns = columns or Columns()
    paths = list(map(Path, inputs))
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise ClsiError(Message("files.missing", name=str(path)))

    def essays(path: Path) -> Iterable[Essay]:
        source = Source(path, encoding)
        if path.is_dir():
            return _folder_essays(source, (Source(file, encoding) for file in visible_files(path)), columns)
        if is_table(source, columns):
            return _without_summaries(table_rows(table_from(source), columns, encoding))
        return (_file_essays if len(paths) == 1 else _batch_essays)(source, columns)

    yield from _tallied((essay for path in paths for essay in essays(path)), others)


def source_essays(source: Source, columns: Columns | None = None, others: bool = False) -> Iterator[Essay]:
    """The essays of one document, zip or table, which may be in memory. Then no file is opened."""
    columns = columns or Columns()
    if is_table(source, columns):
        return table_essays(table_from(source), columns, source.named_encoding)
    return _tallied(_batch_essays(source, columns), others)


def table_essays(table: Table, columns: Columns, encoding: str | None = None) -> Iterator[Essay]:
    """An essay for each row that is a pupil's. The others are listed in a notice."""
    return _tallied(_without_summaries(table_rows(table, columns, encoding)))


def all_rows(table: Table, columns: Columns, encoding: str | None = None) -> list[Essay]:
    """The same with the summary rows, for a caller that lists what it leaves out."""
    return list(_tallied(table_rows(table, columns, encoding)))


def input_files(
    inputs: Iterable[Path | str], columns: Columns | None = None, encoding: str | None = None
) -> list[Path]:
    """Every file that reading `inputs` would open, so that a command can refuse to overwrite one."""
    columns = columns or Columns()
    files: list[Path] = []
    for path in map(Path, inputs):
        files += files_in(path, _IN_A_FOLDER) if str(path) != "-" else []
        source = Source(path, encoding)
        if path.is_file() and is_table(source, columns):
            try:
                files += _listed_files(table_from(source), columns)
            except ClsiError:
                continue  # reading the table reports this
    return files


def _listed_files(table: Table, columns: Columns) -> list[Path]:
    column, names_files, _ = find_text_column(table, columns.text)
    folder = SheetFolder(table.path.parent)
    return [file for row in table.rows() for file in folder.find(row.cells[column])] if names_files else []


def is_table(source: Source, columns: Columns) -> bool:
    """Known by its suffix, or, like Excel's "Unicode text" or a pipe, by a first line of headings."""
    suffix = Path(source.path.name.lower().removesuffix(".gz")).suffix
    if suffix in TABLE_SUFFIXES:
        return True
    try:
        if (format := format_of(source)) is not Format.TEXT:
            return format is Format.WORKBOOK
        with source.open_text() as text:
            line = text.readline(2000)
    except Unreadable:
        return False  # reading it as a document reports this
    cells = [cell.strip('" \r\n') for cell in re.split(r"[\t,;]", line)]
    return sum(map(is_heading, cells)) >= 2 or columns.text in cells or line.startswith('{"')


def is_other_kind(essay: Essay) -> bool:
    return essay.problem is not None and essay.problem.key == "unreadable.other_kind"


def _tallied(essays: Iterable[Essay], others: bool = False) -> Iterator[Essay]:
    ids = IdTally()
    for essay in essays:
        if is_other_kind(essay) and not others:
            continue
        if not essay.is_summary:
            ids.add(essay.id, essay.prompt)
        yield essay
    ids.report()


def _without_summaries(rows: Iterable[Essay]) -> Iterator[Essay]:
    left_out, count = [], 0
    for essay in rows:
        count += 1
        if essay.is_summary:
            left_out.append(LeftOut(essay.place, essay.problem or ""))
        else:
            yield essay
    report_left_out(left_out, count)


def _folder_essays(
    folder: Source, files: Iterable[Source], columns: Columns, budget: ZipBudget | None = None, depth: int = 0
) -> Iterator[Essay]:
    found, others, ours = False, [], 0
    for file in files:
        if is_handed_back(file):
            ours += 1
        elif file.path.suffix.lower() in (_IN_A_ZIP if depth else _IN_A_FOLDER):
            found = True
            yield from _batch_essays(file, columns, budget, depth)
        else:
            others.append(file)
    if others:
        logger.info(Message("files.not_read", name=folder.name, files=listed([f.path.name for f in others])))
    if not found:
        raise folder.unreadable("handed_back" if ours else "no_essays")
    if ours:
        logger.info(Message("hand_back.not_read", name=folder.name, count=ours))
    for file in others:
        yield Essay(file.path.as_posix(), "", place=file.name, problem=file.unreadable("other_kind").problem)


def _batch_essays(
    source: Source, columns: Columns, budget: ZipBudget | None = None, depth: int = 0
) -> Iterator[Essay]:
    try:
        yield from _file_essays(source, columns, budget, depth)
    except Unreadable as error:
        name = source.path.as_posix()
        lost = (
            (Page(name, b""),) if source.path.suffix.lower() in PICTURE_SUFFIXES else ()
        )  # of a longer essay?
        yield Essay(name, "", place=source.name, problem=error.problem, pages=lost)


def _file_essays(
    source: Source, columns: Columns, budget: ZipBudget | None = None, depth: int = 0
) -> Iterator[Essay]:
    """A zip's essays, or a document's: one, unless it holds a whole class."""
    name, format = source.path.as_posix(), format_of(source)
    if format is Format.PICTURE:
        yield Essay(
            name, "", place=source.name, problem=source.unreadable("picture").problem, pages=pages_of(source)
        )
        return
    if format is Format.ZIP:
        if depth == MAX_ZIP_DEPTH:
            raise source.unreadable("deep_zip", depth=MAX_ZIP_DEPTH)
        budget = budget or ZipBudget()
        yield from _folder_essays(source, zipped_files(source, budget), columns, budget, depth + 1)
        return
    blocks = read_blocks(source, MAX_ESSAY_LENGTH + 1)
    if table := class_table(source, blocks):
        logger.info(Message("files.class_table", name=source.name))
        try:
            yield from _without_summaries(table_rows(table, columns, source.named_encoding))
        except ClsiError as error:
            raise source.unreadable("class_table", cause=error.args[0]) from error
        return
    text = running_text(blocks)
    if len(text) > MAX_ESSAY_LENGTH:
        raise source.unreadable("long_essay", length=MAX_ESSAY_LENGTH)
    if (pictures := pictures_in(blocks)) and only_captions(text):
        problem, pages = source.unreadable("picture").problem, embedded_pages(name, pictures)
        signed = " ".join(filter(is_byline, text.splitlines()))
        yield Essay(name, "", place=source.name, problem=problem, pages=pages, heading=signed)
        return
    if pictures:
        logger.info(Message("files.pictures", name=source.name, count=len(pictures)))
    if len(texts := split_essays(text)) == 1:
        if may_be_several(text):
            raise source.unreadable("maybe_several")
        yield _checked(Essay(name, text, place=source.name, heading=_heading(blocks)))
        return
    logger.info(Message("files.split", name=source.name, count=len(texts)))
    for number, text in enumerate(texts, 1):
        yield Essay(f"{name}#{number}", text, place=Message("files.essay", name=source.name, number=number))


def _heading(blocks: list[Block]) -> str:
    """The first paragraph, if it is set as a heading and the last is not, as in a centred poem."""
    filled = [block for block in blocks if not isinstance(block, str) or block.strip()] or [""]
    first, last = (isinstance(block, Styled) and block.is_heading for block in (filled[0], filled[-1]))
    return str(filled[0]).strip() if first and not last else ""


def _checked(essay: Essay, pictures: Sequence[bytes] = ()) -> Essay:
    """`essay`, or its problem if what stands in its place is no essay. `pictures` are those in its cell."""
    text = essay.text
    if is_picture_formula(text) or (pictures and only_captions(text)):
        essay = replace(essay, pages=embedded_pages(str(essay.place), pictures) if any(pictures) else ())
        problem = Message("unreadable.pictured_cell")
    elif len(text) > MAX_ESSAY_LENGTH:
        problem = Message("unreadable.long_cell", length=MAX_ESSAY_LENGTH)
    elif isinstance(text, UnsavedFormula):
        problem = Message("unreadable.formula", cell=shorten(text))
    elif is_error(text):
        problem = Message("unreadable.error", cell=text.strip())
    elif is_placeholder(text) or is_link(text):
        problem = Message("unreadable.placeholder", cell=shorten(text))
    else:
        return essay
    return replace(essay, text="", problem=problem)


def _from_named_file(essay: Essay, folder: SheetFolder, encoding: str | None) -> Essay:
    """`essay`, whose text is a file's name, with the text of that file."""
    try:
        source = Source(folder.only(essay.text), encoding)
        found, *more = _file_essays(source, Columns())
        if more:
            raise source.unreadable("several", count=1 + len(more))
    except Unreadable as error:
        return replace(essay, text="", problem=error.problem)
    return replace(essay, text=found.text, problem=found.problem, heading=found.heading, pages=found.pages)


def table_rows(table: Table, columns: Columns, encoding: str | None = None) -> Iterator[Essay]:
    """An essay for every row. With no id column, a row is known by its ordinal."""
    if isinstance(table, MarkSheet):
        yield from table.essays
        return
    text_column, names_files, notice = find_text_column(table, columns.text)
    if notice:
        logger.info(notice)
    id_column = find_column(table, "id", columns.id, required=False)
    prompt_column = find_column(table, "prompt", columns.prompt, required=False)
    folder, is_summary = SheetFolder(table.path.parent), Summaries(table, text_column, id_column)
    who = next((block for block in pupil_columns(table, columns.id and id_column) if block.name), None)
    is_serial = not id_column or (not columns.id and counts_rows(table, id_column))
    if who and not columns.id and counts_rows(table, who.number):
        who = who._replace(number=None)
    doubtful = tell_of_doubtful_marks(table, columns.scores)
    warned, ordinal = False, 0
    for ordinal, row in enumerate(table.rows(), 1):
        name, place = row.cells[id_column].strip() if id_column else str(ordinal), table.place(row)
        if is_summary(row):
            yield Essay(name, "", None, row.cells, place, Message("tables.summary"))
            continue
        if not warned and id_column and (doubt := _id_fault(row.cells[id_column])):
            warned = True
            logger.warning(Message(doubt, place=place, id=shorten(name)))
        prompt = plain_text(row.cells[prompt_column]).strip() if prompt_column else ""
        cell = row.cells[text_column]
        text = cell if isinstance(cell, UnsavedFormula) else plain_text(cell)
        pupil = who.of(row.cells) if who and row.cells[str(who.name)].strip() else None
        essay = Essay(
            name, text, prompt or None, row.cells, place, None, is_serial, pupil, doubtful_columns=doubtful
        )
        essay = _checked(essay, pictures_in([cell]))
        if not names_files or not essay.text.strip():
            yield essay
        elif table.is_packed:
            yield replace(essay, text="", problem=Message("roster.packed_sheet", name=shorten(essay.text)))
        else:
            yield _from_named_file(essay, folder, encoding)
    if not ordinal:
        raise ClsiError(Message("tables.no_rows", path=str(table.path)))


def _id_fault(cell: str) -> str | None:
    if isinstance(cell, UnsavedFormula) or is_error(cell):
        return "tables.uncalculated_id"
    return "tables.damaged_id" if _DAMAGED_ID.fullmatch(cell.strip()) else None
