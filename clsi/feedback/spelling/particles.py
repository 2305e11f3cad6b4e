"""的, 地 and 得."""

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.cloze import cloze
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import code_points

PARTICLES = "的地得"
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
