"""The corpora as passages of edited text, drawn the more often the more they read like learners' essays."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tagged import Essay, essays_of, joined

from clsi.feedback.spelling.guards import working_copy
from clsi.text.normalise import Normalised
from clsi.text.passages import passage_bounds

CORPORA = ("news", "literature", "mixture")
BLOCK = 20  # lines. Of every 50 blocks, the benchmarks keep one and the ranker has another
_MARKUP = re.compile("<[^<>]*>|&[a-z]+;")
_WHOLE = re.compile(r".{5,}[。！？；!?”]\s*")  # not a heading or a hard-wrapped line
# Passages are ranked by likeness to the essays. Those within so many characters of the top get this weight.
_WEIGHTS = {1_500_000: 5.0, 3_500_000: 2.0, 6_500_000: 0.7, np.inf: 0.12}


def read_blocks(shared: Path) -> Iterator[tuple[int, list[str]]]:
    """The lines of each block, without markup, after the block's number in its corpus."""
    for name in CORPORA:
        text = gzip.decompress((shared / "data" / "corpora" / f"{name}.txt.gz").read_bytes()).decode()
        lines = [_MARKUP.sub("", line) for line in text.split("\n")]
        for start in range(0, len(lines), BLOCK):
            yield start // BLOCK, lines[start : start + BLOCK]


def tagger_lines(shared: Path) -> list[str]:
    lines = (line for number, block in read_blocks(shared) if number % 25 for line in block)
    return list(dict.fromkeys(filter(_WHOLE.fullmatch, lines)))


def ranker_texts(shared: Path) -> list[str]:
    return ["\n".join(block) for number, block in read_blocks(shared) if number % 50 == 25]


def passages_of(lines: list[str]) -> list[Essay]:
    text = working_copy(lines)
    bounds = passage_bounds(text)
    sentences = np.union1d(text.sentence_bounds, bounds)
    return essays_of(Normalised(text.chars, text.offsets, bounds, sentences, bounds, text.traditional))


def likeness_weights(passages: list[Essay], essays: list[Essay]) -> np.ndarray:
    """After Moore and Lewis (2010), with a unigram model of characters for each side."""
    text, model = joined(passages)[0], joined(essays)[0]
    general, own = (np.bincount(t.chars, minlength=0x110000) / len(t.chars) for t in (text, model))
    ratios = np.log(0.9 * own[text.chars] / general[text.chars] + 0.1)
    lengths = np.diff(text.text_bounds)
    ranking = np.argsort(-np.add.reduceat(ratios, text.text_bounds[:-1]) / (lengths + 10))
    weights = np.empty(len(passages))
    weights[ranking] = np.array([*_WEIGHTS.values()])[np.searchsorted([*_WEIGHTS], lengths[ranking].cumsum())]
    return weights
