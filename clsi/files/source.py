"""A file's bytes, and the text that they stand for."""

import gzip
import io
import math
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

from clsi.errors import ClsiError
from clsi.files.common_words import usualness
from clsi.messages import Message, cause_of

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "big5hkscs"]
SAMPLE_BYTES = 1 << 20
ZIP_SIGNATURE = b"PK\x03\x04"
OFFICE_97_SIGNATURE = b"\xd0\xcf\x11\xe0"

_GZIP_SIGNATURE = b"\x1f\x8b"
# Up to a byte that is no part of a longer character, as 0A may be of an emoji in UTF-16.
_WHOLE_CHARACTERS = re.compile(rb"(?s).*[\r\n ,](?![\xdc-\xdf])")


class Unreadable(ClsiError):
    """A file that cannot be read. In a batch, `problem` is told of it and the others go on."""

    def __init__(self, problem: Message) -> None:
        super().__init__(Message("common.sentence", text=problem))
        self.problem = problem


class Source:
    """A file, a gzipped file or standard input (`-`), which can be read more than once.

    A file in a zip has `unpack`, which gives its bytes.
    """

    def __init__(
        self, path: Path, encoding: str | None = None, unpack: Callable[[], bytes] | None = None
    ) -> None:
        self.path = path
        self.name = Message("files.stdin") if str(path) == "-" else Message("common.plain", text=str(path))
        self.named_encoding = encoding
        self._unpack = unpack
        self.is_packed = unpack is not None  # then `path` is only a name

    def unreadable(self, key: str, /, **parameters: Any) -> Unreadable:
        """Its text is the catalogue's `unreadable.<key>`."""
        return Unreadable(Message(f"unreadable.{key}", name=self.name, **parameters))

    @cached_property
    def _in_memory(self) -> bytes | None:
        if self._unpack:
            return self._unpack()
        if str(self.path) == "-":
            return sys.stdin.buffer.read()
        return self.path.read_bytes() if self.path.is_fifo() else None

    @contextmanager
    def parsing(self, fault: str) -> Iterator[IO[bytes]]:
        """The bytes, for a library's parser. If that fails, the file is unreadable for the reason `fault`."""
        with self.open() as file:
            try:
                yield file
            except (ClsiError, ImportError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
                raise
            except BaseException as error:  # parsers share no error type, and Rust's panics are no Exception
                raise self.unreadable(fault) from error

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") if self._in_memory is None else io.BytesIO(self._in_memory) as file:
                zipped = file.read(2) == _GZIP_SIGNATURE
                file.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if zipped else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.unreadable("cut_short", cause=str(error)) from error
        except OSError as error:
            raise self.unreadable("refused", cause=cause_of(error)) from error

    @cached_property
    def head(self) -> bytes:
        """All of a small file, or the start of a large one."""
        with self.open() as file:
            blocks = [file.read(SAMPLE_BYTES)]
            while more := file.read(SAMPLE_BYTES):
                if whole := _WHOLE_CHARACTERS.match(blocks[-1]):
                    blocks[-1] = blocks[-1][: whole.end() // 2 * 2]
                    break
                blocks.append(more)
        return b"".join(blocks)

    @cached_property
    def encoding(self) -> str:
        if self.named_encoding:
            return self.named_encoding
        if not (best := _likeliest_encoding(self.head)):
            raise self.unreadable("unknown_encoding")
        return best

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """The text after any byte order mark, with its line ends as they are."""
        try:
            with self.open() as file, io.TextIOWrapper(file, self.encoding, newline="") as text:
                start = text.read(1024)
                if start.count("\0") > 1 + len(start) // 100:  # a stray one may be pasted into an essay
                    raise self.unreadable("not_text")
                text.seek(0)
                text.read(len(start) - len(start.lstrip("\ufeff")))
                yield text
        except UnicodeError as error:
            raise self.unreadable("mixed_encoding", encoding=self.encoding) from error
        except LookupError as error:
            if type(error) is not LookupError:
                raise
            raise ClsiError(Message("files.no_encoding", encoding=self.encoding)) from error


def _likeliest_encoding(content: bytes) -> str | None:
    """A few characters may fit GBK and Big5 alike. Then the reading with the more usual ones wins."""
    from charset_normalizer import from_bytes

    # With no threshold, an essay is not refused for its emoji or its runs of punctuation.
    readings = list(
        from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    )
    if any(reading.encoding == "utf_8" for reading in readings):
        return "utf_8"
    tied = [reading for reading in readings if not readings[0] < reading]
    if len(tied) > 1:
        tied.sort(key=lambda reading: -usualness(str(reading)[:200].replace("\0", "")))
    return tied[0].encoding if tied else None
