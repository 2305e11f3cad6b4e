"""The lines of a PDF's page, put together from where each character stands."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from clsi.files.documents.layout import Fragment, columns_of, lines_of

_GUIDE = re.compile("[a-zA-Z\xc0-˿̀-ͯㄅ-ㄯ]")  # pinyin and zhuyin
_PALE = 190  # of 255, on white
# Some fonts name a radical in place of the character that looks the same. NFKC mends all but these.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
)
_COMPATIBLE = re.compile("[⺀-⿟]")
_UPRIGHT = str.maketrans(
    "︐︑︒︓︔︕︖︙︱︵︶︽︾﹁﹂﹃﹄", "，、。：；！？…—（）《》「」『』"
)  # of vertical writing


class _Character(NamedTuple):
    text: str
    middle: complex  # x + iy, with y downwards
    extent: complex
    angle: int  # in degrees, clockwise
    is_pale: bool
    after_space: bool


def page_columns(page: Any) -> list[list[Fragment[str]]]:
    """The whole lines of each column."""
    characters = _characters(page.get_textpage())
    if not characters:
        return []
    pieces = _without_guides(_once_each(_placed(_without_watermarks(characters))))
    rows = lines_of(pieces)
    gaps = [
        b.left - a.right for row in rows for a, b in pairwise(row) if not (a.content + b.content).isascii()
    ]
    spacing = max(0.0, median(gaps or [0]))  # as on squared paper
    runs = [_joined(run, spacing) for row in rows for run in _runs(row, spacing)]
    return [[_joined(line, spacing) for line in lines_of(column)] for column in columns_of(runs)]


def _characters(layer: Any) -> list[_Character]:
    characters: list[_Character] = []
    colour, after_space = [ctypes.c_uint() for _ in "rgba"], False
    for index in range(layer.count_chars()):
        text = chr(pdfium.FPDFText_GetUnicode(layer, index))
        if "\udc00" <= text <= "\udfff" and characters:
            characters[-1] = characters[-1]._replace(text=characters[-1].text + text)
        elif not text.isspace():
            left, bottom, right, top = layer.get_charbox(index, loose=True)
            pdfium.FPDFText_GetFillColor(layer, index, *colour)
            darkness = (255 - min(part.value for part in colour[:3])) * colour[3].value / 255
            angle = round(math.degrees(pdfium.FPDFText_GetCharAngle(layer, index))) % 360
            middle, extent = complex(left + right, -top - bottom) / 2, complex(right - left, top - bottom)
            characters.append(_Character(text, middle, extent, angle, 255 - darkness > _PALE, after_space))
        after_space = text.isspace() and text not in "\r\n"
    return characters


def _without_watermarks(characters: list[_Character]) -> list[_Character]:
    """They are pale, or run askew. A slant of under 20 degrees is italic."""
    askew = [20 < character.angle % 90 < 70 for character in characters]
    kept = [one for one, is_askew in zip(characters, askew, strict=True) if not (is_askew or one.is_pale)]
    return kept if 5 * len(kept) > len(characters) else characters


def _placed(characters: list[_Character]) -> list[Fragment[str]]:
    """With the page turned so that they follow each other from left to right."""
    steps = [
        b.middle - a.middle
        for a, b in pairwise(characters)
        if 0 < abs(b.middle - a.middle) < 2 * abs(a.extent)
    ]
    ways = Counter(max((1, 1j, -1, -1j), key=lambda way: (step / way).real) for step in steps)
    way = max(ways, key=ways.__getitem__, default=1)
    pieces = []
    for character in characters:
        middle, extent = character.middle / way, character.extent / way
        along, across = abs(extent.real), abs(extent.imag)
        size = max(across if character.text.isascii() else along, across / 1.5, 0.1)
        text = " " * character.after_space + character.text
        pieces.append(Fragment(text, middle.real - along / 2, middle.real + along / 2, middle.imag, size))
    return pieces


def _once_each(pieces: list[Fragment[str]]) -> list[Fragment[str]]:
    """Some programs make bold type by printing it again, a little to one side."""
    printed: dict[str, list[Fragment[str]]] = {}
    kept = []
    for piece in pieces:
        same, reach = printed.setdefault(piece.content.strip(), []), (piece.right - piece.left) / 4
        if not any(
            abs(other.left - piece.left) < reach > abs(other.middle - piece.middle) for other in same[-300:]
        ):
            same.append(piece)
            kept.append(piece)
    return kept


def _without_guides(pieces: list[Fragment[str]]) -> list[Fragment[str]]:
    """Small letters above the characters tell how to say them."""
    size = median([piece.size for piece in pieces if "一" <= piece.content[-1] <= "鿿"] or [0])
    return [piece for piece in pieces if piece.size > 0.8 * size or not _GUIDE.match(piece.content[-1])]


def _runs(row: list[Fragment[str]], spacing: float) -> list[list[Fragment[str]]]:
    """A row is cut wherever a gutter might be."""
    cuts = [
        at for at in range(1, len(row)) if row[at].left - row[at - 1].right > spacing + 1.2 * row[at].size
    ]
    return [row[start:end] for start, end in pairwise([0, *cuts, len(row)])]


def _joined(pieces: list[Fragment[str]], spacing: float) -> Fragment[str]:
    text = pieces[0].content.lstrip()
    for before, piece in pairwise(pieces):
        in_words = (before.content[-1] + piece.content.lstrip()[0]).isascii() and not spacing
        typed = piece.content[0] == " " and (in_words or spacing < 0.2 * piece.size)
        text += (
            " " * (typed or piece.left - before.right > spacing + 0.9 * piece.size) + piece.content.lstrip()
        )
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_RADICALS | _UPRIGHT)
    text = _COMPATIBLE.sub(lambda radical: unicodedata.normalize("NFKC", radical[0]), text)
    middle, size = median(piece.middle for piece in pieces), median(piece.size for piece in pieces)
    return Fragment(text, pieces[0].left, pieces[-1].right, middle, size)
