"""The chance that a second person would disagree with a first mark.

With one rater it goes by the gap from the machine's score. With enough second marks, a logistic
regression learns where raters disagree, and each prompt and each level of the first mark may differ.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from clsi.scales.scale import Scale

_FEWEST = 30  # marks for a prompt to have its own line; agreements and disagreements, to learn from
_RATERS_SHARE = 0.5  # of the variance that the machine leaves, until the raters' own is learned
_LEAST_SPREAD = 0.25  # steps of the scale
_BANDS = 10  # a long scale's levels are joined


class FirstMarks(NamedTuple):
    """First marks beside the machine's unrounded scores."""

    human: np.ndarray
    raw: np.ndarray
    prompts: np.ndarray

    def take(self, rows: np.ndarray) -> "FirstMarks":
        return FirstMarks(*(column[rows] for column in self))


def tolerance(scale: Scale) -> float:
    """Two marks disagree when they are further apart than this: a tenth of the range, in whole steps."""
    return round(int((scale.high - scale.low) / 10 / scale.step + 1e-6) * scale.step, 6)


def disagreements(human: np.ndarray, seconds: Sequence[np.ndarray], scale: Scale) -> np.ndarray:
    """1 where some other rater disagrees with the first, 0 where none does, NaN where there is no other."""
    furthest = np.fmax.reduce([np.full(len(human), np.nan), *(np.abs(other - human) for other in seconds)])
    return np.where(np.isnan(furthest), np.nan, furthest > tolerance(scale) + 1e-6)


def within_budget(risk: np.ndarray, share: float) -> np.ndarray:
    """The riskiest `share` of the marked essays, rounded down. Of two alike, the earlier goes first."""
    chosen = np.zeros(len(risk), bool)
    chosen[np.argsort(-risk, kind="stable")[: int(share * np.sum(~np.isnan(risk)) + 1e-9)]] = True
    return chosen


class _Line(NamedTuple):
    """The mark that people give at each machine score, their spread about it, and the marks in use."""

    level: float
    slope: float
    spread: float
    low: float
    high: float

    @classmethod
    def fit(cls, marks: FirstMarks, scale: Scale) -> Self:
        human, raw, _ = marks
        if len(human) < _FEWEST:
            return cls(0, 1, max((scale.high - scale.low) / 4, scale.step), scale.low, scale.high)
        slope = max(np.cov(human, raw, ddof=0)[0, 1] / max(raw.var(), 1e-9), 0)
        spread = max((human - slope * raw).std(), _LEAST_SPREAD * scale.step)
        return cls(human.mean() - slope * raw.mean(), slope, spread, human.min(), human.max())


@dataclass
class Mismarking:
    scale: Scale
    lines: dict[Any, _Line]  # by prompt
    pooled: _Line
    learned: Any = None  # a logistic regression, where there were second marks to learn from

    @classmethod
    def fit(cls, marks: FirstMarks, scale: Scale, disagreed: np.ndarray) -> Self:
        """The machine's scores must be out of fold. `disagreed` is from `disagreements`."""
        prompts, sizes = np.unique(marks.prompts, return_counts=True)
        lines = {
            p: _Line.fit(marks.take(marks.prompts == p), scale) for p in prompts[sizes >= _FEWEST].tolist()
        }
        self = cls(scale, lines, _Line.fit(marks, scale))
        if min(np.sum(disagreed == 0), np.sum(disagreed == 1)) >= _FEWEST:
            from sklearn.linear_model import LogisticRegression

            twice = ~np.isnan(disagreed)
            features = self._features(marks.take(twice), 1.0)
            self.learned = LogisticRegression(max_iter=1000).fit(features, disagreed[twice])
        return self

    def chances(self, marks: FirstMarks, widening: np.ndarray | float = 1.0) -> np.ndarray:
        """`widening` is how much wider than usual the machine's interval is: its gap then counts for less."""
        from scipy.special import ndtr

        if self.learned is not None and len(marks.human):
            return self.learned.predict_proba(self._features(marks, widening))[:, 1]
        # Untaught, nothing ranks marks better than their gap. A second rater is taken to go part of the way.
        pull = _RATERS_SHARE * np.abs(marks.human - marks.raw) / widening
        return ndtr((pull - tolerance(self.scale) - self.scale.step / 2) / self.pooled.spread)

    def _by_theory(self, marks: FirstMarks, widening: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """The chance if raters scatter normally about the line; and the gap from the line, in spreads."""
        from scipy.special import ndtr

        lines = [self.lines.get(prompt, self.pooled) for prompt in marks.prompts.tolist()]
        level, slope, spread, low, high = np.reshape(lines, (-1, len(_Line._fields))).T
        gaps = (marks.human - level - slope * marks.raw) / spread / widening
        scatter = np.sqrt(1 - (1 - _RATERS_SHARE) ** 2)
        allowed = tolerance(self.scale)
        reach = (allowed + self.scale.step / 2) / spread
        lower = ndtr((_RATERS_SHARE * gaps - reach) / scatter) * (marks.human - allowed > low)
        higher = ndtr((-_RATERS_SHARE * gaps - reach) / scatter) * (marks.human + allowed < high)
        return lower + higher, gaps

    def _features(self, marks: FirstMarks, widening: np.ndarray | float) -> Any:
        """The theory's odds and the gap. Each prompt, level, and level of a prompt may depart from them."""
        from scipy import sparse
        from scipy.special import logit

        chances, gaps = self._by_theory(marks, widening)
        scale, gaps = self.scale, gaps.clip(-4, 4)
        numbers = {prompt: number for number, prompt in enumerate(self.lines, 1)}
        prompt = np.array([numbers.get(name, 0) for name in marks.prompts.tolist()])
        band = max(scale.step, (scale.high - scale.low) / _BANDS)
        level = np.rint((marks.human - scale.low) / band).clip(0, _BANDS).astype(int)
        blocks = [sparse.csr_array(np.column_stack([logit(chances.clip(0.001, 0.999)), np.abs(gaps)]))]
        rows, prompts, levels = np.arange(len(gaps)), len(numbers) + 1, _BANDS + 1
        for cells, count in ((prompt, prompts), (level, levels), (prompt * levels + level, prompts * levels)):
            for values in (np.ones(len(gaps)), gaps):
                blocks.append(sparse.csr_array((values, (rows, cells)), (len(gaps), count)))
        return sparse.hstack(blocks, "csr")
