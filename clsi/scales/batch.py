"""Texts as a method reads them."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import xxhash

from clsi.text.batches import batches

_CHARACTERS_A_BATCH = 150_000  # few enough to stay in cache


@dataclass
class Batch:
    """Every field has a row for each text: an array, sparse rows, or a dict of arrays."""

    prompts: np.ndarray  # "" for none
    digests: np.ndarray  # equal for texts that differ only in form

    def __len__(self) -> int:
        return len(self.prompts)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(_take(getattr(self, field.name), rows) for field in dataclasses.fields(self)))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        """`parts` is emptied, and each column let go once it is joined, so they are never in memory twice."""
        columns = [[getattr(part, field.name) for part in parts] for field in dataclasses.fields(cls)]
        parts.clear()
        return cls(*(_join(columns.pop(0)) for _ in range(len(columns))))


def _take(column: Any, rows: np.ndarray) -> Any:
    if isinstance(column, dict):
        return {name: values[rows] for name, values in column.items()}
    return column[rows] if isinstance(column, np.ndarray) else column.take(rows)


def _join(columns: list[Any]) -> Any:
    if isinstance(columns[0], dict):
        return {name: np.concatenate([column[name] for column in columns]) for name in columns[0]}
    return np.concatenate(columns) if isinstance(columns[0], np.ndarray) else columns[0].join(columns)


def digest(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "replace"))


def digests(texts: Iterable[str]) -> np.ndarray:
    return np.array(list(map(digest, texts)), np.uint64)


def in_batches(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[list[str], list[str]]]:
    """(text, prompt) pairs as lists of texts and of prompts."""
    for batch in batches(pairs, _CHARACTERS_A_BATCH, lambda pair: len(pair[0]) + 100):
        yield [text for text, _ in batch], [prompt for _, prompt in batch]
