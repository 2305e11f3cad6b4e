"""Fitting a scorer to a table of marked essays."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np

from clsi.errors import ClsiError
from clsi.model.scorer import Scorer
from clsi.scoring.marker import EssayMarker
from clsi.scoring.settings import ANSWER_METHODS
from clsi.text.marked import LeftOut, MarkedEssays, read_references, report_left_out

_log = logging.getLogger(__name__)
_SHORT_ANSWER = 100  # characters, in the median text


def fit_table(scorer: Scorer, marked: MarkedEssays, references: Path | None, encoding: str | None) -> None:
    """Fit `scorer`, and tell the user what they should know of the table."""
    essays, for_answers = marked.essays, scorer.method in ANSWER_METHODS
    texts, prompts = [essay.text for essay in essays], [essay.prompt for essay in essays]
    if references and not for_answers:
        raise ClsiError("--references is for short answers. Add --method short-answer or --method protsi.")
    if scorer.encoder and not for_answers and scorer.method != "combined":
        raise ClsiError(f"--method {scorer.method} has no use for an --encoder. Leave out one of the two.")
    if scorer.per_prompt and not any(prompts) and not for_answers:
        raise ClsiError("--per-prompt needs a column of prompts. Name it with --prompt-column.")
    if not for_answers and np.median(list(map(len, texts))) < _SHORT_ANSWER:
        _log.info("These texts are short. If they answer set questions, use --method short-answer.")
    _warn_of_strays(marked)
    scorer.fit(texts, marked.scores, prompts, read_references(references, encoding) if references else None)

    model = scorer.model_
    if not for_answers and not scorer.shots:
        unused = np.setdiff1d(np.arange(len(essays)), model.validation.rows)
        report_left_out(
            [LeftOut(essays[row].place, "the text is not Chinese") for row in unused], len(essays)
        )
    counts = Counter(filter(None, model.validation.prompts))
    if scorer.per_prompt and not for_answers and len(counts) > 1 and (few := set(counts) - set(model.desks)):
        _log.info(
            f"{len(few)} prompts have too few essays for a scorer of their own, and use the shared one."
        )
    if any(
        isinstance(desk.marker, EssayMarker) and not desk.marker.norms.judges_order
        for desk in model.desks.values()
    ):
        _log.warning(
            "This language model cannot tell these essays from shuffled words, so disfluency is neither "
            "flagged nor penalised. Use the starter model, or build one from a larger corpus."
        )


def _warn_of_strays(marked: MarkedEssays) -> None:
    """One mistyped mark, such as 55 for 5, stretches the scale and spoils the whole model."""
    for name, (values, _) in marked.scores.items():
        rows = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        for stray, others in (
            ((rows[0], values[rows[1:]]), (rows[-1], values[rows[:-1]])) if len(rows) > 5 else ()
        ):
            if np.abs(others - values[stray]).min() > 1.5 * np.ptp(others) > 0:
                _log.warning(
                    f"{marked.essays[stray].place}: {name} is {values[stray]:g}, far from the other marks "
                    f"({others.min():g} to {others.max():g}). If that is a slip, correct it and fit again."
                )
