"""What kind of file this is, by what it holds: a name's suffix often misleads."""

import re
import zipfile
from enum import Enum, auto

from clsi.files.source import OFFICE_97_SIGNATURE, ZIP_SIGNATURE, Source

ARCHIVE_SUFFIXES = (".rar", ".7z", ".tar", ".tgz", ".bz2", ".xz", ".kz", ".001")  # which are not opened

_EMPTY_ZIP = b"PK\x05\x06"
_PICTURE = re.compile(
    rb"(?s)\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|....ftyp[hma]"
)
_OTHER_ARCHIVE = re.compile(rb"(?s)Rar!\x1a|7z\xbc\xaf|\xfd7zXZ\0|BZh\d1AY&SY|.{257}ustar[\0 ]")
_PDF = re.compile(
    rb"(?s)%PDF-|.{1,1024}?%PDF-\d\.\d\s.{0,200}?\d+ \d+ obj"
)  # a server may put something first
_WEB_PAGE = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
    r"<(?:!doctype html|html|head|body|meta|style|table|div|p|h1)[\s>]"
)
_WORD_XML = re.compile(r"(?s)\s*<\?xml.*?(?:Word\.Document|<w:wordDocument|<pkg:package)")


class Format(Enum):
    TEXT = auto()
    WEB_PAGE = auto()
    WEB_ARCHIVE = auto()  # Word's "single file web page"
    WORD = auto()
    WORD_XML = auto()
    WORKBOOK = auto()
    OFFICE_97 = auto()  # .xls or .doc, or any Office file that has a password
    PDF = auto()
    PICTURE = auto()
    ZIP = auto()
    OTHER = auto()


def format_of(source: Source) -> Format:
    if source.head.startswith((ZIP_SIGNATURE, _EMPTY_ZIP)):
        return _zip_format(source)
    if source.head.startswith(OFFICE_97_SIGNATURE):
        return Format.OFFICE_97
    if _PDF.match(source.head):
        return Format.PDF
    if _PICTURE.match(source.head):
        return Format.PICTURE
    if _OTHER_ARCHIVE.match(source.head) or source.path.suffix.lower() in ARCHIVE_SUFFIXES:
        raise source.unreadable("packed")
    if source.head.startswith(b"{\\rtf"):
        return Format.OTHER
    if source.head.lower().startswith(b"mime-version:"):
        return Format.WEB_ARCHIVE
    with source.open_text() as text:
        start = text.read(4096)
    if _WORD_XML.match(start):
        return Format.WORD_XML
    return Format.WEB_PAGE if _WEB_PAGE.match(start) else Format.TEXT


def _zip_format(source: Source) -> Format:
    suffix = source.path.suffix.lower()
    fault = {".zip": "damaged_zip", ".xlsx": "damaged_workbook"}.get(suffix, "damaged_document")
    with source.parsing(fault) as file:
        archive = zipfile.ZipFile(file)
        names = {name.replace("\\", "/").lower() for name in archive.namelist()}
        if "mimetype" in names:  # OpenDocument
            return Format.WORKBOOK if b"spreadsheet" in archive.open("mimetype").read(100) else Format.OTHER
    if any(re.fullmatch(r"xl/[^/]+\.(xml|bin)", name) for name in names):
        return Format.WORKBOOK
    if any(re.fullmatch(r"word/[^/]+\.xml", name) for name in names):
        return Format.WORD
    return Format.OTHER if "[content_types].xml" in names or suffix == ".pages" else Format.ZIP
