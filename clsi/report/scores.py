"""Scores as records: for another program, a spreadsheet or a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clsi.files.essays.set_aside import set_aside_record
from clsi.files.headings import heading
from clsi.files.outputs.records import with_cells, write_records, write_text
from clsi.marking.script import Script
from clsi.messages import data_language
from clsi.model.model import Model
from clsi.report.standing_lines import deduction_heading, deduction_lines, deduction_records
from clsi.report.summary import reliability
from clsi.report.transcriptions import transcription_record
from clsi.report.wording import Wording
from clsi.scales.results import Assessment, Estimate
from clsi.scales.scale import Scale
from clsi.text.terminal import table_lines

if TYPE_CHECKING:
    from clsi.marking.second_marking import Referral

# Columns, in the order they came.
_LAST = ("final", "reliability", "model", "gap", "refer", "refer_reason", "band", "deductions", "deducted")


def write_scores(
    results: Iterable[Script],
    model: Model,
    explain: bool,
    format: str,
    path: Path | None,
    referrals: "Sequence[Referral] | None" = None,
) -> None:
    """Every form says which model it is from, and how far that can be relied on."""
    if format == "json":
        write_records(json_records(results, model, explain, referrals), format, path)
        return
    pairs, say = zip(results, referrals or repeat(None), strict=False), Wording()
    if format == "table":
        lines = table_lines(
            row for script, own in pairs for row in as_lines(script, model.scales, explain, own)
        )
        notes = [
            say("scores.model", checksum=model.checksum),
            reliability(model.scales, model.validation, say),
        ]
        if referrals is not None:
            notes.insert(
                0, say("second_marking.referred", count=sum(r.refer for r in referrals), total=len(referrals))
            )
        write_text("".join(lines) + "".join(f"{note}\n" for note in notes), path)
    else:
        about = _about(model)
        rows = (as_row(script, model.scales, explain, about | _referred(own)) for script, own in pairs)
        write_records(rows, format, path)


def json_records(
    results: Iterable[Script], model: Model, explain: bool, referrals: "Sequence[Referral] | None" = None
) -> Iterator[dict[str, Any]]:
    about = _about(model)
    for script, referral in zip(results, referrals or repeat(None), strict=False):
        yield as_json(script, model.scales, explain, about | _referred(referral))


def _about(model: Model) -> dict[str, Any]:
    reliable = reliability(model.scales, model.validation, Wording(data_language()))
    return {"reliability": reliable, "model": model.checksum}


def _referred(referral: "Referral | None") -> dict[str, Any]:
    return referral._asdict() if referral else {}


def as_json(script: Script, scales: dict[str, Scale], explain: bool, more: dict[str, Any]) -> dict[str, Any]:
    essay, assessment = script.essay, script.assessment
    traits = {name: _numbers(assessment.estimates.get(name), scale) for name, scale in scales.items()}
    record = {
        "id": essay.id,
        **essay.names,
        **next(iter(traits.values())),
        "flags": [flag.code for flag in assessment.flags],
        "reasons": [flag.to(data_language()) for flag in assessment.flags],
        "spans": [
            {"code": flag.code, "start": start, "end": end}
            for flag in assessment.flags
            for start, end in assessment.spans.get(flag.code) or [(0, len(essay.text))]
        ],
        "final": None if script.final is None else _written(script.final, next(iter(scales.values()))),
        **more,
        **transcription_record(essay),
        **({} if script.is_answer else set_aside_record(essay)),
    }
    if script.grading:
        record |= {"band": script.band, **deduction_records(script), "deducted": script.grading.taken_off}
    if len(traits) > 1:
        record["traits"] = traits
    if explain:
        record["start"] = assessment.start
        record["explanation"] = [
            {"code": note.code, "text": note.to(data_language()), "points": points}
            for note, points in assessment.influences
        ]
    return record


def as_row(script: Script, scales: dict[str, Scale], explain: bool, more: dict[str, Any]) -> dict[str, Any]:
    """For a spreadsheet: the essay's own cells, then its results. New columns go last."""
    essay, assessment = script.essay, script.assessment
    results = as_json(script, scales, False, more)
    last = {key: results.pop(key) for key in _LAST if key in results}
    if script.grading:
        last["deductions"] = deduction_lines(script)
    for key in ("spans", "set_aside", "transcription", "unsure", *essay.names):
        results.pop(key, None)
    for name, numbers in list(results.pop("traits", {}).items())[1:]:
        results |= {f"{name}_{heading(key)}": value for key, value in numbers.items()}
    if explain:
        results["explanation"] = _influences(assessment, data_language())
    return with_cells(essay.cells, results | last)


def as_lines(
    script: Script, scales: dict[str, Scale], explain: bool, referral: "Referral | None"
) -> list[dict[str, Any]]:
    """For a terminal: a row for the scores, and a further row for each further remark."""
    say, assessment, (main, *traits) = Wording(), script.assessment, scales
    row: dict[str, Any] = {say("headings.id"): script.label}
    for name, title in zip(scales, [say("headings.score"), *(f"{trait} " for trait in traits)], strict=True):
        estimate = assessment.estimates.get(name)
        row[title] = scales[name].name(estimate.score) if estimate else "-"
        if name == main:
            row[say("scores.interval")] = _interval(estimate, scales[name], say) if estimate else "-"
    if script.mark is not None or script.grading:
        row[say("headings.final")] = "-" if script.final is None else scales[main].name(script.final)
    remarks = [say("scores.flag", code=flag.code, text=flag.to(say.lang)) for flag in assessment.flags]
    if script.grading:
        row[say("rubric.band")] = script.band or "-"
    if referral:
        row[say("headings.gap")] = "-" if referral.gap is None else f"{referral.gap:+z.2f}"
        row[say("headings.refer")] = say("second_marking.yes") if referral.refer else ""
        if reason := referral.refer_reason:  # it quotes the flags that count
            told, flagged = say.text(reason), zip(remarks, assessment.flags, strict=True)
            remarks = [told, *(remark for remark, flag in flagged if flag.to(say.lang) not in told)]
    if deductions := deduction_lines(script):
        remarks.append(say("common.labelled", label=deduction_heading(script, True), text=deductions))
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
        for note, points in assessment.shown_influences
    ]
