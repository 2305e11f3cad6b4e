"""What `fit` says about the model that it has just cross-validated."""

import math

import numpy as np

from clsi.evaluation.metrics import bootstrap, qwk
from clsi.model.validation import Validation
from clsi.scoring.scale import Scale

USUAL_QWK = 0.70
ENOUGH_TEXTS = 200


def fit_summary(scales: dict[str, Scale], validation: Validation) -> list[str]:
    """A line for each score column, then a plain caution where one is due."""
    lines, weak = [], []
    for trait, (column, scale) in enumerate(scales.items()):
        human, raw = validation.human[:, trait], validation.raw[:, trait]
        scored = ~np.isnan(human + raw)
        human, machine = human[scored], scale.round(raw[scored])
        kappa, interval = qwk(human, machine), bootstrap(qwk, human, machine)
        figure = "undefined, for the scores do not vary" if math.isnan(kappa) else f"{kappa:.3f}"
        spread = f"95% interval {interval.low:.3f} to {interval.high:.3f}, " if interval else ""
        lines.append(f"Cross-validated QWK for {column}: {figure} ({spread}{len(human)} texts)")
        if not kappa >= USUAL_QWK:
            weak.append(column)
    if len(validation.rows) < ENOUGH_TEXTS:
        lines.append(
            f"The data is too small for a firm figure: {len(validation.rows)} marked texts, "
            f"where {ENOUGH_TEXTS} or more are advisable."
        )
    if weak:
        which = f" for {', '.join(weak)}" if len(scales) > 1 else ""
        lines.append(
            f"QWK is under {USUAL_QWK:.2f}{which}: this model is too weak to mark alone. "
            "Use it as a second opinion beside a person's marks."
        )
    return lines
