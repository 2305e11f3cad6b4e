"""A small network that guesses a character from the five on each side: see confusion_tables/cloze.py."""

import functools

import numpy as np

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
        inputs = self.weights["inputs"]
        first = self._layer("first", inputs[around].reshape(len(around), 2 * SIDE * inputs.shape[1]))
        gates, values = np.hsplit(first, 2)
        hidden = np.maximum(gates, 0) * values
        hidden /= np.sqrt(np.square(hidden).mean(axis=1, keepdims=True) + 1e-6)
        return self._layer("last", hidden + np.maximum(self._layer("second", hidden), 0))

    def scores(self, states: np.ndarray, chars: np.ndarray) -> np.ndarray:
        """Each character's log10 probability in its state, plus that state's `total`."""
        tokens = self.tokens(chars)
        logits = np.einsum("ij,ij->i", states, self.weights["outputs"][tokens])
        return (logits + self.weights["biases"][tokens]) / np.log(10)

    def totals(self, states: np.ndarray) -> np.ndarray:
        logits = states @ self.weights["outputs"][:_COMMON].T + self.weights["biases"][:_COMMON]
        highest = logits.max(axis=1)
        return (highest + np.log(np.exp(logits - highest[:, None]).sum(axis=1))) / np.log(10)

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]


@functools.cache
def cloze() -> Cloze:
    return Cloze(stored_arrays("cloze"))
