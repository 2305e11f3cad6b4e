"""Marks as teachers type them: numbers, grades, and words for a missing essay."""

import logging
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.cells import is_error, is_placeholder, shorten
from clsi.files.headings import fold
from clsi.messages import Message

logger = logging.getLogger(__name__)

LARGEST_MARK = 1e6

_LADDERS = [
    ladder.split()
    for ladder in (
        "e d c b a",
        "f d c b a",
        "f e d c b a",
        "差 中 良 优",
        "不及格 及格 良好 优秀",
        "不及格 及格 中等 良好 优秀",
        "不及格 及格 良 优",
        "不及格 及格 中 良 优",
        "差 及格 中 良 优",
        "不合格 合格 良好 优秀",
        "不合格 合格 良 优",
        "丁 丙 乙 甲",
        "六类文 五类文 四类文 三类文 二类文 一类文",
        "六等 五等 四等 三等 二等 一等",
    )
]
_NO_MARK = re.compile(
    r"[-—–/\\?.*×]*|缺|缺[考交席卷]|未[交考评批]|[请病事]假|[免弃缓]考|作弊|违纪|无|空白?|无成绩"
    r"|abs(ent)?|missing|#?n/?a|nan|null|none"
)
_BAND = re.compile(r"第?([一二三四五六1-6])([类等])(?:作?文|卷)?\(?([上中下+-]?)\)?")  # 二类上 is 二类文+
_NUMERALS = str.maketrans("123456", "一二三四五六")
_NUMBER = re.compile(r"'?([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]\d+)?)(?:分|points?|pts?)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_LIKE_A_NUMBER = re.compile(r"\d|^[零〇一二两三四五六七八九十百点半满滿]+分?$|^[oil]+$")


class Marks(NamedTuple):
    """`values` has NaN where there is no mark. `grades`, worst first, count 1, 2, ...; numbers have none."""

    values: np.ndarray
    grades: tuple[str, ...] = ()


def parse_marks(
    cells: Iterable[str], grades: Sequence[str] | None = None, places: Sequence[str] | None = None
) -> Marks:
    """One column of marks. `places` says where each cell is, for the message about one that is no mark."""
    cells = list(cells)
    keys = {cell: _key(cell) for cell in dict.fromkeys(cells)}

    def about(cell: str) -> str:
        index = cells.index(cell)
        place = places[index] if places else Message("marks.ordinal", number=index + 1)
        return Message("marks.cell", place=place, cell=shorten(cell))

    given = set(map(_key, grades or ()))
    marks = {cell: key for cell, key in keys.items() if key in given or not _is_no_mark(cell, key)}
    if percent := next((cell for cell, key in marks.items() if key.endswith("%") and key not in given), None):
        raise ClsiError(Message("marks.percentage", mark=about(percent)))
    numbers = {cell for cell, key in marks.items() if _NUMBER.fullmatch(key)}
    words = marks.keys() - numbers
    mostly_words = sum(cell in words for cell in cells) > sum(cell in numbers for cell in cells)
    if mostly_words or given.intersection(marks.values()):
        order = tuple(grades) if grades else _known_order(marks, about)
        values = _rank_grades(marks, order, about)
    else:
        order, values = (), _read_numbers(marks, about)
    return Marks(np.array([values.get(cell, math.nan) for cell in cells], dtype=float), order)


def why_no_mark(cell: str) -> Message:
    """What stands in a cell that has no mark, and is not blank."""
    key = "formula" if cell.lstrip().startswith("=") else "error" if is_error(cell) else "word"
    return Message(f"marks.{key}", cell=shorten(cell))


def parse_grades(text: str) -> tuple[str, ...]:
    """The value of `--grades`: names between commas, worst first."""
    grades = tuple(grade.strip() for grade in re.split("[,，、;；<]", text) if grade.strip())
    keys = list(map(_key, grades))
    if len(grades) < 2 or len(set(keys)) < len(keys):
        raise ClsiError(Message("marks.too_few_grades"))
    ladder = _ladder(keys) or []
    if ladder and keys == sorted(keys, key=lambda key: _height(key, ladder), reverse=True):
        logger.warning(Message("marks.backwards", worst=grades[0], reversed=",".join(reversed(grades))))
    return grades


def _is_no_mark(cell: str, key: str) -> bool:
    return bool(_NO_MARK.fullmatch(key)) or key.startswith("=") or is_error(cell) or is_placeholder(cell)


def _key(cell: str) -> str:
    """A space between digits is kept, so that `8 5` is not taken for 85."""
    cell = re.sub(r"(?<=\d)\s+(?=\d)", "_", cell)
    cell = re.sub(r"(?<=\d)(?=[¼-¾²³¹])", "_", cell)
    key = fold(re.sub(r"(?<=\d)[。．](?=\d)", ".", cell)).replace("−", "-")
    if band := _BAND.fullmatch(key):
        rank, kind = band[1].translate(_NUMERALS), "类文" if band[2] == "类" else "等"
        return rank + kind + {"上": "+", "下": "-", "中": ""}.get(band[3], band[3])
    return key


def _read_numbers(marks: dict[str, str], about: Callable[[str], str]) -> dict[str, float]:
    numbers = {cell: match[1] for cell, key in marks.items() if (match := _NUMBER.fullmatch(key))}
    decimal_commas = any(
        "," in number and not _MAYBE_THOUSANDS.fullmatch(number) for number in numbers.values()
    )
    values = {}
    for cell, key in marks.items():
        if cell in numbers:
            if _MAYBE_THOUSANDS.fullmatch(numbers[cell]) and not decimal_commas:
                raise ClsiError(Message("marks.ambiguous", mark=about(cell)))
            values[cell] = float(numbers[cell].replace(",", "."))
            if abs(values[cell]) > LARGEST_MARK:
                raise ClsiError(Message("marks.too_large", mark=about(cell)))
        elif _LIKE_A_NUMBER.search(key) or _ladder([key]):
            raise ClsiError(Message("marks.not_a_number", mark=about(cell)))
    return values


def _ladder(keys: Iterable[str]) -> list[str] | None:
    """The known order that has all these grades, each with or without a plus or a minus."""
    stems = set(map(_stem, keys))
    return next((ladder for ladder in _LADDERS if stems.issubset(ladder)), None)


def _stem(key: str) -> str:
    return key.rstrip("+-")


def _height(key: str, ladder: list[str]) -> tuple[int, int]:
    return ladder.index(_stem(key)), key.count("+") - key.count("-")


def _known_order(marks: dict[str, str], about: Callable[[str], str]) -> tuple[str, ...]:
    """The grades in use, with any plain grade that lies between them."""
    ladder = _ladder(marks.values())
    if ladder is None:
        nearest = max(_LADDERS, key=lambda ladder: sum(_stem(key) in ladder for key in marks.values()))
        stranger = next(cell for cell, key in marks.items() if _stem(key) not in nearest)
        raise ClsiError(
            Message("marks.unknown_grade", mark=about(stranger), found=shorten(", ".join(marks), 80))
        )
    names = {key: "".join(unicodedata.normalize("NFKC", cell).upper().split()) for cell, key in marks.items()}
    rungs = {ladder.index(_stem(key)) for key in names}
    names |= {ladder[rung]: ladder[rung].upper() for rung in set(range(min(rungs), max(rungs))) - rungs}
    return tuple(names[key] for key in sorted(names, key=lambda key: _height(key, ladder)))


def _rank_grades(
    marks: dict[str, str], order: Sequence[str], about: Callable[[str], str]
) -> dict[str, float]:
    ranks = {_key(grade): float(rank) for rank, grade in enumerate(order, 1)}
    for cell, key in marks.items():
        if key not in ranks:
            raise ClsiError(Message("marks.not_a_grade", mark=about(cell), grades=list(order)))
    return {cell: ranks[key] for cell, key in marks.items()}
