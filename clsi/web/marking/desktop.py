"""What a double click starts: the marking page on the book in her documents folder, with no terminal."""

import ctypes
import os
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import platformdirs
from filelock import FileLock, Timeout

from clsi.errors import ClsiError
from clsi.feedback import WRITERS
from clsi.messages import Message, cause_of
from clsi.storage.cache import cache_folder

BOOK = Path("clsi", "记分册.book")  # in her documents folder

_PATIENCE = 300  # seconds for which an earlier double click may be starting or stopping


def main() -> None:
    os.environ.setdefault("CLSI_LANG", "zh")
    try:
        open_book(platformdirs.user_documents_path() / BOOK, webbrowser.open)
    except Exception as error:  # there is no terminal to show it
        cause = error.args[0] if isinstance(error, ClsiError) else repr(error)
        _alert(Message("desktop.failed", cause=cause))
        sys.exit(1)


def open_book(book: Path, show: Callable[[str], object]) -> None:
    """Show the page that is running, or else run it until she quits."""
    note = cache_folder() / "desktop.address"  # it has the page's key, and that folder is hers alone
    lock, deadline = FileLock(note.with_suffix(".lock"), blocking=False), time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        try:
            lock.acquire()
        except Timeout:
            if address := _running(note):
                show(address)
                return
            time.sleep(0.5)
            continue
        try:
            _serve(book, note, show)
            return
        finally:
            note.unlink(missing_ok=True)
            lock.release()
    raise ClsiError(Message("desktop.stuck"))


def _serve(book: Path, note: Path, show: Callable[[str], object]) -> None:
    from clsi.web.marking.intake import particulars_today  # slow, and a second double click needs none of it
    from clsi.web.marking.launch import serve_book
    from clsi.web.marking.reading import Delivery

    def ready(address: str) -> None:
        note.write_text(address, "utf-8")
        threading.Thread(target=show, args=[address], daemon=True).start()

    note.unlink(missing_ok=True)  # after a crash
    try:
        book.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ClsiError(Message("disk.unwritable", path=book, cause=cause_of(error))) from error
    nothing, usual = Delivery([], []), particulars_today("", None, WRITERS[0])
    serve_book(book, nothing, usual, class_name=None, lm=None, encoder=None, port=0, lang=None, ready=ready)


def _running(note: Path) -> str | None:
    """Its address, if it answers. A school's proxy must not be asked."""
    try:
        address = note.read_text("utf-8")
        with build_opener(ProxyHandler({})).open(address, timeout=5):
            return address
    except (OSError, ValueError, HTTPException):
        return None


def _alert(text: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, str(text), "clsi", 0x10)  # with the icon of an error
    else:
        print(text, file=sys.stderr)
