import random
import runpy
from pathlib import Path

import numpy as np
import pytest

from clsi.lm.corpus import tokenise
from clsi.lm.dictionary import Dictionary
from clsi.lm.ngrams import END, START, UNKNOWN
from clsi.lm.trie import Trie
from clsi.text.characters import code_points
from clsi.text.normalise import bounds_of, normalise, split
from clsi.wfst.building import make_ngrams
from clsi.wfst.compile import compile_wfst

segment = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "segment.py"))["segment"]


def test_the_words_are_jiebas_own():
    dictionary, rng = Dictionary.read(), random.Random(0)
    odd = [
        *"aZ09+#&._%-，。龘鿕鿖㐀😀γ哈哈",
        "T恤",
        "B超",
        "C++",
        "AT&T",
        "卡拉OK",
        "γ射线",
        "3.14",
        "iPhone15",
    ]

    def piece():  # parts of words make paths that tie, and characters that only start a longer word
        word = rng.choice(dictionary.words[3:] if rng.random() < 0.001 else common)
        return rng.choice([word, word, word[:1], word[1:], word[:1] * 3, rng.choice(odd)]) or word

    common = rng.sample(dictionary.words[3:], 5000)
    sentences = ["".join(piece() for _ in range(rng.randint(1, 12))) for _ in range(3000)]
    chars = code_points("".join(sentences))
    bounds, ids = dictionary.cut(chars, bounds_of(list(map(len, sentences))))
    words = split(chars, bounds)
    assert words == [word for sentence in sentences for word in segment(sentence)]
    assert all(own == UNKNOWN or dictionary.words[own] == word for own, word in zip(ids, words, strict=True))


def test_a_corpus_is_jiebas_words_between_sentence_marks(examples):
    texts = [
        (examples.parent / "lm" / "sample.txt").read_text(encoding="utf-8"),
        " \n",
        "2024年，OK😀。2024 OK",
    ]
    corpus = tokenise(texts)
    sentences = [segment(one) for text in texts for one in normalise([text], lines=True).sentences()]
    marked = [word for words in sentences for word in (corpus.words[START], *words, corpus.words[END])]
    assert [corpus.words[token] for token in corpus.tokens] == marked
    assert len(set(corpus.words)) == len(corpus.words)


@pytest.mark.parametrize("segmented", [False, True])
def test_the_order_of_the_files_changes_nothing(examples, tmp_path, segmented):
    text = (examples.parent / "lm" / "sample.txt").read_text(encoding="utf-8").replace("，", " ， ")
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for file, half in zip(files, (text[: len(text) // 2], text[len(text) // 2 :]), strict=True):
        file.write_text(half, encoding="utf-8")
    one, two = (compile_wfst(make_ngrams(own, segmented, 200, None, None, 1)) for own in (files, files[::-1]))
    assert one.words == two.words
    np.testing.assert_equal(one.arrays, two.arrays)


def test_a_lattice_holds_every_word_however_many_overlap():
    words = ["", "", "", "哈", "哈哈", "哈哈", "哈哈哈", "哈哈哈哈", "嘻哈"]
    trie = Trie.of(code_points("".join(words)), bounds_of(list(map(len, words))))
    text, runs = "嘻哈哈哈哈哈哈哈", [0, 6, 8]
    lattice = trie.lattice(code_points(text), np.array(runs))
    ends = np.repeat(np.arange(len(text)) + 1, np.diff(lattice.bounds))
    assert sorted(zip(lattice.starts, ends, lattice.words, strict=True)) == [(0, 1, UNKNOWN)] + [
        (start, end, number)
        for start in range(len(text))
        for end in range(start + 1, runs[1 + (start >= 6)] + 1)
        for number, word in enumerate(words)
        if text[start:end] == word
    ]
