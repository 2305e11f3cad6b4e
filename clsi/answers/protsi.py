"""ProtSi: prototypes of how answers compare with a model answer."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import xxhash

from clsi.answers.axes import Axes
from clsi.answers.calibration import Calibration
from clsi.answers.cleaning import is_chinese
from clsi.answers.grading import Question, nearest_marked
from clsi.errors import ClsiError
from clsi.scoring import pretrained
from clsi.scoring.encoder import check_encoder, token_states
from clsi.scoring.folds import deal_folds
from clsi.scoring.results import Influence, Note
from clsi.scoring.scale import Scale
from clsi.scoring.settings import Settings
from clsi.storage.records import stored

if TYPE_CHECKING:
    from clsi.answers.network import Siamese

CHINESE_ENCODER = "google-bert/bert-base-chinese"
ENGLISH_ENCODER = "google-bert/bert-base-uncased"
TOKENS = 90  # read from each answer, as in the paper
_PARAPHRASED = 60  # answers
_FOLDS = 3


@stored("prototypes")
@dataclass(frozen=True)
class Prototypes:
    """A trained network, and the similarity vectors of the marked answers that its prototypes average."""

    weights: dict[str, np.ndarray]
    model_answers: np.ndarray  # encoded
    vectors: np.ndarray
    scores: np.ndarray

    @property
    def levels(self) -> np.ndarray:
        return np.unique(self.scores)

    @functools.cached_property
    def _network(self) -> "Siamese":
        pretrained.require_extra()
        from clsi.answers.network import Siamese

        return Siamese.with_weights(self.weights)

    def place(self, states: list[np.ndarray]) -> np.ndarray:
        """The similarity vector of each query."""
        answers = self._network.encode(states)
        return self._network.query.against_all(answers, answers.new_tensor(self.model_answers))

    def distances(self, queries: np.ndarray) -> np.ndarray:
        """From each similarity vector to each level's prototype (equation 2)."""
        prototypes = np.stack([self.vectors[self.scores == level].mean(axis=0) for level in self.levels])
        return np.linalg.norm(queries[:, None] - prototypes, axis=-1)

    def expect(self, states: list[np.ndarray]) -> np.ndarray:
        """The mean level under the probabilities of equation 3."""
        if not states:
            return np.empty(0)
        distances = self.distances(self.place(states))
        chances = np.exp(distances.min(axis=1, keepdims=True) - distances)
        return chances @ self.levels / chances.sum(axis=1)


@stored("protsi-grader")
@dataclass(frozen=True)
class ProtsiGrader:
    encoder: str
    quotes: list[str]
    witness: str  # a training answer
    witness_states: np.ndarray  # averaged over its tokens
    prototypes: Prototypes
    calibration: Calibration

    def read(self, texts: list[str]) -> list[np.ndarray]:
        first, *states = token_states(self.encoder, [self.witness, *texts], TOKENS)
        check_encoder(self.encoder, first.mean(axis=0, dtype=np.float32), self.witness_states)
        return states

    def grade(self, texts: list[str]) -> np.ndarray:
        return self.calibration(self.prototypes.expect(self.read(texts)))

    def explain(self, texts: list[str], scale: Scale) -> list[list[Influence]]:
        known = self.prototypes
        queries = known.place(self.read(texts))
        return [
            nearest_marked(np.linalg.norm(known.vectors - query, axis=1), self.quotes, known.scores, scale)
            + [
                _distance_to(scale.name(level), far)
                for level, far in zip(known.levels, distances, strict=True)
            ]
            for query, distances in zip(queries, known.distances(queries), strict=True)
        ]


def _distance_to(level: str, distance: float) -> Influence:
    en = f"Distance to the prototype of score {level}: {distance:.2f}"
    return Influence(Note("prototype_distance", en, f"与得分 {level} 的原型的距离：{distance:.2f}"), None)


def fit_protsi(question: Question, settings: Settings) -> tuple[ProtsiGrader, np.ndarray]:
    """The grader, and each marked answer's score from a network that was trained without it."""
    if not settings.losses:
        raise ClsiError("protsi needs at least one loss to train with.")
    pretrained.require_extra()
    teacher = Teacher(question, settings)
    folds = deal_folds([question.scores], np.arange(len(question.marked)), _FOLDS, settings.seed)
    held_out = np.empty(len(folds))
    for fold in np.unique(folds):
        rest, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if np.ptp(question.scores[rest]):
            held_out[held] = teacher.teach(rest, settings.losses).expect(
                [teacher.states[row] for row in held]
            )
        else:
            held_out[held] = question.scores[rest[0]]
    calibration = Calibration.fit(held_out, question.scores, np.empty(0))
    witness = question.marked[0], teacher.states[0].mean(axis=0, dtype=np.float32)
    prototypes = teacher.teach(np.arange(len(folds)), settings.losses)
    grader = ProtsiGrader(teacher.encoder, question.quotes, *witness, prototypes, calibration)
    return grader, calibration(held_out)


class Teacher:
    """Embeds and paraphrases once, then trains a network on any part of the marked answers."""

    def __init__(self, question: Question, settings: Settings) -> None:
        self.question, self.settings = question, settings
        answers = question.marked + question.unmarked
        self.encoder = settings.encoder or (CHINESE_ENCODER if is_chinese(answers) else ENGLISH_ENCODER)
        references = token_states(self.encoder, question.references, TOKENS)
        self.states = token_states(self.encoder, question.marked, TOKENS)
        families = self._paraphrase(answers) if set(settings.losses) - {"supervised"} else []
        self.axes = Axes.fit(self.states + references + [family[0] for family in families])
        self._marked, self._references, *self._families = map(
            self.axes.project, [self.states, references, *families]
        )

    def _paraphrase(self, answers: list[str]) -> list[list[np.ndarray]]:
        from clsi.answers.paraphrases import rewrite, substitute

        def lot(text: str) -> int:  # not a draw of rows, so that folds and refits find the same in the cache
            return xxhash.xxh3_64_intdigest(text.encode(), self.settings.seed)

        originals = sorted(set(answers), key=lot)[:_PARAPHRASED]
        if self.settings.paraphraser:
            paraphrases = rewrite(self.settings.paraphraser, originals, TOKENS)
        else:
            paraphrases = substitute(self.encoder, originals, TOKENS, self.settings.seed)
        families = [[original, *others] for original, others in zip(originals, paraphrases, strict=True)]
        states = iter(token_states(self.encoder, [text for family in families for text in family], TOKENS))
        return [[next(states) for _ in family] for family in families]

    def teach(self, rows: np.ndarray, losses: tuple[str, ...]) -> Prototypes:
        from clsi.answers.training import Material, train

        states, scores = [self._marked[row] for row in rows], self.question.scores[rows]
        references = self._references or [stand_in(states, scores)]
        families = self._families if set(losses) - {"supervised"} else []
        network = train(Material(states, scores, references, families), losses, self.settings.seed)
        model_answers = network.encode(references)
        vectors = network.support.against_all(network.encode(states), model_answers)
        return Prototypes(network.weights(self.axes), model_answers.cpu().numpy(), vectors, scores)


def stand_in(states: list[np.ndarray], scores: np.ndarray) -> np.ndarray:
    """In place of a model answer: the most typical of the answers with the top score."""
    best = np.flatnonzero(scores == scores.max())
    means = np.stack([states[row].mean(axis=0, dtype=np.float32) for row in best])
    return states[best[np.linalg.norm(means - means.mean(axis=0), axis=1).argmin()]]
