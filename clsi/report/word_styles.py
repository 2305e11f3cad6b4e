"""An empty Word document with the page, the fonts and the styles of a Chinese exercise book."""

import functools
import io
import re
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from clsi.files.documents.hand_back_seal import CATEGORY, NOTE_STYLE
from clsi.report.page import environment

RED, GREEN, SOFT = map(RGBColor.from_string, ("B92F21", "14703F", "5B6470"))
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NEEDED = ("officeDocument", "core-properties", "styles", "settings")  # no thumbnail, nor a stranger's data


def blank_document(title: str) -> Document:
    """Its properties name no user, computer or folder."""
    document = docx.Document(io.BytesIO(_blank()))
    properties = document.core_properties
    properties.title = title
    properties.created = properties.modified = datetime.now(UTC)
    return document


def xml_text(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def add_run(paragraph: Paragraph, text: str, colour: RGBColor | None = None, size: float = 0) -> Run:
    run = paragraph.add_run(xml_text(text))
    if colour:
        run.font.color.rgb = colour
    if size:
        run.font.size = Pt(size)
    return run


def saved(document: Document) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


@functools.cache
def _blank() -> bytes:
    document = docx.Document()
    for links in (document.part.package.rels, document.part.rels):
        for key in [key for key, link in links.items() if link.reltype.rpartition("/")[2] not in _NEEDED]:
            del links[key]
    for name, element in (("styles", document.styles.element), ("settings", document.settings.element)):
        element[:] = parse_xml(environment().get_template(f"word_{name}.xml").render(note=NOTE_STYLE))
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = Cm(2.5)
    page.bottom_margin = Cm(2.2)
    for grid in document.element.body.sectPr.findall(qn("w:docGrid")):
        grid.getparent().remove(grid)
    properties = document.core_properties
    properties.author, properties.comments, properties.category = "clsi", "", CATEGORY
    return saved(document)
