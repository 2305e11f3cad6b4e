"""Finding wrong characters."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clsi.feedback.results import RawEdit
from clsi.feedback.spelling.alike import shipped_alike
from clsi.feedback.spelling.candidates import Candidates, winners
from clsi.feedback.spelling.cloze import cloze
from clsi.feedback.spelling.confidence import learned, weigh
from clsi.feedback.spelling.explain import explanation, word_at
from clsi.feedback.spelling.frames import FRAMES, framed
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.lexicon import lexicon
from clsi.feedback.spelling.taught import taught_slips
from clsi.feedback.text_batch import TextBatch
from clsi.text.characters import code_points
from clsi.wfst.confusions import Confusions
from clsi.wfst.excerpts import mended_paths
from clsi.wfst.transducer import Wfst

_DESPITE_EXCUSE = 0.75  # the confidence from which the trees may mend what looks like 不能自已


class _Mend(NamedTuple):
    char: int
    confidence: float
    word: str | None = None  # where it is known already


def _overrule(mends: dict[int, _Mend], place: int, mend: _Mend) -> None:
    """A rule's mend replaces the trees', and takes their confidence if they agree and are surer."""
    rival = mends.get(place, mend)
    mends[place] = mend._replace(
        confidence=max(mend.confidence, rival.confidence * (rival.char == mend.char))
    )


class SpellingFinder:
    """A table of `confusions` replaces the shipped candidates. `find` is for learners' texts."""

    def __init__(self, wfst: Wfst, confusions: Confusions | None, min_confidence: float) -> None:
        self.wfst, self.min_confidence = wfst, min_confidence
        self.alike = shipped_alike() if confusions is None else shipped_alike().replaced_by(confusions)
        for read in (lexicon, cloze, learned):
            read()  # once, before any thread wants it

    def find(self, batch: TextBatch) -> list[RawEdit]:
        weighed = weigh(self.wfst, self.alike, batch.surveyed, batch.reading)
        return self.findings(batch.surveyed, *weighed, native=False)

    def findings(
        self, surveyed: Survey, candidates: Candidates, confidences: np.ndarray, native: bool
    ) -> list[RawEdit]:
        """One for each wrong character, in order of place: the winning candidates, and what rules settle."""
        mends = self._winners(surveyed, candidates, confidences)
        self._settle_particles(surveyed, mends)
        for start, word, confidence in taught_slips(self.alike, surveyed, native):
            for place, char in enumerate(code_points(word).tolist(), start):
                if not confidence:
                    if (
                        place in mends
                        and mends[place].char == char
                        and mends[place].confidence < _DESPITE_EXCUSE
                    ):
                        del mends[place]
                elif char == surveyed.text.chars[place]:
                    mends.pop(place, None)
                else:
                    _overrule(mends, place, _Mend(char, confidence, word))
        sure = {
            place: mends[place] for place in sorted(mends) if mends[place].confidence >= self.min_confidence
        }
        return self._explained(surveyed, sure) if sure else []

    def _winners(self, surveyed: Survey, candidates: Candidates, confidences: np.ndarray) -> dict[int, _Mend]:
        mends = {}
        for index in winners(surveyed.text, candidates, confidences, self.min_confidence):
            chars = [char for char in (candidates.meant[index], candidates.seconds[index]) if char]
            for place, char in enumerate(chars, int(candidates.places[index])):
                mends[place] = _Mend(int(char), float(confidences[index]))
        return mends

    def _settle_particles(self, surveyed: Survey, mends: dict[int, _Mend]) -> None:
        """Where grammar calls for a particle, keep it if it is written, and suggest it for 的."""
        listed = self.alike.confusions.candidates("的")
        for place, name in framed(surveyed.text, surveyed.paths):
            written, meant = chr(surveyed.text.chars[place]), FRAMES[name].particle
            if written == meant:
                mends.pop(place, None)
            elif written == "的" and meant in listed and surveyed.free[place]:
                _overrule(mends, place, _Mend(ord(meant), learned().frames[name]))

    def _explained(self, surveyed: Survey, mends: dict[int, _Mend]) -> list[RawEdit]:
        written, places = surveyed.text.chars, list(mends)
        mended = replace(surveyed.text, chars=written.copy())
        mended.chars[places] = [mend.char for mend in mends.values()]
        paths = mended_paths(self.wfst, surveyed.paths, mended)
        _, kinds = self.alike.look_up(written[places], mended.chars[places])
        findings = []
        for (place, mend), kind in zip(mends.items(), kinds.tolist(), strict=True):
            word, before = word_at(mended, paths, place)
            key, parameters = explanation(
                chr(written[place]), chr(mend.char), kind, mend.word or word, before
            )
            findings.append(
                RawEdit(place, place + 1, chr(mend.char), "character", mend.confidence, key, parameters)
            )
        return findings
