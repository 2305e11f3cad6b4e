import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from clsi.model.mismarking import FirstMarks, Mismarking, disagreements, tolerance, within_budget
from clsi.model.model import Model
from clsi.scales.scale import Scale

ANSWERS = ["我不知道", "因为太阳", "太阳晒热了水", "太阳晒热了水，水蒸发成水蒸气"]
NAN = np.nan


def write(name, header, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return name


def answers(*raters):
    """Forty answers of levels 0 to 3. Each rater is a function of the row's number and its level."""
    return [[f"{ANSWERS[n % 4]}{n}", *(rater(n, n % 4) for rater in raters)] for n in range(40)]


def exact(n, level):
    return level


@pytest.fixture
def fit(clsi):
    def run(header, rows, *options, status=0):
        return clsi("fit", write("t.csv", header, rows), "--method", "short-answer", *options, status=status)

    return run


BOTH = ("--rater-column", "a", "--rater-column", "b")


def test_two_raters_teach_one_score_on_their_own_scale(fit, clsi):
    rows = answers(exact, lambda n, level: {0: 2, 1: "", 2: "-"}.get(level, level), lambda n, level: 9)
    said = fit("text,a,b,score", rows, *BOTH).stdout
    model = Model.load(Path("clsi.model"))
    assert model.scales == {"a": Scale(0, 3, 1)}
    assert model.validation.human[:4, 0].tolist() == [0, 1, 2, 3]
    assert model.validation.raters["b"][:4] == pytest.approx([2, NAN, NAN, 3], nan_ok=True)
    assert "QWK of b with a: 0.429" in said  # 1 - 2 / (2.25 + 0.25 + 1)
    (first,) = json.loads(clsi("score", "-", "--format", "json", stdin=ANSWERS[0]).stdout)
    assert first["score"] == 1  # the mean of 0 and 2
    assert first["low"] <= 0.2  # one person may still give 0
    assert first["model"] == model.checksum and model.checksum in said


def test_a_row_counts_if_any_rater_marked_it(fit):
    rows = answers(lambda n, level: "缺考" if n < 2 else level, lambda n, level: level if n else "")
    fit("text,score,二评", rows, "--rater-column", "二评")
    validation = Model.load(Path("clsi.model")).validation
    assert len(validation.rows) == 39
    assert validation.human[0, 0] == 1
    assert np.isnan(validation.raters["二评"][0])  # a mark does not agree with itself


def test_a_grade_that_only_the_second_rater_gave_is_on_the_scale(fit):
    fit("text,a,b", answers(lambda n, level: "DCBB"[level], lambda n, level: "dcba"[level]), *BOTH)
    model = Model.load(Path("clsi.model"))
    assert model.scales["a"].grades == tuple("DCBA")
    assert model.by_prompt[""].marker.scales[0].high == 4


def test_several_tables_keep_their_raters(fit):
    rows = answers(exact, exact)
    fit("text,a,b", rows[:20], write("more.csv", "text,B,A", [[t, "", m] for t, m, _ in rows[20:]]), *BOTH)
    assert (
        np.isnan(Model.load(Path("clsi.model")).validation.raters["b"]).tolist() == [False] * 20 + [True] * 20
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--rater-column", "a"), "a is the only rater"),
        (("--rater-column", "a", "--rater-column", "c"), "'c'"),
        ((*BOTH, "--range", 0, 3), "7"),
    ],
)
def test_bad_raters_are_refused(fit, options, cause):
    assert cause in fit("text,a,b", answers(exact, lambda n, level: 7), *options, status=1).stderr


@pytest.fixture
def second_marked(fit, clsi):
    fit("text,score", answers(lambda n, level: abs(level - (n % 5 == 0))))
    marks = [(0, 0), (3, 0), (1, 1), (0, 2), (3, 3), (2, ""), (3, 3), (2, 2), (0, 0), (1, 1), (2, 2)]
    write("new.csv", "text,一评", [[ANSWERS[level], mark] for level, mark in marks] + [["", "缺考"]])
    return lambda *options: clsi("score", "new.csv", "--first-rater", "一评", *options).stdout


def test_a_mark_outside_the_interval_is_referred_and_stays_final(second_marked):
    found = json.loads(second_marked("--format", "json"))
    assert [n for n, one in enumerate(found) if one["refer"]] == [1, 3, 5]
    assert [one["final"] for one in found[:5]] == [0, 0, 1, 2, 3]
    assert found[1]["gap"] == pytest.approx(-found[1]["raw"])
    assert ["below" in found[1]["refer_reason"], "above" in found[3]["refer_reason"]] == [True, True]
    assert (found[5]["gap"], found[5]["refer_reason"]) == (None, "It has no first mark.")
    assert (found[0]["refer"], found[0]["refer_reason"]) == (False, None)


