"""The scores to audit: a table's own, a model's on a table, or a model's stored cross-validation."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from clsi.errors import ClsiError
from clsi.evaluation.audit import Omission, Scores
from clsi.evaluation.sheet import Roles, Sheet, fingerprint
from clsi.files.essays.essay import Essay, are_answers
from clsi.files.essays.reading import table_rows
from clsi.files.notices import outside_range, refuse_outside
from clsi.files.tables.columns import Columns, find_column, holds_numbers, require_column, usual_columns
from clsi.files.tables.mark_cells import parse_marks
from clsi.files.tables.reading import Table, read_table
from clsi.files.tables.summary_rows import Summaries
from clsi.files.tables.text_column import find_text_column
from clsi.messages import Message
from clsi.model.audit_columns import choose_column
from clsi.scales.results import Assessment
from clsi.scales.scale import Scale

if TYPE_CHECKING:
    from clsi.model.model import Model

logger = logging.getLogger(__name__)

Rate = Callable[["Model", list[Essay], list[Assessment]], list[Assessment]]


@dataclass(frozen=True)
class Request:
    """What the user said about the table."""

    columns: Columns
    roles: Roles
    encoding: str | None = None

    @property
    def score(self) -> str | None:
        return next(iter(self.columns.scores), None)


def from_column(
    path: Path,
    request: Request,
    predicted: str,
    grades: tuple[str, ...] | None = None,
    limits: tuple[float, float] | None = None,
    step: float | None = None,
) -> Scores:
    """Anyone's machine scores, in the column `predicted`."""
    table = read_table(path, request.encoding)
    predicted = require_column(table, "other", predicted)
    others = [name for name in table.header if request.score or name != predicted]
    column = require_column(replace(table, header=others), "score", request.score)
    text = _text_column(table, request.columns.text, [column, predicted])
    id_column = _optional(table, "id", request.columns.id)
    prompt = _optional(table, "prompt", request.columns.prompt)
    sheet = Sheet.of(table, [column, predicted], request.roles, Summaries(table, text, id_column))
    grades = grades or _grades_in_use(sheet, [column, predicted, *sheet.roles.raters])
    human, raw = sheet.required_marks(column, grades), sheet.required_marks(predicted, grades)
    rows = sheet.kept()
    limits = None if grades else limits
    refuse_outside(column, human[rows], [sheet.places[row] for row in rows], limits)
    if not grades:
        sheet.left_out |= sheet.strays(column, human, limits)
        rows = sheet.kept()
    scale = Scale.of_grades(grades) if grades else _scale(human[rows], raw[rows], limits, step)
    # An unrounded score may overshoot the range a little.
    overshoots = (raw % scale.step != 0) & (np.abs(raw - scale.round(raw)) < scale.bias)
    clipped = np.where(overshoots, raw.clip(scale.low, scale.high), raw)
    sheet.left_out |= sheet.strays(predicted, clipped, (scale.low, scale.high))
    rows = sheet.kept()
    if limits and (
        told := outside_range(predicted, clipped[rows], [sheet.places[row] for row in rows], *limits)
    ):
        logger.warning(told)
    # The humans may not have used the whole scale, so a score beyond theirs is not pulled in.
    machine = scale.round(raw) if limits else scale.nearest_step(raw)
    source = fingerprint("data", path) | {"score_column": column, "predicted_column": predicted}
    lengths = None
    if text:
        essays = list(table_rows(table, Columns(id_column, text, prompt=prompt), request.encoding))
        whole = are_answers(essays)
        lengths = np.array([len(essay.scored_text(whole)) for essay in essays])
    prompts = [row.cells[prompt] for row in table.rows()] if prompt else None
    if id_column:
        sheet.warn_of_repeats([row.cells[id_column] for row in table.rows()], prompts)
    return sheet.scores(human, machine, raw, scale, source, lengths, prompts, range_given=bool(limits))


def _optional(table: Table, role: str, name: str | None) -> str | None:
    """An audit of a table's own scores needs no such column, so a doubt is no error."""
    return require_column(table, role, name) if name else next(iter(usual_columns(table, role)), None)


