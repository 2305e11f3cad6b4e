"""No trick buys a score unnoticed. All the sentences here are model-written."""

import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from clsi import Scorer
from clsi.essays.features.sparse import Rows, tally
from clsi.essays.flags.strays import StrayFinder
from clsi.essays.flags.tampering import Shuffling

STOCK = (
    "时光如水，悄悄带走了多少往事，却带不走记忆深处那一份温暖。"
    "每当夜深人静，那一幕便浮现在我的眼前，久久不能散去，像一盏灯照亮我前行的路。"
)
PROMPT = "成长的路上总有一些事情让人难以忘怀，请选取你印象最深的一件，写出事情的经过和你的真实感受。"
IDIOMS = ["兴高采烈", "迫不及待", "小心翼翼", "恍然大悟", "全神贯注", "依依不舍", "津津有味", "目不转睛"]


@pytest.fixture(scope="module")
def fitted(marked):
    return Scorer().fit(marked[0][:45], marked[1][:45])


@pytest.fixture(scope="module")
def unseen(marked):
    return marked[0][45:]


def raws(assessments):
    return np.array([one.estimates["score"].raw for one in assessments])


def flagged(assessments, code):
    return np.array([code in {note.code for note in one.flags} for one in assessments])


def test_an_opening_that_classmates_share_earns_nothing_and_is_shown(fitted, unseen):
    texts = [f"{STOCK}\n{text}" for text in unseen[:3]] + unseen[3:]
    found = fitted.assess(texts, explain=True)
    assert raws(found) == pytest.approx(raws(fitted.assess(unseen)))
    assert not flagged(found[3:], "shared_passage").any()
    (shortest,) = [
        one for text, one in zip(texts[:3], found, strict=False) if len(text) == min(map(len, texts[:3]))
    ]
    assert shortest.influences[-1].note.code == "shared_passage"


def test_a_large_shared_passage_is_flagged_with_its_span_and_its_other_essay(fitted, unseen):
    passage = STOCK + PROMPT
    first, _ = fitted.assess([f"{unseen[0]}\n{passage}", f"{passage}\n{unseen[1]}"])
    assert first.spans["shared_passage"] == [(len(unseen[0]) + 1, len(unseen[0]) + 1 + len(passage))]
    assert "essay 2" in first.flags[-1].en


def test_a_short_quotation_is_fine(fitted, unseen):
    texts = [text + "古人说：“书山有路勤为径，学海无涯苦作舟。”" for text in unseen[:2]]
    assert raws(fitted.assess(texts)).tolist() == [raws(fitted.assess([text]))[0] for text in texts]


def test_a_passage_of_a_training_essay_earns_nothing(fitted, unseen, marked):
    borrowed = max(marked[0][0].splitlines(), key=len)
    (found,) = fitted.assess([f"{unseen[0]}\n{borrowed}"])
    assert raws([found]) == pytest.approx(raws(fitted.assess(unseen[:1])))
    assert "a training essay (text 1)" in found.flags[-1].en


def test_the_prompt_copied_in_earns_nothing(fitted, unseen):
    for text in unseen[:3]:
        assert raws(fitted.assess([f"{PROMPT}\n{text}"], [PROMPT])) == pytest.approx(
            raws(fitted.assess([text]))
        )


def test_stock_text_earns_nothing_whether_given_to_fit_or_to_score(clsi, examples, model_file, essay):
    def raw(*arguments):
        return json.loads(clsi("score", *arguments, "--format", "json").stdout)[0]["raw"]

    for name, text in (("stock", STOCK), ("own", essay), ("padded", essay + STOCK)):
        Path(f"{name}.txt").write_text(text, encoding="utf-8")
    clsi("fit", examples / "essays.csv", "--stock", "stock.txt")
    own = raw("own.txt", "-m", model_file)
    assert raw("padded.txt") == raw("padded.txt", "-m", model_file, "--stock", "stock.txt") == own
    assert raw("padded.txt", "-m", model_file) != own


@pytest.mark.parametrize(
    ("code", "trick"),
    [
        ("idiom_stuffing", lambda text: text + "，".join(IDIOMS) + "。"),
        ("unpunctuated", lambda text: re.sub(r"[^\w\s]", "", text)),
        ("odd_punctuation", lambda text: re.sub("，", lambda mark: "！？；：…"[mark.start() % 5], text)),
        ("no_paragraphs", lambda text: "".join(text.split())),
    ],
)
def test_a_trick_is_flagged_and_honest_essays_are_not(fitted, unseen, code, trick):
    assert np.mean([flagged(fitted.assess([trick(text)] * 5), code)[0] for text in unseen]) >= 0.7
    assert flagged(fitted.assess(unseen), code).sum() <= 1


