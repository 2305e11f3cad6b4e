"""Cross-validating several methods and settings on one table."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.evaluation import folds
from clsi.evaluation.compare import Candidate, Comparison, compare
from clsi.evaluation.sheet import choose_column
from clsi.model.folds import cross_predict
from clsi.model.scorer import Scorer
from clsi.scoring.analysis import batches, digests
from clsi.scoring.copies import families
from clsi.scoring.scale import Scale
from clsi.scoring.settings import ANSWER_METHODS
from clsi.scoring.shingles import sketch
from clsi.text.marked import LeftOut, MarkedEssays, report_left_out
from clsi.text.normalise import normalise
from clsi.text.prompts import prompt_key
from clsi.wfst.files import choose_lm, open_lm

SWEEPS = {"rule": (1, 2, 3), "dims": tuple(range(25, 201, 25))}

logger = logging.getLogger(__name__)


def scorers(
    methods: Sequence[str], sweep: str | None, lms: Sequence[Path], settings: dict[str, Any]
) -> dict[Candidate, Scorer]:
    """A scorer for each method at each value of the swept setting."""
    lms = list(dict.fromkeys(lms))
    if len(lms) > 1:
        for lm in lms:
            open_lm(lm)  # a wrong name is refused now, and not after the others have run
        distinct = len({lm.name for lm in lms}) == len(lms)
        sweep = "lm"
        values: dict[Any, dict[str, Any]] = {(lm.name if distinct else str(lm)): {"lm": lm} for lm in lms}
    else:
        if not set(methods) <= set(ANSWER_METHODS):
            settings = settings | {"lm": choose_lm(lms[0] if lms else None)}
        values = {value: {sweep: value} for value in SWEEPS[sweep]} if sweep else {None: {}}
    return {
        Candidate(method, sweep, value): Scorer(method, **(settings | changed | _unused_by(method)))
        for method in methods
        for value, changed in values.items()
    }


def _unused_by(method: str) -> dict[str, Any]:
    return {} if method in ("combined", *ANSWER_METHODS) else {"encoder": None}


def run(
    candidates: dict[Candidate, Scorer],
    marked: MarkedEssays,
    references: dict[str, list[str]] | None,
    fold_column: str | None,
    fold_count: int,
    bias: float | None,
) -> Comparison:
    """Every candidate is measured on the same rows: those that all of them can score."""
    [marks], first = marked.scores.values(), next(iter(candidates.values()))
    human, texts = marks.values, [essay.text for essay in marked.essays]
    prompts = [prompt_key(essay.prompt) for essay in marked.essays]
    if first.per_prompt and not any(prompts):
        raise ClsiError("--per-prompt needs a column of prompts. Name it with --prompt-column.")
    scale = Scale.of_grades(marks.grades) if marks.grades else Scale.infer(human, first.limits, first.step)
    fold = (
        _given_folds(marked, fold_column)
        if fold_column
        else folds.stratified(human, prompts, fold_count, first.seed, _families(texts, candidates))
    )
    machine = {}
    for number, (candidate, scorer) in enumerate(candidates.items(), 1):
        logger.info(f"Cross-validating {candidate} ({number} of {len(candidates)})")
        machine[candidate] = scale.round(
            cross_predict(scorer, texts, marked.scores, fold, prompts, references)
        )
    unscored = np.isnan(sum(machine.values()) + human)
    dropped = np.flatnonzero(unscored & ~np.isnan(human))
    report_left_out(
        [LeftOut(marked.essays[r].place, "a method gives it no score") for r in dropped], len(human)
    )
    if unscored.all():
        raise ClsiError(
            "no text could be scored. With a scorer for each prompt, no fold may hold a whole prompt."
        )
    by_prompt = first.per_prompt or any(candidate.method in ANSWER_METHODS for candidate in candidates)
    return compare(
        human[~unscored],
        {candidate: scores[~unscored] for candidate, scores in machine.items()},
        np.array(prompts)[~unscored] if by_prompt and len(set(prompts)) > 1 else None,
        folds=int(fold.max()) + 1,
        bias=scale.bias if bias is None else bias,
        seed=first.seed,
    )


def _families(texts: list[str], candidates: dict[Candidate, Scorer]) -> np.ndarray | None:
    """Copies among essays. Short answers are rightly alike, and are dealt out singly."""
    if any(candidate.method in ANSWER_METHODS for candidate in candidates):
        return None
    sketches = [sketch(normalise(batch)) for batch, _ in batches((text, "") for text in texts)]
    return families(np.concatenate(sketches), digests(texts))


def _given_folds(marked: MarkedEssays, name: str) -> np.ndarray:
    essays, [marks] = marked.essays, marked.scores.values()
    column = choose_column(essays[0].cells, name, "the table's columns")
    cells, places = [essay.cells.get(column, "") for essay in essays], [essay.place for essay in essays]
    return folds.from_column(column, cells, places, marks.values)
