"""The zip of XML parts that a Word file or a workbook is."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterable
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

from clsi.files.source import Source

Element = Any  # lxml has no types of its own


class Package:
    """Only the parts that are asked for are unpacked, so a broken picture or link does no harm."""

    def __init__(self, file: IO[bytes]) -> None:
        self._archive = zipfile.ZipFile(file)
        self.parts = {part.filename.replace("\\", "/").lower(): part for part in self._archive.infolist()}
        self._pictures: dict[str, bytes] = {}

    def picture(self, name: str | None) -> bytes:
        """Empty if it is missing or damaged. One that is shown many times is unpacked once."""
        try:
            if name and name not in self._pictures:
                self._pictures[name] = self.read(name)
        except (zipfile.BadZipFile, zlib.error, EOFError):
            return b""
        return self._pictures.get(name or "", b"")

    def read(self, name: str) -> bytes:
        return self._archive.read(self.parts[name])

    def xml(self, name: str) -> Element:
        """A part that only goes with the text, and so is read in spite of its faults."""
        return parse_xml(self.read(name), recover=True)

    def links(self, name: str = "") -> dict[str, str]:
        """The parts that `name` refers to, both by the link's id and by its kind, such as `styles`."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        links = {}
        for link in self.xml(listing) if listing in self.parts else ():
            target = unquote(link.get("Target", "")).replace("\\", "/").lower()
            if (part := posixpath.normpath(posixpath.join(folder, target)).lstrip("/")) in self.parts:
                links[link.get("Id")] = links[link.get("Type", "").rpartition("/")[2]] = part
        return links


def check_size(source: Source, parts: Iterable[zipfile.ZipInfo], limit: int, fault: str) -> None:
    if sum(part.file_size for part in parts) > limit:
        raise source.unreadable(fault, megabytes=limit // 10**6)


def parse_xml(content: bytes, recover: bool = False) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True, recover=recover
    )
    return etree.fromstring(content, parser)


def tag_of(element: Element) -> str:
    """Without its namespace, which differs between the dialects."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)
