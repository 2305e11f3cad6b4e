import numpy as np
import pytest

from clsi.encoders.characters import NAME, CharacterEncoder
from clsi.feedback.grammar.learners.expectations import expected
from clsi.feedback.grammar.learners.finder import LearnerFinder
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.feedback.text_batch import TextBatch
from clsi.wfst.files import open_lm

pytestmark = pytest.mark.neural


@pytest.fixture(scope="module")
def encoder():
    from huggingface_hub import try_to_load_from_cache

    if not try_to_load_from_cache(NAME, "config.json"):
        pytest.skip(f"{NAME} has not been downloaded")
    return CharacterEncoder()


def test_the_encoder_finds_an_error_and_leaves_its_correction_alone(encoder):
    wfst, text = open_lm(None), working_copy(["我昨天在商店买了一个衣服。", "我昨天在商店买了一件衣服。"])
    (finding,) = LearnerFinder(wfst, 0.45).find(
        TextBatch(survey(wfst, text), text.strings(), encoder.read(text))
    )
    assert (finding.start, finding.end, finding.suggested) == (9, 10, "件")


def test_expectations_are_the_heads_own_in_any_order(encoder, monkeypatch):
    monkeypatch.setattr("clsi.feedback.grammar.learners.expectations._PLACES_AT_ONCE", 2)
    text = working_copy(["我们去学校。"])
    reading, places, asked = encoder.read(text), np.array([[4, 0], [2, 4]]), np.array([[1, 0], [5, 4]])
    wanted = reading.log_probabilities(np.arange(6))[places, encoder.tokens("我们去学校。")[asked]]
    assert expected(reading, places, text.chars[asked]) == pytest.approx(wanted, abs=1e-3)
