"""Essays and corpora that are files of their own."""

from functools import partial
from pathlib import Path

from clsi.files.documents.pictured import pictures_in
from clsi.files.formats import Format, format_of
from clsi.files.grids import Block, running_text
from clsi.files.source import Source

CORPUS_SUFFIXES = (".txt", ".docx", ".gz")
PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".avif", ".webp"),
    *(".bmp", ".gif", ".tif", ".tiff"),
)
ESSAY_SUFFIXES = (
    *CORPUS_SUFFIXES,
    ".docm",
    ".pdf",
    ".doc",
    ".wps",
    ".rtf",
    ".odt",
    ".pages",
    *PICTURE_SUFFIXES,
)
MAX_PAGE_LENGTH = 50_000_000

_DEEPEST_EMBEDDING = 2


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """The text of a document, or of standard input (`-`). Of plain text, only a BOM is removed."""
    source = Source(Path(path), encoding)
    blocks = read_blocks(source)
    if pictures_in(blocks) and not running_text(blocks).strip():
        raise source.unreadable("picture")
    return running_text(blocks)


def read_blocks(source: Source, most: int = -1, depth: int = 0) -> list[Block]:
    """The paragraphs and tables of `source`. Plain text is one block, of no more than `most` characters."""
    match format_of(source):
        case Format.TEXT if source.path.suffix.lower() in (".docx", ".pdf"):
            raise source.unreadable("misnamed", suffix=source.path.suffix)
        case Format.TEXT if source.path.suffix.lower() in PICTURE_SUFFIXES:
            raise source.unreadable("damaged_picture")
        case Format.TEXT:
            with source.open_text() as text:
                return [text.read(most)]
        case Format.WEB_PAGE | Format.WEB_ARCHIVE as format:
            from clsi.files.documents.web_pages import page_blocks

            return page_blocks(_page(source if format is Format.WEB_PAGE else _archived_page(source)))
        case Format.WORD if depth <= _DEEPEST_EMBEDDING:
            from clsi.files.documents.word import word_blocks

            return word_blocks(source, partial(read_blocks, most=most, depth=depth + 1))
        case Format.WORD_XML:
            from clsi.files.documents.word import word_xml_blocks

            return word_xml_blocks(source)
        case Format.PDF:
            from clsi.files.documents.pdf import pdf_paragraphs

            return list(pdf_paragraphs(source))
        case Format.PICTURE:
            raise source.unreadable("picture")
    raise source.unreadable("foreign")


def _page(source: Source) -> str:
    with source.open_text() as text:
        page = text.read(MAX_PAGE_LENGTH + 1)
    if len(page) > MAX_PAGE_LENGTH:
        raise source.unreadable("long_page", length=MAX_PAGE_LENGTH)
    return page


def _archived_page(source: Source) -> Source:
    import email

    with source.parsing("foreign") as file:
        parts = email.message_from_bytes(file.read(MAX_PAGE_LENGTH)).walk()
        page = next(part for part in parts if part.get_content_type() == "text/html").get_payload(decode=True)
    return Source(source.path, source.named_encoding, lambda: page if isinstance(page, bytes) else b"")
