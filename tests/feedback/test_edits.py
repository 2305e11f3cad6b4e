from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.errors import ClsiError
from clsi.feedback import DOUBTFUL, WRITERS
from clsi.feedback.checker import Checker
from clsi.feedback.edits import Manuscript, applied, settled
from clsi.feedback.results import RawEdit
from clsi.feedback.spelling.guards import working_copy
from clsi.files.essays.essay import Essay

FAULTY = "我以经知到了，今天很高心。"
PHRASES = [
    "我以经",
    "大约",
    "十个",
    "左右",
    "的",
    "防止",
    "不再",
    "不但他",
    "会唱，还会",
    "他養成了每天早起讀書",
]


def finding(start, end, suggested="", type="word", confidence=0.5):
    return RawEdit(start, end, suggested, type, confidence, "spelling_alone.sound")


def revised(text, *findings):
    copy = working_copy([text])
    return applied(
        text, Manuscript(text, 0, copy.chars, copy.chars, copy.offsets, copy.traditional[0]).edits(findings)
    )


def changes(checker, text):
    return [(edit.start, edit.end, edit.suggested) for edit in checker.check([text])[0].edits]


def test_a_wrong_character_wins_an_overlap_and_then_the_surer_finding():
    wrong, over_it = finding(1, 2, "已", "character"), finding(0, 3, confidence=0.9)
    sure, inside, beside = finding(4, 7, confidence=0.8), finding(5, 5, "了"), finding(7, 7, "了")
    findings = [finding(7, 7, "的", confidence=0.4), inside, over_it, beside, sure, wrong]
    assert settled(working_copy([FAULTY]), findings, []) == [wrong, sure, beside]


def test_nothing_is_changed_in_a_protected_word_or_put_into_it():
    before, after = finding(7, 7, "在"), finding(9, 10)
    findings = [before, finding(8, 8, "年"), finding(6, 8), after]
    assert settled(working_copy([FAULTY]), findings, ["今天"]) == [before, after]


def test_protection_holds_for_the_rules(checker):
    text = "運動員們凱旋歸來。"
    assert changes(checker, text) == [(6, 8, "")]
    assert changes(Checker(checker.wfst, protected=["凯旋归来"]), text) == []


@pytest.mark.parametrize(
    ("text", "edit", "meant"),
    [
        ("我到\n学校", finding(2, 2, "了"), "我到了\n学校"),
        ("好……\n　　去学校", finding(2, 2, "我"), "好……\n　　我去学校"),
        ("我增\n加了体质", finding(1, 3, "增强"), "我增\n强了体质"),
        ("她的頭很長", finding(3, 3, "发"), "她的頭髮很長"),
        ("不但妳會說「臺灣」", finding(0, 9, '你不但会说"台湾"'), "妳不但會說「臺灣」"),
    ],
)
def test_a_fix_keeps_the_writers_layout_and_forms(text, edit, meant):
    assert revised(text, edit) == meant


def test_a_message_quotes_the_writers_script(checker):
    (edit,) = checker.check(["這樣做起到了節約的目的。"])[0].edits
    assert edit.suggested == "達到"
    (edit,) = checker.check(["他遲到的緣故是因為路上堵車。"])[0].edits
    assert "“緣故”和“因為”" in edit.message.to("zh")


@given(st.text(" \n\r\t\u3000\u200b😀𠮷a1…", max_size=8))
def test_offsets_count_code_points_in_the_text_as_given(checker, noise):
    text = f"{noise}。我以经到了。{noise}。这件事涉及到每个人。"
    wrong, extra = text.index("以"), text.rindex("到")
    assert changes(checker, text) == [(wrong, wrong + 1, "已"), (extra, extra + 1, "")]


@pytest.mark.parametrize("writers", WRITERS)
@given(
    st.lists(
        st.lists(st.sampled_from([*PHRASES, *"。，\n “”《》張😀\ud800\x00"]) | st.characters()).map("".join),
        max_size=3,
    )
)
def test_the_edits_are_the_only_changes_and_never_overlap(checker, writers, texts):
    for text, feedback in zip(texts, Checker(checker.wfst, writers=writers).check(texts), strict=True):
        differences = [
            (n, a, b) for n, (a, b) in enumerate(zip(text, feedback.corrected, strict=True)) if a != b
        ]
        assert differences == [(c.offset, c.found, c.suggested) for c in feedback.corrections]
        ends = [0, *(end for edit in feedback.edits for end in (edit.start, edit.end)), len(text)]
        assert all(a <= b for a, b in pairwise(ends))
        chars = list(text)
        for edit in reversed(feedback.edits):
            if edit.suggested is not None:
                chars[edit.start : edit.end] = edit.suggested
        assert "".join(chars) == feedback.revised
        assert all(0 <= s.start < s.end <= len(text) and 0 <= s.severity <= 1 for s in feedback.awkward)


def test_a_text_is_judged_alike_in_any_batch_and_classmates_take_no_finding_away(checker):
    texts = ["我很高心，大约", "十个左右，以经好了“", "", FAULTY * 3]
    together = Checker(checker.wfst, jobs=2).check(texts * 700)
    assert [own.revised for own in together] == [own.revised for own in together[:4]] * 700
    for text, own in zip(texts, together, strict=False):
        assert set(changes(checker, text)) <= {(edit.start, edit.end, edit.suggested) for edit in own.edits}


def test_names_and_a_teachers_comment_are_not_checked(checker):
    text = "我以经长大了\n姓名：高心\n今天我很高心，因为我学会了骑车。\n老师评语：你以经写了大约五百字左右。"
    (feedback,) = checker.check([Essay("a", text)])
    assert [edit.start for edit in feedback.edits] == [1, text.index("心，")]
    assert feedback.revised == text.replace("以", "已", 1).replace("心，", "兴，")


def test_a_higher_confidence_keeps_a_subset(checker, examples):
    text = (examples / "essay.txt").read_text(encoding="utf-8")
    low, high = (Checker(checker.wfst, min_confidence=p).check([text])[0].edits for p in (0.02, 0.6))
    assert high == [edit for edit in low if edit.confidence >= 0.6]
    assert 0 < len(high) < len(low)


def test_the_doubtful_edits_are_those_that_a_lower_confidence_would_add(checker, examples):
    text = (examples / "essay.txt").read_text(encoding="utf-8")
    usual, low = (Checker(checker.wfst, min_confidence=p).check([text])[0] for p in (0.9, DOUBTFUL))
    assert usual.doubtful == [edit for edit in low.edits if edit.confidence < 0.9] != []


def test_bad_settings_are_refused(checker):
    with pytest.raises(ClsiError, match="from 0 to 1"):
        Checker(checker.wfst, min_confidence=45)
    with pytest.raises(ClsiError, match="native, learner"):
        Checker(checker.wfst, writers="pupils")


@pytest.mark.parametrize("rule", [1, 2, 3])
def test_scrambled_words_are_awkward_and_fluent_ones_are_not(checker, rule):
    fluent, scrambled = "我们要努力学习，为国家的发展作出贡献。", "的了我们在是把的被了。"
    calm, jumbled = Checker(checker.wfst, rule=rule).check([fluent, f"{fluent}😀 {scrambled}"])
    assert calm.awkward == []
    assert [span.start >= len(fluent) + 2 for span in jumbled.awkward] == [True]
