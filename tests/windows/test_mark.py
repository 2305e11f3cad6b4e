"""`clsi mark` from the installed clsi.exe: its child process, and a book under a Chinese name."""

import json
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import psutil

CLSI = Path(sysconfig.get_path("scripts"), "clsi.exe")


@contextmanager
def marking(*arguments):
    """The address of the first essay's view. At the end the server is killed, and its child must follow."""
    line = [CLSI, "mark", *arguments, "--book", "记分册.book", "--no-browser"]
    with psutil.Popen(line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as launcher:
        try:
            yield launcher.stdout.readline().decode().strip().partition("assignments/")[0] + "essays/1/view"
        finally:
            everyone = launcher.children(recursive=True)
            for server in launcher.children():
                server.kill()
        assert psutil.wait_procs(everyone, 60)[1] == []


def ask(request):
    with urlopen(request, timeout=120) as answer:
        return json.load(answer)


def test_an_essay_is_checked_and_its_mark_outlives_a_kill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("01王子涵.txt").write_text("那天下午，我以经写完了作业。", "gbk")
    with marking("01王子涵.txt", "--range", "0", "60") as view:
        deadline = time.monotonic() + 900  # the child has to build the starter model
        while "<rt>已" not in (found := ask(view))["parts"]["manuscript"]:
            assert time.monotonic() < deadline and "<form" not in found["parts"]["suggestion"], found
            time.sleep(1)
        change = {"field": "mark", "value": {"points": 45, "taken": False}, "version": None}
        sent = json.dumps({"edits": [{"id": "the-first-edit", "essay": 1, "changes": [change]}]}).encode()
        edits = Request(view.replace("essays/1/view", "edits"), sent, {"Content-Type": "application/json"})
        assert "version" in ask(edits)["receipts"][0]
    with marking() as view:
        found = ask(view)
    assert (found["label"], found["work"]["mark"]["points"]) == ("01 王子涵", 45)
