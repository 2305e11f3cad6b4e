"""Writing ARPA files. Python would take ten times as long over the millions of lines."""

import gzip
import math
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np

from clsi.compiled import inlined, kernel, wide
from clsi.files.outputs.receipts import output_file
from clsi.lm.ngrams import MAX_WORDS, WORD_BITS, NgramModel, Ngrams, last_words
from clsi.messages import Message
from clsi.progress import progress
from clsi.text.normalise import bounds_of
from clsi.threads import in_threads

_BLOCK = 50_000  # lines
_DIGITS = 8  # significant ones
_BESIDES_WORDS = 40  # the most bytes in a line: two numbers, and what divides the fields
_TAB, _NEWLINE, _SPACE, _MINUS, _POINT, _ZERO, _E = b"\t\n -.0e"


def write_arpa(model: NgramModel, path: Path, jobs: int = 1) -> None:
    compress = path.suffix.lower() == ".gz"
    with (
        output_file(path) as raw,
        gzip.GzipFile("", "wb", 6, raw, 0) if compress else nullcontext(raw) as file,
    ):
        for block in progress(format_arpa(model, jobs), Message("arpa.writing"), size=len):
            file.write(block)


def format_arpa(model: NgramModel, jobs: int = 1) -> Iterator[bytes]:
    """The file, in blocks."""
    words = [word.encode() for word in model.words]
    spellings, bounds = np.frombuffer(b"".join(words), np.uint8), bounds_of(list(map(len, words)))
    counts = "".join(f"ngram {order}={len(part.keys)}\n" for order, part in enumerate(model.orders, 1))
    yield f"\\data\\\n{counts}".encode()
    for order, ngrams in enumerate(model.orders, 1):
        yield f"\n\\{order}-grams:\n".encode()
        starts = range(0, len(ngrams.keys), _BLOCK)
        blocks = (Ngrams(*(column[start : start + _BLOCK] for column in ngrams)) for start in starts)
        yield from in_threads(partial(_lines, spellings, bounds, np.diff(bounds), order), blocks, jobs)
    yield b"\n\\end\\\n"


def _lines(spellings: np.ndarray, bounds: np.ndarray, sizes: np.ndarray, order: int, ngrams: Ngrams) -> bytes:
    keys, weights, backoffs = ngrams
    spelled = sum(int(sizes[last_words(keys >> WORD_BITS * place)].sum()) for place in range(order))
    text = np.empty(spelled + _BESIDES_WORDS * len(keys), np.uint8)
    end = _fill_lines(spellings, bounds, order, keys, weights.astype(float), backoffs.astype(float), text)
    return text[:end].tobytes()


@kernel
def _fill_lines(
    spellings: np.ndarray,
    bounds: np.ndarray,
    order: int,
    keys: np.ndarray,
    weights: np.ndarray,
    backoffs: np.ndarray,
    text: np.ndarray,
) -> int:
    end = wide(0)
    for line in range(len(keys)):
        end = _put_number(text, end, weights[line])
        for place in range(order):
            end = _put(text, end, _SPACE if place else _TAB)
            word = keys[line] >> WORD_BITS * (order - 1 - place) & MAX_WORDS - 1
            for byte in spellings[bounds[word] : bounds[word + 1]]:
                end = _put(text, end, wide(byte))
        if len(backoffs):
            end = _put_number(text, _put(text, end, _TAB), backoffs[line])
        end = _put(text, end, _NEWLINE)
    return end


@inlined
def _put(text: np.ndarray, end: int, byte: int) -> int:
    text[np.uint64(end)] = byte
    return end + 1


@inlined
def _put_number(text: np.ndarray, end: int, number: float) -> int:
    """As `%.8g` writes a single-precision number under 1e8. Scaling one of usual size is exact."""
    if math.copysign(1.0, number) < 0:
        end, number = _put(text, end, _MINUS), -number
    if number == 0:
        return _put(text, end, _ZERO)
    exponent, scale = _DIGITS - 1, 1.0
    while np.rint(number * scale * 10) < 10.0**_DIGITS:
        exponent, scale = exponent - 1, scale * 10
    digits, count = np.uint32(np.rint(number * scale)), _DIGITS
    whole = exponent + 1 if exponent >= -4 else 1  # digits before the point
    while count > max(whole, 1) and digits % np.uint32(10) == 0:
        digits, count = np.uint32(digits // np.uint32(10)), count - 1
    if whole < 1:  # 0.00123 has three more digits, all zeros
        count, whole = count + 1 - whole, 1
    for place in range(count - 1, -1, -1):
        _put(text, end + place + (place >= whole), _ZERO + wide(digits % np.uint32(10)))
        digits = np.uint32(digits // np.uint32(10))
    if count > whole:
        _put(text, end + whole, _POINT)
    end += count + (count > whole)
    if exponent < -4:
        for byte in (_E, _MINUS, _ZERO + -exponent // 10, _ZERO + -exponent % 10):
            end = _put(text, end, byte)
    return end
