"""The wrong measure word, before a noun whose own are well known."""

import functools
import re
from pathlib import Path

from clsi.feedback.lines import Lines
from clsi.feedback.results import RawEdit
from clsi.feedback.text_batch import TextBatch

_CONFIDENCE = 0.8
_COUNTED = re.compile(
    "[一两三四五六七八九十几这那每](?<![第唯之周期].)"
    # These count things one by one. 块, 把 and the like can measure out almost anything.
    "(?P<measure>[个只条张本件位座朵颗棵辆头匹首篇台支根艘封盏幅副])"
    "(?:(?:[很好][大小高长]|高大|粗壮|美丽|漂亮|可爱|好看|好听|有趣|崭新|[红黄蓝绿白黑]色|大大|小小|长长|高高)的)?"
    # With a 的 further on, the noun may only describe what is counted: 一个柳树成荫的地方.
    r"(?=(?P<words>[^\W的]{1,20}[，。！？；…\n]))"
)
_AFTER = "，。！？；…\n和与很都也就还又正在是从被把给向飞跑像"  # what shows that no longer noun is counted
_LONGEST = 4


class MeasureFinder:
    def find(self, batch: TextBatch) -> list[RawEdit]:
        lines, found = Lines.of(batch.surveyed.text), []
        for match in _COUNTED.finditer(lines.string):
            if (fitting := _measures_of(match["words"])) and match["measure"] not in fitting:
                ((start, end),) = lines.places([match.span("measure")]).tolist()
                found.append(RawEdit(start, end, fitting[0], "word", _CONFIDENCE, "slips.measure"))
        return found


def _measures_of(words: str) -> str:
    """Those of the noun that opens these words, the usual one first."""
    nouns = (words[:end] for end, following in enumerate(words[: _LONGEST + 1]) if following in _AFTER)
    return next(filter(None, map(_table().get, nouns)), "")


@functools.cache
def _table() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {noun: measures for measures, *nouns in rows for noun in nouns}
