"""Each compiled or indexed step, beside the plain code that says what it must compute."""

import re
from dataclasses import replace

import numpy as np
import pytest

from clsi.feedback.grammar.natives.cues import Cues
from clsi.feedback.grammar.natives.patterns import rules
from clsi.feedback.spelling.alike import shipped_alike
from clsi.feedback.spelling.cloze import SIDE, cloze
from clsi.feedback.spelling.confidence import learned
from clsi.feedback.spelling.grams import Grams, keys_of_strings
from clsi.feedback.spelling.guards import working_copy
from clsi.feedback.spelling.trees import LEAF
from clsi.feedback.spelling.trials import LONGEST_TAIL, Stakes, list_trials
from clsi.text.characters import as_text, code_points
from clsi.text.normalise import split
from clsi.wfst.decoder import Decoder
from clsi.wfst.excerpts import mended_paths
from clsi.wfst.files import open_lm


@pytest.fixture(scope="module")
def wfst():
    return open_lm(None)


def test_grams_are_a_dictionary():
    random = np.random.default_rng(0)
    strings = [as_text(random.integers(20000, 20012, random.integers(1, 5))) for _ in range(3000)]
    plain = {string: number for number, string in reversed(list(enumerate(strings, 1)))}
    grams = Grams.of(keys_of_strings(strings), np.arange(1, len(strings) + 1))
    windows = random.integers(20000, 20013, (200, 6)).astype(np.uint32)
    runs = grams.runs(windows, 4)
    assert len(runs) == 6 + 5 + 4 + 3
    for (start, end), found in runs.items():
        expected = [plain.get(as_text(row[start:end]), 0) for row in windows]
        assert found.tolist() == grams[windows[:, start:end]].tolist() == expected
        assert grams[windows[:1, start:end]].tolist() == expected[:1]


def test_trees_give_what_walking_down_them_gives():
    trees, random = learned().trees, np.random.default_rng(0)
    cuts = [np.append(trees.values[trees.nodes[:, 0] == feature], 0) for feature in range(len(trees.names))]
    rows = np.column_stack([random.choice(own, 520) for own in cuts]).astype(np.float32)
    found = trees.log_odds(dict(zip(trees.names, rows.T, strict=True)))
    for row, log_odds in zip(rows[::47].tolist(), found[::47], strict=True):
        total = trees.baseline
        for node in trees.bounds[:-1]:
            while trees.nodes[node, 0] != LEAF:
                node = trees.nodes[node, 1 + (row[trees.nodes[node, 0]] > trees.values[node])]
            total += trees.values[node]
        assert log_odds == pytest.approx(total, abs=1e-9)


def test_cloze_states_are_those_of_the_plain_network():
    weights, around = cloze().weights, np.random.default_rng(0).integers(0, 5000, (9, 2 * SIDE))

    def layer(name, inputs):
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    gates, values = np.hsplit(layer("first", weights["inputs"][around].reshape(9, -1)), 2)
    hidden = np.maximum(gates, 0) * values
    hidden /= np.sqrt(np.square(hidden).mean(axis=1, keepdims=True) + 1e-6)
    expected = layer("last", hidden + np.maximum(layer("second", hidden), 0))
    assert cloze().states(around) == pytest.approx(expected, abs=1e-3)


def test_trials_are_all_the_words_that_substitutions_make(wfst):
    sentence, dearest = "我门以经迫不急待地想去公圆完了", 4.6
    graph, alphabet, confusions = wfst.graph, wfst.alphabet, shipped_alike().confusions
    chars, size = code_points(sentence).copy(), len(sentence)
    bounds, budgets = (np.zeros(size, int), np.full(size, size)), np.full((2, size), dearest)
    budgets[1, -1] = -1
    stakes = Stakes(chars, alphabet.spell(chars), *bounds, *budgets, *np.full((3, size), 99.0))
    spellings = split(graph.spellings, graph.spelling_bounds)
    (trials,) = list_trials(graph, alphabet, confusions.substitutes(alphabet), stakes)
    found = sorted((place, start, spellings[word]) for place, _, _, word, start, _ in trials.tolist())

    expected, words = [], set(spellings)
    for place, char in enumerate(sentence):
        seconds = confusions.candidates(sentence[place + 1]) if place + 1 < size else {}
        for first, cost in confusions.candidates(char).items():
            tails = [
                sentence[place + 1 : end] for end in range(place + 1, min(place + LONGEST_TAIL, size) + 1)
            ]
            tails += [second for second, more in seconds.items() if float(np.float32(cost + more)) <= dearest]
            made = [(place, n, sentence[n:place] + first + tail) for n in range(place + 1) for tail in tails]
            made = [trial for trial in made if cost <= dearest]
            expected += [trial for trial in made if trial[2] in words]
    assert found == sorted(expected)
    assert {(1, 0, "我们"), (2, 2, "已经"), (6, 4, "迫不及待")} <= set(found)


def test_decoding_only_the_mended_sentences_gives_the_same_paths(wfst):
    written = working_copy(["我门走了。天很蓝。他以经到了。", "你好。公圆真大。"])
    mended = replace(
        written, chars=working_copy(["我们走了。天很蓝。他已经到了。", "你好。公园真大。"]).chars
    )
    found, expected = mended_paths(wfst, Decoder(wfst).decode(written), mended), Decoder(wfst).decode(mended)
    for name, column in vars(expected).items():
        assert np.array_equal(getattr(found, name), column), name


def test_cues_rule_out_most_sentences_and_none_that_matches():
    patterns = [pattern for rule in rules() for pattern in rule.patterns]
    patterns += ["(?:甲|乙?)丙", "甲(?!乙)", "(?:甲乙){0,2}丁", "[乙-甲]", "\n丙"]
    examples = [re.sub("[【】]", "", text) for rule in rules() for text in rule.examples]
    text = working_copy([*examples, "丙", "甲", "丁"])
    matched = np.array([[bool(re.search(p, f"\n{s}\n")) for s in text.sentences()] for p in patterns])
    possible = Cues.of(patterns).possible(text)
    assert not (matched & ~possible).any()
    assert possible.mean() < 0.05
