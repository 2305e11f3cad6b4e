"""The names and ids that an essay may hold: those that clsi was told, and those that it can tell."""

import functools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from clsi.feedback.spelling.guards import working_copy
from clsi.feedback.spelling.lexicon import PERSON, lexicon
from clsi.feedback.spelling.names import name_leads
from clsi.files.documents.bylines import is_name
from clsi.files.essays.essay import Essay, given_id
from clsi.files.rosters.names import strangers
from clsi.files.tables.pupils import Pupil
from clsi.text.characters import as_text, code_points
from clsi.wfst.decoder import Decoder
from clsi.wfst.files import open_lm

_SHORTEST_NUMBER = 4  # a shorter id is masked only after a word such as 学号: 7 may be seven o'clock
_HEAD, _LONGEST_HEADING = 4, 40  # lines, and the characters in one
# log10 of the frequency in the dictionary from which a name is a public figure's: in the head, and elsewhere.
_FAMOUS, _KNOWN = 2.7, 1.0
_LEAD = 0.5  # log10 of how much likelier a name must be than any words
# These patterns read the working copy, which is simplified and has no white space.
_INTRODUCED = (
    "(?:我叫(?![他她它你醒了住着])|我的?(?:中文|英文)?名字?[是叫]做?|姓名：|name：)"
    "([一-鿿·]{2,4}(?![一-鿿])|[a-z]+)"
)
_I_AM = "我是(?:.{0,12}?[班级校]的?)?([一-鿿]{2,3})(?![一-鿿])"
_NUMBERED = r"(?:(?<=[学考座证]号)|(?<=[学考座证]号[是为：]))[a-z]*\d+|\d{8,}"  # or a telephone's


def name_patterns(essay: Essay, pupils: Iterable[Pupil]) -> set[str]:
    """For the working copy. `pupils` are the writer's classmates."""
    known = [given_id(essay), *(essay.pupil or ())]
    labels = _plain([*known, *(line.of(essay.text) for line in essay.parts.bylines)])
    own = {*_plain(known[1:]), *(word for label in labels for word in _identifying(label))}
    (text,) = _plain([essay.text])
    own |= {*_in_the_head(essay), *re.findall(_INTRODUCED, text, re.IGNORECASE)}
    own |= {word for word in re.findall(_I_AM, text) if is_name(word) and not _is_common(word, _FAMOUS)}
    own |= {name[1:] for name in own if len(name) == 3 and is_name(name)}  # 子涵, for 王子涵
    if essay.pupil and essay.pupil.name.isascii():
        own |= set(essay.pupil.name.replace(",", " ").split())
    if re.search(r"\d", labels[0]):
        own.add(labels[0])
    classmates = _plain([pupil.name for pupil in pupils])
    given = (name[-2:] for name in classmates if len(name) > 2 and not name.isascii() and name[-2:] in text)
    words = own.union(
        classmates, (one for one in given if not _is_common(one, _KNOWN)), _likely_names(essay.text)
    )
    return {_NUMBERED} | {
        rf"(?<![a-z\d]){re.escape(word)}(?![a-z\d])" if word.isascii() and len(word) < 6 else re.escape(word)
        for word in words
        if len(word) >= (_SHORTEST_NUMBER if word.isdigit() else 2)
    }


def _identifying(label: str) -> list[str]:
    return [*strangers(label), *re.findall(r"[A-Za-z]*\d{5,}", label)]


def _in_the_head(essay: Essay) -> Iterator[str]:
    """A name alone passes for a title, and one beside the title for a part of it."""
    for line in list(filter(str.strip, essay.text.splitlines()))[:_HEAD]:
        if (
            len(line := line.strip()) <= _LONGEST_HEADING
            and line != essay.prompt
            and not re.search("[。！？]", line)
        ):
            parts = _plain(line.split())
            words = (word for part in parts for word in _identifying(part))
            yield from (word for word in words if word not in parts[:1] or not _is_common(word, _FAMOUS))
            yield from ("".join(name.split()) for name in re.findall("[A-Z][a-z]+(?: +[A-Z][a-z]+)*", line))


def _likely_names(text: str) -> Iterator[str]:
    """Full names, where the language model finds one likelier than any words."""
    written = working_copy([text])
    leads = name_leads(written, _decoder().decode(written)) if len(written.chars) else 0
    for run in as_text(np.where(leads > _LEAD, written.chars, ord(" "))).split():
        if is_name(name := run[:3]) and not _is_common(name, _KNOWN):
            yield name


@functools.cache
def _decoder() -> Decoder:
    return Decoder(open_lm(None))


def _is_common(word: str, famous: float) -> bool:
    """高考 and 黄山 only look like names, and 李白 is no pupil."""
    row = code_points(word[:4])[None]
    return lexicon().part(row)[0] > PERSON or lexicon().frequency(row)[0] >= famous


def _plain(texts: list[str]) -> list[str]:
    return working_copy(texts).strings()
