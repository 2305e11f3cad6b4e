"""Columns that are headed like the essay's mark, and cannot be taken for it unless the user names them."""

import re
from statistics import median

from clsi.files.cells import is_number
from clsi.files.headings import HEADINGS, SUBMITTED_HEADINGS, asked_key, fold, heading_key
from clsi.files.tables.reading import LONG_TEXT, Table
from clsi.messages import Message

_SUBJECT = (
    "语文|[国國中英]文|[国國英外]语|数学|物理|化学|生物|[历歷]史|地理|政治|道法|道德与法治|科学|体育|自然|社[会會]|常[识識]"
    "|[文理][综綜]|语数|[全各三]科|math(?:s|ematics)?|chinese|english|science|physics|chemistry|biology|history"
)
_SECTION = (  # of a paper in which the essay is one part
    "[选選][择擇]题?|客[观觀]题?|主[观觀]题|填空题?|默写|基[础礎](?:知识|题)?|[积積]累(?:与?运用)?|文言文|古诗文|[听聽]力|口语"
    "|作文|写作|习作|writing|essay"
    r"|(?:[现現]代文|名著|文言文)?[阅閱][读讀](?:理解)?|listening|reading|speaking|第?[一二三四五六七八九\d]+大?题"
)
_ANOTHER_MARK = re.compile(f"(?:{_SUBJECT}|{_SECTION}|[语数英外])(?:成绩|得?分数?|score|mark)?")
_TOTALS = frozenset({"总分", "总成绩", "total", "totalscore", "overall"})
_MAY_BE_FIXED = _TOTALS | {"grade", "points", "分值"}  # the full mark, or the school year
_SCORES = frozenset().union(*HEADINGS["score"])


def is_total(heading: str) -> bool:
    return heading_key(heading) in _TOTALS


def doubtful_marks(table: Table) -> dict[str, Message]:
    """Each such column, and why it is in doubt."""
    headed = [
        name
        for name in table.header
        if _SCORES & {heading_key(name), asked_key(name), heading_key(table.groups.get(name, ""))}
    ]
    return {name: why for name in headed if table.sample(name) and (why := _doubt(table, name))}


def _doubt(table: Table, column: str) -> Message | None:
    heading = fold(table.groups.get(column, "") + column)
    if not re.search("作文|习作|写作|essay", heading):
        if subject := re.search(_SUBJECT, heading):
            return Message("own_marks.of_a_subject", subject=subject[0])
        if parts := _other_marks(table, column):
            return Message("own_marks.of_several", columns=parts)
        if _is_a_forms_own(table, column):
            return Message("own_marks.of_a_form")
    first = table.sample(column)[0]
    is_zero = bool(re.fullmatch(r"0(?:\.0+)?分?", first))
    if is_zero or (heading_key(column) in _MAY_BE_FIXED and len(table.sample(column)) > 2):
        cells = (cell for row in table.rows() if (cell := row.cells.get(column, "").strip()))
        if all(cell == first for cell in cells):
            return Message("own_marks.constant", mark=first)
    return None


def _other_marks(table: Table, column: str) -> list[str]:
    """The subjects or sections that it may sum up. A mark that is smaller than any of them is no sum."""
    parts = [
        name
        for name in table.header
        if name != column
        and any(_ANOTHER_MARK.fullmatch(heading_key(one)) for one in (name, table.groups.get(name, "")))
        and _figures(table, name)
    ]
    if not parts or is_total(column):
        return parts
    own, least = _figures(table, column), min(median(_figures(table, name)) for name in parts)
    return parts if len(parts) > 1 and (not own or median(own) >= least) else []


def _figures(table: Table, column: str) -> list[float]:
    return [float(cell) for cell in table.sample(column) if re.fullmatch(r"\d+(?:\.\d+)?", cell)]


def _is_a_forms_own(table: Table, column: str) -> bool:
    """An online form puts its automatic score before the answers. A teacher adds hers after them."""
    if SUBMITTED_HEADINGS.isdisjoint(map(heading_key, table.header)):
        return False
    later = table.header[table.header.index(column) + 1 :]
    before_essays = any(len(cell) > LONG_TEXT for name in later for cell in table.sample(name))
    out_of = all(re.fullmatch(r"[\d.]+ / \d+", cell) for cell in table.sample(column))  # Google's
    return before_essays and (out_of or (is_total(column) and all(map(is_number, table.sample(column)))))
