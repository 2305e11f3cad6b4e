import csv
import json
from pathlib import Path

import pytest


@pytest.fixture
def essay(clsi):
    Path("a.txt").write_text("题目\n我以经到了，很高心。", encoding="utf-8")
    return "a.txt"


def suggested(clsi, *arguments):
    (record,) = json.loads(clsi("check", *arguments, "--format", "json").stdout)
    return "".join(correction["suggested"] for correction in record["corrections"])


def test_json_gives_the_corrected_text_and_each_correction(clsi, essay):
    (record,) = json.loads(clsi("check", essay, "--format", "json").stdout)
    assert (record["id"], record["corrected"]) == ("a.txt", "题目\n我已经到了，很高兴。")
    first = record["corrections"][0]
    assert 0.5 < first.pop("confidence") < 1
    assert first == {"offset": 4, "found": "以", "suggested": "已"}


def test_the_terminal_shows_line_column_and_context(clsi, essay):
    lines = clsi("check", essay).stdout.splitlines()
    assert lines[0].startswith("a.txt: 2 suspect characters")
    assert lines[1].split()[:4] == ["2:2", "以", "→", "已"]
    assert lines[1].endswith("我【以】经到了，很高心。")


def test_control_characters_do_not_reach_the_terminal(clsi):
    shown = clsi("check", "-", stdin="\x1b[2J我以经到了。\x07").stdout
    assert "【以】" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_a_table_keeps_its_rows_and_columns(clsi):
    Path("in.csv").write_text("id,class,text\n1,甲,我以经到了。\n2,乙,\n", encoding="utf-8")
    clsi("check", "in.csv", "-o", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["class"], row["corrected"]) for row in rows] == [("甲", "我已经到了。"), ("乙", "")]
    assert rows[0]["corrections"].startswith("1: 以→已 (")
    assert "2: no Chinese text to check" in clsi("check", "in.csv").stdout


def test_an_unreadable_essay_is_not_called_clean(clsi, essay):
    Path("b.docx").write_bytes(b"PK\x03\x04broken")
    result = clsi("check", essay, "b.docx", "--format", "json")
    assert json.loads(result.stdout)[1]["corrected"] is None
    assert "b.docx was not checked" in result.stderr


def test_protect_confusions_and_confidence_narrow_the_suggestions(clsi, essay):
    Path("words.txt").write_text("# 以经\r\n高心、小明\r\n", encoding="utf-8-sig")
    Path("table.txt").write_text("心兴\n", encoding="utf-8")
    assert suggested(clsi, essay, "--protect", "words.txt") == "已"
    assert suggested(clsi, essay, "--confusions", "table.txt") == "兴"
    assert suggested(clsi, essay, "--min-confidence", "1") == ""


def test_the_report_holds_the_corrections(clsi, essay):
    clsi("check", essay, "--report", "class.html", "--lang", "en")
    page = Path("class.html").read_text(encoding="utf-8")
    assert 'lang="en"' in page
    assert "兴" in page


def test_bad_options_are_refused(clsi, essay):
    assert "is an input" in clsi("check", essay, "-o", essay, status=1).stderr
    assert "missing.txt" in clsi("check", essay, "--protect", "missing.txt", status=1).stderr
    for confidence in ("45", "nan"):
        assert "--min-confidence" in clsi("check", essay, "--min-confidence", confidence, status=2).stderr
