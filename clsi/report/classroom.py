"""The class report: the class as a whole, then each essay with its marks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.evaluation.levels import bands
from clsi.feedback.results import Correction, Feedback
from clsi.report.page import write_page
from clsi.report.wording import Wording
from clsi.scales.results import Assessment, Estimate, Note
from clsi.scales.scale import Scale

MOST_BARS = 12
COMMONEST_MISTAKES = 12
SEVERE = 0.5  # an awkward passage from this severity up is marked more heavily
CONTEXT = 3  # characters on each side of a wrong one


@dataclass
class Entry:
    id: str
    text: str
    assessment: Assessment | None = None
    feedback: Feedback | None = None

    @property
    def estimate(self) -> Estimate | None:
        """The main score."""
        return next(iter(self.assessment.estimates.values()), None) if self.assessment else None

    @property
    def flags(self) -> list[Note]:
        return self.assessment.flags if self.assessment else []

    @property
    def corrections(self) -> list[Correction]:
        return list(self.feedback.corrections) if self.feedback else []

    @property
    def length(self) -> int:
        return sum(map(len, self.text.split()))


class Piece(NamedTuple):
    """A stretch of an essay that is marked in one way."""

    text: str
    correction: Correction | None
    shade: int  # 0 fluent, 1 awkward, 2 very awkward


class Mistake(NamedTuple):
    found: str
    suggested: str
    times: int
    essays: int
    before: str  # the context of its first occurrence
    after: str


def write_class_report(
    path: Path, entries: Iterable[Entry], scales: dict[str, Scale], lang: str = "zh"
) -> None:
    """`scales` are the model's, the main one first; there are none when essays are only checked."""
    entries = list(entries)
    scale = next(iter(scales.values()), None)
    scores = np.array([entry.estimate.score for entry in entries if entry.estimate])
    write_page(
        Path(path),
        "class.html",
        Wording(lang),
        entries=entries,
        scales=scales,
        scale=scale,
        typical=_typical(scores, scale) if scale and len(scores) else None,
        spread=spread(scores, scale) if scale else [],
        doubtful=[(n, e) for n, e in enumerate(entries, 1) if e.flags or (scale and not e.estimate)],
        checked=any(entry.feedback for entry in entries),
        mistakes=commonest_mistakes(entries),
        wrong=sum(len(entry.corrections) for entry in entries),
        pieces=pieces,
    )


def _typical(scores: np.ndarray, scale: Scale) -> str:
    """The mean, or for grades, which cannot be averaged, the median."""
    return scale.name(np.sort(scores)[(len(scores) - 1) // 2]) if scale.grades else f"{scores.mean():.1f}"


def spread(scores: np.ndarray, scale: Scale) -> list[tuple[str, int]]:
    """How many essays have each score, unused levels included."""
    every_level = np.unique(scale.round(np.arange(scale.low, scale.high + scale.step, scale.step)))
    names, place = bands(np.concatenate([scores, every_level]), scale, MOST_BARS)
    return list(zip(names, np.bincount(place[: len(scores)], minlength=len(names)).tolist(), strict=True))


def commonest_mistakes(entries: list[Entry]) -> list[Mistake]:
    times: Counter[tuple[str, str]] = Counter()
    essays, contexts = defaultdict(set), {}
    for number, entry in enumerate(entries):
        for correction in entry.corrections:
            pair = correction.found, correction.suggested
            start, end = correction.offset, correction.offset + len(correction.found)
            times[pair] += 1
            essays[pair].add(number)
            if pair not in contexts:
                before, after = entry.text[max(start - CONTEXT, 0) : start], entry.text[end : end + CONTEXT]
                contexts[pair] = before.rpartition("\n")[2], after.partition("\n")[0]
    return [Mistake(*p, n, len(essays[p]), *contexts[p]) for p, n in times.most_common(COMMONEST_MISTAKES)]


def pieces(entry: Entry) -> list[Piece]:
    """The text, cut wherever its marking changes. Joined, the pieces are the text as given."""
    shades = np.zeros(len(entry.text), int)
    for span in entry.feedback.awkward if entry.feedback else ():
        covered = shades[span.start : span.end]
        np.maximum(covered, 1 + (span.severity >= SEVERE), out=covered)
    corrections = {correction.offset: correction for correction in entry.corrections}
    cuts = {0, len(entry.text), *(np.flatnonzero(np.diff(shades)) + 1).tolist()}
    for start, correction in corrections.items():
        end = start + len(correction.found)
        cuts = cuts.difference(range(start, end)) | {start, end}
    return [Piece(entry.text[a:b], corrections.get(a), int(shades[a])) for a, b in pairwise(sorted(cuts))]
