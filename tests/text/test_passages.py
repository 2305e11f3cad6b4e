import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from clsi.text.normalise import normalise, split
from clsi.text.passages import LONGEST_PASSAGE, passage_bounds


def passages(*texts):
    text = normalise(texts)
    return split(text.chars, passage_bounds(text))


def test_sentences_are_read_together_while_they_fit():
    sentence = "好" * 59 + "。"
    assert passages(sentence * 3, "你好。") == [sentence * 2, sentence, "你好。"]


def test_a_long_sentence_is_cut_evenly():
    assert [len(passage) for passage in passages("好" * 300)] == [100, 100, 100]


@given(st.lists(st.lists(st.integers(0, 300), max_size=6), max_size=4))
def test_passages_cover_each_text_and_depend_on_no_other(lengths):
    texts = ["".join("好" * length + "！" for length in own) for own in lengths]
    found = passages(*texts)
    assert found == [passage for text in texts for passage in passages(text)]
    assert "".join(found) == "".join(texts)
    assert np.all([0 < len(passage) <= LONGEST_PASSAGE for passage in found])
