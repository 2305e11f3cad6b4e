"""The rules in `rules/`, and the notation of their patterns.

A pattern is a regular expression over the working copy, with a line break on each side of every sentence:

    【…】     the place to mark, which `fix` replaces
    〔…〕     a word that the message quotes: {word1}, {word2}, {word3}. `fix` may use them too
    <name>    a pattern from terms.toml
    ~20, ≈20  as few characters as will do, 20 at most, within the clause (~) or the sentence (≈)

Every repeat has a bound, so that matching takes time in proportion to the text.
"""

import functools
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "rules"
_SHORTHAND = {r"~(\d+)": r"[^，。；：！？\\n]{0,\1}?", r"≈(\d+)": r"[^。；！？\\n]{0,\1}?"}


@dataclass(frozen=True)
class Rule:
    name: str
    type: str
    message: str  # an entry of the catalogues' table `faults`
    patterns: list[re.Pattern[str]]
    examples: list[str]  # with 【】 around the place to mark
    counterexamples: list[str]
    fix: str | None = None  # without one, only the place is marked
    unless: re.Pattern[str] | None = None  # a match in which this is found is let pass

    def matches(self, lines: str) -> Iterator[re.Match[str]]:
        for pattern in self.patterns:
            yield from (m for m in pattern.finditer(lines) if not (self.unless and self.unless.search(m[0])))


@functools.cache
def rules() -> list[Rule]:
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml"))}
    terms = files.pop("terms")
    return [_rule(name, table, terms) for tables in files.values() for name, table in tables.items()]


def _rule(name: str, table: dict[str, Any], terms: dict[str, str]) -> Rule:
    table["patterns"] = [_compile(pattern, terms) for pattern in table["patterns"]]
    if "unless" in table:
        table["unless"] = _compile(table["unless"], terms)
    return Rule(name, **table)


def _compile(pattern: str, terms: dict[str, str]) -> re.Pattern[str]:
    pattern = re.sub(r"<(\w+)>", lambda term: f"(?:{terms[term[1]]})", pattern)
    for shorthand, meaning in _SHORTHAND.items():
        pattern = re.sub(shorthand, meaning, pattern)
    numbers = count(1)
    pattern = re.sub("〔", lambda _: f"(?P<word{next(numbers)}>", pattern).replace("【", "(?P<place>")
    return re.compile(re.sub("[】〕]", ")", pattern))
