"""The candidates in each lesson with their evidence, and how a set of confidences does on them."""

from dataclasses import dataclass

import numpy as np
from lessons import Lesson

from clsi.feedback.spelling.candidates import Candidates, winners
from clsi.feedback.spelling.confidence import confidences
from clsi.feedback.spelling.evidence import Evidence
from clsi.feedback.spelling.guards import working_copy
from clsi.text.characters import code_points
from clsi.text.normalise import Normalised, count_within

NATIVE_SLIP_WEIGHT = 0.4


def between_particles(evidence: Evidence) -> np.ndarray:
    """Which candidates put one particle for another."""
    return (evidence["written particle"] > 0) & (evidence["meant particle"] > 0) & (evidence["width"] == 1)


@dataclass
class Sample:
    """The candidates in one lesson under one LM."""

    lm: str
    lesson: Lesson
    text: Normalised
    candidates: Candidates
    evidence: Evidence
    slip_weight: float = 1.0  # in learners' sentences

    @property
    def gold(self) -> np.ndarray:
        return code_points("".join(meant for _, meant in self.lesson.pairs))

    @property
    def right(self) -> np.ndarray:
        (places, meant, seconds, _), gold = self.candidates, self.gold
        return (gold[places] == meant) & ((seconds == 0) | (gold.take(places + 1, mode="clip") == seconds))

    @property
    def weights(self) -> np.ndarray:
        """Native essays teach nothing of particles: their own slips would count as right."""
        if not self.lesson.native:
            return np.where(self.right, self.slip_weight, 1.0)
        return np.where(self.right, NATIVE_SLIP_WEIGHT, 1) * ~between_particles(self.evidence)


def written_text(lesson: Lesson) -> Normalised:
    text = working_copy([written for written, _ in lesson.pairs])
    assert len(text.chars) == sum(len(meant) for _, meant in lesson.pairs), "it is its own working copy"
    return text


def tally(sample: Sample, confidences: np.ndarray, least: float) -> list[int]:
    """Hits, faulty sentences, clean ones changed, clean ones; then suggestions, and those that are right."""
    accepted, gold = winners(sample.text, sample.candidates, confidences, least), sample.gold
    output, bounds = sample.text.chars.copy(), sample.text.text_bounds
    sample.candidates.where(accepted).write(output, sample.candidates.places[accepted])
    faulty, wrong = (count_within(chars != gold, bounds) > 0 for chars in (sample.text.chars, output))
    counts = [faulty & ~wrong, faulty, ~faulty & wrong, ~faulty]
    return [*map(np.sum, counts), len(accepted), sample.right[accepted].sum()]


def report(samples: list[Sample], log_odds: list[np.ndarray]) -> None:
    """On the learners' sentences among the samples."""
    print("LM       confidence  lenient F1  false alarms  recall  suggestions right")
    for lm in dict.fromkeys(sample.lm for sample in samples):
        own = [
            (sample, confidences(sample.text, sample.candidates, sample.evidence, odds))
            for sample, odds in zip(samples, log_odds, strict=True)
            if sample.lm == lm and not sample.lesson.native
        ]
        for least in (0.3, 0.45, 0.6):
            hits, faulty, alarms, clean, made, right = np.sum([tally(*pair, least) for pair in own], axis=0)
            f1, shares = (
                2 * hits / (hits + alarms + faulty),
                f"{alarms / max(clean, 1):12.1%}  {hits / faulty:6.1%}",
            )
            print(f"{lm:8} {least:10.2f}  {f1:10.3f}  {shares}  {right / made:17.1%}")
