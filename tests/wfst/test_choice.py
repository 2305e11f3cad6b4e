import shutil
from pathlib import Path

from clsi.wfst.files import choose_lm, open_lm, save_lm


def test_a_trial_of_build_lm_changes_no_later_result(clsi, examples):
    shutil.copy(examples / "essay.txt", "essay.txt")
    before = clsi("check", "essay.txt").stdout
    assert "too small to serve" in clsi("build-lm", examples.parent / "lm" / "sample.txt").stderr
    after = clsi("check", "essay.txt")
    assert after.stdout == before and "clsi.lm is too small" in after.stderr and "starter" in after.stderr
    assert "Language model: clsi.lm" in clsi("check", "essay.txt", "--lm", "clsi.lm").stderr


def test_an_lm_that_can_serve_is_picked(clsi):
    save_lm(open_lm(None), Path("clsi.lm"))
    assert choose_lm(None) == Path("clsi.lm")
