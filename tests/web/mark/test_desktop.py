"""A double click, and the first start. tests/windows/double_click.py has both in the Windows zip."""

import queue
import threading
from types import SimpleNamespace
from urllib.request import urlopen

import pytest

from clsi.web.marking import desktop, launch
from clsi.web.marking.first_start import FirstStart


def test_a_second_double_click_opens_the_running_page(tmp_path, monkeypatch):
    monkeypatch.setattr(FirstStart, "begin", lambda self: None)
    servers, listen = [], launch._listen
    monkeypatch.setattr(launch, "_listen", lambda *given: servers.append(listen(*given)) or servers[-1])
    book, shown = tmp_path / "文档" / "记分册.book", queue.Queue()
    (desktop.cache_folder() / "desktop.address").write_text("left by a crash", "utf-8")
    clicks = [threading.Thread(target=desktop.open_book, args=[book, shown.put]) for _ in range(2)]
    for click in clicks:
        click.start()
    try:
        first, second = shown.get(timeout=60), shown.get(timeout=60)
        with urlopen(first) as answer:
            assert (answer.status, second, len(servers), book.exists()) == (200, first, 1, True)
    finally:
        for server in servers:
            server.stop()
        for click in clicks:
            click.join(60)
    assert not (desktop.cache_folder() / "desktop.address").exists()


def test_a_book_that_cannot_be_opened_is_named(tmp_path, monkeypatch):
    (tmp_path / "clsi").mkdir()
    (tmp_path / desktop.BOOK).write_bytes(b"not a book" * 20)
    monkeypatch.setattr(desktop.platformdirs, "user_documents_path", lambda: tmp_path)
    monkeypatch.setattr(desktop, "_alert", (told := []).append)
    with pytest.raises(SystemExit):
        desktop.main()
    assert "could not start" in told[0] and "记分册.book" in told[0]


def test_the_page_shows_how_far_the_first_start_is(teacher):
    assert "Getting ready" not in teacher.get("/").text
    before = teacher.get("/stamp").json
    teacher.site.first_start = SimpleNamespace(progress=(2, 4, "counting"))
    assert "Getting ready: counting words" in teacher.get("/").text
    assert teacher.get("/stamp").json != before
