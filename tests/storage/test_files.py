import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from clsi import ClsiError
from clsi.storage import container
from clsi.storage.atomic import atomic_write
from clsi.storage.cache import cache_folder

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "a.lm"
    container.save(
        path, "lm", {"a": np.arange(6).reshape(2, 3).T, "b": (1, "二", None), "c": np.zeros((0, 4))}
    )
    return path


def test_round_trip_is_read_only(stored):
    value = container.load(stored, "lm")
    assert value["a"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (value["b"], value["c"].shape) == ((1, "二", None), (0, 4))
    assert not value["a"].flags.writeable


def test_any_changed_byte_or_lost_end_is_refused(stored):
    whole = stored.read_bytes()
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            stored.unlink()
            stored.write_bytes(damaged)
            with pytest.raises(ClsiError, match=r"damaged|not a clsi file|newer format"):
                container.load(stored, "lm")


def test_newer_and_other_files_are_named(stored, monkeypatch):
    with pytest.raises(ClsiError, match="is a language model, but a scoring model"):
        container.load(stored, "model")
    with monkeypatch.context() as patch:
        patch.setattr(container, "FORMAT", container.FORMAT + 1)
        container.save(stored, "model", [])
    with pytest.raises(ClsiError, match="Upgrade clsi"):
        container.load(stored, "model")


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), ClsiError)],
)
def test_a_failed_write_leaves_the_earlier_file(stored, fault, seen):
    before = stored.read_bytes()
    with pytest.raises(seen), atomic_write(stored) as file:
        file.write(b"half")
        raise fault
    assert stored.read_bytes() == before
    assert list(stored.parent.iterdir()) == [stored]


def test_a_kill_leaves_the_earlier_file(stored):
    before = stored.read_bytes()
    code = (
        "import os, pathlib, sys; from clsi.storage.atomic import atomic_write\n"
        "with atomic_write(pathlib.Path(sys.argv[1])) as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, stored]).returncode == 9
    assert stored.read_bytes() == before


def test_a_file_in_use_is_replaced(stored):
    value = container.load(stored, "lm")
    container.save(stored, "lm", {"a": value["a"] + 1})
    assert (value["a"][0, 1], container.load(stored, "lm")["a"][0, 1]) == (3, 4)


def test_a_full_disk_is_named_by_its_folder(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space")

    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ClsiError, match=re.escape(f"the folder {tmp_path}.")):
        container.save(Path("a.lm"), "lm", [])
    with pytest.raises(ClsiError, match=re.escape(f"the cache folder {tmp_path}.")):
        container.cached(tmp_path / "a.lm", "lm", list)


def test_a_cache_that_cannot_be_made_is_replaced(stored, monkeypatch):
    monkeypatch.setenv("CLSI_CACHE", str(stored / "inside-a-file"))
    assert os.access(cache_folder(), os.W_OK)


def test_two_first_runs_build_the_starter_once_and_start_no_process(tmp_path):
    code = "import logging, psutil; logging.basicConfig(level=20); from clsi.wfst.files import open_lm\n"
    code += "print(open_lm(None).source, psutil.Process().children())"
    (tmp_path / "张老师").mkdir()
    env = os.environ | {"CLSI_CACHE": str(tmp_path / "缓存"), "TMPDIR": str(tmp_path / "张老师")}
    runs = [
        subprocess.Popen([sys.executable, "-c", code], env=env, stdout=-1, stderr=-1, text=True)
        for _ in range(2)
    ]
    outputs, notices = zip(*(run.communicate() for run in runs), strict=True)
    assert outputs == ("starter []\n", "starter []\n")
    assert len("".join(notices).splitlines()) == 1
    assert not list(tmp_path.rglob("jieba*"))
