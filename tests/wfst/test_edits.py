import numpy as np
import pytest

from clsi.text.normalise import normalise
from clsi.wfst.decoder import Decoder
from clsi.wfst.edits import weigh_edits
from clsi.wfst.files import open_lm


@pytest.fixture(scope="module")
def wfst(private_cache):
    return open_lm(None)


def gains(wfst, texts, start, end, fix):
    text = normalise(texts)
    return weigh_edits(wfst, text, Decoder(wfst).decode(text), np.array([start]), np.array([end]), [fix])


@pytest.mark.parametrize(
    ("sentence", "start", "end", "fix"),
    [
        ("这是一重要问题。", 3, 3, "个"),
        ("我们的的生活很好。", 2, 3, ""),
        ("他们工作在北京。", 2, 7, "在北京工作"),
        ("我买了一条书。", 4, 5, "本"),
    ],
)
def test_a_gain_is_the_change_in_the_sentences_score(wfst, sentence, start, end, fix):
    before, after = (
        Decoder(wfst).decode(normalise([sentence, sentence[:start] + fix + sentence[end:]])).scores
    )
    assert after > before
    assert gains(wfst, [sentence], start, end, fix).score == pytest.approx([after - before], abs=1e-4)


def test_an_insertion_at_the_start_sees_nothing_of_the_text_before(wfst):
    alone = gains(wfst, ["很高兴。"], 0, 0, "我")
    assert np.array_equal(gains(wfst, ["你好", "很高兴。"], 2, 2, "我"), alone)
    assert alone.words == [1]


def test_a_whole_sentence_can_be_deleted(wfst):
    assert np.isfinite(gains(wfst, ["了"], 0, 1, "")).all()
