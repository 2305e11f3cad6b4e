"""What a learner's keyboard leaves: half-width marks, pinyin, and stray characters of the other script."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from clsi.feedback.results import RawEdit
from clsi.feedback.spelling.homophones import by_pinyin
from clsi.feedback.text_batch import TextBatch
from clsi.text.characters import as_text
from clsi.text.traditional import for_taiwan, simplify

CONFIDENCE = 0.9
_HAN = "[一-鿿]"
_MARK = re.compile(f"(?<={_HAN})[，。？！；：](?![0-9A-Za-z])")
_LATIN = re.compile(rf"(?<={_HAN})[a-zà-ǜ]{{5,20}}(?={_HAN}|[，。？！])")
_FEWEST_MARKS = 2  # half-width ones, that are also most of a text's marks: a lone one is a slip of the finger
_MOST_STRAYS = 1 / 3  # of the characters that belong to only one script


class KeyboardFinder:
    def find(self, batch: TextBatch) -> list[RawEdit]:
        text, findings = batch.surveyed.text, list[RawEdit]()
        for given, (first, last) in zip(batch.given, pairwise(text.text_bounds.tolist()), strict=True):
            string, typed = as_text(text.chars[first:last]), [given[at] for at in text.offsets[first:last]]
            found = (
                *_half_width(string, typed),
                *_pinyin(string),
                *_strays(typed, batch.surveyed.free[first:last]),
            )
            findings += [
                RawEdit(
                    first + start,
                    first + end,
                    fix,
                    kind,
                    CONFIDENCE,
                    f"keyboard.{key}",
                    verbatim=key != "pinyin",
                )
                for start, end, fix, kind, key in found
            ]
        return findings


_Found = Iterator[tuple[int, int, str, str, str]]


def _half_width(string: str, typed: list[str]) -> _Found:
    marks = [match.start() for match in _MARK.finditer(string)]
    narrow = [place for place in marks if typed[place].isascii()]
    if len(narrow) >= max(_FEWEST_MARKS, 0.75 * len(marks)):
        yield from ((place, place + 1, string[place], "punctuation", "half_width") for place in narrow)


def _pinyin(string: str) -> _Found:
    """Only where one word is spelt so."""
    for match in _LATIN.finditer(string):
        plain = unicodedata.normalize("NFD", match[0]).encode("ascii", "ignore").decode()
        if len(words := by_pinyin().get(plain, "").split()) == 1:
            yield match.start(), match.end(), words[0], "word", "pinyin"


def _strays(typed: list[str], free: np.ndarray) -> _Found:
    """Each script has its own character set, which lacks the other's forms."""
    places = np.flatnonzero(free).tolist()
    traditional, simplified = (
        [
            place
            for place in places
            if not typed[place].encode(lacking, "ignore") and typed[place].encode(own, "ignore")
        ]
        for own, lacking in (("big5", "gb2312"), ("gb2312", "big5"))
    )
    strays, string = min(traditional, simplified, key=len), "".join(typed)
    if strays and len(strays) <= _MOST_STRAYS * (len(traditional) + len(simplified)):
        converted = simplify(string, False) if strays is traditional else for_taiwan(string, quotes=False)
        for place in strays if len(converted) == len(string) else ():
            if converted[place] != string[place]:
                yield place, place + 1, converted[place], "word", "other_script"
