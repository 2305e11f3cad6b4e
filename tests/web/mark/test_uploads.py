"""Reading uploads in a child process."""

import multiprocessing
from pathlib import Path

import pytest

from clsi.web.book.file import Gone
from clsi.web.marking import uploads
from clsi.web.marking.reading import File
from clsi.web.marking.uploads import Upload, Uploads

READER = """
import os, time
from clsi.web.marking.reading import read_files

def read(files, tell):
    def told(step):
        tell(step)
        if step.file is not None and files[step.file].content == b"die":
            os._exit(3)
        if step.file is not None and files[step.file].content == b"hang":
            time.sleep(600)

    return read_files(files, told)
"""


@pytest.fixture
def frail(tmp_path, monkeypatch):
    """Uploads whose reader dies or hangs on a file that says so, as a library may on a damaged one."""
    (tmp_path / "frail_reader.py").write_text(READER, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    return Uploads(__import__("frail_reader").read)


def test_a_file_that_kills_the_reader_costs_only_itself(frail):
    files = [
        File("甲.txt", "那天下午。".encode()),
        File("乙.pdf", b"die"),
        File("丙.txt", "那天早上。".encode()),
    ]
    frail.read(upload := Upload(), files)
    assert [(one.text, bool(one.problem)) for one in upload.delivery.essays] == [
        ("那天下午。", False),
        ("", True),
        ("那天早上。", False),
    ]
    assert multiprocessing.active_children() == []


def test_a_roster_that_hangs_the_reader_is_refused(frail, monkeypatch):
    monkeypatch.setattr(uploads, "PATIENCE", 1)
    frail.read(upload := Upload(), [File("名单.xlsx", b"hang", is_roster=True)])
    assert "名单.xlsx could not be read" in upload.failure


def test_an_upload_that_she_cancels_stops(frail):
    name = frail.add(upload := Upload(), [File("甲.pdf", b"hang")])
    frail.drop(name)
    assert upload.is_read.wait(60) and multiprocessing.active_children() == []
    with pytest.raises(Gone):
        frail.get(name)


def test_two_uploads_of_pdfs_at_once_are_both_read():
    pdf = Path(__file__).with_name("plain.pdf").read_bytes()
    waiting, both = Uploads(), [Upload(), Upload()]
    for upload in both:
        waiting.add(upload, [File(f"{number}.pdf", pdf) for number in range(20)])
    for upload in both:
        assert upload.is_read.wait(120) and [bool(one.text) for one in upload.delivery.essays] == [True] * 20
