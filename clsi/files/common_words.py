"""How usual a word or a character is, by jieba's dictionary. It is read only when a name is in doubt."""

import functools
import re
from collections import Counter
from importlib import metadata
from pathlib import Path


def _dictionary() -> str:
    return Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8")


@functools.cache
def pair_counts() -> Counter[str]:
    """How often each word of two characters occurs."""
    return Counter({word: int(count) for word, count in re.findall(r"(?m)^(\S\S) (\d+)", _dictionary())})


@functools.cache
def character_counts() -> Counter[str]:
    """In how many words each simplified character occurs."""
    return Counter(re.sub(r"[ -~\n]+", "", _dictionary()))
