"""Whose essay is whose. An essay goes to a pupil only where nothing speaks for another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from clsi.files.documents.bylines import is_name
from clsi.files.essays.essay import Essay, given_id
from clsi.files.tables.pupils import Pupil
from clsi.text.traditional import simplify

_LONGEST_SEAT = 4  # digits; a longer number is somebody's wherever it stands
_SPLIT = re.compile(r"\.\w+#\d+$")
_SUFFIX = re.compile(r"(?i)(?:\.[a-z]{2,5})+$")
_NOBODYS_NUMBER = re.compile(
    r"\d{4}[年./-]\d\d?[月./-]\d\d?|\d\d?月(?:\d\d?[日号]?)?|(?<![\d.])\d\d?\.\d\d?(?![\d.])"
    r"|(?<=\S) ?\(\d\d?\)\s*$"
    r"|(?:[初高]\d|\d\d?[-.])?\(?(?<!\d)\d{1,4}\)? ?班|[初高]\d(?!\d)|第\d+[次周课篇单元稿组]+"
    r"|(?<!\d)\d{1,4}(?:年级?|[级届字稿岁])|(?<![a-z])v\d+"
)
_NO_PART_OF_A_NAME = re.compile(
    r"的?(?:作文|习作|作业|周记|日记|随笔|练笔|语文|文章|[初终定一二]稿|修改[稿版]?|最终版?|副本)"
    r"|姓名|作者|[学考座]号|班级?|年级|(?<=\d)号|同学(?![一-鿿])"
)
_SOMEONE_ELSE = "(?:同桌|同学|朋友|好友|伙伴|班长|[给致记的和与])$"  # 我的同桌王子涵 is not by her


class Matching(NamedTuple):
    """Essays are given by their index."""

    matched: dict[int, Pupil]
    absent: list[Pupil]  # not those to whom an ambiguous essay may belong
    unmatched: list[int]
    ambiguous: dict[int, list[Pupil]]
    repeated: dict[Pupil, list[int]]  # those with several essays on one prompt, all of which are `matched`


def match_essays(essays: Sequence[Essay], pupils: Sequence[Pupil]) -> Matching:
    directory = Directory(pupils)
    found = [directory.writers(essay) for essay in essays]
    matched = {index: writers[0] for index, writers in enumerate(found) if len(writers) == 1}
    handed_in = defaultdict(list)
    for index, pupil in matched.items():
        handed_in[pupil, essays[index].prompt].append(index)
    heard_of = {pupil for writers in found for pupil in writers}
    return Matching(
        matched,
        [pupil for pupil in pupils if pupil not in heard_of],
        [index for index, writers in enumerate(found) if not writers],
        {index: writers for index, writers in enumerate(found) if len(writers) > 1},
        {pupil: own for (pupil, _), own in handed_in.items() if len(own) > 1},
    )


class Directory:
    """Pupils by number and by name. Each search gives all who could be meant."""

    def __init__(self, pupils: Sequence[Pupil]) -> None:
        self._numbers: dict[str, list[Pupil]] = defaultdict(list)
        self._names: dict[str, list[Pupil]] = defaultdict(list)
        for pupil in pupils:
            if pupil.number:
                self._numbers[_number_key(pupil.number)].append(pupil)
            if _name_key(pupil.name):
                self._names[_name_key(pupil.name)].append(pupil)
        names = (r"[\W_]{0,2}".join(name) for name in sorted(self._names, key=len, reverse=True))
        self._any_name = re.compile("|".join(names) or "(?!)")

    def writers(self, essay: Essay) -> list[Pupil]:
        """By its row or its file's name, and by the name in its text. If they differ, it could be either."""
        if essay.pupil:
            return self.same_as(essay.pupil)
        if essay.cells and (own := self._numbers.get(_number_key(given_id(essay)))):
            return own
        title = essay.title or ""
        named = [] if _SPLIT.search(essay.id) else self.in_path(given_id(essay), title)
        bylines = "\n".join(span.of(essay.text) for span in essay.parts.bylines)
        signed = self._in_words(bylines, numbers=not named)
        if not named or not signed:
            return named or signed
        return [pupil for pupil in named if pupil in signed] or named + signed

    def same_as(self, pupil: Pupil) -> list[Pupil]:
        name = _name_key(pupil.name)
        by_number = self._numbers.get(_number_key(pupil.number), [])
        return _agreed(by_number, self._names.get(name, []), [name] if name else [])

    def in_path(self, path: str, title: str = "") -> list[Pupil]:
        """A platform may give each pupil a folder. A folder's short number is as often a class's."""
        file = PurePosixPath(path)
        named = self._in_words(_SUFFIX.sub("", file.name), title)
        folder = self._in_words(file.parent.name, numbers=bool(re.search(r"\d{5}", file.parent.name)))
        return [pupil for pupil in named if pupil in folder] or named + folder

    def _in_words(self, words: str, title: str = "", numbers: bool = True) -> list[Pupil]:
        words, title = _plain(words), re.sub(r"^.*题目\W|[《》]", "", _plain(title)).strip()
        if title and _name_key(title) not in self._names:
            words = words.replace(title, " ")
        words = _NOBODYS_NUMBER.sub(" ", words)
        by_number = [pupil for key in _numbers(words) for pupil in self._numbers.get(key, [])]
        mentions = list(self._any_name.finditer(words))
        by_name = [pupil for found in mentions if _stands_alone(found) for pupil in self._named(found)]
        if not by_name and by_number:
            by_name = [
                pupil
                for found in mentions
                if not _is_cut_short(found)
                for pupil in self._named(found)
                if pupil in by_number
            ]
        strangers = list(filter(is_name, re.findall("[一-鿿]+", _NO_PART_OF_A_NAME.sub(" ", words))))
        return _agreed(by_number if numbers or by_name else [], by_name, strangers)

    def _named(self, found: re.Match[str]) -> list[Pupil]:
        return self._names[re.sub(r"[\W_]", "", found[0])]


