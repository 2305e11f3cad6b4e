import csv
import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.feedback.checker import Checker
from clsi.feedback.comments import draft
from clsi.feedback.prose import prose_of
from clsi.feedback.results import TYPES, Edit
from clsi.files.essays.essay import Essay
from clsi.marking.comments import drafted
from clsi.marking.findings import Finding
from clsi.marking.pipeline import checked
from clsi.marking.script import Script
from clsi.messages import LANGUAGES, Message, catalogue
from clsi.text.traditional import is_traditional

PLAIN = (
    "星期六上午，天气很好。爸爸带着全家人到郊外的农场去，"
    "大家在那里看了牛和羊，中午在树下吃了饭，下午才坐车回家。"
)
ESSAY = PLAIN + "弯弯的月亮像一只小船，挂在天上。我以经很累了。"
LETTER = (
    "小明，好久不見！雖然我最近很忙，但是我每天都練習寫字。我以經學了兩年中文，老師很有耐心，常常鼓勵我。"
    "下個月我打算去台南旅行，你要不要一起去？"
)


def edit(text, found, suggested, type="word", confidence=1.0, reason=""):
    start = text.index(found)
    return Edit(start, start + len(found), suggested, type, confidence, Message("common.plain", text=reason))


def draft_comment(essay, *found):
    return draft.draft_comment(prose_of(essay), *found)


def comment_by(checker, text):
    return next(checked(checker, [Script(Essay("", text))])).comment


def quotes(comment):
    return re.findall("[“「]([^“”「」]*)[”」]", comment)


@pytest.fixture(scope="module")
def learners(checker):
    return Checker(checker.wfst, writers="learner")


@pytest.mark.parametrize(("lang", "stop"), [("zh", "。"), ("en", ".")])
def test_a_comment_praises_then_mends_then_gives_a_step(checker, lang, stop):
    comment = comment_by(checker, ESSAY).to(lang)
    assert quotes(comment)[:3] == ["弯弯的月亮像一只小船，挂在天上", "以经", "已经"]
    assert comment.count(stop) == 3


def test_stored_edits_give_the_same_comment(checker):
    essay = Essay("a", f"农场\n姓名：王明\n{ESSAY}")
    (own,) = checker.check([essay])
    stored = [
        replace(e, message=Message("common.translated", zh=e.message.to("zh"), en=e.message.to("en")))
        for e in own.edits
    ]
    assert draft_comment(essay, stored, own.praise).parameters == comment_by(checker, essay.text).parameters


def test_a_rejected_edit_leaves_the_comment_and_an_added_one_unseats_praise(checker):
    (own,) = checker.check([ESSAY])
    comment = draft_comment(ESSAY, [edit(ESSAY, "挂", "停")], own.praise).to("zh")
    assert quotes(comment)[:3] == ["挂在天上", "挂", "停"]
    assert "以经" not in comment
    assert "小船" not in comment


def test_nothing_is_praised_in_a_sentence_with_an_error_or_a_doubt():
    text = PLAIN + "田里是绿油油的麦子，都以经长高了。"
    doubt, mark = edit(text, "以", "已", "character", 0.25), edit(text, "，都", "。都", "punctuation", 0.25)
    assert "绿油油" in draft_comment(text, [], [], None, [mark])
    assert "绿油油" not in draft_comment(text, [], [], None, [doubt])
    assert "绿油油" not in draft_comment(text, [replace(doubt, confidence=0.9)], [])


def test_a_learner_is_not_praised_for_hard_words_that_may_be_misused(learners):
    comment = comment_by(learners, "最近很多商店一连破产，我很担心。我的朋友以至于家人都在找工作。")
    assert not {"一连", "以至于"} & set(quotes(comment))


def test_two_lines_are_not_called_one_long_sentence():
    line = "到家以后，哥哥去洗澡了，姐姐去做晚饭了，爸爸去楼下停车了，妈妈在阳台上收衣服"
    assert "9个逗号" in draft_comment(f"{line}，{line}。", [], []).to("zh")
    assert "逗号" not in draft_comment(f"{line}\n{line}。", [], []).to("zh")


