import csv
from pathlib import Path

import pytest

from clsi.feedback.checker import Checker
from clsi.feedback.slips.finder import _recurs
from clsi.feedback.spelling.guards import working_copy

CASES = Path(__file__).parents[2] / "fixtures" / "cases" / "errors"
# Those that are mended in other words, or only in part, or not at all.
AS_WELL = {"ba": "我把作业做完。", "bi": "今天比昨天更冷。"}
MISSED = {"no-stops", "idiom-1", "idiom-3", "measure", "pronoun", "hsk-praise"}


def cases(writers):
    with (CASES / f"{writers}.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("writers", ["native", "learner"])
def test_typical_errors_are_mended(checker, writers):
    rows = cases(writers)
    checked = Checker(checker.wfst, writers=writers).check(row["text"] for row in rows.values())
    revised = {name: own.revised for name, own in zip(rows, checked, strict=True) if name not in MISSED}
    assert revised == {name: AS_WELL.get(name, rows[name]["right"]) for name in revised}


def test_clauses_with_no_marks_are_parted_and_no_word_is_changed(checker):
    (feedback,) = checker.check([cases("native")["no-stops"]["text"]])
    assert {edit.type for edit in feedback.edits} == {"punctuation"}
    assert {feedback.text[edit.start : edit.start + 2] for edit in feedback.edits} >= {"我有", "爸爸", "后来"}


def test_a_right_sentence_is_left_alone(checker):
    texts = [row["right"] for row in cases("native").values()]
    texts += ["哪个孩子不想得到表扬？", "我想多陪陪奶奶，和她聊聊天。", "人人都夸他是个好孩子。"]
    assert [text for text in texts if checker.check([text])[0].edits] == []


@pytest.mark.parametrize("layout", ["{}", "{}\n"])
def test_a_last_full_stop_is_put_in_after_its_own_sentence(checker, layout):
    line = "天渐渐黑了，我们收拾好东西，高高兴兴地唱着歌回了家"
    first, second = checker.check([layout.format(line), "今天天气很好。"])
    assert [(edit.start, edit.end) for edit in first.edits] == [(len(line), len(line))]
    assert first.revised == layout.format(f"{line}。")
    assert not second.edits


def test_words_that_recur_in_their_own_text_are_taken_for_a_name():
    text = working_copy(["谷爱凌来了，谷爱凌笑了。", "谷爱凌来了。"])
    assert [_recurs(text, place) for place in (2, 9, 14)] == [True, False, False]
