import os
import subprocess
import sys

import pytest

from clsi.feedback.spelling import lexicon
from clsi.storage import container

KERNEL = """
import logging, resource, sys
import numpy as np
from clsi.compiled import kernel
from numbers_of import FACTOR
from part import term

@kernel
def total(values):
    return FACTOR * values[0] + term()

logging.basicConfig(level=logging.INFO)
if "full" in sys.argv:
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
print(total(np.ones(1)))
"""
PART = "from clsi.compiled import inlined\n@inlined\ndef term():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    """Run a program with one kernel: its result, and what it said."""
    (tmp_path / "run.py").write_text(KERNEL, encoding="utf-8")
    (tmp_path / "part.py").write_text(PART.format(1), encoding="utf-8")
    (tmp_path / "numbers_of.py").write_text("FACTOR = 1", encoding="utf-8")

    def run(*arguments, **variables):
        env = os.environ | {"NUMBA_CACHE_DIR": ""} | {name: str(value) for name, value in variables.items()}
        command = [sys.executable, "-B", tmp_path / "run.py", *arguments]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return float(done.stdout), done.stderr

    return run


def test_compiled_code_is_kept_and_mended(tmp_path, run):
    assert run() == (2, "")
    (code,), (index,) = tmp_path.rglob("*.nbc"), tmp_path.rglob("*.nbi")
    for path, damaged in [(code, code.read_bytes()[:100]), (index, b"")]:
        path.write_bytes(damaged)
        result, said = run()
        assert (result, "damaged" in said) == (2, True)
    written = code.stat().st_mtime_ns
    assert (run(CLSI_CACHE=tmp_path / "another"), code.stat().st_mtime_ns) == ((2, ""), written)


def test_compiled_code_follows_what_it_imports(tmp_path, run):
    assert run() == (2, "")
    (tmp_path / "part.py").write_text(PART.format(20), encoding="utf-8")
    assert run() == (21, "")
    (tmp_path / "numbers_of.py").write_text("FACTOR = 3", encoding="utf-8")
    assert run() == (23, "")


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the home folder")
def test_a_read_only_install_and_home_leave_clsis_own_cache(tmp_path, run):
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file in a folder's place stops an administrator too
    assert run(HOME=blocked, XDG_CACHE_HOME=blocked, CLSI_CACHE=tmp_path / "cache") == (2, "")
    assert len(list((tmp_path / "cache").rglob("*.nbc"))) == 1


def test_a_full_disk_costs_only_time(run):
    result, said = run("full")
    assert (result, "cannot be kept" in said) == (2, True)


def test_the_lexicon_comes_from_the_cache_the_second_time(monkeypatch):
    first = lexicon.lexicon.__wrapped__()
    monkeypatch.setattr(lexicon, "_read_dictionary", None)
    assert lexicon.lexicon.__wrapped__().fillers.tolist() == first.fillers.tolist() != []


def test_a_damaged_cache_file_is_made_again_with_a_notice(tmp_path, caplog):
    (tmp_path / "kept").write_bytes(b"half")
    with caplog.at_level("INFO", "clsi"):
        assert container.cached(tmp_path / "kept", "lexicon", lambda: [1]) == [1]
    assert "being made again" in caplog.text
