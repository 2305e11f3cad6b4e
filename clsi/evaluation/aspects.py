"""The points that each aspect of a model gave each essay."""

from collections.abc import Sequence

import numpy as np

from clsi.essays.marker import EssayMarker
from clsi.model.model import Model
from clsi.scales.results import Assessment


def _markers(model: Model) -> dict[str, EssayMarker]:
    return {key: own.marker for key, own in model.by_prompt.items() if isinstance(own.marker, EssayMarker)}


def held_out_aspects(model: Model, trait: int) -> dict[str, np.ndarray]:
    """For the rows of the cross-validation. Short answers have no aspects, and format 1 kept none."""
    if model.register is None:
        return {}
    digests, points = model.register.digests, dict[str, np.ndarray]()
    prompts = np.array(model.validation.prompts or [""] * len(digests))
    for key, marker in _markers(model).items():
        own = prompts == key if key else ~np.isin(prompts, list(set(model.by_prompt) - {""}))
        rows = np.searchsorted(marker.held_out.digests, digests[own])
        for aspect, values in marker.held_out.points.items():
            points.setdefault(aspect, np.zeros(len(digests)))[own] = values[rows, trait]
    return points


def explained_aspects(model: Model, assessments: Sequence[Assessment]) -> dict[str, np.ndarray]:
    """From explanations of the main score."""
    aspects = dict.fromkeys(aspect for marker in _markers(model).values() for aspect in marker.svm.aspects)
    return {aspect: np.array([one.terms.get(aspect, 0.0) for one in assessments]) for aspect in aspects}
