"""Requests, good and bad, without a browser."""

import io
import mimetypes
import re
import zipfile

import docx
import openpyxl
import pytest

from clsi.marking.decisions import OwnEdit, narrowed, signature
from clsi.marking.findings import Finding
from clsi.messages import Message
from clsi.web.marking import essay_page, intake

TEXT = "那天下午，我以经写完了作业，就和弟弟去河边玩。妈妈说，我们因该早点回家。"


def own(start, end, suggested, note="", role="correction"):
    finding = {"role": role, "start": start, "end": end, "found": TEXT[start:end], "suggested": suggested}
    return {f"own/{role}-{start}-{end}": finding | {"note": note}}


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/ke/", {}),
        ("/keys/", {}),
        ("/static/page.js", {}),
        ("/key/", {"Host": "school.example"}),
        ("/key/", {"Origin": "http://school.example"}),
        ("/key/", {"Origin": "null"}),
    ],
)
def test_only_its_own_pages_with_the_key_are_answered(teacher, path, headers):
    assert teacher.client.get(path, headers=headers).status_code == 403
    assert teacher.client.post(f"{path}language", data={"lang": "zh"}, headers=headers).status_code == 403
    assert teacher.sql("SELECT language FROM book") == [(None,)]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_page_keeps_the_users_text_as_text(teacher, sheet, lang):
    tag = "<img src=x>"
    teacher.post("/language", lang=lang)
    essays = {
        "a.csv": sheet(["学号", "姓名", "作文"], [[1, tag, TEXT + tag], [2, "</p>", TEXT]]),
        f"{tag}.docx": b"PK",
    }
    teacher.create(essays, title=tag, roster=sheet(["学号", "姓名"], [[1, tag]]), **{"class": tag})
    teacher.think()
    view = teacher.save(1, own(0, 1, tag, tag), mark=3, comment=tag)
    teacher.client.post("/key/phrases", json={"text": tag, "kept": True})
    upload = teacher.upload("/assignments", essays, high="6", **{"class": tag})
    assert tag not in "".join(view["parts"].values())
    for path in (
        "/",
        "/assignments/1",
        "/essays/1",
        "/classes/1",
        "/pupils/1",
        "/essays/1/mend",
        "/changes",
        upload,
    ):
        page = teacher.get(path)
        assert tag not in page.text and "&lt;img src=x&gt;" in page.text
        assert f'<html lang="{lang}' in page.text and not re.search(
            r"<script(?![^>]* src=)|<style", page.text
        )
        assert "script-src 'self';" in page.headers["Content-Security-Policy"]


def test_an_upload_neither_writes_nor_reads_a_path(teacher, tmp_path, monkeypatch, sheet):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "diary.txt").write_text("我的日记不是作文。" * 30, "utf-8")
    listing = sheet(["学号", "文件"], [[1, "diary.txt"], [2, str(tmp_path / "diary.txt")]])
    teacher.create({"../up.txt": TEXT, "-": TEXT + "。", "list.csv": listing})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["clsi.book", "diary.txt"]
    assert teacher.sql("SELECT source FROM essay WHERE problem IS NULL") == [("up.txt",), ("-",)]
    assert teacher.sql("SELECT id FROM essay WHERE text LIKE '%日记%'") == []


def test_what_is_refused_leaves_nothing_behind(teacher, monkeypatch):
    def refusal(status=400, **form):
        return teacher.post("/assignments", status, **{"essays": {"a.txt": TEXT.encode()}} | form)["error"]

    assert "not a number" in refusal(high="优")
    assert "above the lowest" in refusal(high="0")
    assert "not a date" in refusal(high="6", day="昨天")
    assert "longer than 200" in refusal(high="6", title="长" * 201)
    assert "Choose the files" in refusal(high="6", essays={})
    bad_roster = teacher.upload("/assignments", {"a.txt": TEXT}, high="6", roster=b"x,y\n1,2\n")
    assert re.search('role="alert">[^<]*七（1）班.csv', teacher.get(bad_roster).text)
    monkeypatch.setattr(intake, "MAX_ESSAYS", 1)
    assert "up to 1 essays" in teacher.create({"a.txt": TEXT, "b.txt": TEXT}, 400)["error"]
    teacher.client.application.config["MAX_CONTENT_LENGTH"] = 100
    assert "1000 MB" in refusal(413, high="6")
    assert teacher.sql("SELECT * FROM class") == teacher.sql("SELECT * FROM essay") == []


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"mark": {"points": 7}}, "not between 0 and 6"),
        ({"mark": {"points": "nan"}}, "not understood"),
        ({"mark": "优"}, "not understood"),
        ({"comment": 5}, "not understood"),
        ({"comment": "长" * 5001}, "longer than 5,000"),
        ({"decision/1": "liked"}, "not understood"),
        ({"decision/1": "accepted"}, "withdrawn"),
        ({"colour": "red"}, "not understood"),
        ({"own/a": {"role": "note", "start": 0, "end": 2, "found": "明天"}}, "no longer has the words"),
    ],
)
def test_an_edit_with_a_bad_part_is_refused_whole(teacher, values, cause):
    teacher.create({"a.txt": TEXT})
    assert cause in teacher.send(1, {"opened": True} | values)["refusal"]
    assert (teacher.view(1)["version"], teacher.view(1)["work"]) == (0, {})


def test_a_fault_of_our_own_is_not_passed_off_as_a_bad_request(teacher, monkeypatch):
    teacher.create({"a.txt": TEXT})
    monkeypatch.setattr(essay_page, "take_edit", lambda db, edit: {}["missing"])
    answer = teacher.client.post("/key/edits", json={"edits": [{"id": "a", "essay": 1, "changes": []}]})
    assert (answer.status_code, "fault of its own: KeyError" in answer.json["error"]) == (500, True)


