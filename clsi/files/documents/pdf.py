"""The text layer of a PDF, with its lines joined into paragraphs again."""

import logging
import re
import unicodedata
from collections import Counter
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from clsi.files.notices import listed
from clsi.files.source import Source
from clsi.messages import Message

logger = logging.getLogger(__name__)

MAX_PDF_PAGES = 500

_NO_PROSE = re.compile("[^。！？”…]{0,40}")  # beside a picture, it is a scanner's stamp or a heading
_WIDE = "[\u2014\u2018-\u2026\u3000-\u9fff\uff00-\uffef]"
_SPACING = re.compile(f"(?<={_WIDE}) (?=\\S)|(?<=\\S) (?={_WIDE})")
_PAGE_NUMBER = re.compile(r"[-—– ]*第? ?\d{1,3} ?页?(?:[ ,，/]*共? ?\d{1,3} ?页?)?[-—– ]*")
_MEANINGLESS = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Some fonts name a radical in place of the character that looks the same. NFKC mends all but these.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
)


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    size: float  # the width of a character


def pdf_paragraphs(source: Source) -> list[str]:
    with source.parsing("damaged_pdf") as file, pypdfium2.PdfDocument(file.read()) as document:
        if len(document) > MAX_PDF_PAGES:
            raise source.unreadable("long_pdf", pages=MAX_PDF_PAGES)
        pages = [(_lines(page), _has_picture(page)) for page in document]
    scans = [
        number
        for number, (lines, pictured) in enumerate(pages, 1)
        if pictured and _NO_PROSE.fullmatch("".join(line.text for line in lines))
    ]
    lines = _without_margins([lines for number, (lines, _) in enumerate(pages, 1) if number not in scans])
    text = "".join(line.text for line in lines)
    if not text:
        raise source.unreadable("picture")
    if len(_MEANINGLESS.findall(text)) > len(text) / 10:
        raise source.unreadable("garbled_pdf")
    if scans:
        logger.warning(
            Message("files.scanned_pages", name=source.name, count=len(scans), pages=listed(scans))
        )
    return _paragraphs(lines)


def _has_picture(page: Any) -> bool:
    return next(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _lines(page: Any) -> list[_Line]:
    layer = page.get_textpage()
    units = "".join(chr(pdfium.FPDFText_GetUnicode(layer, index)) for index in range(layer.count_chars()))
    lines = []
    for line in re.finditer(r"\S(?:[^\r\n]*\S)?", units):
        boxes = [layer.get_charbox(index, loose=True) for index in range(*line.span())]
        size = max(right - left for left, _, right, _ in boxes)
        text = line[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_RADICALS)
        text = re.sub("[\u2e80-\u2fdf]", lambda radical: unicodedata.normalize("NFKC", radical[0]), text)
        lines.append(_Line(_close_up(text), boxes[0][0], boxes[-1][2], size))
    return lines


def _close_up(line: str) -> str:
    """Characters that are set wide apart, as on squared paper, come with a space after each."""
    return _SPACING.sub("", line) if 3 * len(_SPACING.findall(line)) >= len(line) else line


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Page numbers go, and a header or footer that is on every page is kept once, if it is at the top."""
    edges = Counter(text for page in pages for text in {line.text for line in (*page[:2], *page[-2:])})
    kept = []
    for number, page in enumerate(pages):
        for row, line in enumerate(page):
            at_edge = row < 2 or row >= len(page) - 2
            running = edges[line.text] == len(pages) > 1 and (number, row) != (0, 0)
            if not (at_edge and (running or _PAGE_NUMBER.fullmatch(line.text))):
                kept.append(line)
    return kept


def _paragraphs(lines: list[_Line]) -> list[str]:
    """A line goes on into the next if it reaches the right margin, and the next is not indented."""
    size = median(line.size for line in lines)
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    full = [line for line in lines if line.right - line.left > 0.8 * (right - left)]
    if full:  # a header may stand further out than the text
        left, right = sorted(line.left for line in full)[len(full) // 4], median(line.right for line in full)
    paragraphs: list[str] = []
    goes_on = False
    for line in lines:
        if goes_on and line.left < left + size:
            between_words = paragraphs[-1][-1].isascii() and line.text[0].isascii()
            paragraphs[-1] += " " * between_words + line.text
        else:
            paragraphs.append(line.text)
        ends_sentence = line.text.endswith(tuple("。！？”…"))
        goes_on = line.right > right - (0.5 if ends_sentence else 3) * size
    return paragraphs
