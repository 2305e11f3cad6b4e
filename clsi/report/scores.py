"""Scoring a stream of essays, and its results as records."""

import logging
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

from clsi.model.model import Model
from clsi.scoring import flags
from clsi.scoring.results import Assessment, Estimate
from clsi.scoring.scale import Scale
from clsi.text.essays import Essay
from clsi.text.output import with_cells

_log = logging.getLogger(__name__)
_IN_MEMORY = 50_000_000  # bytes of essays; more wait in a private temporary file


def score_essays(
    model: Model, essays: Iterable[Essay], prompt: str | None, explain: bool, jobs: int
) -> Iterator[tuple[Essay, Assessment]]:
    """No result is final until the last essay is read, since that may be a copy of the first."""
    names: list[str] = []
    prompts: set[str | None] = set()
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as waiting:

        def texts() -> Iterator[tuple[str, str | None]]:
            for essay in essays:
                pickle.dump(essay, waiting)
                names.append(essay.id)
                prompts.add(essay.prompt or prompt)
                yield essay.text, essay.prompt or prompt

        assessments = model.assess(texts(), explain, jobs, names)
        if None in prompts and len(model.desks) > 1:
            _log.warning("This model has a scorer for each prompt, but some texts name none. Give --prompt.")
        waiting.seek(0)
        for assessment in assessments:
            essay = pickle.load(waiting)
            if essay.problem:
                _log.warning(f"{essay.place} has no score: {essay.problem}.")
                assessment = Assessment({}, [flags.unreadable(essay.problem)])
            yield essay, assessment


def as_json(essay: Essay, assessment: Assessment, scales: dict[str, Scale], explain: bool) -> dict[str, Any]:
    traits = {name: _numbers(assessment.estimates.get(name), scale) for name, scale in scales.items()}
    record = {
        "id": essay.id,
        **next(iter(traits.values())),
        "flags": [flag.code for flag in assessment.flags],
        "reasons": [flag.en for flag in assessment.flags],
    }
    if len(traits) > 1:
        record["traits"] = traits
    if explain:
        record["explanation"] = [
            {"code": note.code, "text": note.en, "points": points} for note, points in assessment.influences
        ]
    return record


def as_row(essay: Essay, assessment: Assessment, scales: dict[str, Scale], explain: bool) -> dict[str, Any]:
    """For a spreadsheet: the essay's own cells, then its results."""
    results = as_json(essay, assessment, scales, False)
    for name, numbers in list(results.pop("traits", {}).items())[1:]:
        results |= {f"{name}_{key}": value for key, value in numbers.items()}
    if explain:
        results["explanation"] = _influences(assessment)
    return with_cells(essay.cells, results)


def as_lines(
    essay: Essay, assessment: Assessment, scales: dict[str, Scale], explain: bool
) -> list[dict[str, Any]]:
    """For a terminal: a row for the scores, and a further row for each further remark."""
    main, *traits = scales
    row: dict[str, Any] = {"id": essay.id}
    for name, heading in zip(scales, ["score", *(f"{trait} " for trait in traits)], strict=True):
        estimate = assessment.estimates.get(name)
        row[heading] = scales[name].name(estimate.score) if estimate else "-"
        if name == main:
            row["90% interval"] = _interval(estimate, scales[name]) if estimate else "-"
    remarks = [f"{flag.code}: {flag.en}" for flag in assessment.flags] + (
        _influences(assessment) if explain else []
    )
    first, *others = remarks or [""]
    return [row | {"remarks": first}, *(dict.fromkeys(row, "") | {"remarks": other} for other in others)]


def _numbers(estimate: Estimate | None, scale: Scale) -> dict[str, Any]:
    if estimate is None:
        return dict.fromkeys(Estimate._fields)
    score = int(estimate.score) if estimate.score.is_integer() else estimate.score
    return estimate._asdict() | {"score": scale.name(score) if scale.grades else score}


def _interval(estimate: Estimate, scale: Scale) -> str:
    if scale.grades:
        return f"{scale.name(estimate.low)} to {scale.name(estimate.high)}"
    return f"{estimate.low:.1f} to {estimate.high:.1f}"


def _influences(assessment: Assessment) -> list[str]:
    return [
        note.en if points is None else f"{note.en} ({points:+.2f})" for note, points in assessment.influences
    ]
