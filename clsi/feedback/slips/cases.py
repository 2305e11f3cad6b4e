"""Every change that is worth a look, with the evidence on it. Training and checking both start here."""

from typing import NamedTuple

import numpy as np

from clsi.encoders.characters import Reading
from clsi.feedback.slips import marks, words
from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.characters import LikeCharacters
from clsi.feedback.slips.echoes import Echoes
from clsi.feedback.slips.masking import Guesses
from clsi.feedback.spelling.confidence import learned_on_encoder
from clsi.feedback.spelling.evidence import Evidence
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.reading import from_reading, suggested, suspicions

# "places" has the changes of "words" again, to be judged by whether anything at all is amiss there.
FAMILIES = ("characters", "words", "marks", "places")
_NO_CANDIDATE = -9.0


class Cases(NamedTuple):
    changes: Changes
    evidence: Evidence  # empty where there are no changes


def gather(like: LikeCharacters, survey: Survey, reading: Reading | None = None) -> dict[str, Cases]:
    """By family."""
    opinion, like_ones = Opinion(survey.text), []
    others, pauses = words.proposals(survey, opinion), marks.proposals(survey, opinion)
    if reading:
        probe, trees = learned_on_encoder()
        suspicion = suspicions(reading, probe)
        guesses = Guesses(reading, suspicion, survey, opinion, pauses)
        like_ones = [suggested(reading, suspicion, like.alike, survey), guesses.like_characters(like.alike)]
        others = Changes.merged(others, guesses.other_characters())
    candidates, evidence = like.examine(survey, opinion, *like_ones)
    families = [
        Cases(Changes.of_candidates(candidates), evidence),
        Cases(*words.examine(like.wfst, like.alike, survey, opinion, others)),
        Cases(*marks.examine(survey, opinion, pauses)),
    ]
    echoes = Echoes(survey.text)
    for changes, own in families[:2]:
        if own:
            own |= echoes.evidence(changes)
    if reading:
        if evidence:
            evidence |= from_reading(reading, suspicion, survey.text, candidates)
            evidence["encoder odds"] = trees.log_odds(evidence | {"first odds": evidence["spelling odds"]})
        for changes, own in families:
            if own:
                own |= guesses.evidence(changes)
        for changes, own in families[1:]:
            if own:
                own |= _in_sight(reading, survey, changes)
    if families[1].evidence:
        families[1].evidence.update(_beside(families[0], families[1].changes, len(survey.free)))
    return dict(zip(FAMILIES, [*families, families[1]], strict=True))


def _beside(characters: Cases, changes: Changes, length: int) -> Evidence:
    """The best odds of a like character at each change, and on each side of it."""
    odds = np.full(length + 2, _NO_CANDIDATE)
    if characters.evidence:
        np.maximum.at(odds, characters.changes.places + 1, characters.evidence["joint odds"])
    return {f"{side} odds": odds[changes.places + n] for n, side in enumerate(("left", "own", "right"))}


def _in_sight(reading: Reading, survey: Survey, changes: Changes) -> Evidence:
    """How far the encoder, with nothing hidden, doubts the characters at each change and before it."""
    places, shared = np.unique(np.maximum([changes.places - 1, changes.places], 0), return_inverse=True)
    doubts = reading.doubts(places, survey.text.chars[places])[shared]
    return {"left doubt": doubts[0], "doubt": doubts[1]}
