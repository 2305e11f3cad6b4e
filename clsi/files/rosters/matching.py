"""Whose essay is whose. An essay goes to a pupil only where nothing speaks for another."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from clsi.files.documents.reading import PICTURE_SUFFIXES
from clsi.files.essays.essay import Essay, given_id
from clsi.files.rosters.names import Footing, Names, name_key, plain, strangers
from clsi.files.rosters.numbers import NOBODYS_NUMBER, joined_key, number_key, numbers_in
from clsi.files.tables.pupils import Pupil

_LONGEST_LABEL = 300  # characters of a name that are looked at
_LONGEST_TITLE = 30
_SPLIT = re.compile(r"\.\w+#\d+$")
_SUFFIX = re.compile(r"(?i)(?:\.(?:[a-z]{2,5}|7z|mp[34]|m4a))+$")
_ONLY_A_NUMBER = re.compile(r"[\d\W]+(?:e\+?\d+)?号?")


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
        if not essays[index].is_unopened:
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
    """Pupils by number and by name. Each search gives all who could be meant: nobody, one or several."""

    def __init__(self, pupils: Sequence[Pupil]) -> None:
        self._names = Names(pupils)
        self._numbers: dict[str, list[Pupil]] = defaultdict(list)
        for pupil in pupils:
            if key := number_key(plain(pupil.number)):
                self._numbers[key].append(pupil)

    def writers(self, essay: Essay) -> list[Pupil]:
        """By its row or its file's name, and by the name in its text. If they differ, it could be either."""
        if essay.pupil:
            return self.same_as(essay.pupil)
        name = "" if _SPLIT.search(essay.id) else given_id(essay)
        named = self._numbered(number_key(plain(name)))
        if not named and not _ONLY_A_NUMBER.fullmatch(plain(name)):
            named = self.in_path(name, _titles(essay))
        bylines = "\n".join(span.of(essay.text) for span in essay.parts.bylines)
        if essay.transcription and not bylines:
            bylines = essay.transcription.signature
        signed = self._in_words(re.sub("指[导導].*", "", bylines), numbers=not named)
        if not named or not signed:
            return named or signed
        return [pupil for pupil in named if pupil in signed] or named + signed

    def same_as(self, pupil: Pupil) -> list[Pupil]:
        """A row's number and name. Its name may be as a parent typed it."""
        by_number, name = self._numbered(number_key(plain(pupil.number))), name_key(pupil.name)
        by_name = self._names.called(pupil.name) or self._in_words(pupil.name)
        return _agreed(by_number, by_name, strangers(plain(pupil.name)) or ([name] if name else []))

    def in_path(self, path: str, titles: Sequence[str] = ()) -> list[Pupil]:
        """A platform may give each pupil a folder or a zip. A folder's short number is as often a class's."""
        file = PurePosixPath(path)
        stem = _SUFFIX.sub("", file.name)
        zips = [step for step in file.parts[:-2] if step.lower().endswith(".zip")]
        folder = self._in_folder(file.parent.name) or self._in_folder(zips[-1] if zips else "")
        are_pages = bool(folder) and file.suffix.lower() in PICTURE_SUFFIXES  # 张伟/2.jpg
        named = self._in_words(stem, titles, numbers=not are_pages)
        return [pupil for pupil in named if pupil in folder] or named + folder

    def _in_folder(self, name: str) -> list[Pupil]:
        return self._in_words(_SUFFIX.sub("", name), numbers=bool(re.search(r"\d{5}", name)))

    def _numbered(self, key: str) -> list[Pupil]:
        return self._numbers.get(key) or self._numbers.get(joined_key(key), [])

    def _in_words(self, words: str, titles: Sequence[str] = (), numbers: bool = True) -> list[Pupil]:
        words = plain(words[:_LONGEST_LABEL])
        mentions = [one for one in self._names.mentions(words, titles) if one.footing is not Footing.SUBJECT]
        for title in filter(None, map(plain, titles)):
            words = words if self._names.called(title) else words.replace(title, " ")
        words = NOBODYS_NUMBER.sub(" ", words)
        by_number = [pupil for key in numbers_in(words) for pupil in self._numbered(key)]
        sure = [one for one in mentions if one.footing is not Footing.DOUBTFUL]
        rivals = [one for one in mentions if any(one.start < s.end and s.start < one.end for s in sure)]
        by_name = [pupil for one in rivals for pupil in one.pupils]
        possible = [pupil for one in mentions if not one.is_cut_short for pupil in one.pupils]
        if backed := [pupil for pupil in possible if pupil in by_number]:  # 03李娜的春天
            alone = [pupil for one in sure if one.footing is Footing.ALONE for pupil in one.pupils]
            by_name = backed + alone
        elif by_number and not by_name:
            by_name = possible  # which speaks against the number
        return _agreed(by_number if numbers or by_name else [], by_name, strangers(words))


def _titles(essay: Essay) -> list[str]:
    """What a file's name may hold beside the pupil's. A first line will do, title or not."""
    first = essay.text.lstrip()[: _LONGEST_TITLE + 1].partition("\n")[0]
    signed = any(first.strip() == span.of(essay.text) for span in essay.parts.bylines)
    lines = [essay.title or ("" if signed else first), essay.prompt or ""]
    return [
        re.sub(r"^.*[题題]目\W|[《》#]", "", line).strip() for line in lines if len(line) <= _LONGEST_TITLE
    ]


def _agreed(by_number: list[Pupil], by_name: list[Pupil], names: list[str]) -> list[Pupil]:
    """A number settles between namesakes. Beside a name that is not on the list, it counts for little."""
    if not by_name and names:
        by_number = [p for p in by_number if not p.name or any(_is_slip(n, name_key(p.name)) for n in names)]
    both = [pupil for pupil in by_name if pupil in by_number]
    others = [pupil for pupil in by_name if pupil.name not in {one.name for one in both}]
    return list(dict.fromkeys(both + others if both else by_number + by_name))


def _is_slip(typed: str, name: str) -> bool:
    return len(typed) == len(name) > 2 and sum(a != b for a, b in zip(typed, name, strict=True)) == 1
