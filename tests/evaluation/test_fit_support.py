import numpy as np

from clsi.model.validation import Validation
from clsi.report.summary import fit_summary
from clsi.report.wording import Wording
from clsi.scales.scale import Scale


def summary(human, raw, prompts=()):
    rows = np.arange(len(human))
    validation = Validation(rows, human[:, None], raw[:, None], rows, list(prompts))
    return fit_summary({"score": Scale(0, 9, 1)}, validation, Wording())


def test_a_strong_model_on_enough_essays_gets_no_caution():
    human = np.tile([1.0, 2, 3, 4], 50)
    assert summary(human, human + 0.2) == [
        "Cross-validated QWK for score: 1.000 (95% interval 1.000 to 1.000, 200 texts)",
        "The machine is usually within 0.2 points of your mark; guessing the average is within 1.1 points.",
    ]


def test_a_weak_model_and_small_data_are_named():
    human = np.tile([1.0, 2, 3, 4], 10)
    figure, _, small, weak = summary(human, 5 - human)
    assert "-1.000" in figure
    assert "too small" in small
    assert "too weak to mark alone" in weak


def test_several_prompts_are_judged_within_prompts():
    figure, _, _, weak, *_ = summary(np.array([0.0, 1, 8, 9]), np.array([0.0, 1, 9, 8]), "aabb")
    assert figure.startswith("Cross-validated QWK within prompts for score: 0.000")
    assert figure.endswith("pooled, 0.985")
    assert "too weak" in weak
