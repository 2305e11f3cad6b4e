"""The class report: what to teach next, the class as a whole, then each essay with its marks."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from clsi.evaluation.levels import bands
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.changes import change
from clsi.report.lesson import commonest_mistakes, recitals, teaching_points
from clsi.report.manuscript import essay_html
from clsi.report.names import pupil_names
from clsi.report.page import write_page
from clsi.report.pupil_wording import PupilWording, error_counts, vocabulary_levels
from clsi.report.standing_lines import deduction_heading, deduction_lines, trait_lines
from clsi.report.wording import Wording
from clsi.scales.scale import Scale

MOST_BARS = 12


def write_class_report(
    path: Path,
    scripts: Iterable[Script],
    scales: dict[str, Scale],
    lang: str = "zh",
    reliability: str = "",
    notices: Sequence[Message] = (),
    checksum: str | None = None,
    full_mark: float | None = None,
) -> None:
    """`scales` are the model's, the main one first; there are none when essays are only checked.

    `notices` tell of essays that are missing or match nobody, and `checksum` is the model's.
    """
    scripts = list(scripts)
    scale = next(iter(scales.values()), None)
    scores = np.array([script.final for script in scripts if script.final is not None])
    write_page(
        Path(path),
        "class.html",
        Wording(lang),
        scripts=scripts,
        names=pupil_names([script.essay for script in scripts]),
        scales=scales,
        reliability=reliability,
        notices=notices,
        checksum=checksum,
        full_mark=full_mark,
        scale=scale,
        typical=_typical(scores, scale) if scale and len(scores) else None,
        spread=spread(scores, scale) if scale else [],
        doubtful=[(n, e) for n, e in enumerate(scripts, 1) if e.flags or (scale and e.final is None)],
        checked=any(script.checked for script in scripts),
        mistakes=commonest_mistakes(scripts),
        wrong=sum(len(script.corrections) for script in scripts),
        other_errors=sum(script.other_errors for script in scripts),
        points=teaching_points(scripts),
        recitals=recitals(scripts),
        **{f.__name__: f for f in (change, essay_html, error_counts, vocabulary_levels)},
        **{f.__name__: f for f in (deduction_heading, deduction_lines, trait_lines)},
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
