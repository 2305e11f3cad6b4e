import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.errors import ClsiError
from clsi.feedback.checker import Checker
from clsi.feedback.spelling.evidence import examine
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.text.characters import as_text
from clsi.wfst.confusions import Confusions, read_confusions
from clsi.wfst.decoder import Decoder

FAULTY, MENDED = "我以经知到了，今天很高心。", "我已经知道了，今天很高兴。"


def changes(checker, text):
    return [(c.offset, c.found, c.suggested) for c in checker.check([text])[0].corrections]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (FAULTY, MENDED),
        ("他跑的很快。", "他跑得很快。"),
        ("她高兴的说：谢谢你。", "她高兴地说：谢谢你。"),
        ("他累的满头大汗。", "他累得满头大汗。"),
        ("小鸟欢快的唱着歌。", "小鸟欢快地唱着歌。"),
        ("这是我地书。", "这是我的书。"),
        ("我小的事后住在台北。", "我小的时候住在台北。"),
        ("我以經知到這個問提了。", "我已經知道這個問題了。"),
        ("她的頭法很長，也很漂亮。", "她的頭髮很長，也很漂亮。"),
    ],
)
def test_wrong_characters_are_corrected_in_the_writers_script(checker, written, meant):
    assert checker.check([written])[0].corrected == meant


@pytest.mark.parametrize(
    "text",
    [
        MENDED,
        "妳為甚麼穿著這麼厚的衣服？我們計畫後天去臺灣。",
        "这个办法的效果很显著。",
        "他写的很多书都出版了。妈妈的笑，是最美的。",
        "I have 3 apples.",
        "",
        " \n",
    ],
)
def test_a_clean_text_comes_back_as_it_was(checker, text):
    (feedback,) = checker.check([text])
    assert (feedback.corrected, feedback.corrections) == (text, [])


@given(st.text(" \n\r\t\u3000\u200b😀𠮷a1…", max_size=8))
def test_offsets_count_code_points_in_the_text_as_given(checker, noise):
    text = f"{noise}。我以经知到了。{noise}。今天很高心。"
    assert changes(checker, text) == [(text.index(a), a, b) for a, b in ("以已", "到道", "心兴")]


@given(
    st.lists(
        st.text(st.sampled_from("我以经的地他她们。\n《》張頭😀\ud800\x00") | st.characters()), max_size=3
    )
)
def test_the_corrections_are_the_only_changes(checker, texts):
    for text, feedback in zip(texts, checker.check(texts), strict=True):
        differences = [
            (n, a, b) for n, (a, b) in enumerate(zip(text, feedback.corrected, strict=True)) if a != b
        ]
        assert differences == [(c.offset, c.found, c.suggested) for c in feedback.corrections]
        assert all(0 <= s.start < s.end <= len(text) and 0 <= s.severity <= 1 for s in feedback.awkward)


def test_a_text_is_judged_alone_whatever_its_batch(checker):
    texts = ["我很高心", "以经好了", "", FAULTY * 3]
    alone = [checker.check([text])[0] for text in texts]
    assert Checker(checker.wfst, jobs=2).check(texts * 700) == alone * 700


def test_a_higher_confidence_keeps_a_subset(checker, examples):
    text = (examples / "essay.txt").read_text(encoding="utf-8")
    low, high = (Checker(checker.wfst, min_confidence=p).check([text])[0].corrections for p in (0.02, 0.6))
    assert high == [c for c in low if c.confidence >= 0.6]
    assert 0 < len(high) < len(low)
    with pytest.raises(ClsiError, match="from 0 to 1"):
        Checker(checker.wfst, min_confidence=45)


def test_a_term_that_the_writer_keeps_using_is_left_alone(checker):
    sentence, eager = "老班对我们很好。", Checker(checker.wfst, min_confidence=0.05)
    assert changes(eager, sentence) == [(1, "班", "板")]
    assert changes(eager, sentence * 3) == []
    assert len(changes(eager, "我以经到了。" * 3)) == 3  # a known slip, however often it is made


def test_a_slip_among_much_clean_text_gets_less_confidence(checker):
    alone, among = checker.check(["我以经到了。", "我以经到了。" + MENDED * 100])
    assert among.corrections[0].confidence < alone.corrections[0].confidence


@pytest.mark.parametrize("word", ["高心", "很高心。", "以經知到了，今天很高心"])
def test_protected_words_are_left_alone(checker, word):
    found = changes(Checker(checker.wfst, protected=[word]), FAULTY)
    assert found == ([] if "以" in word else [(1, "以", "已"), (4, "到", "道")])


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("同学王以经来了", "王以经"),
        ("我叫高心", "高心"),
        ("他看《知到》", "知到"),
        ("有三百五十人", "三百五十"),
        ("我爱诸葛亮", "诸葛亮"),
    ],
)
def test_names_titles_and_numbers_cannot_change(checker, text, kept):
    free = survey(checker.wfst, working_copy([text])).free
    assert free[0]
    assert not free[text.index(kept) :][: len(kept)].any()


@pytest.mark.parametrize(
    ("text", "possible"),
    [
        ("我妈妈很忙，他每天工作。", True),
        ("我朋友很忙，他每天工作。", False),
        ("我爸爸爱妈妈，他每天工作。", False),
        ("我妈妈很忙，他们每天工作。", False),
    ],
)
def test_a_pronoun_changes_only_after_an_antecedent(checker, text, possible):
    table = Confusions.of([("他", "她", 0.0)])
    candidates, _ = examine(checker.wfst, table, checker.usage, survey(checker.wfst, working_copy([text])))
    assert as_text(candidates.meant) == "她" * possible


def test_a_candidates_gain_is_the_change_in_the_sentences_weight(checker):
    texts = working_copy(["我以经到了。", "我已经到了。"])
    written, meant = Decoder(checker.wfst).decode(texts).scores
    candidates, evidence = examine(
        checker.wfst, Confusions.of([("以", "已", 1.0)]), checker.usage, survey(checker.wfst, texts)
    )
    assert candidates.places.tolist() == [1]
    assert evidence["gain"][0] == pytest.approx(meant - written, abs=1e-3)


@pytest.mark.parametrize("rule", [1, 2, 3])
def test_scrambled_words_are_marked_and_fluent_ones_are_not(checker, rule):
    fluent, scrambled = "我们要努力学习，为国家的发展作出贡献。", "的了我们在是把的被了。"
    calm, jumbled = Checker(checker.wfst, rule=rule).check([fluent, f"{fluent}😀 {scrambled}"])
    assert calm.awkward == []
    assert [span.start >= len(fluent) + 2 for span in jumbled.awkward] == [True]


def test_the_shipped_table_is_large_and_its_costs_follow_likeness():
    table = read_confusions()
    assert np.count_nonzero(np.diff(table.bounds)) >= 6674
    costs = table.candidates("在")
    assert costs["再"] < costs["载"] < costs["菜"]
