import csv
from pathlib import Path

import numpy as np
import pytest

from clsi.feedback.checker import Checker
from clsi.feedback.slips.changes import Changes
from clsi.feedback.slips.echoes import Echoes
from clsi.feedback.spelling.guards import working_copy

CASES = Path(__file__).parents[2] / "fixtures" / "cases" / "errors"
# Those that are mended in other words.
AS_WELL = {"ba": "我把作业做完。", "bi": "今天比昨天更冷。"}


def cases(writers):
    with (CASES / f"{writers}.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize("writers", ["native", "learner"])
def test_typical_errors_are_mended(checker, writers, alone):
    rows, check = cases(writers), Checker(checker.wfst, writers=writers).check
    texts = [row["text"] for row in rows.values()]
    checked = [check([text])[0] for text in texts] if alone else check(texts)
    revised = {name: own.revised for name, own in zip(rows, checked, strict=True) if name != "no-stops"}
    assert revised == {name: AS_WELL.get(name, rows[name]["right"]) for name in revised}


def test_clauses_with_no_marks_are_parted_and_no_word_is_changed(checker):
    (feedback,) = checker.check([cases("native")["no-stops"]["text"]])
    assert {edit.type for edit in feedback.edits} == {"punctuation"}
    assert {feedback.text[edit.start : edit.start + 2] for edit in feedback.edits} >= {
        "我们",
        "我有",
        "爸爸",
        "后来",
    }
    assert feedback.revised.count("。") > 1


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


def test_echoes_are_counted_within_each_text_alone():
    text = working_copy(["谷爱凌来了，谷爱凌笑了。技巧好，投巧多。", "谷爱凌有投巧。"])
    changes = Changes.merged(
        Changes.of(np.array([2, 22]), 1, ord("玲")), Changes.of(np.array([16, 24]), 1, ord("技"))
    )
    evidence = Echoes(text).evidence(changes)
    assert evidence["written echoes"].tolist() == [1, 0, 0, 0]
    assert evidence["echo gain"].tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("我能感爱到妈妈的温暖。", "我能感受到妈妈的温暖。"),
        ("我们一定要努方学习。", "我们一定要努力学习。"),
        ("周末我们去图馆看书。", "周末我们去图书馆看书。"),
        ("我买了一个漂亮的裙子。", "我买了一条漂亮的裙子。"),
        ("墙上挂着两颗画。", "墙上挂着两幅画。"),
    ],
)
def test_look_alikes_dropped_characters_and_measure_words(checker, written, meant):
    assert checker.check([written])[0].revised == meant


@pytest.mark.parametrize(
    "text",
    [
        "那是一个柳树成荫的地方。",
        "他是一个汽车迷。",
        "外面有一个小花园。",
        "我读了一篇小说。",
        "第一个马上就来。",
    ],
)
def test_a_measure_word_is_judged_only_by_the_noun_that_it_counts(checker, text):
    assert "measures" not in [edit.source for edit in checker.check([text])[0].edits]


def test_a_sound_variant_of_an_idiom_is_no_error_but_a_garbled_one_is(checker):
    variants = ["奶奶不急不慢地走来了。", "我们班愣是一声没吭。", "鼓励能带来超乎意料的力量。"]
    assert [own.edits for own in checker.check(variants)] == [[]] * 3
    assert checker.check(["海面上风平浪缓。"])[0].revised == "海面上风平浪静。"


def test_a_particle_is_not_explained_as_part_of_the_next_word(checker):
    (edit,) = Checker(checker.wfst, min_confidence=0.3).check(["雨在淅淅沥沥的下着。"])[0].edits
    assert edit.message.key == "spelling_rule.manner"
