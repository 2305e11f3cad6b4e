import numpy as np
import pytest

from clsi.lm.arpa import parse_arpa
from clsi.lm.corpus import limit_vocabulary, tokenise
from clsi.lm.kneser_ney import estimate
from clsi.lm.ngrams import END, SPECIALS, START
from clsi.wfst.compile import compile_wfst


def corpus_of(text, segmented=True, size=None):
    return limit_vocabulary(tokenise([text], segmented), size)


def spelled(corpus):
    return [corpus.words[token] for token in corpus.tokens]


def read_sorted(path):
    """Words are numbered as the unigrams list them, so list those alike."""
    head, unigrams, rest = path.read_text(encoding="utf-8").split("\n\n", 2)
    title, *lines = unigrams.split("\n")
    lines.sort(key=lambda line: line.split("\t")[1])
    return parse_arpa([*head.split("\n"), title, *lines, *rest.split("\n")])


@pytest.mark.parametrize(("reference", "flags"), [("full", []), ("pruned", ["--prune", "0,1,1"])])
def test_same_ngrams_as_lmplz(clsi, shared, tmp_path, reference, flags):
    folder = shared / "reference" / "kenlm"
    clsi("build-lm", folder / "corpus.txt", "--segmented", "--arpa", "out.arpa", *flags)
    ours, theirs = (read_sorted(path) for path in (tmp_path / "out.arpa", folder / f"{reference}.arpa"))
    assert ours.words == theirs.words
    for own, other in zip(ours.orders, theirs.orders, strict=True):
        np.testing.assert_array_equal(own.keys, other.keys)
        np.testing.assert_allclose(own.weights, other.weights, atol=1e-5)
        np.testing.assert_allclose(own.backoffs, other.backoffs, atol=1e-5)


def test_one_sentence_by_hand():
    # Every count is 1 and every discount 0.5. The uniform share is over <unk>, </s>, a and b.
    unigram = 0.5 / 3 + 0.5 / 4
    bigram = 0.5 + 0.5 * unigram
    trigram = 0.5 + 0.5 * bigram
    wfst = compile_wfst(estimate(corpus_of("a b")))
    assert 10 ** wfst.weights(np.array([START, 3, 4, END])) == pytest.approx([1, bigram, trigram, trigram])


@pytest.mark.parametrize("prune", [(0, 0, 0), (0, 0, 1), (0, 2, 3), (0, 999, 999)])
def test_every_history_has_a_distribution(prune):
    random = np.random.default_rng(0)
    lines = (" ".join(map(str, random.zipf(1.5, random.integers(0, 9)) % 12)) for _ in range(150))
    model = estimate(corpus_of("\n".join(lines)), prune)
    wfst, words = compile_wfst(model), [word for word in range(len(model.words)) if word != START]
    for history in ([], [3], [3, 4], [4, 4], [7, 0]):
        total = sum(10 ** wfst.weights(np.array([START, *history, word]))[-1] for word in words)
        assert total == pytest.approx(1, abs=1e-5)


def test_rare_words_are_split_into_characters():
    corpus = corpus_of("我们 我们 学校 好", size=1)
    assert spelled(corpus) == ["<s>", "我们", "我们", "学", "校", "好", "</s>"]


@pytest.mark.parametrize("segmented", [True, False])
def test_markers_in_a_corpus_are_plain_text(segmented):
    corpus = corpus_of("好 <s> <unk> </s>", segmented)
    assert "".join(spelled(corpus)[1:-1]) == "好<s><unk></s>"
    assert np.count_nonzero(corpus.tokens < len(SPECIALS)) == 2


def test_hard_wrapped_corpus_gives_the_same_sentences():
    text = "今天早上天气很好，我和几个同学一起骑自行车去郊外的公园看桃花。" * 3
    wrapped = "\r\n".join(text[start : start + 20] for start in range(0, len(text), 20))
    assert spelled(corpus_of(wrapped, False)) == spelled(corpus_of(text, False))


def test_threads_change_nothing(examples):
    text = (examples.parent / "lm" / "sample.txt").read_text(encoding="utf-8") * 160
    one, two = (tokenise([text], jobs=jobs) for jobs in (1, 2))
    assert one.words == two.words
    np.testing.assert_array_equal(one.tokens, two.tokens)
