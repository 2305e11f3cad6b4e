import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.essays.features.shingles import hash_runs, hash_spans
from clsi.essays.rereading import Rereader
from clsi.text.normalise import normalise
from clsi.wfst.confusions import read_confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm

PIECES = [
    "我们以经完成了任务。",
    "这是个好问提",
    "天很蓝",
    "。",
    "！",
    "，",
    "😀",
    "微不足到的小事。",
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=3)


@pytest.fixture(scope="module")
def decoder():
    return Decoder(open_lm(None), read_confusions(), caution=0.0)


@given(st.lists(TEXTS, min_size=2, max_size=3))
def test_a_second_reading_finds_what_a_first_would(decoder, readings):
    rereader = Rereader.of(decoder)
    for text in map(normalise, readings):
        found = rereader.decode(text)
        for name, column in vars(decoder.decode(text)).items():
            assert np.array_equal(getattr(found, name), column), name


def test_only_the_changed_sentences_are_searched(decoder, monkeypatch):
    rereader, searched, decode = Rereader.of(decoder), [], Decoder.decode
    rereader.decode(normalise(["天很蓝！我们走了。", "你好。"]))
    monkeypatch.setattr(Decoder, "decode", lambda own, text: searched.append(text) or decode(own, text))
    rereader.decode(normalise(["天很蓝，云很白。我们走了。你好。"]))
    assert [text.sentences() for text in searched] == [["天很蓝，云很白。"]]


@given(TEXTS, st.integers(1, 13))
def test_a_rolled_hash_is_that_of_its_run(texts, length):
    text = normalise(texts)
    limits = np.repeat(text.text_bounds[1:], np.diff(text.text_bounds))
    expected = [
        hash_spans(text.chars, np.array([start, start + length]))[0] if start + length <= limit else 0
        for start, limit in enumerate(limits)
    ]
    assert hash_runs(text, length).tolist() == expected
