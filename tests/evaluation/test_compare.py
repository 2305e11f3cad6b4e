import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from clsi.errors import ClsiError
from clsi.evaluation import folds
from clsi.evaluation.compare import Variant, compare
from clsi.report.comparison import as_json, as_text
from clsi.report.plot import draw
from clsi.report.wording import Wording


def test_stratified_folds_share_out_each_prompt_and_score_and_skip_blanks():
    scores = np.array([1.0] * 20 + [2.0] * 10 + [np.nan] * 3)
    prompts = ["a", "b"] * 16 + ["a"]
    fold = folds.stratified(scores, prompts, 5, seed=0)
    assert fold[30:].tolist() == [folds.NO_FOLD] * 3
    assert np.bincount(fold[0:20:2]).tolist() == [2] * 5
    assert np.bincount(fold[21:30:2]).tolist() == [1] * 5
    assert fold.tolist() == folds.stratified(scores, prompts, 5, seed=0).tolist()
    assert fold.tolist() != folds.stratified(scores, prompts, 5, seed=1).tolist()


def test_a_fold_column_must_give_every_marked_text_a_fold():
    scores, places = np.array([1, 2, np.nan]), ["row 2", "row 3", "row 4"]
    assert folds.from_column("f", ["b", "a ", ""], places, scores).tolist() == [1, 0, folds.NO_FOLD]
    with pytest.raises(ClsiError, match="row 3 has a score but nothing"):
        folds.from_column("f", ["a", "", "b"], places, scores)
    with pytest.raises(ClsiError, match="names 1"):
        folds.from_column("f", ["a", "a", "b"], places, scores)


def test_differences_are_paired():
    random = np.random.default_rng(0)
    human, noisy = random.integers(5, size=(2, 200)).astype(float)
    better = np.where(np.arange(200) < 20, human, noisy)
    machine = {Variant("better"): better, Variant("noisy"): noisy, Variant("twin"): noisy}
    comparison = compare(human, machine, None, folds=5, bias=1, seed=0)
    found = as_json(comparison)
    assert found["results"][0]["interval"]["low"] < found["results"][1]["interval"]["high"]
    assert found["differences"][0]["interval"]["low"] > 0
    assert found["differences"][2]["interval"] == {"low": 0, "high": 0}
    verdicts = [line.split("  ")[-1].strip() for line in as_text(comparison).splitlines()[-3:]]
    assert verdicts == ["better", "better", "cannot tell"]


def test_a_sweep_is_drawn_as_a_line_for_each_method():
    human = np.array([1.0, 2, 3, 1, 2, 3])
    machine = {Variant(m, "rule", rule): human if rule == 1 else 4 - human for m in "ab" for rule in (1, 2)}
    panels = {
        panel.get_title(): panel for panel in draw(compare(human, machine, None, 2, 1, 0), Wording()).axes
    }
    assert len(panels) == 5
    assert [list(line.get_ydata()) for line in panels["QWK"].lines] == [pytest.approx([1, -1])] * 2


def test_methods_are_cross_validated_on_the_examples(clsi, examples, small_lm):
    methods = "--method", "length", "--method", "majority"
    found = json.loads(
        clsi("compare", examples / "essays.csv", "--lm", small_lm, *methods, "--format", "json").stdout
    )
    length, majority = found["results"]
    assert (found["n"], found["folds"]) == (60, 5)
    assert length["qwk"] > 0.2 > abs(majority["qwk"])
    assert found["differences"][0]["difference"] == pytest.approx(length["qwk"] - majority["qwk"])


def test_no_text_is_scored_by_a_model_that_saw_its_mark(clsi, examples, small_lm):
    """The marks follow length in one fold and oppose it in the other, so an honest QWK is negative."""
    with (examples / "essays.csv").open(encoding="utf-8", newline="") as file:
        texts = sorted((row["text"] for row in csv.DictReader(file)), key=len)
    with Path("t.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(text, n // 20 if n % 2 else 2 - n // 20, n % 2) for n, text in enumerate(texts)]
        csv.writer(file).writerows([("text", "score", "part"), *rows])
    options = "--lm", small_lm, "--method", "length", "--fold-column", "part", "--format", "json"
    found = json.loads(clsi("compare", "t.csv", *options).stdout)
    assert found["folds"] == 2
    assert found["results"][0]["qwk"] < -0.5


def test_a_sweep_writes_rows_and_a_plot(clsi, examples, small_lm):
    options = "--method", "genuine", "--sweep", "rule", "--folds", 2, "--plot", "p.png", "--format", "csv"
    result = clsi("compare", examples / "essays.csv", "--lm", small_lm, *options)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["rule"] for row in rows] == ["1", "2", "3"]
    assert len({row["pearson"] for row in rows}) > 1
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_several_language_models_are_swept(clsi, examples, small_lm):
    clsi("build-lm", examples / "essay.txt", "-o", "tiny.lm")
    options = "--lm", small_lm, "--lm", "tiny.lm", "--method", "genuine", "--folds", 2, "--format", "json"
    found = json.loads(clsi("compare", examples / "essays.csv", *options).stdout)
    [difference] = found["differences"]
    assert (difference["first"]["lm"], difference["second"]["lm"]) == ("tiny.lm", "small.lm")
    assert difference["difference"] != 0


def test_short_answers_are_tested_only_where_they_are_marked(clsi, examples):
    options = "--references", examples / "references.csv", "--shots", 3, "--format", "json"
    found = json.loads(clsi("compare", examples / "answers.csv", *options).stdout)
    assert (found["n"], found["results"][0]["method"]) == (24, "short-answer")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--fold-column", "part"], 1, "id, title, score, text"),
        (["--folds", "40"], 1, "too few for 40 folds"),
        (["--sweep", "lm"], 2, "--lm twice"),
        (["--plot", "p.txt"], 2, ".png"),
        (["--lm", "missing.lm"], 1, "missing.lm"),
    ],
)
def test_bad_input_names_its_cause(clsi, examples, small_lm, options, status, message):
    assert (
        message in clsi("compare", examples / "essays.csv", "--lm", small_lm, *options, status=status).stderr
    )
