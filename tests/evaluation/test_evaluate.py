"""`clsi evaluate --predicted-column`: anyone's scores, with no model."""

import csv
import io
import json
from pathlib import Path

import pytest


@pytest.fixture
def evaluate(clsi):
    def run(header, rows, *options, status=0):
        Path("t.csv").write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
        return clsi("evaluate", "t.csv", "--predicted-column", "machine", *options, status=status)

    return run


@pytest.fixture
def figures(evaluate):
    return lambda *arguments: json.loads(evaluate(*arguments, "--format", "json").stdout)


@pytest.mark.parametrize(
    ("name", "options"),
    [("groups.csv", ["--group-column", "first_language"]), ("raters.csv", ["--rater-column", "rater2"])],
)
def test_every_figure_matches_rsmtool(clsi, shared, name, options):
    folder = shared / "reference" / "rsmtool"
    result = clsi("evaluate", folder / name, "--predicted-column", "machine", "--format", "json", *options)
    found = json.loads(result.stdout)
    for key, value in json.loads((folder / "expected.json").read_text(encoding="utf-8"))[name].items():
        assert found[key] == pytest.approx(value, rel=1e-6), key


def test_zero_is_a_score_and_a_code_is_left_out_for_every_rater(figures):
    rows = ["0,0,0", "1,1,缺考", "2,2,2", "缺考,1,1", "1,缺考,1", ",1,1", "2,1,"]
    found = figures("score,machine,second", rows, "--rater-column", "second")
    assert (found["n"], found["exact_agreement"], found["rater_columns"]["second"]["n"]) == (4, 0.75, 2)
    assert [(o["column"], o["code"], o["detail"]) for o in found["left_out"]] == [
        ("score", "not_a_score", "缺考"),
        ("machine", "not_a_score", "缺考"),
        ("score", "blank", ""),
    ]
    assert [o["detail"] for o in found["second_scores_left_out"]] == ["缺考"]


def test_undefined_figures_are_null_with_a_reason_and_the_rest_goes_on(figures, evaluate):
    table = "score,machine,g,second", ["3,3,a,", "3,4,b,", "3,3,a,"]
    options = "--group-column", "g", "--rater-column", "second"
    found = figures(*table, *options)
    for key in ("pearson", "fairness_coefficient", "smd_unrounded", "dsm_unrounded"):
        assert (found[key], found[f"{key}_reason"]) == (None, "the human scores are all at one level")
    assert (found["prmse_unrounded"], found["prmse_unrounded_reason"]) == (
        None,
        "no essay has a second score",
    )
    assert found["exact_agreement"] == pytest.approx(2 / 3)
    assert "undefined: no essay has a second score" in evaluate(*table, *options, "--report", "a.html").stdout


def test_one_row_is_audited(figures):
    found = figures("score,machine,g,b", ["3,4,a,3"], "--group-column", "g", "--rater-column", "b")
    assert (found["n"], found["rmse"], found["verdict"]) == (1, 1, "too_few")


@pytest.mark.parametrize(
    ("rows", "options", "levels", "bias"),
    [
        (["1,1.2", "2.5,2.4", "6,5.8"], [], ["1", "2.5", "6"], 1),
        (["40,41.1", "65,62.5", "95,93.9"], [], ["40", "60", "65", "95"], 5.5),
        (["4,2.6", "4,4.2"], [], ["3", "4"], 1),
        (["2,3.1", "4,4.2", "6,5.2"], [], ["2", "3", "4", "5", "6"], 1),
        (["2,3", "4,4"], [], ["2", "3", "4"], 1),
        (["3,0.9", "4,6.2"], [], ["1", "3", "4", "6"], 1),
        (["3,0.9", "4,6.2"], ["--range", "3", "5"], ["3", "4", "5"], 1),
        (["良,优", "中,中", "差,差"], [], ["差", "中", "良", "优"], 1),
    ],
)
def test_machine_scores_are_put_on_the_scale(figures, rows, options, levels, bias):
    found = figures("score,machine", rows, *options)
    assert (found["confusion_matrix"]["levels"], found["bias"]) == (levels, bias)


