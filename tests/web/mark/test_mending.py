"""Putting things right, and undoing that."""

import pytest

TEXT = "那天下午，我以经写完了作业，就和弟弟去河边玩。"
HERS = ("class", "pupil", "assignment", "enrolment", "essay", "marking", "finding", "own_finding", "work")


@pytest.fixture
def two_classes(teacher, roster, sheet):
    """Essays 1 and 2 are in the first week of 七（1）班, 3 in its second, and 4 is of 七（2）班."""
    teacher.create({"01.txt": TEXT, "02.txt": TEXT + "好。"}, roster=roster)
    teacher.create({"01.txt": "第二周。"}, title="第二周", high="100")
    other = sheet(["学号", "姓名"], [["01", "何清"], ["02", "张伟"], ["03", "张伟"]])
    teacher.create({"01.txt": "二班的。"}, roster=other, **{"class": "七（2）班"})
    teacher.think()
    note = {"role": "note", "start": 0, "end": 2, "found": "那天", "note": "哪天？"}
    teacher.save(1, {"own/a": note, "decision/1": "rejected"}, mark=5, comment="好")


def contents(teacher):
    return {table: sorted(teacher.sql(f"SELECT * FROM {table}"), key=str) for table in HERS}


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/essays/1/pupil", {"was": 1, "pupil": 3}),
        ("/essays/1/pupil", {"was": 1, "name": "新同学", "sure": 1}),
        ("/essays/1/assignment", {"was": 1, "assignment": 3}),
        ("/essays/1/delete", {}),
        ("/assignments/1", {"version": 0, "title": "新题目", "high": 10}),
        ("/assignments/1/class", {"was": 1, "class": "七（3）班", "sure": 1}),
        ("/assignments/1/enrolment", {"excuse": 5}),
        ("/assignments/1/delete", {}),
        ("/classes/1", {"was": "七（1）班", "class": "八（1）班"}),
        ("/classes/1/pupils", {"name": "新同学"}),
        ("/classes/1/delete", {}),
        ("/pupils/1", {"was": "01 王子涵", "number": "01", "name": "王梓涵"}),
        ("/pupils/1/merge", {"pupil": 3}),
        ("/pupils/1/status", {"was": "listed"}),
        ("/pupils/1/delete", {}),
    ],
)
def test_every_mend_can_be_undone_after_a_restart(teacher, teacher_of, two_classes, path, form):
    before = contents(teacher)
    teacher.post(path, **form)
    assert contents(teacher) != before
    teacher_of(teacher.book.path).undo()
    assert contents(teacher) == before


def test_an_undo_keeps_later_work_or_is_refused(teacher, two_classes):
    teacher.post("/essays/2/assignment", was=1, assignment=2)
    teacher.save(2, mark=80)
    assert "later work" in teacher.undo(400)["error"]  # 80 is no mark out of 6
    teacher.save(2, mark=4)
    teacher.undo()
    assert teacher.sql("SELECT assignment, mark FROM marking WHERE essay = 2") == [(1, 4)]
    teacher.think(3)
    teacher.save(4)
    teacher.undo()  # the upload of 七（2）班, which she has only looked at
    teacher.undo()
    assert "later work" in teacher.undo(400)["error"]
    assert teacher.sql("SELECT id FROM essay") == [(1,), (2,)]


def test_a_typed_name_that_is_not_plainly_one_pupils_gets_a_question(teacher, two_classes):
    def typed(status, **form):
        return teacher.post("/essays/4/pupil", status, was=17, **form)

    assert typed(400, name="何情") == {
        "error": "Nobody in this class is called 何情. Add a new pupil?",
        "question": True,
    }
    assert "02 张伟, 03 张伟" in typed(400, name="张伟")["error"]
    assert "02 张伟, 03 张伟" in typed(400, name="张伟", sure=1)["error"]
    assert "Do you mean 01 何清" in typed(400, number="9", name="何清")["error"]
    typed(400, pupil=18, name="何清")
    typed(400, pupil=1)  # of the other class
    typed(200, number="3", name="张伟")
    assert teacher.sql("SELECT pupil FROM essay WHERE id = 4") == [(19,)]


def test_a_mark_moves_only_where_it_can_stand_and_another_class_is_asked_whose_it_is(teacher, two_classes):
    assert teacher.post("/essays/1/assignment", 400, was=1, assignment=2)["question"]
    teacher.save(3, mark=80)
    assert "not between" in teacher.post("/essays/3/assignment", 400, was=2, assignment=1, sure=1)["error"]
    teacher.post("/essays/1/assignment", was=1, assignment=3)
    assert teacher.sql("SELECT pupil FROM essay WHERE id = 1") == [(None,)]
    assert "Whose is it?" in teacher.get("/assignments/3").text and teacher.view(1)["work"]["comment"] == "好"
