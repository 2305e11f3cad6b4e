"""Similes: a linear model tells 月亮像小船 from 他像爸爸. `training/similes/train.py` fits it."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import add
from pathlib import Path

from clsi.feedback.prose import Prose, is_clear

WEIGHTS = Path(__file__).with_name("data") / "similes.json"
SURE = 1.4  # the margin from which nine in ten are similes, in cross-validation
REACH = 60  # characters that are read on each side of 像

# The model has met only 像. These stand in its place, and have more to prove.
_OTHER_MARKER = 1.0
_MARKER = re.compile(
    "[像仿宛犹恰好如似](?:(?<=像)|(?<=仿)佛(?=就?是|一|[^，。；：！？]{1,14}(?:般|一样|似的))"
    "|(?<=[宛犹恰])[如若似]|(?<=好)[似比]|(?<=如)同"
    "|(?<=[如似])(?<![比例假不正譬看类相]如)(?<![看类相]似)(?![果此何今乎的])(?=[^，。；：！？]{1,14}(?:般|一样)))"
)
_PICTURE = re.compile(
    "(?<=[雕塑佛画肖录影图头偶摄神铜石蜡想])像(?!一[^下尊座幅]|[^，。]{1,14}(?:般|一样|似的))|像[素章]"
)
_PAUSE = re.compile("[，。；：！？]")
_COMMA = re.compile("，")
_BREAK = re.compile('[。；：！？…]|(?<=[，说道])"|"(?=.*[。！？…]"$)')
_CLOSER = re.compile("一样|一般|似的|般|那样|那么|这样|$")
_BRIEF = 30  # characters; of a longer sentence, only the clauses around the simile are praised
_TENOR = 3  # characters; with no more before 像, what is compared is in the clause before


def features(before: str, after: str) -> dict[str, Sequence[str]]:
    """The strings that are weighed, by their role, for what stands on each side of 像."""
    before, after = before[-REACH:], after[:REACH]
    sentence = f"^{before}像{after}$"
    left, right = _PAUSE.split(before.rstrip("，"))[-1], _PAUSE.split(after, 1)[0]
    closer = _CLOSER.search(right)
    assert closer
    vehicle, echoed = right[: closer.start()], set(before)
    return {
        "sentence": _grams(sentence),
        "left": _grams(left),
        "right": _grams(right + "$"),
        "before": [before[-1:], before[-2:], before[-3:]],
        "after": [after[:1], after[:2], after[:3]],
        "around": [before[-1:] + "像" + after[:1]],
        "vehicle": vehicle,
        "head": [vehicle[-1:], vehicle[-2:]],
        "head_characters": vehicle[-2:],
        "shape": [
            f"closer {closer[0]}",
            f"vehicle {min(len(vehicle), 12)} {bool(closer[0])}",
            f"sentence {min(len(sentence) // 10, 8)}",
            f"left {min(len(left), 8)}",
            f"echoes {min(len(echoed.intersection(vehicle).difference('的一')), 3)}",
            f"echoed word {any(pair in before for pair in map(add, vehicle, vehicle[1:]))}",
        ],
    }


def _grams(text: str) -> list[str]:
    return [*text, *map(add, text, text[1:])]


@functools.cache
def _weights() -> dict[str, dict[str, int]]:
    """In thousandths, so that a sum is the same in any order."""
    return json.loads(WEIGHTS.read_text("utf-8"))


@functools.lru_cache(4096)  # the comment asks again
def margin(before: str, after: str) -> float:
    """Above 0 for a simile. It is the log odds, less the threshold."""
    weights, total = _weights(), 0
    for role, strings in features(before, after).items():
        total += sum(map(weights[role].get, set(strings), repeat(0)))
    return total / 1000


def similes(prose: Prose, barred: list[tuple[int, int]], least: float) -> Iterator[tuple[int, int, float]]:
    """The start, end and margin of each simile outside the `barred` places whose margin passes `least`."""
    for marker in _MARKER.finditer(prose.text):
        if is_clear(*marker.span(), barred) and (sureness := _margin_at(prose, marker)) > least:
            yield *_extent(prose, *marker.span()), sureness


def is_sure(prose: Prose, start: int, end: int) -> bool:
    return any(_margin_at(prose, marker) >= SURE for marker in _MARKER.finditer(prose.text, start, end))


def _margin_at(prose: Prose, marker: re.Match[str]) -> float:
    text, (start, end) = prose.text, marker.span()
    if _PICTURE.match(text, start):
        return 0
    first, last = prose.sentence(start)
    before, after = text[max(first, start - REACH) : start], text[end : min(last, end + REACH)]
    return margin(before + "好" * (marker[0] == "仿佛"), after) - _OTHER_MARKER * (marker[0] != "像")


def _extent(prose: Prose, start: int, end: int) -> tuple[int, int]:
    """The clause of the marker, and what of its sentence is needed to read it."""
    text, (first, last) = prose.text, prose.sentence(start)
    for stop in _BREAK.finditer(text, first, last):
        if stop.end() <= start:
            first = stop.end()
        elif stop.start() >= end:
            last = stop.start() + (stop[0] not in '"：')
            break
    commas = [first, *(comma.end() for comma in _COMMA.finditer(text, first, last)), last]
    low = high = max(index for index, place in enumerate(commas[:-1]) if place <= start)
    while low and start - commas[low] <= _TENOR + high - low:
        low -= 1
    leads_on = text[last : last + 1] == "：" or last - commas[-2] <= 2  # 留给我的只有：, or 不！
    closing = last if last - commas[low] <= _BRIEF and not leads_on else commas[high + 1]
    opening = first if closing - first <= _BRIEF else commas[low]
    while opening < start and text[opening] in "，、—·）'":
        opening += 1
    return opening, closing
