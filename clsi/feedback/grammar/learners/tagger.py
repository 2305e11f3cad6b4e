"""The tagger: a bidirectional LSTM that says of each character what is wrong there, and what would mend it.

training/learners/network.py has its twin in torch, under the same names.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# The columns of `Tags.chances`. A character is one of the first five; words may be missing before any.
RIGHT, REDUNDANT, WRONG, EARLY, LATE, MISSING = range(6)

Weights = Mapping[str, np.ndarray]


class Tags(NamedTuple):
    chances: np.ndarray  # (characters, labels)
    hidden: np.ndarray  # (characters, width): what the fixes are read from
    weights: Weights

    def fixes(self, kind: str, places: np.ndarray) -> np.ndarray:
        """The chance of each fix, if one is `inserted` before each place or is `substituted` at it."""
        return softmax(linear(self.weights, kind, self.hidden[places]))


@dataclass(frozen=True)
class Tagger:
    weights: Weights

    def tag(self, inputs: np.ndarray, passages: np.ndarray, states: np.ndarray | None = None) -> Tags:
        """`inputs` are the vocabulary's, `passages` are bounds, and `states` are the encoder's."""
        weights = self.weights
        characters, words, shapes = inputs.T
        rows = np.hstack([weights["characters.weight"][characters], weights["words.weight"][words]])
        rows += weights["shapes.weight"][shapes]
        projected = rows[:, :0] if states is None else self._project(states)
        rows = np.hstack([rows, projected])
        forward, backward, counts = _schedule(passages)
        for layer in range(2):
            rows = np.hstack(
                [
                    self._recur(f"l{layer}", rows, forward, counts),
                    self._recur(f"l{layer}_reverse", rows, backward, counts),
                ]
            )
        before = np.roll(rows[:, : rows.shape[1] // 2], 1, axis=0)
        before[passages[:-1]] = 0
        hidden = np.maximum(linear(weights, "hidden", np.hstack([rows, before, projected])), 0)
        logits = linear(weights, "labels", hidden)
        return Tags(np.hstack([softmax(logits[:, :MISSING]), sigmoid(logits[:, MISSING:])]), hidden, weights)

    def _project(self, states: np.ndarray) -> np.ndarray:
        parts = np.array_split(states.reshape(len(states), -1), len(states) // 4096 + 1)
        return np.vstack([linear(self.weights, "projection", part.astype(np.float32)) for part in parts])

    def _recur(self, name: str, rows: np.ndarray, order: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """One direction of one layer, through all the passages side by side."""
        given, recurrent, bias, more_bias = (
            self.weights[f"lstm.{part}_{name}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        ordered, bias, width = rows[order], bias + more_bias, recurrent.shape[1]
        state, cell = np.zeros((2, counts[0], width), np.float32)
        outputs, done = np.empty((len(rows), width), np.float32), 0
        for count in counts.tolist():
            gates = ordered[done : done + count] @ given.T + state[:count] @ recurrent.T + bias
            admit, keep, news, show = (gates[:, n * width : (n + 1) * width] for n in range(4))
            cell = sigmoid(keep) * cell[:count] + sigmoid(admit) * np.tanh(news)
            state = outputs[order[done : done + count]] = sigmoid(show) * np.tanh(cell)
            done += count
        return outputs


def _schedule(passages: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places in the order of reading, forwards and backwards, and how many are read at each step."""
    lengths = np.diff(passages)
    longest_first = np.argsort(-lengths, kind="stable")
    steps, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[longest_first])
    chosen = longest_first[ranks]
    return passages[chosen] + steps, passages[chosen + 1] - 1 - steps, np.bincount(steps)


def linear(weights: Weights, name: str, rows: np.ndarray) -> np.ndarray:
    return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
