"""From an n-gram model to its WFST."""

import numpy as np

from clsi.lm.ngrams import SPECIALS, NgramModel, Ngrams
from clsi.lm.trie import Trie
from clsi.storage.ngram_rows import pack
from clsi.text.normalise import normalise
from clsi.text.traditional import simplify
from clsi.wfst.transducer import Wfst

_COMMON_WORDS = 1000
_NO_NGRAMS = Ngrams(np.zeros(0, np.int64), np.zeros(0), np.zeros(0))


def compile_wfst(model: NgramModel, source: str = "") -> Wfst:
    unigrams, bigrams, trigrams = [*model.orders, _NO_NGRAMS][:3]
    if len(model.orders) == 2:
        bigrams = bigrams._replace(backoffs=np.zeros_like(bigrams.weights))
    arrays = pack(unigrams.backoffs, bigrams, trigrams) | _lexicon(model)
    arrays["unigrams"] = unigrams.weights.astype(np.float32)
    vocabulary = np.frombuffer("\n".join(model.words).encode(), np.uint8)
    return Wfst(arrays, vocabulary, [len(ngrams.keys) for ngrams in model.orders], source)


def is_traditional(words: list[str], unigrams: np.ndarray) -> bool:
    """Judged by the commonest words, since the rare ones of any corpus hold some traditional characters."""
    common = np.argsort(-unigrams, kind="stable")[:_COMMON_WORDS]
    return bool(normalise(["".join(words[word] for word in common.tolist())]).traditional[0])


def _lexicon(model: NgramModel) -> dict[str, np.ndarray]:
    """The words spelled as essays are normalised, so that a model's punctuation and script still match."""
    words = model.words
    if is_traditional(words, model.orders[0].weights):  # alone, 穿著 would not show its script
        words = [simplify(word, True) for word in words]
    spelled = normalise([""] * len(SPECIALS) + words[len(SPECIALS) :])
    trie, bloom, homographs = Trie.of(spelled.chars, spelled.text_bounds)
    return {
        "trie": trie,
        "trie_bloom": bloom,
        "homographs": homographs,
        "spellings": spelled.chars,
        "spelling_bounds": spelled.text_bounds,
    }
