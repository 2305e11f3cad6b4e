"""The scorer of one prompt's short answers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clsi.answers.cleaning import clean
from clsi.answers.grading import AnswerMethod, ConstantGrader, Grader, Question
from clsi.errors import ClsiError
from clsi.files.cells import shorten
from clsi.messages import Message
from clsi.scales.batch import Batch, digests
from clsi.scales.results import Influence, Predictions, flag
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored
from clsi.text.batches import batches

_ANSWERS_A_BATCH = 512


@dataclass
class Answers(Batch):
    """Short answers are not decoded: their markers read the texts themselves."""

    texts: np.ndarray

    @classmethod
    def read(cls, texts: Sequence[str], prompts: Sequence[str]) -> "Answers":
        return cls(np.array(prompts, object), digests(map(clean, texts)), np.array(texts, object))


@stored("answer-marker")
@dataclass(frozen=True)
class AnswerMarker:
    """A grader and a scale for each trait."""

    graders: list[Grader]
    scales: list[Scale]
    blank_scores: list[float]

    def mark(self, texts: Sequence[str], explain: bool = False) -> Predictions:
        answers = [clean(text) for text in texts]
        raw = np.tile(np.array(self.blank_scores, float), (len(answers), 1))
        influences: list[list[Influence]] = [[] for _ in answers]
        written = [row for row, answer in enumerate(answers) if answer]
        for rows in batches(written, _ANSWERS_A_BATCH):
            batch = [answers[row] for row in rows]
            for trait, (grader, scale) in enumerate(zip(self.graders, self.scales, strict=True)):
                raw[rows, trait] = grader.grade(batch).clip(scale.low, scale.high)
            if explain:
                for row, found in zip(rows, self.graders[0].explain(batch, self.scales[0]), strict=True):
                    influences[row] = found
        blank = set(range(len(answers))).difference(written)
        return Predictions(raw, [[] if answer else [flag("blank")] for answer in answers], influences, blank)


def fit_answers(
    texts: Sequence[str],
    scores: np.ndarray,
    references: Sequence[str],
    scales: Sequence[Scale],
    blank_scores: Sequence[float],
    method: AnswerMethod,
    settings: Settings,
) -> tuple[AnswerMarker, np.ndarray]:
    """The marker, and each marked answer's raw score as predicted without it.

    `scores` and the predictions are (texts, traits), with NaN for an answer that is not marked.
    """
    answers = np.array([clean(text) for text in texts], object)
    model_answers = list(dict.fromkeys(filter(None, map(clean, references))))
    written = answers != ""
    graders, held_out = [], np.full(scores.shape, np.nan)
    for trait, scale in enumerate(scales):
        column = scores[:, trait]
        scored = ~np.isnan(column)
        marked, unmarked = np.flatnonzero(scored & written), answers[~scored & written].tolist()
        quotes = [shorten(texts[row], 60) for row in marked.tolist()]
        question = Question(answers[marked].tolist(), quotes, column[marked], unmarked, model_answers, scale)
        grader, estimates = _fit(question, method, settings)
        graders.append(grader)
        held_out[scored & ~written, trait] = blank_scores[trait]
        held_out[marked, trait] = estimates.clip(scale.low, scale.high)
    return AnswerMarker(graders, list(scales), list(blank_scores)), held_out


def _fit(question: Question, method: AnswerMethod, settings: Settings) -> tuple[Grader, np.ndarray]:
    if not question.marked:
        raise ClsiError(Message("answers.none_marked"))
    if not np.ptp(question.scores):
        score = float(question.scores[0])
        logging.getLogger(__name__).warning(Message("answers.one_level", score=question.scale.name(score)))
        return ConstantGrader(score), question.scores
    return method.fit(question, settings)
