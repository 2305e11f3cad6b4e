import csv
import json
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook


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
    unread = json.loads(result.stdout)[1]
    assert (unread["corrected"], unread["revised"], unread["edits"]) == (None, None, [])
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


FAULTY = "通过这次比赛，使我懂得了合作。我以经长大了。"


def test_json_gives_every_edit_and_the_old_keys_only_wrong_characters(clsi):
    (record,) = json.loads(clsi("check", "-", "--format", "json", stdin=FAULTY).stdout)
    assert list(record)[:6] == ["id", "corrected", "corrections", "awkward", "edits", "revised"]
    assert list(record["edits"][0]) == [
        "start",
        "end",
        "suggested",
        "type",
        "confidence",
        "message",
        "source",
    ]
    edits = [(e["start"], e["end"], e["suggested"], e["type"]) for e in record["edits"]]
    assert edits == [(0, 2, "", "sentence"), (16, 17, "已", "character")]
    assert record["corrected"] == FAULTY.replace("以", "已")
    assert record["revised"] == record["corrected"].removeprefix("通过")
    assert [correction["offset"] for correction in record["corrections"]] == [16]


@pytest.mark.parametrize("format", ["json", "csv"])
def test_messages_in_data_are_english_unless_chinese_is_asked_for(clsi, monkeypatch, format):
    monkeypatch.setenv("CLSI_LANG", "zh")
    assert "缺少主语" in clsi("check", "-", stdin=FAULTY).stdout
    assert "No subject" in clsi("check", "-", "--format", format, stdin=FAULTY).stdout
    assert "缺少主语" in clsi("check", "-", "--format", format, "--lang", "zh", stdin=FAULTY).stdout


def test_the_terminal_explains_each_edit_and_shows_no_awkward_passage(clsi):
    text = FAULTY + "的了我们在是把的被了。"
    assert json.loads(clsi("check", "-", "--format", "json", stdin=text).stdout)[0]["awkward"]
    heading, change, message, *rest = clsi("check", "-", stdin=text).stdout.splitlines()
    assert heading.endswith("1 error of grammar or punctuation")
    assert change.split()[:3] == ["1:1", "delete", "通过"]
    assert message.strip().startswith("No subject")
    assert "awkward" not in "".join([heading, *rest])


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_kind_of_line_end_counts_once(clsi, end):
    Path("a.txt").write_bytes(end.join(["天亮了。", "", "我以经到了。", "真好。"]).encode())
    line = clsi("check", "a.txt").stdout.splitlines()[1]
    assert (line.split()[0], line.split()[-1]) == ("3:2", "我【以】经到了。")


def test_a_workbook_has_a_line_for_each_edit(clsi):
    clsi("check", "-", "-o", "out.xlsx", stdin=FAULTY)
    headings, cells = (
        CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    row = dict(zip(headings, cells, strict=True))
    assert [line.split(" (")[0] for line in row["edits"].splitlines()] == ["0: delete 通过", "16: 以 → 已"]
    assert row["revised"].startswith("这次比赛")


def test_a_scored_report_explains_the_edits_too(clsi, model_file):
    clsi("score", "-", "-m", model_file, "--report", "class.html", "--lang", "zh", stdin=FAULTY)
    assert "缺少主语" in Path("class.html").read_text(encoding="utf-8")


def test_another_encoder_is_told_what_it_can_serve(clsi, essay):
    message = clsi("check", essay, "--encoder", "hfl/chinese-macbert-base", status=1).stderr
    assert "google-bert/bert-base-chinese" in message
    assert "clsi fit --encoder" in message
