"""A file's bytes, and the text that they stand for."""

import gzip
import io
import logging
import math
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from clsi.errors import ClsiError

logger = logging.getLogger(__name__)

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]
SAMPLE_BYTES = 1 << 20
ZIP_SIGNATURE = b"PK\x03\x04"
OFFICE_97_SIGNATURE = b"\xd0\xcf\x11\xe0"

_GZIP_SIGNATURE = b"\x1f\x8b"
_WHOLE_LINES = re.compile(rb"(?s).*[\r\n](?![\xdc-\xdf])")  # not the byte 0A inside a UTF-16 emoji
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding."


class Source:
    """A file, a gzipped file or standard input (`-`), which can be read more than once."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.name = "standard input" if str(path) == "-" else str(path)
        self._encoding = encoding

    @cached_property
    def _piped(self) -> bytes | None:
        if str(self.path) == "-":
            return sys.stdin.buffer.read()
        return self.path.read_bytes() if self.path.is_fifo() else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") if self._piped is None else io.BytesIO(self._piped) as file:
                zipped = file.read(2) == _GZIP_SIGNATURE
                file.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if zipped else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ClsiError(f"cannot read {self.name}: it is damaged or cut short ({error}).") from error
        except OSError as error:
            raise ClsiError(f"cannot read {self.name}: {error.strerror or error}.") from error

    @cached_property
    def head(self) -> bytes:
        """All of a small file, or the first lines of a large one."""
        with self.open() as file:
            head = file.read(SAMPLE_BYTES)
            while more := file.read(SAMPLE_BYTES):
                if lines := _WHOLE_LINES.match(head):
                    return head[: lines.end() // 2 * 2]
                head += more
        return head

    @cached_property
    def encoding(self) -> str:
        if self._encoding:
            return self._encoding
        from charset_normalizer import from_bytes

        # With no threshold, an essay is not refused for its emoji or its runs of punctuation.
        readings = from_bytes(
            self.head, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        if not readings:
            raise ClsiError(f"{self.name} is not text in UTF-8, UTF-16, GBK or Big5. {_REMEDY}")
        best = next((reading for reading in readings if reading.encoding == "utf_8"), readings[0])
        if best.encoding != "utf_8" and len(readings) > 1 and not best < readings[1]:
            logger.warning(f"{self.name} could be GBK or Big5, and is read as {best.encoding}. {_REMEDY}")
        return best.encoding

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """The text after any byte order mark, with its line ends as they are."""
        try:
            with self.open() as file, io.TextIOWrapper(file, self.encoding, newline="") as text:
                start = text.read(1024)
                if start.count("\0") > 1 + len(start) // 100:  # a stray one may be pasted into an essay
                    raise ClsiError(
                        f"{self.name} is not text, or is UTF-16 with no byte order mark. {_REMEDY}"
                    )
                text.seek(0)
                text.read(len(start) - len(start.lstrip("\ufeff")))
                yield text
        except UnicodeError as error:
            raise ClsiError(f"{self.name} is not all in the encoding {self.encoding}. {_REMEDY}") from error
        except LookupError as error:
            if type(error) is not LookupError:
                raise
            raise ClsiError(f"{self.encoding} is not the name of a text encoding.") from error
