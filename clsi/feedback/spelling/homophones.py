"""Common words by their pinyin, without tones, as a keyboard offers them."""

import functools

import numpy as np

from clsi.text.characters import code_points
from clsi.text.normalise import split
from clsi.wfst.confusions import TABLES

_OFFERED = 5


@functools.cache
def by_pinyin() -> dict[str, str]:
    """The words have spaces between them, and the commonest is first."""
    fields = (TABLES / "pinyin.tsv").read_text("utf-8").replace("\n", "\t").split("\t")
    return dict(zip(fields[0::2], fields[1::2], strict=False))


@functools.cache
def _groups() -> dict[str, str]:
    return {word: words for words in by_pinyin().values() if " " in words for word in words.split()}


def homophones(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For words of two characters: each other one that sounds the same, and the row that it belongs to."""
    pairs = [
        (row, other)
        for row, word in enumerate(split(words.ravel(), 2 * np.arange(len(words) + 1)))
        for other in _groups().get(word, "").split()[:_OFFERED]
        if other != word and len(other) == 2
    ]
    others = code_points("".join(other for _, other in pairs)).reshape(-1, 2)
    return np.array([row for row, _ in pairs], int), others
