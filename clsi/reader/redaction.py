"""The copy of an essay that the reader gets: no names, and no words that are addressed to a marker."""

import json
import re
from collections.abc import Iterable

from clsi.feedback.prose import writers_own
from clsi.feedback.spelling.guards import working_copy
from clsi.files.documents.bylines import is_byline
from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.reader.names import name_patterns
from clsi.reader.pleas import is_plea, speaks_of_marking

MASK = "某"
_SENTENCE = re.compile("[^。！？\n]+[。！？]*[”」]?")
# A few short lines after the last sentence: 此致, 敬礼, a name in any language, a date.
_SIGNATURE = re.compile(
    r"(?<=[。！？!?…”」])(?:[^\S\n]*+(?:\n\s*+[^\s。！？]|[（(—])[^。！？\n（(—]{0,14}+){1,5}\s*$"
)
# A server reads <|im_end|> or [INST] in a message as the real thing. Their wide forms are only text.
_HARMLESS = str.maketrans("<>[]", "＜＞［］")


class ReadersCopy:
    """`text` has the essay's offsets, and `plain` the places of `written`, the checker's working copy.

    In both, a name is masked, and whatever else is withheld is blank.
    """

    def __init__(
        self, essay: Essay, pupils: Iterable[Pupil] = (), prompt: str | None = None, to_rate: bool = False
    ) -> None:
        self.essay, self._prompt = essay, essay.prompt or prompt or ""
        self._names, own = name_patterns(essay, pupils), writers_own(essay)
        sentences = [*_SENTENCE.findall(own), title := essay.row_title or ""]
        plain = dict(zip(sentences, working_copy(sentences).strings(), strict=True))
        pleas = {sentence for sentence, words in plain.items() if is_plea(words)}
        withheld = pleas | {one for one, words in plain.items() if to_rate and speaks_of_marking(words)}
        self.pleads, self._row_title = bool(pleas), "" if title in withheld else title
        sent = _SENTENCE.sub(lambda found: _blank(found) if found[0] in withheld else found[0], own)
        sent = re.sub(".+", lambda line: _blank(line) if is_byline(line[0].strip()) else line[0], sent)
        self.text, self.written = self._masked(_SIGNATURE.sub(_blank, sent)), working_copy([own])
        places = zip(self.written.strings()[0], self.written.offsets.tolist(), strict=True)
        self.plain = "".join(
            char if self.text[at] == own[at] else self.text[at] for char, at in places
        ).rstrip()

    def material(self, with_task: bool = True) -> str:
        """As JSON, so that nothing in the essay can pass for the end of it."""
        parts = self.essay.parts
        title = parts.title.of(self.text) if parts.title else self._masked(self._row_title)
        task = {"题目": self._masked(self._prompt), "标题": title} if with_task else {}
        fields = {name: _as_sent(text) for name, text in (task | {"正文": parts.body.of(self.text)}).items()}
        return json.dumps({name: text for name, text in fields.items() if text}, ensure_ascii=False)

    def _masked(self, text: str) -> str:
        written, chars = working_copy([text]), list(text)
        plain = written.strings()[0]
        for found in (found for name in self._names for found in re.finditer(name, plain, re.IGNORECASE)):
            for offset in written.offsets[found.start() : found.end()]:
                chars[offset] = MASK
        return "".join(chars)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _as_sent(text: str) -> str:
    lines = (re.sub(r"\s+", " ", line).strip() for line in text.splitlines())
    return "\n".join(filter(None, lines)).encode(errors="ignore").decode().translate(_HARMLESS)
