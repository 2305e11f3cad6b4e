"""From text to a stream of word ids."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, count

import numpy as np

from clsi.compiled import at, inlined, kernel, wide
from clsi.errors import ClsiError
from clsi.lm.dictionary import Dictionary
from clsi.lm.ngrams import END, MAX_WORDS, SPECIALS, START, UNKNOWN
from clsi.messages import Message
from clsi.progress import progress
from clsi.text.batches import batches
from clsi.text.characters import as_text
from clsi.text.normalise import bounds_of, normalise
from clsi.threads import in_threads

VOCABULARY_SIZE = 47_500
_PIECE = 200_000  # characters handed to a thread at a time
_BLOCK = 1_000_000  # tokens worked on at a time
_NEWLINE, _SPACE = b"\n "
_SEPARATORS = tuple(b" \t\r\0\n")  # lmplz's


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
    return _split_lines(_pieces(texts), jobs) if segmented else _segment(_pieces(texts), jobs)


def alphabetical(corpus: Corpus) -> Corpus:
    """With its words numbered in an order that owes nothing to that of the text."""
    order = sorted(range(len(SPECIALS), len(corpus.words)), key=corpus.words.__getitem__)
    order = [*range(len(SPECIALS)), *order]
    return Corpus([corpus.words[word] for word in order], np.argsort(order).astype(np.int32)[corpus.tokens])


def limit_vocabulary(corpus: Corpus, size: int | None) -> Corpus:
    """Keep the `size` commonest words (None: all) and single characters; split the other words."""
    counts = np.bincount(corpus.tokens, minlength=len(corpus.words))
    ranked = np.argsort(-counts[len(SPECIALS) :], kind="stable")[:size] + len(SPECIALS)
    kept = {corpus.words[word] for word in ranked.tolist()}
    return respell(corpus, kept - set(SPECIALS))


def respell(corpus: Corpus, kept: set[str]) -> Corpus:
    """`corpus` with every word that is not in `kept` split into characters."""
    ids = _numbering()
    spellings = [(word,) if word in kept else word for word in corpus.words[len(SPECIALS) :]]
    flat = np.array([*range(len(SPECIALS)), *map(ids.__getitem__, chain.from_iterable(spellings))], np.int32)
    if len(ids) + len(SPECIALS) > MAX_WORDS:
        raise ClsiError(Message("lm.too_many_words", most=MAX_WORDS))
    if len(flat) == len(corpus.words):  # no word is split
        return Corpus([*SPECIALS, *ids], flat[corpus.tokens])
    lengths = np.array([1] * len(SPECIALS) + list(map(len, spellings)))
    starts = bounds_of(lengths)
    streams = []
    for tokens in np.array_split(corpus.tokens, len(corpus.tokens) // _BLOCK + 1):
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


def _split_lines(pieces: Iterable[str], jobs: int) -> Corpus:
    ids, streams = _numbering(), [np.zeros(0, np.int32)]
    parts = in_threads(_numbered_words, batches(pieces, _BLOCK, len), jobs)
    for tokens, words in progress(parts, Message("lm.segmenting"), size=lambda part: len(part[0])):
        streams.append(np.array([*range(len(SPECIALS)), *map(ids.__getitem__, words)], np.int32)[tokens])
    return Corpus([*SPECIALS, *ids], np.concatenate(streams))


def _numbered_words(pieces: list[str]) -> tuple[np.ndarray, list[str]]:
    """The lines' tokens, with ids of their own after those of `SPECIALS`, and the words of those ids."""
    text = np.frombuffer(b"".join(piece.encode().removesuffix(b"\n") + b"\n" for piece in pieces), np.uint8)
    most = len(text) // 2 + len(SPECIALS) + 1  # words
    tokens, spellings = np.empty(2 * len(text), np.int32), np.empty(len(text), np.uint8)
    slots, starts = np.zeros(1 << most.bit_length(), np.int32), np.zeros(most + 1, np.int64)
    count, spelled = _number_words(text, tokens, slots, starts, spellings)
    return tokens[:count], spellings[:spelled].tobytes().decode().split("\n")[:-1]


