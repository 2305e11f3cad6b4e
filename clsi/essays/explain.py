"""Why an essay got its score: the few causes that a teacher can find in it, and what each was worth."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.norms import Norms
from clsi.essays.reasons import CAUSES, PENALTIES, Examined
from clsi.scales.results import Influence, Note, reason
from clsi.wfst.transducer import Wfst

Points = dict[str, np.ndarray]  # by aspect or penalty, for each essay

_MOST_CAUSES = 3
_LEAST_CAUSE, _LEAST_PENALTY = 0.01, 0.002  # of the scale's span
# By penalty, the aspect whose own line would contradict it.
_TOLD_BY = {"odd_marks": "punctuation", "loose_idioms": "vocabulary"}


def explain(
    points: Points,
    essays: Analysis,
    rate: Callable[[Analysis], Points],
    norms: Norms,
    wfst: Wfst,
    span: float,
) -> list[list[Influence]]:
    """For each essay, lines that add up to its `points`. `rate` gives the points of any other profile."""
    worths, explained = _worths(points, essays, rate, norms.medians), []
    for row in range(len(essays)):
        own = {code: float(values[row]) for code, values in points.items()}
        lines = []
        if essays.scorable[row]:
            essay = Examined(essays.take(np.array([row])), norms, wfst)
            taken = [code for code in PENALTIES if own.get(code, 0) < -_LEAST_PENALTY * span]
            lines = [Influence(Note.of(code, PENALTIES[code](essay)), round(own[code], 4)) for code in taken]
            untold = [cause.aspect not in map(_TOLD_BY.get, taken) for cause in CAUSES]
            lines += _causes(essay, worths[:, row] * untold, _LEAST_CAUSE * span)
        lines.sort(key=lambda line: -abs(line.points or 0))
        prompt, end = (
            [Influence(reason(code), round(own[code], 4))] if abs(own.get(code, 0)) > 0.05 * span else []
            for code in ("prompt", "scale_end")
        )
        lines = prompt + (lines or [Influence(reason("none"), None)]) + end
        rest = sum(own.values()) - sum(line.points or 0 for line in lines)
        explained.append(lines + [Influence(reason("other"), round(rest, 4))] * bool(round(rest, 3)))
    return explained


def _worths(
    points: Points, essays: Analysis, rate: Callable[[Analysis], Points], medians: dict[str, float]
) -> np.ndarray:
    """(causes, essays): how much of its aspect's points would go, were that cause alone typical."""
    worths, actual = np.zeros((len(CAUSES), len(essays))), rate(essays)
    for worth, (aspect, measures, _) in zip(worths, CAUSES, strict=True):
        names = [name for name in medians if name.startswith(tuple(f"{aspect}.{one}" for one in measures))]
        if aspect in points and names:
            typical = {name: np.full(len(essays), medians[name]) for name in names}
            effects = actual[aspect] - rate(replace(essays, profile=essays.profile | typical))[aspect]
            worth[:] = effects.clip(points[aspect].clip(max=0), points[aspect].clip(min=0))
    return worths


def _causes(essay: Examined, worths: np.ndarray, least: float) -> list[Influence]:
    """The weightiest that can be shown in the essay, and at most one for an aspect."""
    lines: dict[str, Influence] = {}
    for index in np.argsort(-np.abs(worths), kind="stable"):
        (aspect, _, describe), worth = CAUSES[index], float(worths[index])
        if abs(worth) < least or len(lines) == _MOST_CAUSES:
            break
        if aspect not in lines and (message := describe(essay, worth > 0)):
            lines[aspect] = Influence(Note.of(aspect, message), round(worth, 4))
    return list(lines.values())
