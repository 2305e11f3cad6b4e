from pathlib import Path

import numpy as np
import pytest

from clsi import Scorer
from clsi.lm.ngrams import START, WORD_BITS, NgramModel, Ngrams, contexts, last_words
from clsi.storage import ngram_rows
from clsi.storage.migrations import format_2
from clsi.wfst.compile import compile_wfst

OLD_MODEL = Path(__file__).parents[1] / "fixtures" / "format-2-combined.model"


def random_ngrams(rng, word_count):
    """Rows of every length, and trigrams whose last two words are no bigram, as pruning leaves them."""

    def words(count):
        return word_count - rng.zipf(1.3, count).clip(max=word_count - 3)

    def weighed(keys):
        weights, backoffs = -rng.random((2, len(keys)), np.float32)
        return Ngrams(keys, weights, backoffs * (rng.random(len(keys)) < 0.7))

    bigrams = np.unique(words(5000) << WORD_BITS | words(5000))
    trigrams = np.unique(bigrams[-rng.zipf(1.3, 9000).clip(max=len(bigrams))] << WORD_BITS | words(9000))
    orders = [weighed(keys) for keys in (np.arange(word_count), bigrams, trigrams)]
    return NgramModel(list(map(str, range(word_count))), orders), words


@pytest.mark.parametrize("word_count", [40, 1 << 16, (1 << 16) + 1])
def test_every_weight_comes_back_unrounded(word_count, monkeypatch):
    monkeypatch.setattr(ngram_rows, "_BLOCK", 100)
    model, words = random_ngrams(np.random.default_rng(word_count), word_count)
    tables = [
        {key: (weight, backoff) for key, weight, backoff in zip(*map(np.ndarray.tolist, ngrams), strict=True)}
        for ngrams in model.orders
    ]

    def weight(key, order):
        if key in tables[order - 1]:
            return tables[order - 1][key][0]
        backoff = tables[order - 2].get(contexts(key), (0, 0))[1]
        return backoff + weight(last_words(key, order - 1), order - 1)

    _, bigrams, trigrams = (ngrams.keys for ngrams in model.orders)
    keys = np.concatenate([trigrams, bigrams, bigrams << WORD_BITS | words(len(bigrams))])
    tokens = [np.full(len(keys), START), *(last_words(keys >> WORD_BITS * place) for place in (2, 1, 0))]
    found = compile_wfst(model).weights(np.column_stack(tokens).ravel())[3::4]
    assert found.tolist() == pytest.approx([weight(key, 3) for key in keys.tolist()], abs=1e-12)


def test_a_large_lm_of_an_earlier_format_is_converted_once(tmp_path, monkeypatch, caplog):
    def arrays():
        return {
            name: array.tobytes()
            for name, array in Scorer.load(OLD_MODEL).model_.analyser.decoder.wfst.arrays.items()
        }

    direct = arrays()
    monkeypatch.setenv("CLSI_CACHE", str(tmp_path))
    monkeypatch.setattr(format_2, "_QUICK", 0)
    with caplog.at_level("INFO", "clsi"):
        assert arrays() == direct
        monkeypatch.setattr(format_2, "pack", None)
        assert arrays() == direct
    assert caplog.text.count("Converting") == 1
