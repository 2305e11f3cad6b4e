"""A second reader's ratings by trait, as a model learns them and as they move its scores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.model.model import Model
from clsi.model.reader_terms import FEWEST_RATED, try_ratings
from clsi.model.trait_sums import adding_up
from clsi.reader import Rating
from clsi.scales.results import Assessment, Estimate, Influence, flag, reason


class RatingSource(Protocol):
    """A reader, or the ratings that one gave earlier."""

    @property
    def name(self) -> str | None: ...
    def rate(self, essays: Sequence[Essay], question: str, count: int) -> Iterable[Rating | None]: ...


def learn_ratings(
    rater: RatingSource, model: Model, essays: Sequence[Essay], criteria: Sequence[tuple[str, str]] = ()
) -> Message:
    """Give a model that was fitted on `essays` the ratings as features, if they gain. It says which."""
    from clsi.reader.questions import for_ratings  # pydantic is slow to import

    if not model.analyser:
        return Message("reader.not_for_answers")
    if len((known := model.validation).rows) < FEWEST_RATED:
        return Message("reader.too_few", count=len(known.rows), fewest=FEWEST_RATED)
    question, count = for_ratings(model.settings.writers == "learner", criteria)
    given = rater.rate([essays[row] for row in known.rows], question, count)
    ratings = {row: rating for row, rating in enumerate(given) if rating}
    if len(rows := list(ratings)) < FEWEST_RATED:
        return Message("reader.too_few", count=len(rows), fewest=FEWEST_RATED)
    values, pleads = zip(*ratings.values(), strict=True)
    trial = try_ratings(
        rater.name or "", question, np.array(values), known.raw[rows], known.human[rows], pleads
    )
    if trial.is_gain:
        model.reader_terms, ends = trial.terms, [(scale.low, scale.high) for scale in model.scales.values()]
        known.raw[rows] = (known.raw[rows] + trial.shifts).clip(*np.transpose(ends))
    key = "reader.gain" if trial.is_gain else "reader.no_gain"
    return Message(key, count=len(rows), before=trial.without, after=trial.with_ratings)


def rated(rater: RatingSource, model: Model, scripts: Iterable[Script]) -> Iterator[Script]:
    """For a model that has `reader_terms`. An essay that is flagged, or pleads, gains nothing by them."""
    terms, scripts = model.reader_terms, list(scripts)
    assert terms
    if (name := rater.name) not in (None, terms.reader):
        raise ClsiError(Message("reader.other_model", wanted=terms.reader, found=name))
    ratings = rater.rate([script.essay for script in scripts], terms.question, len(terms.weights))
    for script, rating in zip(scripts, ratings, strict=True):
        assessment = script.assessment
        if script.estimate and rating:
            (shifts,) = terms.shifts(np.array([rating.values]), np.array([script.estimate.raw]))
            doubted = rating.pleads or any(one.code != "copy_of_training" for one in script.flags)
            assessment = adding_up(
                _shifted(model, assessment, shifts.clip(max=0) if doubted else shifts), model
            )
        elif script.estimate:
            assessment = replace(assessment, flags=[*script.flags, flag("unrated")])
        yield replace(script, assessment=assessment)


def rated_assessments(
    rater: RatingSource, model: Model, essays: list[Essay], assessments: list[Assessment]
) -> list[Assessment]:
    """For an audit, which knows no scripts."""
    return [script.assessment for script in rated(rater, model, map(Script, essays, assessments))]


def _shifted(model: Model, assessment: Assessment, shifts: np.ndarray) -> Assessment:
    estimates = {}
    for (name, old), shift in zip(assessment.estimates.items(), shifts, strict=True):
        scale = model.scales[name]
        raw, low, high = np.add(old[1:], shift).clip(scale.low, scale.high).round(4).tolist()
        score = float(scale.round(np.array(raw)))
        estimates[name] = Estimate(score, raw, min(low, score), max(high, score))
    main = next(iter(estimates))
    lower = np.mean(model.validation.human[:, 0] < estimates[main].score - 1e-6)
    shifted = replace(assessment, estimates=estimates, percentile=100 * float(lower))
    if assessment.start is not None and (
        points := round(estimates[main].raw - assessment.estimates[main].raw, 4)
    ):
        shifted.influences = [*assessment.influences, Influence(reason("reader"), points)]
        shifted.terms = assessment.terms | {"reader": points}
    return shifted
