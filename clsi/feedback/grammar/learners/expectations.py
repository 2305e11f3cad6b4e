"""What the encoder's masked-LM head expects at a place, with the written character still in sight."""

from collections.abc import Iterator

import numpy as np

from clsi.encoders.characters import Reading
from clsi.text.characters import as_text

_PLACES_AT_ONCE = 512
_LIKELY = np.log(0.02)


def expected(reading: Reading, places: np.ndarray, chars: np.ndarray) -> np.ndarray:
    """The natural log-probability of each of `chars` at the matching one of `places`."""
    distinct, rows = np.unique(places, return_inverse=True)
    rows, tokens = rows.reshape(-1), reading.encoder.tokens(as_text(chars))
    found = np.empty(len(rows), np.float32)
    for first, logs in _in_parts(reading, distinct):
        own = (rows >= first) & (rows < first + len(logs))
        found[own] = logs[rows[own] - first, tokens[own]]
    return found.reshape(places.shape)


def rivals(reading: Reading, places: np.ndarray, written: np.ndarray) -> dict[int, str]:
    """The likeliest other character at each place, where one is likely at all."""
    found: dict[int, str] = {}
    for first, logs in _in_parts(reading, places):
        own = places[first : first + len(logs)]
        logs[np.arange(len(own)), reading.encoder.tokens(as_text(written[own]))] = -np.inf
        likely = logs.max(axis=1) > _LIKELY
        chars = as_text(reading.encoder.characters[logs.argmax(axis=1)[likely]])
        found.update(zip(own[likely].tolist(), chars, strict=True))
    return found


def _in_parts(reading: Reading, places: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    for first in range(0, len(places), _PLACES_AT_ONCE):
        yield first, reading.log_probabilities(places[first : first + _PLACES_AT_ONCE])
