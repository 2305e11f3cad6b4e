"""Backups, restoring one, and moving the book."""

import io
import shutil
import stat
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from clsi.web.book import backups
from clsi.web.book.file import Book, value

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1.book"
MARKS = "SELECT mark FROM marking"


def mark_in(path):
    with Book(path).reading() as db:
        return value(db, MARKS)


@pytest.fixture
def marked_once(teacher):
    teacher.create({"a.txt": "那天下午，我写完了作业。"}, high="60")
    teacher.save(1, mark=1)
    shutil.rmtree(backups.folder_of(teacher.book))  # which has the first day's


def test_each_day_with_a_change_is_kept_and_idle_days_push_out_none(teacher, marked_once):
    for day in range(1, 40):
        backups.back_up_daily(teacher.book, date(2020, 1, 1) + timedelta(day))
        if day <= 12:
            teacher.save(1, mark=day + 1)
    kept = sorted(one.path for one in backups.backups(teacher.book))
    assert list(map(mark_in, kept)) == list(range(4, 14))
    assert sys.platform == "win32" or {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o600}


def test_the_days_first_change_is_preceded_by_a_backup_and_not_barred_by_its_failure(teacher, marked_once):
    backups.folder_of(teacher.book).touch()
    teacher.site.backed_up = None
    teacher.save(1, mark=2)
    assert "backup could not be made" in teacher.get("/").text
    backups.folder_of(teacher.book).unlink()
    teacher.site.backed_up = None
    teacher.save(1, mark=3)
    assert [mark_in(one.path) for one in backups.backups(teacher.book)] == [2]


def test_a_restore_keeps_the_book_that_it_replaces_and_shuts_out_its_pages(teacher, marked_once):
    backups.back_up_daily(teacher.book, date(2020, 1, 1))
    teacher.save(1, mark=2)
    old = teacher.site.letterbox
    teacher.post("/backups/restore", name="2020-01-01.book")
    assert teacher.sql(MARKS) == [(1,)]
    assert teacher.client.post(f"/{old}/edits", json={"edits": []}).status_code == 403
    assert teacher.client.post("/key/essays/1/delete", headers={"Clsi-Book": old}).status_code == 409
    (replaced,) = (one for one in backups.backups(teacher.book) if one.kind == "replaced")
    teacher.post("/backups/restore", name=replaced.path.name)
    assert teacher.sql(MARKS) == [(2,)]
    assert teacher.get("/backups").text.count("before a restore") == 2
    teacher.post("/backups/delete", 404, name="../clsi.book")


def test_a_book_moves_to_another_computer_whatever_its_format(teacher, marked_once, teacher_of, tmp_path):
    (tmp_path / "新电脑").mkdir()
    other = teacher_of(tmp_path / "新电脑" / "clsi.book")
    other.post("/backups/file", book=(io.BytesIO(teacher.get("/backups/copy").data), "a.book"))
    assert other.view(1)["work"] == teacher.view(1)["work"]
    other.post("/backups/file", book=(io.BytesIO(FORMAT_1.read_bytes()), "b.book"))
    assert other.view(2)["work"]["comment"] == "注意分段。"
    assert {path.name for path in other.book.path.parent.iterdir()} == {"clsi.book", "clsi.book.backups"}


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04", FORMAT_1.read_bytes()[:20_000]], ids=len)
def test_a_file_that_is_no_whole_book_replaces_nothing(teacher, marked_once, content):
    refusal = teacher.post("/backups/file", 400, book=(io.BytesIO(content), "作文.zip"))["error"]
    assert "作文.zip is not" in refusal and teacher.sql(MARKS) == [(1,)]


def test_the_first_day_has_a_backup_too(teacher):
    teacher.create({"a.txt": "那天下午，我写完了作业。"})
    teacher.save(1, mark=1)
    assert [one.kind for one in backups.backups(teacher.book)] == ["daily"]
