import csv
import re
from dataclasses import replace

import numpy as np
import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clsi.essays.flags.pauses import OddPunctuation
from clsi.essays.reasons import CAUSES, Examined
from clsi.scales.results import Assessment, Influence, reason

BOOKKEEPING = ("prompt", "scale_end", "other", "none")


@pytest.fixture(scope="module")
def unseen(examples):
    with (examples / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def reasons(found):
    return [line for line in found.influences if line.note.code not in BOOKKEEPING]


def told(scorer, text, raised):
    """All that the causes would say of this text, in Chinese."""
    model = scorer.model_
    essay = Examined(model.analyser.read([text], [""]), model.norms[0], model.analyser.decoder.wfst)
    messages = (describe(essay, raised) for aspect, _, describe in CAUSES if aspect != "errors")
    return [message.to("zh") for message in messages if message]


@given(data=st.data())
@settings(max_examples=25)
def test_points_add_up_and_no_reason_claims_more_than_its_aspect_gave(scorer, unseen, data):
    sentences = re.findall("[^。]+。", "".join(unseen))
    text = "".join(data.draw(st.lists(st.sampled_from(sentences), min_size=3, max_size=14, unique=True)))
    (found,) = scorer.assess([text], explain=True)
    total = found.start + sum(points or 0 for _, points in found.influences)
    assert total == pytest.approx(found.estimates["score"].raw, abs=2e-3)
    for note, points in reasons(found):
        assert points is None or 0 < points / found.terms[note.code] < 1.01


@pytest.mark.parametrize("script", ["s2t", "t2s"])
def test_reasons_are_few_and_each_has_a_figure_or_words_of_the_essay(scorer, unseen, script):
    texts, count = [opencc.OpenCC(script).convert(text) for text in unseen], 0
    for text, found in zip(texts, scorer.assess(texts, explain=True), strict=True):
        assert len(reasons(found)) <= 4
        assert bool(reasons(found)) != ("none" in [note.code for note, _ in found.influences])
        for note, _ in reasons(found):
            quoted = re.findall(r"“(.+?)(?:……)?”", note.zh) + re.findall(
                r"\w+", "".join(re.findall(r"如：([\w、]+)", note.zh))
            )
            quoted += re.findall("只用了 (.)", note.zh)
            assert quoted or re.search(r"\d", note.zh)
            assert [
                words for words in quoted if words not in "".join(text.split()) and " " not in words
            ] == []
            count += 1
    assert count >= len(unseen) / 2


def test_the_length_that_is_quoted_is_the_teachers_count_and_the_cause_of_its_points(scorer, unseen):
    model, text = scorer.model_, unseen[0][:120]
    essays = model.analyser.read([text], [""])
    typical = {name: np.array([own]) for name, own in model.norms[0].medians.items() if "length." in name}
    (found,), (other,) = (
        model.assess_batch(one, explain=True)
        for one in (essays, replace(essays, profile=essays.profile | typical))
    )
    note, points = next(line for line in found.influences if line.note.code == "length")
    assert note.en.startswith(f"Length: {len(''.join(text.split()))} characters")
    assert found.terms["length"] - other.terms["length"] <= points + 1e-3 < 0


def test_each_figure_is_what_a_teacher_would_count(scorer):
    run_on = (
        "那天我们去爬山，"
        + "".join(f"看见了{thing}，" for thing in "花草树鸟云河桥船鱼虾牛羊猫狗")
        + "就回家了。"
    )
    said = told(scorer, run_on, raised=False)
    assert f"“那天我们去爬山，看见了花，看见了……”一句长达{len(run_on)}字。可以断开" in said
    assert "逗号有15个，句末标点只有1个。一个意思说完就用句号" in said
    assert any(line.startswith("标点：只用了 ， 。") for line in said)
    assert any("“看见”出现了14次" in line for line in said)
    assert told(scorer, run_on, raised=True) == []

    themed = "坚持很难。他说：“坚持到底就是胜利啊！”我不知所措。坚持要吃苦。我们都要坚持。坚持让人兴高采烈。"
    said = told(scorer, themed, raised=True)
    assert "围绕中心展开：全文6句中有5句写到“坚持”" in said
    assert "有对话或引用：“坚持到底就是胜利啊！”" in said
    assert "用上了成语，如：不知所措、兴高采烈" in said


@given(st.text("我们的，。！“”\n a1…𠮷臺灣", max_size=40), st.booleans())
def test_no_text_breaks_a_reason(scorer, text, raised):
    assert all(told(scorer, "今天" + text, raised))


def test_an_essay_that_the_model_was_fitted_on_has_reasons_too(scorer, marked):
    found = scorer.assess(marked[0], explain=True)
    assert np.mean([bool(reasons(one)) for one in found]) > 0.5


def test_no_line_is_shown_as_nothing():
    lines = [Influence(reason("other"), points) for points in (-0.004, None, 0.01)]
    assert Assessment({}, influences=lines).shown_influences == lines[1:]


def test_the_lowest_score_is_above_nobody(scorer):
    (found,) = scorer.assess(["我很好。"])
    assert (found.estimates["score"].score, found.percentile) == (1, 0)


def test_literary_prose_loses_nothing_for_word_order(scorer, unseen):
    (found,) = scorer.assess(unseen[:1], explain=True)
    assert found.terms["disfluent"] == 0


def test_a_writer_who_favours_a_few_rarer_marks_loses_nothing(scorer, unseen):
    texts = ["亲爱的同学们：\n" + text.replace("，", "；", 1).replace("。", "！", 1) for text in unseen]
    essays, marks = (
        scorer.model_.analyser.read(texts, [""] * len(texts)),
        scorer.model_.norms[0][OddPunctuation],
    )
    unflagged = np.setdiff1d(range(len(texts)), list(marks.notes(essays, None)))
    assert not marks.doubts(essays)["odd_marks"][unflagged].any()
    assert replace(marks, fewest_kinds=0).doubts(essays)["odd_marks"][unflagged].any()


def test_a_short_essay_is_not_said_to_have_fewer_characters_than_it_shows(scorer):
    once = "那天下午下起了大雨，我没有带伞，只好在门口等妈妈。"
    plain, repeated = (
        {note.code: note.zh for note in one.flags}["too_short"] for one in scorer.assess([once, once * 3])
    )
    assert f"全文{len(once)}字" in plain
    assert "全文" not in repeated
