"""The infill network: what belongs between the text before a place and the text after it.

One LSTM reads forwards and one backwards. From any two of their states, a small layer gives the chance of
nothing, of each mark and of each character. So one network weighs substitutions, insertions and deletions
alike. training/slips/infill.py has its twin in torch.
"""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.compiled import inlined, kernel
from clsi.feedback.grammar.learners.tagger import Weights, linear
from clsi.feedback.grammar.learners.weights import load_weights
from clsi.text.characters import PUNCTUATION, code_points, kinds_of
from clsi.text.normalise import Normalised, merged

DATA = Path(__file__).with_name("data")
MARKS = '，。、？！：；…"'  # the first tokens, and the first kinds
EDGE, UNKNOWN = len(MARKS), len(MARKS) + 1  # the next tokens
NOTHING, CHARACTER = len(MARKS), len(MARKS) + 1  # the other kinds

_ROW, _RUN_UP = 128, 10  # characters that an LSTM reads at a stretch, after so many to find its feet
_COMMON = 300  # the characters against which one is weighed: two thirds of all text
_AMONG = 3200  # the commonest characters, which may be put in
_LIKENESS = 5.0  # what the cosine of two characters' looks is worth, in log10
_BLOCK = 512  # places whose sums stay in the cache together
_LN10 = np.float32(np.log(10))


class Expected(NamedTuple):
    """What the network expects at each of some places. Chances are log10."""

    kinds: np.ndarray  # (places, kinds)
    states: np.ndarray  # from which each character's score is read

    def at(self, places: np.ndarray) -> "Expected":
        return Expected(self.kinds[places], self.states[places])


