"""A small network that guesses a character from the five on each side: see training/spelling/cloze.py."""

import functools
import threading

import numpy as np

from clsi.compiled import kernel
from clsi.feedback.spelling.tables import stored_arrays
from clsi.text.normalise import Normalised

SIDE = 5
UNKNOWN, EDGE = range(2)  # the first tokens
_COMMON = 1000  # the characters against which one is weighed: nine tenths of all text
_LAST_CODE = 0xFFFF


class Cloze:
    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.weights = {name: array * stored.get(f"{name}.scale", 1) for name, array in stored.items()}
        self._tokens = np.full(_LAST_CODE + 1, UNKNOWN)
        self._tokens[np.minimum(stored["alphabet"], _LAST_CODE)] = np.arange(len(stored["alphabet"]))
        # What each token adds to the first layer from each position, worked out when it is first met.
        self._parts = np.empty((len(stored["alphabet"]), 2 * SIDE, len(stored["first.bias"])), np.float32)
        self._rows, self._filling = np.full(len(self._parts), -1), threading.Lock()
        self._first = np.vstack(np.hsplit(self.weights["first.weight"], 2 * SIDE)).T

    def tokens(self, chars: np.ndarray) -> np.ndarray:
        return self._tokens[np.minimum(chars, _LAST_CODE)]

    def around(self, text: Normalised, places: np.ndarray) -> np.ndarray:
        """The tokens on both sides of each place, as far as its paragraph goes."""
        others = places[:, None] + np.delete(np.arange(-SIDE, SIDE + 1), SIDE)
        bounds = text.paragraph_bounds
        paragraphs = np.searchsorted(bounds, places, side="right")[:, None]
        inside = (others >= bounds[paragraphs - 1]) & (others < bounds[paragraphs])
        return np.where(inside, self.tokens(text.chars.take(others, mode="clip")), EDGE)

    def states(self, around: np.ndarray) -> np.ndarray:
        bias = self.weights["first.bias"]
        hidden = np.empty((len(around), len(bias) // 2), np.float32)
        _gated_sums(self._parts, bias, self._rows_of(around), np.empty_like(bias), hidden)
        hidden /= np.sqrt(np.einsum("ij,ij->i", hidden, hidden) / hidden.shape[1] + 1e-6)[:, None]
        second = self._layer("second", hidden)
        hidden += np.maximum(second, 0, out=second)
        return self._layer("last", hidden)

    def scores(self, states: np.ndarray, chars: np.ndarray) -> np.ndarray:
        """Each character's log10 probability in its state, plus that state's `total`."""
        tokens = self.tokens(chars)
        logits = np.einsum("ij,ij->i", states, self.weights["outputs"][tokens])
        return (logits + self.weights["biases"][tokens]) / np.log(10)

    def totals(self, states: np.ndarray) -> np.ndarray:
        logits = states @ self.weights["outputs"][:_COMMON].T
        logits += self.weights["biases"][:_COMMON]
        highest = logits.max(axis=1)
        logits -= highest[:, None]
        return (highest + np.log(np.exp(logits, out=logits).sum(axis=1))) / np.log(10)

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ self.weights[f"{name}.weight"].T
        outputs += self.weights[f"{name}.bias"]
        return outputs

    def _rows_of(self, tokens: np.ndarray) -> np.ndarray:
        """Among the parts. New tokens take the next rows, so a short run touches little memory."""
        with self._filling:
            new, used = np.unique(tokens[self._rows[tokens] < 0]), self._rows.max() + 1
            vacant = self._parts.reshape(len(self._parts), -1)[used : used + len(new)]
            np.matmul(self.weights["inputs"][new], self._first, out=vacant)
            self._rows[new] = np.arange(used, used + len(new))
        return self._rows.take(tokens)


@kernel
def _gated_sums(
    parts: np.ndarray, bias: np.ndarray, around: np.ndarray, sums: np.ndarray, hidden: np.ndarray
) -> None:
    """The first layer: half of its sums are the gates of the other half."""
    for row in range(len(around)):
        for unit in range(len(bias)):
            sums[unit] = bias[unit]
        for position in range(SIDE):
            before, after = (
                parts[around[row, position], position],
                parts[around[row, SIDE + position], SIDE + position],
            )
            for unit in range(len(bias)):
                sums[unit] += before[unit] + after[unit]
        values = sums[hidden.shape[1] :]
        for unit in range(hidden.shape[1]):
            hidden[row, unit] = max(sums[unit], np.float32(0)) * values[unit]


@functools.cache
def cloze() -> Cloze:
    return Cloze(stored_arrays("cloze"))
