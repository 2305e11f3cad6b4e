"""Which answers to mark first: those whose marks would tell most about all the others."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from clsi.answers.cleaning import clean
from clsi.answers.likeness import Featuriser, Likeness
from clsi.errors import ClsiError
from clsi.files.essays import Essay, are_answers
from clsi.messages import Message
from clsi.text.prompts import match_references, prompt_key, warn_of_unused_references

logger = logging.getLogger(__name__)

_MOST_CONSIDERED = 3000  # answers to a prompt; beyond that, a random sample stands for them
_NOISE = 0.06
_COVERAGE = 0.3  # the weight of the two coverages, beside a likeness of 1


def pick_answers(
    texts: Sequence[str],
    count: int,
    marked: Sequence[bool] | None = None,
    references: Sequence[str] = (),
    encoder: str | None = None,
    seed: int = 0,
) -> list[int]:
    """The rows of up to `count` answers to one prompt, best first: none blank, marked or repeated."""
    answers = [clean(text) for text in texts]
    rows = [row for row, answer in enumerate(answers) if answer]
    if not rows:
        return []
    rows = sorted(np.random.default_rng(seed).permutation(rows)[: max(_MOST_CONSIDERED, count)].tolist())
    considered = [answers[row] for row in rows]
    covariance = _covariance(considered, list(filter(None, map(clean, references))), encoder)
    known = {answers[row] for row in np.flatnonzero(marked if marked is not None else [])}
    _, kinds = np.unique(np.array(considered, object), return_inverse=True)
    available = np.array([answer not in known for answer in considered])
    for position in np.flatnonzero(~available).tolist():
        _observe(covariance, position)
    picked: list[int] = []
    while len(picked) < count and available.any():
        explained = np.einsum("ij,ij->i", covariance, covariance) / (covariance.diagonal() + _NOISE)
        best = int(np.where(available, explained, -1).round(9).argmax())
        picked.append(rows[best])
        available[kinds == kinds[best]] = False
        _observe(covariance, best)
    return picked


def _covariance(texts: list[str], references: list[str], encoder: str | None) -> np.ndarray:
    """How the answers' scores are expected to vary together, before any is known."""
    features = Featuriser.fit(texts, references, encoder).read(texts)
    coverages = (features.coverages - features.coverages.mean(axis=0)) / (
        features.coverages.std(axis=0) + 1e-6
    )
    return Likeness.fit(features)(features, features) + _COVERAGE * coverages @ coverages.T


def _observe(covariance: np.ndarray, position: int) -> None:
    """Take from `covariance` what one answer's mark would explain."""
    shared = covariance[position].copy()
    covariance -= np.outer(shared, shared / (shared[position] + _NOISE))


def pick_by_prompt(
    essays: Iterable[Essay],
    count: int,
    score_column: str | None,
    references: dict[str, list[str]],
    encoder: str | None,
    seed: int,
) -> list[tuple[int, Essay]]:
    """Up to `count` answers to each prompt, with their ranks. Those with a score count as marked."""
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
    picked = []
    for prompt, answers in prompts.items():
        model_answers = references.get(prompt) or references.get("", [])
        whole = bool(model_answers) or are_answers(answers)
        texts = [essay.scored_text(whole) for essay in answers]
        rows = pick_answers(texts, count, marked.get(prompt), model_answers, encoder, seed)
        if len(rows) < count:
            logger.info(
                Message("answers.few_for" if prompt else "answers.few", prompt=prompt, count=len(rows))
            )
        picked += [(rank, answers[row]) for rank, row in enumerate(rows, 1)]
    return picked
