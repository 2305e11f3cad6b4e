"""Classes, rosters, and essays that come twice or late."""

import urllib.request

TEXT = "那天下午，我写完了作业，就和弟弟去河边玩。"
WHOSE = "SELECT pupil.number, pupil.name FROM essay LEFT JOIN pupil ON pupil.id = pupil ORDER BY essay.id"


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
    assert teacher.sql("SELECT name, status FROM pupil ORDER BY place") == [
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
