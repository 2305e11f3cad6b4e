"""A PDF: the paragraphs of its text layer or, if it is a scan, its pages as pictures."""

import logging
import re
from collections import Counter, defaultdict
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from clsi.files.documents.layout import Fragment, margins_of, paragraph_starts
from clsi.files.documents.pdf_text import page_columns
from clsi.files.documents.pictured import only_captions
from clsi.files.grids import Styled
from clsi.files.notices import listed
from clsi.files.pictures.reading import LONGEST_SIDE, MAX_PAGES, as_jpeg
from clsi.files.source import Source
from clsi.messages import Message
from clsi.progress import progress

logger = logging.getLogger(__name__)

_NO_PROSE = re.compile("[^。！？”…]{0,40}")  # beside a picture, it is a scanner's stamp or a heading
_PAGE_NUMBER = re.compile(r"[-—– ]*第? ?\d{1,3} ?页?(?:[ ,，/]*共? ?\d{1,3} ?页?)?[-—– ]*")
_MEANINGLESS = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")

_Columns = list[list[Fragment[str]]]


def pdf_paragraphs(source: Source) -> list[str]:
    with source.parsing("damaged_pdf") as file, pypdfium2.PdfDocument(file.read()) as document:
        if len(document) > MAX_PAGES:
            raise source.unreadable("long_pdf", pages=MAX_PAGES)
        pages = [_typed(page) for page in document]
        scans = [number for number, page in enumerate(pages) if page is None]
        paragraphs = _paragraphs([page for page in pages if page is not None])
        text = "\n".join(paragraphs)
        if not any(
            next(page.get_objects(), None) or pdfium.FPDFPage_GetAnnotCount(page) for page in document
        ):
            raise source.unreadable("empty_pdf")
        pictured = [number for number, page in enumerate(document) if _has_picture(page)]
        if not text or (pictured and only_captions(text)):
            shown = progress(pictured or range(len(pages)), Message("handwriting.opening"))
            return [Styled.of(text, [_picture(document[number]) for number in shown])]
    if len(_MEANINGLESS.findall(text)) > len(text) / 10:
        raise source.unreadable("garbled_pdf")
    if scans:
        numbers = listed([number + 1 for number in scans])
        logger.warning(Message("files.scanned_pages", name=source.name, count=len(scans), pages=numbers))
    return paragraphs


def _has_picture(page: Any) -> bool:
    return next(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _typed(page: Any) -> _Columns | None:
    """None for a scan. A scanner may have laid its own reading of the page over it, unseen."""
    if not _has_picture(page):
        return page_columns(page)
    modes = Counter(map(pdfium.FPDFTextObj_GetTextRenderMode, page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT])))
    columns = [] if 2 * modes[pdfium.FPDF_TEXTRENDERMODE_INVISIBLE] > modes.total() else page_columns(page)
    return (
        None if _NO_PROSE.fullmatch("".join(line.content for lines in columns for line in lines)) else columns
    )


def _picture(page: Any) -> bytes:
    """Empty if the scan is damaged, which PDFium draws as a white page."""
    picture = page.render(scale=(LONGEST_SIDE - 1) / max(page.get_size())).to_pil().convert("RGB")
    if picture.getcolors(1):
        try:
            for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
                image.get_bitmap()
        except pypdfium2.PdfiumError:
            return b""
    return as_jpeg(picture)


def _without_margins(pages: list[_Columns]) -> list[_Columns]:
    """Page numbers go, and a header or footer that is on every page is kept once, if it is at the top."""
    ordered = [
        sorted((line for lines in page for line in lines), key=lambda line: line.middle) for page in pages
    ]
    edges = [{*lines[:2], *lines[-2:]} for lines in ordered]
    counts = Counter(text for lines in edges for text in {line.content for line in lines})

    def is_kept(line: Fragment[str], number: int) -> bool:
        running = counts[line.content] == len(pages) > 1 and (number or line is not ordered[0][0])
        return line not in edges[number] or not (running or _PAGE_NUMBER.fullmatch(line.content))

    return [[[line for line in lines if is_kept(line, n)] for lines in page] for n, page in enumerate(pages)]


def _paragraphs(pages: list[_Columns]) -> list[str]:
    """A column has the same margins on every page, which its last few lines alone would not show."""
    lines = []
    alike: dict[int, list[Fragment[str]]] = defaultdict(list)
    for page in _without_margins(pages):
        for number, column in enumerate(page):
            alike[number] += column
            lines += [(number, line.content) for line in column]
    margins = {number: iter(margins_of(column)) for number, column in alike.items() if column}
    texts = [text for _, text in lines]
    paragraphs: list[str] = []
    for text, starts in zip(
        texts, paragraph_starts(texts, [next(margins[n]) for n, _ in lines]), strict=True
    ):
        if starts:
            paragraphs.append(text)
        else:
            paragraphs[-1] += " " * (paragraphs[-1][-1] + text[0]).isascii() + text
    return paragraphs
