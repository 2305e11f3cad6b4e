"""The names of the files in a zip.

Windows writes them in its code page and macOS in UTF-8, and neither says so.
A name is too short for a general detector, which takes 张伟 for Big5.
"""

import re
import struct
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from zipfile import ZipInfo

from clsi.files.common_words import usualness
from clsi.files.documents.bylines import is_name

_NAMED_IN_UTF_8 = 0x800
_UNICODE_PATH = 0x7075  # APPNOTE 4.6.9
_ACCENTED = "[a-zA-Z][À-ɏ\u0300-\u036f]|[À-ɏ][a-z]"
_CODE_PAGES = {"gbk": ["gb18030"], "big5": ["cp950", "big5hkscs"]}
_LIKE_THE_REST = 5  # added to a log likelihood: most zips have one encoding
_LIKE_A_NAME = 8
_GARBLED = -30  # the log likelihood of a name that cannot be read


def zip_names(parts: Sequence[ZipInfo]) -> list[str]:
    """Each name is read by itself, since files may have been added on several computers."""
    declared = list(map(_declared, parts))
    raw = [part.orig_filename.encode("cp437") for part, name in zip(parts, declared, strict=True) if not name]
    all_utf_8 = _is_utf_8(b"/".join(raw))
    steps = {step for name in raw for step in name.split(b"/")}
    readings = {step: _readings(step) for step in steps if not (all_utf_8 or _is_utf_8(step))}
    totals = Counter[str]()
    for own in readings.values():
        totals.update({page: likelihood for page, (likelihood, _) in own.items()})

    def read(step: bytes) -> str:
        if not (own := readings.get(step)):
            return step.decode()
        usual = max(_CODE_PAGES, key=totals.__getitem__)
        return own[max(own, key=lambda page: own[page][0] + _LIKE_THE_REST * (page == usual))][1]

    undeclared = ("/".join(map(read, name.split(b"/"))) for name in raw)
    return [name or next(undeclared) for name in declared]


def _declared(part: ZipInfo) -> str | None:
    """WinRAR and 7-Zip add the true name in a field, which holds unless the file was renamed since."""
    if part.flag_bits & _NAMED_IN_UTF_8:
        return part.filename or "/"
    extra, checksum = part.extra, struct.pack("<BL", 1, zlib.crc32(part.orig_filename.encode("cp437")))
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field.startswith(checksum):
            return field[len(checksum) :].decode("utf-8", "replace")
    return None


def _is_utf_8(name: bytes) -> bool:
    """谢伟 in GBK is also UTF-8, for a Cyrillic and a Greek letter."""
    try:
        text = name.decode()
    except UnicodeDecodeError:
        return False
    return text.isascii() or max(text) >= "\u0800" or bool(re.search(_ACCENTED, text))


def _readings(name: bytes) -> dict[str, tuple[float, str]]:
    """By code page: how usual the characters are, and the name."""
    readings = {}
    for page, dialects in _CODE_PAGES.items():
        readings[page] = float(_GARBLED), name.decode(dialects[0], "replace")
        for dialect in dialects:
            with suppress(UnicodeDecodeError):
                readings[page] = _likelihood(name.decode(dialect)), name.decode(dialect)
                break
    return readings


def _likelihood(name: str) -> float:
    return usualness(name) + _LIKE_A_NAME * any(map(is_name, re.findall(r"[^ -~]+", name)))
