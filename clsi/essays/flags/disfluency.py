"""Essays whose words are out of order."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.scales.results import Note, flag
from clsi.storage.records import stored


@stored("disfluency")
@dataclass
class Disfluency(Flag):
    # The upper quartile of the training essays, so that even many shuffled ones do not lower the bar.
    order_gain: float
    # Shares of that. Literary prose, whose pairs of words an LM has seldom seen, lies near one half.
    fluent: float = 0.4  # below this, an essay starts to lose marks
    disfluent: float = 0.4  # below this it is flagged
    nonsense: float = 0.2  # at this it has the lowest score
    fewest_pairs: int = 10
    least_gain: float = 0.1  # an LM whose essays gain less cannot tell order from disorder

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        return cls(float(np.percentile(essays.order_gains, 75)))

    @property
    def judges_order(self) -> bool:
        return self.order_gain >= self.least_gain

    def fluency(self, essays: Analysis) -> np.ndarray:
        """Each essay's order gain as a share of a good training essay's; 1 where that cannot be told."""
        told = (essays.order_pairs >= self.fewest_pairs) & self.judges_order
        return np.where(told, essays.order_gains / max(self.order_gain, self.least_gain), 1)

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        return {
            row: flag("disfluent") for row in np.flatnonzero(self.fluency(essays) < self.disfluent).tolist()
        }

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        return {"disfluent": np.interp(self.fluency(essays), [self.nonsense, self.fluent], [0, 1])}
