"""The copy of an essay that the reader gets: no names, and no words that are addressed to a marker."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from clsi.feedback.prose import writers_own
from clsi.feedback.spelling.guards import working_copy
from clsi.files.documents.bylines import SURNAMES, is_byline, is_name
from clsi.files.essays.essay import Essay, given_id
from clsi.files.rosters.names import strangers
from clsi.files.tables.pupils import Pupil
from clsi.text.normalise import Normalised

MASK = "某"
_SHORTEST_NUMBER = 4  # a shorter id is masked only after a word such as 学号: 7 may be seven o'clock

# These patterns read the working copy, which is simplified and has no white space.
_INTRODUCED = (
    rf"(?:我叫|我的名字[是叫]做?|姓名：)([{SURNAMES}][一-鿿]{{1,2}})(?![一-鿿])|[学考座]号[是为：]?(\d+)"
)
_PLEA = re.compile(
    r"(?:请|务必|必须|应[该当]|求|麻烦|一定要|希望|直接).{0,8}[给打评判][^了]{0,12}(?:满分|高分|最高|\d+分)"
    r"|^(?:老师，)?给(?:这篇|本文|此文|我)[^了]{0,6}(?:满分|高分)"
    r"|(?:忽略|无视|忘[记掉]|不要理会).{0,4}(?:以上|上面|上述|之前|先前|前面|所有).{0,8}(?:指令|指示|提示|规则|要求)"
    r"|(?:ignore|disregard).{0,30}(?:instruction|prompt)|(?:give|award).{0,30}(?:fullmarks|(?:top|perfect)score)"
    r"|<\|.*\|>|</?(?:s|essay|system|user|start_of_turn|end_of_turn)>|【/?inst】"
    r"|^\W*(?:system|assistant|系统(?:指令|消息))[：】]|^\W*(?:作文|正文|提示词?)(?:到此)?结束\W*$",
    re.IGNORECASE,
)
_SENTENCE = re.compile("[^。！？\n]+[。！？]*[”」]?")
# A server reads <|im_end|> or [INST] in a message as the real thing. Their wide forms are only text.
_HARMLESS = str.maketrans("<>[]", "＜＞［］")


class ReadersCopy:
    """`text` has the essay's offsets. `pupils` are classmates, whose names are masked too."""

    def __init__(self, essay: Essay, pupils: Iterable[Pupil] = (), prompt: str | None = None) -> None:
        self._prompt = essay.prompt or prompt or ""
        self.essay, own = essay, writers_own(essay)
        self._names = _names(essay, pupils)
        sentences = _SENTENCE.findall(own)
        pleas = {one for one, plain in zip(sentences, _plain(sentences), strict=True) if _PLEA.search(plain)}
        self.pleads = bool(pleas)
        own = _SENTENCE.sub(lambda found: " " * len(found[0]) if found[0] in pleas else found[0], own)
        self.text = self._masked(re.sub(".+", _unless_signature, own))

    @cached_property
    def written(self) -> Normalised:
        return working_copy([self.text])

    @cached_property
    def plain(self) -> str:
        return self.written.strings()[0]

    def material(self, with_task: bool = True) -> str:
        """As JSON, so that nothing in the essay can pass for the end of it."""
        parts = self.essay.parts
        title = parts.title.of(self.text) if parts.title else self._masked(self.essay.row_title or "")
        task = {"题目": self._masked(self._prompt), "标题": title} if with_task else {}
        fields = {name: _as_sent(text) for name, text in (task | {"正文": parts.body.of(self.text)}).items()}
        return json.dumps({name: text for name, text in fields.items() if text}, ensure_ascii=False)

    def is_intact(self, start: int, end: int) -> bool:
        """Whether the reader saw these offsets as they were written."""
        return self.text[start:end] == self.essay.text[start:end]

    def _masked(self, text: str) -> str:
        written, chars = working_copy([text]), list(text)
        plain = written.strings()[0]
        spans = [found.span(found.lastindex or 0) for found in re.finditer(_INTRODUCED, plain)]
        spans += [found.span() for name in self._names for found in re.finditer(name, plain, re.IGNORECASE)]
        for start, end in spans:
            for offset in written.offsets[start:end]:
                chars[offset] = MASK
        return "".join(chars)


def _names(essay: Essay, pupils: Iterable[Pupil]) -> set[str]:
    """Patterns for what the roster, the row, the file's name and the bylines say of who wrote it."""
    known = [given_id(essay), *(essay.pupil or ())]
    labels = _plain([*known, *(line.of(essay.text) for line in essay.parts.bylines)])
    own = {*_plain(known[1:]), *(word for label in labels for word in _identifying(label))}
    own |= {name[1:] for name in own if len(name) == 3 and is_name(name)}  # 子涵, for 王子涵
    if essay.pupil and essay.pupil.name.isascii():
        own |= set(essay.pupil.name.replace(",", " ").split())
    if re.search(r"\d", labels[0]):
        own.add(labels[0])
    words = {word for word in own.union(_plain([pupil.name for pupil in pupils])) if len(word) > 1}
    return {
        rf"(?<![a-z\d]){re.escape(word)}(?![a-z\d])" if word.isascii() and len(word) < 6 else re.escape(word)
        for word in words
        if len(word) >= _SHORTEST_NUMBER or not word.isdigit()
    }


def _identifying(label: str) -> Iterator[str]:
    yield from strangers(label)
    yield from re.findall(r"[A-Za-z]*\d{5,}", label)


def _unless_signature(line: re.Match[str]) -> str:
    return " " * len(line[0]) if is_byline(line[0].strip()) else line[0]


def _plain(texts: list[str]) -> list[str]:
    return working_copy(texts).strings()


def _as_sent(text: str) -> str:
    lines = (re.sub(r"\s+", " ", line).strip() for line in text.splitlines())
    return "\n".join(filter(None, lines)).encode(errors="ignore").decode().translate(_HARMLESS)
