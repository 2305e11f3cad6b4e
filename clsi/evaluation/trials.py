"""Cross-validating several methods and settings on one table."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.essays.features.shingles import Shingling
from clsi.essays.flags.copies import families
from clsi.evaluation import folds, within
from clsi.evaluation.compare import Comparison, Variant, compare
from clsi.files.essays.training_sets import MarkedEssays
from clsi.files.notices import LeftOut, refuse_outside, report_left_out
from clsi.files.tables.mark_limits import warn_of_outliers
from clsi.messages import Message
from clsi.model.audit_columns import choose_column
from clsi.model.fitting import cross_predict
from clsi.model.methods import METHODS
from clsi.model.setup import options_for
from clsi.scales.batch import digests, in_batches
from clsi.scales.scale import Scale
from clsi.text.normalise import normalise
from clsi.text.prompts import prompt_key
from clsi.wfst.files import choose_lm, open_lm

SWEEPS = {"rule": (1, 2, 3), "dims": tuple(range(25, 201, 25))}

logger = logging.getLogger(__name__)


def variants_of(
    methods: Sequence[str], sweep: str | None, lms: Sequence[Path], settings: dict[str, Any]
) -> dict[Variant, dict[str, Any]]:
    """The options of each method at each value of the swept setting."""
    lms, settings = list(dict.fromkeys(lms)), settings | {"lm": None}
    if len(lms) > 1:
        for lm in lms:
            open_lm(lm)  # a wrong name is refused now, and not after the others have run
        distinct = len({lm.name for lm in lms}) == len(lms)
        sweep = "lm"
        values: dict[Any, dict[str, Any]] = {(lm.name if distinct else str(lm)): {"lm": lm} for lm in lms}
    else:
        if any("lm" in METHODS[method].options for method in methods):
            settings = settings | {"lm": choose_lm(lms[0] if lms else None)}
        values = {value: {sweep: value} for value in SWEEPS[sweep]} if sweep else {None: {}}
    return {
        Variant(method, sweep, value): options_for(method, settings | changed)
        for method in methods
        for value, changed in values.items()
    }


def run(
    variants: dict[Variant, dict[str, Any]],
    marked: MarkedEssays,
    references: dict[str, list[str]] | None,
    fold_column: str | None,
    fold_count: int,
    bias: float | None,
) -> Comparison:
    """Every variant is measured on the same rows: those that all of them can score."""
    [(column, marks)], first = marked.scores.items(), next(iter(variants.values()))
    human, places = marks.values, [essay.place for essay in marked.essays]
    refuse_outside(column, human, places, None if marks.grades else first["limits"])
    warn_of_outliers(column, human, places)
    prompts = [prompt_key(essay.prompt) for essay in marked.essays]
    scale = (
        Scale.of_grades(marks.grades) if marks.grades else Scale.infer(human, first["limits"], first["step"])
    )
    fold = (
        _given_folds(marked, fold_column)
        if fold_column
        else folds.stratified(human, prompts, fold_count, first["seed"], _families(marked, variants))
    )
    machine = {}
    for number, (variant, options) in enumerate(variants.items(), 1):
        logger.info(Message("compare.running", variant=variant, number=number, count=len(variants)))
        own = references if "references" in METHODS[variant.method].options else None
        texts = [essay.scored_text(METHODS[variant.method].for_answers) for essay in marked.essays]
        machine[variant] = scale.round(cross_predict(options, texts, marked.scores, fold, prompts, own))
    unscored = np.isnan(sum(machine.values()) + human)
    dropped = np.flatnonzero(unscored & ~np.isnan(human))
    report_left_out([LeftOut(places[r], Message("compare.no_score")) for r in dropped], len(human))
    if unscored.all():
        raise ClsiError(Message("compare.none_scored"))
    return compare(
        human[~unscored],
        {variant: scores[~unscored] for variant, scores in machine.items()},
        within.shared_prompts(np.array(prompts)[~unscored]),
        folds=int(fold.max()) + 1,
        bias=scale.bias if bias is None else bias,
        seed=first["seed"],
    )


def _families(marked: MarkedEssays, variants: dict[Variant, dict[str, Any]]) -> np.ndarray | None:
    """Copies among essays. Short answers are rightly alike, and are dealt out singly."""
    if any(METHODS[variant.method].for_answers for variant in variants):
        return None
    texts = [essay.body for essay in marked.essays]
    sketches = [Shingling().sketch(normalise(batch)) for batch, _ in in_batches((text, "") for text in texts)]
    return families(np.concatenate(sketches), digests(texts))


def _given_folds(marked: MarkedEssays, name: str) -> np.ndarray:
    essays, [marks] = marked.essays, marked.scores.values()
    column = choose_column(essays[0].cells, name, Message("compare.table_columns"))
    cells, places = [essay.cells.get(column, "") for essay in essays], [essay.place for essay in essays]
    return folds.from_column(column, cells, places, marks.values)
