"""Essays from files, folders, tables, and score sheets that name files."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.columns import Columns, find_column, require_column, shorten
from clsi.files.documents import DOCUMENT_SUFFIXES, FOREIGN_SUFFIXES, files_in, read_document, visible_files
from clsi.files.headings import TITLE_HEADINGS, heading_key, is_heading
from clsi.files.parts import Parts, find_parts
from clsi.files.source import OFFICE_97_SIGNATURE, ZIP_SIGNATURE, Source
from clsi.files.tables import TABLE_SUFFIXES, Table, table_from

logger = logging.getLogger(__name__)

MAX_ESSAY_LENGTH = 200_000

_ESSAY_SUFFIXES = DOCUMENT_SUFFIXES + FOREIGN_SUFFIXES
_TOO_LONG = f"longer than the limit of {MAX_ESSAY_LENGTH:,} characters"
_DAMAGED_ID = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d")


@dataclass(frozen=True)
class Essay:
    """`text` is all that was handed in, and offsets refer to it. One with a `problem` has no text.

    `cells` is its row of a table, and `place` says where it is.
    """

    id: str
    text: str
    prompt: str | None = None
    cells: dict[str, str] = field(default_factory=dict)
    place: str = ""
    problem: str | None = None

    @cached_property
    def parts(self) -> Parts:
        titles = [cell for heading, cell in self.cells.items() if heading_key(heading) in TITLE_HEADINGS]
        return find_parts(self.text, {title.strip() for title in (*titles, self.prompt or "")})

    @property
    def body(self) -> str:
        """What is scored and checked, unless this is a short answer: that is read whole."""
        return self.parts.body.of(self.text)

    @property
    def title(self) -> str | None:
        return self.parts.title.of(self.text) if self.parts.title else None


def read_essays(
    inputs: Iterable[Path | str], columns: Columns | None = None, encoding: str | None = None
) -> Iterator[Essay]:
    """The essays in `inputs`, in order and one at a time. A missing input is refused before the first."""
    columns = columns or Columns()
    paths = list(map(Path, inputs))
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise ClsiError(f"cannot read {path}: there is no such file or folder.")
    for path in paths:
        source = Source(path, encoding)
        if path.is_dir():
            yield from _folder_essays(path, encoding)
        elif _is_table(source, columns):
            yield from table_essays(table_from(source), columns, encoding)
        else:
            yield _document_essay(source) if len(paths) == 1 else _batch_essay(source)


def input_files(
    inputs: Iterable[Path | str], columns: Columns | None = None, encoding: str | None = None
) -> list[Path]:
    """Every file that reading `inputs` would open, so that a command can refuse to overwrite one."""
    columns = columns or Columns()
    files: list[Path] = []
    for path in map(Path, inputs):
        files += files_in(path, _ESSAY_SUFFIXES) if str(path) != "-" else []
        source = Source(path, encoding)
        if path.is_file() and _is_table(source, columns):
            try:
                files += _listed_files(table_from(source), columns)
            except ClsiError:
                continue  # reading the table reports this
    return files


def _listed_files(table: Table, columns: Columns) -> list[Path]:
    column, names_files = _text_column(table, columns.text)
    folder = _SheetFolder(table.path.parent)
    return [file for row in table.rows() for file in folder.find(row.cells[column])] if names_files else []


def _is_table(source: Source, columns: Columns) -> bool:
    """Known by its suffix, or, like Excel's "Unicode text" or a pipe, by a first line of headings."""
    suffix = Path(source.path.name.lower().removesuffix(".gz")).suffix
    if suffix in TABLE_SUFFIXES:
        return True
    try:
        if source.head.startswith((ZIP_SIGNATURE, OFFICE_97_SIGNATURE)):
            return False
        with source.open_text() as text:
            line = text.readline(2000)
    except ClsiError:
        return False
    cells = [cell.strip('" \r\n') for cell in re.split(r"[\t,;]", line)]
    return sum(map(is_heading, cells)) >= 2 or columns.text in cells or line.startswith('{"')


def _within_limit(essay: Essay) -> Essay:
    if len(essay.text) <= MAX_ESSAY_LENGTH:
        return essay
    return replace(essay, text="", problem=_TOO_LONG)


