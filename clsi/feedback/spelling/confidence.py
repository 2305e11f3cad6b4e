"""From the evidence to the chance that each candidate is right."""

import functools
import json
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.evidence import Evidence, examine
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.reading import from_reading, suggested, suspicions
from clsi.feedback.spelling.tables import stored_arrays
from clsi.feedback.spelling.trees import Trees, chance, temper
from clsi.feedback.spelling.usage import Usage
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import TABLES
from clsi.wfst.transducer import Wfst

if TYPE_CHECKING:
    from clsi.encoders.characters import Reading


# An idiom that would mend a run of stray characters. The trees have met few rare ones, and doubt them.
_IN_PIECES, _IDIOM_CONFIDENCE = 7.0, 0.75
# Taken from the log odds, since a wrong suggestion costs more than a missing one.
_CAUTION = 0.2
ENCODER_CAUTION = 0.4  # more, so that its trees make no more false suggestions than the first ones
_NAME_LEAD = -0.5  # from which a name is about as good a reading as the mended words


class Learned(NamedTuple):
    usage: Usage
    trees: Trees
    frames: dict[str, float]


@functools.cache
def learned() -> Learned:
    usage, frames = (json.loads((TABLES / f"{name}.json").read_bytes()) for name in ("usage", "frames"))
    return Learned(Usage(usage), Trees(stored_arrays("confidence")), frames)


@functools.cache
def learned_on_encoder() -> tuple[np.ndarray, Trees]:
    stored = stored_arrays("encoder")
    return stored["probe"], Trees(stored)


def weigh(
    wfst: Wfst, alike: Alike, survey: Survey, reading: "Reading | None"
) -> tuple[Candidates, np.ndarray]:
    """The candidates in a learner's text, and the confidence in each."""
    (usage, trees, *_), others = learned(), []
    if reading is not None:
        probe, encoder_trees = learned_on_encoder()
        suspicion = suspicions(reading, probe)
        others.append(suggested(reading, suspicion, alike, survey))
    candidates, evidence = examine(wfst, alike, usage, survey, *others)
    if not len(candidates.places):
        return candidates, np.zeros(0)
    log_odds = trees.log_odds(evidence)
    if reading is not None:
        evidence |= from_reading(reading, suspicion, survey.text, candidates) | {"first odds": log_odds}
        log_odds = encoder_trees.log_odds(evidence) - ENCODER_CAUTION
    return candidates, confidences(survey.text, candidates, evidence, log_odds)


def is_no_name(evidence: Evidence) -> np.ndarray:
    return evidence["name lead"] < _NAME_LEAD


def confidences(
    text: Normalised, candidates: Candidates, evidence: Evidence, log_odds: np.ndarray
) -> np.ndarray:
    chances = temper(text, candidates.places, chance(log_odds - _CAUTION) * is_no_name(evidence))
    idioms = (evidence["meant word of four"] > 0) & (evidence["written word of four"] == 0)
    idioms &= (evidence["split gain"] > _IN_PIECES) & (evidence["lead here in merit"] > 0)
    chances[idioms] = np.maximum(chances[idioms], _IDIOM_CONFIDENCE)
    return np.minimum(chances.round(3), 0.999)