def _agreed(by_number: list[Pupil], by_name: list[Pupil], names: list[str]) -> list[Pupil]:
    """A number settles between namesakes. Beside a name that is not on the list, it counts for little."""
    if not by_name and names:
        by_number = [p for p in by_number if not p.name or any(_is_slip(n, _name_key(p.name)) for n in names)]
    both = [pupil for pupil in by_name if pupil in by_number]
    others = [pupil for pupil in by_name if pupil.name not in {one.name for one in both}]
    return list(dict.fromkeys(both + others if both else by_number + by_name))


def _is_slip(typed: str, name: str) -> bool:
    return len(typed) == len(name) > 2 and sum(a != b for a, b in zip(typed, name, strict=True)) == 1


def _numbers(words: str) -> Iterator[str]:
    """Not the 2 of 王子涵2 or 作文2, which counts drafts, nor the 10 of 我的10个愿望."""
    for found in re.finditer(r"[a-z]+-?\d+|\d+(?:-\d+)+|\d+[a-z]+\d*", words):
        yield _number_key(found[0])
    for found in re.finditer(r"\d+", words):
        before, after = words[: found.start()], words[found.end() :]
        declared = after.startswith("号") or re.search(r"号\W*$", before)
        in_a_phrase = before[-1:].isalpha() and after[:1].isalpha() and not found[0].startswith("0")
        if declared or not re.search(r"\w", before) or len(found[0]) > (_LONGEST_SEAT if in_a_phrase else 1):
            yield _number_key(found[0])


def _neighbours(found: re.Match[str]) -> tuple[str, str]:
    """The letters that run up to a name and on from it, less words such as 作文."""
    letters = "[a-z]*" if found[0].isascii() else "[一-鿿]*"
    before, after = found.string[: found.start()], found.string[found.end() :]
    return (
        re.findall(f"{letters}$", _NO_PART_OF_A_NAME.sub(" ", before + "名")[:-1])[0],
        re.findall(f"^{letters}", _NO_PART_OF_A_NAME.sub(" ", after))[0],
    )


def _is_cut_short(found: re.Match[str]) -> bool:
    return 1 in map(len, _neighbours(found))


def _stands_alone(found: re.Match[str]) -> bool:
    """张伟 may be the start of 张伟强. A name of three characters is seldom part of another."""
    before, after = _neighbours(found)
    if before or after:
        whole = len(found[0]) > 2 and not found[0].isascii() and not _is_cut_short(found)
        return whole and not re.search(_SOMEONE_ELSE, before)
    return True


def _plain(words: str) -> str:
    words = unicodedata.normalize("NFKC", words.encode("utf-8", "replace").decode()).casefold()
    return words if words.isascii() else simplify(words.replace("\0", " "), False)


def _name_key(name: str) -> str:
    return re.sub(r"[\W_]", "", _plain(name))


def _number_key(number: str) -> str:
    """A spreadsheet drops the zero of 01."""
    return re.sub(r"^0+(?=.)|号$", "", _name_key(number))
