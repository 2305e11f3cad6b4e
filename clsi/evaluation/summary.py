"""What `fit` says about the model that it has just cross-validated."""

import numpy as np

from clsi.evaluation.metrics import bootstrap, mean_qwk, qwk
from clsi.evaluation.wording import Wording
from clsi.model.validation import Validation
from clsi.scoring.scale import Scale
from clsi.scoring.settings import ANSWER_METHODS, Settings

USUAL_QWK = 0.70
ENOUGH_TEXTS = 200


def is_by_prompt(settings: Settings) -> bool:
    """Whether each prompt has its own scorer, so that a pooled QWK would flatter the model."""
    return settings.per_prompt or settings.method in ANSWER_METHODS


def fit_summary(
    scales: dict[str, Scale], validation: Validation, settings: Settings | None = None
) -> list[str]:
    """A line for each score column, then a plain caution where one is due."""
    by_prompt = settings is not None and is_by_prompt(settings) and len(set(validation.prompts)) > 1
    lines, weak = [], []
    for trait, (column, scale) in enumerate(scales.items()):
        human, raw = validation.human[:, trait], validation.raw[:, trait]
        scored = ~np.isnan(human + raw)
        human, machine = human[scored], scale.round(raw[scored])
        if not scored.any():
            lines.append(f"Too few texts to cross-validate {column}.")
            continue
        kappa, interval = qwk(human, machine), bootstrap(qwk, human, machine)
        figure = Wording().figure(kappa)
        spread = f"95% interval {interval.low:.3f} to {interval.high:.3f}, " if interval else ""
        lines.append(f"Cross-validated QWK for {column}: {figure} ({spread}{len(human)} texts)")
        if by_prompt:
            kappa = mean_qwk(np.array(validation.prompts)[scored], human, machine)
            lines.append(f"Mean QWK per prompt for {column}: {Wording().figure(kappa)}")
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
