import re

import numpy as np

from clsi.feedback.spelling.alike import shipped_alike
from clsi.feedback.spelling.taught import read_taught
from clsi.text.characters import code_points


def test_each_wrong_form_is_listed_once_and_is_nobodys_right_form():
    written = [word.written for word in read_taught()]
    assert len(set(written)) == len(written)
    assert not set(written) & {word.meant for word in read_taught()}


def test_each_slip_is_among_the_candidates():
    def listed(word):
        written, meant = code_points(word.written), code_points(word.meant)
        return np.isfinite(shipped_alike().look_up(written, meant)[0][written != meant]).all()

    assert [word.written for word in read_taught() if not listed(word)] == []


def test_no_exception_excuses_the_wrong_form_itself():
    assert [word for word in read_taught() if word.unless and re.search(word.unless, word.written)] == []


def test_every_miswritten_idiom_is_mended(checker):
    idioms = [word for word in read_taught() if len(word.written) >= 4]
    checked = checker.check([f"这就是{word.written}。" for word in idioms])
    pairs = zip(idioms, checked, strict=True)
    assert [word.written for word, feedback in pairs if word.meant not in feedback.corrected] == []
