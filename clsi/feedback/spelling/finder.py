"""Finding wrong characters."""

import functools
import json

import numpy as np

from clsi.feedback.results import Finding
from clsi.feedback.spelling.candidates import winners
from clsi.feedback.spelling.evidence import examine
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.lexicon import lexicon
from clsi.feedback.spelling.particles import FRAMES, framed
from clsi.feedback.spelling.trees import Trees, temper
from clsi.feedback.spelling.usage import Usage
from clsi.wfst.confusions import TABLES, Confusions, read_confusions
from clsi.wfst.transducer import Wfst


@functools.cache
def _learned() -> tuple[Usage, Trees, dict[str, float]]:
    names = "usage", "confidence", "frames"
    usage, trees, frames = (json.loads((TABLES / f"{name}.json").read_bytes()) for name in names)
    return Usage(usage), Trees(trees), frames


class SpellingFinder:
    def __init__(self, wfst: Wfst, confusions: Confusions | None, min_confidence: float) -> None:
        self.wfst, self.confusions, self.min_confidence = (
            wfst,
            confusions or read_confusions(),
            min_confidence,
        )
        self.usage, self.trees, self.frames = _learned()
        lexicon()  # read once, before any thread wants it

    def find(self, surveyed: Survey) -> list[Finding]:
        """A finding for each wrong character, in order of place."""
        text = surveyed.text
        chars, by_place = text.chars.copy(), np.zeros(len(text.chars))
        candidates, evidence = examine(self.wfst, self.confusions, self.usage, surveyed)
        if len(candidates.places):
            confidences = temper(text, candidates.places, self.trees.probabilities(evidence))
            confidences = np.clip(confidences.round(3), 0.001, 0.999)
            accepted = winners(text, candidates, confidences, self.min_confidence)
            chosen = candidates.where(accepted)
            chosen.write(chars, chosen.places)
            by_place[chosen.places] = by_place[chosen.places + chosen.widths - 1] = confidences[accepted]
        self._settle_particles(surveyed, chars, by_place)
        return [
            Finding(
                place, place + 1, chr(chars[place]), "character", float(by_place[place]), "spelling.wrong"
            )
            for place in np.flatnonzero(chars != text.chars).tolist()
        ]

    def _settle_particles(self, surveyed: Survey, chars: np.ndarray, confidences: np.ndarray) -> None:
        """Where grammar calls for a particle, keep it if it is written, and suggest it for 的."""
        listed = self.confusions.candidates("的")
        for place, name in framed(surveyed.text, surveyed.paths):
            written, meant = chr(surveyed.text.chars[place]), FRAMES[name].particle
            if written == meant:
                chars[place] = ord(written)
            elif written == "的" and meant in listed and surveyed.free[place]:
                confidence = max(self.frames[name], confidences[place] if chars[place] == ord(meant) else 0)
                chars[place] = ord(meant if confidence >= self.min_confidence else written)
                confidences[place] = confidence