def test_scripts_are_scripts_whatever_the_system_calls_them(teacher, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda name: ("text/plain", None))
    for name, kind in (("page.js", "text/javascript"), ("pages.css", "text/css")):
        with teacher.get(f"/static/{name}") as answer:
            assert answer.mimetype == kind


def test_a_page_that_is_gone_says_so(teacher):
    for path in ("/essays/1", "/assignments/1", "/pupils/1", "/classes/" + "9" * 30):
        page = teacher.get(path, 404)
        assert (page.mimetype, "may have been deleted" in page.text) == ("text/html", True)


def test_settings_from_an_old_page_or_that_strand_a_mark_are_refused(teacher):
    teacher.create({"a.txt": TEXT})
    teacher.save(1, mark=5)
    assert "1 mark is not" in teacher.post("/assignments/1", 400, version=0, title="甲", high=4)["error"]
    teacher.post("/assignments/1", version=0, title="甲", high=10)
    teacher.post("/assignments/1", 409, version=0, title="乙", high=10)
    assert teacher.sql("SELECT title, high FROM assignment") == [("甲", 10)]


def test_a_rejection_holds_in_later_assignments_until_it_is_undone(teacher):
    teacher.create({"a.txt": TEXT})
    teacher.think()
    ((finding,),) = teacher.sql("SELECT id FROM finding WHERE suggested = '已'")
    teacher.save(1, {f"decision/{finding}": "rejected"})
    teacher.create({"a.txt": "雨以经停了，我们因该出发了。"})
    teacher.think(2)
    assert re.findall("<rt>(.)", teacher.view(2)["parts"]["manuscript"]) == ["应"]
    teacher.save(1, {f"decision/{finding}": None})
    assert re.findall("<rt>(.)", teacher.view(2)["parts"]["manuscript"]) == ["已", "应"]


def test_one_rejected_particle_does_not_silence_the_others():
    edit = Finding(2, 3, "得", "character", 0.9, Message("common.none"))
    assert signature("他跑的快", edit) == signature("我跑的快", edit) != signature("他写的好", edit)


@pytest.mark.parametrize(
    ("fix", "expected"),
    [
        ("去了学校", (2, 2, "了", "missing")),
        ("去学", (3, 4, "", "redundant")),
        ("去学效", (3, 4, "效", "character")),
        ("学校去", (1, 4, "学校去", "order")),
        ("去学校，", (4, 4, "，", "punctuation")),
        ("去去学校", (2, 2, "去", "missing")),
        ("去学校", (1, 4, None, "")),
        ("去学堂", (3, 4, "堂", "word")),
    ],
)
def test_a_correction_is_only_what_differs(fix, expected):
    assert narrowed("我去学校了", OwnEdit(1, 4, fix, "", ""))[:4] == expected


def test_a_note_is_handed_back_but_is_no_error(teacher):
    teacher.create({"a.txt": "那天下午，我写完了作业，就和弟弟去河边玩。"})
    teacher.think()
    before = teacher.view(1)["draft"]
    view = teacher.save(1, own(0, 4, None, "开头交代了时间", "note"), mark=5)
    assert view["draft"] == before and "noted" in view["parts"]["manuscript"]
    assert re.findall(r"%\"><b>([\d.]+)</b></i>", teacher.get("/pupils/1").text) == ["83", "0"]


def test_the_files_have_her_edits_and_no_mark_that_she_did_not_give(teacher, roster):
    teacher.create(
        {"02李思远.txt": TEXT, "01王子涵.txt": TEXT + "好。", "无名.txt": TEXT + "完。"}, roster=roster
    )
    assert "being checked" in teacher.get("/assignments/1/hand-back.zip", 400).text
    teacher.think()
    ((finding,),) = teacher.sql("SELECT id FROM finding WHERE suggested = '已' AND essay = 1")
    teacher.save(1, own(0, 1, "这", "近指") | {f"decision/{finding}": "rejected"}, mark=4, comment="=1+1")
    with zipfile.ZipFile(io.BytesIO(teacher.get("/assignments/1/hand-back.zip").data)) as archive:
        assert archive.namelist()[:3] == ["01 王子涵.docx", "02 李思远.docx", "无名.docx"]
        notes = [note.text for note in docx.Document(archive.open("02 李思远.docx")).comments]
    assert len(notes) == 2 and "近指" in notes[0] and "应" in notes[1]
    sheet = openpyxl.load_workbook(io.BytesIO(teacher.get("/assignments/1/marks.xlsx").data)).active
    rows = list(sheet.values)
    assert [row[:4] for row in (*rows[1:4], rows[-1])] == [
        ("01", "王子涵", None, "Not marked"),
        ("02", "李思远", 4, None),
        ("03", "张雨桐", None, "Not handed in"),
        (None, "无名.txt", None, "Not marked"),
    ]
    assert (sheet["G3"].value, sheet["G3"].data_type) == ("=1+1", "s")


def test_the_term_adds_up_marks_as_shares_and_only_the_errors_that_stand(teacher):
    for number, (high, mark) in enumerate([(6, 3), (100, 80)], 1):
        teacher.create({"01王子涵.txt": TEXT, "02李思远.txt": TEXT}, high=high, title=f"第{number}次")
        teacher.think(number)
        teacher.save(2 * number - 1, mark=mark)
    teacher.save(3, own(0, 1, "这") | own(TEXT.index("以"), TEXT.index("写"), "早"))
    for path in ("/pupils/1", "/classes/1"):
        dots = re.findall(r"%\"><b>([\d.]+)</b></i>", teacher.get(path).text)
        assert dots == ["50", "80", f"{2000 / len(TEXT):.1f}", f"{3000 / len(TEXT):.1f}"]
