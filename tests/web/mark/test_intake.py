"""Classes, rosters, and essays that come twice or late."""

import urllib.request

import pytest

from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.web.marking.named_files import take_named
from clsi.web.marking.reading import Delivery

TEXT = "那天下午，我写完了作业，就和弟弟去河边玩。"
WHOSE = "SELECT pupil.number, pupil.name FROM essay LEFT JOIN pupil ON pupil.id = pupil ORDER BY essay.id"


def test_the_class_is_asked_for_and_two_with_the_same_numbers_stay_apart(teacher, roster, sheet):
    other = sheet(["学号", "姓名"], [["01", "林小满"], ["02", "何清"]])
    teacher.create({"01.txt": TEXT}, roster=roster)
    teacher.create({"01.txt": TEXT + "甲"}, roster=other, **{"class": "七（2）班"})
    upload = teacher.upload("/assignments", {"02.txt": TEXT + "乙"}, high="6")
    assert "Which class" in teacher.post(upload, 400)["error"]
    teacher.post(f"{upload}/class", **{"class": "七（2）班"})
    teacher.accept(upload)
    teacher.post(upload, 404)  # a second click
    assert teacher.sql("SELECT class FROM assignment") == [(1,), (2,), (2,)]
    assert teacher.sql(WHOSE) == [("01", "王子涵"), ("01", "林小满"), ("02", "何清")]
    assert "Nobody on this roster" in teacher.get(teacher.upload("/assignments/1/files", roster=other)).text


def test_the_command_asks_too_unless_it_is_told_or_the_roster_is_a_classs_own(teacher):
    def run(text, roster=(), class_name=None):
        delivery = Delivery([Essay("01.txt", text)], [Pupil("01", name) for name in roster])
        return take_named(teacher.site, delivery, teacher.site.defaults, class_name)

    assert run("第一周", ["王子涵"]) == run("第一周") == "assignments/1"
    assert run("第二周", ["王子涵"]) == "assignments/2"
    assert run("第三周").startswith("uploads/") and run("第三周", ["何清"]).startswith("uploads/")
    assert run("第三周", ["何清"], "七（2）班") == "assignments/3"
    assert run("第四周", ["林晚"], "七（2）班").startswith("uploads/")
    assert teacher.sql("SELECT count(DISTINCT class), count(*) FROM assignment") == [(2, 3)]


def test_a_roster_is_shown_first_and_she_pairs_the_rest(teacher, roster, sheet):
    teacher.create({"01.txt": TEXT}, roster=roster)
    new = sheet(["学号", "姓名"], [["01", "何清"], ["07", "王子涵"]])
    files = {"无名.txt": TEXT + "甲", "王子涵.txt": TEXT + "乙", "通知.txt": "明天放假。"}
    upload = teacher.upload("/assignments", files, high="6", roster=new, **{"class": "七（1）班"})
    page = teacher.get(upload).text
    assert all(words in page for words in ("class (1): 01 何清", "stay (15)", "01 王子涵 becomes 07 王子涵"))
    assert teacher.sql(WHOSE) == [("01", "王子涵")]
    teacher.accept(upload, **{"pupil-0": '["01", "何清"]', "pupil-2": "-"})
    assert teacher.sql(WHOSE) == [("07", "王子涵"), ("01", "何清"), ("07", "王子涵")]


def test_a_pupil_who_joins_later_was_not_absent_before(teacher, sheet):
    rows = [["01", "王子涵"], ["02", "李思远"], ["03", "何清"]]
    teacher.create({"01.txt": TEXT}, roster=sheet(["学号", "姓名"], rows[:2]))
    teacher.create({"01.txt": TEXT + "甲"}, roster=sheet(["学号", "姓名"], rows[::2]))
    teacher.add(roster=sheet(["学号", "姓名"], rows[::2]))
    assert "Not handed in (1): 02 李思远" in teacher.get("/assignments/1").text
    assert "Not handed in (1): 03 何清" in teacher.get("/assignments/2").text


@pytest.mark.parametrize("again", ["王子涵.txt", "王子涵(1).txt", "01.txt", "作文/王子涵 - 副本.txt"])
def test_the_same_essay_again_is_not_added_but_a_classmates_copy_is(teacher, roster, again):
    teacher.create({"王子涵.txt": TEXT}, roster=roster)
    teacher.save(1, mark=5)
    upload = teacher.upload("/assignments", {again: f"  {TEXT}\n", "李思远.txt": TEXT}, high="6")
    assert "Add to 七（1）班" in teacher.get(upload).text
    teacher.post(f"{upload}/class", assignment=1)
    teacher.accept(upload)
    assert teacher.sql("SELECT assignment, mark FROM marking ORDER BY essay") == [(1, 5), (1, None)]
    assert teacher.sql(WHOSE) == [("01", "王子涵"), ("02", "李思远")]


def test_a_sheet_with_no_names_adds_only_its_new_rows_however_it_is_sorted(teacher, sheet):
    teacher.create({"a.csv": sheet(["作文"], [[TEXT], [TEXT], [TEXT + "甲"]])})
    teacher.add({"a.csv": sheet(["作文"], [[TEXT + "甲"], [TEXT + "乙"], [TEXT], [TEXT]])})
    assert teacher.sql("SELECT count(*) FROM essay") == [(4,)]


def test_a_damaged_file_gives_way_to_a_sound_one(teacher, roster, word):
    teacher.create({"01.docx": b"PK\x03\x04", "02.docx": b"PK\x03\x04"}, roster=roster)
    teacher.add({"01.docx": word(TEXT), "02.docx": b"PK\x03\x04"})
    assert teacher.sql("SELECT pupil, text FROM essay ORDER BY pupil") == [(1, TEXT), (2, "")]
    teacher.post("/essays/2/replacement", text=TEXT + "甲")
    assert teacher.sql("SELECT pupil, text FROM essay ORDER BY pupil") == [(1, TEXT), (2, TEXT + "甲")]


