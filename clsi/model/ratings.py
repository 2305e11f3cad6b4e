"""Learning one score from several raters. The model learns their mean, and is judged against one person."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from clsi.model.model import Model
from clsi.model.training import Trainer
from clsi.scales.calibration import conformal_margin
from clsi.scales.scale import Scale


@dataclass
class Ratings:
    """The marks for the main score, with NaN where a rater gave none."""

    first: np.ndarray
    others: Mapping[str, np.ndarray]

    @property
    def table(self) -> np.ndarray:
        return np.column_stack([self.first, *self.others.values()])

    def targets(self, trainer: Trainer, marks: np.ndarray) -> np.ndarray:
        """`marks` with the raters' mean as the main score. The scale keeps the marks' own step."""
        trait, scale = next(iter(trainer.scales.items()))
        if not scale.grades:
            trainer.scales[trait] = Scale.infer(
                self.table.ravel(), trainer.settings.limits, trainer.settings.step
            )
        targets, marked = marks.copy(), ~np.isnan(self.first)
        targets[marked, 0] = np.nanmean(self.table[marked], axis=1)
        return targets

    def keep_in(self, model: Model) -> None:
        """A mean is easier to hit than one person's mark, so it would flatter the QWK and the intervals."""
        validation = model.validation
        rows = validation.rows
        validation.human[:, 0] = self.first[rows]
        validation.raters = {name: marks[rows] for name, marks in self.others.items()}
        errors = self.table[rows] - validation.raw[:, :1]
        prompts = np.array(validation.prompts or [""] * len(rows))
        trait = next(iter(model.scales))
        model.scales[trait] = _widened(model.scales[trait], self.table[rows])
        for prompt, own in model.by_prompt.items():
            chosen = (prompts == prompt) | (not prompt and model.analyser is not None)
            own.marker.scales[0] = _widened(own.marker.scales[0], self.table[rows[chosen]])
            own.margins[0] = conformal_margin(errors[chosen].ravel(), own.marker.scales[0])
            own.scores = np.sort(validation.human[chosen, 0])


def _widened(scale: Scale, marks: np.ndarray) -> Scale:
    """An end of the scale may have been given by one rater only, and so by no mean."""
    low, high = scale.nearest_step(np.array([np.nanmin(marks), np.nanmax(marks)])).tolist()
    return replace(scale, low=min(scale.low, low), high=max(scale.high, high))