@pytest.mark.parametrize(
    "trick",
    [
        lambda text: text + "，".join(IDIOMS[:4]) + "。",
        lambda text: f"{text}\n{'、'.join(IDIOMS[2:6])}。",
        lambda text: re.sub("。", lambda mark: f"，{IDIOMS[mark.start() % 8]}。", text, count=4),
        lambda text: re.sub("，", lambda mark: "，" + IDIOMS[mark.start() % 8], text, count=4),
        lambda text: re.sub("，", lambda mark: ["，", "；", "——", "：", "！"][mark.start() % 5], text),
    ],
)
def test_dressing_an_essay_up_earns_nothing(fitted, unseen, marked, trick):
    found = fitted.assess(list(map(trick, unseen)), explain=True)
    assert np.mean(raws(found) - raws(fitted.assess(unseen)) > np.std(marked[1]) / 8) < 0.15
    lines = [
        line for one in found for line in one.influences if line.note.code in ("loose_idioms", "odd_marks")
    ]
    assert lines and all(points < 0 for _, points in lines)
    assert raws(found) == pytest.approx(
        [one.start + sum(points or 0 for _, points in one.influences) for one in found], abs=2e-3
    )


def test_idioms_that_are_well_used_are_not_doubted(fitted, unseen):
    text = unseen[0] + "我把故事讲得颠三倒四，他却津津有味地听着。"
    assert not fitted.model_.norms[0].doubts(fitted.model_.analyser.read([text], [""]))[0]["loose_idioms"]


def test_a_flag_shows_the_loose_idioms_and_the_marks_that_nothing_calls_for(fitted, unseen):
    def shown(text, code):
        return [text[start:end] for start, end in fitted.assess([text])[0].spans[code]]

    assert shown(unseen[0] + "，".join(IDIOMS) + "。", "idiom_stuffing")[-8:] == IDIOMS
    text = "他问：“你去吗？”我点点头：走出家门？天很蓝；风很轻——"
    text += "我们上了车、一路向北？看见了山！也看见了河……才回家。"
    assert shown(text, "odd_punctuation") == ["：", "？", "；", "——", "、", "？", "！", "……"]


def test_wrong_characters_lower_a_score(fitted, unseen):
    slips = {"已经": "以经", "知道": "知到", "时候": "时侯", "的": "得", "在": "再", "我们": "我门"}
    spoilt = [re.sub("|".join(slips), lambda match: slips[match[0]], text) for text in unseen]
    assert np.mean(raws(fitted.assess(spoilt)) <= raws(fitted.assess(unseen))) >= 0.85


def test_a_repeat_is_shown_where_it_is(fitted, unseen):
    (found,) = fitted.assess([f"{unseen[0]}\n{unseen[0]}"])
    assert found.spans["repeated_text"] == [(len(unseen[0]) + 1, 2 * len(unseen[0]) + 1)]


def test_shuffled_sentences_are_flagged_where_essays_are_tightly_linked(fitted):
    things = re.findall(
        "..", "苹果香蕉书包铅笔老虎狮子火车轮船月亮星星眼镜雨伞钢琴足球面包牛奶森林沙漠蝴蝶蜜蜂熊猫大象"
    )
    sentences = [f"{first}后面是{second}。" for first, second in pairwise(things)]
    essays = fitted.model_.analyser.read(
        ["".join(sentences), "".join(sentences[::2] + sentences[1::2])], ["", ""]
    )
    assert list(Shuffling.fit(essays.take(np.array([0])), None).notes(essays, None)) == [1]


def test_an_essay_on_another_topic_than_the_class_is_a_stray():
    draw = np.random.default_rng(0)
    topics = [np.arange(100, 140)] + [np.arange(40)] * 29
    ids = np.concatenate([np.append(draw.choice(own, 30), draw.integers(200, 900, 30)) for own in topics])
    words = tally(Rows(np.arange(31) * 60, ids.astype(np.int32), np.ones(len(ids), np.float32)), 1000)
    asked, unigrams = np.array([1]), np.full(1000, -4.0)
    same_topic = np.bincount(words.ids, minlength=1000) / 30
    for usual in (None, np.zeros(1000), same_topic):
        assert np.flatnonzero(StrayFinder().find(words, asked, unigrams, usual)).tolist() == [0]
    assert not StrayFinder().find(words.take(np.arange(5)), asked, unigrams).any()


def test_a_stray_is_flagged_under_a_prompt_that_the_model_never_saw(fitted, unseen):
    report = "本季度全省工业产值稳步增长，外贸出口总额再创新高，财政收入超额完成预算，"
    report += "银行贷款利率保持稳定，企业投资意愿明显增强。"
    found = fitted.assess([report, *unseen], ["童年趣事"] * 16)
    assert flagged(found, "off_topic")[0]
    assert flagged(found, "off_topic").sum() <= 2
