"""The characters that sound or look like each one, and in what way."""

import functools
from dataclasses import dataclass

import numpy as np

from clsi.feedback.spelling.tables import stored_arrays
from clsi.wfst.confusions import Confusions, shipped_candidates

# Kinds of likeness, as bits. A homophone is one in every reading that the meant character has.
SAME_TONE, SAME_SOUND, OTHER_READING, NEAR_SOUND, FAR_SOUND, COMPONENT, SHAPE, HOMOPHONE = (
    1 << n for n in range(8)
)
SOUND = SAME_TONE | SAME_SOUND | OTHER_READING | NEAR_SOUND | FAR_SOUND
LOOK = COMPONENT | SHAPE


def _keys(written: np.ndarray, meant: np.ndarray) -> np.ndarray:
    return written.astype(np.int64) << 21 | meant


@dataclass(frozen=True)
class Alike:
    """Pairs of a written character and a meant one, in ascending order."""

    keys: np.ndarray
    costs: np.ndarray  # -log10 P(written | meant)
    kinds: np.ndarray

    @classmethod
    def of(cls, written: np.ndarray, meant: np.ndarray, tenths: np.ndarray, kinds: np.ndarray) -> "Alike":
        keys = _keys(written, meant)
        order = np.argsort(keys, kind="stable")
        return cls(keys[order], (tenths[order] / 10).astype(np.float32), kinds[order])

    def arrays(self) -> dict[str, np.ndarray]:
        """The arguments of `of`, to be stored."""
        written, meant = (half.astype(np.uint32) for half in np.divmod(self.keys, 1 << 21))
        tenths = np.round(10 * self.costs).astype(np.uint8)
        return {"written": written, "meant": meant, "tenths": tenths, "kinds": self.kinds}

    def look_up(self, written: np.ndarray, meant: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's cost and kinds: infinity and 0 where it is not listed."""
        keys = _keys(written, meant)
        found = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        listed = self.keys[found] == keys
        return np.where(listed, self.costs[found], np.inf), self.kinds[found] * listed

    def replaced_by(self, table: Confusions) -> "Alike":
        """The pairs and costs of a user's table, with the kinds that are known of them."""
        written = np.repeat(np.arange(len(table.bounds) - 1), np.diff(table.bounds))
        return Alike.of(written, table.meant, 10 * table.costs, self.look_up(written, table.meant)[1])

    @functools.cached_property
    def confusions(self) -> Confusions:
        written, meant = np.divmod(self.keys, 1 << 21)
        order = np.argsort(written * 100.0 + np.minimum(self.costs, 99), kind="stable")
        bounds = np.searchsorted(written, np.arange(written.max(initial=0) + 2))
        return Confusions(bounds.astype(np.int32), meant[order].astype(np.uint32), self.costs[order])


@functools.cache
def shipped_alike() -> Alike:
    return Alike.of(**stored_arrays("candidates"))


def users_own(table: Confusions | None) -> Confusions | None:
    """A model's table, unless it is the scorer's shipped one, which the checker's candidates supersede."""
    return None if table is None or np.array_equal(table.meant, shipped_candidates()) else table
