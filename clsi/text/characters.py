"""What each character folds to, and what kind it is, as tables over code points."""

import sys
import unicodedata

import numpy as np

from clsi.text.traditional import is_traditional

# Kinds, as bits.
KNOWN, BLANK, NEWLINE, HAN, TRADITIONAL, ALPHANUMERIC, TERMINAL, CLOSING, PUNCTUATION = (
    1 << n for n in range(9)
)

# One form for the marks that people type in several ways. Quotes lose their direction: " has none.
_FORMS = {
    "，": ",",
    "。": ".",
    "！": "!",
    "？": "?",
    "：": ":",
    "；": ";",
    "（": "(",
    "）": ")",
    "【": "[",
    "】": "]",
    "…": "⋯‥",
    "—": "-‐‒–―─−",
    '"': "“”„「」〝〞",
    "'": "‘’『』",
    "·": "•‧・",
    "你": "妳",
    "它": "牠",
}
_CANONICAL = {form: canonical for canonical, forms in _FORMS.items() for form in forms}

# Filled as characters are first seen, which costs less at start-up than all of Unicode would.
_folded = np.zeros(sys.maxunicode + 1, np.uint32)
_kinds = np.zeros(sys.maxunicode + 1, np.uint16)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def as_text(chars: np.ndarray) -> str:
    return chars.astype(np.uint32, copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def kinds_of(chars: np.ndarray) -> np.ndarray:
    """The kind bits of each character's folded form."""
    kinds = _kinds.take(chars)
    if not kinds.all():
        for code in set(chars[kinds == 0].tolist()):
            char = _fold(chr(code))
            _folded[code], _kinds[code] = ord(char), _kind(char)
        kinds = _kinds.take(chars)
    return kinds


def fold(chars: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each character's folded form, and its kind bits."""
    kinds = kinds_of(chars)
    return _folded.take(chars), kinds


def _fold(char: str) -> str:
    if unicodedata.category(char) == "Cs":
        return "\ufffd"
    plain = unicodedata.normalize("NFKC", char)
    char = plain if len(plain) == 1 else char
    return _CANONICAL.get(char, char)


def _kind(char: str) -> int:
    category = unicodedata.category(char)
    if len(f"a{char}b".splitlines()) > 1:
        return KNOWN | BLANK | NEWLINE
    if char.isspace() or category in ("Cc", "Cf", "Mn"):
        return KNOWN | BLANK
    if char == "〇" or unicodedata.name(char, "").startswith("CJK UNIFIED"):
        return KNOWN | HAN | (TRADITIONAL if is_traditional(char) else 0)
    if char in "。！？；…":
        return KNOWN | PUNCTUATION | TERMINAL
    if char in "）】》'":
        return KNOWN | PUNCTUATION | CLOSING
    if category.startswith("P"):
        return KNOWN | PUNCTUATION
    return KNOWN | (ALPHANUMERIC if char.isalnum() else 0)
