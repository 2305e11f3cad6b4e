"""One form for the ways in which the same answer can be typed."""

import re
import unicodedata

from clsi.text.traditional import simplify

_HAN = "\u3400-\u9fff"
_SPACE_BESIDE_HAN = f"(?<=[{_HAN}。、]) | (?=[{_HAN}。、])"


def clean(text: str) -> str:
    """`text` without differences of width, case, spacing or script, and without invisible characters."""
    visible = "".join(char for char in text if char.isspace() or not _is_invisible(char))
    spaced = " ".join(unicodedata.normalize("NFKC", visible).lower().split())
    joined = re.sub(_SPACE_BESIDE_HAN, "", spaced)
    return joined if joined.isascii() else simplify(joined, traditional=False)


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") or "\ufe00" <= char <= "\ufe0f"


def is_chinese(texts: list[str]) -> bool:
    """Whether Chinese characters outnumber words in Latin letters."""
    joined = " ".join(texts)
    return len(re.findall(f"[{_HAN}]", joined)) > len(re.findall("[a-z]+", joined))
