"""ProtSi: prototypes of how answers compare with a model answer."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import xxhash

from clsi.answers.cleaning import is_chinese
from clsi.answers.grading import AnswerMethod, Question, nearest_marked
from clsi.answers.protsi.axes import Axes
from clsi.encoders import pretrained
from clsi.encoders.states import Encoder, check_encoder
from clsi.scales.calibration import CurveCalibration
from clsi.scales.folds import deal_folds
from clsi.scales.results import Influence, reason
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored

if TYPE_CHECKING:
    from clsi.answers.protsi.network import Siamese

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
        from clsi.answers.protsi.network import Siamese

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
    encoder: Encoder
    quotes: list[str]
    probe: str  # a training answer
    probe_states: np.ndarray  # averaged over its tokens
    prototypes: Prototypes
    calibration: CurveCalibration

    def read(self, texts: list[str]) -> list[np.ndarray]:
        first, *states = self.encoder.token_states([self.probe, *texts])
        check_encoder(self.encoder.name, first.mean(axis=0, dtype=np.float32), self.probe_states)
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
    return Influence(reason("prototype_distance", score=level, distance=distance), None)


def fit_protsi(question: Question, settings: Settings) -> tuple[ProtsiGrader, np.ndarray]:
    """The grader, and each marked answer's score from a network that was trained without it."""
    pretrained.require_extra()
    trainer = ProtsiTrainer(question, settings)
    folds = deal_folds([question.scores], np.arange(len(question.marked)), _FOLDS, settings.seed)
    held_out = np.empty(len(folds))
    for fold in np.unique(folds):
        rest, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if np.ptp(question.scores[rest]):
            held_out[held] = trainer.train(rest, settings.losses).expect(
                [trainer.states[row] for row in held]
            )
        else:
            held_out[held] = question.scores[rest[0]]
    calibration = CurveCalibration.fit(held_out, question.scores, np.empty(0))
    probe = question.marked[0], trainer.states[0].mean(axis=0, dtype=np.float32)
    prototypes = trainer.train(np.arange(len(folds)), settings.losses)
    grader = ProtsiGrader(trainer.encoder, question.quotes, *probe, prototypes, calibration)
    return grader, calibration(held_out)


class ProtsiTrainer:
    """Embeds and paraphrases once, then trains a network on any part of the marked answers."""

    def __init__(self, question: Question, settings: Settings) -> None:
        self.question, self.settings = question, settings
        answers = question.marked + question.unmarked
        name = settings.encoder or (CHINESE_ENCODER if is_chinese(answers) else ENGLISH_ENCODER)
        self.encoder = Encoder(name, limit=TOKENS)
        references = self.encoder.token_states(question.references)
        self.states = self.encoder.token_states(question.marked)
        families = self._paraphrase(answers) if set(settings.losses) - {"supervised"} else []
        self.axes = Axes.fit(self.states + references + [family[0] for family in families])
        self._marked, self._references, *self._families = map(
            self.axes.project, [self.states, references, *families]
        )

    def _paraphrase(self, answers: list[str]) -> list[list[np.ndarray]]:
        from clsi.answers.protsi.paraphrases import rewrite, substitute

        def lot(text: str) -> int:  # not a draw of rows, so that folds and refits find the same in the cache
            return xxhash.xxh3_64_intdigest(text.encode(), self.settings.seed)

        originals = sorted(set(answers), key=lot)[:_PARAPHRASED]
        if self.settings.paraphraser:
            paraphrases = rewrite(self.settings.paraphraser, originals, TOKENS)
        else:
            paraphrases = substitute(self.encoder.name, originals, TOKENS, self.settings.seed)
        families = [[original, *others] for original, others in zip(originals, paraphrases, strict=True)]
        states = iter(self.encoder.token_states([text for family in families for text in family]))
        return [[next(states) for _ in family] for family in families]

    def train(self, rows: np.ndarray, losses: tuple[str, ...]) -> Prototypes:
        from clsi.answers.protsi.training import TrainingSet, train

        states, scores = [self._marked[row] for row in rows], self.question.scores[rows]
        references = self._references or [stand_in(states, scores)]
        families = self._families if set(losses) - {"supervised"} else []
        network = train(TrainingSet(states, scores, references, families), losses, self.settings.seed)
        model_answers = network.encode(references)
        vectors = network.support.against_all(network.encode(states), model_answers)
        return Prototypes(network.weights(self.axes), model_answers.cpu().numpy(), vectors, scores)


def stand_in(states: list[np.ndarray], scores: np.ndarray) -> np.ndarray:
    """In place of a model answer: the most typical of the answers with the top score."""
    best = np.flatnonzero(scores == scores.max())
    means = np.stack([states[row].mean(axis=0, dtype=np.float32) for row in best])
    return states[best[np.linalg.norm(means - means.mean(axis=0), axis=1).argmin()]]


PROTSI = AnswerMethod(fit_protsi, ("paraphraser", "losses"), is_neural=True)
