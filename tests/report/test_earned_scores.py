"""What a pupil is told of the machine's score."""

import csv
import re
from pathlib import Path

import docx
import numpy as np
import pytest

from clsi import Scorer


@pytest.fixture
def handed_back(clsi, examples):
    """The first line of each pupil's file, the score that is printed on their page, and the notices."""
    with (examples / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    rows = [("甲", texts[0], "4"), ("乙", texts[1], ""), ("丙", "我很好。", "")]
    with Path("class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text", "score"), *rows])

    def run(model):
        told = clsi("score", "class.csv", "-m", model, "--hand-back", "b", "--report", "r.html").stderr
        lines = [docx.Document(f"b/{name}.docx").paragraphs[0].text.split()[1:] for name, *_ in rows]
        page = Path("r.html").read_text("utf-8")
        assert not re.search(r"</b><span[^>]*> / ", page)  # 6 is only the highest mark that was seen
        return lines, re.findall(r'<div>\s*<p class="score"><b>(\d)', page), told

    return run


def test_a_score_no_better_than_guessing_goes_on_no_pupils_file(handed_back, marked):
    Scorer("length").fit(marked[0], np.random.default_rng(0).permutation(marked[1])).save("noise.model")
    lines, printed, told = handed_back("noise.model")
    assert (lines, printed) == ([["得分", "4"], [], []], ["4"])
    assert "these files have no score: 乙, 丙" in told


def test_a_model_that_has_earned_it_gives_its_score_unless_the_essay_is_flagged(handed_back, model_file):
    (hers, machine, flagged), printed, told = handed_back(model_file)
    assert (hers, machine[0], flagged) == (["得分", "4"], "机器评分，仅供参考", [])
    assert printed == ["4", machine[1]] and "no machine's score: 丙" in told


def test_a_full_mark_is_shown_where_she_gave_it(clsi, examples):
    clsi("fit", examples / "essays.csv", "--method", "length", "--range", 0, 10)
    clsi("score", examples / "essay.txt", "--report", "r.html")
    assert '<span class="screen"> / 10</span>' in Path("r.html").read_text("utf-8")