def _text_column(table: Table, name: str | None, marks: list[str]) -> str | None:
    """The texts only add the check for length bias, which is left out where their column is in doubt."""
    if name:
        return require_column(table, "text", name)
    try:
        column, names_files, notice = find_text_column(
            replace(table, header=[n for n in table.header if n not in marks]), None
        )
    except ClsiError:
        return None
    if notice:
        logger.info(notice)
    unfit = holds_numbers(table, column) or (names_files and column not in usual_columns(table, "text"))
    return None if unfit else column


def _grades_in_use(sheet: Sheet, columns: list[str]) -> tuple[str, ...]:
    """If the first column holds grades: the order of all that any rater gives."""
    places = [place for column in columns for place in sheet.cell_places(column)]
    if not parse_marks(sheet.cells[columns[0]], None, places).grades:
        return ()
    return parse_marks([cell for column in columns for cell in sheet.cells[column]], None, places).grades


def _scale(
    human: np.ndarray, raw: np.ndarray, limits: tuple[float, float] | None, step: float | None
) -> Scale:
    scale = Scale.infer(human, limits, step)
    if step is not None:
        return scale
    multiples = [scale.step]
    if scale.high - scale.low <= 10 or len(np.unique(human)) < 3:  # 2s and 4s alone do not mean steps of 2
        multiples.append(1)
    if np.all(raw == np.rint(raw)):  # the machine has rounded already
        multiples.extend(np.unique(raw))
    return replace(scale, step=Scale.infer(np.array(multiples)).step)


def from_model(path: Path, request: Request, model_path: Path, jobs: int, rate: Rate | None = None) -> Scores:
    """The model's scores for the table's essays. `rate` adds a second reader's ratings to them."""
    model, table = _load(model_path), read_table(path, request.encoding)
    if rate and not model.reader_terms:
        raise ClsiError(Message("reader.not_needed"))
    trait = _trait(list(model.scales), request.score, may_differ=True)
    scale = model.scales[trait]
    # In a table that `clsi score` wrote, `score` is the machine's: that heading alone settles nothing.
    same_name = trait if trait in table.header and trait != "score" else None
    column = require_column(table, "score", request.score or same_name)
    text = find_text_column(table, request.columns.text).name
    id_column = find_column(table, "id", request.columns.id, required=False)
    sheet = Sheet.of(table, [column], request.roles, Summaries(table, text, id_column))
    human = sheet.required_marks(column, scale.grades)
    sheet.left_out |= sheet.strays(column, human, (scale.low, scale.high))
    if np.any((human[sheet.kept()] < scale.low) | (human[sheet.kept()] > scale.high)):
        logger.warning(Message("audit.off_scale", column=column, scale=scale.describe()))
    essays = list(table_rows(table, request.columns, request.encoding))
    rows, (machine, raw) = sheet.kept(), np.full((2, len(essays)), np.nan)
    texts = [essay.scored_text(model.method.for_answers) for essay in essays]
    prompts = [essay.prompt or "" for essay in essays]
    sheet.warn_of_repeats([essay.id for essay in essays], prompts)
    from clsi.evaluation.aspects import explained_aspects
    from clsi.model.assessing import assess
    from clsi.model.referrals import risks

    is_main = trait == next(iter(model.scales))  # only that score is explained, or referred
    explain = is_main and bool(sheet.roles.groups and model.analyser)
    pairs = ((texts[row], prompts[row]) for row in rows)
    assessments = list(assess(model, pairs, explain, jobs, rated=bool(rate)))
    if rate:
        assessments = rate(model, [essays[row] for row in rows], assessments)
    for row, assessment in zip(rows, assessments, strict=True):
        if not essays[row].problem and (estimate := assessment.estimates.get(trait)):
            machine[row], raw[row] = estimate.score, estimate.raw
        else:
            reason = essays[row].problem or assessment.flags[0].message
            sheet.left_out[int(row)] = Omission(sheet.places[row], "", "not_scored", reason)
    seen = int(model.saw([texts[row] for row in sheet.kept()]).sum())
    if seen:
        logger.warning(Message("audit.seen_held_out" if model.register else "audit.seen_warning", count=seen))
    source = fingerprint("data", path) | _about(model, model_path) | {"score_column": column}
    lengths = np.array(list(map(len, texts)))
    scores = sheet.scores(human, machine, raw, scale, source, lengths, prompts)
    kept = [one for row, one in zip(rows, assessments, strict=True) if row not in sheet.left_out]
    scores.aspects = explained_aspects(model, kept) if explain else {}
    scores.learns_risks = is_main and bool(model.validation.raters)
    if is_main and (scores.groups or scores.raters) and not (seen and scores.learns_risks):
        scores.risks = risks(model, scores.human, kept, [prompts[row] for row in sheet.kept()])
    return replace(scores, seen_in_training=seen, seen_held_out=model.register is not None)


