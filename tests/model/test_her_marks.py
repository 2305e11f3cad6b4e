"""A teacher's own marks, and models that have few of them."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from clsi import Scorer
from clsi.model.assessing import assess
from clsi.model.validation import Validation, usefulness
from clsi.report.summary import fit_summary
from clsi.report.wording import Wording
from clsi.scales.calibration import LinearCalibration, safe_share
from clsi.scales.scale import Scale


def write(name, header, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def read(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scored(clsi, *arguments):
    return json.loads(clsi("score", *arguments, "--format", "json").stdout)


@pytest.fixture
def sheet(clsi, marked):
    """Twenty marked essays and four unmarked ones, and a model of them."""
    rows = [
        [f"s{n}", text, mark if n < 20 else ""] for n, (text, mark) in enumerate(zip(*marked, strict=True))
    ]
    write("class.csv", ["学号", "作文", "分数"], rows[:24])
    clsi("fit", "class.csv")
    return rows[:24]


def test_her_mark_stands_and_the_machines_is_its_out_of_fold_one(clsi, sheet):
    found, validation = scored(clsi, "class.csv"), Scorer.load("clsi.model").model_.validation
    assert [one["final"] for one in found] == [row[2] for row in sheet[:20]] + [
        one["score"] for one in found[20:]
    ]
    assert [one["raw"] for one in found[:20]] == pytest.approx(validation.raw[:, 0], abs=1e-3)
    assert not any("copy_of_training" in one["flags"] for one in found)
    assert all("guessing the average" in one["reliability"] for one in found)
    shown = clsi("score", "class.csv", "--report", "class.html").stdout
    assert "final" in shown.splitlines()[0]
    assert "guessing the average" in shown.splitlines()[-1]
    page = Path("class.html").read_text(encoding="utf-8")
    assert (page.count("老师的评分"), "平均分" in page) == (40, True)


def test_the_same_words_under_another_id_are_a_copy_of_a_named_row(clsi, sheet):
    write("late.csv", ["学号", "作文", "分数"], [["s99", sheet[3][1], "缺考"]])
    (found,) = scored(clsi, "late.csv")
    assert (found["flags"], found["final"]) == (["copy_of_training"], found["score"])
    assert "class.csv, row 5" in found["reasons"][0]


def test_a_file_that_revises_its_pupils_own_row_is_no_copy(clsi, sheet):
    write("roster.csv", ["学号", "姓名"], [["s3", "王子涵"], ["s4", "李娜"]])
    for name, flags in (("王子涵", []), ("李娜", ["copy_of_training"])):
        Path(f"{name}二稿.txt").write_text(sheet[3][1] + "这就是我的故事。", "utf-8")
        (found,) = scored(clsi, f"{name}二稿.txt", "--roster", "roster.csv")
        assert [flag for flag in found["flags"] if "copy" in flag] == flags


@pytest.mark.parametrize("known_by", ["王子涵.txt", "s3"])
def test_a_training_essay_is_itself_under_its_file_name_or_its_pupils_number(clsi, sheet, known_by):
    write("class.csv", ["id", "作文", "分数"], [*sheet[:3], [known_by, *sheet[3][1:]], *sheet[4:]])
    clsi("fit", "class.csv")
    write("roster.csv", ["学号", "姓名"], [["s3", "王子涵"], ["s4", "李娜"]])
    Path("王子涵.txt").write_text(sheet[3][1], "utf-8")
    (found,) = scored(clsi, "王子涵.txt", "--roster", "roster.csv")
    assert (found["flags"], found["raw"]) == ([], scored(clsi, "class.csv")[3]["raw"])


def test_a_second_draft_scored_apart_does_not_depend_on_who_shares_its_id(sheet):
    model, draft = Scorer.load("clsi.model").model_, (sheet[3][1] + "这就是我的故事。", None)
    alone, among = (next(assess(model, [draft] * n, names=["s3"] * n, apart=True)) for n in (1, 5))
    assert (among.flags, among.estimates) == (alone.flags, alone.estimates)


def test_a_pupils_two_drafts_in_one_run_are_no_copies(clsi, sheet, marked):
    first = marked[0][30]
    for other, flagged in (("s30", False), ("s31", True)):
        write("drafts.csv", ["学号", "作文"], [["s30", first], [other, first + "这就是我的故事。"]])
        for found in scored(clsi, "drafts.csv"):
            assert bool({"copy_in_batch", "shared_passage"} & set(found["flags"])) == flagged


@pytest.mark.parametrize("headings", [["学号", "姓名", "分数"], ["姓名", "分数"]])
def test_a_model_of_a_folder_knows_whose_draft_each_essay_is(clsi, marked, headings):
    pupils = [[f"{n + 1:02}", f"王{given}"] for n, given in enumerate("明华强丽敏静磊洋勇艳杰娟涛超")]
    Path("first").mkdir()
    for (_, name), text in zip(pupils, marked[0], strict=False):
        Path(f"first/{name}.txt").write_text(text, "utf-8")
    rows = [[*pupil, mark][-len(headings) :] for pupil, mark in zip(pupils, marked[1], strict=False)]
    write("marks.csv", headings, rows)
    write("roster.csv", ["学号", "姓名"], pupils)
    clsi("fit", "marks.csv", "first")
    assert not any("copy_of_training" in one["flags"] for one in scored(clsi, "first"))
    for name, flagged in (("王明", False), ("王华", True)):
        Path(f"{name}二稿.txt").write_text(marked[0][0] + "这就是我的故事。", "utf-8")
        (found,) = scored(clsi, f"{name}二稿.txt", "--roster", "roster.csv")
        assert bool({"copy_of_training", "shared_passage"} & set(found["flags"])) == flagged


@pytest.mark.parametrize(("lang", "column"), [("en", "final"), ("en", "score"), ("zh", "最终分数")])
def test_a_corrected_sheet_goes_back_into_fit(clsi, sheet, lang, column):
    clsi("score", "class.csv", "-o", "out.csv", "--lang", lang)
    rows = read("out.csv")
    machine = [float(row["final" if lang == "en" else column]) for row in rows[20:]]
    rows[21][column] = machine[1] = 6 if machine[1] < 4 else 1
    write("corrected.csv", rows[0], [row.values() for row in rows])
    assert (
        "3 of those marks are still the machine's" in clsi("fit", "corrected.csv", "-o", "new.model").stderr
    )
    assert (
        Scorer.load("new.model").model_.validation.human[:, 0].tolist()
        == [row[2] for row in sheet[:20]] + machine[1:2]
    )
    clsi("score", "class.csv", "-o", "corrected.csv", status=1)  # her corrections are not replaced
    clsi("score", "class.csv", "-o", "out.csv")
    assert scored(clsi, "corrected.csv")[21]["final"] == machine[1]


def test_tables_add_up_and_a_later_mark_replaces_an_earlier(clsi, marked):
    rows = [
        [f"s{n}", text, "差中良优"[min(mark, 4) - 1]]
        for n, (text, mark) in enumerate(zip(*marked, strict=True))
    ]
    write("1.csv", ["学号", "作文", "等级"], [row for row in rows[:12] if row[2] != "差"])
    write("2.csv", ["id", "text", "score"], [[*rows[0][:2], "差"], *rows[12:24]])
    assert "1 rows are repeated" in clsi("fit", "1.csv", "2.csv").stderr
    model = Scorer.load("clsi.model").model_
    assert model.scales == {"等级": Scale.of_grades(tuple("差中良优"))}
    assert model.validation.human[-13, 0] == 1


def noisy(count, correlation, seed):
    outputs, noise = np.random.default_rng(seed).normal(size=(2, count))
    return outputs[:, None], 50 + 10 * (correlation * outputs + np.sqrt(1 - correlation**2) * noise)[:, None]


@pytest.mark.parametrize(("count", "correlation", "most"), [(20, 0, 1.02), (20, 0.3, 1.02), (200, 0.4, 0.97)])
def test_safe_scores_are_no_further_off_than_the_average(count, correlation, most):
    def ratio(seed, safe):
        (outputs, marks), (unseen, truth) = noisy(count, correlation, seed), noisy(500, correlation, 999)
        line = LinearCalibration.fit(3 * outputs, marks, [Scale(0, 100, 1)], safe)
        return np.sqrt(np.mean((line.apply(3 * unseen) - truth) ** 2) / np.mean((marks.mean() - truth) ** 2))

    safe, human = (np.mean([ratio(seed, safe) for seed in range(60)]) for safe in (True, False))
    assert safe <= most < human


def test_strong_evidence_allows_the_whole_spread():
    assert safe_share(*(column[:, 0] for column in noisy(200, 0.8, 0))) >= 1


def test_a_model_no_better_than_the_average_says_so_and_is_no_second_opinion():
    outputs, marks = noisy(40, 0, 0)
    validation = Validation(np.arange(40), marks, 50 + 3 * outputs, np.ones(40))
    said = " ".join(fit_summary({"score": Scale(0, 100, 1)}, validation, Wording()))
    assert "no better than guessing the average" in said
    assert "second opinion" not in said


def test_a_slight_edge_from_few_marks_earns_nothing():
    def earns(count, correlation, seed):
        outputs, marks = noisy(count, correlation, seed)
        raw = marks.mean() + correlation * marks.std() * outputs / outputs.std()
        return Validation(np.arange(count), marks, raw, np.ones(count)).beats_guess

    assert sum(earns(45, 0.2, seed) for seed in range(100)) <= 10
    assert sum(earns(45, 0.85, seed) and earns(300, 0.55, seed) for seed in range(100)) >= 90


def test_knowing_the_prompt_is_no_better_than_guessing_its_average():
    levels = np.tile([[0.0], [50]], (20, 1))
    found = usefulness(
        Validation(np.arange(40), noisy(40, 0, 0)[1] + levels, 50 + levels, np.ones(40), ["a", "b"] * 20)
    )
    assert (found.guess < 13, found.beats_guess) == (True, False)


def test_an_unusual_essay_gets_a_wider_interval(marked):
    texts, marks = marked
    fitted = Scorer(limits=(-50, 50), step=0.1).fit(texts[:40], marks[:40])
    usual, odd = (
        one.estimates["score"]
        for one in fitted.assess([texts[45], "！\n".join(texts[50:]).replace("，", "；")])
    )
    assert odd.high - odd.low > 1.5 * (usual.high - usual.low)


def test_pick_chooses_unmarked_essays_of_several_kinds(clsi, marked):
    texts, marks = marked
    write(
        "class.csv",
        ["id", "text", "score"],
        [[n, text, marks[n] if n < 5 else ""] for n, text in enumerate(texts)],
    )
    picked = [
        int(one["id"]) for one in json.loads(clsi("pick", "class.csv", "-n", 10, "--format", "json").stdout)
    ]
    assert (len(set(picked)), min(picked) >= 5) == (10, True)
    assert len({marks[row] for row in picked}) >= 4
