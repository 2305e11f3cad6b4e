import numpy as np

from clsi.model.audit_columns import audit_columns
from clsi.model.validation import Validation
from clsi.report.summary import fit_summary
from clsi.report.wording import Wording
from clsi.scales.scale import Scale


def test_a_model_keeps_groups_and_raters_and_nothing_that_names_a_writer():
    def cells(n):
        return {
            "school_name": f"第{n % 3}中学",
            "first_language": "日語" if n % 2 else "",
            "rater2": str(50 + n) if n else "缺考",
            "姓名": "甲乙"[n % 2],
            "Student ID": str(n % 2),
            "seat": str(n),
            "who": f"writer {n}",
            "draft": "很长的一段话" * 20,
        }

    kept = audit_columns({name: [cells(n)[name] for n in range(30)] for name in cells(0)}, np.arange(30))
    assert list(kept) == ["school_name", "first_language", "rater2"]
    assert kept["rater2"][:2] == ["缺考", "51"]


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
