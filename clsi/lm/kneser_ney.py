"""Interpolated modified Kneser-Ney smoothing of trigrams, as KenLM's `lmplz` computes it."""

import logging
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.lm.corpus import Corpus
from clsi.lm.ngrams import END, START, WORD_BITS, NgramModel, Ngrams, contexts, last_words, locate, run_starts
from clsi.messages import Message

_log = logging.getLogger(__name__)
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5], np.float32)


class _Counts(NamedTuple):
    keys: np.ndarray
    raw: np.ndarray  # occurrences
    adjusted: np.ndarray  # what is smoothed: below the highest order, distinct words to the left
    shorter: np.ndarray  # the position, in the order below, of the n-gram without its first word


def estimate(corpus: Corpus, prune: tuple[int, int, int] = (0, 0, 0)) -> NgramModel:
    """The model of `corpus`, without the bigrams and trigrams seen at most `prune[order - 1]` times."""
    if not corpus.word_count:
        raise ClsiError(Message("lm.empty_corpus"))
    pending = _count(corpus)
    lower = np.array([1 / (len(corpus.words) - 1)], np.float32)  # uniform, over all words but <s>
    orders: list[Ngrams] = []
    guessed = []
    for order, threshold in enumerate(prune, 1):
        counts = pending.pop(0)
        discounts = _discounts(counts.adjusted)
        if discounts is None:
            discounts = _FALLBACK_DISCOUNTS
            guessed.append(Message("lm.order", order=order))
        kept = counts.raw > (threshold if order > 1 else -1)
        lower, histories, backoffs = _interpolate(counts, discounts, kept, lower)
        if orders:
            positions = locate(orders[-1].keys, histories)
            orders[-1].backoffs[positions[positions >= 0]] = np.log10(backoffs[positions >= 0])
        keys = counts.keys if kept.all() else counts.keys[kept]
        orders.append(Ngrams(keys, np.log10(lower[kept]), np.zeros(len(keys) * (order < 3), np.float32)))
    orders[0].weights[START] = 0
    if guessed:
        _log.info(Message("lm.guessed_discounts", orders=guessed))
    return NgramModel(corpus.words, orders)


def _count(corpus: Corpus) -> list[_Counts]:
    trigrams, occurrences = _count_trigrams(corpus.tokens)

    # Every bigram is the end of a trigram, but for those that open a sentence, which keep their raw count.
    suffixes = last_words(trigrams, 2)
    ranking = np.argsort(suffixes)
    suffixes.sort()
    starts = run_starts(suffixes)
    extensions = np.diff(starts, append=len(suffixes)).astype(np.int32)
    openers, opened = np.unique(corpus.tokens[1:][corpus.tokens[:-1] == START], return_counts=True)
    # The ids of <unk> and </s> start no bigram, so those of <s> come first.
    bigrams = np.concatenate([openers.astype(np.int64) | START << WORD_BITS, suffixes[starts]])
    del suffixes
    shorter = np.empty(len(trigrams), np.int32)
    shorter[ranking] = np.repeat(np.arange(len(openers), len(bigrams), dtype=np.int32), extensions)
    raw = np.concatenate([opened, np.add.reduceat(occurrences[ranking], starts)])

    size = len(corpus.words)
    words = last_words(bigrams).astype(np.int32)
    neighbours = np.bincount(words, minlength=size)
    return [
        _Counts(np.arange(size), neighbours, neighbours, np.zeros(size, np.int32)),
        _Counts(bigrams, raw, np.concatenate([opened, extensions]), words),
        _Counts(trigrams, occurrences, occurrences, shorter),
    ]


def _count_trigrams(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    inside = (tokens[:-2] != END) & (tokens[1:-1] != END)
    keys = tokens[:-2][inside].astype(np.int64)
    for following in (tokens[1:-1], tokens[2:]):
        keys <<= WORD_BITS
        keys |= following[inside]
    keys.sort()
    starts = run_starts(keys)
    return keys[starts], np.diff(starts, append=len(keys)).astype(np.int32)


def _discounts(counts: np.ndarray) -> np.ndarray | None:
    """What is taken from a count of 0, 1, 2, and 3 or more (Chen and Goodman 1998, equation 26)."""
    n = np.array([np.count_nonzero(counts == k) for k in range(5)], float)
    if not n[1:4].all():
        return None
    k = np.arange(1, 4)
    discounts = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[2:] / n[1:4]
    return np.append(0, discounts).astype(np.float32) if (discounts > 0).all() else None


def _interpolate(
    counts: _Counts, discounts: np.ndarray, kept: np.ndarray, lower: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """p(w | h) = (count - discount) / total(h) + backoff(h) p(w | shorter h), then each h and its backoff.

    What the discounts take, and the whole count of a pruned n-gram, is left to the backoff.
    """
    starts = run_starts(contexts(counts.keys))
    sizes = np.diff(starts, append=len(counts.keys))
    probabilities = counts.adjusted.astype(np.float32)
    taken = discounts[np.minimum(counts.adjusted, 3)]
    np.copyto(taken, probabilities, where=~kept)
    totals = np.add.reduceat(counts.adjusted, starts).astype(np.float32)
    backoffs = (np.add.reduceat(taken, starts, dtype=np.float64) / totals).astype(np.float32)
    probabilities -= taken
    probabilities /= np.repeat(totals, sizes)
    probabilities += np.repeat(backoffs, sizes) * lower[counts.shorter]
    return probabilities, contexts(counts.keys[starts]), backoffs
