import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import docx
import psutil
import pytest

from clsi.web.book.file import Book
from clsi.web.marking import learning
from clsi.web.marking.app import marking_app
from clsi.web.marking.intake import particulars_today
from clsi.web.marking.site import Site

ROOT = Path(__file__).parents[3]
NAMES = "王子涵 李思远 张雨桐 刘浩然 陈欣怡 杨一帆 黄诗琪 赵天佑 吴佳宁 周明轩 徐若曦 孙博文"


@pytest.fixture(scope="session")
def names():
    return [*NAMES.split(), "马语嫣", "朱俊杰", "胡可馨", "郭嘉树"]


@pytest.fixture(scope="session")
def sheet():
    def content(header, rows):
        text = io.StringIO()
        csv.writer(text).writerows([header, *rows])
        return text.getvalue().encode()

    return content


@pytest.fixture(scope="session")
def word():
    def content(text):
        document, file = docx.Document(), io.BytesIO()
        for line in text.splitlines():
            document.add_paragraph(line)
        document.save(file)
        return file.getvalue()

    return content


@pytest.fixture(scope="session")
def roster(sheet, names):
    return sheet(["学号", "姓名"], [(f"{number:02}", name) for number, name in enumerate(names, 1)])


class Teacher:
    """The application in this process. The machine works only when `think` is called."""

    def __init__(self, path):
        self.book, self.failures = Book.open(path), {}
        self.site = Site(self.book, self, "en", particulars_today("", None, "native"))
        self.client = marking_app(self.site, "key").test_client()

    def catch_up(self, assignment):
        pass

    def model_file(self, assignment):
        return learning.model_file(self.book, assignment, None)

    def think(self, assignment=1):
        learning.catch_up(self.book, assignment, None)

    def get(self, path, status=200):
        response = self.client.get(f"/key{path}")
        assert response.status_code == status, response.text
        return response

    def post(self, path, status=200, essays=None, roster=None, **form):
        if essays:
            form["essays"] = [(io.BytesIO(content), name) for name, content in essays.items()]
        if roster:
            form["roster"] = io.BytesIO(roster), "七（1）班.csv"
        response = self.client.post(f"/key{path}", data=form)
        assert response.status_code == status, response.text
        return response.json

    def create(self, texts, status=200, **form):
        essays = {name: text if isinstance(text, bytes) else text.encode() for name, text in texts.items()}
        return self.post("/assignments", status, essays, **{"title": "一件难忘的事", "high": "6"} | form)

    def view(self, essay):
        return self.get(f"/essays/{essay}/view").json

    def save(self, essay, status=200, **changes):
        view = self.view(essay)
        work = view["work"] | {"version": view["version"]} | changes
        response = self.client.put(f"/key/essays/{essay}/view", json=work)
        assert response.status_code == status, response.text
        return response.json

    def sql(self, query, *values):
        with self.book.reading() as db:
            return list(map(tuple, db.execute(query, values)))


@pytest.fixture
def teacher_of():
    return Teacher


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path / "clsi.book")


@pytest.fixture
def launch(tmp_path):
    """Start the real command. It gives the process, with its `address`."""
    started = []

    def start(*arguments):
        line = [sys.executable, ROOT / "cli.py", "mark", "--no-browser", *map(str, arguments)]
        with (tmp_path / "stderr.txt").open("ab") as errors:
            process = psutil.Popen(
                line,
                cwd=tmp_path,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=os.environ | {"CLSI_LANG": "zh"},
            )
        started.append(process)
        process.address = process.stdout.readline().decode().strip()
        assert process.address, (tmp_path / "stderr.txt").read_text("utf-8")
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.wait()
        process.stdout.close()
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text("utf-8")
