"""How long an essay is, and how it is cut into paragraphs and sentences."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile, largest, log, mean, spread
from clsi.storage.records import stored


@stored("length-features")
@dataclass(frozen=True)
class Length:
    name: ClassVar[str] = "length"

    def measure(self, essays: Decoded) -> Profile:
        texts = essays.text.text_bounds
        return {
            "characters": log(essays.lengths),
            "distinct_words": log(np.diff(essays.distinct_words.bounds)),
            "distinct_characters": log(essays.distinct_characters),
            "sentences": log(np.diff(np.searchsorted(essays.text.sentence_bounds, texts))),
            "clauses": log(np.diff(np.searchsorted(essays.clause_bounds, texts))),
        }


@stored("paragraph-features")
@dataclass(frozen=True)
class Paragraphs:
    name: ClassVar[str] = "paragraphs"

    def measure(self, essays: Decoded) -> Profile:
        text = essays.text
        sizes, bounds = (
            np.diff(text.paragraph_bounds),
            np.searchsorted(text.paragraph_bounds, text.text_bounds),
        )
        usual = np.maximum(mean(sizes, bounds), 1)
        return {
            "count": log(np.diff(bounds)),
            "size": np.log(usual),
            "unevenness": spread(sizes, bounds) / usual,
            "largest_share": largest(sizes, bounds) / np.maximum(essays.lengths, 1),
            "first": log(np.append(sizes, 0)[bounds[:-1]]),
            "last": log(np.append(0, sizes)[bounds[1:]]),
        }


@stored("sentence-features")
@dataclass(frozen=True)
class Sentences:
    name: ClassVar[str] = "sentences"

    def measure(self, essays: Decoded) -> Profile:
        profile = {}
        for name, parts in (("sentence", essays.text.sentence_bounds), ("clause", essays.clause_bounds)):
            sizes, bounds = np.diff(parts), np.searchsorted(parts, essays.text.text_bounds)
            profile[name] = log(mean(sizes, bounds))
            profile[f"{name}_spread"] = np.log1p(spread(sizes, bounds))
            profile[f"longest_{name}"] = log(largest(sizes, bounds))
        return profile
