import numpy as np
import pytest

from clsi.feedback.checker import Checker
from clsi.feedback.spelling.alike import shipped_alike
from clsi.feedback.spelling.confidence import learned
from clsi.feedback.spelling.evidence import examine
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.text.characters import as_text, code_points
from clsi.wfst.confusions import Confusions, read_confusions
from clsi.wfst.decoder import Decoder

FAULTY, MENDED = "我以经知到了，今天很高心。", "我已经知道了，今天很高兴。"


def changes(checker, text):
    return "".join(c.found + c.suggested for c in checker.check([text])[0].corrections)


def examined(checker, texts, *groups):
    alike = shipped_alike().replaced_by(Confusions.of(list(groups)))
    return examine(checker.wfst, alike, learned().usage, survey(checker.wfst, working_copy(texts)))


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
        ("我不在是那个胆小的孩子了。", "我不再是那个胆小的孩子了。"),
        ("小时侯，我住在乡下。", "小时候，我住在乡下。"),
        ("答应别人的事一定要作到。", "答应别人的事一定要做到。"),
        ("公交车上，我主动给一位奶奶让坐。", "公交车上，我主动给一位奶奶让座。"),
        ("两家学校签定了合作协议。", "两家学校签订了合作协议。"),
        ("雨点披头盖脸地打下来。", "雨点劈头盖脸地打下来。"),
        ("据报到，明天有大雨。", "据报道，明天有大雨。"),
        ("孔子主张克已复礼。", "孔子主张克己复礼。"),
        ("那不过是黄梁美梦。", "那不过是黄粱美梦。"),
    ],
)
def test_wrong_characters_are_corrected_in_the_writers_script(checker, written, meant):
    assert checker.check([written])[0].corrected == meant


@pytest.mark.parametrize(
    ("written", "slip"), [("他做事总是虎头舌尾。", "舌蛇"), ("这种做法无异于饮鸩止喝。", "喝渴")]
)
def test_an_idiom_that_is_on_no_list_is_checked_as_a_whole(checker, written, slip):
    assert changes(checker, written) == slip


@pytest.mark.parametrize(
    "text",
    [
        MENDED,
        "妳為甚麼穿著這麼厚的衣服？我們計畫後天去臺灣。",
        "這部份的表演很精采。",
        "这个办法的效果很显著。",
        "他写的很多书都出版了。妈妈的笑，是最美的。",
        "过了很久，我终于想通了。",
        "我也是在这儿想通的。",
        "我踮起脚，终于摘到了那个苹果。",
        "爸爸每天工作到深夜。",
        "老师让坐在后排的同学到前面来。",
        "关键不在是否聪明，而在是否努力。",
        "听到这个消息，她激动得不能自已。",
        "我们要以经济建设为中心。",
        "眼前是一条雪白的跑道。",
        "同学们陆续来到学校报到。",
        "妈妈轻轻抚摩着我的头。",
        "妹妹哭得眼睛都肿了。",
        "他在台上作了一个报告。",
        "门砰的一声关上了。",
        "我这段时间老是感冒。",
        "弟弟不小心碰倒了几个酒瓶。",
        "他兴奋得发抖。",
        "两岸绿树成阴。",
        "老班对我们很好。",
        "你看看你干的好事。",
        "这里既便歇脚，又宜看景。",
        "I have 3 apples.",
        "",
        " \n",
    ],
)
def test_a_clean_text_comes_back_as_it_was(checker, text):
    (feedback,) = checker.check([text])
    assert (feedback.corrected, feedback.corrections) == (text, [])


@pytest.mark.parametrize(
    "name", ["方子涵", "周语嫣", "高心怡", "常思远", "于欣然", "向晨曦", "欧阳明轩", "何静"]
)
def test_a_name_is_left_alone_under_a_surname_that_is_a_word_too(checker, name):
    frames = ("放学以后，{}留下来打扫教室。", "我的同桌{}最喜欢画画。", "这次比赛，{}得了第一名。")
    assert [changes(checker, frame.format(name)) for frame in frames] == ["", "", ""]


