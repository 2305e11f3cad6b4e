"""A Word file as Word shows it, with its tracked changes accepted and without what is struck out."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from clsi.files.cells import shorten
from clsi.files.documents.hand_back_seal import NOTE_STYLE
from clsi.files.documents.pictured import pictures_in
from clsi.files.grids import WIDEST_SPAN, Block, Grid, Merge, Styled, running_text
from clsi.files.office_zip import Element, Package, attribute, check_size, parse_xml, tag_of
from clsi.files.source import Source
from clsi.messages import Message

logger = logging.getLogger(__name__)

MAX_DOCX_BYTES = 200_000_000
MAX_DOCX_XML_BYTES = 30_000_000

_UNSHOWN = frozenset({"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "annotation"})  # rt is a pinyin guide
_STRIKES = ("strike", "dstrike")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PICTURES = {"blip": "embed", "imagedata": "id"}  # the attribute that has the link
_OVERSTRUCK = re.compile(r"(?is)\s*eq\b.*?\\o.*,([^,()]*)\)\s*")  # EQ \o\ad(\s\up 9(yú),鱼) shows 鱼


def word_blocks(source: Source, read_inner: Callable[[Source], list[Block]]) -> list[Block]:
    """The body of a .docx. `read_inner` reads a web page or another document that is embedded in it."""
    with source.parsing("damaged_document") as file:
        package = Package(file)
        xml = [part for name, part in package.parts.items() if name.endswith((".xml", ".rels"))]
        check_size(source, package.parts.values(), MAX_DOCX_BYTES, "large_document")
        check_size(source, xml, MAX_DOCX_XML_BYTES, "large_document")
        main = package.links().get("officeDocument", "word/document.xml")
        links = package.links(main)

        def embedded(link: str) -> list[Block]:
            return read_inner(Source(source.path / links[link], unpack=lambda: package.read(links[link])))

        styles = package.xml(links["styles"]) if _may_hide(package, links.get("styles")) else None
        reader = _Reader(styles, embedded, lambda link: package.picture(links.get(link)))
        return reader.read(source, parse_xml(package.read(main)))


def word_xml_blocks(source: Source) -> list[Block]:
    """The body of a Word file that was saved as one XML file, as platforms do under the name .doc."""
    with source.parsing("damaged_document") as file:
        content = file.read(MAX_DOCX_XML_BYTES + 1)
        if len(content) > MAX_DOCX_XML_BYTES:
            raise source.unreadable("large_document", megabytes=MAX_DOCX_XML_BYTES // 10**6)
        root = parse_xml(content)
        return _Reader(root.find(".//{*}styles"), lambda link: [], lambda link: b"").read(source, root)


def _may_hide(package: Package, styles: str | None) -> bool:
    content = package.read(styles) if styles else b""
    return b"vanish" in content or f'"{NOTE_STYLE} '.encode() in content


@dataclass
class _Field:
    """Word shows a field's result and not its instruction."""

    instruction: str = ""
    has_result: bool = False