def test_a_doubtful_particle_is_asked_about_and_not_corrected():
    text = PLAIN + "弟弟飞快的跑回家。"
    likely, unlikely = (
        replace(edit(text, "的跑", "地", "character", p), end=text.index("跑")) for p in (0.7, 0.5)
    )
    assert quotes(draft_comment(text, [likely], []).to("zh")) == ["弟弟飞快的跑回家", "的", "地"]
    assert draft_comment(text, [unlikely], []) == draft_comment(text, [], [])


def test_a_particle_before_a_counted_noun_is_not_asked_about():
    text = PLAIN + "一阵急促的敲门声响了起来。"
    likely = replace(edit(text, "的敲", "地", "character", 0.7), end=text.index("敲"))
    assert draft_comment(text, [likely], []) == draft_comment(text, [], [])


@pytest.mark.parametrize(("claim", "argues"), [("路上应该不堵", False), ("我们要多去郊外", True)])
def test_a_story_is_not_told_how_to_argue(claim, argues):
    comment = draft_comment(f"{PLAIN}天还早，所以{claim}。", [], []).to("zh")
    assert bool(re.search("道理|看法|不同意", comment)) == argues


def test_a_letter_is_told_to_add_a_wish_only_if_it_has_none_and_never_to_grow():
    letter = f"亲爱的小雨：\n你好！{PLAIN}下次你也来吧。"
    assert "good wish" in draft_comment(letter, [], []).to("en")
    comment = draft_comment(f"{letter}\n祝你进步！", [], []).to("zh")
    assert not re.search("祝|字", comment)
    assert "good wish" not in draft_comment(letter.replace("小雨", "同学们"), [], []).to("en")


@pytest.mark.parametrize("type", TYPES)
def test_an_unsure_edit_changes_nothing(type):
    unsure, sure = (draft_comment(PLAIN, [edit(PLAIN, "坐", "乘", type, p)], []) for p in (0.79, 0.9))
    assert unsure == draft_comment(PLAIN, [], []) != sure


def test_a_guess_that_she_accepts_is_in_the_comment():
    guess = Finding.of_edit(edit(PLAIN, "坐", "乘", confidence=0.5))
    for decision in (None, "accepted"):
        script = Script(Essay("", PLAIN), findings=[replace(guess, decision=decision)], checked=True)
        assert ("乘" in drafted(script).comment.to("zh")) == bool(decision)


def test_no_wording_calls_an_essay_free_of_errors():
    wordings = "".join(text for lang in LANGUAGES for text in catalogue.table(lang, "comment").values())
    assert not re.search("(?<!有)没有(发现|错|语病)|通顺流畅|no (error|mistake)|flawless", wordings)


def test_every_wording_of_an_entry_has_its_parameters():
    for lang in LANGUAGES:
        for key, text in catalogue.table(lang, "comment").items():
            assert len({frozenset(re.findall(r"{\w+}", line)) for line in text.splitlines()}) == 1, key


@pytest.mark.parametrize(
    ("addition", "quoted"),
    [
        ("首先要准备好吃的东西，其次要带上雨伞和水，最后别忘了相机。", ["首先", "其次", "最后"]),
        ("妹妹蹲下去，捧着一只小鸡。", ["蹲下", "捧着"]),
        ("田里是绿油油的麦子。", ["绿油油"]),
        ("爷爷笑着说：“明年再来吧。”", ["笑着说"]),
        ("他去喂牛。他去喂羊。他去摘果子。他去浇花。他去找小狗。", ["他"]),
        ("真是难忘的一天!", ["真是难忘的一天!", "!"]),
        ("难道这不是最好的休息吗？", ["难道"]),
        ("然后看书，然后写字。然后吃饭，然后洗澡，然后睡觉。", ["然后"]),
        ("大家在路上唱了很多歌，一点也不觉得累。" * 2 + "天黑了。", ["大家在路上唱了很多歌"]),
        (
            "到家以后，哥哥去洗澡，姐姐去做饭，爸爸去停车，妈妈在收衣服，爷爷在看报纸，奶奶在给花浇水，弟弟在沙发上睡着了，小狗也在门口睡着了，家里安静下来。",
            ["到家以后，哥哥去洗澡"],
        ),
    ],
)
def test_what_is_said_comes_and_goes_with_its_evidence(addition, quoted):
    assert quotes(draft_comment(PLAIN, [], []).to("zh")) == []
    assert quotes(draft_comment(PLAIN + addition, [], []).to("zh"))[: len(quoted)] == quoted


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "好。",
        "。！？" * 30,
        "I like 北京 very much. " * 9,
        "きょうは学校で友達とあそびました。" * 5,
    ],
)
def test_there_is_no_comment_without_enough_chinese(checker, text):
    assert comment_by(checker, text) is None


