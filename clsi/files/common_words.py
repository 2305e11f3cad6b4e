"""How usual a word or a character is, by jieba's dictionary. It is read only where there is a doubt."""

import functools
import math
import re
from collections import Counter
from importlib import metadata
from pathlib import Path

from clsi.text.traditional import simplify

_MARKS = "《》（）、，。！？：·—“”「」\u3000"


def _dictionary() -> str:
    return Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8")


@functools.cache
def pair_counts() -> Counter[str]:
    """How often each word of two characters occurs."""
    return Counter({word: int(count) for word, count in re.findall(r"(?m)^(\S\S) (\d+)", _dictionary())})


def usualness(text: str) -> float:
    """A log likelihood, by which to choose between two readings of the same bytes."""
    counts = _character_counts()
    usual = [counts["的" if char in _MARKS else char] for char in simplify(text, False) if not char.isascii()]
    return sum(math.log(min(count, 300) + 0.01) for count in usual)


@functools.cache
def _character_counts() -> Counter[str]:
    """In how many words each simplified character occurs."""
    return Counter(re.sub(r"[ -~\n]+", "", _dictionary()))
