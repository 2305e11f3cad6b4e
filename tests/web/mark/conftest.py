import csv
import io
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

import docx
import lxml.html
import psutil
import pytest

from clsi.web.book.file import Book
from clsi.web.marking import learning
from clsi.web.marking.app import marking_app
from clsi.web.marking.intake import particulars_today
from clsi.web.marking.site import Site
from clsi.web.marking.uploads import Uploads

ROOT = Path(__file__).parents[3]
NAMES = "王子涵 李思远 张雨桐 刘浩然 陈欣怡 杨一帆 黄诗琪 赵天佑 吴佳宁 周明轩 徐若曦 孙博文"


@pytest.fixture(scope="session")
def names():
    return [*NAMES.split(), "马语嫣", "朱俊杰", "胡可馨", "郭嘉树"]


@pytest.fixture(scope="session")
def until():
    def wait(look):
        deadline = time.monotonic() + 300
        while not (found := look()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return found

    return wait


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


class AtOnce(Uploads):
    """With no child process."""

    def add(self, upload, files=()):
        name = super().add(upload, files)
        assert upload.delivery or upload.is_read.wait(60)
        return name

    def _in_child(self, upload, files):
        return self.reader(files, lambda step: None)


class Teacher:
    """The application in this process. The machine works only when `think` is called."""

    def __init__(self, path):
        self.book, self.failures = Book.open(path), {}
        self.site = Site(self.book, self, "en", particulars_today("", None, "native"), AtOnce())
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
        response = self.client.post(f"/key{path}", data=form, headers={"Accept": "application/json"})
        assert response.status_code == status, response.text
        return response.json

    def upload(self, path, texts=None, **form):
        """It gives the path of the page that shows how they were read."""
        texts = {name: one if isinstance(one, bytes) else one.encode() for name, one in (texts or {}).items()}
        return self.post(path, essays=texts, **form)["go"].removeprefix("/key")

    def accept(self, upload, status=200, **choices):
        page = lxml.html.fromstring(self.get(upload).text)
        assert page.get_element_by_id("plan").forms, page.text_content()
        return self.post(upload, status, **dict(page.get_element_by_id("plan").forms[0].fields) | choices)

    def create(self, texts, status=200, **form):
        """A new assignment, with each essay going to whom the page offers."""
        form = {"title": "一件难忘的事", "high": "6", "class": "七（1）班"} | form
        return self.accept(self.upload("/assignments", texts, **form), status)

    def add(self, texts=None, assignment=1, **form):
        return self.accept(self.upload(f"/assignments/{assignment}/files", texts, **form))

    def view(self, essay):
        return self.get(f"/essays/{essay}/view").json

    def send(self, essay, values, versions=None, name=None):
        """One edit. It gives the receipt."""
        versions = self.view(essay)["versions"] if versions is None else versions
        changes = [{"field": key, "value": one, "version": versions.get(key)} for key, one in values.items()]
        edit = {"id": name or str(uuid.uuid4()), "essay": essay, "changes": changes}
        response = self.client.post("/key/edits", json={"edits": [edit]})
        assert response.status_code == 200, response.text
        return response.json["receipts"][0]

    def save(self, essay, fields=(), taken=False, **values):
        """As the desk does it: the essay is opened, and a mark finishes it. It gives the new view."""
        view = self.view(essay)
        if values.get("mark") is not None:
            values["mark"] = {"points": values["mark"], "taken": taken}
            values |= {} if "finished" in view["work"] else {"finished": view["shown"]}
        receipt = self.send(essay, {"opened": True} | dict(fields) | values)
        assert "refusal" not in receipt, receipt
        return self.view(essay)

    def undo(self, status=200):
        """The latest mend."""
        return self.post(f"/changes/{self.sql('SELECT max(id) FROM mend')[0][0]}/undo", status)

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
