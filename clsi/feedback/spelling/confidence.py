"""From the evidence to the chance that each candidate is right."""

import functools
import json
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.evidence import Evidence, examine
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.particles import between_particles, particle_rows
from clsi.feedback.spelling.reading import from_reading, suggested, suspicions
from clsi.feedback.spelling.tables import stored_arrays
from clsi.feedback.spelling.trees import Trees, chance, temper
from clsi.feedback.spelling.usage import Usage
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import TABLES
from clsi.wfst.transducer import Wfst

if TYPE_CHECKING:
    from clsi.encoders.characters import Reading


_SURE = 0.8  # from which the trees are heard on a native writer's particle: they learnt it from learners
# An idiom that would mend a run of stray characters. The trees have met few rare ones, and doubt them.
_IN_PIECES, _IDIOM_CONFIDENCE = 7.0, 0.75
# Taken from the log odds, since a wrong suggestion costs more than a missing one.
_NATIVE_CAUTION, _LEARNER_CAUTION = 0.35, 0.2
_ENCODER_CAUTION = 0.4  # more, so that its trees make no more false suggestions than the first ones
_NAME_LEAD = -0.5  # from which a name is about as good a reading as the mended words


class Learned(NamedTuple):
    usage: Usage
    trees: Trees
    particle_weights: np.ndarray
    frames: dict[str, float]


@functools.cache
def learned() -> Learned:
    usage, frames = (json.loads((TABLES / f"{name}.json").read_bytes()) for name in ("usage", "frames"))
    trees, particle_weights = Trees(stored_arrays("confidence")), stored_arrays("particles")["weights"]
    return Learned(Usage(usage), trees, particle_weights, frames)


@functools.cache
def _learned_on_encoder() -> tuple[np.ndarray, Trees]:
    stored = stored_arrays("encoder")
    return stored["probe"], Trees(stored)


def weigh(
    wfst: Wfst, alike: Alike, survey: Survey, reading: "Reading | None", native: bool
) -> tuple[Candidates, np.ndarray]:
    """The candidates, and the confidence in each."""
    (usage, trees, *_), others = learned(), []
    if reading is not None:
        probe, encoder_trees = _learned_on_encoder()
        suspicion = suspicions(reading, probe)
        others.append(suggested(reading, suspicion, alike, survey))
    candidates, evidence = examine(wfst, alike, usage, survey, *others)
    if not len(candidates.places):
        return candidates, np.zeros(0)
    log_odds = trees.log_odds(evidence)
    if reading is not None:
        evidence |= from_reading(reading, suspicion, survey.text, candidates) | {"first odds": log_odds}
        log_odds = encoder_trees.log_odds(evidence) - _ENCODER_CAUTION
    return candidates, confidences(survey.text, candidates, evidence, log_odds, native)


def confidences(
    text: Normalised, candidates: Candidates, evidence: Evidence, log_odds: np.ndarray, native: bool
) -> np.ndarray:
    particles = between_particles(evidence)
    caution = _NATIVE_CAUTION if native else _LEARNER_CAUTION
    chances = temper(
        text, candidates.places, chance(log_odds - caution) * (evidence["name lead"] < _NAME_LEAD)
    )
    idioms = (evidence["meant word of four"] > 0) & (evidence["written word of four"] == 0)
    idioms &= (evidence["split gain"] > _IN_PIECES) & (evidence["lead here in merit"] > 0)
    chances[idioms] = np.maximum(chances[idioms], _IDIOM_CONFIDENCE)
    if native:
        own = chance(particle_rows(evidence) @ learned().particle_weights - caution)
        chances = np.where(particles, np.maximum(own, chances * (chances > _SURE)), chances)
    return np.minimum(chances.round(3), 0.999)
