"""A fitted model: everything in a model file, and how it assesses texts."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from clsi.answers.marker import AnswerMarker, Answers
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.flags.copies import CopyFinder
from clsi.essays.flags.norms import Norms
from clsi.essays.flags.passages import PassageFinder
from clsi.essays.flags.strays import StrayFinder
from clsi.essays.marker import EssayMarker
from clsi.messages import Message
from clsi.model.audit_columns import without_people
from clsi.model.methods import Method, method_named
from clsi.model.reader_terms import ReaderTerms
from clsi.model.register import Register
from clsi.model.validation import Validation
from clsi.scales.batch import Batch, in_batches
from clsi.scales.results import Assessment, Estimate, Predictions, flag
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage import container
from clsi.storage.records import stored

_DIGITS = 4


def read(analyser: Analyser | None, texts: Sequence[str], prompts: Sequence[str]) -> Batch:
    return (analyser or Answers).read(texts, prompts)


@stored("prompt-model")
@dataclass
class PromptModel:
    """One marker, with the half-width of its intervals and the scores that it was trained on."""

    marker: EssayMarker | AnswerMarker
    margins: np.ndarray  # for each trait
    scores: np.ndarray  # of the first trait, ascending


@stored("model")
@dataclass
class Model:
    settings: Settings
    scales: dict[str, Scale]  # by score column, the main one first
    analyser: Analyser | None  # None for short answers
    by_prompt: dict[str, PromptModel]  # the one under "" takes all other prompts
    validation: Validation
    digests: np.ndarray  # of the training texts
    copies: CopyFinder | None  # short answers are rightly alike
    version: str
    register: Register | None = None
    passages: PassageFinder | None = None
    strays: StrayFinder | None = None
    reader_terms: ReaderTerms | None = None
    checksum: str | None = field(default=None, init=False)  # of its file, once it has one

    @property
    def method(self) -> Method:
        return method_named(self.settings.method)

    @property
    def full_mark(self) -> float | None:
        """Only where the user gave the range: the top of any other scale is just the highest mark seen."""
        return self.settings.limits[1] if self.settings.limits else None

    @property
    def norms(self) -> list[Norms]:
        return [own.marker.norms for own in self.by_prompt.values() if isinstance(own.marker, EssayMarker)]

    @staticmethod
    def load(path: Path) -> "Model":
        """An earlier release may have kept columns that name people. They go no further than their file."""
        model = container.load(path, "model")
        model.checksum, columns = container.checksum(path), model.validation.columns
        model.validation.columns = kept = without_people(columns)
        if personal := [name for name, values in columns.items() if kept.get(name) != values]:
            logging.getLogger(__name__).warning(Message("fit.holds_personal", path=path, columns=personal))
        return model

    def save(self, path: Path) -> None:
        container.save(path, "model", self)
        self.checksum = container.checksum(path)

    def assess_batch(self, batch: Batch, explain: bool = False, wary: bool = False) -> list[Assessment]:
        assessments = [Assessment({}) for _ in range(len(batch))]
        keys = np.array(list(map(self._prompt_key, batch.prompts)), object)
        for row in np.flatnonzero([key not in self.by_prompt for key in keys]):
            assessments[row].flags.append(flag("unknown_prompt"))
        for key in set(keys) & set(self.by_prompt):
            rows, own = np.flatnonzero(keys == key), self.by_prompt[key]
            predictions = self._mark(
                own, batch.take(rows) if len(rows) < len(batch) else batch, explain, wary
            )
            for row, assessment in zip(rows, self._assessments(own, predictions), strict=True):
                assessments[row] = assessment
        return assessments

    def _prompt_key(self, prompt: str) -> str:
        if prompt in self.by_prompt:
            return prompt
        return next(iter(self.by_prompt)) if not prompt and len(self.by_prompt) == 1 else ""

    def _mark(self, own: PromptModel, batch: Batch, explain: bool, wary: bool) -> Predictions:
        if isinstance(own.marker, AnswerMarker):
            assert isinstance(batch, Answers)
            return own.marker.mark(batch.texts.tolist(), explain)
        assert self.analyser and isinstance(batch, Analysis)
        return own.marker.mark(batch, self.analyser, self.settings.writers, explain, wary)

    def _assessments(self, own: PromptModel, predictions: Predictions) -> Iterator[Assessment]:
        columns, by_rule = [], np.isin(np.arange(len(predictions.raw)), list(predictions.by_rule))
        for raw, scale, margin in zip(
            predictions.raw.T.round(_DIGITS), own.marker.scales, own.margins, strict=True
        ):
            score = np.where(by_rule, raw, scale.round(raw))
            reach = margin * predictions.widening
            low, high = np.minimum(raw - reach, score), np.maximum(raw + reach, score)
            floor = np.minimum(score, scale.low)[:, None]
            columns.append(np.column_stack([score, raw, low, high]).clip(floor, scale.high).round(_DIGITS))
        percentiles = (100 * np.searchsorted(own.scores, columns[0][:, 0] - 1e-6) / len(own.scores)).tolist()
        for row, traits in enumerate(np.stack(columns, 1).tolist()):
            assessment = Assessment(
                {}, predictions.flags[row], spans=predictions.spans[row] if predictions.spans else {}
            )
            if not np.isnan(predictions.raw[row, 0]):
                assessment.estimates = {
                    name: Estimate(*four) for name, four in zip(self.scales, traits, strict=True)
                }
                assessment.influences, assessment.percentile = predictions.influences[row], percentiles[row]
                assessment.beats_guess = self.validation.beats_guess
                if predictions.starts is not None:
                    assessment.start = round(float(predictions.starts[row]), _DIGITS)
                assessment.terms = {code: float(own[row]) for code, own in predictions.terms.items()}
            yield assessment

    def saw(self, texts: Sequence[str]) -> np.ndarray:
        """Whether each text was among the training texts."""
        seen = [np.zeros(0, bool)]
        for batch, prompts in in_batches((text, "") for text in texts):
            found = self.analyser.digests(batch) if self.analyser else Answers.read(batch, prompts).digests
            seen.append(np.isin(found, self.digests))
        return np.concatenate(seen)
