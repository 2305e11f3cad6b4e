"""The paragraphs and tables of a web page."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from clsi.files.documents.pasted_markup import BLOCKS, UNSHOWN
from clsi.files.grids import WIDEST_SPAN, Block, Grid, Merge, running_text

_NO_TAG = r"(?i)<(?=!\[(?!if|endif)|[a-z][-a-z0-9:_]*+[^\s/>])"
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCK_TAGS = frozenset(BLOCKS.split("|"))
_UNSHOWN_TAGS = frozenset(UNSHOWN.split("|"))
_VOID_TAGS = frozenset({"br", "hr", "img", "meta", "link", "col", "wbr", "input"})


def page_blocks(page: str) -> list[Block]:
    parser = _Parser()
    parser.feed(re.sub(_NO_TAG, "&lt;", page))
    parser.close()
    return parser.finish()


@dataclass
class _OpenTable:
    around: list[Block]
    grid: Grid = field(default_factory=Grid)
    spanning: list[Merge] = field(default_factory=list)  # the cells that reach down into this row
    cell: int | None = None  # the column of the one that is open


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[Block] = []  # of the page, or of the open cell
        self._pieces: list[str] = []
        self._tables: list[_OpenTable] = []
        self._unshown: list[str] = []  # the tag that hides, once for each time that it is open

    def finish(self) -> list[Block]:
        while self._tables:
            self._end_table()
        self._end_paragraph()
        return self._blocks

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        hidden = "hidden" in attributes or bool(_HIDDEN_STYLE.search(attributes.get("style", "")))
        if self._unshown:
            self._unshown += [tag] if tag == self._unshown[0] else []
        elif tag == "table":
            self._end_paragraph()
            self._tables.append(_OpenTable(self._blocks))
            self._blocks = []
        elif tag == "tr" and self._tables:
            self._start_row(hidden)
        elif tag in ("td", "th") and self._tables:
            self._start_cell(attributes)
        elif (hidden or tag in _UNSHOWN_TAGS) and tag not in _VOID_TAGS:
            self._unshown.append(tag)
        elif tag in _BLOCK_TAGS:
            self._end_paragraph()

    def handle_endtag(self, tag: str) -> None:
        if self._unshown:
            if tag == self._unshown[0] or (tag == "ruby" and self._unshown[0] in ("rt", "rp")):
                self._unshown.pop()
        elif tag == "table" and self._tables:
            self._end_table()
        elif tag in _BLOCK_TAGS:
            self._end_paragraph()

    def handle_data(self, data: str) -> None:
        if not self._unshown:
            self._pieces.append(data)

    def _end_paragraph(self) -> None:
        """A line end in the source is kept, since an essay that is wrapped in one tag has no other breaks."""
        lines = (
            line.strip(" \t") for line in re.split("[\r\n]+", "".join(self._pieces).replace("\xa0", " "))
        )
        self._blocks += [line for line in lines if line.strip()]
        self._pieces = []

    def _end_cell(self) -> None:
        table = self._tables[-1]
        self._end_paragraph()
        if table.cell is None:
            table.around += self._blocks
        else:
            table.grid.rows[-1][table.cell] = running_text(self._blocks)
        self._blocks, table.cell = [], None

    def _start_row(self, hidden: bool = False) -> None:
        self._end_cell()
        table = self._tables[-1]
        table.spanning = [merge for merge in table.spanning if merge.bottom >= len(table.grid.rows)]
        table.grid.rows.append([])
        if hidden:
            table.grid.hidden.append(len(table.grid.rows))

    def _start_cell(self, attributes: dict[str, str]) -> None:
        table = self._tables[-1]
        if not table.grid.rows:
            self._start_row()
        self._end_cell()
        row, top = table.grid.rows[-1], len(table.grid.rows) - 1
        while any(merge.left <= len(row) <= merge.right for merge in table.spanning):
            row.append("")
        height, width = (
            max(1, int(span)) if re.fullmatch(r"\d{1,5}", span := attributes.get(name, "")) else 1
            for name in ("rowspan", "colspan")
        )
        table.cell = len(row)
        row += [""] * min(width, WIDEST_SPAN)
        if height * width > 1:
            table.spanning.append(Merge(top, table.cell, top + height - 1, len(row) - 1))
            table.grid.merges.append(table.spanning[-1])

    def _end_table(self) -> None:
        self._end_cell()
        table = self._tables.pop()
        self._blocks = [*table.around, table.grid]
