import numpy as np
import pytest

from clsi import Scorer
from clsi.encoders.characters import NAME
from clsi.essays.features.probe import ProbedEncoder

pytestmark = pytest.mark.neural

RIGHT = "我昨天跟朋友一起去图书馆看书。她是一个很聪明的学生，我也喜欢她。"
WRONG = "我昨天去图书馆看书跟朋友一起。她是一个很聪明学生，也我喜欢她。"


def test_the_probe_sees_errors_and_an_empty_text_has_none():
    encoder = ProbedEncoder(NAME)
    states, rates = encoder.parted(encoder.embed([RIGHT, "", WRONG]))
    right, empty, wrong = sum(rate**2 for rate in rates.values())
    assert wrong > 2 * right > empty == 0
    assert states.shape == (3, 2 * 768)
    assert np.array_equal(encoder.parted(encoder.embed([WRONG]))[0][0], states[2])


def test_a_learners_model_with_the_encoder_takes_points_for_errors(marked):
    texts, scores = [text[:40] for text in marked[0][:12]], marked[1][:12]
    scorer = Scorer(writers="learner", encoder=NAME).fit(texts, scores)
    assert isinstance(scorer.model_.analyser.encoder, ProbedEncoder)
    svm = scorer.model_.by_prompt[""].marker.svm
    essays = scorer.model_.analyser.read([RIGHT, WRONG], ["", ""])
    right, wrong = svm.contributions(essays)[svm.aspects.index("errors"), :, 0]
    assert wrong < right
