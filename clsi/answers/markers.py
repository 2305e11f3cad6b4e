"""The scorer of one prompt's short answers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clsi.answers.cleaning import clean
from clsi.answers.grading import ConstantGrader, Grader, Question, quote
from clsi.answers.protsi import fit_protsi
from clsi.answers.regression import fit_regression
from clsi.errors import ClsiError
from clsi.scoring.results import Influence, Marks, Note
from clsi.scoring.scale import Scale
from clsi.scoring.settings import Settings
from clsi.storage.records import stored

BLANK = Note("blank", "The answer is blank, so it has the lowest score.", "答案为空白，记最低分。")
_ANSWERS_A_BATCH = 512


@stored("answer-marker")
@dataclass(frozen=True)
class AnswerMarker:
    """A grader and a scale for each trait."""

    graders: list[Grader]
    scales: list[Scale]

    def mark(self, texts: Sequence[str], explain: bool = False) -> Marks:
        answers = [clean(text) for text in texts]
        raw = np.tile(np.array([scale.low for scale in self.scales], float), (len(answers), 1))
        influences: list[list[Influence]] = [[] for _ in answers]
        written = [row for row, answer in enumerate(answers) if answer]
        for start in range(0, len(written), _ANSWERS_A_BATCH):
            rows = written[start : start + _ANSWERS_A_BATCH]
            batch = [answers[row] for row in rows]
            for trait, (grader, scale) in enumerate(zip(self.graders, self.scales, strict=True)):
                raw[rows, trait] = grader.grade(batch).clip(scale.low, scale.high)
            if explain:
                for row, found in zip(rows, self.graders[0].explain(batch, self.scales[0]), strict=True):
                    influences[row] = found
        return Marks(raw, [[] if answer else [BLANK] for answer in answers], influences)


def fit_answers(
    texts: Sequence[str],
    scores: np.ndarray,
    references: Sequence[str],
    scales: Sequence[Scale],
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
        quotes = [quote(texts[row]) for row in marked.tolist()]
        question = Question(answers[marked].tolist(), quotes, column[marked], unmarked, model_answers, scale)
        grader, estimates = _fit(question, settings)
        graders.append(grader)
        held_out[scored & ~written, trait] = scale.low
        held_out[marked, trait] = estimates.clip(scale.low, scale.high)
    return AnswerMarker(graders, list(scales)), held_out


def _fit(question: Question, settings: Settings) -> tuple[Grader, np.ndarray]:
    if not question.marked:
        raise ClsiError("a prompt has no marked answer that is not blank. `clsi pick` chooses some to mark.")
    if not np.ptp(question.scores):
        score = float(question.scores[0])
        logging.getLogger(__name__).warning(
            "Every marked answer to a prompt scored %s, so every new one will. Mark better and worse ones.",
            question.scale.name(score),
        )
        return ConstantGrader(score), question.scores
    return (fit_protsi if settings.method == "protsi" else fit_regression)(question, settings)
