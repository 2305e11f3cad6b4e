"""What `fit` and `info` say about a model's cross-validation."""

from clsi.evaluation.agreement import Agreement, Kappa
from clsi.evaluation.verdict import ALLOWED
from clsi.report.wording import Wording

ENOUGH_TEXTS = 200


def fit_summary(agreements: dict[str, Agreement | None], texts: int, say: Wording) -> list[str]:
    """A line for each score column, then a plain caution where one is due."""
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
    if texts < ENOUGH_TEXTS:
        lines.append(say("summary.small", count=texts, enough=ENOUGH_TEXTS))
    if weak:
        lines.append(
            say("summary.weak_for" if len(agreements) > 1 else "summary.weak", usual=usual, columns=weak)
        )
    return lines


def _figure(kappa: Kappa, say: Wording) -> str:
    key = "summary.with_interval" if kappa.interval else "summary.without_interval"
    return say(key, value=say.figure(kappa.value), interval=say.interval(kappa.interval), count=kappa.n)
