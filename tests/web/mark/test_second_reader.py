"""The reader in the marking pages."""

import io
import runpy
import zipfile
from pathlib import Path

import pytest

from clsi.reader.address import Address
from clsi.web.marking.second_reader import ReaderChoice, SecondReader

TEXT = "昨天下午，我和{}去公园。我们玩了在湖边，一直到天黑才回家。"
POINT = "优点：写了<b>做的事</b>。（见“我们玩了”）"

server = runpy.run_path(str(Path(__file__).parents[2] / "reader" / "conftest.py"))["server"]


@pytest.fixture
def pupils(teacher, server):
    teacher.create({"张伟.txt": TEXT.format("李娜"), "李娜.txt": TEXT.format("妈妈")})
    teacher.think()
    server.sentences = [("我们玩了在湖边，", "我们在湖边玩了，")]
    server.points = {"strength": ("我们玩了", "写了<b>做的事</b>。")}
    yield
    teacher.site.reader.choose(None)


def handed_back(teacher):
    archive = zipfile.ZipFile(io.BytesIO(teacher.get("/assignments/1/hand-back.zip").data))
    words = [zipfile.ZipFile(archive.open(name)) for name in archive.namelist() if name.endswith(".docx")]
    return "".join(
        word.read(name).decode() for word in words for name in word.namelist() if name.endswith(".xml")
    )


def test_nothing_reaches_a_pupil_unless_she_accepts_it(teacher, server, pupils, tmp_path, until):
    teacher.post("/reader", url=server.url)
    until(lambda: teacher.view(1)["content"] and teacher.view(2)["content"])
    assert teacher.view(1)["content"] == POINT
    assert not any(name in str(server.asked) for name in ("张伟", "李娜"))
    teacher.save(1, mark=4)
    assert not any(words in handed_back(teacher) for words in ("在湖边玩了", "做的事"))
    ((key,),) = teacher.sql("SELECT id FROM finding WHERE essay = 1 AND source = 'reader'")
    teacher.save(1, {f"decision/{key}": "accepted"})
    assert "在湖边玩了" in handed_back(teacher)
    assert not (tmp_path / "reader").exists()  # deleting an essay from the book leaves no copy

    asked, teacher.site.reader = len(server.asked), SecondReader(teacher.book)  # as after a restart
    assert teacher.site.reader.choice.address.url == f"{server.url}/v1"
    assert (teacher.view(2)["parts"]["reader"].strip(), len(server.asked)) == ("", asked)


def test_she_marks_while_the_reader_hangs_and_a_fault_can_be_tried_again(teacher, server, pupils, until):
    server.fault = lambda body: server.released.wait(60) and (500, "{}")
    teacher.post("/reader", url=server.url)
    assert "has read 0 of 2" in teacher.get("/assignments/1").text
    until(lambda: server.asked)
    assert teacher.save(1, mark=4)["work"]["mark"]["points"] == 4
    server.released.set()
    until(lambda: "missing for 2 essays: the server&#39;s error 500" in teacher.view(2)["parts"]["reader"])
    server.fault = lambda body: None
    teacher.post("/reader/retry")
    assert until(lambda: teacher.view(2)["content"]) == POINT


def test_ratings_enter_the_suggestions_only_where_her_own_marks_show_a_gain(teacher, server, marked, until):
    texts = marked[0][:41]
    marks = [1 + n * 3 % 5 for n in range(41)]  # which only the reader can tell
    teacher.create({f"{n}.txt": text for n, text in enumerate(texts, 1)})
    teacher.think()
    ids = dict(teacher.sql("SELECT text, id FROM essay"))
    for text, mark in zip(texts[:40], marks, strict=False):
        teacher.save(ids[text], mark=mark)
    known = {"".join(text.split())[-12:]: mark for text, mark in zip(texts, marks, strict=True)}

    def reasons(model, rating):
        server.rating = rating
        teacher.post("/reader", url=server.url, model=model)
        teacher.get("/assignments/1")
        until(lambda: teacher.sql(f"SELECT count(*) FROM review WHERE reader = '{model}'") == [(41,)])
        teacher.think()
        return dict(teacher.sql("SELECT essay, reasons FROM suggestion"))[ids[texts[40]]]

    assert '"reader"' not in reasons("dull", lambda body: 3)
    assert '"reader"' in reasons("sharp", lambda body: known.get("".join(body.split())[-12:], 3))
    teacher.site.reader.choose(None)


def test_an_upload_can_be_undone_after_the_reader_has_read_it(teacher, server, pupils, until):
    teacher.post("/reader", url=server.url)
    until(lambda: teacher.view(1)["content"] and teacher.view(2)["content"])
    teacher.post("/changes/1/undo")
    assert teacher.sql("SELECT * FROM essay") == teacher.sql("SELECT * FROM review") == []


def test_the_setting_is_tested_with_no_pupils_essay(teacher, server, pupils, until):
    teacher.post("/reader/test", url=server.url)
    until(lambda: "The test passed: small" in teacher.get("/reader").text)
    assert "玩了在" not in str(server.asked) and teacher.site.reader.choice is None
    server.models = ["<i>one", "other"]
    teacher.post("/reader/test", url=server.url)
    until(lambda: "&lt;i&gt;one, other" in teacher.get("/reader").text)


def test_only_the_command_line_allows_another_computer_and_the_book_never_keeps_one(
    teacher, server, monkeypatch
):
    monkeypatch.setattr("clsi.reader.address.is_loopback", lambda host: False)  # the mock stands in for one
    for route in ("/reader", "/reader/test"):
        assert "not this computer" in teacher.post(route, 400, url=server.url)["error"]
    teacher.site.reader = SecondReader(teacher.book, ReaderChoice(Address.of(server.url, True), None))
    teacher.post("/reader", url=server.url)
    assert "leave this computer" in teacher.get("/reader").text
    assert (SecondReader(teacher.book).choice, server.requests) == (None, [])