def test_a_learner_may_write_the_variants_of_either_standard(checker):
    text = "他的要求太过份了。"
    assert changes(checker, text) == "份分"
    assert changes(Checker(checker.wfst, writers="learner"), text) == ""


def test_a_repeated_slip_is_still_a_slip_but_a_repeated_name_is_not(checker):
    assert changes(checker, "我们要互相帮住。" * 4) == "住助" * 4
    assert changes(checker, "高心怡是我的同桌。" * 4) == ""
    assert changes(checker, "我看到了祥子。我同情那时的祥子。这就是祥子。") == ""


def test_a_slip_among_much_clean_text_gets_less_confidence(checker):
    alone, among = checker.check(["今天很高心。", "今天很高心。" + MENDED * 100])
    assert among.corrections[0].confidence < alone.corrections[0].confidence


@pytest.mark.parametrize(("word", "left"), [("高心", "以已到道"), ("以經知到了，今天很高心", "")])
def test_protected_words_are_left_alone(checker, word, left):
    assert changes(Checker(checker.wfst, protected=[word]), FAULTY) == left


def test_a_users_table_replaces_the_candidates_and_narrows_the_taught_words(checker):
    own = Checker(checker.wfst, Confusions.of([("心", "兴", 2.0)]))
    assert changes(own, FAULTY + "他跑的很快，迫不急待。") == "心兴"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("我以经到了。", "“已经”的“已”写成了同音字“以”"),
        ("今天很高心。", "“高兴”的“兴”写成了音近字“心”"),
        ("我相信自已。", "“自己”的“己”写成了形近字“已”"),
        ("她有一双大眼晴。", "“眼睛”的“睛”写成了形近字“晴”"),
        ("他跑的很快。", "应写“得”：动词或形容词后面补充程度、结果，用“得”（跑得快）"),
        ("我觉的很好。", "“觉得”的“得”写成了音近字“的”"),
        ("我不在是小孩了。", "应写“再”：“在”表示处所、时间或正在进行，“再”表示又一次、然后或更加"),
    ],
)
def test_a_message_names_the_word_and_the_likeness_or_the_rule(checker, text, message):
    assert [edit.message.to("zh") for edit in checker.check([text])[0].edits] == [message]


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
    candidates, _ = examined(checker, [text], ("他", "她", 0.0))
    assert as_text(candidates.meant) == "她" * possible


def test_a_candidates_gain_is_the_change_in_the_sentences_weight(checker):
    texts = ["我以经到了。", "我已经到了。"]
    written, meant = Decoder(checker.wfst).decode(working_copy(texts)).scores
    candidates, evidence = examined(checker, texts, ("以", "已", 1.0))
    assert candidates.places.tolist() == [1]
    assert evidence["gain"][0] == pytest.approx(meant - written, abs=1e-3)


def test_every_shipped_candidate_looks_or_sounds_like_what_was_written():
    alike = shipped_alike()
    assert alike.kinds.all()
    costs, _ = alike.look_up(code_points("摘在己"), code_points("收再已"))
    assert np.isfinite(costs).tolist() == [False, True, True]


def test_the_scorers_table_is_large_and_its_costs_follow_likeness():
    table = read_confusions()
    assert np.count_nonzero(np.diff(table.bounds)) >= 6674
    costs = table.candidates("在")
    assert costs["再"] < costs["载"] < costs["菜"]


@pytest.mark.neural
def test_the_encoder_mends_slips_and_keeps_names(checker):
    reader = Checker(checker.wfst, encoder="google-bert/bert-base-chinese")
    assert [changes(reader, text) for text in (FAULTY, MENDED, "这次比赛，高心怡得了第一名。")] == [
        "以已到道心兴",
        "",
        "",
    ]
