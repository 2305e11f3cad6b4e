"""Handwritten essays in the markbook: putting their text right, and rearranging their pages."""

import io
import zipfile

import pypdfium2
import pytest
from drawn_pages import FONT, saved, squared, write

from clsi.files.pictures.records import Query, Transcription
from clsi.messages import Message
from clsi.web.book.rereading import following

pytestmark = pytest.mark.skipif(not FONT.exists(), reason="fonts-lxgw-wenkai is not installed")

FIRST = "写作业\n那天下午，我以经写完了作业，就去找同学打球，我们一直玩到了"
SECOND = "天黑。老师说，我们因该早点回家。"


@pytest.fixture(scope="module")
def pictures():
    pages = {"王子涵-1.jpg": FIRST, "王子涵-2.jpg": f"\n+{SECOND}", "李思远.jpg": "春天\n公园里的花都开了。"}
    return {name: saved(squared(text, rows=4)) for name, text in pages.items()}


@pytest.fixture
def essay(teacher, pictures, roster):
    teacher.create(pictures, roster=roster)
    teacher.think()
    return teacher.view(1)


def corrected(teacher, essay_id):
    """The words that each correction is on."""
    query = (
        "SELECT substr(text, start + 1, stop - start) FROM essay JOIN {} ON essay = essay.id"
        " WHERE essay.id = ? AND role = 'correction' ORDER BY start"
    )
    return [
        words
        for table in ("finding", "own_finding")
        for (words,) in teacher.sql(query.format(table), essay_id)
    ]


def field_of(view, character):
    return next(f"reading/{key}" for key, read, *_ in view["spots"] if read == character)


def test_an_essay_is_its_pages(teacher, essay, pictures):
    assert (essay["label"], essay["text"]) == ("01 王子涵", FIRST + SECOND)
    assert essay["parts"]["own-pages"].count("<image") == 2 and "1已" in essay["parts"]["own-pages"]
    assert teacher.get("/pages/1.jpg").mimetype == "image/jpeg"
    with zipfile.ZipFile(io.BytesIO(teacher.get("/assignments/1/hand-back.zip").data)) as archive:
        assert len(pypdfium2.PdfDocument(archive.read("01 王子涵.pdf"))) >= 1
    teacher.add(pictures)
    assert teacher.sql("SELECT count(*) FROM page") == [(3,)]


def test_findings_follow_her_readings(teacher, essay):
    start = essay["text"].index("打球")
    own = {"role": "correction", "start": start, "end": start + 2, "found": "打球", "suggested": "下棋"}
    teacher.send(1, {"own/a": own})
    assert corrected(teacher, 1) == ["以", "因", "打球"]
    teacher.send(1, {field_of(essay, "以"): "已", field_of(essay, "那"): "就在那"})
    assert corrected(teacher, 1) == ["因", "打球"]
    teacher.think()
    assert corrected(teacher, 1) == ["因", "打球"]
    assert teacher.view(1)["text"] == (FIRST + SECOND).replace("以", "已").replace("那", "就在那")
    teacher.send(1, {field_of(essay, "以"): None, field_of(essay, "那"): None})
    teacher.think()
    assert corrected(teacher, 1) == ["以", "因", "打球"] and teacher.view(1)["text"] == essay["text"]


def test_a_reading_of_another_essays_page_is_refused(teacher, essay):
    assert "refusal" in teacher.send(2, {field_of(essay, "以"): "已"})


def test_pages_are_turned_and_reordered(teacher, essay):
    teacher.post("/pages/2", was="1 2", shift="-1")
    assert teacher.view(1)["text"] == f"{SECOND}\n{FIRST}" and corrected(teacher, 1) == ["因", "以"]
    teacher.post("/pages/2", 409, was="1 2", shift="-1")
    teacher.post("/pages/2", was="2 1", shift="1")
    teacher.post("/pages/1", was="1 2", turn="1")
    *_, left, top, right, bottom = essay["spots"][0]
    assert teacher.view(1)["spots"][0][-4:] == pytest.approx([top, 1 - right, bottom, 1 - left])
    assert teacher.view(1)["text"] == essay["text"]


def test_a_page_takes_its_findings_to_another_essay(teacher, essay):
    teacher.post("/pages/2/owner", was="1 2", to="essay 2")
    assert (teacher.view(1)["text"], corrected(teacher, 1), corrected(teacher, 2)) == (FIRST, ["以"], ["因"])
    teacher.post("/pages/2/owner", was="3 2", to="pupil 3")
    assert (teacher.view(3)["label"], teacher.view(3)["text"]) == ("03 张雨桐", SECOND)
    teacher.save(3, mark=4)
    assert teacher.post("/pages/2/owner", 400, was="2", to="essay 1")["question"]
    teacher.post("/pages/2/owner", was="2", to="essay 1", sure="yes")
    assert teacher.view(1)["text"] == essay["text"] and teacher.sql("SELECT id FROM essay") == [(1,), (2,)]


