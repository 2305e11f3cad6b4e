"""Which texts to mark first: those whose marks would tell most about all the others."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from clsi.answers.cleaning import clean, is_chinese
from clsi.answers.picking import pick_answers
from clsi.errors import ClsiError
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.method import EssayMethod
from clsi.essays.svm import prior_covariance
from clsi.files.essays.essay import Essay, are_answers
from clsi.messages import Message
from clsi.model.methods import method_named
from clsi.model.setup import open_analyser
from clsi.model.training import read_all
from clsi.scales.picking import most_telling, sample_rows
from clsi.scales.settings import Settings
from clsi.text.prompts import match_references, prompt_key, warn_of_unused_references
from clsi.wfst.files import choose_lm

logger = logging.getLogger(__name__)

_NOISE = 0.6  # of a mark, as a share of the marks' variance


def pick_essays(
    analyser: Analyser,
    settings: Settings,
    texts: Sequence[str],
    count: int,
    marked: Sequence[bool] | None = None,
) -> list[int]:
    """The rows of up to `count` essays on one prompt, best first: none unscorable, marked or repeated."""
    rows, method = sample_rows(range(len(texts)), count, settings.seed), method_named(settings.method)
    essays = read_all(analyser, [texts[row] for row in rows], [""] * len(rows), None)
    assert isinstance(essays, Analysis) and isinstance(method, EssayMethod)
    rows, essays = np.array(rows)[essays.scorable].tolist(), essays.take(np.flatnonzero(essays.scorable))
    known = np.array([bool(marked and marked[row]) for row in rows], bool)
    covariance = prior_covariance(essays, method, settings) if len(rows) > 2 else np.eye(len(rows))
    return [rows[place] for place in most_telling(covariance, _NOISE, count, essays.digests, known)]


def pick_by_prompt(
    essays: Iterable[Essay],
    count: int,
    score_column: str | None,
    references: dict[str, list[str]],
    encoder: str | None,
    seed: int,
    lm: Path | None = None,
) -> list[tuple[int, Essay]]:
    """Up to `count` texts on each prompt, with their ranks. Those with a score count as marked."""
    prompts = defaultdict(list)
    for essay in essays:
        if essay.problem:
            logger.warning(Message("answers.unread", place=essay.place, cause=essay.problem))
        elif clean(essay.text):
            prompts[prompt_key(essay.prompt)].append(essay)
    if not prompts:
        raise ClsiError(Message("answers.all_blank"))
    marked = {
        prompt: [bool(score_column and essay.cells[score_column].strip()) for essay in answers]
        for prompt, answers in prompts.items()
    }
    if all(map(all, marked.values())):
        logger.info(Message("answers.all_marked"))
        marked.clear()
    references = match_references(references, prompts)
    warn_of_unused_references(set(references) - {"", *prompts})
    picked, analyser = [], None
    settings = Settings(encoder=encoder, seed=seed)
    for prompt, answers in prompts.items():
        model_answers = references.get(prompt) or references.get("", [])
        whole = bool(model_answers) or are_answers(answers)
        texts = [essay.scored_text(whole) for essay in answers]
        if whole or not is_chinese(texts):
            rows = pick_answers(texts, count, marked.get(prompt), model_answers, encoder, seed)
        else:
            analyser = analyser or open_analyser(settings, choose_lm(lm), None)
            assert analyser
            rows = pick_essays(analyser, settings, texts, count, marked.get(prompt))
        if len(rows) < count:
            logger.info(
                Message("answers.few_for" if prompt else "answers.few", prompt=prompt, count=len(rows))
            )
        picked += [(rank, answers[row]) for rank, row in enumerate(rows, 1)]
    return picked