def from_validation(request: Request, model_path: Path) -> Scores:
    """The cross-validation that `fit` kept."""
    model = _load(model_path)
    scales, validation = model.scales, model.validation
    trait = _trait(list(scales), request.score, may_differ=False)
    place, scale = list(scales).index(trait), scales[trait]
    human, raw = validation.human[:, place], validation.raw[:, place]
    raters = {} if place else validation.raters
    cells = validation.columns | {
        name: ["" if np.isnan(mark) else scale.name(mark) for mark in marks] for name, marks in raters.items()
    }
    roles = request.roles._replace(raters=request.roles.raters or list(raters))
    roles = roles.found(lambda name: choose_column(cells, name, Message("audit.kept_columns")))
    sheet = Sheet([Message("fit.text", number=row + 1) for row in validation.rows], cells, roles)
    for row in np.flatnonzero(np.isnan(human + raw)):
        code = "blank" if np.isnan(human[row]) else "not_scored"
        sheet.left_out[int(row)] = Omission(sheet.places[row], trait, code)
    sheet.left_out |= sheet.strays(trait, human, None if place else model.settings.limits)
    logger.info(Message("audit.no_table", path=model_path))
    source = _about(model, model_path) | {"score_column": trait}
    scores = sheet.scores(human, scale.round(raw), raw, scale, source, validation.lengths, validation.prompts)
    if roles.groups:
        from clsi.evaluation.aspects import held_out_aspects

        scores.aspects = {
            name: points[sheet.kept()] for name, points in held_out_aspects(model, place).items()
        }
    return replace(scores, cross_validated=True, learns_risks=bool(raters))


def _load(path: Path) -> "Model":
    from clsi.model.model import Model  # slow to import, and a table's own scores are audited without it

    return Model.load(path)


def _trait(traits: list[str], name: str | None, may_differ: bool) -> str:
    """Which of the model's scores is meant. If it has only one, a table may head that as it likes."""
    if name is None and len(traits) > 1:
        logger.info(Message("audit.first_trait", first=traits[0], others=traits[1:]))
    if name is None or (may_differ and len(traits) == 1):
        return traits[0]
    return choose_column(traits, name, Message("audit.model_scores"))


def _about(model: "Model", path: Path) -> dict[str, str]:
    from clsi.model.methods import PARTICULAR_OPTIONS

    idle = PARTICULAR_OPTIONS - model.method.options
    flags = (_as_flag(name, value) for name, value in vars(model.settings).items() if name not in idle)
    about = {"model_checksum": model.checksum or "", "model_settings": " ".join(filter(None, flags))}
    return fingerprint("model", path) | about


def _as_flag(name: str, value: Any) -> str:
    """A setting as it is given to `fit`."""
    flag = f"--{name.replace('_', '-')}"
    match name, value:
        case _, None | False:
            return ""
        case _, True:
            return flag
        case "limits", (low, high):
            return f"--range {low:g} {high:g}"
        case "losses", _:
            return " ".join(f"--loss {loss}" for loss in value)
    return f"{flag} {','.join(value) if isinstance(value, tuple) else value}"