def test_a_move_is_undone_with_what_was_found_and_decided_since(teacher, essay):
    teacher.save(2, mark=4)
    teacher.post("/pages/3/owner", was="3", to="essay 1", sure="yes")
    teacher.post("/pages/2/owner", was="1 2 3", to="nobody")
    teacher.think()
    teacher.undo()
    teacher.think()
    start = teacher.view(1)["text"].index("公园")
    own = {"role": "correction", "start": start, "end": start + 2, "found": "公园", "suggested": "院子"}
    teacher.send(1, {"own/a": own})
    teacher.undo()
    teacher.think()
    assert (teacher.view(1)["text"], corrected(teacher, 1)) == (essay["text"], ["以", "因"])
    assert (teacher.view(2)["text"], corrected(teacher, 2)) == ("春天\n公园里的花都开了。", ["公园"])
    assert teacher.sql("SELECT essay, mark FROM marking") == [(1, None), (2, 4)]


def test_a_page_that_read_poorly_is_read_again_when_it_is_turned(teacher, essay):
    teacher.post("/pages/2", was="1 2", turn="1")
    with teacher.book.writing() as db:
        nothing = Transcription((), queries=(Query("unread", "王子涵-2.jpg"),)).to_json()
        with following(db, 1):
            db.execute("UPDATE page SET text = '', transcription = ? WHERE id = 2", [nothing])
    teacher.post("/pages/2", was="1 2", turn="-1")
    teacher.think()
    assert (teacher.view(1)["text"], corrected(teacher, 1)) == (essay["text"], ["以", "因"])
    teacher.undo()
    assert (teacher.view(1)["text"], corrected(teacher, 1)) == (FIRST, ["以"])


def test_a_query_that_she_has_seen_no_longer_holds_an_essay_back(teacher, pictures):
    teacher.create({"王子涵-1.jpg": pictures["王子涵-1.jpg"], "王子涵-2.jpg": pictures["李思远.jpg"]})
    for dismissed, is_flagged in ((None, True), (["pages_in_doubt"], False), (None, True)):
        teacher.send(1, {"dismissed": dismissed})
        teacher.think()
        assert ("pages_in_doubt" in teacher.sql("SELECT flags FROM suggestion")[0][0]) == is_flagged


def test_an_illegible_essay_is_not_said_to_be_free_of_errors(teacher, pictures):
    teacher.create({"李思远.jpg": pictures["李思远.jpg"]})
    teacher.think()
    said = str(Message("marking.nothing_found"))
    assert said in str(teacher.view(1))
    with teacher.book.writing() as db, following(db, 1):
        read = Transcription.from_json(db.execute("SELECT transcription FROM page").fetchone()[0])
        unsure = tuple(one and one._replace(unsure=True) for one in read.characters)
        db.execute("UPDATE page SET transcription = ?", [Transcription(unsure).to_json()])
    teacher.think()
    assert said not in str(teacher.view(1))


def test_her_correction_is_not_offered_where_it_may_be_a_misreading(teacher):
    sheet = squared("写作业\n那天下午，我们去打球，后来又去了一次。", rows=4, gap=30)
    write(sheet, (100 + 4 * 60 - 5, 325), "打球", 26, anchor="lm")  # between the rows, and so unsure
    teacher.create({"王子涵.jpg": saved(sheet), "李思远.txt": "昨天下午，我和同学一起去打球了。"})
    teacher.think()
    assert teacher.view(1)["text"].count("打球") == 2
    own = {"role": "correction", "start": 12, "end": 14, "found": "打球", "suggested": "下棋"}
    teacher.send(2, {"own/a": own})
    assert corrected(teacher, 1) == ["打球"]


def test_a_stack_is_split_on_upload_and_a_deletion_is_undone(teacher):
    first, *others = (squared(f"{title}\n公园里的花都开了。", rows=4) for title in ("春天", "夏天"))
    teacher.create({"scan.pdf": saved(first, "PDF", save_all=True, append_images=others)}, pages="1")
    assert teacher.sql("SELECT source FROM essay") == [("scan.pdf#1",), ("scan.pdf#2",)]
    picture = teacher.get("/pages/2.jpg").data
    teacher.post("/essays/2/delete")
    teacher.get("/pages/2.jpg", 404)
    teacher.undo()
    assert teacher.get("/pages/2.jpg").data == picture
