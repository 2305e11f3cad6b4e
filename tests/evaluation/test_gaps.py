"""A group's gap, split up; and what second marking catches and leaves."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from clsi.evaluation.gaps import split_gaps
from clsi.evaluation.metrics import Interval
from clsi.evaluation.second_marking import audit_budgets, cross_fitted_risks, wilson
from clsi.evaluation.verdict import Check
from clsi.model.mismarking import FirstMarks
from clsi.scales.scale import Scale

NAN = np.nan


def test_a_gap_by_hand():
    group, human = np.array([0, 0, 1, 1]), np.array([0.0, 2, 2, 4])
    length, wording = human / 2, np.array([0.5, 0.5, -0.5, -0.5])  # the wording favours group 0
    raw = 1 + length + wording
    referred, second = np.array([True, False, False, False]), np.array([2, 2, NAN, 4])
    weak, strong = split_gaps(
        group, human, raw, raw, {"length": length, "wording": wording}, referred, second, 0
    )
    sd_human, sd_raw = (8 / 3) ** 0.5, (1 / 3) ** 0.5
    assert weak.added == pytest.approx(0.5 / sd_raw)
    assert weak.expected == pytest.approx(1 / sd_human - 0.5 / sd_raw)
    assert weak.aspects == pytest.approx({"length": 0, "wording": weak.added, "other": 0})
    assert (weak.referred, strong.referred) == (0.5, 0)
    assert weak.if_machine_prevails == pytest.approx((0.75 / 2 - 0.75 / 4) / sd_human)
    assert weak.with_second_marks == pytest.approx((1 / 2 - 1 / 3) / sd_human)


@pytest.mark.parametrize("favour", [0, 0.3])
def test_a_weak_group_is_overrated_by_any_scorer_and_only_a_favour_is_added(favour):
    random = np.random.default_rng(0)
    group = (random.random(3000) < 0.2).astype(int)
    human = random.normal(size=3000) - group
    raw = 0.5 * human + random.normal(0, 0.85, 3000) + favour * group
    _, weak = split_gaps(group, human, raw, raw, {}, np.zeros(3000, bool), np.full(3000, NAN), 0)
    assert weak.expected == pytest.approx(0.8 / human.std() - 0.4 / raw.std(), abs=0.04)
    assert weak.added_interval.low < 0.8 * favour / raw.std() < weak.added_interval.high
    assert (weak.added_interval.low > 0) == bool(favour)
    assert weak.with_second_marks.reason == "no_double_scores"


def test_budgets_by_hand():
    disagreed = np.array([1, NAN, 1, 0, 0, 1, 0, 0, NAN, 1])
    found = audit_budgets(-np.arange(10.0), -np.arange(10.0), disagreed, Scale(0, 3, 1), 0)
    caught = {b.share: (b.referred, b.caught, b.caught_by_gap) for b in found.budgets}
    assert (found.n, found.disagreements) == (8, 4)
    assert [caught[share] for share in (0.05, 0.3, 0.5, 1)] == [
        (0, 0, 0),
        (3, 0.5, 0.25),
        (5, 0.5, 0.5),
        (10, 1, 1),
    ]
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_a_rule_is_not_judged_on_what_it_learned():
    random = np.random.default_rng(0)
    marks = FirstMarks(random.integers(9, size=1500) * 1.0, random.uniform(0, 8, 1500), np.arange(1500) % 50)
    disagreed = random.integers(2, size=1500) * 1.0
    risks = cross_fitted_risks(marks, Scale(0, 8, 1), disagreed, 0)
    assert abs(np.corrcoef(risks, disagreed)[0, 1]) < 0.1


def test_a_failure_knows_its_rule():
    def rule(low, status="fails"):
        return Check("dsm_unrounded", "g", "a", 0.2, Interval(low, 0.3), status).rule

    assert (rule(0.11), rule(0.05), rule(-0.01, "too_few")) == ("interval", "clear_of_zero", None)


def test_a_models_aspects_add_up_and_its_raters_are_audited_unasked(clsi, marked):
    rows = [
        [
            text,
            score,
            score + n % 2 if n % 3 else "",
            "甲乙"[n % 2],
            f"R{n % 2}",
            f"2026-06-08 09:{n % 60:02}",
            "2010-01-01",
        ]
        for n, (text, score) in enumerate(zip(*marked, strict=True))
    ]
    with Path("t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["text", "score", "b", "school", "rater_id", "marked_at", "birth date"], *rows]
        )
    clsi("fit", "t.csv", "--rater-column", "b", "--range", 0, 100)
    kept = json.loads(clsi("info", "--format", "json").stdout)["audit_columns"]
    assert kept == ["school", "rater_id", "marked_at", "b"]
    options = (
        "--group-column",
        "school",
        "--min-group",
        5,
        "--rater-id-column",
        "rater_id",
        "--format",
        "json",
    )
    stored, scored = (json.loads(clsi("evaluate", *more, *options).stdout) for more in ([], ["t.csv"]))
    assert list(stored["rater_columns"]) == ["b"]
    assert "--method combined" in stored["settings"]["model_settings"]
    assert not set(stored["settings"]["model_settings"]) & set("=('")
    first, second = (found["group_columns"]["school"]["groups"]["甲"] for found in (stored, scored))
    assert first["gap"]["expected"] + first["gap"]["added"] == pytest.approx(first["dsm_unrounded"])
    assert sum(first["gap"]["aspects"].values()) == pytest.approx(first["gap"]["added"])
    assert abs(first["gap"]["aspects"]["length"]) > 0
    assert set(first["gap"]["aspects"]) == set(second["gap"]["aspects"])
    assert first["gap"]["added"] == pytest.approx(second["gap"]["added"], abs=0.01)


def test_the_audit_reads_plainly(clsi):
    groups = ["big"] * 90 + [f"tiny{n}" for n in range(10)]
    rows = [f"{3 + n % 3},{3 + n // 7 % 3},{3 + (n + (n % 10 == 0)) % 3},{g}" for n, g in enumerate(groups)]
    Path("t.csv").write_text("\n".join(["score,machine,b,g", *rows]), encoding="utf-8")
    options = "t.csv", "--predicted-column", "machine", "--group-column", "g", "--rater-column", "b"
    text = clsi("evaluate", *options).stdout
    assert "always giving 4 does as well or better" in text
    assert "\n✕ QWK " in text and "is under 0.70." in text
    assert "10 groups under 30 essays" in text and text.count("tiny3") == 1
    assert "different marks to 10 of the 100 essays" in text
    middle = json.loads(clsi("evaluate", *options, "--format", "json").stdout)["middle_score"]
    assert (middle["score"], middle["fairness_coefficient"], middle["exact_agreement"]) == (4, 1, 0.33)
