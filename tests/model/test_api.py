"""The API behaves as the commands do, and as scikit-learn expects."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

import clsi as package
from clsi import ClsiError, Scorer, Vectorizer
from clsi.storage import container

FIXTURES = Path(__file__).parents[1] / "fixtures"
ANSWERS = ["水蒸气遇冷液化", "水蒸气液化成水珠", "瓶子很冷", "漏水了"] * 2
PROMPTS = ["甲"] * 4 + ["乙"] * 4


@pytest.mark.parametrize(
    ("marks", "options", "lowest"),
    [
        ([10, 9, 8, 7, 6, 5, 4, 3], {}, 0),
        ([10, 10, 10, 10, 6, 5, 4, 3], {}, 0),
        ([10, 9, 8, 7, 6, 5, 4, 3], {"limits": (1, 10)}, 1),
        ([10, 9, 8, 7, 1, 0, -1, -2], {}, -2),
        (list("优优良良良中中差"), {}, 1),
    ],
)
def test_a_blank_answer_gets_the_lowest_score_of_the_whole_scale(marks, options, lowest):
    fitted = Scorer("short-answer", **options).fit(ANSWERS, marks, PROMPTS)
    blank, written = fitted.assess([" ", "漏水了"], ["甲", "甲"])
    assert blank.estimates["score"][:3] == (lowest, lowest, lowest)
    assert written.estimates["score"].score > lowest


def test_a_blank_answer_gets_0_from_a_model_of_format_1():
    (blank,) = Scorer.load(FIXTURES / "format-1-high-marks-short-answer.model").assess([""], ["甲"])
    assert (blank.estimates["score"].score, blank.flags[0].code) == (0, "blank")


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({"method": "lsi", "encoder": "bert"}, {}, "no use for an --encoder"),
        ({}, {"references": {"": ["答案"]}}, "is for short answers"),
        ({"per_prompt": True}, {}, "needs a column of prompts"),
        ({"method": "best"}, {}, "there is no method"),
    ],
)
def test_options_that_do_not_fit_the_method_are_refused(marked, options, arguments, message):
    with pytest.raises(ClsiError, match=message):
        Scorer(**options).fit(*marked, **arguments)


def test_an_option_with_no_effect_is_named(caplog):
    Scorer("short-answer", dims=7).fit(ANSWERS, range(8))
    assert "no use for --dims" in caplog.text


def test_audit_columns_reach_evaluate(clsi):
    columns = {"school": ["一中", "二中"] * 8, "姓名": ["甲", "乙"] * 8}
    Scorer("short-answer").fit(ANSWERS * 2, [3, 2, 1, 0] * 4, columns=columns).save("clsi.model")
    assert json.loads(clsi("info", "--format", "json").stdout)["audit_columns"] == ["school"]
    assert "二中" in clsi("evaluate", "--group-column", "school", "--min-group", 8).stdout


def test_a_loaded_scorer_refits_to_the_same_file(marked, tmp_path):
    lm, table, first, second = (tmp_path / name for name in ("a.lm", "table.txt", "1.model", "2.model"))
    container.save(lm, "lm", Scorer.load(FIXTURES / "format-1-genuine.model").lm)
    table.write_text("在再\n", encoding="utf-8")
    Scorer("modified", lm=lm, confusions=table, dims=5, limits=(0, 10), step=0.5).fit(*marked).save(first)
    lm.unlink()
    table.unlink()
    clone(Scorer.load(first)).fit(*marked).save(second)
    assert first.read_bytes() == second.read_bytes()


def test_the_scale_of_a_format_1_model_is_restored_where_it_shows():
    ranged, plain = (
        Scorer.load(FIXTURES / f"format-1-{name}.model") for name in ("ranged-short-answer", "lsi")
    )
    assert (ranged.limits, ranged.step, plain.limits, plain.step) == ((1, 10), 0.5, None, None)
    assert ranged.predict([""], ["甲"]).tolist() == [1]


def test_score_leaves_out_what_cannot_be_scored(scorer, marked, caplog):
    texts, scores = marked[0][:10], marked[1][:10]
    assert scorer.score([*texts, "", "Hello"], [*scores, 1, 1]) == scorer.score(texts, scores) > 0.5
    assert "2 of 12" in caplog.text
    assert np.isnan(scorer.score([""], [1]))


def test_the_vectorizer_names_its_features(marked):
    fitted = Vectorizer("lsi", dims=3).fit(marked[0])
    assert fitted.get_feature_names_out().tolist() == ["vectorizer0", "vectorizer1", "vectorizer2"]


def test_what_assess_returns_is_public(scorer):
    (found,) = scorer.assess(["那天下午下起了大雨。"], explain=True)
    code, en, zh = found.flags[0]
    assert (code, en.isascii(), zh.isascii()) == ("too_short", True, False)
    parts = found, found.estimates["score"], found.influences[0], found.flags[0]
    assert list(map(type, parts)) == [package.Assessment, package.Estimate, package.Influence, package.Note]


OVERLAPPING = """
import threading
import numpy
from threadpoolctl import threadpool_info, threadpool_limits
from clsi.threads import one_blas_thread

def counts():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

def second():
    with one_blas_thread():
        entered.set()
        may_leave.wait()

entered, may_leave = threading.Event(), threading.Event()
with threadpool_limits(2, "blas"):
    before, thread = counts(), threading.Thread(target=second)
    with one_blas_thread():
        thread.start()
        entered.wait()
        during = counts()
    may_leave.set()
    thread.join()
    print(before, during, counts())
"""


def test_overlapping_calls_leave_blas_as_it_was():
    """In a process of its own, since a thread that another test left behind may hold the limit."""
    printed = subprocess.check_output([sys.executable, "-c", OVERLAPPING], text=True)
    assert printed.split() == ["{2}", "{1}", "{2}"]
