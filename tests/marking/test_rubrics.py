"""Every expected figure here was worked out by hand from the rubric."""

import csv
import io
import json
from pathlib import Path
from types import SimpleNamespace

import docx
import numpy as np
import pytest

from clsi import ClsiError
from clsi.files.essays.essay import Essay
from clsi.marking.findings import Finding
from clsi.marking.rubrics.applying import by_traits
from clsi.marking.rubrics.reading import PRESETS, preset, read_rubric
from clsi.marking.script import Script
from clsi.messages import LANGUAGES, Message
from clsi.model.trait_sums import SUM, adding_up
from clsi.scales.results import Assessment, Estimate
from clsi.scales.scale import Scale

RUBRIC = """name = "期中作文"
traits = [{ name = "内容", full = 20, description = "切合题意，中心明确" }, { name = "表达", full = 20 }]
bands = [{ name = "一类文", from = 36 }, { name = "二类文", from = 30 }, { name = "三类文", from = 0 }]

[deductions]
wrong_characters = { every = 3, points = 1, most = 3 }
short = { under = 600, every = 50, points = 1 }
no_title = 2
"""
DIFFERENT = "甲乙丙丁戊己庚辛壬癸子丑寅卯"


@pytest.fixture
def rubric_file(tmp_path):
    (tmp_path / "r.toml").write_text(RUBRIC, "utf-8")
    return tmp_path / "r.toml"


@pytest.fixture
def rubric(rubric_file):
    return read_rubric(str(rubric_file))


def script(length=600, wrong="", title="雨", decision=None, mark=None, confidence=0.9):
    text = f"{wrong}{'好 ' * (length - len(wrong) - 1)}。"
    findings = [
        Finding(n, n + 1, "对", "character", confidence, Message("common.none"), decision=decision)
        for n in range(len(wrong))
    ]
    return Script(Essay("1", text, cells={"标题": title}), mark=mark, findings=findings)


def lost(script, rubric):
    return {one.code: one.points for one in by_traits(script, rubric, {}).grading.standing}


@pytest.mark.parametrize(
    ("essay", "expected"),
    [
        (script(), {}),
        (script(551), {}),
        (script(550), {"short": 1}),
        (script(449), {"short": 3}),
        (script(wrong=DIFFERENT[:2]), {}),
        (script(wrong=DIFFERENT[:3]), {"wrong_characters": 1}),
        (script(wrong=DIFFERENT[:8]), {"wrong_characters": 2}),
        (script(wrong=DIFFERENT), {"wrong_characters": 3}),
        (script(wrong="甲甲甲甲甲乙"), {}),
        (script(wrong=DIFFERENT, decision="rejected"), {}),
        (script(wrong=DIFFERENT, confidence=0.6), {}),
        (script(wrong=DIFFERENT, confidence=0.6, decision="accepted"), {"wrong_characters": 3}),
        (script(500, DIFFERENT[:3], ""), {"wrong_characters": 1, "short": 2, "no_title": 2}),
        (Script(Essay("1", "")), {}),
    ],
)
def test_deductions(rubric, essay, expected):
    assert lost(essay, rubric) == expected


def test_a_byline_is_not_counted_and_a_possible_title_costs_nothing(rubric):
    assert lost(Script(Essay("1", f"《雨》\n姓名：王子涵\n{'好' * 546}。")), rubric) == {"short": 1}
    for title in ("妈妈，我想对你说！", "不怕风雨，不改初心——读《钢铁是怎样炼成的》有感"):
        assert lost(Script(Essay("1", f"{title}\n{'好' * 600}。")), rubric) == {}
    assert lost(Script(Essay("1", f"妈妈说：“快回家。”\n{'好' * 600}。")), rubric) == {"no_title": 2}
    for heading, cell, expected in (
        ("题目", "雨", {}),
        ("题目", "", {"no_title": 2}),
        ("题号", "1", {"no_title": 2}),
    ):
        assert lost(Script(Essay("1", "好" * 600, cells={heading: cell})), rubric) == expected


@pytest.mark.parametrize(
    ("mark", "band"), [(40, "一类文"), (36, "一类文"), (35.5, "二类文"), (30, "二类文"), (0, "三类文")]
)
def test_bands(rubric, mark, band):
    assert by_traits(script(mark=mark), rubric, {}).band == band


