"""`clsi evaluate` with a model: on a table, and on the cross-validation that it keeps."""

import csv
import json
from pathlib import Path

import pytest


def write(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def rows(examples):
    with (examples / "essays.csv").open(encoding="utf-8", newline="") as file:
        return [
            row | {"姓名": f"学生{n}号", "school": "东西"[n % 2], "rater2": row["score"] if n % 3 else ""}
            for n, row in enumerate(csv.DictReader(file))
        ]


@pytest.fixture
def fit(clsi, small_lm):
    def run(rows, *options):
        write("train.csv", rows)
        return clsi("fit", "train.csv", "--lm", small_lm, "--method", "length", *options)

    return run


def test_the_stored_cross_validation_is_audited_by_the_tables_other_columns(clsi, fit, rows):
    fitted = fit(rows)
    result = clsi("evaluate", "--group-column", "school", "--rater-column", "rater2", "--format", "json")
    found = json.loads(result.stdout)
    assert "cross-validation" in result.stderr
    assert f"QWK for score: {found['qwk']:.3f}" in fitted.stdout
    assert (found["n"], set(found["dsm_unrounded"]), found["human_human_qwk"]) == (60, {"东", "西"}, 1)
    assert found["length_bias"]["difference_interval"]["low"] > 0
    assert ": school, rater2" in clsi("evaluate", "--group-column", "姓名", status=1).stderr


def test_a_table_is_scored_and_training_essays_are_counted(clsi, fit, rows):
    fit(rows[:40])
    write("test.csv", [*rows[35:], rows[0] | {"text": ""}, rows[1] | {"score": "缺考"}])
    result = clsi("evaluate", "test.csv", "--format", "json")
    found = json.loads(result.stdout)
    assert (found["n"], found["seen_in_training"]) == (25, 5)
    assert "5 of these essays were in the model's training data" in result.stderr
    assert [(o["place"], o["code"]) for o in found["left_out"]] == [
        ("row 27", "not_scored"),
        ("row 28", "not_a_score"),
    ]
    scored = json.loads(clsi("score", "test.csv", "--format", "json").stdout)
    same = [s["score"] == float(row["score"]) for s, row in zip(scored, rows[35:], strict=False)]
    assert found["exact_agreement"] == pytest.approx(sum(same) / 25)


def test_a_trait_is_chosen_by_its_column(clsi, fit, rows):
    graded = [row | {"logic": "差中良"[(int(row["score"]) - 1) // 2]} for row in rows]
    fit(graded, "--score-column", "score", "--score-column", "logic")
    for table in ([], ["train.csv"]):
        found = json.loads(clsi("evaluate", *table, "--score-column", "logic", "--format", "json").stdout)
        assert found["confusion_matrix"]["levels"] == ["差", "中", "良"]
    assert "score, logic" in clsi("evaluate", "--score-column", "style", status=1).stderr


def test_a_scorer_for_each_prompt_gets_the_mean_of_their_kappas(clsi, fit, rows):
    fit([row | {"prompt": row["school"]} for row in rows], "--per-prompt")
    found = json.loads(clsi("evaluate", "--group-column", "school", "--format", "json").stdout)
    kappas = [group["qwk"] for group in found["group_columns"]["school"]["groups"].values()]
    assert found["mean_qwk_per_prompt"] == pytest.approx(sum(kappas) / 2)


def test_answers_that_the_model_was_taught_cannot_pass_it(clsi):
    answers = ["瓶子漏水了", "空气里有水", "水蒸气遇冷液化"]
    write("t.csv", [{"text": answers[n % 3] + "啊" * (n % 7), "score": n % 3} for n in range(90)])
    clsi("fit", "t.csv", "--method", "short-answer")
    found = json.loads(clsi("evaluate", "t.csv", "--format", "json").stdout)
    assert ({check["status"] for check in found["checks"]}, found["verdict"]) == ({"passes"}, "undefined")


def test_a_column_that_is_no_plain_group_is_kept_if_it_is_named(clsi, fit, rows):
    rows = [row | {"寄宿": "是否"[n % 2]} for n, row in enumerate(rows)]
    assert "姓名 is not kept" in fit(rows, "--group-column", "寄宿", "--group-column", "姓名").stderr
    assert json.loads(clsi("info", "--format", "json").stdout)["audit_columns"] == [
        "school",
        "rater2",
        "寄宿",
    ]


def test_a_second_raters_code_is_not_learned(fit, rows):
    rows[1]["rater2"] = "99"
    result = fit(rows, "--rater-column", "rater2")
    assert "1 to 6 in steps" in result.stdout and "row 3: rater2 is 99" in result.stderr