@pytest.mark.parametrize(("share", "count"), [(0, 0), (0.2, 2), (0.39, 3), (1, 10)])
def test_a_budget_is_spent_and_not_overspent(second_marked, share, count):
    rows = list(csv.DictReader(io.StringIO(second_marked("--refer", share, "--format", "csv"))))
    referred = {n for n, row in enumerate(rows) if row["refer"] == "true" and row["refer_reason"]} - {5}
    assert len(referred) == count
    assert count == 0 or referred >= {1, 3}
    assert list(rows[0])[-5:] == ["reliability", "model", "gap", "refer", "refer_reason"]


def test_a_sheet_of_referrals_is_replaced_and_goes_back_into_fit(second_marked, clsi):
    assert "Referred to a second person: 3 of 12." in second_marked()
    for _ in range(2):
        second_marked("-o", "out.csv")
    clsi("fit", "out.csv", "--method", "short-answer", "-o", "again.model")
    assert "model" not in Model.load(Path("again.model")).validation.columns


def test_a_missing_column_and_a_budget_alone_are_refused(second_marked, clsi):
    assert "text, 一评" in clsi("score", "new.csv", "--first-rater", "二评", status=1).stderr
    assert "--first-rater" in clsi("score", "new.csv", "--refer", 0.2, status=2).stderr
    clsi("score", "new.csv", "--first-rater", "一评", "--refer", 20, status=2)


def test_a_copy_is_referred_though_the_machine_agrees(clsi, model_file, marked):
    texts, _ = marked
    write("c.csv", "id,text", [[n, text] for n, text in enumerate([*texts[:8], texts[0]])])
    scores = json.loads(clsi("score", "c.csv", "-m", model_file, "--format", "json").stdout)
    write("c.csv", "id,text,r", [[n, t, scores[n]["score"]] for n, t in enumerate([*texts[:8], texts[0]])])
    options = "-m", model_file, "--first-rater", "r", "--refer", 0.25, "--format", "json"
    found = json.loads(clsi("score", "c.csv", *options).stdout)
    assert [n for n, one in enumerate(found) if one["refer"]] == [0, 8]
    assert "the same" in found[8]["refer_reason"]


def test_what_counts_as_a_disagreement():
    assert [tolerance(Scale(*s)) for s in ((0, 3, 1), (0, 5, 0.5), (0, 10, 1), (50, 98, 1))] == [0, 0.5, 1, 4]
    seconds = [np.array([56, 57, NAN, NAN]), np.array([44, 50, 43, NAN])]
    found = disagreements(np.full(4, 50.0), seconds, Scale(0, 60, 1))
    assert found == pytest.approx([0, 1, 1, NAN], nan_ok=True)
    assert within_budget(np.array([0.1, NAN, 0.9, 0.1, 0.1]), 0.5).tolist() == [
        True,
        False,
        True,
        False,
        False,
    ]


def simulate(seed, noises):
    random = np.random.default_rng(seed)
    truth, prompts = random.normal(5, 1.5, 20_000), random.integers(len(noises), size=20_000)
    first, second = (
        np.rint(truth + np.array(noises)[prompts] * random.normal(size=20_000)) for _ in range(2)
    )
    return FirstMarks(first, truth + random.normal(0, 0.8, 20_000), prompts), (first != second).astype(float)


def test_untaught_the_gap_decides_and_counts_for_less_where_the_machine_is_unsure():
    marks, _ = simulate(0, [0.65])
    rule = Mismarking.fit(marks, Scale(1, 9, 1), np.full(20_000, NAN))
    new = FirstMarks(np.array([5, 5, 5, 5]), np.array([5.1, 4, 7, 7]), np.zeros(4, int))
    close, below, above, unsure = rule.chances(new, np.array([1, 1, 1, 2]))
    assert close < below == unsure == 0.5 < above


def test_second_marks_teach_which_prompt_raters_dispute():
    marks, disagreed = simulate(0, [0.1, 0.6])
    rule = Mismarking.fit(marks, Scale(1, 9, 1), disagreed)
    unseen, later = simulate(1, [0.1, 0.6])
    chances = rule.chances(unseen)
    for prompt in (0, 1):
        own = unseen.prompts == prompt
        assert chances[own].mean() == pytest.approx(later[own].mean(), abs=0.03)
    assert rule.chances(unseen, 2.0).std() < chances.std()
