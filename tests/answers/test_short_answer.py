import csv
import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

from clsi.answers import regression
from clsi.answers.cleaning import clean, is_chinese
from clsi.answers.focus import correlations
from clsi.answers.fragments import CHARACTERS, LETTERS, PAIRS, Fragments
from clsi.answers.marker import fit_answers
from clsi.answers.steps import Steps
from clsi.errors import ClsiError
from clsi.scales.calibration import CurveCalibration
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage import container

GOOD, BAD = "空气中的水蒸气遇到冷的瓶壁，液化成小水珠。", "瓶子里的水漏出来了。"


def fit(texts, scores, references=(), scale=None):
    scores = np.array(scores, float).reshape(len(texts), -1)
    scales = [scale or Scale.infer(column) for column in scores.T]
    return fit_answers(
        texts, scores, references, scales, [s.low for s in scales], regression.SHORT_ANSWER, Settings()
    )


@pytest.fixture(scope="module")
def marked(examples):
    with (examples / "answers.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["prompt"] == "1" and row["score"] and row["text"]]
    return [row["text"] for row in rows], np.array([float(row["score"]) for row in rows])


@pytest.fixture(scope="module")
def marker(marked):
    return fit(*marked, ["空气中的水蒸气遇冷液化成小水珠。"])[0]


def test_a_right_answer_and_a_wrong_one_get_the_ends_of_the_scale(marker):
    assert marker.scales[0].round(marker.mark([GOOD, BAD]).raw[:, 0]).tolist() == [2, 0]


def test_english_answers_survive_misspelling():
    texts = ["Water vapour condenses on the cold glass", "vapour in the air cools and condenses", "It leaks"]
    marker, _ = fit([*texts, "the glass has a leak in it"], [1, 1, 0, 0])
    assert marker.mark(
        ["the water vapor CONDENSED as it cooled", "some water is leaking"]
    ).raw.round().ravel().tolist() == [1, 0]


@pytest.mark.parametrize("blank", ["", " \r\n", "\u200b\u3000\ufeff"])
def test_a_blank_answer_has_the_lowest_score_and_a_flag(marker, blank):
    marks = marker.mark([blank, GOOD], explain=True)
    assert marks.raw[0, 0] == 0
    assert [[note.code for note in flags] for flags in marks.flags] == [["blank"], []]


def test_the_way_an_answer_is_typed_changes_no_score(marker):
    forms = [
        "H2O遇冷,成了水珠",
        "Ｈ２Ｏ遇冷，成了水珠",
        " h2o 遇\u200b冷,\r\n成了水珠\r\n",
        "H2O遇冷，成了水珠",
    ]
    assert len(set(map(clean, forms))) == 1
    assert np.ptp(marker.mark(forms).raw) < 1e-9


def test_traditional_characters_score_as_simplified_ones(marker):
    assert np.ptp(marker.mark(["水蒸氣變冷了", "水蒸气变冷了"]).raw) < 1e-9


def test_a_score_does_not_depend_on_the_batch(marker, marked):
    assert marker.mark(["瓶子很冷"]).raw[0] == pytest.approx(
        marker.mark([*marked[0] * 20, "瓶子很冷"]).raw[-1]
    )


def test_leave_one_out_errors_equal_those_of_refitting():
    rng = np.random.default_rng(0)
    points, targets = rng.normal(size=(6, 3)), rng.normal(size=6)
    kernel = points @ points.T
    _, errors = regression.solve(kernel, targets)
    weights, _ = regression.solve(kernel[1:, 1:], targets[1:])
    assert errors[0] == pytest.approx(targets[0] - (kernel[0, 1:] + regression._FREE_MEAN) @ weights)


def test_held_out_scores_find_nothing_in_random_marks():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list(GOOD + BAD), 12)) for _ in range(300)]
    scores = rng.integers(3, size=300)
    marker, held_out = fit(texts, scores)
    assert np.corrcoef(marker.mark(texts).raw[:, 0], scores)[0, 1] > 0.8
    assert abs(np.corrcoef(held_out[:, 0], scores)[0, 1]) < 0.2


def test_the_one_character_that_marks_turn_on_is_found_among_many():
    rng = np.random.default_rng(0)
    filler = list(map(chr, range(0x5700, 0x5740)))
    scores = rng.integers(2, size=300)
    texts = ["".join(rng.permutation([*rng.choice(filler, 30), *["冷"] * score])) for score in scores]
    marker, _ = fit(texts[:100], scores[:100])
    assert np.mean(marker.mark(texts[100:]).raw[:, 0].round() == scores[100:]) > 0.95


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_correlations_are_pearsons_and_zero_for_a_constant(form):
    view, signal = np.array([[1.0, 0, 2], [0, 0, 2], [1, 3, 2], [0, 1, 2]]), np.array([3.0, 1, 2, 0])
    expected = [np.corrcoef(column, signal)[0, 1] for column in view.T[:2]]
    assert correlations(form(view), signal) == pytest.approx([*expected, 0])
    assert correlations(form(view), np.ones(4)).tolist() == [0, 0, 0]


