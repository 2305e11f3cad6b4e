"""What every command makes of titles, comments and odd marks."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

from clsi.files.tables.mark_limits import warn_of_outliers


def write(name, header, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def test_only_the_body_counts(clsi, marked):
    def results(form):
        rows = [(form.format(text), score) for text, score in zip(*marked, strict=True)][:24]
        table = write("t.csv", ["text", "score"], rows)
        fitted = clsi("fit", table, "--method", "length").stdout
        scored = json.loads(clsi("score", table, "--format", "json").stdout)
        audited = json.loads(clsi("evaluate", table, "--format", "json").stdout)
        picked = json.loads(clsi("pick", table, "-n", 4, "--format", "json").stdout)
        compared = clsi("compare", table, "--method", "length", "--folds", 2).stdout
        return (
            fitted,
            [row["raw"] for row in scored],
            audited["length_bias"],
            [p["id"] for p in picked],
            compared,
        )

    assert results("一件难忘的事\n初二（3）班 张伟\n{}\n评语：叙事完整，语言通顺。") == results("{}")


def test_a_short_answer_keeps_its_first_line(clsi):
    answers = [("光合作用\n发生在叶子里。", 2), ("呼吸作用\n发生在叶子里。", 0)] * 5
    table = write("t.csv", ["text", "score"], answers)
    clsi("fit", table, "--method", "short-answer")
    assert [row["score"] for row in json.loads(clsi("score", table, "--format", "json").stdout)[:2]] == [2, 0]
    write(table, ["text", "score"], [*answers, ("未提交", 0)])
    assert [
        o["place"] for o in json.loads(clsi("evaluate", table, "--format", "json").stdout)["left_out"]
    ] == ["row 12"]


@pytest.mark.parametrize(
    "command",
    ["fit --method length", "compare --method length --folds 2", "evaluate --predicted-column machine"],
)
def test_an_odd_mark_is_named(clsi, marked, command):
    rows = [[text, score, score] for text, score in zip(*marked, strict=True)][:24]
    rows[3][1] = rows[5][1] = 99
    arguments = [*command.split(), write("t.csv", ["text", "score", "machine"], rows)]
    assert re.search("7: score is 99, (too )?far from the other marks", clsi(*arguments).stderr)
    assert (
        "7: score is 99, which lies outside the range 1 to 6"
        in clsi(*arguments, "--range", 1, 6, status=1).stderr
    )


def test_a_machines_code_is_named_but_not_its_overshoot(clsi):
    rows = [(row, row % 6 + 1, row % 6 + 1.3) for row in range(30)]
    table = write("t.csv", ["id", "score", "machine"], [*rows, (0, 3, -1)])
    told = clsi("evaluate", table, "--predicted-column", "machine", "--range", 1, 6).stderr
    assert "row 32: machine is -1, which lies outside the range 1 to 6" in told
    assert "more than one essay has the id 0" in told


@pytest.mark.parametrize(
    ("marks", "strays"),
    [
        ([1, 2, 3, 4, 5, 6] * 5 + [99, 99, -99], [-99, 99]),
        ([3, 4, 4, 5, 5, 55], [55]),
        ([0] + [10] * 30, []),
        ([3] * 20 + [4] * 20 + [5, 6, 1], []),
    ],
)
def test_strays(notices, marks, strays):
    warn_of_outliers("score", np.array(marks, float), list(map(str, range(len(marks)))))
    assert [record.msg.parameters["mark"] for record in notices.records] == strays
