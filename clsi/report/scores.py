"""Scores as records: for another program, a spreadsheet or a terminal."""

from typing import Any

from clsi.files.essays import Essay
from clsi.files.output import heading, with_cells
from clsi.messages import data_language
from clsi.report.wording import Wording
from clsi.scales.results import Assessment, Estimate
from clsi.scales.scale import Scale


def as_json(essay: Essay, assessment: Assessment, scales: dict[str, Scale], explain: bool) -> dict[str, Any]:
    traits = {name: _numbers(assessment.estimates.get(name), scale) for name, scale in scales.items()}
    record = {
        "id": essay.id,
        **next(iter(traits.values())),
        "flags": [flag.code for flag in assessment.flags],
        "reasons": [flag.to(data_language()) for flag in assessment.flags],
    }
    if len(traits) > 1:
        record["traits"] = traits
    if explain:
        record["explanation"] = [
            {"code": note.code, "text": note.to(data_language()), "points": points}
            for note, points in assessment.influences
        ]
    return record


def as_row(essay: Essay, assessment: Assessment, scales: dict[str, Scale], explain: bool) -> dict[str, Any]:
    """For a spreadsheet: the essay's own cells, then its results."""
    results = as_json(essay, assessment, scales, False)
    for name, numbers in list(results.pop("traits", {}).items())[1:]:
        results |= {f"{name}_{heading(key)}": value for key, value in numbers.items()}
    if explain:
        results["explanation"] = _influences(assessment, data_language())
    return with_cells(essay.cells, results)


def as_lines(
    essay: Essay, assessment: Assessment, scales: dict[str, Scale], explain: bool
) -> list[dict[str, Any]]:
    """For a terminal: a row for the scores, and a further row for each further remark."""
    say, (main, *traits) = Wording(), scales
    row: dict[str, Any] = {say("headings.id"): essay.id}
    for name, title in zip(scales, [say("headings.score"), *(f"{trait} " for trait in traits)], strict=True):
        estimate = assessment.estimates.get(name)
        row[title] = scales[name].name(estimate.score) if estimate else "-"
        if name == main:
            row[say("scores.interval")] = _interval(estimate, scales[name], say) if estimate else "-"
    remarks = [say("scores.flag", code=flag.code, text=flag.to(say.lang)) for flag in assessment.flags]
    remarks += _influences(assessment, say.lang) if explain else []
    first, *others = remarks or [""]
    title = say("scores.remarks")
    return [row | {title: first}, *(dict.fromkeys(row, "") | {title: other} for other in others)]


def _numbers(estimate: Estimate | None, scale: Scale) -> dict[str, Any]:
    if estimate is None:
        return dict.fromkeys(Estimate._fields)
    score = int(estimate.score) if estimate.score.is_integer() else estimate.score
    return estimate._asdict() | {"score": scale.name(score) if scale.grades else score}


def _interval(estimate: Estimate, scale: Scale, say: Wording) -> str:
    return say.between(*(scale.name(end) if scale.grades else f"{end:.1f}" for end in estimate[2:]))


def _influences(assessment: Assessment, lang: str) -> list[str]:
    return [
        note.to(lang) + ("" if points is None else f" ({points:+.2f})")
        for note, points in assessment.influences
    ]