def test_an_archive_gives_way_to_what_she_unpacked(teacher, roster, word):
    teacher.create({"王子涵.rar": b"Rar!\x1a\x07\x00", "02.txt": TEXT + "甲"}, roster=roster)
    upload = teacher.upload("/assignments/1/files", {"01 我的作文.docx": word(TEXT)})
    assert 'class="warn"' not in teacher.get(upload).text
    teacher.accept(upload)
    assert teacher.sql("SELECT pupil, text FROM essay ORDER BY pupil") == [(1, TEXT), (2, TEXT + "甲")]


def test_a_roster_that_comes_later_claims_the_essays(teacher, roster, names):
    teacher.create({"王子涵的作文.txt": TEXT, "陌生人.txt": TEXT})
    teacher.add(roster=roster)
    assert teacher.sql(WHOSE) == [("01", "王子涵"), ("", "陌生人")]
    assert "Matches nobody" in teacher.get("/assignments/1").text
    teacher.post("/essays/2/pupil", 409, was=0, number="17", name="新同学")
    teacher.post("/essays/2/pupil", was=2, number="17", name="新同学", sure=1)
    assert "Matches nobody" not in teacher.get("/assignments/1").text
    assert teacher.sql("SELECT name FROM pupil ORDER BY place") == [(name,) for name in [*names, "新同学"]]


def test_without_a_roster_essays_can_still_be_brought_together(teacher):
    teacher.create({"王子涵.txt": TEXT, "草稿.txt": TEXT, "新建.txt": TEXT})
    teacher.post("/essays/2/pupil", was=2, pupil=1)
    teacher.post("/essays/3/pupil", was=3, name="何清", sure=1)
    assert teacher.sql(WHOSE) == [("", "王子涵"), ("", "王子涵"), ("", "何清")]
    assert teacher.get("/assignments/1").text.count("has more than one essay") == 2


def test_a_new_roster_keeps_the_essays_of_those_renumbered_or_gone(teacher, roster, sheet):
    teacher.create({"01.txt": TEXT, "02.txt": TEXT}, roster=roster)
    teacher.add(roster=sheet(["学号", "姓名"], [["01", "何清"], ["07", "王子涵"]]))
    assert teacher.sql(WHOSE) == [("07", "王子涵"), ("02", "李思远")]
    assert teacher.sql("SELECT name, status FROM pupil WHERE id = 2 OR place ORDER BY place") == [
        ("李思远", "former"),
        ("何清", "listed"),
        ("王子涵", "listed"),
    ]


def test_a_second_essay_is_pointed_out_and_the_same_one_is_not_added(teacher, roster):
    teacher.create({"01.txt": TEXT}, roster=roster)
    teacher.add({"01.txt": TEXT.encode(), "王子涵.txt": "重写了。".encode()})
    page = teacher.get("/assignments/1").text
    assert "1 essay was here already" in page and page.count("has more than one essay") == 2
    teacher.post("/essays/1/delete")
    assert "more than one" not in teacher.get("/assignments/1").text


def test_a_sheets_marks_are_hers_if_they_are_in_range(teacher, sheet):
    rows = [["甲", TEXT, "5"], ["乙", TEXT, ""], ["丙", TEXT, "55"]]
    teacher.create({"作文.csv": sheet(["姓名", "作文", "分数"], rows)})
    assert teacher.sql("SELECT mark FROM marking ORDER BY essay") == [(5,), (None,), (None,)]
    assert "left out: 丙" in teacher.get("/assignments/1").text


def test_she_is_told_that_a_rosters_marks_are_not_taken(teacher, sheet):
    for mark in ("5", ""):
        roster = sheet(["学号", "姓名", "分数"], [["01", "王子涵", mark]])
        upload = teacher.upload("/assignments", {"01.txt": TEXT}, high="6", roster=roster, **{"class": "甲"})
        assert ("Only the numbers and names" in teacher.get(upload).text) == bool(mark)


def test_a_roster_may_be_dropped_among_the_essays(teacher, roster):
    teacher.create({"名单.csv": roster, "02.txt": TEXT})
    assert teacher.sql(WHOSE) == [("02", "李思远")]


def test_the_same_command_again_undoes_nothing(launch, examples, teacher, tmp_path, sheet):
    (tmp_path / "名单.csv").write_bytes(sheet(["学号"], [[number] for number in range(101, 109)]))
    for more in ([], ["--range", 0, 6]):
        server = launch(examples / "class.csv", "--roster", "名单.csv", *more)
        with urllib.request.urlopen(server.address) as page:
            assert ("请先填写这次作业的满分" in page.read().decode()) == (not more)
        server.terminate()
        assert server.wait(60) == 0
        if not more:
            teacher.post("/pupils/3/delete")
    assert teacher.sql("SELECT title, high FROM assignment") == [("一件难忘的事", 6)]
    assert len(teacher.sql(WHOSE)) == len(teacher.sql("SELECT id FROM pupil")) == 7
    assert "Warning" not in (tmp_path / "stderr.txt").read_text("utf-8")


def test_a_class_is_not_called_a_roster():
    files = ["初二3班学生名单", "中三甲_名單", "7B roster", "七（1）班", "名单"]
    assert [Delivery([], [], name).class_name for name in files] == [
        "初二3班",
        "中三甲",
        "7B",
        "七（1）班",
        "",
    ]
