"""Pupils' names among other words: 张伟妈妈, 初二3班张伟的作文, 张伟一件难忘的事."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from clsi.files.common_words import pair_counts
from clsi.files.documents.bylines import SURNAMES, is_name
from clsi.files.rosters.numbers import NOBODYS_NUMBER
from clsi.files.tables.pupils import Pupil
from clsi.text.traditional import simplify

_USUAL_WORD = 10  # occurrences in the dictionary's corpus
_MORE_WORD_THAN_NAME = 500  # 高山, 白雪 and 黎明 are names too

_LETTER = "[㐀-鿿\U00020000-\U0003ffff\ue000-\uf8ff\ufffd?*□]"  # or what stands for one that was lost
_FAMILY = (
    "[的之]?(?:爸爸妈妈|爸妈|妈妈?咪?|爸[爸比]?|麻麻|粑粑|爹地|父母|[父母]亲|家长|监护人|爷爷|奶奶|姥[姥爷]|外[公婆]"
    "|外?祖[父母]|阿[公嬷]|姐姐|哥哥|姑[姑妈]|阿姨|小姨|舅舅|叔叔)|之[父母]"
)
_NO_PART_OF_A_NAME = re.compile(
    r"的?(?:[寒暑]假|期[中末]|周末|语文)?(?:作文|习作|作业|周记|日记|随笔|练笔|文章|[读观]后感|[初终定一二]稿"
    r"|修改[稿版]?|最终版?|副本)|语文|(?:[初高][一二三]|[一二三四五六七八九]年级?)\(?[一二三四五六七八九十]*\)?班?"
    r"|[一二三四五六七八九十]+班|姓名|作者|[学考座]号|班级?|年级|(?<=\d)号|同学(?![们的])|小朋友|学生|[提补]交"
)
_OPENS_A_TITLE = "我你您他她它那这给致论谈读观记说做让把在当假最从写第不被"  # and ends no name
_ABOUT_WHO_FOLLOWS = (  # 我的同桌王子涵 is not by her
    "(?:同桌|同学|朋友|好友|伙伴|班长|闺蜜|邻居|对手|偶像|榜样|冠军|英雄|明星|老师|[妈爸姐哥弟妹人员家者]"
    "|[给致记的和与是写谢忆])"
)
_ABOUT_WHO_PRECEDES = "的|是|[和与]我|同桌|同学|老师|先生|女士|二三事|其人|小传|传$"


class Footing(Enum):
    ALONE = auto()
    JOINED = auto()  # to what may be a title
    DOUBTFUL = auto()  # it is nobody's by itself, but may be the writer's as well as another
    SUBJECT = auto()  # the essay is about this person


class Mention(NamedTuple):
    """`before` and `after` are the letters that touch the name, less words such as 作文."""

    start: int
    end: int
    pupils: list[Pupil]
    before: str
    after: str
    footing: Footing

    @property
    def is_cut_short(self) -> bool:
        return 1 in (len(self.before), len(self.after))


def plain(words: str) -> str:
    words = unicodedata.normalize("NFKC", words.encode("utf-8", "replace").decode()).casefold()
    words = "".join(char for char in words if unicodedata.category(char) != "Cf")
    return words if words.isascii() else simplify(words.replace("\0", " "), False)


def name_key(name: str) -> str:
    return re.sub(r"[^\w\ue000-\uf8ff\ufffd?*□]|_", "", plain(name))


def strangers(words: str) -> list[str]:
    """What looks like a name, whether it is on the roster or not."""
    words = re.sub(_FAMILY, " ", _NO_PART_OF_A_NAME.sub(" ", words))
    return list(filter(is_name, re.findall("[一-鿿]+", words)))


class Names:
    """A roster's pupils by name."""

    def __init__(self, pupils: Sequence[Pupil]) -> None:
        self._whole: dict[str, list[Pupil]] = defaultdict(list)
        self._given: dict[str, list[Pupil]] = defaultdict(list)
        for pupil in pupils:
            key, words = name_key(pupil.name), pupil.name.replace(",", " ").split()
            turned = name_key("".join([*words[-1:], *words[:-1]])) if key.isascii() else key  # Lee, Tom
            for spelling in {key, turned} - {""}:
                self._whole[spelling].append(pupil)
            if len(key) > 2 and not key.isascii():
                self._given[key[-2:]].append(pupil)
        self._longest = max(map(len, self._whole), default=0)

    def called(self, name: str) -> list[Pupil]:
        return self._whole.get(name_key(name), [])

    def mentions(self, words: str, titles: Sequence[str] = ()) -> list[Mention]:
        """Every way to read a name in `words`, which are plain, but for one that a longer name explains."""
        keys = {name_key(title) for title in titles} - {""}
        patterns = [r"\W{0,3}".join(map(re.escape, key)) for key in keys if key not in self._whole]
        title = re.compile("|".join(sorted(patterns, key=len, reverse=True)) or "(?!)")
        in_titles = [found.span() for found in title.finditer(words)]
        found = [
            _mention(words, start, end, pupils, title)
            for start, end, pupils in self._spans(words)
            if not any(first <= start and end <= last for first, last in in_titles)
        ]
        found = [one for one in found if not any(_explains(other, one) for other in found)]
        for parent in re.finditer(f"(?<!{_LETTER})(..)(?:{_FAMILY})(?!{_LETTER})", without_fillers(words)):
            if pupils := self._given.get(parent[1]):  # 子涵妈妈
                found.append(Mention(*parent.span(1), pupils, "", "", Footing.ALONE))
        return found

    def _spans(self, words: str) -> Iterator[tuple[int, int, list[Pupil]]]:
        letters = [found.start() for found in re.finditer(rf"[^\W_]|{_LETTER}", words)]
        for first, start in enumerate(letters):
            key = ""
            for position in letters[first : first + self._longest]:
                key += words[position]
                if key in self._whole:
                    yield start, position + 1, self._whole[key]


