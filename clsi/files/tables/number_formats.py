"""A number as a spreadsheet's format shows it."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
_PLACES = ("0", "#", "?")
_EXACT = 1e15  # past 15 digits a number is inexact


def general(number: float) -> str:
    """An inexact number is written as 1.1E+17, which shows that it has lost digits."""
    return f"{number:.15G}"


def shown(number: float, code: str) -> str:
    """`0000`, `"2024"000`, `0.0` and `0%`, but with no commas between thousands. Others count as General."""
    tokens = pattern(code)
    if not tokens or abs(number) >= _EXACT:
        return general(number)
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [token for token in tokens[point:] if token in _PLACES]
    value = Decimal(general(abs(number))).scaleb(2 * tokens.count("%"))
    rounded = value.quantize(Decimal(1).scaleb(-len(places)), ROUND_HALF_UP, Context(prec=200))
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(places.count("0"), "0")
    after = "".join(_literal(token) for token in tokens[point + 1 :] if token not in _PLACES)
    sign = "-" if number < 0 and rounded else ""
    return (sign + _whole_part(whole, tokens[:point]) + (fraction and f".{fraction}") + after).strip()


@lru_cache(1024)
def pattern(code: str) -> tuple[str, ...]:
    """The format's part for positive numbers, or nothing if it is General, a date, a fraction or the like."""
    tokens = _TOKEN.findall(code[:100])
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    if any(token.startswith(("[<", "[>", "[=")) for token in tokens):
        return ()
    tokens = [token for token in tokens if token[0] not in "[_*,"]
    other = any(re.fullmatch("[a-zA-Z/@]", token) for token in tokens)
    return tuple(tokens) if set(tokens) & set(_PLACES) and not other else ()


def _whole_part(digits: str, tokens: tuple[str, ...]) -> str:
    """The places are filled from the right, and the first takes all the digits that are left."""
    first = next((index for index, token in enumerate(tokens) if token in _PLACES), None)
    text = digits if first is None else ""
    for index, token in reversed(list(enumerate(tokens))):
        if token in _PLACES:
            taken, digits = (digits, "") if index == first else (digits[-1:], digits[:-1])
            text = (taken or token.strip("#?")) + text
        else:
            text = _literal(token) + text
    return text


def _literal(token: str) -> str:
    return token.strip('"').removeprefix("\\")
