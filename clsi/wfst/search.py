"""The search of a few hundred sentences: its working space, and the paths found so far."""

import numpy as np

from clsi.compiled import kernel
from clsi.wfst.beam import (
    CELL,
    ENDING,
    HYPOTHESIS,
    LANES,
    STEP,
    SUFFIX,
    Beam,
    Substitutions,
    search_sentences,
)
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

_WAITING_SUFFIXES = 4096


class Search:
    """A sentence's steps end where its characters do, so a second search of it can replace the first."""

    def __init__(self, wfst: Wfst, chars: np.ndarray, bounds: np.ndarray, width: int, margin: float) -> None:
        self.wfst, self.chars, self.bounds = wfst, chars.astype(np.int64), bounds
        self.steps, self.states = np.empty(len(chars), STEP), np.empty(len(chars), np.int64)
        self.endings = np.empty(len(bounds) - 1, ENDING)
        self._lattice, self._lengths = wfst.trie.lattice(chars, bounds), np.diff(bounds)
        room = int(np.sort(self._lengths)[-LANES:].sum()) * width + 1
        self._beam = Beam(width, margin, np.empty(room, HYPOTHESIS), np.empty(len(chars) + len(bounds), CELL))

    def as_written(self) -> None:
        self._run(np.arange(len(self.endings)), None)

    def substituting(
        self, table: Confusions, doubted: np.ndarray, most: int, caution: float, head_start: float
    ) -> None:
        """Search the sentences that have a `doubted` character, with substitutions for those."""
        suffixes = np.empty(_WAITING_SUFFIXES, SUFFIX)
        rules = Substitutions(*table.arrays, self.chars, doubted, most, float(caution), head_start, suffixes)
        self._run(np.flatnonzero(np.logical_or.reduceat(doubted, self.bounds[:-1])), rules)

    def _run(self, sentences: np.ndarray, rules: Substitutions | None) -> None:
        sentences = sentences[np.argsort(-self._lengths[sentences])]
        found = self.steps, self.states, self.endings
        search_sentences(self.wfst.graph, self._beam, self._lattice, rules, self.bounds, sentences, *found)

    def paths(self, offset: int) -> tuple[np.ndarray, np.ndarray]:
        """The last call: the steps end to end, as if the characters began at `offset`, and the endings."""
        return self.steps[: _close_up(self.steps, self.bounds, self.endings, offset)], self.endings


@kernel
def _close_up(steps: np.ndarray, bounds: np.ndarray, endings: np.ndarray, offset: int) -> int:
    count = 0
    for sentence in range(len(endings)):
        for step in range(bounds[sentence + 1] - endings[sentence].steps, bounds[sentence + 1]):
            steps[count] = steps[step]
            steps[count].start += offset
            steps[count].end += offset
            count += 1
    return count


@kernel
def spell(steps: np.ndarray, spellings: np.ndarray, bounds: np.ndarray, chars: np.ndarray) -> None:
    """Write each step's word over its place in `chars`."""
    for step in steps:
        for letter in range(bounds[step.word + 1] - bounds[step.word]):
            chars[step.start + letter] = spellings[bounds[step.word] + letter]
