"""Segmenting and context extraction in one pass: Genuine and Modified CLSI."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clsi.storage.records import stored
from clsi.text.normalise import Normalised, bounds_of
from clsi.threads import in_threads
from clsi.wfst.confusions import Confusions
from clsi.wfst.search import ENDING, HYPOTHESIS, LANES, STEP, SUFFIX, Search, decode_sentences
from clsi.wfst.transducer import Wfst

DEFAULT_BEAM = 8
_CHUNK = 20_000  # characters handed to a thread at a time
_WAITING_SUFFIXES = 4096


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
    screen: None = None

    @property
    def margin(self) -> float:
        """How far (log10) behind the best a hypothesis may fall. It widens with the beam."""
        return self.slack * self.beam

    def decode(self, text: Normalised, jobs: int | None = 1) -> Paths:
        bounds, corrected = text.sentence_bounds, text.chars.copy()
        cuts = np.union1d(np.searchsorted(bounds, np.arange(0, bounds[-1], _CHUNK)), [0, len(bounds) - 1])
        chunks = [bounds[first : last + 1] for first, last in pairwise(cuts)] or [bounds]
        parts = in_threads(
            lambda chunk: self._decode(text.chars, chunk, corrected), chunks, jobs if len(chunks) > 1 else 1
        )
        steps, endings = (
            np.concatenate([part.view(np.uint8) for part in column]).view(
                dtype
            )  # bytes copy faster than fields
            for column, dtype in zip(zip(*parts, strict=True), (STEP, ENDING), strict=True)
        )
        return Paths(steps, bounds_of(endings["steps"]), endings["score"], endings["backoff"], corrected)

    def _decode(self, chars: np.ndarray, bounds: np.ndarray, corrected: np.ndarray) -> tuple[np.ndarray, ...]:
        table = self.confusions or _NO_CONFUSIONS
        for array in (table.bounds, table.meant, table.costs):
            array.flags.writeable = False  # as when mapped from a file, so that one kernel serves both
        longest = int(np.diff(bounds).max(initial=0))
        search = Search(
            self.beam,
            self.margin,
            self.head_start * self.margin,
            self.substitutions if self.confusions else 0,
            self.caution,
            table.bounds,
            table.meant,
            table.costs,
            np.empty(LANES * (longest * self.beam + 1), HYPOTHESIS),
            np.empty(LANES * (longest + 2), np.int64),
            np.empty(_WAITING_SUFFIXES, SUFFIX),
        )
        steps, endings = np.empty(bounds[-1] - bounds[0], STEP), np.empty(len(bounds) - 1, ENDING)
        count = decode_sentences(self.wfst.graph, search, chars, bounds, steps, endings, corrected)
        return steps[:count], endings


_NO_CONFUSIONS = Confusions.of([])
