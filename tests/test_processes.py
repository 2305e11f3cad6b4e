"""Long runs move to child processes, and no result shows it."""

import os
import signal
import subprocess
import sys
import tempfile
import time

import joblib
import numpy as np
import psutil
import pytest

from clsi.errors import ClsiError
from clsi.messages import Message, speaking
from clsi.processes import LONG, in_workers

# Small batches make a long run of the examples.
IN_SMALL_BATCHES = """
import psutil, sys, clsi.commands, clsi.feedback.checker, clsi.scales.batch
clsi.feedback.checker._BATCH, clsi.scales.batch._CHARACTERS_A_BATCH = 350, 500
clsi.commands.cli(sys.argv[1:], standalone_mode=False)
print("children:", bool(psutil.Process().children()), file=sys.stderr)
"""


def in_children(count, jobs=2):
    """Whether each item was done by another process."""
    done = list(in_workers(lambda item: (item, os.getpid()), range(count), jobs))
    assert [item for item, _ in done] == list(range(count))
    return [pid != os.getpid() for _, pid in done]


def test_only_a_long_run_goes_to_children(tmp_path, monkeypatch):
    folder = tmp_path / "张老师"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert in_children(LONG)[0]
    assert not any(in_children(LONG - 1) + in_children(LONG, jobs=1) + in_children(0))
    assert list(folder.iterdir()) == []


def test_the_parent_works_while_the_children_are_busy(tmp_path):
    parent, signal_file = os.getpid(), tmp_path / "last"

    def work(item):
        if item == LONG - 1:
            signal_file.touch()
        deadline = time.monotonic() + 60
        while item == 0 and not signal_file.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return item, os.getpid() == parent

    assert list(in_workers(work, range(LONG), 2)) == [(item, item >= 3) for item in range(LONG)]


def test_threads_go_on_where_the_system_allows_no_children(monkeypatch):
    monkeypatch.setattr(joblib, "effective_n_jobs", lambda _: 1)
    assert not any(in_children(LONG))


def test_children_map_read_only_arrays_and_copy_the_others():
    arrays = np.frombuffer(bytes(range(9)), np.uint8), np.arange(9)
    seen = in_workers(lambda _: [(one.flags.writeable, one.sum()) for one in arrays], range(LONG), 2)
    assert list(seen) == [[(False, 36), (True, 36)]] * LONG


def test_children_speak_the_parents_language():
    with speaking("zh"):
        assert set(in_workers(lambda _: f"{Message('common.none')}.", range(LONG), 2)) == {"无."}


def test_a_childs_error_arrives_in_both_languages():
    def work(item):
        if item == 2:
            raise ClsiError(Message("common.essays", count=item))

    with pytest.raises(ClsiError, match="2 essays") as caught:
        list(in_workers(work, range(LONG), 2))
    assert "篇" in caught.value.args[0].to("zh")


def test_a_child_that_is_killed_is_a_clear_error_and_the_next_run_works():
    parent = os.getpid()

    def work(_):
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGTERM)

    with pytest.raises(ClsiError, match="short of memory"):
        list(in_workers(work, range(LONG), 2))
    assert in_children(LONG)[0]


def test_children_end_with_a_parent_that_is_killed_and_leave_no_file(tmp_path):
    code = """
import time
from clsi.processes import in_workers
for item in in_workers(int, range(1000), 2):
    print(flush=True)
    time.sleep(600)
"""
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with psutil.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=env) as parent:
        parent.stdout.readline()
        assert parent.children() and list(tmp_path.glob("clsi-*"))
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes once none of them holds it
    assert list(tmp_path.glob("clsi-*")) == []


@pytest.mark.parametrize("command", ["score", "check"])
def test_a_command_gives_the_same_in_children(command, examples, model_file):
    options = ["-m", model_file, "--explain"] if command == "score" else ["--writers", "learner"]
    arguments = [command, examples / "essays.csv", examples / "class.csv", *options, "--format", "json"]
    one, two = (
        subprocess.run(
            [sys.executable, "-c", IN_SMALL_BATCHES, *arguments, "--jobs", jobs, "--lang", "zh"],
            capture_output=True,
            check=True,
        )
        for jobs in "12"
    )
    assert b"children: True" in two.stderr
    assert b"children: False" in one.stderr
    assert two.stdout == one.stdout != b""
