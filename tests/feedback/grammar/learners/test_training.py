"""The parts of training/learners/ that need no torch."""

import importlib

import pytest

from clsi.feedback.grammar.learners.detector import WEIGHTS, load_detector
from clsi.wfst.files import open_lm


@pytest.fixture
def training(monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath / "training" / "learners")
    return importlib.import_module


def test_errors_that_are_put_in_can_be_taken_out_again(training):
    tagged = training("tagged")
    errors = [tagged.Error(2, 2, "了", "missing"), tagged.Error(3, 4, "件", "word")]
    errors.append(tagged.Error(6, 7, "", "redundant"))
    essays = [[tagged.Sentence("我买一个衣服的。", errors)]] * 5
    spoiler = training("spoiling").Spoiler(open_lm(None), load_detector(WEIGHTS, False).vocabulary, essays)
    text = "他昨天在商店买了一件很漂亮的衣服。"
    spoilt = [sentence for (sentence,) in spoiler.spoil([[tagged.Sentence(text, [])]] * 200, (2,))]
    assert {sentence.corrected().text for sentence in spoilt} == {text}
    assert {error.type for s in spoilt for error in s.errors} == {"missing", "redundant", "word", "order"}
    assert sum("一个" in sentence.text for sentence in spoilt) > 50


def test_the_folds_share_out_the_essays(training, shared):
    read = training("tagged").read_tocfl
    first, second = ({"".join(s.text for s in essay) for essay in read(shared, [fold])} for fold in (1, 2))
    assert min(len(first), len(second)) > 400
    assert len(first & second) == 0
