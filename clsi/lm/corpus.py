"""From text to a stream of word ids."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice

import numpy as np

from clsi.errors import ClsiError
from clsi.lm.ngrams import END, MAX_WORDS, SPECIALS, START
from clsi.lm.segment import segment
from clsi.lm.workers import in_processes
from clsi.messages import Message
from clsi.progress import progress
from clsi.text.normalise import bounds_of, normalise

VOCABULARY_SIZE = 47_500
_PIECE = 200_000  # characters handed to a worker at a time
_TOKEN = re.compile("[^ \t\r\0]+")  # lmplz's separators


@dataclass
class Corpus:
    words: list[str]  # `SPECIALS` first
    tokens: np.ndarray  # <s> ... </s> <s> ... </s>

    @property
    def sentence_count(self) -> int:
        return int(np.count_nonzero(self.tokens == START))

    @property
    def word_count(self) -> int:
        return len(self.tokens) - 2 * self.sentence_count


def tokenise(texts: Iterable[str], segmented: bool = False, jobs: int = 1) -> Corpus:
    """Raw texts are normalised, cut into sentences and segmented; segmented ones are taken as they are."""
    pieces = _pieces(texts)
    first = list(islice(pieces, 3))
    workers = 1 if segmented or sum(map(len, first)) < _PIECE else jobs
    parts = in_processes(partial(_tokenise_piece, segmented=segmented), chain(first, pieces), workers)
    ids = _numbering()
    streams = [np.zeros(0, np.int32)]
    for part in progress(parts, Message("lm.segmenting"), size=lambda part: len(part.tokens)):
        renumbered = [*range(len(SPECIALS)), *map(ids.__getitem__, part.words[len(SPECIALS) :])]
        streams.append(np.array(renumbered, np.int32)[part.tokens])
    return Corpus([*SPECIALS, *ids], np.concatenate(streams))


def limit_vocabulary(corpus: Corpus, size: int | None) -> Corpus:
    """Keep the `size` commonest words (None: all) and single characters; split the other words."""
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
    ranked = np.argsort(-counts[len(SPECIALS) :], kind="stable")[:size] + len(SPECIALS)
    kept = {corpus.words[word] for word in ranked.tolist()}
    return respell(corpus, kept - set(SPECIALS))


def respell(corpus: Corpus, kept: set[str]) -> Corpus:
    """`corpus` with every word that is not in `kept` split into characters."""
    ids = _numbering()
    spellings = [[special] for special in range(len(SPECIALS))]
    spellings += [
        [ids[word]] if word in kept else [ids[char] for char in word]
        for word in corpus.words[len(SPECIALS) :]
    ]
    if len(ids) + len(SPECIALS) > MAX_WORDS:
        raise ClsiError(Message("lm.too_many_words", most=MAX_WORDS))
    lengths = np.array([len(spelling) for spelling in spellings])
    flat, starts = np.fromiter(chain.from_iterable(spellings), np.int32), bounds_of(lengths)
    streams = []
    for tokens in np.array_split(corpus.tokens, len(corpus.tokens) // 1_000_000 + 1):
        bounds = bounds_of(lengths[tokens])
        streams.append(flat[np.repeat(starts[tokens] - bounds[:-1], lengths[tokens]) + np.arange(bounds[-1])])
    return Corpus([*SPECIALS, *ids], np.concatenate(streams))


def _numbering() -> dict[str, int]:
    """Ids in order of first sight. A literal `<s>` gets one of its own, like any other word."""
    return defaultdict(count(len(SPECIALS)).__next__)


def _pieces(texts: Iterable[str]) -> Iterator[str]:
    """The texts in pieces of whole lines; a line too long for that is cut after a full stop."""
    for text in texts:
        start = 0
        while start < len(text):
            end = text.find("\n", start + _PIECE) + 1 or len(text)
            if end - start > 10 * _PIECE:
                end = text.find("。", start + _PIECE, end) + 1 or end
            yield text[start:end]
            start = end


def _tokenise_piece(piece: str, segmented: bool) -> Corpus:
    if segmented:
        sentences: Iterable[list[str]] = map(_TOKEN.findall, piece.removesuffix("\n").split("\n"))
    else:
        sentences = map(segment, normalise([piece], lines=True).sentences())
    ids = _numbering()
    tokens: list[int] = []
    for sentence in sentences:
        tokens += [START, *map(ids.__getitem__, sentence), END]
    return Corpus([*SPECIALS, *ids], np.array(tokens, np.int32))
