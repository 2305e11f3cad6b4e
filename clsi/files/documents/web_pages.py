"""The paragraphs and tables of a web page."""

import re
from dataclasses import dataclass, field

from clsi.files.grids import WIDEST_SPAN, Block, Grid, Merge, running_text

BLOCKS = (
    "p|div|br|hr|li|ul|ol|dl|dt|dd|h1|h2|h3|h4|h5|h6|"
    "section|article|header|footer|blockquote|pre|center|caption|body|figure|figcaption|main|aside"
)
UNSHOWN = "style|script|title|xml|rt|rp|del"
_NO_TAG = r"(?i)<(?=!\[(?!if|endif)|[a-z][-a-z0-9:_]*+[^\s/>])"
# lxml drops an end tag that closes nothing, and ends a table at a stray end of the page.
_BREAKING_END = r"(?i)(?=</(?:p|br|div)>)|</(?:body|html)>"
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCK_TAGS = frozenset(BLOCKS.split("|"))
_UNSHOWN_TAGS = frozenset(UNSHOWN.split("|"))


def page_blocks(page: str) -> list[Block]:
    import lxml.html

    page = re.sub(_BREAKING_END, "<br>", re.sub(_NO_TAG, "&lt;", page))
    parser = lxml.html.HTMLParser(target=_Blocks(), encoding="utf-8", huge_tree=True)
    return lxml.etree.fromstring(f"{page} ".encode(errors="replace"), parser)


@dataclass
class _OpenTable:
    around: list[Block]
    grid: Grid = field(default_factory=Grid)
    spanning: list[Merge] = field(default_factory=list)  # the cells that reach down into this row
    cell: int | None = None  # the column of the one that is open


class _Blocks:
    """It takes lxml's events. A tree would lose what lies under many unclosed tags, or after `</html>`."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []  # of the page, or of the open cell
        self._pieces: list[str] = []
        self._tables: list[_OpenTable] = []
        self._unshown = 0  # how deep in an element that is not shown

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        hidden = "hidden" in attributes or bool(_HIDDEN_STYLE.search(attributes.get("style", "")))
        if self._unshown:
            self._unshown += 1
        elif tag == "table":
            self._end_paragraph()
            self._tables.append(_OpenTable(self._blocks))
            self._blocks = []
        elif tag == "tr" and self._tables:
            self._start_row(hidden)
        elif tag in ("td", "th") and self._tables:
            self._start_cell(attributes)
        elif hidden or tag in _UNSHOWN_TAGS:
            self._unshown = 1
        elif tag in _BLOCK_TAGS:
            self._end_paragraph()

    def end(self, tag: str) -> None:
        if self._unshown:
            self._unshown -= 1
        elif tag == "table":
            self._end_table()
        elif tag in _BLOCK_TAGS:
            self._end_paragraph()

    def data(self, text: str) -> None:
        if not self._unshown:
            self._pieces.append(text)

    def close(self) -> list[Block]:
        self._end_paragraph()
        return self._blocks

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
