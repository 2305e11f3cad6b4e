"""The rules in `rules/`, and the notation of their patterns.

A pattern is a regular expression over the working copy, with a line break on each side of every sentence:

    【…】     the place to mark, which `fix` replaces
    〔…〕     a word that the message quotes: {word1}, {word2}, {word3}. `fix` may use them too
    <name>    a pattern from terms.toml
    ~20, ≈20  as few characters as will do, 20 at most, within the clause (~) or the sentence (≈)

Every repeat has a bound, so that matching takes time in proportion to the text. A match lies within
one sentence and its two line breaks.
"""

import functools
import re
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from clsi.feedback.grammar.natives import cues
from clsi.feedback.lines import Lines
from clsi.storage import container
from clsi.storage.cache import cache_folder
from clsi.storage.records import stored
from clsi.text.normalise import Normalised

FOLDER = Path(__file__).parent / "rules"
_SHORTHAND = {r"~(\d+)": r"[^，。；：！？\\n]{0,\1}?", r"≈(\d+)": r"[^。；！？\\n]{0,\1}?"}


@stored("rule")
@dataclass(frozen=True)
class Rule:
    name: str
    type: str
    message: str  # an entry of the catalogues, in the table `faults` unless it names another
    patterns: list[str]
    examples: list[str]  # with 【】 around the place to mark
    counterexamples: list[str]
    fix: str | None = None  # without one, only the place is marked
    unless: str | None = None  # a match in which this is found is let pass

    @property
    def key(self) -> str:
        return self.message if "." in self.message else f"faults.{self.message}"


_compiled = functools.cache(re.compile)  # each when first needed: an essay needs few, and all are slow


def matches(text: Normalised, lines: Lines) -> Iterator[tuple[Rule, re.Match[str]]]:
    """Each rule's matches in `lines`, which are those of `text`."""
    if not len(text.chars):
        return
    patterns = [(rule, pattern) for rule in rules() for pattern in rule.patterns]
    breaks = lines.breaks.tolist()
    for number, sentence in np.argwhere(_rulebook()[1].possible(text)).tolist():
        rule, pattern = patterns[number]
        for match in _compiled(pattern).finditer(lines.string, breaks[sentence], breaks[sentence + 1] + 1):
            if not (rule.unless and _compiled(rule.unless).search(match[0])):
                yield rule, match


def rules() -> list[Rule]:
    return _rulebook()[0]


@functools.cache
def _rulebook() -> tuple[list[Rule], cues.Cues]:
    paths = sorted(FOLDER.glob("*.toml"))

    def read() -> tuple[list[Rule], cues.Cues]:
        files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in paths}
        terms = files.pop("terms")
        own = [_rule(name, table, terms) for tables in files.values() for name, table in tables.items()]
        return own, cues.Cues.of([pattern for rule in own for pattern in rule.patterns])

    stamp = zlib.crc32(b"".join(path.read_bytes() for path in (*paths, Path(__file__), Path(cues.__file__))))
    return container.cached(cache_folder() / f"rules-{stamp:08x}", "lexicon", read)


def _rule(name: str, table: dict[str, Any], terms: dict[str, str]) -> Rule:
    table["patterns"] = [_expanded(pattern, terms) for pattern in table["patterns"]]
    if "unless" in table:
        table["unless"] = _expanded(table["unless"], terms)
    return Rule(name, **table)


def _expanded(pattern: str, terms: dict[str, str]) -> str:
    pattern = re.sub(r"<(\w+)>", lambda term: f"(?:{terms[term[1]]})", pattern)
    for shorthand, meaning in _SHORTHAND.items():
        pattern = re.sub(shorthand, meaning, pattern)
    numbers = count(1)
    pattern = re.sub("〔", lambda _: f"(?P<word{next(numbers)}>", pattern).replace("【", "(?P<place>")
    return re.sub("[】〕]", ")", pattern)
