"""The copy of a text that is checked, and what in it must be left alone."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.grams import keys_of, keys_of_strings
from clsi.feedback.spelling.lexicon import PERSON, PLACE, lexicon
from clsi.files.documents import read_text
from clsi.text.characters import HAN, as_text, code_points, kinds_of
from clsi.text.normalise import Normalised, normalise
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.transducer import Wfst

# Text converted from traditional characters often keeps 著 where simplified writing has 着.
_LEFTOVER = re.compile("(?<![显名巨原土编专论卓昭所译遗])著(?![名作称述])")
_NUMERALS = "〇零一二两三四五六七八九十百千万亿"
_FIXED = re.compile(
    f"(?!一[一两])[{_NUMERALS}]{{2,}}|第[{_NUMERALS}]"
    "|[二两三四五六七八九十](?=[个年月日天岁点次位元块名本])"
    "|《[^《》]{1,30}》|其[他它]|.·.|老班(?![子底])"
)
# Surnames that are seldom words by themselves, unless they count things (一张) or are slips (太杨, 课陈).
_SURNAME = re.compile(
    f"(?<![{_NUMERALS}0-9这那每几半哪太课易考家])"
    "[王李张刘陈杨黄赵吴徐孙胡朱林郭罗郑梁"
    "宋唐韩冯邓曹彭肖董袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔谭陆范汪廖贾韦邹孟秦邱尹薛]"
)
_BEFORE_NAME = re.compile(
    "(?:，名(?![字为声气人次著单])|名叫|名字叫|名字是|[我他她]叫|[我他她]姓)(?![我你他她了])"
)
_BEFORE_TITLE = re.compile("[^的个位是和跟给对](?=先生|小姐|女士|教授)")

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
]
# These combine freely, as in 想通 and 摘到, so an LM has seen few of the pairs.
_PLAIN_VERBS, _RESULTS = "想看听读学找摘捡搬挖抓猜", "通透懂完到"
_PRONOUNS = "他她它"
_WOMAN = re.compile("她|妈|母亲|姐|妹|奶奶|外婆|阿姨|姑|女(?!们)|太太|妻|老婆")
_MAN = re.compile("他(?!们)|爸|父亲|哥|弟|爷|外公|叔|舅|男|先生|丈夫|老公|儿子")
_ANTECEDENT_REACH = 40
_STRAY = 0.7  # log10 of a frequency up to which one of jieba's names may be a misspelt word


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
    word_ends = np.zeros(len(fixed), int)  # of the word that starts at each place
    word_ends[paths.steps["start"]] = paths.steps["end"]
    for start, sentence in zip(text.sentence_bounds.tolist(), text.sentences(), strict=False):
        place = slice(start, start + len(sentence))
        spans = [match.span() for match in _FIXED.finditer(sentence)]
        spans += [span for word in protected if word in sentence for span in _occurrences(word, sentence)]
        for first, last in spans:
            fixed[place][first:last] = True
        for first, last in _new_names(sentence, word_ends[place] - start):
            named[place][first:last] = True
    return Survey(text, paths, ~(named | fixed), fixed)


def _occurrences(word: str, sentence: str) -> list[tuple[int, int]]:
    return [(n, n + len(word)) for n in range(len(sentence)) if sentence.startswith(word, n)]


def _dictionary_names(text: Normalised) -> np.ndarray:
    """Names of three or four characters. jieba calls too many ordinary words of two a name."""
    chars, named = text.chars, np.zeros(len(text.chars), bool)
    sentences = np.repeat(np.arange(len(text.sentence_bounds) - 1), np.diff(text.sentence_bounds))
    for length in (3, 4):
        if len(chars) >= length:
            windows = np.lib.stride_tricks.sliding_window_view(chars, length)
            parts = lexicon().part(windows)
            whole = sentences[: len(parts)] == sentences[length - 1 :]
            starts = np.flatnonzero(np.isin(parts, (PERSON, PLACE)) & whole)
            starts = starts[lexicon().frequency(windows[starts]) > _STRAY]
            named[starts[:, None] + np.arange(length)] = True
    return named


def _new_names(sentence: str, word_ends: np.ndarray) -> list[tuple[int, int]]:
    """A lone surname and the given name after it, and what is introduced or titled as a name."""

    def alone(place: int) -> bool:
        return place < len(sentence) and word_ends[place] == place + 1

    surnames = [match.start() for match in _SURNAME.finditer(sentence) if alone(match.start())]
    names = [(n, n + 3 if alone(n + 2) or not alone(n + 1) else n + 2) for n in surnames]
    names += [(match.end(), match.end() + 3) for match in _BEFORE_NAME.finditer(sentence)]
    return names + [match.span() for match in _BEFORE_TITLE.finditer(sentence) if alone(match.start())]


def permitted(text: Normalised, candidates: Candidates) -> np.ndarray:
    """Rule out numbers for numbers, traditional usage, a verb before its result, and unfounded pronouns."""
    pairs = np.stack([text.chars[candidates.places], candidates.meant])
    numbers, variants, pronouns = (
        np.isin(pairs, code_points(chars)).all(axis=0) for chars in (_NUMERALS, "著着", _PRONOUNS)
    )
    texts = np.searchsorted(text.text_bounds, candidates.places, side="right") - 1
    variants |= text.traditional[texts] & np.isin(keys_of(pairs.T), keys_of_strings(_TRADITIONAL_USES))
    following = text.chars.take(candidates.places + 1, mode="clip")
    results = np.isin(pairs[0], code_points(_PLAIN_VERBS)) & np.isin(following, code_points(_RESULTS))
    allowed = ~(numbers | variants | results)
    for index in np.flatnonzero(pronouns):
        place = candidates.places[index]
        first, last = text.text_bounds[texts[index] :][:2]
        before = as_text(text.chars[max(place - _ANTECEDENT_REACH, first) : place])
        plural = place + 1 < last and text.chars[place + 1] == ord("们")
        allowed[index] = not plural and _antecedent(before) == chr(candidates.meant[index])
        allowed[index] &= text.chars[place] != ord("它")  # things need no introduction
    return allowed


def _antecedent(before: str) -> str | None:
    """The pronoun for the people just mentioned, if they are all of one sex."""
    woman, man = _WOMAN.search(before), _MAN.search(before)
    return None if bool(woman) == bool(man) else "她" if woman else "他"
