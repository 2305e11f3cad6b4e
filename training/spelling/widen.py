"""Write candidates.npz: the checker's own candidates, wider than confusions.tsv, each with its likeness.

python training/spelling/widen.py
"""

from pathlib import Path

import numpy as np
from generate import COMMON, HIGHEST_PRIOR, PRIOR_SLIPS, UNICODE, Channel, Pair, read_pairs
from likeness import Likeness
from sources import DATA, save

from clsi.feedback.spelling.alike import FAR_SOUND, HOMOPHONE, SHAPE, Alike
from clsi.feedback.spelling.taught import read_taught
from clsi.text.characters import code_points

CANDIDATES, RARE_CANDIDATES, FAR_CANDIDATES = 90, 20, 25
TAUGHT_RATE = 0.002  # the least chance of a slip that schools warn of


class WideChannel(Channel):
    def __init__(self, pairs: list[Pair]) -> None:
        self.unihan = Likeness(UNICODE)
        super().__init__(self.unihan, pairs)
        slips = [pair for word in read_taught() for pair in zip(word.written, word.meant, strict=True)]
        self.taught = [self.index[a] * len(self.chars) + self.index[b] for a, b in slips if a != b]
        self.likely = np.union1d(self.likely, self.taught)
        self.readings = [(self.unihan.all_toned(char), set(self.unihan.toned(char))) for char in self.chars]

    def table(self, pairs: list[Pair]) -> Alike:
        cells, slips, uses = self._count(pairs)
        written, meant = np.divmod(cells, len(self.chars))
        kinds, taught = self.alike[written, meant], np.isin(cells, self.taught)
        for n in np.flatnonzero((kinds == 0) & (slips > 1)):  # misheard again and again
            if self.unihan.rhymes_or_alliterates(self.chars[written[n]], self.chars[meant[n]]):
                kinds[n] = FAR_SOUND
        kinds[taught & (kinds == 0)] = SHAPE  # 绵 for 锦: a likeness that the pictures miss
        prior = np.minimum(self.regression.predict(self._features(cells)), HIGHEST_PRIOR)
        prior[taught] = np.maximum(prior[taught], TAUGHT_RATE)
        rates = np.minimum((slips + PRIOR_SLIPS) / (uses + PRIOR_SLIPS / prior), 0.3)
        merits, far = rates * self.share[meant], kinds == FAR_SOUND
        room = np.where(written < COMMON, CANDIDATES, RARE_CANDIDATES)
        kept = (_ranks(written, merits) < room) | ((kinds & 3 > 0) & (written < COMMON))
        kept &= ~far | (_ranks(written, merits * far) < FAR_CANDIDATES * (written < COMMON))
        kept = np.flatnonzero((kept | taught | (slips > 0)) & (kinds > 0))
        for n in kept[kinds[kept] & 1 > 0]:
            if self.readings[meant[n]][0] <= self.readings[written[n]][1]:
                kinds[n] |= HOMOPHONE
        codes, tenths = code_points("".join(self.chars)), np.round(-10 * np.log10(rates[kept]))
        return Alike.of(codes[written[kept]], codes[meant[kept]], tenths.astype(np.uint8), kinds[kept])


def _ranks(written: np.ndarray, merits: np.ndarray) -> np.ndarray:
    """Each entry's rank among those of its written character, which are side by side."""
    ranks = np.empty(len(written), int)
    ranks[np.lexsort((-merits, written))] = np.arange(len(written)) - np.searchsorted(written, written)
    return ranks


def main(data: Path) -> None:
    pairs = read_pairs(data / "spelling" / "sighan-train.csv")
    save(WideChannel(pairs).table(pairs).arrays(), "candidates.npz")


if __name__ == "__main__":
    main(DATA)
