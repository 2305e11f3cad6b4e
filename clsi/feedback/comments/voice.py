"""The words of one essay's comment: the same each time, and seldom the same as the next essay's."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import xxhash

from clsi.feedback.prose import Prose, is_clear
from clsi.messages import translated
from clsi.messages.catalogue import entry
from clsi.text.terminal import printable
from clsi.text.traditional import TAIWAN_QUOTES, for_taiwan

_QUOTED = re.compile("(“[^“”]*”)")
_FORMAT_1 = {
    f"comment.{name}": f"comment_format_1.{name}" for name in ("parallelism", "quotation", "try_focus")
}


class Said(NamedTuple):
    zh: str
    en: str


@functools.cache
def _wordings(key: str, traditional: bool) -> tuple[list[str], list[str]]:
    """An entry has one wording a line."""
    zh, en = entry("zh", key), entry("en", key)
    if traditional:
        zh, en = for_taiwan(zh), for_taiwan(en, quotes=False)
    return zh.splitlines(), en.splitlines()


class Voice:
    """`faulty` are the sentences that have an error, and `praised` the passages that are praised."""

    def __init__(
        self,
        prose: Prose,
        faulty: list[tuple[int, int]],
        praised: list[tuple[int, int]],
        is_format_1: bool = False,
    ) -> None:
        self.prose, self.praised, self.is_format_1 = prose, praised, is_format_1
        self.barred = faulty + praised  # no lesser merit is drawn from these
        self.seed = xxhash.xxh32_intdigest(prose.text.encode("utf-8", "replace"))

    def sound(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The matches that are clear of the barred places."""
        return (match for match in pattern.finditer(self.prose.text) if is_clear(*match.span(), self.barred))

    def say(self, key: str, /, **parameters: Any) -> Said:
        """A parameter is `Said`, or else is the same in both languages."""
        former = _FORMAT_1.get(key) if self.is_format_1 else None
        zh, en = _wordings(former or key, self.prose.traditional)
        turn = xxhash.xxh32_intdigest(key.encode(), self.seed)
        in_english = parameters.copy()
        for name, value in parameters.items():
            if type(value) is Said:
                parameters[name], in_english[name] = value
        return Said(zh[turn % len(zh)].format_map(parameters), en[turn % len(en)].format_map(in_english))

    def listed(self, words: Sequence[str]) -> Said:
        """Each in quotation marks."""
        opening, closing = "「」" if self.prose.traditional else "“”"
        *others, last = (f"“{word}”" for word in words)
        en = entry("en", "comment.and").format(others=", ".join(others), last=last) if others else last
        return Said("".join(opening + word + closing for word in words), en)

    def reason(self, message: str) -> Said:
        """An edit's message, to stand in a sentence. What it quotes of the essay stays as it was typed."""
        zh, en = (
            " ".join(printable(translated(message, lang)).split()).rstrip("。.") for lang in Said._fields
        )
        if self.prose.traditional:
            zh = "".join(
                part.translate(TAIWAN_QUOTES)
                if index % 2 and part[1:-1] in self.prose.given
                else for_taiwan(part)
                for index, part in enumerate(_QUOTED.split(zh))
            )
        return Said(zh, en)
