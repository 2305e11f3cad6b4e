import pytest

from clsi.feedback.checker import Checker


@pytest.fixture(scope="module")
def learners(checker):
    return Checker(checker.wfst, writers="learner")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("我喜欢中国菜,也喜欢日本菜.你呢?", "我喜欢中国菜，也喜欢日本菜。你呢？"),
        ("我昨天去了 tushuguan 看书，很高兴。", "我昨天去了图书馆看书，很高兴。"),
        ("我昨天去了túshūguǎn看书。", "我昨天去了图书馆看书。"),
        ("我很喜欢學習汉语，因为汉语很有意思。", "我很喜欢学习汉语，因为汉语很有意思。"),
        ("我們很喜歡這個学校，因為老師對我們很好。", "我們很喜歡這個學校，因為老師對我們很好。"),
        ("这本书3.5元，我很喜欢,你呢？", None),
        ("我喜欢用email和朋友聊天。", None),
        ("我們住在台北，那裡的人很好。", None),
    ],
)
def test_what_the_keyboard_left_is_put_right(learners, written, meant):
    (feedback,) = learners.check([written])
    edits = [edit for edit in feedback.edits if edit.source == "keyboard"]
    assert (feedback.revised if edits else None) == meant