def test_the_mark_is_the_sum_less_what_she_lets_stand(rubric):
    essay, traits = script(500, title=""), {"内容": 19, "表达": 19}
    graded, waived = by_traits(essay, rubric, traits), by_traits(essay, rubric, traits, ["short"])
    assert [(one.final, one.band) for one in (graded, waived)] == [(34, "二类文"), (36, "一类文")]
    assert by_traits(essay, rubric, {"内容": 19}).final is None
    assert by_traits(essay, rubric, {"内容": 1, "表达": 1}).final == 0
    assert by_traits(script(500, mark=38), rubric, traits).final == 38


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("from = 30", "from = 38", r"bands\[2\].from: 二类文 must start below 一类文"),
        ("from = 36", "from = 41", r"bands\[1\].from: .* full mark of 40"),
        ("no_title = 2", "no_title = -2", "deductions.no_title: this cannot be negative"),
        ("points = 1, most", "points = -1, most", "wrong_characters.points: this cannot be negative"),
        ("under =", "below =", "short.below: a rubric has no such key"),
        ("bands", "band", "band: a rubric has no such key"),
        ("every = 3", "every = 0", "every: this must be above 0"),
        ("every = 3", "every = 2.5", "every: this must be a whole number"),
        ('"表达", full = 20', '"内容", full = 20', r"traits\[2\].name: .* twice"),
        ('"表达", full = 20', '"表达", full = "20"', "full: this must be a number"),
        ('"表达", full = 20', '"表达", full = nan', "full: this must be a number"),
        ('"表达", full = 20', '"表达"', "full: this must be given"),
        ("no_title = 2", "no_title = true", "no_title: this must be a number"),
        ("{ under = 600, every = 50, points = 1 }", "3", "short: this must be a table"),
        ('"期中作文"', "“期中作文”", "not a TOML file"),
        (RUBRIC, "", "traits: this must be given"),
    ],
)
def test_a_wrong_rubric_is_refused_with_the_key_and_the_cause(rubric_file, right, wrong, words):
    rubric_file.write_text(RUBRIC.replace(right, wrong), "utf-8")
    with pytest.raises(ClsiError, match=words):
        read_rubric(str(rubric_file))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_rubric_saved_by_notepad_is_the_same(rubric, rubric_file, encoding):
    rubric_file.write_bytes(RUBRIC.replace("\n", "\r\n").encode(encoding))
    assert read_rubric(str(rubric_file)) == rubric


def test_presets():
    assert [[preset(key, lang).full for key in PRESETS] for lang in LANGUAGES] == [[30, 50, 60, 100]] * 2
    assert read_rubric("高考") == read_rubric("gaokao")
    with pytest.raises(ClsiError, match="primary, zhongkao"):
        read_rubric("gaokao.toml")


