"""Learners' essays as bert-base-chinese reads them: the mean states, and the errors that they show.

training/errors/ makes the probe.
"""

import functools
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np
import xxhash

from clsi.encoders import pretrained
from clsi.encoders.cache import cached_arrays
from clsi.encoders.characters import CharacterEncoder
from clsi.encoders.quantisation import Quantisation
from clsi.essays.features.decoded import Profile
from clsi.essays.features.errors import TYPES, WEIGHTS
from clsi.storage.records import stored
from clsi.text.conventions import USUAL, Conventions
from clsi.text.normalise import normalise, split
from clsi.text.passages import passage_bounds

LAYERS = (6, 8)  # deeper ones score no better, and take longer


@stored("error-probe")
@dataclass(frozen=True)
class ErrorProbe:
    """A network of one hidden layer over a character's state."""

    hidden: np.ndarray
    hidden_biases: np.ndarray
    output: np.ndarray
    output_biases: np.ndarray

    @classmethod
    def shipped(cls) -> Self:
        with np.load(WEIGHTS / "probe.npz") as file:
            return cls(**file)

    def chances(self, states: np.ndarray) -> np.ndarray:
        """(characters, `TYPES`): that an error starts there."""
        logits = np.maximum(states @ self.hidden + self.hidden_biases, 0) @ self.output + self.output_biases
        return 0.5 + 0.5 * np.tanh(0.5 * logits)


@stored("probed-encoder")
@dataclass(frozen=True)
class ProbedEncoder:
    name: str
    probe: ErrorProbe = field(default_factory=ErrorProbe.shipped)  # it reads the last of the layers
    layers: tuple[int, ...] = LAYERS
    quantisation: Quantisation = field(default_factory=Quantisation)
    conventions: Conventions = USUAL

    def embed(self, texts: list[str]) -> np.ndarray:
        """For each text, its mean states and then its mean chance of each type of error."""
        text = normalise(texts, conventions=self.conventions)
        bounds = passage_bounds(text)
        sums = np.array(self.totals(split(text.chars, bounds)))
        means = [sums[first:end].sum(0) for first, end in pairwise(np.searchsorted(bounds, text.text_bounds))]
        return np.array(means) / np.diff(text.text_bounds).clip(1)[:, None].astype(np.float32)

    def totals(self, passages: list[str]) -> list[np.ndarray]:
        """Only these are cached: the states themselves would take a hundred times the room."""
        version = pretrained.version(self.name)
        probe = xxhash.xxh3_64_hexdigest(b"".join(array.tobytes() for array in vars(self.probe).values()))

        def read(new: list[str]) -> list[np.ndarray]:
            return list(
                map(self.total, _open(self.name, version, self.quantisation, self.layers).states(new))
            )

        return cached_arrays(f"probed {probe} {self.layers} {self.quantisation} {version}", passages, read)

    def total(self, states: np.ndarray) -> np.ndarray:
        states = states.astype(np.float32)
        return np.append(states.sum(0), self.probe.chances(states[:, -1]).sum(0))

    @staticmethod
    def parted(embedded: np.ndarray) -> tuple[np.ndarray, Profile]:
        """What `embed` gave, as the mean states and the measures of errors."""
        rates = np.sqrt(embedded[:, -len(TYPES) :].T, dtype=float)
        measures = {f"errors.probed_{name}": own for name, own in zip(TYPES, rates, strict=True)}
        return embedded[:, : -len(TYPES)], measures


@functools.lru_cache(maxsize=1)
def _open(name: str, version: str, quantisation: Quantisation, layers: tuple[int, ...]) -> CharacterEncoder:
    return CharacterEncoder(name, quantisation, layers)
