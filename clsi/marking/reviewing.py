"""The pipeline's steps where there is a second reader: its edits and comment, and its ratings."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from clsi.errors import ClsiError
from clsi.feedback.results import Edit
from clsi.files.essays.essay import Essay
from clsi.marking.comments import drafted
from clsi.marking.findings import CORRECTION, Finding
from clsi.marking.misreading import is_plainly_written
from clsi.marking.rubrics.rubric import Rubric
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.model.model import Model
from clsi.model.reader_terms import FEWEST_RATED, try_ratings
from clsi.progress import progress
from clsi.reader.corrections import CONFIDENCE
from clsi.reader.faults import ServerFault
from clsi.reader.questions import USUAL_CRITERIA, Criterion, for_ratings
from clsi.reader.reader import Reader
from clsi.scales.results import Assessment, Estimate, Influence, flag, reason


def reviewed(
    reader: Reader,
    scripts: Iterable[Script],
    writers: str,
    rubric: Rubric | None = None,
    protected: Sequence[str] = (),
    min_confidence: float = 0.0,
) -> Iterator[Script]:
    """After `checked`. The reader only adds: what the other finders said stays as it is."""
    scripts = list(scripts)
    reader.know(script.essay.pupil for script in scripts)
    for script in progress(scripts, Message("reader.reading"), len(scripts)):
        if script.checked:
            review = reader.review(script.essay, writers == "learner", criteria_of(rubric), protected)
            added = new_findings(script, review.edits if min_confidence <= CONFIDENCE else ())
            script = drafted(replace(script, findings=[*script.findings, *added], content=review.comment))
        yield script


def new_findings(script: Script, edits: Sequence[Edit], tentative: bool = False) -> list[Finding]:
    """Those that touch no correction that there is already. Two that touch may be one error, mended twice."""
    known = [one for one in script.findings if one.role == CORRECTION and (one.stands or tentative)]
    return [
        Finding.of_edit(edit, tentative)
        for edit in edits
        if is_plainly_written(script.essay, edit.start, edit.end)
        and not any(one.start <= edit.end and edit.start <= one.end for one in known)
    ]


def criteria_of(rubric: Rubric | None) -> Sequence[Criterion]:
    return (
        [Criterion(one.name, one.description) for one in rubric.traits]
        if rubric and rubric.traits
        else USUAL_CRITERIA
    )


def learn_ratings(reader: Reader, model: Model, essays: Sequence[Essay], rubric: Rubric | None) -> Message:
    """Give a model that was fitted on `essays` the ratings as features, if they gain. It says which."""
    if not model.analyser:
        return Message("reader.not_for_answers")
    reader.know(essay.pupil for essay in essays)
    known, criteria = model.validation, criteria_of(rubric)
    if len(known.rows) < FEWEST_RATED:
        return Message("reader.too_few", count=len(known.rows), fewest=FEWEST_RATED)
    question = for_ratings(model.settings.writers == "learner", criteria)
    rows = progress(known.rows, Message("reader.rating"), len(known.rows))
    ratings = [reader.rate(essays[row], question, len(criteria)).ratings for row in rows]
    rated = np.flatnonzero(list(map(len, ratings)))
    if len(rated) < FEWEST_RATED:
        return Message("reader.too_few", count=len(rated), fewest=FEWEST_RATED)
    table = np.array([ratings[row] for row in rated])
    trial = try_ratings(_name(reader), question, table, known.raw[rated], known.human[rated])
    if trial.is_gain:
        model.reader_terms, ends = trial.terms, [(scale.low, scale.high) for scale in model.scales.values()]
        known.raw[rated] = (known.raw[rated] + trial.shifts).clip(*np.transpose(ends))
    key = "reader.gain" if trial.is_gain else "reader.no_gain"
    return Message(key, count=len(rated), before=trial.without, after=trial.with_ratings)


def rated(reader: Reader, model: Model, scripts: Iterable[Script]) -> Iterator[Script]:
    """After `scored`, for a model that has `reader_terms`. An essay that is flagged gains nothing by them."""
    terms, scripts = model.reader_terms, list(scripts)
    assert terms
    with suppress(ServerFault):  # each essay then meets it, and is counted
        if _name(reader) != terms.reader:
            raise ClsiError(Message("reader.other_model", wanted=terms.reader, found=_name(reader)))
    reader.know(script.essay.pupil for script in scripts)
    for script in progress(scripts, Message("reader.rating"), len(scripts)):
        if estimate := script.estimate:
            review = reader.rate(script.essay, terms.question, len(terms.weights))
            if review.ratings:
                (shifts,) = terms.shifts(np.array([review.ratings]), np.array([estimate.raw]))
                doubted = review.pleads or any(one.code != "copy_of_training" for one in script.flags)
                assessment = _shifted(model, script.assessment, shifts.clip(max=0) if doubted else shifts)
            else:
                assessment = replace(script.assessment, flags=[*script.flags, flag("unrated")])
            script = replace(script, assessment=assessment)
        yield script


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


def _name(reader: Reader) -> str:
    """llama.cpp may name a model by its file's path, which differs from one computer to the next."""
    return PureWindowsPath(reader.client.model).name
