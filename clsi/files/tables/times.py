"""When each essay was marked, as platforms, spreadsheets and people write it."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.cells import is_error, is_placeholder, shorten
from clsi.messages import Message

_DAY = timedelta(1)
_ORIGIN = datetime(1899, 12, 30)  # day 0 of a spreadsheet
_SERIALS = (36526, 73051)  # its days from 2000 to 2099
_UNIX = (datetime(1970, 1, 1) - _ORIGIN).days
_NO_DATE = datetime(1904, 1, 1)  # fills in what a cell leaves out; a leap year
_LONGEST_SESSION = 730  # days: a reading of the dates that runs longer is not the one meant

_BLANK = re.compile(r"[-—–/\\?.]*|n/?a|nan|nat|null|none|无|無", re.I)
_NUMBER = re.compile(r"(?:第|day|session|batch)? ?(\d+(?:[.,]\d+)?) ?[天日场場批轮輪]?", re.I)
_COMPACT = re.compile(r"(20\d\d)(0[1-9]|1[012])([0-3]\d)(\d{4}|\d{6})?")
_SHORT_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)(?:[-/.](\d{4}|\d\d?))?(?![\d:])(.*)")
_CHINESE = [
    (r"\(?(?:星期|周|週)[一二三四五六日天]\)?", " "),
    (r"^(\d\d) ?年", r"20\1年"),
    (r"^(\d\d?) ?月", rf"{_NO_DATE.year}年\1月"),
    (r"(\d+) ?年 ?(\d+) ?月 ?(\d+) ?[日号號]?", r"\1-\2-\3 "),
    (r"(\d+) ?[时時点點] ?(\d+) ?分?(?:(\d+) ?秒)?", lambda match: ":".join(filter(None, match.groups()))),
    (r"(\d+) ?[时時点點]", r"\1:00"),
    (r"(?:上午|早上|凌晨) ?(\d+:[\d:]+)", r" \1 AM"),
    (r"(?:下午|晚上) ?(\d+:[\d:]+)", r" \1 PM"),
]


class Times(NamedTuple):
    values: np.ndarray  # NaN where there is none
    dated: bool  # they are then a spreadsheet's days, and otherwise the column's own numbers

    def name(self, value: float, clock: bool) -> str:
        if not self.dated:
            return f"{value:.15g}"
        moment = _ORIGIN + timedelta(seconds=round(value * _DAY.total_seconds()))
        day = f"{moment:%m-%d}" if moment.year == _NO_DATE.year else f"{moment:%Y-%m-%d}"
        if not clock:
            return day
        return f"{moment:%H:%M}" if moment.date() == _NO_DATE.date() else f"{day} {moment:%H:%M}"


def parse_times(cells: Sequence[str], places: Sequence[str]) -> Times:
    """Dates, times of day or plain numbers in order. `places` says where each cell is."""
    texts = [" ".join(unicodedata.normalize("NFKC", cell).split()).lstrip("'") for cell in cells]
    where = dict(zip(reversed(texts), reversed(places), strict=True))
    filled = [
        t for t in dict.fromkeys(texts) if not (_BLANK.fullmatch(t) or is_error(t) or is_placeholder(t))
    ]
    numbers = {
        text: float(match[1].replace(",", ".")) for text in filled if (match := _NUMBER.fullmatch(text))
    }
    dated = len(numbers) < len(filled) or all(_from_number(*pair) for pair in numbers.items())
    found = _dates(filled, numbers, where) if dated else numbers
    return Times(np.array([found.get(text, math.nan) for text in texts]), dated)


def _dates(texts: list[str], numbers: dict[str, float], where: dict[str, str]) -> dict[str, float]:
    """One order of day, month and year must fit the whole column, and only one."""
    orders = ("dmy", "mdy", "ymd") if any(map(_SHORT_DATE.fullmatch, texts)) else ("ymd",)
    readings = [
        [_from_number(text, numbers[text]) if text in numbers else _from_text(text, order) for text in texts]
        for order in orders
    ]
    whole = [_in_days([m for m in reading if m]) for reading in readings if None not in reading]
    if not whole:
        text = texts[min(readings, key=lambda reading: reading.count(None)).index(None)]
        raise ClsiError(Message("raters.no_time", place=where[text], cell=shorten(text)))
    first, *others = [days for days in whole if len(days) and np.ptp(days) <= _LONGEST_SESSION] or whole
    for other in others:
        if (differing := np.flatnonzero(other != first)).size:
            text = texts[differing[0]]
            raise ClsiError(Message("raters.ambiguous_time", place=where[text], cell=shorten(text)))
    unstated = first < (_NO_DATE.replace(year=_NO_DATE.year + 1) - _ORIGIN).days
    if 0 < unstated.sum() < len(first):  # some have no year, and cannot be put in order with the rest
        text = texts[unstated.argmax()]
        raise ClsiError(Message("raters.no_time", place=where[text], cell=shorten(text)))
    return dict(zip(texts, first.tolist(), strict=True))


def _in_days(moments: list[datetime]) -> np.ndarray:
    """By the clock of the first time zone that is named."""
    zone = next((moment.tzinfo for moment in moments if moment.tzinfo), None)
    local = (moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment for moment in moments)
    return np.array([(moment - _ORIGIN) / _DAY for moment in local])


def _from_number(text: str, number: float) -> datetime | None:
    """20260608, a spreadsheet's serial day, or Unix time in seconds or milliseconds."""
    if match := _COMPACT.fullmatch(text):
        return _from_text("{}-{}-{}T{}".format(*match.groups("0000")), "ymd")
    for days in (number, *(_UNIX + number / unit / _DAY.total_seconds() for unit in (1, 1000))):
        if _SERIALS[0] <= days < _SERIALS[1]:
            return _ORIGIN + timedelta(days)
    return None


def _from_text(text: str, order: str) -> datetime | None:
    from dateutil import parser

    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    if match := _SHORT_DATE.fullmatch(text):
        *numbers, rest = match.groups()
        given = dict(zip(order if numbers[2] else order.replace("y", ""), numbers, strict=False))
        year = given.get("y", str(_NO_DATE.year))
        if len(year) == 1 or len(given["d"]) > 2 or int(given["m"]) > 12:
            return None
        text = f"{year if len(year) == 4 else f'20{year}'}-{given['m']}-{given['d']} {rest}"
    for pattern, replacement in _CHINESE:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    try:
        return parser.parse(text, default=_NO_DATE) if re.search(r"\d", text) else None
    except (ValueError, OverflowError):
        return None
