"""How suggestions compare with the marks that a teacher then gave."""

from collections.abc import Sequence
from typing import NamedTuple

from clsi.scales.results import Estimate
from clsi.scales.scale import Scale

_FEWEST_TO_JUDGE = 5


class TrackRecord(NamedTuple):
    essays: int
    gap: float  # the mean distance from her mark
    plain_gap: float  # the same for always giving the average
    close: int  # essays within the scale's `bias` of her mark

    @property
    def is_good(self) -> bool:
        """A short record is neither good nor poor."""
        return self.essays >= _FEWEST_TO_JUDGE and not self.is_poor

    @property
    def is_poor(self) -> bool:
        return self.essays >= _FEWEST_TO_JUDGE and round(self.gap, 1) >= round(self.plain_gap, 1)


def track_record(forecasts: Sequence[Sequence[float]], scale: Scale) -> TrackRecord | None:
    """Each forecast is her mark, the suggestion made before it, and the average of her marks at that time."""
    if not forecasts:
        return None
    gaps = [abs(mark - suggested) for mark, suggested, _ in forecasts]
    plain = sum(abs(mark - average) for mark, _, average in forecasts)
    close = sum(gap <= scale.bias + 1e-9 for gap in gaps)
    return TrackRecord(len(gaps), sum(gaps) / len(gaps), plain / len(gaps), close)


def is_far_apart(mark: float, estimate: Estimate, scale: Scale) -> bool:
    """Beyond agreement and outside the interval. That is wide after few marks, so twice as far will do."""
    gap = abs(mark - estimate.score) - 1e-9
    return gap > 2 * scale.bias or (gap > scale.bias and not estimate.low <= mark <= estimate.high)
