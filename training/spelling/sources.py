"""The public texts that teach each part, apart from those that judge it; and where parts are saved."""

import csv
import gzip
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from common import SHARED

from clsi.storage.atomic import atomic_write
from clsi.wfst.confusions import TABLES

DATA = SHARED / "data"
_BLOCK, _HELD_OUT = 20, 25  # of blocks of 20 lines, the benchmarks keep every 25th to count false alarms
_LU_XUN = 19_375  # the first lines of the literature: hard-wrapped, and with the spelling of his day
_ESSAYS = ("essays/acea", "essays/highschool", "rhetoric/similes-train")


def column(path: Path, name: str = "text") -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def corpus(data: Path, name: str, spare: bool = False) -> list[str]:
    """A corpus's lines, less those that are held out; or the `spare` ones of those, never reported on."""
    with gzip.open(data / "corpora" / f"{name}.txt.gz", "rt", encoding="utf-8", newline="") as file:
        lines = list(enumerate(file.read().split("\n")))[_LU_XUN if name == "literature" else 0 :]
    blocks = [(n // _BLOCK % (2 * _HELD_OUT), line) for n, line in lines]
    kept = [line for block, line in blocks if (block == _HELD_OUT if spare else block % _HELD_OUT)]
    return [re.sub("<[^>]*>", "", line) for line in kept]


def native_texts(data: Path, half: int) -> list[str]:
    """Half 0 of the native essays teaches the cloze network, and half 1 the trees."""
    return [text for name in _ESSAYS for text in column(data / f"{name}.csv")[half::2]]


def cloze_texts(data: Path) -> Iterator[tuple[list[str], float, bool]]:
    """Paragraphs, how much they are worth beside the others, and whether an editor has read them."""
    news = corpus(data, "news")
    yield news[: len(news) // 5], 0.8, True  # the newspaper
    yield news[len(news) // 5 :: 6], 0.5, True  # broadcasts, which repeat themselves
    yield corpus(data, "mixture"), 1.2, True
    yield corpus(data, "literature"), 2.0, True
    yield [line for text in native_texts(data, 0) for line in text.splitlines()], 2.0, False


def save(arrays: dict[str, np.ndarray], name: str) -> None:
    with atomic_write(TABLES / name) as file:
        np.savez_compressed(file, **arrays)
