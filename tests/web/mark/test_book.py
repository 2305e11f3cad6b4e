"""The file. tests/fixtures/format-1.book was written by the first version, and is never made again."""

import hashlib
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from clsi import ClsiError
from clsi.messages import Message
from clsi.web.book import file
from clsi.web.book.backups import restore
from clsi.web.book.file import Book
from clsi.web.book.texts import read_message, stored_message

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1.book"
SCHEMA = "SELECT sql FROM sqlite_master ORDER BY name"
WHOLE = [
    "SELECT id, class, number, name, status, place FROM pupil",
    "SELECT id, class, title, day, low, high, writers FROM assignment",
    "SELECT id, assignment, pupil, rank, source, problem, text FROM essay",
    "SELECT essay, mark, taken, foreseen, average, comment FROM marking ORDER BY essay",
    "SELECT id, essay, start, stop, type, decision, suggested, message FROM finding",
    "SELECT essay, start, stop, suggested, type, note FROM correction ORDER BY essay, start",
]


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(FIXTURE, tmp_path / "old.book"))


def test_format_1_opens_with_all_its_work(old, teacher_of, teacher):
    assert hashlib.sha256(FIXTURE.read_bytes()).hexdigest().startswith("a9342616fe45d116")
    earlier = teacher_of(old)
    assert earlier.sql(SCHEMA) == teacher.sql(SCHEMA)
    view = earlier.view(2)
    assert (view["label"], view["work"]["comment"]) == ("02 李思远", "注意分段。")
    assert view["work"]["mark"] == {"points": 2.5, "taken": False}
    assert re.findall(r'data-state="(\w+)"', view["parts"]["remarks"]) == [
        "own",
        "accepted",
        "rejected",
        "replaced",
        "open",
    ]
    assert view["work"]["finished"]["findings"] and view["work"]["opened"]
    assert earlier.view(12)["work"]["mark"]["taken"] is True
    with closing(sqlite3.connect(FIXTURE.as_uri() + "?immutable=1", uri=True)) as before:
        for query in WHOLE:
            assert earlier.sql(query.replace("correction", "own_finding")) == before.execute(query).fetchall()
    page = earlier.get("/assignments/1").text
    assert all(words in page for words in ("Could not be read", "Not handed in", "On 1 essay"))
    for path in ("/", "/classes/1", "/pupils/2", "/assignments/1/marks.xlsx", "/assignments/1/hand-back.zip"):
        earlier.get(path)
    earlier.save(13, mark=4)
    earlier.think()
    assert earlier.sql("SELECT own_marks FROM fit") == [(12,)]


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_finished_essay_keeps_the_draft_that_format_1_showed(tmp_path, teacher_of, teacher, is_restored):
    written = FIXTURE.with_name("format-1-drafts.book")
    if is_restored:
        with written.open("rb") as content:
            restore(teacher.book, content, written.name)
    else:
        teacher = teacher_of(Path(shutil.copy(written, tmp_path)))
    shown = json.loads(written.with_suffix(".json").read_text("utf-8"))
    assert {essay: teacher.view(essay)["draft"] for essay in shown} == shown
    assert not teacher.sql("SELECT essay FROM marking WHERE draft IS NULL")


def test_a_migration_keeps_a_copy_and_happens_whole_or_not_at_all(old, tmp_path, monkeypatch):
    before, step = old.read_bytes(), tmp_path / "next.sql"
    monkeypatch.setattr(file, "MIGRATIONS", [*file.MIGRATIONS, step])
    step.write_text("ALTER TABLE pupil ADD seat; DROP TABLE nothing_of_the_kind;", "utf-8")
    with pytest.raises(ClsiError):
        Book.open(old)
    with closing(sqlite3.connect(old)) as db:
        assert "seat" not in str(db.execute(SCHEMA).fetchall())
    step.write_text("ALTER TABLE pupil ADD seat;", "utf-8")
    with Book.open(old).reading() as db:
        assert file.value(db, "PRAGMA user_version") == len(file.MIGRATIONS)
        assert file.value(db, "SELECT count(*) FROM pupil WHERE seat IS NULL") == 16
    assert (tmp_path / "old.book.format-1").read_bytes()[100:] == before[100:]  # past its counters
    monkeypatch.undo()
    with pytest.raises(ClsiError, match="newer clsi"):
        Book.open(old)


def test_another_file_is_refused_and_left_alone(tmp_path, clsi):
    Path("notes.txt").write_text("这不是记分册。" * 50, "utf-8")
    with closing(sqlite3.connect("other.db")) as db:
        db.execute("CREATE TABLE theirs (x)")
    Path("cut.book").write_bytes(FIXTURE.read_bytes()[:6000])
    for name, cause in (("notes.txt", "not a clsi"), ("other.db", "not a clsi"), ("cut.book", "damaged")):
        before = Path(name).read_bytes()
        assert cause in clsi("mark", "--book", name, "--no-browser", status=1).stderr
        assert Path(name).read_bytes() == before


def test_a_full_disk_is_told_and_changes_nothing(old):
    book = Book.open(old)
    before = old.read_bytes()
    with pytest.raises(file.BookFailure, match="is full"), book.writing() as db:
        db.execute("PRAGMA max_page_count = 1")
        db.execute("UPDATE marking SET mark = 0, comment = zeroblob(100000)")
    assert old.read_bytes() == before


def test_what_is_deleted_and_erased_is_nowhere_in_the_file(old, teacher_of):
    earlier, traces = teacher_of(old), [words.encode() for words in ("李思远", "骑滑板车", "注意分段")]
    assert all(trace in old.read_bytes() for trace in traces)
    earlier.post("/pupils/2/delete")
    earlier.post("/changes/erase")
    assert not any(trace in old.read_bytes() for trace in traces)
    earlier.post("/assignments/1/delete")
    earlier.post("/changes/erase")
    assert "风筝".encode() not in old.read_bytes() and "一件难忘的事".encode() not in old.read_bytes()


def test_a_message_outlives_its_catalogue_entry():
    stored = stored_message(Message("common.essays", count=3))
    assert read_message(stored).key == "common.essays"
    for key in ("common.none", "common.withdrawn", "withdrawn.essays"):
        assert read_message(stored.replace("common.essays", key)).to("zh") == "3 篇"