def test_a_traditional_essay_gets_a_traditional_comment_with_its_own_words(learners):
    comment = comment_by(learners, LETTER).to("zh")
    assert {"雖然", "但是", "以經", "已經"} <= set(quotes(comment))
    assert "“" not in comment
    assert not set("这说错词写个别练读") & set(comment)
    assert not any(map(is_traditional, draft_comment(PLAIN, [], []).to("zh")))


def test_a_reason_is_put_into_the_essays_script():
    faulty = edit(LETTER, "打算", None, "sentence", reason="语义重复：“台南”不对。")
    assert "語義重複：「台南」不對" in draft_comment(LETTER, [faulty], []).to("zh")


def test_a_learners_words_are_listed_by_level_as_written(checker, learners):
    vocabulary = learners.check([LETTER])[0].vocabulary
    assert "老師" in vocabulary["1"]
    assert "鼓勵" in vocabulary["4"]
    assert not {"以經", "已經", "台南"} & {word for words in vocabulary.values() for word in words}
    assert checker.check([LETTER])[0].vocabulary is None


def test_a_class_with_the_same_findings_is_no_form_letter():
    texts = [f"{PLAIN}我们一共走了{number}步。我以经很累了。" for number in range(45)]
    comments = [draft_comment(text, [edit(text, "以", "已", "character")], []).to("zh") for text in texts]
    assert len(set(comments)) >= 15


PIECES = [
    *ESSAY.split("。"),
    *LETTER.split("，"),
    *'。，；\n “”"{}像😀\ud800\x1b',
    "首先",
    "笑着说：",
    "的的",
]


@given(st.lists(st.sampled_from(PIECES), min_size=2).map("".join), st.integers(0, 99))
def test_any_edit_of_any_text_can_be_commented_on(text, seed):
    rng = random.Random(seed)
    start = rng.randint(0, len(text))
    end = min(start + rng.choice([0, 0, 1, 2, 80]), len(text))
    fix, reason = rng.choice([None, "", "得", "{0}"]), Message("common.plain", text="{x}\n\x1b")
    comment = draft_comment(text, [Edit(start, end, fix, rng.choice(TYPES), 1.0, reason)], [])
    assert comment is None or not {"\n", "\x1b"} & set(comment.to("zh") + comment.to("en"))


def test_every_output_has_the_praise_and_the_comment(clsi):
    Path("a.txt").write_text(ESSAY, encoding="utf-8")
    Path("b.docx").write_bytes(b"PK\x03\x04broken")
    record, unread = json.loads(clsi("check", "a.txt", "b.docx", "--format", "json", "--lang", "zh").stdout)
    assert record["praise"] == [{"start": len(PLAIN), "end": ESSAY.index("我以"), "kind": "simile"}]
    assert "“以经”应写作“已经”" in record["comment"]
    assert "vocabulary" not in record
    assert (unread["praise"], unread["comment"]) == ([], None)
    assert f"    评语：{record['comment']}\n" in clsi("check", "a.txt", "--lang", "zh").stdout
    (row,) = csv.DictReader(clsi("check", "a.txt", "--format", "csv").stdout.splitlines())
    assert row["praise"] == f"{len(PLAIN)}: Simile: 弯弯的月亮像一只小船，挂在天上。"
    assert "“以经” should be “已经”" in row["comment"]


def test_a_learner_gets_words_by_level_and_errors_by_type(clsi):
    arguments = "check", "-", "--writers", "learner"
    (record,) = json.loads(clsi(*arguments, "--format", "json", stdin=LETTER).stdout)
    assert record["errors_by_type"]["character"] == 1
    assert sum(record["errors_by_type"].values()) == len(record["edits"])
    shown = clsi(*arguments, stdin=LETTER).stdout
    assert f"{len(record['vocabulary']['1'])} at HSK 1" in shown
    assert "Wrong character 1" in shown
