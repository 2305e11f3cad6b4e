import numpy as np
import pytest

from clsi.feedback.grammar.learners.tagger import linear, sigmoid
from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.infill import EDGE, infill
from clsi.feedback.spelling.guards import working_copy

TEXT = "放学以后，我和同学一起去图书馆看书。天黑了，我们才回家。"


def plain_states(name, tokens):
    """One direction of the LSTM, as the textbooks give it."""
    weights, states = infill().weights, []
    given, recurrent, bias, more = (
        weights[f"lstm.{part}_{name}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    state = cell = np.zeros(recurrent.shape[1])
    for token in tokens:
        admit, keep, news, show = np.split(
            given @ weights["inputs"][token] + recurrent @ state + bias + more, 4
        )
        cell = sigmoid(keep) * cell + sigmoid(admit) * np.tanh(news)
        states.append(state := sigmoid(show) * np.tanh(cell))
    return np.array(states)


def test_the_kernels_compute_the_plain_network():
    network, text = infill(), working_copy([TEXT])
    tokens = [EDGE, *network.tokens(text.chars), EDGE]
    left = linear(network.weights, "left", plain_states("l0", tokens)[:-2])
    right = plain_states("l0_reverse", tokens[::-1])[::-1] @ network.weights["right.weight"].T
    for expected, sums in zip(network.read(text), (left + right[2:], left + right[1:-1]), strict=True):
        gates, values = np.hsplit(sums, 2)
        states = linear(network.weights, "last", np.maximum(gates, 0) * values)
        assert expected.states == pytest.approx(states, abs=0.02)
        assert (10**expected.kinds).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_a_text_is_read_the_same_beside_any_others():
    long = TEXT * 9
    alone, among = Opinion(working_copy([long])), Opinion(working_copy(["好", "", long, "再见。"]))
    assert among.written[1 : 1 + len(long)] == pytest.approx(alone.written, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "place", "width", "meant"),
    [("我们去图馆看书。", 4, 0, "书"), ("我们去去图书馆。", 3, 1, "\0"), ("我们去图书官看书。", 5, 1, "馆")],
)
def test_one_measure_weighs_insertions_deletions_and_substitutions(text, place, width, meant):
    assert Opinion(working_copy([text])).gains(Changes.of(np.array([place]), width, ord(meant))) > 1
