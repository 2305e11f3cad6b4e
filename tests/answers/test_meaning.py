import numpy as np
import pytest

from clsi.answers.meaning import Landmarks, Meaning
from clsi.encoders.states import Encoder

TEXTS = ["水蒸气遇冷液化", "瓶子漏了", "不知道", "空气中的水蒸气液化成水珠", "瓶子漏了"]


def test_an_answer_is_as_near_to_a_landmark_as_its_closest_token():
    landmarks = Landmarks(centre=np.array([1, 0]), spread=np.array([1, 10]), directions=np.eye(2))
    point, padding = [4, 40], [0, 0]
    assert landmarks.nearness(np.array([point])) == pytest.approx([0.6, 0.8])
    assert landmarks.nearness(np.array([padding, point, point, padding])) == pytest.approx([0.6, 0.8])
    assert landmarks.nearness(np.array([padding])) == pytest.approx([-1, 0])


@pytest.mark.filterwarnings("error")
def test_a_few_repeated_tokens_each_get_a_landmark():
    tokens = np.tile(np.eye(3, dtype=np.float32), (5, 1))
    landmarks = Landmarks.fit(tokens)
    assert [landmarks.nearness(token[None]).max() for token in tokens[:3]] == pytest.approx([1] * 3, abs=1e-5)


@pytest.mark.neural
def test_views_depend_on_neither_the_order_of_rows_nor_the_batch(bert):
    together = Meaning.fit(Encoder(bert), TEXTS).views(TEXTS * 30)
    alone = Meaning.fit(Encoder(bert), TEXTS[::-1]).views(TEXTS[-1:])
    assert [len(view) for view in together] == [150] * 3
    assert all(np.array_equal(many[-1], one[0]) for many, one in zip(together, alone, strict=True))
    assert not any(np.allclose(view[0], view[1]) for view in together)
