"""Rows that sum up the others, such as 合计 and 平均分."""

import re
from collections import defaultdict
from functools import cached_property

from clsi.files.cells import is_error, is_number
from clsi.files.headings import HEADINGS, asked_key, heading_key
from clsi.files.tables.columns import usual_columns
from clsi.files.tables.reading import LONG_TEXT, Row, Table
from clsi.files.tables.text_column import holds_long_text

_LONGEST_LABEL = 24
_LABEL = (
    r"(?:全[班校体级]|本班|班级|年级|总体?|各题|.{0,5}[班组校]|class|grand|overall|sub)?"
    r"(?:[合总小共累]计|总[分和数]|求和|汇总|统计|平均(?:[分值数]|分数|成绩|得分)?|均[分值]|最[高低大小][分值]?|中位数|众数"
    r"|标准差|方差|满分|(?:[不及合]{1,2}格|优秀|良好|得分)率|(?:参考|实考|应考|缺考|不?及格|优秀)?人数"
    r"|(?:total|sum|average|avg|mean|median|maximum|minimum|highest|lowest)(?:score|mark)?s?|stdev|standarddeviation)"
    r"(?:\d+[人篇份]?)?"
)
_LABEL_OR_NAME = frozenset({"max", "min", "sd", "std", "count"})  # a label only below another
_IDS = frozenset().union(*HEADINGS["id"])
_FIGURE = re.compile(r"-?\d+(?:\.(\d+))?")


class Summaries:
    """Tells whether a row is a summary, given the rows in order. 平均值 may also be a pupil's answer."""

    def __init__(self, table: Table, text_column: str | None, id_column: str | None) -> None:
        self._table, self._text, self._id = table, text_column, id_column
        named = [name for name in table.header if name == id_column or asked_key(name) in _IDS]
        taken = {text_column, *usual_columns(table, "score"), *usual_columns(table, "prompt")}
        self._naming = set(named or table.header[:1]) - taken
        self._after_one = False

    def __call__(self, row: Row) -> bool:
        short = len(row.cells.get(self._text or "", "")) <= LONG_TEXT
        self._after_one = short and (self._is_labelled(row) or self._is_computed(row))
        return self._after_one

    def _is_labelled(self, row: Row) -> bool:
        labels = {name for name, cell in row.cells.items() if self._is_label(cell)}
        if not labels:
            return False
        text = row.cells[self._text].strip(" -—/") if self._text else ""
        if (
            text
            and self._text not in labels
            and not (is_number(text) or is_error(text) or text.startswith("="))
        ):
            return False
        if labels & self._naming or (self._id and not row.cells[self._id].strip()):
            return True
        return bool(self._text) and self._holds_essays and (self._text in labels or not text)

    def _is_label(self, cell: str) -> bool:
        if not 1 < len(cell) <= _LONGEST_LABEL or cell.isdigit():
            return False
        key = heading_key(cell)
        return bool(re.fullmatch(_LABEL, key)) or (self._after_one and key in _LABEL_OR_NAME)

    @cached_property
    def _holds_essays(self) -> bool:
        return holds_long_text(self._table, str(self._text))

    def _is_computed(self, row: Row) -> bool:
        """A row with no id and no label, in which each number is the sum or the mean of its column."""
        if not self._id or row.cells[self._id].strip():
            return False
        figures = {name: _FIGURE.fullmatch(cell.strip()) for name, cell in row.cells.items() if cell.strip()}
        return all(figure and self._sums_up(name, figure) for name, figure in figures.items())

    def _sums_up(self, column: str, figure: re.Match[str]) -> bool:
        total, count = self._totals[column]
        value, decimals = float(figure[0]), len(figure[1] or "")
        if count < 3:
            return False
        return abs(value - total) < 1e-6 or (
            decimals > 0 and abs(value - total / count) <= 0.5 / 10**decimals
        )

    @cached_property
    def _totals(self) -> dict[str, tuple[float, int]]:
        totals: dict[str, tuple[float, int]] = defaultdict(lambda: (0.0, 0))
        for row in self._table.rows():
            if row.cells[str(self._id)].strip() and not self._is_labelled(row):
                for name, cell in row.cells.items():
                    if _FIGURE.fullmatch(cell.strip()):
                        totals[name] = (totals[name][0] + float(cell), totals[name][1] + 1)
        return totals
