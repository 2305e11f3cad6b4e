"""What the machine learns from, and what it says."""

import pytest

from clsi.essays.marker import FEWEST_ESSAYS
from clsi.evaluation.track_record import is_far_apart, track_record
from clsi.model.suggesting import Lesson, scale_for
from clsi.scales.results import Estimate
from clsi.scales.scale import Scale
from clsi.web.marking import learning
from clsi.web.marking.standing import FEWEST_MARKS


@pytest.fixture
def scores(teacher, marked):
    """A class of fifteen is in the book, and its first ten are marked."""
    texts, scores = (column[::3][:15] for column in marked)
    teacher.create({f"{number}.txt": text for number, text in enumerate(texts, 1)})
    for essay in range(1, 11):
        teacher.save(essay, mark=scores[essay - 1])
    return scores


def test_nothing_is_suggested_before_ten_marks_but_a_copy_is_flagged(teacher, marked):
    texts = [*marked[0][::4][:11], marked[0][0]]
    teacher.create({f"{number}.txt": text for number, text in enumerate(texts, 1)})
    teacher.think()
    order = [essay for (essay,) in teacher.sql("SELECT id FROM essay ORDER BY rank")]
    assert order != sorted(order) and order[-1] in (1, 12)
    assert teacher.get("/assignments/1/start", 302).location.endswith(f"/essays/{order[0]}")
    for essay in range(1, FEWEST_ESSAYS):
        teacher.save(essay, mark=essay % 6)
    teacher.think()
    view = teacher.view(12)
    assert (view["suggestion"], FEWEST_MARKS) == (None, FEWEST_ESSAYS)
    assert "Mark 1 more" in view["parts"]["suggestion"] and "⚑" in view["parts"]["alerts"]
    assert "no model yet" in teacher.get("/assignments/1/clsi.model", 400).text


def test_a_suggestion_that_is_taken_teaches_nothing_and_is_no_part_of_the_record(teacher, scores):
    teacher.think()
    before = teacher.sql("SELECT * FROM suggestion")
    assert teacher.sql("SELECT count(mark) FROM marking") == [(10,)]
    teacher.save(11, mark=teacher.view(11)["suggestion"], taken=True)
    with teacher.book.writing() as db:
        db.execute("DELETE FROM fit")
    teacher.think()
    assert teacher.sql("SELECT * FROM suggestion") == before
    page = teacher.get("/assignments/1").text
    assert "no track record" in page
    assert "guessing the average" in page.lower()
    teacher.save(11, mark=6, taken=False)
    teacher.think()
    assert teacher.sql("SELECT own_marks FROM fit") == [(11,)]


def test_the_record_has_only_what_was_suggested_before_the_mark(teacher, scores):
    teacher.think()
    foreseen = teacher.view(12)["suggestion"]
    teacher.save(1, mark=None)
    teacher.save(1, mark=scores[0])  # the model has known this one's mark
    teacher.save(12, mark=0)
    teacher.think()
    teacher.save(12, mark=None)
    teacher.save(12, mark=0)
    assert teacher.sql("SELECT essay, foreseen, average FROM marking WHERE foreseen NOT NULL") == [
        (12, foreseen, sum(scores[:10]) / 10)
    ]
    assert f"off by {foreseen:.1f}" in teacher.get("/assignments/1").text


def test_a_slip_of_the_finger_is_pointed_out(teacher, marked):
    texts, scores = (column[::2] for column in marked)
    teacher.create({f"{number}.txt": text for number, text in enumerate(texts, 1)}, high="100")
    for essay, score in enumerate(scores, 1):
        teacher.save(essay, mark=8 if essay == 3 else 70 + 3 * score)
    teacher.think()
    assert "You gave 8;" in teacher.view(3)["parts"]["alerts"]
    assert "You gave 8;" in teacher.get("/assignments/1").text


def test_earlier_marks_join_the_fit_on_the_new_scale(teacher, scores, marked):
    teacher.create({"a.txt": marked[0][1], "b.txt": marked[0][-1]}, title="我的老师", low="100", high="160")
    teacher.think(2)
    assert teacher.sql("SELECT own_marks, other_marks FROM fit") == [(0, 10)]
    assert teacher.sql("SELECT average FROM fit") == [(pytest.approx(100 + sum(scores[:10])),)]
    assert all(100 < teacher.view(essay)["suggestion"] <= 160 for essay in (16, 17))
    teacher.create({"c.txt": marked[0][2]}, writers="learner")
    teacher.think(3)
    assert teacher.view(18)["suggestion"] is None


def test_a_fit_that_began_before_a_deletion_is_thrown_away(teacher, scores, monkeypatch):
    def fit_and_delete(*arguments, fit=learning.fit_on):
        teacher.post("/pupils/1/delete")
        return fit(*arguments)

    monkeypatch.setattr(learning, "fit_on", fit_and_delete)
    teacher.think()
    assert teacher.sql("SELECT * FROM suggestion") == []


@pytest.mark.parametrize("texts", [[""], ["My holiday was fine.", " "], ["好。"] * 12])
def test_essays_that_teach_nothing_can_still_be_marked(teacher, sheet, texts):
    teacher.create({"class.csv": sheet(["学号", "作文"], enumerate(texts, 1))})
    for essay in range(1, len(texts) + 1):
        teacher.save(essay, mark=essay % 3 / 2)
    teacher.think()
    assert teacher.view(1)["suggestion"] is None
    for path in ("/assignments/1", "/assignments/1/marks.xlsx", "/classes/1", "/pupils/1"):
        teacher.get(path)


def test_scales_and_distances():
    assert Lesson("", "", "", 45, 0, 60).mark_on(Scale(0, 100, 1)) == 75
    assert [scale_for(0, 60, [Lesson("", "", "", 4.5, 0, high)]).step for high in (6, 60)] == [1, 0.5]
    scale = Scale(0, 100, 1)
    assert track_record([(80, 70, 60), (50, 62, 60)], scale) == (2, 11, 15, 1)
    assert track_record([(80, 70, 79)] * 5, scale).is_poor
    narrow, wide = Estimate(70, 70, 65, 75), Estimate(70, 70, 0, 100)
    assert [is_far_apart(mark, narrow, scale) for mark in (80, 81)] == [False, True]
    assert [is_far_apart(mark, wide, scale) for mark in (90, 91)] == [False, True]