def _document_essay(source: Source) -> Essay:
    text = read_document(source, MAX_ESSAY_LENGTH + 1)
    if len(text) > MAX_ESSAY_LENGTH:
        raise ClsiError(f"{source.name} is {_TOO_LONG} for one essay.")
    return Essay(source.path.as_posix(), text, place=source.name)


def _batch_essay(source: Source) -> Essay:
    try:
        return _document_essay(source)
    except ClsiError as error:
        return Essay(source.path.as_posix(), "", place=source.name, problem=str(error).removesuffix("."))


def _folder_essays(folder: Path, encoding: str | None) -> Iterator[Essay]:
    files = files_in(folder, _ESSAY_SUFFIXES)
    if others := [file.name for file in visible_files(folder) if file.suffix.lower() not in _ESSAY_SUFFIXES]:
        logger.info(f"Not read in {folder}, being neither .txt nor .docx: {shorten(', '.join(others), 200)}")
    return (_batch_essay(Source(file, encoding)) for file in files)


class _SheetFolder:
    """Where the files that a score sheet names are: beside it, or anywhere below."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files = defaultdict(list)
        for file in visible_files(self.folder):
            if file.suffix.lower() in _ESSAY_SUFFIXES:
                files[file.name.casefold()].append(file)
                files[file.stem.casefold()].append(file)
        return files

    def find(self, name: str) -> list[Path]:
        name = name.strip().replace("\\", "/")
        path = self.folder / name
        try:
            if path.suffix.lower() in _ESSAY_SUFFIXES and path.is_file():
                return [path]
        except OSError:  # too long to be a file's name
            return []
        matches = self._by_name.get(name.rpartition("/")[2].casefold(), [])
        if "/" not in name or Path(name).is_absolute() or name[1:2] == ":":
            return matches
        return [file for file in matches if file.parent == path.parent]

    def fill(self, essay: Essay, encoding: str | None) -> Essay:
        """`essay`, whose text is a file's name, with the text of that file."""
        files = self.find(essay.text)
        if len(files) == 1:
            found = _batch_essay(Source(files[0], encoding))
            return replace(essay, text=found.text, problem=found.problem)
        cause = f"could be {' or '.join(map(str, files[:3]))}" if files else f"is not in {self.folder}"
        return replace(essay, text="", problem=f"the file {shorten(essay.text, 100)} {cause}")


def _text_column(table: Table, name: str | None) -> tuple[str, bool]:
    """The column that holds the essays, and whether it holds only the names of their files."""

    def names_files(column: str) -> bool:
        cells = table.sample(column)
        return 2 * sum(cell.lower().endswith(_ESSAY_SUFFIXES) and "\n" not in cell for cell in cells) > len(
            cells
        )

    if column := find_column(table, "text", name, required=False):
        return column, names_files(column) or (
            bool(name) and column == find_column(table, "file", None, False)
        )
    column = find_column(table, "file", required=False) or next(filter(names_files, table.header), None)
    return column or require_column(table, "text"), True


def table_essays(table: Table, columns: Columns, encoding: str | None = None) -> Iterator[Essay]:
    """An essay for each row. With no id column, a row is known by its ordinal."""
    text_column, names_files = _text_column(table, columns.text)
    id_column = find_column(table, "id", columns.id, required=False)
    prompt_column = find_column(table, "prompt", columns.prompt, required=False)
    folder = _SheetFolder(table.path.parent)
    warned, ordinal = False, 0
    for ordinal, row in enumerate(table.rows(), 1):
        name = row.cells[id_column].strip() if id_column else str(ordinal)
        if not warned and _DAMAGED_ID.fullmatch(name):
            warned = True
            logger.warning(
                f"{table.place(row)}: the id {name} has lost digits in a spreadsheet. "
                "Format the column as text, and enter the ids again."
            )
        prompt = row.cells[prompt_column].strip() if prompt_column else ""
        essay = Essay(name, row.cells[text_column], prompt or None, row.cells, table.place(row))
        yield folder.fill(essay, encoding) if names_files and essay.text.strip() else _within_limit(essay)
    if not ordinal:
        raise ClsiError(f"{table.path} has a header but no rows.")
