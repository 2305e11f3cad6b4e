"""The commands and the page are callers of one pipeline, so a class gets the same Word files from each."""

import csv
import io
import zipfile

import docx
import pytest

SHARED = "弯弯的月亮像一只小船，静静地挂在深蓝色的天上，我们兴高采烈地坐在院子里数星星。"


def contents(package):
    document = docx.Document(io.BytesIO(package))
    runs = [[(run.text, run.underline) for run in paragraph.runs] for paragraph in document.paragraphs]
    return runs, [(comment.author, comment.text) for comment in document.comments]


@pytest.fixture
def class_sheet(examples, tmp_path):
    """Model-written essays, with titles in a column, and a passage that two pupils share."""
    with (examples / "class.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    texts[:2] = [f"{text}\n{SHARED}" for text in texts[:2]]
    names = ["王子涵", "李思远", "张雨桐", "刘浩然", "陈欣怡", "杨一帆", "黄诗琪", "赵天佑"]
    rows = [(n, name, f"第{n}件事", text) for n, (name, text) in enumerate(zip(names, texts, strict=True), 1)]
    with (tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("学号", "姓名", "标题", "作文"), *rows])
    return tmp_path / "class.csv"


def test_the_command_and_the_page_hand_back_the_same_word_files(clsi, teacher, class_sheet, tmp_path):
    clsi("--lang", "en", "check", class_sheet, "--hand-back", "back")
    by_command = {path.name: contents(path.read_bytes()) for path in (tmp_path / "back").iterdir()}
    teacher.create({"class.csv": class_sheet.read_bytes()})
    teacher.think()
    for essay in range(1, 9):
        teacher.save(essay)  # or its drafted comment stays in the book
    with zipfile.ZipFile(io.BytesIO(teacher.get("/assignments/1/hand-back.zip").data)) as archive:
        by_page = {name: contents(archive.read(name)) for name in archive.namelist()}
    assert by_page == by_command
    runs, _ = by_page["1 王子涵.docx"]
    assert runs[1] == [("第1件事", None)]
    assert not [text for line in runs for text, underline in line if underline and text in SHARED]
    assert any(underline for line in by_page["8 赵天佑.docx"][0] for _, underline in line)
