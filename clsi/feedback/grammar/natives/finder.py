"""Faulty sentences, each with the confidence that its rule has earned."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clsi.feedback.grammar.natives.patterns import FOLDER, matches
from clsi.feedback.grammar.natives.quotes import faulty_quotes
from clsi.feedback.lines import Lines
from clsi.feedback.results import RawEdit
from clsi.feedback.text_batch import TextBatch
from clsi.text.normalise import Normalised

COUNTS = FOLDER / "counts.json"
UNPAIRED, REVERSED = "unpaired-quote", "reversed-quote"
PRIOR_RIGHT, PRIOR_WRONG = 1.5, 0.5  # what a rule is credited with before any match of it is counted
_TITLE = re.compile("《[^《》\n]{1,30}》")


class Fault(NamedTuple):
    rule: str
    finding: RawEdit
    quoted: Sequence[tuple[int, int]] = ()  # the spans of the other words that make it a fault


class SentenceFinder(NamedTuple):
    min_confidence: float

    def find(self, batch: TextBatch) -> list[RawEdit]:
        return find(batch.surveyed.text, batch.given, self.min_confidence)


def find(text: Normalised, given: Sequence[str], min_confidence: float) -> list[RawEdit]:
    """Where mending one fault takes away a word that another rests on, only the surer is kept."""
    rated = [
        f._replace(finding=replace(f.finding, confidence=confidence(f.rule))) for f in faults(text, given)
    ]
    marked, quoted = np.zeros((2, len(text.chars)), bool)
    findings = []
    for _, finding, spans in sorted(rated, key=lambda fault: -fault.finding.confidence):
        place = slice(finding.start, finding.end)
        settled = quoted[place].any() or any(marked[start:end].any() for start, end in spans)
        if finding.confidence >= min_confidence and not settled:
            findings.append(finding)
            marked[place] = True
            for start, end in spans:
                quoted[start:end] = True
    return findings


def confidence(rule: str) -> float:
    right, wrong = _counts().get(rule, (0, 0))
    return round((right + PRIOR_RIGHT) / (right + wrong + PRIOR_RIGHT + PRIOR_WRONG), 3)


@functools.cache
def _counts() -> dict[str, tuple[float, float]]:
    return json.loads(COUNTS.read_bytes())


def faults(text: Normalised, given: Sequence[str]) -> Iterator[Fault]:
    """Every match of every rule, as yet with no confidence. `given` are the texts as they were typed."""
    yield from _matches(text)
    for place, fix in faulty_quotes(text, given):
        rule, key = (REVERSED, "faults.reversed_quote") if fix else (UNPAIRED, "faults.unpaired_quote")
        yield Fault(rule, RawEdit(place, place + 1, fix, "punctuation", 0, key))


def _matches(text: Normalised) -> Iterator[Fault]:
    lines = Lines.of(text)
    titled = np.zeros(len(lines.string), bool)
    for title in _TITLE.finditer(lines.string):
        titled[title.start() + 1 : title.end()] = True
    for rule, match in matches(text, lines):
        if not titled[match.start("place")]:
            words = {name: word for name, word in match.groupdict().items() if name != "place"}
            (start, end), *quoted = lines.places([match.span(name) for name in ("place", *words)]).tolist()
            fix = rule.fix and rule.fix.format_map(words)
            yield Fault(rule.name, RawEdit(start, end, fix, rule.type, 0, rule.key, words), quoted)
