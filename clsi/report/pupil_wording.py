"""Words for a pupil, in the script that the essay is written in."""

import functools
from dataclasses import dataclass
from typing import Any, Self

from clsi.feedback.results import errors_by_type
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.messages.catalogue import entry as catalogue_entry
from clsi.report.wording import Wording
from clsi.text.normalise import normalise
from clsi.text.traditional import for_taiwan

WORDS_SHOWN = 12  # of an HSK level


@dataclass(frozen=True)
class PupilWording(Wording):
    """Only the catalogue's words are converted. A name or a quotation stays as it was written."""

    traditional: bool = False

    @classmethod
    def of(cls, script: Script, lang: str) -> Self:
        return cls(lang, bool(normalise([script.text]).traditional[0]))

    @property
    def script(self) -> str:
        """The essay's language tag, by which fonts are chosen."""
        return "zh-TW" if self.traditional else "zh-CN"

    def __call__(self, key: str, /, **parameters: Any) -> str:
        if not self.traditional or self.lang != "zh":
            return super().__call__(key, **parameters)
        filled = {
            name: self.text(v) if isinstance(v, Message | list) else v for name, v in parameters.items()
        }
        return _in_traditional(key).format_map(filled)

    def text(self, value: Any) -> str:
        if isinstance(value, list):
            return self("common.comma").join(map(self.text, value))
        return self(value.key, **value.parameters) if isinstance(value, Message) else str(value)


def error_counts(script: Script) -> list[Message]:
    return [
        Message("hand_back.type_count", type=Message(f"edit_types.{type}"), count=count)
        for type, count in errors_by_type(script.edits).items()
    ]


def vocabulary_levels(script: Script) -> list[Message]:
    """A line for each HSK level from which a learner took words."""
    return [
        Message("hand_back.level", level=level, count=len(words), words=words[:WORDS_SHOWN], more=more)
        for level, words in (script.vocabulary or {}).items()
        for more in ["…" * (len(words) > WORDS_SHOWN)]
        if words
    ]


@functools.cache
def _in_traditional(key: str) -> str:
    return for_taiwan(catalogue_entry("zh", key))