class _Reader:
    def __init__(
        self, styles: Element, embedded: Callable[[str], list[Block]], picture: Callable[[str], bytes]
    ) -> None:
        found = () if styles is None else styles.iterfind("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in found}
        self._embedded, self._picture = embedded, picture
        self._fields: list[_Field] = []
        self._boxes: list[Block] = []
        self._struck: list[str] = []
        self._pictures: list[bytes] = []  # of the paragraph that is being read

    def read(self, source: Source, root: Element) -> list[Block]:
        """Text boxes hold remarks in the margin, unless most of the text is in them."""
        blocks = self._blocks(next(root.iterfind(".//{*}body")))
        text, boxed = running_text(blocks).strip(), running_text(self._boxes).strip()
        if struck := "".join(self._struck).strip():
            logger.warning(Message("files.struck_out", name=source.name, text=shorten(struck)))
        if len(boxed) > len(text):
            return [*(blocks if text or pictures_in(blocks) else []), *self._boxes]
        if boxed:
            logger.warning(Message("files.text_boxes", name=source.name, text=shorten(boxed)))
        return [*blocks, Styled.of("", pictures)] if (pictures := pictures_in(self._boxes)) else blocks

    def _blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        carried = ""  # by a paragraph whose mark is deleted or hidden, into the next
        for element in _find(parent, "p", "tbl", "altChunk"):
            if tag_of(element) == "p":
                if self._is_note(element):
                    continue
                carried += "".join(self._text(element, element.find("{*}pPr/{*}pStyle")))
                mark = element.find("{*}pPr/{*}rPr")
                if mark is not None and (mark.find("{*}del") is not None or _vanishes(mark)):
                    continue
                blocks.append(Styled.of(carried, self._pictures, _is_heading(element)))
                self._pictures = []
            else:
                blocks += [carried] if carried else []
                table = tag_of(element) == "tbl"
                blocks += [self._grid(element)] if table else self._embedded(attribute(element, "id"))
            carried = ""
        return [*blocks, carried] if carried else blocks

    def _is_note(self, paragraph: Element) -> bool:
        """Whether clsi added it, to a file that a pupil has since revised and handed in again."""
        style = (
            self._styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")) if self._styles else None
        )
        return style is not None and attribute(style.find("{*}name"), "val").startswith(f"{NOTE_STYLE} ")

    def _grid(self, table: Element) -> Grid:
        grid = Grid()
        merges: dict[tuple[int, int], Merge] = {}
        tops: dict[int, int] = {}  # by column, the row in which its last cell began
        for row in _find(table, "tr"):
            if row.find("{*}trPr/{*}del") is not None:
                continue
            cells, number = [""] * _span(row.find("{*}trPr/{*}gridBefore"), 0), len(grid.rows)
            for cell in _find(row, "tc"):
                left, down = len(cells), cell.find("{*}tcPr/{*}vMerge")
                if down is None or attribute(down, "val") == "restart" or left not in tops:
                    tops[left] = number
                content = self._blocks(cell)
                cells.append(Styled.of(running_text(content), pictures_in(content)))
                cells += [""] * (_span(cell.find("{*}tcPr/{*}gridSpan"), 1) - 1)
                if tops[left] < number or len(cells) > left + 1:
                    merges[tops[left], left] = Merge(tops[left], left, number, len(cells) - 1)
            grid.rows.append(cells)
        grid.merges = list(merges.values())
        return grid

    def _text(self, parent: Element, paragraph_style: Element, hidden: bool = False) -> Iterator[str]:
        for element in _shown_children(parent):
            tag = tag_of(element)
            if tag == "fldChar":
                shown = self._field_mark(attribute(element, "fldCharType"))
            elif tag == "instrText" and self._fields:
                self._fields[-1].instruction += element.text or ""
                continue
            elif tag == "txbxContent":
                self._boxes += self._blocks(element)
                continue
            elif tag == "fldSimple" and not len(element):
                shown = _overstruck(attribute(element, "instr"))
            elif not (shown := _characters(element, tag)):
                if tag in _PICTURES and not hidden:
                    self._pictures.append(self._picture(attribute(element, _PICTURES[tag])))
                hides = self._is_hidden(element, paragraph_style) if tag == "r" else hidden
                words = self._text(element, paragraph_style, hides)
                if tag == "r" and any(_is_on(element.find("{*}rPr/{*}" + line)) for line in _STRIKES):
                    self._struck += list(words)
                else:
                    yield from words
            if not hidden and all(field.has_result for field in self._fields):
                yield shown

    def _field_mark(self, kind: str) -> str:
        if kind == "begin":
            self._fields.append(_Field())
        elif kind == "separate" and self._fields:
            self._fields[-1].has_result = not _overstruck(self._fields[-1].instruction)
        elif kind == "end" and self._fields:
            return _overstruck(self._fields.pop().instruction)
        return ""

    def _is_hidden(self, run: Element, paragraph_style: Element) -> bool:
        """The run's own setting wins over its style's, and that over its paragraph's."""
        if (own := _vanishes(run.find("{*}rPr"))) is not None or not self._styles:
            return bool(own)
        for link in (run.find("{*}rPr/{*}rStyle"), paragraph_style):
            for _ in self._styles:  # a chain of styles may be a loop
                if (style := self._styles.get(attribute(link, "val"))) is None:
                    break
                if (setting := _vanishes(style.find("{*}rPr"))) is not None:
                    return setting
                link = style.find("{*}basedOn")
        return False


def _is_heading(paragraph: Element) -> bool:
    style, alignment = (attribute(paragraph.find("{*}pPr/{*}" + tag), "val") for tag in ("pStyle", "jc"))
    return alignment == "center" or bool(re.fullmatch(r"(?i)title|heading\d", style))


def _shown_children(parent: Element) -> Iterator[Element]:
    for element in parent:
        tag = tag_of(element)
        if tag == "AlternateContent":  # the same thing twice, and last in the form that every reader knows
            yield from [form for form in element if len(form)][-1:]
        elif tag not in _UNSHOWN and not (tag == "sdt" and _is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))):
            yield element


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements of these kinds, whatever they are wrapped in."""
    for element in _shown_children(parent):
        if tag_of(element) in tags:
            yield element
        else:
            yield from _find(element, *tags)


def _characters(element: Element, tag: str) -> str:
    if tag in ("sym", "symEx"):
        code = int(attribute(element, "char", "0"), 16)
        meaningless = code < 0x20 or 0xD800 <= code <= 0xF8FF  # as a symbol font's own codes are
        return "" if meaningless else chr(code)
    return (element.text or "") if tag == "t" else _CHARACTERS.get(tag, "")


def _overstruck(instruction: str) -> str:
    match = _OVERSTRUCK.fullmatch(instruction)
    return match[1] if match else ""


def _is_on(setting: Element) -> bool:
    return setting is not None and attribute(setting, "val") not in ("0", "false", "off")


def _vanishes(properties: Element) -> bool | None:
    setting = None if properties is None else properties.find("{*}vanish")
    return None if setting is None else _is_on(setting)


def _span(setting: Element, default: int) -> int:
    value = attribute(setting, "val")
    return min(int(value), WIDEST_SPAN) if value.isdecimal() else default
