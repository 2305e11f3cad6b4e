"""Fitting a model, for the API and the commands alike, with what the user should know of the data."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from clsi.essays.flags.disfluency import Disfluency
from clsi.files.essays.essay import given_id
from clsi.files.essays.rater_columns import parse_ratings
from clsi.files.essays.training_sets import MarkedEssays
from clsi.files.notices import LeftOut, refuse_outside, report_left_out
from clsi.files.tables.mark_cells import Marks
from clsi.files.tables.mark_limits import limits_of, warn_of_outliers
from clsi.messages import Message
from clsi.model.arguments import as_cells, as_prompts
from clsi.model.audit_columns import audit_columns, choose_column
from clsi.model.methods import METHODS
from clsi.model.model import Model
from clsi.model.ratings import Ratings
from clsi.model.setup import Options, References, prepare

_log = logging.getLogger(__name__)
_SHORT_ANSWER = 100  # characters, in the median text


def fit_model(
    options: Options,
    texts: list[str],
    scores: Any,
    prompts: Iterable[str | None] | None = None,
    references: References | None = None,
    columns: Any = None,
    places: Sequence[str] = (),
    names: Sequence[str] = (),
    raters: Mapping[str, np.ndarray] | None = None,
    named: Sequence[str] | None = None,
) -> Model:
    """`places` says where each text is, for the notices. Without them, a text is known by its ordinal.

    `raters` has other raters' marks for the main score, where a text has a first one. `named` says which
    of the `columns` the user asked to keep: by default, all.
    """
    trainer, marks = prepare(options, scores, len(texts), references)
    cells = {
        str(name): as_cells(columns[name], len(texts), name) for name in (() if columns is None else columns)
    }
    places = places or [Message("fit.text", number=row + 1) for row in range(len(texts))]
    lengths = np.array(list(map(len, texts)))
    if texts and not trainer.method.for_answers and np.median(lengths) < _SHORT_ANSWER:
        _log.info(Message("fit.short_texts"))
    for name, column in [*zip(trainer.scales, marks.T, strict=True), *(raters or {}).items()]:
        warn_of_outliers(name, column, places)
    ratings = Ratings(marks[:, 0], raters) if raters else None
    targets = ratings.targets(trainer, marks) if ratings else marks
    model = trainer.fit(trainer.read(texts, as_prompts(prompts, len(texts))), targets, lengths, names, places)
    if ratings:
        ratings.keep_in(model)
    model.validation.columns = audit_columns(cells, model.validation.rows, cells if named is None else named)
    if not trainer.method.for_answers:
        _tell_of_essays(model, np.flatnonzero(~np.isnan(marks).any(axis=1)), places)
    return model


def fit_table(
    options: Options, marked: MarkedEssays, references: References | None, groups: Sequence[str] = ()
) -> Model:
    """`groups` are columns to keep for an audit."""
    essays, used = marked.essays, {*marked.used_columns, *marked.scores, *marked.raters}
    headings = dict.fromkeys(name for essay in essays for name in essay.cells)
    columns = {name: [essay.cells.get(name) for essay in essays] for name in headings if name not in used}
    named = [choose_column(columns, name, Message("fit.other_columns")) for name in groups]
    texts = [essay.scored_text(METHODS[options["method"]].for_answers) for essay in essays]
    prompts, places = [essay.prompt for essay in essays], [essay.place for essay in essays]
    scores, raters = dict(marked.scores), {}
    if marked.raters:
        first = next(iter(scores))
        values, grades = parse_ratings(essays, [first, *marked.raters], options.get("grades"))
        if not grades and not options.get("limits"):
            _drop_stray_ratings(values, marked.raters, places)
        scores[first], *others = (Marks(column, grades) for column in values.T)
        raters = dict(zip(marked.raters, others, strict=True))
    for name, marks in (scores | raters).items():
        refuse_outside(name, marks.values, places, None if marks.grades else options.get("limits"))
    names, seconds = list(map(given_id, essays)), {name: marks.values for name, marks in raters.items()}
    model = fit_model(options, texts, scores, prompts, references, columns, places, names, seconds, named)
    if model.register:
        pupils = (essays[row].pupil for row in model.validation.rows)
        model.register.note_writers([pupil.number or pupil.name if pupil else "" for pupil in pupils])
    return model


def _drop_stray_ratings(values: np.ndarray, raters: Sequence[str], places: Sequence[str]) -> None:
    """A second rater's code, such as 99, must not enter a mean. The first column's are left out already."""
    low, high = limits_of(values.ravel())
    for name, marks in zip(raters, values.T[1:], strict=True):
        for row in np.flatnonzero((marks < low) | (marks > high)).tolist():
            why = Message("marks.left_out", column=name, mark=marks[row])
            _log.warning(Message("common.labelled", label=places[row], text=why))
            marks[row] = np.nan


def cross_predict(
    options: Options,
    texts: Sequence[str],
    scores: Any,
    folds: Sequence[Any] | np.ndarray,
    prompts: Iterable[str | None] | None = None,
    references: References | None = None,
) -> np.ndarray:
    """Each text's raw main score from the other folds; NaN for one that is unmarked or cannot be scored.

    Texts are decoded once, which uses no score. Everything else is done inside each training fold.
    """
    trainer, marks = prepare(options, scores, len(texts), references)
    return trainer.cross_predict(
        trainer.read(texts, as_prompts(prompts, len(texts))), marks, np.asarray(folds)
    )


def _tell_of_essays(model: Model, marked: np.ndarray, places: Sequence[str]) -> None:
    if not model.settings.shots:
        unused = np.setdiff1d(marked, model.validation.rows)
        report_left_out([LeftOut(places[row], Message("fit.foreign_text")) for row in unused], len(places))
    prompts = set(model.validation.prompts) - {""}
    if model.settings.per_prompt and len(prompts) > 1 and (few := prompts - set(model.by_prompt)):
        _log.info(Message("fit.shared_scorer", count=len(few)))
    if not all(norms[Disfluency].judges_order for norms in model.norms):
        _log.warning(Message("fit.order_unjudged"))
