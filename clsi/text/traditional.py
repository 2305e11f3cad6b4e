"""Traditional characters: a simplified copy for the decoder, and our own words in Taiwan's forms."""

import functools
from typing import Any

TAIWAN_QUOTES = str.maketrans("“”‘’", "「」『』")


@functools.cache
def _converter(configuration: str) -> Any:
    import opencc

    return opencc.OpenCC(configuration)


def is_traditional(char: str) -> bool:
    """Whether simplified writing has another form of this character."""
    return _converter("t2s").convert(char) != char


def simplify(text: str, traditional: bool) -> str:
    """`text` in simplified characters, at the same length.

    `tw2s` turns 穿著 into 穿着 but spoils a simplified 显著, so only a traditional text gets it.
    """
    convert = _converter("tw2s" if traditional else "t2s").convert
    simplified = convert(text)
    return simplified if len(simplified) == len(text) else "".join(convert(char)[0] for char in text)


def for_taiwan(text: str, quotes: bool = True) -> str:
    """`text` in traditional characters and, with `quotes`, in corner brackets."""
    converted: str = _converter("s2tw").convert(text)
    return converted.translate(TAIWAN_QUOTES) if quotes else converted
