import random
from itertools import pairwise

import pytest

from clsi.feedback.checker import Checker
from clsi.feedback.praise import classmates, idioms
from clsi.feedback.praise.choice import MOST
from clsi.feedback.results import Edit
from clsi.files.essays.essay import Essay
from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.text.characters import code_points

SIMILE = "弯弯的月亮像一只小船，挂在天上。"
PARALLEL = "友谊是寒夜里的炉火，友谊是沙漠里的清泉，友谊是大海上的灯塔。"
IDIOM = "他小心翼翼地打开了那个盒子。"
QUOTATION = "古人说：“书山有路勤为径，学海无涯苦作舟。”"


def praised(checker, *essays):
    texts = [getattr(essay, "text", essay) for essay in essays]
    return [
        [(one.kind, text[one.start : one.end]) for one in feedback.praise]
        for text, feedback in zip(texts, checker.check(essays), strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "kind", "passage"),
    [
        (SIMILE, "simile", SIMILE),
        ("彎彎的月亮像一隻小船，掛在天上。", "simile", "彎彎的月亮像一隻小船，掛在天上。"),
        ("弯弯的月亮像一只小船，不！是一把镰刀。", "simile", "弯弯的月亮像一只小船"),
        ("弯弯的月亮像一只小船，我对妈妈说：真美。", "simile", "弯弯的月亮像一只小船"),
        ("平静的湖面宛如一面镜子。", "simile", "平静的湖面宛如一面镜子。"),
        ("😀\r\n\u3000\u3000" + SIMILE, "simile", SIMILE),
        (PARALLEL, "parallelism", PARALLEL),
        (
            "天亮了。有了书，夜晚不再漫长；有了书，旅途不再孤单；有了书，生活不再单调。",
            "parallelism",
            "有了书，夜晚不再漫长；有了书，旅途不再孤单；有了书，生活不再单调。",
        ),
        ("电影里有句台词：“日子就像一条小河。”", "quotation", "日子就像一条小河。"),
        (IDIOM, "idiom", "小心翼翼"),
        (QUOTATION, "quotation", "书山有路勤为径，学海无涯苦作舟。"),
        ("一位作家曾说：“走得慢的人也能走得很远。”", "quotation", "走得慢的人也能走得很远。"),
    ],
)
def test_each_kind_is_found_where_it_was_typed(checker, text, kind, passage):
    assert praised(checker, text) == [[(kind, passage)]]


@pytest.mark.parametrize(
    "text",
    [
        "他长得很像他的爸爸。",
        "她好像不知道这件事。",
        "广场上有一座高大的雕像，很多人在那里拍照。",
        "如果明天和今天一样热，我们就不去了。",
        "我们去了公园，我们吃了午饭，我们回了学校。",
        "我很喜欢这里，我很喜欢这里，我很喜欢这里。",
        "妈妈曾说：“明天早上记得带上雨伞。”",
        "古人说：“书山有路勤为径，学海无涯乐作舟。”",
        "书上写着：“少年们正是风华正茂的时候。”",
        "那些往事真是令人历历在目。",
        "风一吹，就成了使人身临其境的花海。",
        "灯光真多，深蓝色的，浅红色的，橘黄色的。",
        "火车是绿色的。火车开得很慢。火车上有人。",
        "大厅中央有他的大理石像一尊，神态很安详。",
        "古人说：“书读百遍，奇意字现。”",
        "每天晚上我都在家里写作业。",
        "今天我们学了“小心翼翼”这个成语。",
        "他兴高采烈，手舞足蹈，眉飞色舞，心花怒放。",
        "这条马路的长度忐忑不安，一直通到山下。",
    ],
)
def test_lookalikes_are_not_praised(checker, text):
    assert praised(checker, text) == [[]]


def test_a_sentence_with_an_error_is_not_praised_even_if_the_error_is_not_shown(checker):
    text = "月亮以经出来了；它像一只小船，挂在天上。" + IDIOM.replace("他", "我")
    assert praised(checker, text.replace("以", "已"))[0][0][0] == "simile"
    strict = Checker(checker.wfst, min_confidence=1)
    assert strict.check([text])[0].edits == []
    assert praised(checker, text) == praised(strict, text) == [[("idiom", "小心翼翼")]]


def test_a_teachers_edit_spoils_the_praise_of_its_sentence_alone(checker):
    text = SIMILE + IDIOM
    simile, idiom = checker.check([text])[0].praise
    edit = Edit(len(text) - 3, len(text) - 1, "箱子", "word", 1.0, Message("common.plain", text=""))
    findings = [Finding.of_praise(simile), Finding.of_praise(idiom), Finding.of_edit(edit)]
    assert Script(Essay("", text), findings=findings).praise == findings[:1]


@pytest.mark.parametrize(
    "copy", [SIMILE, "弯弯的月亮,像一只小船挂在天上!", "彎彎的月亮像一隻小船，掛在天邊。"]
)
def test_a_sentence_that_a_classmate_has_too_is_praised_in_neither(checker, copy):
    assert praised(checker, SIMILE + IDIOM, "天黑了。" + copy) == [[("idiom", "小心翼翼")], []]


def test_two_pupils_may_use_one_idiom(checker):
    assert praised(checker, IDIOM, "妹妹小心翼翼地走过了小桥。") == [[("idiom", "小心翼翼")]] * 2


def test_only_a_few_are_praised_and_none_overlap(checker):
    text = SIMILE + PARALLEL + IDIOM + QUOTATION + "平静的湖面像一面镜子。红红的太阳像一个大火球。"
    praise = checker.check([text])[0].praise
    assert len(praise) == MOST
    assert all(a.end <= b.start for a, b in pairwise(praise))


def test_a_title_and_a_teachers_comment_are_not_praised(checker):
    text = f"月亮像小船\n姓名：王明\n今天晚上，我和爸爸去河边散步，走了很久才回家。\n老师评语：{PARALLEL}"
    assert praised(checker, Essay("a", text)) == [[]]


def test_every_listed_idiom_is_found():
    listed = list(idioms.subjects())
    assert idioms.idiom_starts(code_points("，".join(listed))) == list(range(0, 5 * len(listed), 5))


@pytest.mark.parametrize("reach", [700, 500_000])
def test_shared_runs_are_those_of_a_plain_search(monkeypatch, reach):
    monkeypatch.setattr(classmates, "REACH", reach)
    rng, run = random.Random(0), classmates.RUN
    texts = ["".join(rng.choices("天地人，", k=rng.randrange(40))) for _ in range(18)]
    bare = [text.replace("，", "") for text in texts]
    found = list(classmates.with_shared(texts, str))
    assert any(mask.any() for _, mask in found)
    for index, (text, mask) in enumerate(found):
        others, own = "|".join(bare[:index] + bare[index + 1 :]), bare[index]
        starts = [n for n in range(len(own) - run + 1) if own[n : n + run] in others]
        expected = [any(start <= n < start + run for start in starts) for n in range(len(own))]
        assert [flag for char, flag in zip(text, mask, strict=True) if char != "，"] == expected


def test_the_search_holds_only_its_neighbours(monkeypatch):
    monkeypatch.setattr(classmates, "REACH", 200)
    texts = iter([SIMILE] * 1000)
    assert next(classmates.with_shared(texts, str))[1].any()
    assert len(list(texts)) > 990


def test_an_idiom_is_not_praised_in_an_essay_that_is_full_of_slips(checker):
    careful, careless = (checker.check([IDIOM + rest])[0] for rest in ("", "我以经知到了，今天很高心。" * 2))
    assert [one.kind for one in careful.praise] == ["idiom"]
    assert not careless.praise
