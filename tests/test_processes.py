"""Long runs move to child processes, and no result shows it."""

import concurrent.futures
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.processes import FIRST, forking, in_workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
LONG = 3 * FIRST
# Small batches make a long run of the examples. The children are counted as they start.
IN_SMALL_BATCHES = """
import os, clsi.commands, clsi.feedback.checker, clsi.scales.batch
clsi.feedback.checker._BATCH = clsi.scales.batch._CHARACTERS_A_BATCH = 500
os.register_at_fork(after_in_child=lambda: os.write(2, b"forked"))
clsi.commands.main()
"""


@pytest.fixture
def alone(monkeypatch):
    """Earlier tests may have left idle threads."""
    monkeypatch.setattr(threading, "active_count", lambda: 1)


def workers(count, jobs=2):
    """Whether each item was done by another process."""
    done = list(in_workers(lambda item: (item, os.getpid()), range(count), jobs))
    assert [item for item, _ in done] == list(range(count))
    return [pid != os.getpid() for _, pid in done]


def test_only_a_commands_long_run_is_forked(alone):
    assert not any(workers(LONG))
    with forking():
        assert workers(LONG) == [False] * FIRST + [True] * (LONG - FIRST)
        assert not any(workers(2 * FIRST - 1) + workers(LONG, jobs=1) + workers(0))


def test_nothing_is_forked_beside_another_thread(monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    with forking():
        assert not any(workers(LONG))


@pytest.mark.parametrize("refused", [(os, "fork"), (concurrent.futures, "ProcessPoolExecutor")])
def test_threads_go_on_where_the_system_refuses_a_process(alone, monkeypatch, refused):
    def refuse(*_):
        raise BlockingIOError

    monkeypatch.setattr(*refused, refuse)
    with forking():
        assert not any(workers(LONG))


def test_a_childs_error_arrives_in_both_languages(alone):
    def work(item):
        if item == LONG - 1:
            raise ClsiError(Message("common.essays", count=item))

    with forking(), pytest.raises(ClsiError, match=f"{LONG - 1} essays") as caught:
        list(in_workers(work, range(LONG), 2))
    assert "篇" in caught.value.args[0].to("zh")


def test_a_child_that_is_killed_is_a_clear_error(alone):
    parent = os.getpid()

    def work(_):
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)

    with forking(), pytest.raises(ClsiError, match="short of memory"):
        list(in_workers(work, range(LONG), 2))


def test_children_end_with_a_parent_that_is_killed():
    code = f"""
import time
from clsi.processes import forking, in_workers
with forking():
    for item in in_workers(int, range(1000), 3):
        if item == {LONG}:
            print(flush=True)
            time.sleep(600)
"""
    with psutil.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = parent.children()
        parent.kill()
        assert len(children) == 3
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes once none of them holds it


@pytest.mark.parametrize("command", ["score", "check"])
def test_a_command_gives_the_same_in_children(command, examples, model_file):
    options = ["-m", model_file, "--explain"] if command == "score" else ["--writers", "learner"]
    arguments = [command, examples / "essays.csv", examples / "class.csv", *options, "--format", "json"]
    one, two = (
        subprocess.run(
            [sys.executable, "-c", IN_SMALL_BATCHES, *arguments, "--jobs", jobs],
            capture_output=True,
            check=True,
        )
        for jobs in "12"
    )
    assert b"forked" in two.stderr
    assert b"forked" not in one.stderr
    assert two.stdout == one.stdout != b""