@kernel
def _number_words(
    text: np.ndarray, tokens: np.ndarray, slots: np.ndarray, starts: np.ndarray, spellings: np.ndarray
) -> tuple[int, int]:
    """`slots` is a hash table of ids. Word w is spelled from `starts[w]`, with a line break after it."""
    count, new, start, hashed = 0, len(SPECIALS), 0, np.uint64(0)
    for place in range(len(text)):
        if place == 0 or at(text, place - 1) == _NEWLINE:
            tokens[count], count = START, count + 1
        byte = at(text, place)
        if byte > _SPACE or byte not in _SEPARATORS:
            hashed = (hashed + np.uint64(byte)) * np.uint64(0x9E3779B97F4A7C15)
            continue
        if place > start:
            slot = wide(hashed >> np.uint64(32)) & len(slots) - 1
            while slots[slot] and not _spells(spellings, starts[slots[slot]], text[start:place]):
                slot = slot + 1 & len(slots) - 1
            if not slots[slot]:
                slots[slot], starts[new + 1] = new, starts[new] + place + 1 - start
                for offset in range(place - start):
                    spellings[starts[new] + offset] = text[start + offset]
                spellings[starts[new + 1] - 1], new = _NEWLINE, new + 1
            tokens[count], count = slots[slot], count + 1
        if byte == _NEWLINE:
            tokens[count], count = END, count + 1
        start, hashed = place + 1, np.uint64(0)
    return count, starts[new]


@inlined
def _spells(spellings: np.ndarray, start: int, word: np.ndarray) -> bool:
    matched = 0
    while matched < len(word) and at(spellings, start + matched) == at(word, matched):
        matched += 1
    return matched == len(word) and at(spellings, start + matched) == _NEWLINE


def _segment(pieces: Iterable[str], jobs: int) -> Corpus:
    dictionary, ids = Dictionary.read(), _numbering()
    listed = len(dictionary.words)

    def spelt(code: int) -> str:
        return dictionary.words[code] if code < listed else chr(code - listed)

    known = np.full(listed + sys.maxunicode + 1, -1, np.int32)  # the id of each code, once it has been seen
    known[: len(SPECIALS)] = range(len(SPECIALS))
    streams = [np.zeros(0, np.int32)]
    parts = in_threads(partial(_codes, dictionary), pieces, jobs)
    for codes, others in progress(parts, Message("lm.segmenting"), size=lambda part: len(part[0])):
        tokens = known[codes]
        new = np.flatnonzero((tokens < 0) | (codes == UNKNOWN))
        tokens[new] = [ids[next(others) if code == UNKNOWN else spelt(code)] for code in codes[new].tolist()]
        known[codes[new]] = tokens[new]
        streams.append(tokens)
    return Corpus([*SPECIALS, *ids], np.concatenate(streams))


def _codes(dictionary: Dictionary, piece: str) -> tuple[np.ndarray, Iterator[str]]:
    """A stream of the dictionary's ids, with single characters numbered after those, and its other words."""
    text = normalise([piece], lines=True)
    bounds, codes = dictionary.cut(text.chars, text.sentence_bounds)
    single = (codes == UNKNOWN) & (np.diff(bounds) == 1)
    codes[single] = len(dictionary.words) + text.chars[bounds[:-1][single]]
    string, others = as_text(text.chars), np.flatnonzero(codes == UNKNOWN)
    spans = map(slice, bounds[others].tolist(), bounds[others + 1].tolist())
    marks = np.repeat(np.searchsorted(bounds, text.sentence_bounds), 2)[1:-1]
    return np.insert(codes, marks, np.resize([START, END], len(marks))), map(string.__getitem__, spans)
