"""Which column holds the essays: by its heading, or else by being the only one with long text."""

import re
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.cells import is_link, is_number, is_placeholder, shorten
from clsi.files.documents.pasted_markup import plain_text
from clsi.files.documents.reading import ESSAY_SUFFIXES
from clsi.files.headings import TITLE_HEADINGS, heading_key, is_heading
from clsi.files.tables.columns import ambiguous, find_column, holds_numbers, require_column, usual_columns
from clsi.files.tables.reading import LONG_TEXT, Table
from clsi.messages import Message

_MAY_HOLD_TITLES = frozenset({"作文", "习作", "学生作文", "文章", "essay", "composition"})
_SOMEONE_ELSES = (  # long text that is not the pupil's
    "^.{0,4}(?:评语|点评|评价|批语|批注|反馈|建议|意见|[备備][注註]|[说說]明|要求|材料|题干|题目|问题|试题|解析|范文|地址)$"
    "|^(?:参考|标准|正确)答案$|^[a-z]{0,10}(?:comment|feedback|note|remark|prompt|question|reference|rubric|agent)s?$"
    "|^(?:ua|modelanswer|referenceanswer|deductions|扣分项)$"
)
_OF_AN_ESSAY = "(?i)作文|[习習]作|第?[1一][页頁]|essay"  # in the heading of a column of pictures
_TITLE = r"《[^《》]+》|[^\W\da-zA-Z_]{4,20}"


class TextColumn(NamedTuple):
    """`notice` tells of a choice that the heading alone would not have made."""

    name: str
    names_files: bool = False
    notice: Message | None = None


def find_text_column(table: Table, name: str | None) -> TextColumn:
    if name is not None:
        column = require_column(table, "text", name)
        return TextColumn(column, _names_files(table, column) or [column] == usual_columns(table, "file"))
    usual = usual_columns(table, "text")
    fitting = [column for column in usual if not _holds_titles(table, column)]
    if len(fitting) > 1:
        raise ambiguous(table, "text", fitting)
    if fitting and not (holds_marks(table, fitting[0]) and _long_columns(table)):
        return TextColumn(fitting[0], _names_files(table, fitting[0]))
    long = _long_columns(table)
    if not (usual and long) and (listing := find_column(table, "file", required=False)):
        return TextColumn(listing, names_files=True)
    if len(long) > 1:
        raise ambiguous(table, "text", long)
    if long:
        return TextColumn(
            long[0], notice=Message("columns.only_long", path=str(table.path), column=shorten(long[0]))
        )
    if files := [column for column in table.header if _names_files(table, column)]:
        return TextColumn(files[0], names_files=True)
    pictured = [name for name in table.header if re.search(_OF_AN_ESSAY, name) and table.has_pictures(name)]
    if len(pictured) > 1:
        raise ambiguous(table, "text", pictured)
    if pictured:
        return TextColumn(pictured[0])
    if usual:
        raise ClsiError(Message("columns.titles", path=str(table.path), column=usual[0]))
    return TextColumn(require_column(table, "text"))


def holds_long_text(table: Table, column: str) -> bool:
    texts = _texts(table, column)
    return bool(texts and np.median(list(map(len, texts))) > LONG_TEXT)


def _texts(table: Table, column: str) -> list[str]:
    texts = map(plain_text, table.sample(column))
    return [text for text in texts if text and not is_placeholder(text) and not is_link(text)]


def _names_files(table: Table, column: str) -> bool:
    cells = table.sample(column)
    return 2 * sum(cell.lower().endswith(ESSAY_SUFFIXES) and "\n" not in cell for cell in cells) > len(cells)


def _long_columns(table: Table) -> list[str]:
    """A table with no header has none: its first essay would be lost as the heading."""
    if not any(map(is_heading, table.header)) and any(
        len(h) > LONG_TEXT or is_number(h) for h in table.header
    ):
        return []
    own = [
        name
        for name in table.header
        if not re.search(_SOMEONE_ELSES, key := heading_key(name)) and key not in TITLE_HEADINGS
    ]
    long = [name for name in own if holds_long_text(table, name) and not _names_files(table, name)]
    return [name for name in long if len(set(table.sample(name))) > 1] or long


def holds_marks(table: Table, column: str) -> bool:
    """Numbers under 内容 or 作文 are marks. Under 答案 they are answers."""
    return heading_key(column) in {"内容", "content", *_MAY_HOLD_TITLES} and holds_numbers(table, column)


def _holds_titles(table: Table, column: str) -> bool:
    texts = _texts(table, column)
    if heading_key(column) not in _MAY_HOLD_TITLES or _names_files(table, column):
        return False
    if any(len(text) > LONG_TEXT for text in texts) or 2 * sum("。" in text for text in texts) > len(texts):
        return False
    return bool(_long_columns(table)) or (
        len(texts) > 2 and all(re.fullmatch(_TITLE, text) for text in texts)
    )