def test_strict_exits_with_3_on_a_failure_only(evaluate):
    good = [f"{n % 5},{n % 5}" for n in range(60)]
    bad = [f"{n % 5},{n % 3}" for n in range(60)]
    assert "Verdict: passes" in evaluate("score,machine", good, "--strict").stdout
    assert "Verdict: too few essays to tell" in evaluate("score,machine", bad[:10], "--strict").stdout
    assert "Verdict: fails" in evaluate("score,machine", bad).stdout
    assert "Verdict: fails" in evaluate("score,machine", bad, "--strict", status=3).stdout


def test_a_favoured_group_fails_and_a_small_one_is_not_judged(figures, evaluate):
    groups = {"a": (300, 0), "": (60, 0.45), "tiny": (5, -2)}
    rows = [f"{n % 5},{n % 5 + gain},{name}" for name, (size, gain) in groups.items() for n in range(size)]
    found = figures("score,machine,g", rows, "--group-column", "g")
    statuses = {check["group"]: check["status"] for check in found["checks"] if check["group"]}
    assert statuses == {"a": "passes", "(blank)": "fails", "tiny": "too_small"}
    assert found["verdict"] == "fails"
    text = evaluate("score,machine,g", rows, "--group-column", "g").stdout
    assert "The machine overrates the group (blank) by 0.28 standard deviations." in text
    assert "under 30 essays, are these groups of g: tiny (5)." in text


def test_metric_narrows_the_text(evaluate):
    table = "score,machine", ["1,2", "2,2", "3,2", "2,3"]
    text = evaluate(*table, "--metric", "fairness", "--bias", "0").stdout
    assert "Fairness coefficient" in text and "Always 2" in text and "at most 0 apart" in text
    assert "RMSE" not in text
    assert "Fairness coefficient" not in evaluate(*table, "--metric", "qwk").stdout


def test_csv_holds_the_figures(evaluate):
    text = evaluate("score,machine", ["1,1", "2,3"], "--format", "csv").stdout
    values = dict(csv.reader(io.StringIO(text)))
    assert (values["n"], values["exact_agreement"], values["levels.1.score"]) == ("2", "0.5", "2")


def test_a_group_name_cannot_drive_the_terminal(evaluate):
    text = evaluate(
        "score,machine,g", ["1,1,\x1b[2Ja", "2,2,b"], "--group-column", "g", "--min-group", "1"
    ).stdout
    assert "[2Ja" in text and "\x1b" not in text


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["1,1,a"], ["--group-column", "sex"], "school"),
        (["1,1,a"], ["--rater-column", "second"], "school"),
        (["1,1,a"], ["--rater-column", "score"], "two roles"),
        (["1,1,a"], ["--report", "t.csv"], "is an input"),
        (["1,,a", ",2,b"], [], "no row has both"),
        ([f"1,1,{n}" for n in range(201)], ["--group-column", "school"], "at most 200"),
    ],
)
def test_bad_input_names_its_cause(evaluate, rows, options, message):
    assert message in evaluate("score,machine,school", rows, *options, status=1).stderr


def test_predicted_column_needs_a_table(clsi):
    assert "needs a TABLE" in clsi("evaluate", "--predicted-column", "machine", status=2).stderr


def test_a_code_among_the_marks_spoils_no_figure(figures):
    rows = [f"{n % 6 + 1},{n % 6 + 1},{n % 6 + 1}" for n in range(60)]
    found = figures(
        "score,machine,second", [*rows, "99,3,3", "3,-99,3", "3,3,99"], "--rater-column", "second"
    )
    assert (found["n"], found["qwk"], found["human_human_qwk"]) == (61, 1, 1)
    assert [one["column"] for one in found["left_out"]] == ["score", "machine"]
    assert [one["detail"] for one in found["second_scores_left_out"]] == ["99 (outside 1 to 6)"]
