"""Quotations: sayings and verse, as against what somebody in the story says."""

import functools
import re
from collections.abc import Iterator
from operator import ne
from pathlib import Path

from clsi.feedback.prose import Prose

_QUOTED = re.compile('"([^"]{6,60})"')
_SAYING = (
    "(?:俗话|俗语|常言|古人|古语|老话|谚语|先人|前人|孔子|孟子|老子|荀子|庄子|子)(?:曾经?|有|常)?(?:说得好|说过|[说道云曰言])"
    "|(?:名言|格言|古话|老话|俗语|谚语|古训|诗句?|有句话|有言)(?:说得好|说过|叫做?|[说道云曰是])?|所谓"
    "|》[中里]?(?:曾经?)?(?:写道|写过|说过|[说云曰])"
)
_CITED = re.compile(f"(?:{_SAYING})[：，]?$")
_SAID = re.compile(
    "([^，。；：！？]{2,12}?)(?:曾经?(?:说过|写道|写过|[说言云])|说过|所[说言]的?)(?:一句话)?[：，]?$"
)
_AT_HOME = re.compile(
    "[我你您他她它咱爸妈爷奶哥姐弟妹叔姨舅]|[父母]亲|老师|同[学桌]|朋友|外[公婆]|教练|班主任|[没不未]"
)
_LINE = re.compile("[一-鿿]+")
_LOOK_BACK = 20


def quotations(prose: Prose) -> Iterator[tuple[int, int, float]]:
    """The start and end of the words within each pair of marks, and a merit."""
    text, place = prose.text, 0
    while quoted := _QUOTED.search(text, place):
        start, end = quoted.span(1)
        place = end  # the marks have no direction here, so the next may open a quotation
        opening, closing = (prose.given[prose.offsets[mark]] for mark in (start - 1, end))
        if opening in "”」" or closing in "“「":
            continue
        before = text[max(start - 1 - _LOOK_BACK, 0) : start - 1]
        lines = _LINE.findall(quoted[1])
        if lines and _known_lines().issuperset(lines):
            yield start, end, 1.5
        elif (_CITED.search(before) or _is_attributed(before)) and not any(map(_is_misquoted, lines)):
            yield start, end, 0.5


@functools.cache
def _known_lines() -> frozenset[str]:
    return frozenset((Path(__file__).with_name("data") / "sayings.txt").read_text("utf-8").split())


def _is_misquoted(line: str) -> bool:
    """Whether it is a known line but for a character, or for two of a long one."""
    return line not in _known_lines() and any(
        sum(map(ne, line, known)) <= len(line) // 3.5 for known in _by_length(len(line))
    )


@functools.cache
def _by_length(length: int) -> list[str]:
    return [line for line in _known_lines() if len(line) == length]


def _is_attributed(before: str) -> bool:
    said = _SAID.search(before) if "说" in before or "曾" in before or "所" in before else None
    return bool(said and not _AT_HOME.search(said[0]))