def without_fillers(words: str) -> str:
    return _NO_PART_OF_A_NAME.sub(" ", NOBODYS_NUMBER.sub(" ", words))


def _mention(words: str, start: int, end: int, pupils: list[Pupil], title: re.Pattern[str]) -> Mention:
    name, left, right = words[start:end], title.sub(" ", words[:start]), title.sub(" ", words[end:])
    letter = "[a-z]" if name.isascii() else _LETTER
    before = re.findall(f"{letter}*$", without_fillers(left))[0]
    after = re.findall(f"^{letter}*", re.sub(f"^(?:{_FAMILY}|的(?!{_LETTER}))", " ", without_fillers(right)))[
        0
    ]
    if re.search(f"(?:的同学|{_ABOUT_WHO_FOLLOWS}(?:——?|--))$", left) or (
        len(before) > 1 and re.search(f"{_ABOUT_WHO_FOLLOWS}$", before)
    ):
        footing = Footing.SUBJECT
    elif name[-1].isdigit() and right[:1].isdigit():  # a namesake's 刘洋2 is not in 刘洋2024
        footing = Footing.DOUBTFUL
    elif not before and not after:
        footing = Footing.ALONE
    else:
        footing = Footing.JOINED if _is_whole(name, before, after) else Footing.DOUBTFUL
    return Mention(start, end, pupils, before, after, footing)


def _is_whole(name: str, before: str, after: str) -> bool:
    """张伟 may be the start of 张伟强. A name of three characters is seldom part of another."""
    if not re.fullmatch(f"{_LETTER}{{2,}}", name) or 1 in (len(before), len(after)):
        return False
    if re.match(_ABOUT_WHO_PRECEDES, after):
        return False
    if len(name) > 2:
        return True
    if (before and after) or pair_counts()[name] >= _MORE_WORD_THAN_NAME:
        return False
    return _opens_a_title(after) if after else before[-1] not in SURNAMES or _is_word(before[-2:])


def _opens_a_title(words: str) -> bool:
    return len(words) > 1 and (words[0] in _OPENS_A_TITLE or _is_word(words[:2]))


def _is_word(pair: str) -> bool:
    return pair_counts()[pair] >= _USUAL_WORD


def _explains(outer: Mention, inner: Mention) -> bool:
    """Whether `inner` is only a part of `outer`. 张伟明天会更好 may be by 张伟 as well as by 张伟明."""
    if not (outer.start <= inner.start and inner.end <= outer.end) or outer[:2] == inner[:2]:
        return False
    if inner.footing is Footing.ALONE:  # as Tom does in Tom Lee
        return outer.footing is Footing.ALONE and not outer.pupils[0].name.isalpha()
    if outer.footing in (Footing.ALONE, Footing.SUBJECT):
        return True
    return outer.start < inner.start or (_opens_a_title(outer.after) and not _opens_a_title(inner.after))