def write(name, header, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def test_check_gives_deductions_and_hands_back_her_traits(clsi, rubric_file):
    text = "我以经写完了作业。" + "今天的天气很好。" * 60
    write("c.csv", ["姓名", "作文", "内容（20分）", "表达"], [("王子涵", text, 18, 17)])
    (record,) = json.loads(clsi("check", "c.csv", "--rubric", rubric_file, "--format", "json").stdout)
    assert record["deductions"] == [
        {"code": "short", "points": 2, "text": "489 characters, which is 111 short of 600"},
        {"code": "no_title", "points": 2, "text": "No title"},
    ]
    clsi("check", "c.csv", "--rubric", rubric_file, "--hand-back", "back", "--report", "r.html")
    name, traits, deductions, *_ = (p.text for p in docx.Document("back/王子涵.docx").paragraphs)
    assert name.split() == ["王子涵", "得分", "31", "/", "40", "二类文"]
    assert traits == "内容 18 / 20\u3000表达 17 / 20"
    assert deductions.startswith("扣分：全文 489 字") and deductions.endswith("没有标题（扣 2 分）")
    assert "没有标题" in Path("r.html").read_text("utf-8")
    write("c.csv", ["姓名", "作文", "内容", "表达"], [("王子涵", text, 18, "")])
    clsi("check", "c.csv", "--rubric", rubric_file, "--hand-back", "back")
    assert not any("/ 20" in one.text for one in docx.Document("back/王子涵.docx").paragraphs)
    write("c.csv", ["姓名", "作文", "内容", "表达"], [("王子涵", text, 28, 17)])
    assert "28" in clsi("check", "c.csv", "--rubric", rubric_file, status=1).stderr


@pytest.mark.parametrize("has_total", [True, False])
def test_a_model_of_whole_marks_deducts_nothing_again(clsi, marked, rubric_file, essay, has_total):
    rows = [(text, 3 * mark + 2, 3 * mark + 1, 6 * mark + 2) for text, mark in zip(*marked, strict=True)]
    write("m.csv", ["作文", "内容", "表达", "总分"][: 3 + has_total], [row[: 3 + has_total] for row in rows])
    clsi("fit", "m.csv", "--rubric", rubric_file)
    write("new.csv", ["作文"], [(essay,)])
    (record,) = json.loads(clsi("score", "new.csv", "--rubric", rubric_file, "--format", "json").stdout)
    points = sum(one["points"] for one in record["deductions"])
    assert points > 0 and record["deducted"] is not has_total
    (plain,) = json.loads(clsi("score", "new.csv", "--format", "json").stdout)
    assert record["final"] == record["score"] == plain["score"] - (0 if has_total else points)
    assert record["band"] == read_rubric(str(rubric_file)).band_of(record["final"])
    assert list(record["traits"])[1:] == ["内容", "表达"]
    (row,) = csv.DictReader(
        io.StringIO(clsi("score", "new.csv", "--rubric", rubric_file, "--format", "csv").stdout)
    )
    assert row["band"] == record["band"] and "short of 600" in row["deductions"]


def test_suggested_traits_add_up_though_she_gives_everyone_the_same_for_one(clsi, marked):
    rows = [
        (text, 3 * mark + n % 3, 2 * mark + n % 4, mark + n % 5, 4)
        for n, (text, mark) in enumerate(zip(*marked, strict=True))
    ]
    write("m.csv", ["作文", "内容", "语言", "结构", "书写"], rows[::2])
    clsi("fit", "m.csv", "--rubric", "zhongkao")
    write("new.csv", ["作文"], [row[:1] for row in rows[1::2]])
    for record in json.loads(clsi("score", "new.csv", "--format", "json").stdout):
        whole, *traits = (one["score"] for one in record["traits"].values())
        assert len(traits) == 3 and sum(traits) + 4 == whole


def test_a_sheet_of_results_teaches_the_model_what_she_added(clsi, marked, rubric_file):
    def scored(*more):
        output = clsi("score", *more, "--rubric", rubric_file, "--format", "csv").stdout
        return list(csv.DictReader(io.StringIO(output)))

    def save(name, rows):
        write(name, rows[0], [row.values() for row in rows])

    def fitted(*tables, status=0):
        return clsi("fit", *tables, "--rubric", rubric_file, "-o", "next.model", status=status).output

    rows = [(text, 3 * mark + 2, 3 * mark + 1, 6 * mark + 2) for text, mark in zip(*marked, strict=True)]
    write("traits.csv", ["作文", "内容", "表达"], [row[:3] for row in rows[::3]])
    write("totals.csv", ["作文", "内容", "表达", "总分"], rows[::3])
    clsi("fit", "traits.csv", "--rubric", rubric_file)
    write("new.csv", ["作文", "内容", "表达"], [rows[1][:3], (rows[31][0], "", ""), (rows[58][0], "", "")])
    results = scored("new.csv")
    results[1] |= {"内容": 12, "表达": 11}
    save("results.csv", results)
    output = fitted("traits.csv", "results.csv")
    assert "on 22 texts" in output and "sum_of_traits" in output
    again = scored("results.csv")
    assert again[0]["final"] == results[0]["final"] and again[0]["deducted"] == "true"
    final = float(again[0]["final"])
    again[0]["内容"] = int(again[0]["内容"]) + 2
    save("results.csv", again)
    again = scored("results.csv")
    assert again[0]["final"] == "" and "refused_mark" in again[0]["flags"]
    save("results.csv", again)
    assert float(scored("results.csv")[0]["final"]) == final + 2

    write("new.csv", ["作文"], [rows[1][:1], rows[31][:1]])
    results = scored("new.csv")
    results[0]["final"] = "37"
    save("results.csv", results)
    output = fitted("totals.csv", "results.csv")
    assert "on 21 texts" in output and "Scale of 总分" in output
    assert "cannot be learnt together" in fitted("traits.csv", "results.csv", status=1)


@pytest.mark.parametrize("has_total", [True, False])
def test_marks_by_trait_may_be_in_a_sheet_beside_the_files(clsi, marked, rubric_file, has_total):
    Path("class").mkdir()
    for number, text in enumerate(marked[0][::5], 1):
        Path("class", f"{number}.txt").write_text(text, "utf-8")
    rows = [(number, number + 8, 14 + number % 2, number + 20)[: 3 + has_total] for number in range(1, 13)]
    write("marks.csv", ["学号", "内容", "表达（20分）", "总分"][: 3 + has_total], rows)
    assert "Scale of 表达" in clsi("fit", "marks.csv", "class", "--rubric", rubric_file).stdout
    options = "class", "--roster", "marks.csv", "--rubric", rubric_file
    first, *_ = json.loads(clsi("score", *options, "--format", "json").stdout)
    assert first["final"] == (21 if has_total else 24 - sum(one["points"] for one in first["deductions"]))
    clsi("check", *options, "--hand-back", "back")
    assert docx.Document("back/1.docx").paragraphs[1].text == "内容 9 / 20\u3000表达 15 / 20"


def test_a_model_on_another_scale_gives_no_band(clsi, model_file, examples):
    refusal = clsi("score", examples / "essay.txt", "-m", model_file, "--rubric", "gaokao", status=1).stderr
    assert "full mark is 60" in refusal


def test_adding_up_undoes_no_penalty():
    scales = {SUM: Scale(0, 40, 0.5), "内容": Scale(12, 18, 1), "表达": Scale(12, 18, 1)}
    model = SimpleNamespace(scales=scales, validation=SimpleNamespace(human=np.array([[30.0, 15, 15]])))
    for whole, expected in ((10, [10, 5, 5]), (0, [0, 0, 0]), (29.5, [29, 14, 15]), (39, [36, 18, 18])):
        estimates = {
            name: Estimate(*[score] * 4) for name, score in zip(scales, (whole, 15, 15), strict=True)
        }
        assert [one.score for one in adding_up(Assessment(estimates), model).estimates.values()] == expected
