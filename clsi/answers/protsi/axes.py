"""The directions in which a prompt's token states vary most. ProtSi trains on these, which is much faster."""

from typing import NamedTuple

import numpy as np

AXES = 128
_MOST_TEXTS = 300


class Axes(NamedTuple):
    centre: np.ndarray
    directions: np.ndarray  # (hidden, axes)

    @classmethod
    def fit(cls, texts: list[np.ndarray]) -> "Axes":
        """The principal axes of `texts`' token states, scaled so that they have a mean variance of 1."""
        from scipy.linalg import eigh

        tokens = np.concatenate(texts[:: len(texts) // _MOST_TEXTS + 1], dtype=np.float32)
        centre, hidden = tokens.mean(axis=0), tokens.shape[1]
        tokens -= centre
        variances, directions = eigh(
            tokens.T @ tokens / len(tokens), subset_by_index=(max(hidden - AXES, 0), hidden - 1)
        )
        return cls(centre, directions / np.sqrt(variances.mean().clip(1e-6)))

    def project(self, texts: list[np.ndarray]) -> list[np.ndarray]:
        return [(states - self.centre) @ self.directions for states in texts]

    def unproject(self, weights: np.ndarray, biases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A linear layer over projected states, as the same layer over whole states."""
        whole = weights @ self.directions.T
        return whole, biases - whole @ self.centre
