"""的, 地 and 得."""

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.cloze import cloze
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import code_points

PARTICLES = "的地得"
_SLIPS = [3 * written + meant for written in (1, 2, 3) for meant in (1, 2, 3) if written != meant]
_LARGE_LM = 6.7  # log10 of a count of n-grams, between the starter LM's and the full one's
_DOUBTFUL = -0.7  # the least log10 odds of another particle, by the cloze network, that are looked into


def doubtful_particles(alike: Alike, survey: Survey) -> Candidates:
    """A language model of words sees too little of a sentence to doubt these."""
    text, network, particles = survey.text, cloze(), code_points(PARTICLES)
    places = np.flatnonzero(np.isin(text.chars, particles) & survey.free)
    states = network.states(network.around(text, places))
    scores = np.array([network.scores(states, np.full(len(places), particle)) for particle in particles])
    written = scores.T[text.chars[places, None] == particles]
    meant, doubted = np.nonzero(scores > written + _DOUBTFUL)
    return Candidates.single(alike, text, places[doubted], particles[meant])


def between_particles(evidence: dict[str, np.ndarray]) -> np.ndarray:
    """Which candidates put one particle for another."""
    return (evidence["written particle"] > 0) & (evidence["meant particle"] > 0) & (evidence["width"] == 1)


def particle_rows(evidence: dict[str, np.ndarray]) -> np.ndarray:
    """The terms of a native writer's log odds: which slip it is, and three gains, for each size of LM."""
    slips = 3 * evidence["written particle"] + evidence["meant particle"]
    gains = [evidence["cloze gain"], np.clip(evidence["gain"], -2, 2), np.clip(evidence["split gain"], -3, 3)]
    terms, large = np.column_stack([slips[:, None] == _SLIPS, *gains]), evidence["lm size"] > _LARGE_LM
    return np.hstack([terms * large[:, None], terms * ~large[:, None]])
