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
    "|(?:名言|格言|古话|老话|俗语|谚语|古训|诗句?|有句话|有言|台词|歌词)(?:说得好|说过|叫做?|[说道云曰是])?|所谓"
    "|》[中里]?(?:曾经?)?(?:写道|写过|说过|[说云曰])"
)
_CITED = re.compile(f"(?:{_SAYING})$")
_SAID = re.compile("(?:曾经?(?:说过|写道|写过|[说言云])|说过|所[说言]的?|·.{1,6}说)(?:一句话)?$")
_PAUSE = re.compile("[，。；：！？]")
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
        elif _is_attributed(before) and not _is_garbled(lines):
            yield start, end, 0.5


@functools.cache
def _known_lines() -> frozenset[str]:
    return frozenset((Path(__file__).with_name("data") / "sayings.txt").read_text("utf-8").split())


def _is_garbled(lines: list[str]) -> bool:
    """Whether a line is misquoted, or is the unknown half of a known couplet."""
    half_known = len(lines) == 2 and len(lines[0]) == len(lines[1]) and not _known_lines().isdisjoint(lines)
    return half_known or any(map(_is_misquoted, lines))


def _is_misquoted(line: str) -> bool:
    """Whether it is a known line but for a character, or for two of a long one."""
    pairs = _by_pair()
    near = (known for at in (0, 2, 4) for known in pairs.get((len(line), at, line[at : at + 2]), ()))
    return line not in _known_lines() and any(sum(map(ne, line, known)) <= len(line) // 3.5 for known in near)


@functools.cache
def _by_pair() -> dict[tuple[int, int, str], list[str]]:
    """The known lines by their length and a pair of their characters. A near miss keeps one such pair."""
    lines: dict[tuple[int, int, str], list[str]] = {}
    for line in _known_lines():
        for at in range(0, min(len(line) - 1, 6), 2):
            lines.setdefault((len(line), at, line[at : at + 2]), []).append(line)
    return lines


def _is_attributed(before: str) -> bool:
    """Whether the clause before the marks names a saying, or a speaker who is not of the writer's circle."""
    lead = _PAUSE.split(before[:-1] if before.endswith(("：", "，")) else before)[-1]
    return bool(
        lead and (_CITED.search(lead[-8:]) or (_SAID.search(lead, 2) and not _AT_HOME.search(lead[-15:])))
    )
