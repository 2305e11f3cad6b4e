"""The class report: what to teach next, the class as a whole, then each essay with its marks."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from clsi.evaluation.levels import bands
from clsi.messages import Message
from clsi.report.entry import Entry, is_guess, pupil_names
from clsi.report.feedback import change
from clsi.report.lesson import commonest_mistakes, recitals, teaching_points
from clsi.report.manuscript import essay_html
from clsi.report.page import write_page
from clsi.report.pupil_wording import PupilWording, error_counts, vocabulary_levels
from clsi.report.wording import Wording
from clsi.scales.scale import Scale

MOST_BARS = 12


def write_class_report(
    path: Path,
    entries: Iterable[Entry],
    scales: dict[str, Scale],
    lang: str = "zh",
    reliability: str = "",
    notices: Sequence[Message] = (),
    checksum: str | None = None,
) -> None:
    """`scales` are the model's, the main one first; there are none when essays are only checked.

    `notices` tell of essays that are missing or match nobody, and `checksum` is the model's.
    """
    entries = list(entries)
    scale = next(iter(scales.values()), None)
    scores = np.array([entry.final for entry in entries if entry.final is not None])
    write_page(
        Path(path),
        "class.html",
        Wording(lang),
        entries=entries,
        names=pupil_names(entries),
        scales=scales,
        reliability=reliability,
        notices=notices,
        checksum=checksum,
        scale=scale,
        typical=_typical(scores, scale) if scale and len(scores) else None,
        spread=spread(scores, scale) if scale else [],
        doubtful=[(n, e) for n, e in enumerate(entries, 1) if e.flags or (scale and e.final is None)],
        checked=any(entry.feedback for entry in entries),
        mistakes=commonest_mistakes(entries),
        wrong=sum(len(entry.corrections) for entry in entries),
        other_errors=sum(entry.other_errors for entry in entries),
        points=teaching_points(entries),
        recitals=recitals(entries),
        **{f.__name__: f for f in (change, essay_html, is_guess, error_counts, vocabulary_levels)},
        wording_for=PupilWording.of,
    )


def _typical(scores: np.ndarray, scale: Scale) -> str:
    """The mean, or for grades, which cannot be averaged, the median."""
    return scale.name(np.sort(scores)[(len(scores) - 1) // 2]) if scale.grades else f"{scores.mean():.1f}"


def spread(scores: np.ndarray, scale: Scale) -> list[tuple[str, int]]:
    """How many essays have each score, unused levels included."""
    every_level = np.unique(scale.round(np.arange(scale.low, scale.high + scale.step, scale.step)))
    names, place = bands(np.concatenate([scores, every_level]), scale, MOST_BARS)
    return list(zip(names, np.bincount(place[: len(scores)], minlength=len(names)).tolist(), strict=True))
