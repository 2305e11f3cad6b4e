"""A fitted model: everything in a model file, and how it assesses texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from clsi.answers.cleaning import clean
from clsi.answers.markers import AnswerMarker
from clsi.compiled import in_threads
from clsi.model.validation import Validation
from clsi.progress import progress
from clsi.scoring import flags
from clsi.scoring.analysis import Analysis, Material, Reader, batches, digests
from clsi.scoring.copies import find_copies
from clsi.scoring.marker import EssayMarker
from clsi.scoring.results import Assessment, Estimate, Marks
from clsi.scoring.scale import Scale
from clsi.scoring.settings import Settings
from clsi.scoring.shingles import without_repeats
from clsi.storage import container
from clsi.storage.records import stored
from clsi.text.normalise import normalise
from clsi.text.prompts import prompt_key

_DIGITS = 4


@dataclass
class Answers(Material):
    """Short answers are not decoded: their markers read the texts themselves."""

    texts: np.ndarray


def read(reader: Reader | None, texts: Sequence[str], prompts: Sequence[str]) -> Material:
    if reader:
        return reader.read(texts, prompts)
    return Answers(np.array(prompts, object), digests(map(clean, texts)), np.array(texts, object))


@stored("desk")
@dataclass
class Desk:
    """One marker, with the half-width of its intervals and the scores that it was trained on."""

    marker: EssayMarker | AnswerMarker
    margins: np.ndarray  # for each trait
    scores: np.ndarray  # of the first trait, ascending


@stored("model")
@dataclass
class Model:
    settings: Settings
    scales: dict[str, Scale]  # by score column, the main one first
    reader: Reader | None  # None for short answers
    desks: dict[str, Desk]  # by prompt; the one under "" takes all other prompts
    validation: Validation
    digests: np.ndarray  # of the training texts
    sketches: np.ndarray
    version: str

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

        def assess_batch(batch: tuple[list[str], list[str]]) -> tuple[list[Assessment], np.ndarray]:
            material = read(self.reader, *batch)
            sketches = material.sketches if isinstance(material, Analysis) else self.sketches
            return self.assess_material(material, explain), sketches

        keyed = batches((text, prompt_key(prompt)) for text, prompt in texts)
        neural = self.settings.encoder or self.settings.method == "protsi"  # torch has threads of its own
        assessments, sketches = [], []
        with threadpool_limits(1, "blas"):
            done = in_threads(assess_batch, keyed, 1 if neural else jobs)
            for assessed, sketched in progress(done, "Scoring", size=lambda batch: len(batch[0])):
                assessments += assessed
                sketches.append(sketched)
        if self.reader and assessments:
            of_training, twins = find_copies(np.concatenate(sketches), self.sketches)
            for row in np.flatnonzero(of_training):
                assessments[row].flags.append(flags.COPY_OF_TRAINING)
            for row in np.flatnonzero(twins >= 0):
                assessments[row].flags.append(
                    flags.copy_in_batch(names[twins[row]] if names else f"{twins[row] + 1}")
                )
        return assessments

    def assess_material(self, material: Material, explain: bool = False) -> list[Assessment]:
        assessments = [Assessment({}, [flags.UNKNOWN_PROMPT]) for _ in range(len(material))]
        keys = np.array(list(map(self._desk_key, material.prompts)), object)
        for key in set(keys) & set(self.desks):
            rows, desk = np.flatnonzero(keys == key), self.desks[key]
            marks = self._mark(desk, material.take(rows) if len(rows) < len(material) else material, explain)
            for row, assessment in zip(rows, self._assessments(desk, marks), strict=True):
                assessments[row] = assessment
        return assessments

    def _desk_key(self, prompt: str) -> str:
        if prompt in self.desks:
            return prompt
        return next(iter(self.desks)) if not prompt and len(self.desks) == 1 else ""

    def _mark(self, desk: Desk, material: Material, explain: bool) -> Marks:
        if isinstance(desk.marker, AnswerMarker):
            assert isinstance(material, Answers)
            return desk.marker.mark(material.texts.tolist(), explain)
        assert self.reader and isinstance(material, Analysis)
        return desk.marker.mark(material, self.reader.wfst, explain)

    def _assessments(self, desk: Desk, marks: Marks) -> Iterator[Assessment]:
        columns = []
        for raw, scale, margin in zip(
            marks.raw.T.round(_DIGITS), desk.marker.scales, desk.margins, strict=True
        ):
            score = scale.round(raw)
            low, high = np.minimum(raw - margin, score), np.maximum(raw + margin, score)
            columns.append(
                np.column_stack([score, raw, low, high]).clip(scale.low, scale.high).round(_DIGITS)
            )
        # Those with the same score count as half below.
        main = columns[0][:, 0]
        below = np.searchsorted(desk.scores, main, "left") + np.searchsorted(desk.scores, main, "right")
        percentiles = (50 * below / len(desk.scores)).tolist()
        for row, numbers in enumerate(np.stack(columns, 1).tolist()):
            if np.isnan(marks.raw[row, 0]):
                yield Assessment({}, marks.flags[row])
            else:
                estimates = {name: Estimate(*four) for name, four in zip(self.scales, numbers, strict=True)}
                yield Assessment(estimates, marks.flags[row], marks.influences[row], percentiles[row])

    def saw(self, texts: Sequence[str]) -> np.ndarray:
        """Whether each text was among the training texts."""
        seen = [np.zeros(0, bool)]
        for batch, _ in batches((text, "") for text in texts):
            plain = without_repeats(normalise(batch)).strings() if self.reader else map(clean, batch)
            seen.append(np.isin(digests(plain), self.digests))
        return np.concatenate(seen)

    def describe(self) -> dict[str, Any]:
        unused = ("shots", "paraphraser", "losses") if self.reader else ("rule", "dims", "beam")
        return {
            "made_by": f"clsi {self.version}",
            **{name: value for name, value in vars(self.settings).items() if name not in unused},
            "training_texts": len(self.validation.rows),
            "scales": {name: str(scale) for name, scale in self.scales.items()},
            "prompts": sorted(set(self.validation.prompts) - {""}),
            "flags_off_topic": any(
                isinstance(desk.marker, EssayMarker) and any(desk.marker.norms.topic.key_words.values())
                for desk in self.desks.values()
            ),
            "audit_columns": list(self.validation.columns),
            "language_model": self.reader.wfst.describe() if self.reader else None,
        }