class Infill:
    """`looks` are a unit vector for each token: see training/slips/looks.py."""

    def __init__(self, weights: Weights, alphabet: str, looks: np.ndarray) -> None:
        self.weights, self.alphabet = weights, code_points(alphabet)
        self.outputs, self.biases = weights["outputs"] / _LN10, weights["biases"] / _LN10
        self.looks = looks * np.sqrt(_LIKENESS, dtype=np.float32)
        self._answers = np.column_stack([self.outputs, self.looks, self.biases])[:_AMONG]
        self._tokens = np.full(max(self.alphabet) + 2, UNKNOWN)
        self._tokens[self.alphabet] = np.arange(len(alphabet))

    def tokens(self, chars: np.ndarray) -> np.ndarray:
        return self._tokens.take(chars, mode="clip")

    def read(self, text: Normalised) -> tuple[Expected, Expected]:
        """What is expected in place of each character, and in the gap before it."""
        ends = text.sentence_bounds[1:]
        unmarked = ends[(kinds_of(text.chars[ends - 1]) & PUNCTUATION) == 0]  # titles and the like
        breaks = merged(text.paragraph_bounds, unmarked)
        stream = np.insert(self.tokens(text.chars), breaks, EDGE)
        places = np.delete(np.arange(len(stream)), breaks + np.arange(len(breaks)))
        bounds = merged(text.text_bounds)
        bounds += np.searchsorted(breaks, bounds)  # of the edges between texts
        forward = self._recur("l0", stream, bounds)
        backward = self._recur("l0_reverse", stream[::-1], len(stream) - 1 - bounds[::-1])[::-1]
        kinds, states = (
            np.empty((2, len(places), len(self.weights[f"{name}.bias"])), np.float32)
            for name in ("kinds", "last")
        )
        for start in range(0, len(places), _BLOCK):
            own = places[block := slice(start, start + _BLOCK)]
            left = linear(self.weights, "left", forward[own - 1])
            right = backward[own[0] : own[-1] + 2] @ self.weights["right.weight"].T
            for side, rows in enumerate((own - own[0] + 1, own - own[0])):
                kinds[side, block], states[side, block] = self._expected(left, right, rows)
        return Expected(kinds[0], states[0]), Expected(kinds[1], states[1])

    def scores(self, states: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """Each token's log10 chance among characters, plus its state's `totals`."""
        return np.einsum("ij,ij->i", states, self.outputs[tokens]) + self.biases[tokens]

    def totals(self, states: np.ndarray) -> np.ndarray:
        totals, common = np.empty(len(states), np.float32), slice(UNKNOWN, _COMMON)
        for start in range(0, len(states), _BLOCK):
            logits = states[start : start + _BLOCK] @ self.weights["outputs"][common].T
            logits += self.weights["biases"][common]
            totals[start : start + _BLOCK] = np.exp(np.minimum(logits, 60, out=logits), out=logits).sum(
                axis=1
            )
        return np.log10(totals + 1e-30)

    def likeness(self, written: np.ndarray, meant: np.ndarray) -> np.ndarray:
        """By how much, in log10, their looks make a slip of one character for the other the likelier."""
        return np.einsum("ij,ij->i", self.looks[self.tokens(written)], self.looks[self.tokens(meant)])

    def likeliest(self, states: np.ndarray, written: np.ndarray) -> np.ndarray:
        """The common character that best suits each state, and looks like the `written` one, if any."""
        tokens, best = self.tokens(written), np.empty(len(states), int)
        asked = np.column_stack([states, self.looks[tokens], np.ones(len(states), np.float32)])
        for start in range(0, len(states), _BLOCK):
            own = slice(start, start + _BLOCK)
            scores = asked[own] @ self._answers.T
            scores[np.arange(len(scores)), tokens[own] * (tokens[own] < _AMONG)] = -np.inf
            best[own] = UNKNOWN + 1 + scores[:, UNKNOWN + 1 :].argmax(axis=1)
        return self.alphabet[best]

    def _expected(self, left: np.ndarray, right: np.ndarray, rows: np.ndarray) -> Expected:
        hidden = np.empty((len(left), left.shape[1] // 2), np.float32)
        _join(left, right, rows, hidden)
        logits = linear(self.weights, "kinds", hidden)
        kinds = logits - np.log(np.exp(np.minimum(logits, 60)).sum(axis=1, keepdims=True))
        return Expected(kinds / _LN10, linear(self.weights, "last", hidden))

    def _recur(self, name: str, stream: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """The state after each token. Each text is cut into rows, and all rows are read side by side."""
        given, recurrent, bias, more_bias = (
            self.weights[f"lstm.{part}_{name}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        counts = -(-np.diff(bounds) // _ROW)
        firsts, limits = np.repeat(bounds[:-1], counts), np.repeat(bounds[1:], counts)
        starts = firsts + _ROW * (np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts))
        origins, limits = np.maximum(starts - _RUN_UP, firsts), np.minimum(starts + _ROW, limits)
        longest_first = np.argsort(origins - limits, kind="stable")
        starts, origins, limits = starts[longest_first], origins[longest_first], limits[longest_first]
        present, stream = np.unique(stream, return_inverse=True)
        inputs, recurrent = self.weights["inputs"][present] @ given.T + (bias + more_bias), recurrent.T.copy()
        state, cell = np.zeros((2, len(starts), len(recurrent)), np.float32)
        states = np.zeros((len(stream), len(recurrent)), np.float32)
        for step in range(limits[0] - origins[0]):
            count = np.count_nonzero(origins + step < limits)
            _step(
                state[:count] @ recurrent, inputs, stream, origins[:count] + step, starts, cell, state, states
            )
        return states


@inlined
def _tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction, which vectorises. It is within 0.0001."""
    value = min(max(value, np.float32(-4.97)), np.float32(4.97))
    square = value * value
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + square * np.float32(28))
    )
    return value * above / below


@inlined
def _sigmoid(value: np.float32) -> np.float32:
    return np.float32(0.5) + np.float32(0.5) * _tanh(np.float32(0.5) * value)


@kernel
def _step(
    sums: np.ndarray,
    inputs: np.ndarray,
    stream: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    cell: np.ndarray,
    state: np.ndarray,
    states: np.ndarray,
) -> None:
    """Each row reads the token at its place, and keeps the state unless it is still running up."""
    width = cell.shape[1]
    for row in range(len(places)):
        gates, given, held, shown = sums[row], inputs[stream[places[row]]], cell[row], state[row]
        for unit in range(4 * width):
            gates[unit] += given[unit]
        admit, keep, news, show = gates[:width], gates[width:], gates[2 * width :], gates[3 * width :]
        for unit in range(width):
            held[unit] = _sigmoid(keep[unit]) * held[unit] + _sigmoid(admit[unit]) * _tanh(news[unit])
        for unit in range(width):
            shown[unit] = _sigmoid(show[unit]) * _tanh(held[unit])
        if places[row] >= starts[row]:
            kept = states[places[row]]
            for unit in range(width):
                kept[unit] = shown[unit]


@kernel
def _join(left: np.ndarray, right: np.ndarray, rows: np.ndarray, hidden: np.ndarray) -> None:
    """Half of the sums of the two sides are the gates of the other half."""
    width = hidden.shape[1]
    for row in range(len(rows)):
        before, after, joined = left[row], right[rows[row]], hidden[row]
        values, more = before[width:], after[width:]
        for unit in range(width):
            joined[unit] = max(before[unit] + after[unit], np.float32(0)) * (values[unit] + more[unit])


@functools.cache
def infill() -> Infill:
    networks, alphabet = load_weights(DATA / "infill.npz")
    return Infill(networks["infill"], alphabet, load_weights(DATA / "looks.npz")[0]["looks"]["vectors"])
