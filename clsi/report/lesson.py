"""What to teach next: the errors that a class shares, and its sentences that are worth reading aloud."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.report.manuscript import Excerpt, excerpt

EXAMPLES = 3
READINGS = 6
COMMONEST_MISTAKES = 12
CONTEXT = 3  # characters on each side of a wrong one
_REACH = 10  # the same, for an example
_LONGEST_READING, _LONGEST_FAULTY = 120, 80
_QUOTES = re.compile('[“”‘’「」『』"]')  # a fault in these shows only beside its partner, in another sentence
_SENTENCE = re.compile("[^。！？!?\r\n]+[。！？!?]*[”」』]?")


class Specimen(NamedTuple):
    """An error to show the class. Essays and their edits are numbered from 1."""

    essay: int
    number: int
    edit: Finding
    excerpt: Excerpt


class TeachingPoint(NamedTuple):
    type: str
    times: int
    essays: int
    guesses: int
    examples: list[Specimen]


class Recital(NamedTuple):
    essay: int
    kind: str
    excerpt: Excerpt


class FaultySentence(NamedTuple):
    script: Script
    start: int
    end: int
    edits: list[Finding]


class Mistake(NamedTuple):
    found: str
    suggested: str
    times: int
    essays: int
    before: str  # the context of its first occurrence
    after: str


def teaching_points(scripts: list[Script]) -> list[TeachingPoint]:
    """Each type of error. First comes the one of which most pupils surely have one."""
    found: dict[str, list[Specimen]] = defaultdict(list)
    for essay, script in enumerate(scripts, 1):
        for number, edit in enumerate(script.edits, 1):
            found[edit.type].append(Specimen(essay, number, edit, excerpt(script.text, edit, _REACH)))
    points = [
        TeachingPoint(
            type,
            len(own),
            len({one.essay for one in own}),
            sum(o.edit.is_guess for o in own),
            _examples(own),
        )
        for type, own in found.items()
    ]
    sure = {type: len({one.essay for one in own if not one.edit.is_guess}) for type, own in found.items()}
    return sorted(points, key=lambda point: (-sure[point.type], -point.essays, -point.times))


def _examples(found: list[Specimen]) -> list[Specimen]:
    """Sure ones, if there are any: widespread slips with a fix, each by another pupil where that can be."""

    def slip(one: Specimen) -> tuple[str, str | None]:
        return one.excerpt.found, one.edit.suggested

    left = [one for one in found if not one.edit.is_guess] or found
    spread = Counter(kind for kind, _ in {(slip(one), one.essay) for one in left})
    chosen: list[Specimen] = []
    while left and len(chosen) < EXAMPLES:
        shown = {one.essay for one in chosen}
        ranks = [
            (one.essay not in shown, one.edit.suggested is not None, spread[slip(one)], one.edit.confidence)
            for one in left
        ]
        best = left[ranks.index(max(ranks))]
        chosen.append(best)
        left = [one for one in left if slip(one) != slip(best)]
    return chosen


def recitals(scripts: list[Script]) -> list[Recital]:
    """A sentence each from a few essays with no flag. The kinds take turns, and idioms come last."""
    offers = []
    for essay, script in enumerate(scripts, 1):
        own = [Recital(essay, one.type, _sentence(script.text, one)) for one in script.praise]
        own = [one for one in own if len("".join(one.excerpt)) <= _LONGEST_READING and not script.flags]
        offers += sorted(own, key=lambda one: one.kind == "idiom")[:1]
    offers.sort(key=lambda one: len(scripts[one.essay - 1].edits) / scripts[one.essay - 1].length)
    turns: Counter[str] = Counter()
    ranked = []
    for one in offers:
        ranked.append((one.kind == "idiom", turns[one.kind], one))
        turns[one.kind] += 1
    return [one for *_, one in sorted(ranked, key=lambda item: item[:2])[:READINGS]]


def _sentence(text: str, praise: Finding) -> Excerpt:
    spans = [m.span() for m in _SENTENCE.finditer(text) if m.start() < praise.end and praise.start < m.end()]
    start, end = (spans[0][0], spans[-1][1]) if spans else (praise.start, praise.end)
    return Excerpt(
        text[start : praise.start].lstrip(), text[praise.start : praise.end], text[praise.end : end]
    )


def faulty_sentences(scripts: Sequence[Script]) -> list[FaultySentence]:
    """To mend together: one a pupil, with a sure fix for its every error."""
    offers = []
    for script in scripts:
        own = []
        for match in _SENTENCE.finditer(script.text, *script.essay.parts.body):
            start, end = match.end() - len(match[0].lstrip()), match.end()
            edits = [one for one in script.edits if one.start < end and start <= one.end]
            fixed = all(one.suggested is not None and not one.is_guess for one in edits)
            within = all(start <= one.start and one.end <= end for one in edits)
            if (
                fixed
                and within
                and not any(one.start < end and start < one.end for one in script.essay.unsure)
                and len(edits) <= EXAMPLES
                and end - start <= _LONGEST_FAULTY
                and any(one.type != "character" for one in edits)
                and not any(
                    _QUOTES.search(script.text[one.start : one.end] + (one.suggested or "")) for one in edits
                )
            ):
                own.append(FaultySentence(script, start, end, edits))
        offers += sorted(own, key=_worth)[:1]
    different = {one.script.text[one.start : one.end]: one for one in sorted(offers, key=_worth)}
    return list(different.values())[:READINGS]


def _worth(sentence: FaultySentence) -> tuple[bool, bool, int]:
    """The less, the more there is to learn from it."""
    only_marks = all(one.type in ("punctuation", "character") for one in sentence.edits)
    return not any(one.is_confirmed for one in sentence.edits), only_marks, len(sentence.edits)


def commonest_mistakes(scripts: Sequence[Script], reach: int = CONTEXT) -> list[Mistake]:
    times: Counter[tuple[str, str]] = Counter()
    essays, contexts = defaultdict(set), {}
    for number, script in enumerate(scripts):
        for correction in script.corrections:
            pair = correction.found, correction.suggested
            start, end = correction.offset, correction.offset + len(correction.found)
            times[pair] += 1
            essays[pair].add(number)
            if pair not in contexts:
                before, after = script.text[max(start - reach, 0) : start], script.text[end : end + reach]
                contexts[pair] = before.rpartition("\n")[2], after.partition("\n")[0]
    return [Mistake(*p, n, len(essays[p]), *contexts[p]) for p, n in times.most_common(COMMONEST_MISTAKES)]
