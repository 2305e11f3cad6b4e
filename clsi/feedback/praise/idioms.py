"""Idioms, from a list of those worth praising. jieba's would not do: it has 每天晚上 and 兴高彩烈."""

import functools
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from clsi.feedback.prose import Prose
from clsi.text.characters import as_text, code_points

LENGTH = 4
_MOST = 3  # in a sentence
# A manner or a feeling is somebody's: it follows a person, an adverb or a pause, or goes on with 地.
_BEFORE_PERSONAL = "我你他她们人妈爸爷奶师亲家里中得地都也就便又还却才正在已经是禁时加分些去来着，。；！？、"
# After these, an idiom describes nothing that the essay shows, and is often misused.
_CAUSING = ("令人", "使人", "使人们", "让人们")


@functools.cache
def subjects() -> dict[str, str]:
    """What each idiom describes: a scene, a manner, a feeling, a character, or something other."""
    table = tomllib.loads((Path(__file__).with_name("data") / "idioms.toml").read_text("utf-8"))
    return {idiom: subject for subject, idioms in table.items() for idiom in idioms.split()}


def in_use(prose: Prose, starts: list[int]) -> Iterator[tuple[int, int, float]]:
    """Those at work in a sentence: not heaped up, repeated, set by the title, or in quotation marks."""
    text, sentences = prose.text, list(map(prose.sentence, starts))
    for start, (first, last) in zip(starts, sentences, strict=True):
        idiom, count = text[start : start + LENGTH], sentences.count((first, last))
        quoted = text.count('"', first, start) % 2 and text.find('"', start, last + 1) >= 0
        named = text[start - 1 : start] in ("《", "'", "像") or quoted or idiom in prose.title
        heaped = count > _MOST or last - first < 2 * LENGTH * count
        if not named and not heaped and _fits(text, start) and text.count(idiom) == 1:
            yield start, start + LENGTH, 0.3 * (subjects()[idiom] != "other")


def _fits(text: str, start: int) -> bool:
    """Whether the idiom at this place stands where one of its subject can."""
    end = start + LENGTH
    before = text[max(start - 3, 0) : start]
    if before.endswith(_CAUSING):
        return False
    if subjects()[text[start:end]] not in ("manner", "feeling"):
        return True
    if text.startswith("地", end):
        return True
    return not before or (before[-1] in _BEFORE_PERSONAL and "被" not in before)


def _slots(chars: np.ndarray) -> np.ndarray:
    return (chars[:-3] * 961 + chars[1:-2] * 31 + chars[3:] * 7919) & 0x3FFFF


@functools.cache
def _taken_slots() -> np.ndarray:
    taken = np.zeros(0x40000, bool)
    taken[_slots(code_points("".join(subjects())))[::LENGTH]] = True
    return taken


def idiom_starts(chars: np.ndarray) -> list[int]:
    if len(chars) < LENGTH:
        return []
    text, known = as_text(chars), subjects()
    likely = np.flatnonzero(_taken_slots().take(_slots(chars))).tolist()
    return [start for start in likely if text[start : start + LENGTH] in known]
