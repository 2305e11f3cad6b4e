"""Scores as records: for another program, a spreadsheet or a terminal."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clsi.files.output import heading, with_cells, write_records, write_text
from clsi.messages import data_language
from clsi.model.model import Model
from clsi.model.stream import Scored
from clsi.report.summary import reliability
from clsi.report.wording import Wording
from clsi.scales.results import Assessment, Estimate
from clsi.scales.scale import Scale
from clsi.text.terminal import table_lines


def write_scores(
    results: Iterable[Scored], model: Model, explain: bool, format: str, path: Path | None
) -> None:
    """Every form says how far the model can be relied on."""
    if format == "table":
        lines = table_lines(row for result in results for row in as_lines(result, model.scales, explain))
        write_text("".join(lines) + reliability(model.scales, model.validation, Wording()) + "\n", path)
    else:
        shape = as_json if format == "json" else as_row
        note = reliability(model.scales, model.validation, Wording(data_language()))
        write_records((shape(result, model.scales, explain, note) for result in results), format, path)


def as_json(result: Scored, scales: dict[str, Scale], explain: bool, reliable: str) -> dict[str, Any]:
    essay, assessment, _ = result
    traits = {name: _numbers(assessment.estimates.get(name), scale) for name, scale in scales.items()}
    record = {
        "id": essay.id,
        **next(iter(traits.values())),
        "flags": [flag.code for flag in assessment.flags],
        "reasons": [flag.to(data_language()) for flag in assessment.flags],
        "spans": [
            {"code": flag.code, "start": start, "end": end}
            for flag in assessment.flags
            for start, end in assessment.spans.get(flag.code) or [(0, len(essay.text))]
        ],
        "final": None if result.final is None else _written(result.final, next(iter(scales.values()))),
        "reliability": reliable,
    }
    if len(traits) > 1:
        record["traits"] = traits
    if explain:
        record["start"] = assessment.start
        record["explanation"] = [
            {"code": note.code, "text": note.to(data_language()), "points": points}
            for note, points in assessment.influences
        ]
    return record


def as_row(result: Scored, scales: dict[str, Scale], explain: bool, reliable: str) -> dict[str, Any]:
    """For a spreadsheet: the essay's own cells, then its results. New columns go last."""
    essay, assessment, _ = result
    results = as_json(result, scales, False, reliable)
    last = {key: results.pop(key) for key in ("final", "reliability")}
    del results["spans"]
    for name, numbers in list(results.pop("traits", {}).items())[1:]:
        results |= {f"{name}_{heading(key)}": value for key, value in numbers.items()}
    if explain:
        results["explanation"] = _influences(assessment, data_language())
    return with_cells(essay.cells, results | last)


def as_lines(result: Scored, scales: dict[str, Scale], explain: bool) -> list[dict[str, Any]]:
    """For a terminal: a row for the scores, and a further row for each further remark."""
    say, (essay, assessment, mark), (main, *traits) = Wording(), result, scales
    row: dict[str, Any] = {say("headings.id"): essay.id}
    for name, title in zip(scales, [say("headings.score"), *(f"{trait} " for trait in traits)], strict=True):
        estimate = assessment.estimates.get(name)
        row[title] = scales[name].name(estimate.score) if estimate else "-"
        if name == main:
            row[say("scores.interval")] = _interval(estimate, scales[name], say) if estimate else "-"
    if mark is not None:
        row[say("headings.final")] = "-" if result.final is None else scales[main].name(result.final)
    remarks = [say("scores.flag", code=flag.code, text=flag.to(say.lang)) for flag in assessment.flags]
    remarks += _influences(assessment, say.lang) if explain else []
    first, *others = remarks or [""]
    title = say("scores.remarks")
    return [row | {title: first}, *(dict.fromkeys(row, "") | {title: other} for other in others)]


def _numbers(estimate: Estimate | None, scale: Scale) -> dict[str, Any]:
    if estimate is None:
        return dict.fromkeys(Estimate._fields)
    return estimate._asdict() | {"score": _written(estimate.score, scale)}


def _written(score: float, scale: Scale) -> str | float:
    return scale.name(score) if scale.grades else int(score) if score.is_integer() else score


def _interval(estimate: Estimate, scale: Scale, say: Wording) -> str:
    return say.between(*(scale.name(end) if scale.grades else f"{end:.1f}" for end in estimate[2:]))


def _influences(assessment: Assessment, lang: str) -> list[str]:
    start = [] if assessment.start is None else [Wording(lang)("scores.start", score=assessment.start)]
    return start + [
        note.to(lang) + ("" if points is None else f" ({points:+.2f})")
        for note, points in assessment.influences
    ]
