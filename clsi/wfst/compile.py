"""From an n-gram model to its WFST."""

from collections.abc import Iterator

import numpy as np

from clsi.lm.ngrams import SPECIALS, NgramModel, Ngrams, contexts, last_words, locate
from clsi.text.normalise import normalise
from clsi.text.traditional import simplify
from clsi.wfst.arcs import EMPTY, add_arcs, empty_table
from clsi.wfst.transducer import BACKOFF_TARGET, BACKOFF_WEIGHT, EPSILON, Graph, Wfst

_BLOCK = 1 << 21
_COMMON_WORDS = 1000


def compile_wfst(model: NgramModel, source: str = "") -> Wfst:
    unigrams, bigrams = model.orders[:2]
    histories, backoffs = _two_word_histories(model)
    first_pair = len(model.words) + 1

    states = np.zeros((first_pair + len(histories), 2), np.int32)
    states[:first_pair, BACKOFF_TARGET] = EPSILON
    states[first_pair:, BACKOFF_TARGET] = last_words(histories) + 1
    states[1:, BACKOFF_WEIGHT] = np.concatenate([unigrams.backoffs, backoffs], dtype=np.float32).view(
        np.int32
    )

    arcs, bloom = empty_table(sum(len(ngrams.keys) for ngrams in model.orders[1:]))
    for ngrams in model.orders[1:]:
        for keys, weights in _blocks(ngrams):
            words = last_words(keys)
            before = contexts(keys)
            sources = before + 1 if ngrams is bigrams else locate(histories, before) + first_pair
            # An arc leads to the state of its last two words or, where there is none, of its last word.
            ranking = np.argsort(last_words(keys, 2))  # a search for keys in order stays in cache
            pairs = np.empty_like(keys)
            pairs[ranking] = locate(histories, last_words(keys[ranking], 2))
            targets = np.where(pairs < 0, words + 1, pairs + first_pair)
            add_arcs(arcs, bloom, sources, words, targets, weights.view(np.int32).astype(np.int64))

    graph = Graph(states, unigrams.weights.astype(np.float32), arcs, bloom, *_lexicon(model))
    vocabulary = np.frombuffer("\n".join(model.words).encode(), np.uint8)
    return Wfst(graph._asdict(), vocabulary, [len(ngrams.keys) for ngrams in model.orders], source)


def _two_word_histories(model: NgramModel) -> tuple[np.ndarray, np.ndarray]:
    """The bigrams that need a state, because a trigram continues them or they have a backoff weight."""
    bigrams = model.orders[1]
    if len(model.orders) == 2:
        return np.zeros(0, np.int64), np.zeros(0, np.float32)
    needed = bigrams.backoffs != 0
    for keys, _ in _blocks(model.orders[2]):
        needed[np.searchsorted(bigrams.keys, contexts(keys))] = True
    return bigrams.keys[needed], bigrams.backoffs[needed]


def _blocks(ngrams: Ngrams) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for start in range(0, len(ngrams.keys), _BLOCK):
        yield ngrams.keys[start : start + _BLOCK], ngrams.weights[start : start + _BLOCK].astype(np.float32)


def is_traditional(words: list[str], unigrams: np.ndarray) -> bool:
    """Judged by the commonest words, since the rare ones of any corpus hold some traditional characters."""
    common = np.argsort(-unigrams, kind="stable")[:_COMMON_WORDS]
    return bool(normalise(["".join(words[word] for word in common.tolist())]).traditional[0])


def _lexicon(model: NgramModel) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The words spelled as essays are normalised, so that a model's punctuation and script still match."""
    words = model.words
    if is_traditional(words, model.orders[0].weights):  # alone, 穿著 would not show its script
        words = [simplify(word, True) for word in words]
    spelled = normalise([""] * len(SPECIALS) + words[len(SPECIALS) :])
    nodes: dict[tuple[int, int], int] = {}
    word_at: dict[int, int] = {}
    homographs = np.full(len(words), EMPTY, np.int32)
    for word, spelling in enumerate(spelled.strings()):
        node = 0
        for char in reversed(spelling):
            node = nodes.setdefault((node, ord(char)), len(nodes) + 1)
        if spelling:
            homographs[word], word_at[node] = word_at.get(node, EMPTY), word
    rows = [(*arc, node, word_at.get(node, EMPTY)) for arc, node in nodes.items()]
    trie, bloom = empty_table(2 * len(rows))  # half empty: it is small, and read for every character
    add_arcs(trie, bloom, *np.array(rows, np.int64).reshape(-1, 4).T.copy())
    return trie, bloom, homographs, spelled.chars, spelled.text_bounds
