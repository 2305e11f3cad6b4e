import re

import pytest

from clsi.feedback.grammar.learners.reasons import REASONS, EditContext, explain
from clsi.messages import LANGUAGES, Message

# The sentence with [written>fix], or [first|second] for a swap; the parts of speech; the message's key.
CASES = [
    ("今天太冷[>了]。", "a..", "paired"),
    ("他找到工作[>了]。", "v..", "le_change"),
    ("我买[>了]两本书。", "vmm", "le_completed"),
    ("我没去[>过]上海。", "vnn", "guo"),
    ("他穿[>着]红衣服。", "vaa", "zhe"),
    ("我是坐车来[>的]。", "v..", "paired"),
    ("这是他买[>的]书。", "vnn", "de_attribute"),
    ("他高兴[>地]说。", "avv", "de_adverbial"),
    ("他跑[>得]很快。", "vdd", "de_complement"),
    ("我有三[>个]朋友。", "mnn", "measure_missing"),
    ("我[>很]忙。", "raa", "hen"),
    ("明天他一定[>会]来。", "dvv", "hui"),
    ("书在桌子[>上]。", "n..", "locative"),
    ("你是学生[>吗]？", "n..", "ma"),
    ("请告诉[>我]。", "v..", "who"),
    ("这件事[>让]我很难过。", "nrr", "rang"),
    ("如果下雨，我[>就]不去。", "rdd", "paired"),
    ("每个人[>都]喜欢他。", "nvv", "paired"),
    ("我没去[了>]学校。", "vun", "le_negated"),
    ("我每天喝[了>]咖啡。", "vun", "le_habit"),
    ("他[是>]很高。", "rvd", "shi_adjective"),
    ("他比我[很>]高。", "rda", "hen_compared"),
    ("你是不是学生[吗>]？", "ny.", "ma_asked"),
    ("我有很多朋友[们>]。", "nk.", "men_counted"),
    ("我[的>]的书", "ruu", "repeated"),
    ("我买了一[个>件]衣服。", "mmn", "measure_wrong"),
    ("他昨天[不>没]来。", "tdv", "mei"),
    ("我[没>不]喜欢他。", "rvv", "bu"),
    ("我有[二>两]个哥哥。", "vmq", "liang"),
    ("我[找>找到]了钥匙。", "rvu", "result"),
    ("我明天不[会>能]来。", "dvv", "neng"),
    ("我想[来>去]你家。", "vvr", "qu"),
    ("请你[去>来]我家。", "rvr", "lai"),
    ("喝茶[还是>或者]咖啡都行。", "ncn", "huozhe"),
    ("他昨天[再>又]来了。", "tdv", "you_again"),
    ("我明天[又>再]来。", "tdv", "zai_again"),
    ("我刚买[过>了]票。", "vun", "aspect_le"),
    ("我从来没去[了>过]。", "vu.", "aspect_guo"),
    ("他一直看[了>着]我。", "vur", "aspect_zhe"),
    ("他跑[了>得]很快。", "vud", "complement"),
    ("[也|我]喜欢。", ".dr", "subject_first"),
    ("我[学习|在北京]。", "rvp", "phrase_first"),
    ("我们[去|一起]吧。", "rvm", "adverb_first"),
    ("我[起床|七点]。", "rvm", "time_first"),
    # The words around these do not bear a reason out.
    ("明天我要带[>了]书。", "vnn", "missing"),
    ("我[>得]走了。", "rvv", "missing"),
    ("他[>会]说汉语。", "rvv", "missing"),
    ("他吃完饭[>就]走了。", "ndd", "missing"),
    ("如果下雨就不去，我[>就]在家。", "rpp", "missing"),
    ("但是他会来[>的]。", "v..", "missing"),
    ("我没有钱[了>]。", "nu.", "redundant"),
    ("这比赛[很>]精彩。", "nda", "redundant"),
    ("我[不>没]有钱。", "rdv", "word"),
    ("他[一个>两个]人。", "rmn", "word"),
    ("我在[家>门]口。", "pnn", "word"),
    ("你喝茶[还是>或者]咖啡？", "ncn", "word"),
]


def explained(marked, parts):
    before, written, sign, fix, after = re.fullmatch(r"(.*)\[(.*)([>|])(.*)\](.*)", marked).groups()
    kind = "order" if sign == "|" else "word" if written and fix else "missing" if fix else "redundant"
    return explain(EditContext(kind, written, fix, before, after, parts))


@pytest.mark.parametrize(("marked", "parts", "key"), CASES)
def test_a_reason_is_given_only_where_the_context_bears_it_out(marked, parts, key):
    found, parameters = explained(marked, parts)
    assert found == f"learners.{key}"
    message = Message(found, found="甲", suggested="乙", **parameters)
    assert all(re.search("[甲乙]", message.to(lang)) for lang in LANGUAGES)


def test_every_reason_has_a_case():
    assert {reason.key for own in REASONS.values() for reason in own} <= {key for *_, key in CASES}


def test_a_paired_word_names_its_partner():
    assert explained("虽然很累，[>但是]我很高兴。", ".rr")[1] == {"partner": "虽然"}
