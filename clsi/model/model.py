"""A fitted model: everything in a model file, and how it assesses texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clsi.answers.grading import AnswerMethod
from clsi.answers.marker import AnswerMarker, Answers
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.flags.copies import CopyFinder
from clsi.essays.flags.norms import Norms
from clsi.essays.marker import EssayMarker
from clsi.messages import Message
from clsi.model.methods import Method, method_named
from clsi.model.validation import Validation
from clsi.progress import progress
from clsi.scales.batch import Batch, in_batches
from clsi.scales.results import Assessment, Estimate, Predictions, flag
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage import container
from clsi.storage.records import stored
from clsi.text.prompts import prompt_key
from clsi.threads import in_threads, one_blas_thread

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

    @property
    def method(self) -> Method:
        return method_named(self.settings.method)

    @property
    def norms(self) -> list[Norms]:
        return [own.marker.norms for own in self.by_prompt.values() if isinstance(own.marker, EssayMarker)]

    @staticmethod
    def load(path: Path) -> "Model":
        return container.load(path, "model")

    def save(self, path: Path) -> None:
        container.save(path, "model", self)

    def assess(
        self,
        texts: Iterable[tuple[str, str | None]],
        explain: bool = False,
        jobs: int | None = None,
        names: Sequence[str] | None = None,
    ) -> list[Assessment]:
        """Assess (text, prompt) pairs, holding only a few texts at a time.

        A flag calls a text by its entry in `names`, which is read once all the texts have been.
        """

        def work(pairs: tuple[list[str], list[str]]) -> tuple[list[Assessment], np.ndarray | None]:
            batch = read(self.analyser, *pairs)
            return self.assess_batch(batch, explain), batch.sketches if isinstance(batch, Analysis) else None

        keyed = in_batches((text, prompt_key(prompt)) for text, prompt in texts)
        method = self.method  # torch has threads of its own
        neural = self.settings.encoder or (isinstance(method, AnswerMethod) and method.is_neural)
        assessments, sketches = [], []
        with one_blas_thread():
            done = in_threads(work, keyed, 1 if neural else jobs)
            for assessed, sketched in progress(
                done, Message("progress.scoring"), size=lambda part: len(part[0])
            ):
                assessments += assessed
                sketches += [] if sketched is None else [sketched]
        if self.copies and assessments:
            of_training, twins = self.copies.find(np.concatenate(sketches))
            for row in np.flatnonzero(of_training):
                assessments[row].flags.append(flag("copy_of_training"))
            for row in np.flatnonzero(twins >= 0):
                other = names[twins[row]] if names else twins[row] + 1
                assessments[row].flags.append(flag("copy_in_batch", other=other))
        return assessments

    def assess_batch(self, batch: Batch, explain: bool = False) -> list[Assessment]:
        assessments = [Assessment({}) for _ in range(len(batch))]
        keys = np.array(list(map(self._prompt_key, batch.prompts)), object)
        for row in np.flatnonzero([key not in self.by_prompt for key in keys]):
            assessments[row].flags.append(flag("unknown_prompt"))
        for key in set(keys) & set(self.by_prompt):
            rows, own = np.flatnonzero(keys == key), self.by_prompt[key]
            predictions = self._mark(own, batch.take(rows) if len(rows) < len(batch) else batch, explain)
            for row, assessment in zip(rows, self._assessments(own, predictions), strict=True):
                assessments[row] = assessment
        return assessments

    def _prompt_key(self, prompt: str) -> str:
        if prompt in self.by_prompt:
            return prompt
        return next(iter(self.by_prompt)) if not prompt and len(self.by_prompt) == 1 else ""

    def _mark(self, own: PromptModel, batch: Batch, explain: bool) -> Predictions:
        if isinstance(own.marker, AnswerMarker):
            assert isinstance(batch, Answers)
            return own.marker.mark(batch.texts.tolist(), explain)
        assert self.analyser and isinstance(batch, Analysis)
        return own.marker.mark(batch, self.analyser.decoder.wfst, explain)

    def _assessments(self, own: PromptModel, predictions: Predictions) -> Iterator[Assessment]:
        columns, by_rule = [], np.isin(np.arange(len(predictions.raw)), list(predictions.by_rule))
        for raw, scale, margin in zip(
            predictions.raw.T.round(_DIGITS), own.marker.scales, own.margins, strict=True
        ):
            score = np.where(by_rule, raw, scale.round(raw))
            low, high = np.minimum(raw - margin, score), np.maximum(raw + margin, score)
            floor = np.minimum(score, scale.low)[:, None]
            columns.append(np.column_stack([score, raw, low, high]).clip(floor, scale.high).round(_DIGITS))
        # Those with the same score count as half below.
        main = columns[0][:, 0]
        below = np.searchsorted(own.scores, main, "left") + np.searchsorted(own.scores, main, "right")
        percentiles = (50 * below / len(own.scores)).tolist()
        for row, traits in enumerate(np.stack(columns, 1).tolist()):
            if np.isnan(predictions.raw[row, 0]):
                yield Assessment({}, predictions.flags[row])
            else:
                estimates = {name: Estimate(*four) for name, four in zip(self.scales, traits, strict=True)}
                yield Assessment(
                    estimates, predictions.flags[row], predictions.influences[row], percentiles[row]
                )

    def saw(self, texts: Sequence[str]) -> np.ndarray:
        """Whether each text was among the training texts."""
        seen = [np.zeros(0, bool)]
        for batch, prompts in in_batches((text, "") for text in texts):
            found = self.analyser.digests(batch) if self.analyser else Answers.read(batch, prompts).digests
            seen.append(np.isin(found, self.digests))
        return np.concatenate(seen)
