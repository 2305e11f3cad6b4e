"""The class report: the class as a whole, then each essay with its marks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.evaluation.levels import bands
from clsi.feedback.results import TYPES, Correction, Edit, Feedback
from clsi.report.feedback import change
from clsi.report.page import write_page
from clsi.report.wording import Wording
from clsi.scales.results import Assessment, Estimate, Note
from clsi.scales.scale import Scale

MOST_BARS = 12
COMMONEST_MISTAKES = 12
CONTEXT = 3  # characters on each side of a wrong one


@dataclass
class Entry:
    id: str
    text: str
    assessment: Assessment | None = None
    feedback: Feedback | None = None
    mark: float | None = None  # the teacher's own

    @property
    def is_marked(self) -> bool:
        return self.mark is not None and not np.isnan(self.mark)

    @property
    def final(self) -> float | None:
        return self.mark if self.is_marked else self.estimate.score if self.estimate else None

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
    def edits(self) -> list[Edit]:
        return self.feedback.edits if self.feedback else []

    @property
    def other_errors(self) -> int:
        """Those that are not wrong characters."""
        return sum(edit.type != "character" for edit in self.edits)

    @property
    def length(self) -> int:
        return sum(map(len, self.text.split()))


class Piece(NamedTuple):
    """A stretch of an essay that is marked in one way."""

    text: str
    edit: Edit | None = None


class Mistake(NamedTuple):
    found: str
    suggested: str
    times: int
    essays: int
    before: str  # the context of its first occurrence
    after: str


def write_class_report(
    path: Path, entries: Iterable[Entry], scales: dict[str, Scale], lang: str = "zh", reliability: str = ""
) -> None:
    """`scales` are the model's, the main one first; there are none when essays are only checked."""
    entries = list(entries)
    scale = next(iter(scales.values()), None)
    scores = np.array([entry.final for entry in entries if entry.final is not None])
    write_page(
        Path(path),
        "class.html",
        Wording(lang),
        entries=entries,
        scales=scales,
        reliability=reliability,
        scale=scale,
        typical=_typical(scores, scale) if scale and len(scores) else None,
        spread=spread(scores, scale) if scale else [],
        doubtful=[(n, e) for n, e in enumerate(entries, 1) if e.flags or (scale and e.final is None)],
        checked=any(entry.feedback for entry in entries),
        mistakes=commonest_mistakes(entries),
        wrong=sum(len(entry.corrections) for entry in entries),
        other_errors=sum(entry.other_errors for entry in entries),
        types=errors_by_type(entries),
        pieces=pieces,
        change=change,
    )


def _typical(scores: np.ndarray, scale: Scale) -> str:
    """The mean, or for grades, which cannot be averaged, the median."""
    return scale.name(np.sort(scores)[(len(scores) - 1) // 2]) if scale.grades else f"{scores.mean():.1f}"


def spread(scores: np.ndarray, scale: Scale) -> list[tuple[str, int]]:
    """How many essays have each score, unused levels included."""
    every_level = np.unique(scale.round(np.arange(scale.low, scale.high + scale.step, scale.step)))
    names, place = bands(np.concatenate([scores, every_level]), scale, MOST_BARS)
    return list(zip(names, np.bincount(place[: len(scores)], minlength=len(names)).tolist(), strict=True))


def errors_by_type(entries: list[Entry]) -> list[tuple[str, int, int]]:
    """Each type that occurs, how often, and in how many essays."""
    times = Counter(edit.type for entry in entries for edit in entry.edits)
    essays = Counter(type for entry in entries for type in {edit.type for edit in entry.edits})
    return [(type, times[type], essays[type]) for type in TYPES if times[type]]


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
    """The text, cut at each edit. Joined, the pieces are the text as given."""
    cut, reached = [], 0
    for edit in entry.edits:
        cut += [Piece(entry.text[reached : edit.start]), Piece(entry.text[edit.start : edit.end], edit)]
        reached = edit.end
    return [piece for piece in [*cut, Piece(entry.text[reached:])] if piece.text or piece.edit]
