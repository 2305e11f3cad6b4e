"""Segmenting and context extraction in one pass: Genuine and Modified CLSI."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from clsi.storage.records import stored
from clsi.text.normalise import Normalised, bounds_of
from clsi.threads import in_threads
from clsi.wfst.beam import ENDING, STEP
from clsi.wfst.confusions import Confusions
from clsi.wfst.screen import Screen
from clsi.wfst.search import Search, spell
from clsi.wfst.transducer import Wfst

DEFAULT_BEAM = 8
_CHUNK = 50_000  # characters handed to a thread at a time


@dataclass(frozen=True)
class Paths:
    """The best path through each sentence of a `Normalised`, end to end.

    A step has a `word`, its `start` and `end` in `Normalised.chars`, its forward arc's `weight`, the
    `backoff` weights paid just before it, and the `order` of the n-gram that was found.
    """

    steps: np.ndarray
    sentence_bounds: np.ndarray  # in steps
    scores: np.ndarray  # of each sentence: its log10 probability, less the costs of substitutions
    closing_backoffs: np.ndarray  # of each sentence: paid before </s>
    corrected: np.ndarray  # `Normalised.chars` with the substitutions made

    def punished(self, rule: int) -> np.ndarray:
        """Each word's log10 probability. A backoff falls on the word before (1), after (2) or neither."""
        weights, backoffs = self.steps["weight"], self.steps["backoff"]
        if rule == 1:
            following = np.roll(backoffs, -1)
            following[self.sentence_bounds[1:] - 1] = self.closing_backoffs
            return weights + following
        return weights + backoffs if rule == 2 else weights.copy()


@stored("decoder")
@dataclass(frozen=True)
class Decoder:
    """Genuine mode, or Modified mode where there is a table of `confusions`."""

    wfst: Wfst
    confusions: Confusions | None = None
    beam: int = DEFAULT_BEAM
    substitutions: int = 1  # the most in one word
    # Added to the cost of every substitution. Costs are learned from sentences that were chosen for having a
    # mistake, and a trigram model is too sure of itself: taken as they are, they rewrite much that is right.
    caution: float = 2.0
    slack: float = 0.5  # of the margin, for each hypothesis in the beam
    head_start: float = 0.4  # of the margin: it saves most of the work, and loses almost no best path
    screen: Screen | None = field(default_factory=Screen)  # with none, every character is doubted

    @property
    def margin(self) -> float:
        """How far (log10) behind the best a hypothesis may fall. It widens with the beam."""
        return self.slack * self.beam

    def decode(self, text: Normalised, jobs: int | None = 1) -> Paths:
        self.wfst.warm_up(len(text.chars))
        bounds, corrected = text.sentence_bounds, text.chars.copy()
        cuts = np.union1d(np.searchsorted(bounds, np.arange(0, bounds[-1], _CHUNK)), [0, len(bounds) - 1])
        chunks = [bounds[first : last + 1] for first, last in pairwise(cuts)] or [bounds]
        parts = in_threads(
            lambda chunk: self._decode(text.chars, chunk, corrected), chunks, jobs if len(chunks) > 1 else 1
        )
        steps, endings = (  # bytes copy faster than fields
            np.concatenate([part.view(np.uint8) for part in column]).view(dtype)
            for column, dtype in zip(zip(*parts, strict=True), (STEP, ENDING), strict=True)
        )
        return Paths(steps, bounds_of(endings["steps"]), endings["score"], endings["backoff"], corrected)

    def _decode(self, chars: np.ndarray, bounds: np.ndarray, corrected: np.ndarray) -> tuple[np.ndarray, ...]:
        span = slice(bounds[0], bounds[-1])
        search = Search(self.wfst, chars[span], bounds - bounds[0], self.beam, self.margin)
        table, screen = self.confusions, self.screen
        if not (table and self.substitutions):
            search.as_written()
            return search.paths(span.start)
        if screen and self.substitutions == 1 and self.beam <= screen.widest_beam:
            search.as_written()
            doubted = screen.doubted(search, table, self.caution)
        else:
            doubted = np.ones(len(search.chars), bool)
        search.substituting(table, doubted, self.substitutions, self.caution, self.head_start * self.margin)
        steps, endings = search.paths(span.start)
        spell(steps, self.wfst.graph.spellings, self.wfst.graph.spelling_bounds, corrected)
        return steps, endings
