import os
import subprocess
import sys

import pytest

from clsi.feedback.spelling import lexicon
from clsi.storage import container

KERNEL = """
import logging, sys
import numpy as np
from clsi.storage import kernels
if sys.argv[1] == "public":
    kernels._PRIVATE["FunctionCache"]["_renamed_since"] = 2
from clsi.compiled import kernel
from part import term

@kernel
def total(values):
    return values[0] + term()

logging.basicConfig(level=logging.INFO)
print(total(np.ones(1)))
"""
PART = "from clsi.compiled import inlined\n@inlined\ndef term():\n    return {}\n"


@pytest.mark.parametrize("cache", ["private", "public"])
def test_compiled_code_is_kept_mended_and_renewed(tmp_path, cache):
    def run():
        env = os.environ | {"CLSI_CACHE": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", tmp_path / "run.py", cache], env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return float(done.stdout), "damaged" in done.stderr

    (tmp_path / "run.py").write_text(KERNEL, encoding="utf-8")
    (tmp_path / "part.py").write_text(PART.format(1), encoding="utf-8")
    assert run() == (2, False)
    (code,), (index,) = tmp_path.rglob("*.nbc"), tmp_path.rglob("*.nbi")
    assert ("cache" in code.relative_to(tmp_path).parts) == (cache == "public")
    whole = code.read_bytes()
    harms = [(code, whole[:100]), (index, b"")]
    for path, damaged in harms + [(code, whole[:300] + bytes(200) + whole[500:])] * (cache == "private"):
        path.write_bytes(damaged)
        assert run() == (2, True)
    written = code.stat().st_mtime_ns
    assert (run(), code.stat().st_mtime_ns) == ((2, False), written)
    (tmp_path / "part.py").write_text(PART.format(20), encoding="utf-8")
    assert run() == (21, False)


def test_the_lexicon_comes_from_the_cache_the_second_time(monkeypatch):
    first = lexicon.lexicon.__wrapped__()
    monkeypatch.setattr(lexicon, "_read_dictionary", None)
    assert lexicon.lexicon.__wrapped__().fillers.tolist() == first.fillers.tolist() != []


def test_a_damaged_cache_file_is_made_again_with_a_notice(tmp_path, caplog):
    (tmp_path / "kept").write_bytes(b"half")
    with caplog.at_level("INFO", "clsi"):
        assert container.cached(tmp_path / "kept", "lexicon", lambda: [1]) == [1]
    assert "being made again" in caplog.text
