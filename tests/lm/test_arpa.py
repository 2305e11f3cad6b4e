import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi import ClsiError
from clsi.lm.arpa import is_arpa, parse_arpa, read_arpa
from clsi.lm.arpa_writing import format_arpa
from clsi.lm.corpus import limit_vocabulary, tokenise
from clsi.lm.kneser_ney import estimate
from clsi.lm.ngrams import NgramModel, Ngrams
from clsi.wfst.compile import compile_wfst

TINY = (Path(__file__).parents[1] / "fixtures" / "tiny.arpa").read_text(encoding="utf-8")


def weight(text, sentence):
    wfst = compile_wfst(parse_arpa(text.split("\n")))
    return wfst.sentence_weight([wfst.words.index(word) for word in sentence.split()])


def test_weights_by_hand():
    assert weight(TINY, "今天 好") == -0.5 - 0.125 - 0.5
    assert weight(TINY, "今天 天") == -0.5 + (-0.75 - 0.25 - 2) - 1


@pytest.mark.parametrize(
    "content",
    [
        TINY.replace("\n", "\r\n").encode("utf-8-sig"),
        ("made by SRILM\n\n" + TINY.replace("\t0\n", "\n").replace("\t", "  ")).encode(),
        gzip.compress(TINY.encode()),
    ],
)
def test_other_ways_of_saving_it(tmp_path, content):
    path = tmp_path / ("lm.gz" if content.startswith(b"\x1f") else "lm.txt")
    path.write_bytes(content)
    assert is_arpa(path)
    assert b"".join(format_arpa(read_arpa(path))) == b"".join(format_arpa(parse_arpa(TINY.split("\n"))))


def test_trigram_whose_bigrams_were_pruned():
    pruned = (
        TINY.replace("-0.5\t<s> 今天\t-0.75\n", "").replace("-0.25\t今天 好\t0\n", "").replace("2=4", "2=2")
    )
    assert weight(pruned, "今天 好") == (-0.5 - 1) - 0.125 - 0.5


def test_bigram_model_without_unk():
    text = TINY.replace("ngram 3=1\n", "").replace("\\3-grams:\n-0.125\t<s> 今天 好\n", "")
    text = text.replace("-3\t<unk>\t0\n", "").replace("1=7", "1=6")
    assert weight(text, "今天 好") == -0.5 - 0.25 - 0.5
    assert weight(text, "<unk>") == (-0.5 - 2) - 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ngram 3=1", "ngram 3=1\nngram 4=1", "lmplz -o 3"),
        ("\\end\\", "", "cut short"),
        ("ngram 2=4", "ngram 2=5", "promises 5"),
        ("-1\t天 好", "-1\t天 坏", "line 19 has the word '坏'"),
        ("-1\t天 好", "nan\t天 好", "line 19"),
        ("-1\t天 好", "1.2e-07\t天 好", "line 19 has the log probability 1.2e-07, which is above 0"),
        ("-1\t天 好", "0.1\t天 好", "0.1, which is above 0"),
        ("今天\t-0.75", "今天\tinf", "backoff weight inf"),
        ("-1\t天 好", "-1\t今天 好", "twice"),
        ("\\data\\", "", "not an ARPA file"),
    ],
)
def test_faults_are_named(old, new, message):
    with pytest.raises(ClsiError, match=message):
        parse_arpa(TINY.replace(old, new).split("\n"))


@given(
    st.lists(st.lists(st.sampled_from(["a", "好", "\u3000", "-1", "\\end\\", "😀"]), min_size=1), min_size=1)
)
def test_written_models_read_back(sentences):
    model = estimate(limit_vocabulary(tokenise(["\n".join(map(" ".join, sentences))], True), None))
    again = parse_arpa(b"".join(format_arpa(model)).decode().split("\n"))
    assert again.words == model.words
    for own, other in zip(model.orders, again.orders, strict=True):
        for column, copy in zip(own, other, strict=True):
            np.testing.assert_allclose(copy, column, rtol=1e-6)


@given(st.integers(0, len(TINY)), st.integers(0, 12), st.text("-019.e \t\n\\=好n", max_size=4))
def test_damage_gives_an_error_or_a_usable_model(start, length, filler):
    try:
        model = parse_arpa((TINY[:start] + filler + TINY[start + length :]).split("\n"))
    except ClsiError:
        return
    assert np.isfinite(compile_wfst(model).sentence_weight(list(range(len(model.words)))))


def test_numbers_are_written_as_printf_writes_them():
    random = np.random.default_rng(0)
    tens = (10.0 ** np.arange(-12, 3)).astype(np.float32)
    numbers = [0.0, -0.0, -99, 20, -0.125, *tens, *np.nextafter(tens, np.float32(0))]
    numbers = np.append(numbers, -(10 ** random.uniform(-9, 2, 20_000))).astype(np.float32)
    model = NgramModel(["好"], [Ngrams(np.zeros(len(numbers), np.int64), numbers, -numbers)])
    lines = b"".join(format_arpa(model)).decode().splitlines()[4:-2]
    assert lines == [f"{number:.8g}\t好\t{-number:.8g}" for number in numbers.tolist()]


@given(st.lists(st.text("ab好😀 \t\r\0\n\x0b\u3000", max_size=30), max_size=3))
def test_segmented_text_is_split_as_lmplz_splits_it(texts):
    corpus = tokenise(texts, segmented=True)
    lines = [line for text in texts if text for line in text.removesuffix("\n").split("\n")]
    words = [word for line in lines for word in ["<s>", *re.findall("[^ \t\r\0]+", line), "</s>"]]
    assert [corpus.words[token] for token in corpus.tokens] == words
    assert len(set(corpus.words)) == len(corpus.words)
