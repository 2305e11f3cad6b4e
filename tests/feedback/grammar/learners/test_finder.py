from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.feedback.checker import Checker
from clsi.feedback.grammar.learners.detector import WEIGHTS, load_detector
from clsi.feedback.grammar.learners.finder import LearnerFinder
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.feedback.text_batch import TextBatch
from clsi.wfst.files import open_lm

MENDED = {
    "他喜欢打球，也我喜欢打球。": "他喜欢打球，我也喜欢打球。",
    "他是一个很聪明学生。": "他是一个很聪明的学生。",
    "我們昨天看了一個電影。": "我們昨天看了一部電影。",
}


@pytest.fixture(scope="module")
def wfst(private_cache):
    return open_lm(None)


@pytest.fixture(scope="module")
def learners(wfst):
    return Checker(wfst, writers="learner")


def found(wfst, texts, least=0.1, protected=()):
    return LearnerFinder(wfst, least).find(TextBatch(survey(wfst, working_copy(texts), protected), texts))


@pytest.mark.parametrize(("written", "meant"), MENDED.items())
def test_typical_errors_are_mended_and_the_mended_text_is_left_alone(learners, written, meant):
    faulty, right = learners.check([written, meant])
    assert faulty.revised == meant
    assert right.edits == []


def test_native_writers_get_none_of_this(wfst):
    assert Checker(wfst).check(["我们昨天看了一个电影。"])[0].edits == []


def test_the_message_teaches(learners):
    (edit,) = learners.check(["我们昨天看了一个电影。"])[0].edits
    assert (edit.type, edit.message.to("zh")) == ("word", "量词不当：这里用“部”，不用“个”")


def test_an_unsure_fix_leaves_the_place_alone(wfst, monkeypatch):
    monkeypatch.setattr("clsi.feedback.grammar.learners.finder.SURE_FIX", 1)
    feedback = Checker(wfst, writers="learner").check(MENDED)
    assert [own.revised for own in feedback] == list(MENDED)
    assert all(own.edits[0].message.key.endswith("_place") for own in feedback)


def test_a_text_gets_the_same_findings_alone_as_in_a_batch(learners):
    for text, together in zip(MENDED, learners.check(MENDED), strict=True):
        (alone,) = learners.check([text])
        assert [astuple(e)[:4] for e in alone.edits] == [astuple(e)[:4] for e in together.edits]
        assert all(
            a.confidence <= b.confidence + 0.002 for a, b in zip(alone.edits, together.edits, strict=True)
        )


def test_an_error_at_the_end_of_a_text_hides_none_at_the_start_of_the_next(wfst):
    texts = ["昨天我没有去了", "也我喜欢打球。"]
    assert len(found(wfst, texts)) == sum(len(found(wfst, [text])) for text in texts) >= 2


def test_a_protected_word_is_not_changed(wfst):
    text = "我昨天在商店买了一个衣服。"
    assert [f for f in found(wfst, [text]) if f.start < 12 and f.end > 8]
    assert not [f for f in found(wfst, [text], protected=["一个衣服"]) if f.start < 12 and f.end > 8]


def test_the_end_of_a_potential_complement_is_not_deleted(wfst, monkeypatch):
    monkeypatch.setattr("clsi.feedback.grammar.learners.proposals._FAINT", 0)
    surveyed = survey(wfst, working_copy(["我等不了他了。"]))
    proposals, _ = load_detector(WEIGHTS, False).examine(wfst, surveyed)
    assert {p.start for p in proposals if p.type == "redundant" and p.end == p.start + 1} == {0, 1, 2, 4, 5}


def test_spelling_is_not_judged(wfst):
    assert {f.suggested for f in found(wfst, ["他跑的很快，慢慢的走。"], 0)} & {"得", "地"} == set()


@given(st.lists(st.text("我了的是很个去在书学校，。\nA1𠮷", max_size=30), min_size=1, max_size=3))
def test_findings_are_well_formed_in_any_text(wfst, texts):
    text, reached = working_copy(texts), 0
    for finding in found(wfst, texts, 0):
        assert reached <= finding.start <= finding.end <= len(text.chars)
        assert not ((finding.start < text.sentence_bounds) & (text.sentence_bounds < finding.end)).any()
        assert (finding.start == finding.end) == (finding.type == "missing")
        assert 0 < finding.confidence < 1
        reached = finding.end
