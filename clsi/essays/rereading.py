"""Essays are read again without their dressing. Most sentences are as they were, and keep their paths."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from clsi.essays.features.shingles import hash_spans
from clsi.text.normalise import Normalised
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.excerpts import NEW, reusing


@dataclass(frozen=True)
class Rereader(Decoder):
    """A decoder for one batch. It remembers the sentences of the first text that it is given."""

    first: list[tuple[np.ndarray, Paths]] = field(default_factory=list)

    @classmethod
    def of(cls, decoder: Decoder) -> Self:
        return cls(**vars(decoder))

    def decode(self, text: Normalised, jobs: int | None = 1) -> Paths:
        hashes = hash_spans(text.chars, text.sentence_bounds)
        if not self.first:
            paths = super().decode(text, jobs)
            self.first.extend([(hashes, paths)] if len(hashes) else [])
            return paths
        ((known, paths),) = self.first
        order = np.argsort(known)
        nearest = order.take(np.searchsorted(known, hashes, sorter=order), mode="clip")
        return reusing(super().decode, text, paths, np.where(known[nearest] == hashes, nearest, NEW))
