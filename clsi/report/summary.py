"""What `fit` and `info` say about a model's cross-validation."""

from clsi.evaluation.agreement import Kappa, beside_raters, cross_validated
from clsi.evaluation.verdict import ALLOWED
from clsi.model.validation import Validation, usefulness
from clsi.report.wording import Wording
from clsi.scales.scale import Scale

ENOUGH_TEXTS = 200


def reliability(scales: dict[str, Scale], validation: Validation, say: Wording) -> str:
    """How good the model's main score is, in the teacher's units."""
    if (found := usefulness(validation)) is None:
        return say("summary.untested")
    unit = "summary.grades" if next(iter(scales.values())).grades else "summary.points"
    error, guess = (say(unit, size=f"{float(f'{size:.2g}'):g}") for size in found[:2])
    return say("summary.beats_guess" if found.beats_guess else "summary.like_guess", error=error, guess=guess)


def fit_summary(scales: dict[str, Scale], validation: Validation, say: Wording) -> list[str]:
    """A line for each score column and one in the teacher's units, then a plain caution where one is due."""
    agreements, texts = cross_validated(scales, validation), len(validation.rows)
    lines, weak, usual = [], [], ALLOWED["qwk"].low
    for column, found in agreements.items():
        if found is None:
            lines.append(say("summary.too_few", column=column))
            continue
        figure = _figure(found.judged, say)
        if found.within_prompts:
            lines.append(
                say("summary.within", column=column, figure=figure, pooled=say.figure(found.pooled.value))
            )
        else:
            lines.append(say("summary.qwk", column=column, figure=figure))
        if not found.judged.value >= usual:
            weak.append(column)
    lines += _beside_raters(scales, validation, say)
    lines.append(reliability(scales, validation, say))
    if texts < ENOUGH_TEXTS:
        lines.append(say("summary.small", count=texts, enough=ENOUGH_TEXTS))
    if weak:
        lines.append(
            say("summary.weak_for" if len(agreements) > 1 else "summary.weak", usual=usual, columns=weak)
        )
        if validation.beats_guess:
            lines.append(say("summary.second_opinion"))
    return lines


def _beside_raters(scales: dict[str, Scale], validation: Validation, say: Wording) -> list[str]:
    """Each other rater's agreement with the first, and the model's on the same texts."""
    first, lines = next(iter(scales)), []
    for column, pair in beside_raters(scales[first], validation).items():
        if pair is None:
            lines.append(say("summary.never_both", first=first, other=column))
            continue
        people, machine = pair
        lines.append(
            say(
                "summary.raters_within" if people.within_prompts else "summary.raters",
                first=first,
                other=column,
                people=_figure(people.judged, say),
                machine=say.figure(machine.judged.value),
            )
        )
    return lines


def _figure(kappa: Kappa, say: Wording) -> str:
    key = "summary.with_interval" if kappa.interval else "summary.without_interval"
    return say(key, value=say.figure(kappa.value), interval=say.interval(kappa.interval), count=kappa.n)