def test_a_ladder_has_uneven_steps_and_none_counts_for_more_than_its_height():
    ladder = Steps.fit(np.array([0.0, 4, 1, 4]))
    assert ladder.climbed(np.array([0, 1, 2.5, 4])).tolist() == [[0, 0], [1, 0], [1, 0.5], [1, 1]]
    assert ladder.height(np.array([[9.0, -9], [0.5, 0.5], [9, 9]])) == pytest.approx([1, 2, 4])
    assert Steps.fit(np.arange(101.0)).levels.tolist() == list(range(0, 101, 5))


def test_held_out_scores_are_for_marked_rows_of_each_trait():
    scores = [[2, 10], [0, np.nan], [np.nan, 20], [1, 10]]
    marker, held_out = fit([GOOD, BAD, "液化", ""], scores)
    assert np.array_equal(np.isnan(held_out), np.isnan(scores))
    assert held_out[3].tolist() == [0, 10]
    assert marker.mark([GOOD]).raw.round().tolist() == [[2, 10]]


def test_two_marked_answers_are_enough():
    marker, _ = fit([GOOD, BAD], [5, 1])
    assert marker.mark([GOOD, BAD]).raw.round().ravel().tolist() == [5, 1]


def test_one_answer_marked_two_ways_gets_the_middle():
    marker, _ = fit([GOOD] * 4, [0, 2, 0, 2])
    assert marker.mark([GOOD]).raw[0, 0] == pytest.approx(1, abs=0.01)


def test_one_level_is_all_that_is_given_and_the_teacher_is_told(caplog):
    marker, _ = fit([GOOD, BAD], [2, 2], scale=Scale(0, 2, 1))
    assert marker.mark(["别的", ""]).raw.ravel().tolist() == [2, 0]
    assert "Every marked answer to a prompt scored 2" in caplog.text


def test_no_marked_answer_and_too_many_are_refused():
    with pytest.raises(ClsiError, match="no marked answer"):
        fit(["", GOOD], [0, np.nan])
    with pytest.raises(ClsiError, match="takes 6,000"):
        fit(["a"] * 6001, np.arange(6001) % 2)


def test_the_model_answer_credits_what_no_marked_answer_says():
    texts, scores, new = ["瓶子很冷", "不知道"], [2, 0], ["蒸气液化", "今天下雨"]
    assert np.ptp(fit(texts, scores)[0].mark(new).raw) == 0
    better, worse = fit(texts, scores, ["瓶子很冷，蒸气液化"])[0].mark(new).raw[:, 0]
    assert better > worse + 0.2


def test_the_explanation_starts_with_the_nearest_marked_answer(marker, marked):
    (influences,) = marker.mark([marked[0][0]], explain=True).influences
    assert [influence.note.code for influence in influences] == ["nearest_answer"] * 3 + ["model_answer"]
    assert f"scored {marked[1][0]:g}: “{marked[0][0]}”" in influences[0].note.en


def test_a_saved_marker_scores_alike_without_heavy_imports(marker, tmp_path):
    container.save(tmp_path / "m", "model", marker)
    script = (
        "import sys, pathlib, clsi.model.model; from clsi.storage.container import load;"
        "print(load(pathlib.Path(sys.argv[1]), 'model').mark(['\\u6db2\\u5316']).raw.item());"
        "assert not {'torch', 'sklearn'} & set(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script, tmp_path / "m"], check=True, capture_output=True)
    assert float(printed.stdout) == pytest.approx(marker.mark(["液化"]).raw.item())


def test_calibration_restores_the_mean_and_spread_of_the_marks():
    scores = np.array([0.0, 1, 1, 2, 2, 2])
    shrunken = 1 + np.array([0.0, 0.3, 0.5, 0.6, 0.9, 1])
    calibrated = CurveCalibration.fit(shrunken, scores, np.empty(0))(shrunken)
    assert (calibrated.mean(), calibrated.std()) == pytest.approx((scores.mean(), 1.05 * scores.std()))
    assert (np.diff(calibrated) > 0).all()


def test_fragments():
    assert CHARACTERS("水蒸气") == {"水", "蒸", "气", "水蒸", "蒸气"}
    assert LETTERS("a, b.") == {" a", "a ", " b", "b ", " a ", "a b", " b ", " a b", "a b ", " a b "}
    assert PAIRS("condenses, -1.5") == {"conde", "-", "1.5", "conde -", "conde 1.5", "- 1.5"}
    counted = Fragments.count(CHARACTERS, ["水水", "水冷"])
    assert dict(zip(counted.vocabulary, counted.shares, strict=True)) == {
        "水": 1,
        "冷": 0.5,
        "水水": 0.5,
        "水冷": 0.5,
    }


def test_the_language_is_that_of_most_words():
    assert is_chinese(["用 hash table 查找", "o(1)最快"])
    assert not is_chinese(["the word 水 means water"])


def test_with_shots_only_the_kept_answers_are_cited(clsi, examples):
    arguments = "--method", "short-answer", "--shots", 2, "--references", examples / "references.csv"
    assert "on 6 texts" in clsi("fit", examples / "answers.csv", *arguments).output
    explained = clsi("score", examples / "answers.csv", "--explain").stdout
    assert 3 <= len(set(re.findall("scored .: “.*”", explained))) <= 6
