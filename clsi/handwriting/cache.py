"""Pages are read once. What is kept has their text and no picture, and is deleted after a month unused."""

import functools
import json
import time
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from clsi.files.documents.layout import Margins
from clsi.files.pictures.reading import opened
from clsi.files.pictures.records import Page
from clsi.handwriting.readings import Glyph, PageReading, WrittenLine
from clsi.storage.atomic import atomic_write
from clsi.storage.cache import cache_folder
from clsi.wfst.transducer import Wfst

_KEPT_FOR = 30 * 24 * 3600  # seconds


def reading_of(page: Page, wfst: Wfst) -> PageReading:
    if not page.jpeg:
        return PageReading(0, [], [])
    key = xxhash.xxh3_128_hexdigest(page.jpeg, _readers_version() ^ page.is_upright)
    path = cache_folder() / "pages" / f"{key}.json"
    with suppress(OSError, ValueError, TypeError):
        quarters, *parts, is_blank = json.loads(path.read_bytes())
        lines, aside, struck = ([_line(*line) for line in part] for part in parts)
        path.touch()
        return PageReading(quarters, lines, aside, struck, is_blank)
    from clsi.handwriting.page import read_page

    reading = read_page(np.asarray(opened(page).convert("RGB")), wfst, page.is_upright)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with atomic_write(path) as file:
        file.write(json.dumps(reading, default=float).encode())
    return reading


def forget_old_readings() -> None:
    for path in (cache_folder() / "pages").glob("*.json"):
        with suppress(OSError):  # another run may be doing the same
            if path.stat().st_mtime < time.time() - _KEPT_FOR:
                path.unlink()


def _line(glyphs: list[Any], margins: list[float]) -> WrittenLine:
    return WrittenLine(
        [Glyph(options, tuple(edges), doubt) for options, edges, doubt in glyphs], Margins(*margins)
    )


@functools.cache
def _readers_version() -> int:
    """It changes with the networks, and with any file of this package."""
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return xxhash.xxh3_64_intdigest(code + metadata.version("rapidocr").encode())
