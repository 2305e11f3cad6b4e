"""Pictures as phones and scanners save them, made into pages of one kind."""

import functools
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clsi.files.pictures.records import Page
from clsi.files.source import Source, Unreadable

MAX_PIXELS = 210_000_000  # a phone gives 200 million at most
MAX_PAGES = 500  # in one file
LONGEST_SIDE = 2400  # pixels that are kept

_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF")
_QUALITY = 82
_SMALLEST_SIDE = 200  # pixels: a smaller picture beside a larger one is a badge or a sticker


@functools.cache
def _pillow() -> Any:
    import pi_heif
    from PIL import Image

    pi_heif.register_heif_opener(thumbnails=False)
    Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS stands in for it
    return Image


def pages_of(source: Source) -> tuple[Page, ...]:
    """One, or each of a TIFF file's. The further frames of other formats are previews and animation."""
    with source.parsing("damaged_picture") as file, _pillow().open(file, formats=_FORMATS) as picture:
        count = picture.n_frames if picture.format == "TIFF" else 1
        if count > MAX_PAGES:
            raise source.unreadable("long_pdf", pages=MAX_PAGES)
        pages = []
        for number in range(count):
            if count > 1:
                picture.seek(number)
            if picture.width * picture.height > MAX_PIXELS:
                raise source.unreadable("large_picture", megapixels=MAX_PIXELS // 10**6)
            pages.append(Page(page_name(source.path.as_posix(), number, count), as_jpeg(_as_seen(picture))))
        return tuple(pages)


def embedded_pages(name: str, pictures: Sequence[bytes]) -> tuple[Page, ...]:
    """Those in a document or a cell. A damaged one stays as a page with no picture."""
    pages: list[Page] = []
    for number, content in enumerate(pictures):
        own = page_name(name, number, len(pictures))
        try:
            pages += pages_of(Source(Path(own), unpack=functools.partial(bytes, content)))
        except Unreadable:
            pages.append(Page(own, b""))
    return tuple(
        [page for page in pages if not page.jpeg or max(opened(page).size) >= _SMALLEST_SIDE] or pages
    )


def page_name(name: str, number: int, count: int) -> str:
    return f"{name}#page={number + 1}" if count > 1 else name


def _as_seen(picture: Any) -> Any:
    """In colour, on white, turned as its EXIF says, and no larger than is kept."""
    from PIL import ImageOps

    scale = min(1, LONGEST_SIDE / max(picture.size))
    picture.draft("RGB", [max(1, round(0.8 * scale * side)) for side in picture.size])
    if picture.mode.startswith("I"):  # 16 bits of grey
        picture = picture.point(lambda level: level / 256)
    mode = "RGBA" if picture.has_transparency_data else "L" if picture.mode in ("1", "L") else "RGB"
    seen = picture if picture.mode == mode else picture.convert(mode)
    scale = min(1, LONGEST_SIDE / max(seen.size))
    seen = ImageOps.exif_transpose(
        seen.resize([max(1, round(scale * side)) for side in seen.size], reducing_gap=2)
    )
    paper = _pillow().new("RGB", seen.size, "white")
    paper.paste(seen, mask=seen if mode == "RGBA" else None)
    return paper


def as_jpeg(picture: Any) -> bytes:
    """With nothing but the pixels: EXIF tells where a photograph was taken."""
    file = io.BytesIO()
    picture.info.clear()
    picture.save(file, "JPEG", quality=_QUALITY, subsampling=0)  # thin red ink needs its colour in full
    return file.getvalue()


def opened(page: Page) -> Any:
    return _pillow().open(io.BytesIO(page.jpeg), formats=["JPEG"])


def turned(page: Page, quarters: int) -> Page:
    """Anticlockwise."""
    return Page(page.name, as_jpeg(opened(page).rotate(90 * quarters, expand=True))) if quarters % 4 else page
