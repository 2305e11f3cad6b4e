"""The copy of a text that is checked, and what in it must be left alone."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.feedback.lines import Lines
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.grams import keys_of, keys_of_strings
from clsi.feedback.spelling.lexicon import lexicon
from clsi.files.documents.reading import read_text
from clsi.text.characters import HAN, as_text, code_points, kinds_of
from clsi.text.normalise import Normalised, normalise
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.transducer import Wfst

# Text converted from traditional characters often keeps 著 where simplified writing has 着.
_LEFTOVER = re.compile("著(?<![显名巨原土编专论卓昭所译遗]著)(?![名作称述])")
NUMERALS = "〇零一二两三四五六七八九十百千万亿"
# These run over lines of one sentence each. A pattern is searched for quickly if it starts with a character.
_FIXED = re.compile(
    f"(?=[{NUMERALS}第《其老]|.·)"
    f"(?:(?!一[一两])[{NUMERALS}]{{2,}}|第[{NUMERALS}]"
    "|[二两三四五六七八九十](?=[个年月日天岁点次位元块名本])"
    "|《[^《》\n]{1,30}》|其[他它]|.·.|老班(?![子底]))"
)
# Surnames that are seldom words by themselves, unless they count things (一张) or are slips (太杨, 课陈).
_SURNAME = re.compile(
    "[王李张刘陈杨黄赵吴徐孙胡朱林郭罗郑梁"
    "宋唐韩冯邓曹彭肖董袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔谭陆范汪廖贾韦邹孟秦邱尹薛]"
    f"(?<![{NUMERALS}0-9这那每几半哪太课易考家].)"
)
_BEFORE_NAME = re.compile(
    "(?:，名(?![字为声气人次著单])|名叫|名字[叫是]|我[叫姓]|他[叫姓]|她[叫姓])(?![我你他她了])"
)
_TITLE = re.compile("(?:先生|小姐|女士|教授)(?<=[^的个位是和跟给对\n]..)")

# What is standard in traditional writing, then the form that simplified writing would want.
_TRADITIONAL_USES = [
    "甚什",
    "藉借",
    "瞭了",
    "份分",
    "分份",
    "画划",
    "覆复",
    "像象",
    "钜巨",
    "帐账",
    "沈沉",
    "乾干",
    "纪记",
    "惟唯",
    "彷仿",
    "采彩",
]
# These combine freely, as in 想通 and 摘到, so an LM has seen few of the pairs.
_PLAIN_VERBS, _RESULTS = "想看听读学找摘捡搬挖抓猜", "通透懂完到"
# A written character and a meant one, and what is found just after the first where it is right as it stands.
_RIGHT_BEFORE = {
    "哪那": "[^，。！？]{0,30}(?<!吗)？|[^，。！？]{0,5}[都也]|[^，。！？]{1,4}[不没][^，。！？]*！|像",
    "哪呢": "！",
    "得地": "[跳蹦叫哭笑站喊]了?起来|发[抖疯狂慌]|仿佛|像",  # 高兴得跳了起来
    "得的": "(?<=[哭笑气吓急疼累冻羞乐]得)(?:[我他她]|眼[睛泪]|[嘴脸手腿]|肚子|浑身)",
    "的地": "(?<=[砰啪唰刷哇嗖轰咚嘭哗]的)一[声下]",
    "作做": "[了过]?(?:一?[个次场番])?(?:报告|演讲|斗争|贡献|比较|介绍|说明|调查)",
    "到道": "(?<=报到)(?<!据报到)(?<!(?:新闻|记者|媒体|电视|报纸)报到)",
    "是师": "(?<=[我你他她们能别要间]老是)",
    "倒到": "(?<=[碰撞摔跌绊推]倒)|像",
    "在再": "是否|于",
    "确却": "[有已]",
    "由尤": "其(?![是在])",
    "定订": "(?<=预定)",
    "常长": "(?<=[拉聊起着]家常)",
    # Dictionaries list both forms of these.
    "甚什": "么",
    "摩摸": "(?<=抚摩)",
    "阴荫": "(?<=[成绿树浓林]阴)",
}
_SEEN = 40  # characters on each side, by those patterns
_PRONOUNS = "他她它"
_WOMAN = re.compile("她|妈|母亲|姐|妹|奶奶|外婆|阿姨|姑|女(?!们)|太太|妻|老婆")
_MAN = re.compile("他(?!们)|爸|父亲|哥|弟|爷|外公|叔|舅|男|先生|丈夫|老公|儿子")
_ANTECEDENT_REACH = 40


def working_copy(texts: Sequence[str]) -> Normalised:
    text = normalise(texts, lines=True)
    for start, string in zip(text.text_bounds.tolist(), text.strings(), strict=False):
        text.chars[[start + match.start() for match in _LEFTOVER.finditer(string)]] = ord("着")
    return text


def read_protected(path: Path) -> list[str]:
    """Words, one a line or between commas or spaces. `#` starts a comment."""
    text = re.sub("#.*", "", read_text(path))
    return re.findall(r'[^\s,，、;；"]+', text)


class Survey(NamedTuple):
    text: Normalised
    paths: Paths  # Genuine
    free: np.ndarray  # whether each character may be changed
    fixed: np.ndarray  # whether it is in a number, a title or a protected word, and not merely in a name


def survey(wfst: Wfst, text: Normalised, protected: Sequence[str] = ()) -> Survey:
    paths = Decoder(wfst).decode(text)
    named, fixed = _dictionary_names(text), (kinds_of(text.chars) & HAN) == 0
    alone = np.zeros(len(fixed) + 2, bool)  # whether each character is a word
    alone[paths.steps["start"]] = paths.steps["end"] - paths.steps["start"] == 1
    lines = Lines.of(text)
    for pattern in (
        _FIXED,
        *(re.compile(f"(?=({re.escape(word)}))") for word in protected if word in lines.string),
    ):
        for start, end in lines.places(
            [m.span(pattern.groups) for m in pattern.finditer(lines.string)]
        ).tolist():
            fixed[start:end] = True
    for start, end in _new_names(text, lines, alone):
        named[start:end] = True
    return Survey(text, paths, ~(named | fixed), fixed)


def _dictionary_names(text: Normalised) -> np.ndarray:
    chars, named = text.chars, np.zeros(len(text.chars), bool)
    sentences = np.repeat(np.arange(len(text.sentence_bounds) - 1), np.diff(text.sentence_bounds))
    for length in (3, 4):
        if len(chars) >= length:
            windows = np.lib.stride_tricks.sliding_window_view(chars, length)
            whole = sentences[: len(windows)] == sentences[length - 1 :]
            starts = np.flatnonzero(lexicon().names[windows] & whole)
            named[starts[:, None] + np.arange(length)] = True
    return named


def _new_names(text: Normalised, lines: Lines, alone: np.ndarray) -> list[list[int]]:
    """A lone surname and the given name after it, and what is introduced or titled as a name."""
    surnames, introduced, titles = (
        lines.places([match.span() for match in pattern.finditer(lines.string)]).reshape(-1, 2)
        for pattern in (_SURNAME, _BEFORE_NAME, _TITLE)
    )
    surnames, titled = (places[alone[places]] for places in (surnames[:, 0], titles[:, 0] - 1))
    starts = np.concatenate([surnames, introduced[:, 1], titled])
    ends = np.concatenate(
        [surnames + 2 + (alone[surnames + 2] | ~alone[surnames + 1]), introduced[:, 1] + 3, titled + 1]
    )
    sentences = np.searchsorted(
        text.sentence_bounds, np.concatenate([surnames, introduced[:, 0], titled]), "right"
    )
    return np.column_stack([starts, np.minimum(ends, text.sentence_bounds[sentences])]).tolist()


def permitted(text: Normalised, candidates: Candidates) -> np.ndarray:
    """Rule out numbers for numbers, traditional usage, what the next words bear out, unfounded pronouns."""
    pairs = np.stack([text.chars[candidates.places], candidates.meant])
    numbers, variants, pronouns = (
        np.isin(pairs, code_points(chars)).all(axis=0) for chars in (NUMERALS, "著着", _PRONOUNS)
    )
    texts = np.searchsorted(text.text_bounds, candidates.places, side="right") - 1
    variants |= text.traditional[texts] & np.isin(keys_of(pairs.T), keys_of_strings(_TRADITIONAL_USES))
    following = text.chars.take(candidates.places + 1, mode="clip")
    results = np.isin(pairs[0], code_points(_PLAIN_VERBS)) & np.isin(following, code_points(_RESULTS))
    allowed = ~(numbers | variants | results)
    for index in np.flatnonzero(np.isin(keys_of(pairs.T), keys_of_strings(list(_RIGHT_BEFORE)))):
        place = candidates.places[index]
        limit = text.sentence_bounds[sentence := np.searchsorted(text.sentence_bounds, place, side="right")]
        first = max(place - _SEEN, text.sentence_bounds[sentence - 1])
        around = as_text(text.chars[first : min(place + _SEEN, limit)])
        pattern = re.compile(_RIGHT_BEFORE[as_text(pairs[:, index])])
        allowed[index] = not pattern.match(around, place + 1 - first)
    plural = (following == ord("们")) & (candidates.places + 1 < text.text_bounds[texts + 1])
    open_to_doubt = pronouns & ~plural & (pairs != ord("它")).all(axis=0)  # things need no introduction
    allowed[pronouns] = False
    for index in np.flatnonzero(open_to_doubt):
        place, first = candidates.places[index], text.text_bounds[texts[index]]
        before = as_text(text.chars[max(place - _ANTECEDENT_REACH, first) : place])
        allowed[index] = _antecedent(before) == chr(candidates.meant[index])
    return allowed


def _antecedent(before: str) -> str | None:
    """The pronoun for the people just mentioned, if they are all of one sex."""
    woman, man = _WOMAN.search(before), _MAN.search(before)
    return None if bool(woman) == bool(man) else "她" if woman else "他"
