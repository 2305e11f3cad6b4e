import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.feedback.edits import applied
from clsi.marking.drafts import revision_of
from clsi.marking.findings import Finding
from clsi.messages import Message
from clsi.text.spans import Span

FIRST = "我以经写完了作业，就去河边玩。\n弟弟高兴的的跳起来。\n天黑了，我们才回家吃饭。"
KINDS = ("mended", "rewritten", "remaining", "overlooked", "new")


def slip(text, before, found, suggested):
    start = text.index(before + found) + len(before)
    return Finding(start, start + len(found), suggested, "word", 0.9, Message("common.none"))


ERRORS = [slip(FIRST, "我", "以", "已"), slip(FIRST, "高兴", "的", ""), slip(FIRST, "我们才", "", "想起")]


def fates(second, findings=()):
    revision = revision_of(FIRST, 30, ERRORS, second, findings)
    return {
        kind: [one.suggested for one in getattr(revision, kind)] for kind in KINDS if getattr(revision, kind)
    }


def test_an_error_that_is_left_remains_though_nothing_finds_it_again():
    assert fates(FIRST) == fates(FIRST.replace("\n", "\n\u3000\u3000")) == {"remaining": ["已", "", "想起"]}
    assert fates(FIRST, ERRORS) == {"remaining": ["已", "", "想起"]}


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (applied(FIRST, ERRORS), {"mended": ["已", "", "想起"]}),
        (FIRST.replace("以经", "己经"), {"rewritten": ["已"], "remaining": ["", "想起"]}),
        (FIRST.partition("\n")[2], {"rewritten": ["已"], "remaining": ["", "想起"]}),
        (
            "\n".join(reversed(FIRST.replace("以", "已").splitlines())),
            {"mended": ["已"], "remaining": ["", "想起"]},
        ),
        ("完全不同的另一篇文章。", {"rewritten": ["已", "", "想起"]}),
    ],
)
def test_only_the_suggested_fix_counts_as_mended(second, expected):
    assert fates(second) == expected


def test_an_error_is_new_only_if_the_first_draft_did_not_have_its_words():
    second = applied(FIRST, ERRORS) + "明天我门再去。"
    found = [slip(second, "就去", "河边", "河畔"), slip(second, "明天我", "门", "们")]
    assert fates(second, found) == {"mended": ["已", "", "想起"], "overlooked": ["河畔"], "new": ["们"]}


@given(st.text("甲乙丙 \n", max_size=20), st.text("甲乙丙 \n", max_size=20))
def test_what_is_neither_removed_nor_added_is_the_same_in_both(first, second):
    def kept(text, spans):
        return [c for n, c in enumerate(text) if not c.isspace() and not any(a <= n < b for a, b in spans)]

    revision = revision_of(first, None, [], second, [])
    assert kept(first, revision.removed) == kept(second, revision.added)


@pytest.mark.parametrize("second", [FIRST, FIRST.replace("以", "已")])
def test_what_was_read_unsurely_is_neither_a_change_nor_an_error_that_is_mended_or_remains(second):
    second = second.replace("河边", "何边").replace("弟弟", "弟弟和几个好朋友一起")
    unsure = [Span(at, at + 1) for at in (1, second.index("何"), second.index("朋"))]
    revision = revision_of(FIRST, 30, ERRORS, second, [], (), unsure)
    assert not revision.mended and revision.remaining == ERRORS[1:]
    assert [span.of(second) for span in revision.added] == ["和几个好朋友一起"] and not revision.removed


def test_an_error_that_she_now_rejects_does_not_remain():
    assert revision_of(FIRST, 30, ERRORS, FIRST, [], rejected=ERRORS[:1]).remaining == ERRORS[1:]
