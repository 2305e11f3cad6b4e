"""The vocabulary, and first values for its embeddings from the company that each item keeps."""

from collections import Counter
from importlib import metadata
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from tagged import Essay

from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary

CHARACTERS, WORDS, FIXES = 4500, 20_000, 1000
_NEIGHBOURS = 3000  # the commonest items, which count as company


def choose_vocabulary(sentences: list[list[str]], essays: list[Essay]) -> TaggerVocabulary:
    words = Counter(word for sentence in sentences for word in sentence)
    characters: Counter[str] = Counter()
    for word, count in words.items():
        for char in word:
            characters[char] += count
    fixes = Counter(
        error.suggested
        for essay in essays
        for sentence in essay
        for error in sentence.errors
        if error.type in ("missing", "word") and error.suggested.isalpha() and len(error.suggested) <= 4
    )
    dictionary = Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt")))
    fields = dictionary.read_text(encoding="utf-8").split()
    tags = dict(zip(fields[0::3], fields[2::3], strict=True))
    kept = _commonest(words, WORDS)
    parts = [tags.get(word, "n")[0] for word in kept]
    return TaggerVocabulary(_commonest(characters, CHARACTERS), kept, parts, _commonest(fixes, FIXES))


def _commonest(counts: Counter[str], size: int) -> list[str]:
    return ["", *(item for item, _ in counts.most_common(size - 1))]


def embed(stream: np.ndarray, size: int, width: int) -> np.ndarray:
    """Positive pointwise mutual information with the items one and two away, factorised."""
    company, blocks = np.where(stream < _NEIGHBOURS, stream, 0), []
    for shift in (-2, -1, 1, 2):
        pairs = np.ones(len(stream), np.float32), (stream, np.roll(company, shift))
        counts = sparse.csr_array(pairs, (size, _NEIGHBOURS)).tocoo()
        columns = counts.sum(axis=0) ** 0.75
        expected = counts.sum(axis=1)[counts.row] * columns[counts.col] / columns.sum()
        counts.data = np.maximum(np.log(counts.data / expected), 0) / abs(shift)
        blocks.append(counts)
    left, values, _ = randomized_svd(sparse.hstack(blocks).tocsr(), width, n_iter=3, random_state=0)
    vectors = left * np.sqrt(values)
    vectors -= vectors.mean(axis=0)
    return np.ascontiguousarray(vectors / vectors.std(axis=1, keepdims=True), np.float32)
