"""Where a substitution could win, judged from the path through the text as it is written.

Very few characters are wrong, and the word that was meant nearly always replaces whole written words. So
each such word is weighed in their place, and the search tries substitutions only where one comes close.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clsi.compiled import at, inlined, kernel, wide
from clsi.lm.ngrams import END
from clsi.lm.trie import EMPTY, TARGET, VALUE, find_arc
from clsi.storage.records import stored
from clsi.wfst.confusions import Confusions
from clsi.wfst.neighbours import Neighbours, side_by_side, weight_alone
from clsi.wfst.search import Search
from clsi.wfst.transducer import INITIAL, Graph, advance

# What is known of the written path at a position. Inside a word, `state` is EMPTY. `room` is what
# the word that starts there might gain from a better word before it.
_JOINT = np.dtype([("state", "i8"), ("score", "f8"), ("word", "i8"), ("next", "i8"), ("room", "f8")])


class _Rules(NamedTuple):
    bounds: np.ndarray
    meant: np.ndarray
    costs: np.ndarray
    neighbours: Neighbours
    least: float  # the gain that a substitution needs beyond its cost
    lift: float
    likeliest: float


@stored("screen")
@dataclass(frozen=True)
class Screen:
    """All weights are log10."""

    slack: float = 1.5  # how far a word may fall short, and still be searched; it also covers low hopes
    lift: float = 2.0  # the most that a context is hoped to add to a word's own weight
    likeliest: float = -1.3  # the best weight hoped for
    widest_beam: int = 8  # a wider one asks for a more thorough search, and gets no screen

    def doubted(self, search: Search, table: Confusions, caution: float) -> np.ndarray:
        """Which characters of a finished `search` are worth substituting."""
        rules = _Rules(*table.arrays, search.wfst.neighbours, caution - self.slack, self.lift, self.likeliest)
        doubted, joints = np.zeros(len(search.chars), bool), np.empty(len(search.chars) + 2, _JOINT)
        found = search.steps, search.states, search.endings
        _screen(search.wfst.graph, rules, search.chars, search.bounds, *found, joints, doubted)
        return doubted


@inlined
def _hope(rules: _Rules, unigram: float) -> float:
    return min(unigram + rules.lift, rules.likeliest)


@inlined
def _lay_out(
    graph: Graph, rules: _Rules, steps: np.ndarray, states: np.ndarray, total: float, joints: np.ndarray
) -> None:
    """The joints of one sentence. `</s>` takes one place more, and nothing follows it."""
    state, score, place = INITIAL, 0.0, steps[0].start
    for index in range(len(steps) + 1):
        joint = at(joints, place)
        joint.state, joint.score = state, score
        joint.word, joint.next, weight = END, place + 1, total - score
        if index < len(steps):
            step, state = steps[index], states[index]
            joint.word, joint.next, weight = step.word, step.end, step.weight + step.backoff
        joint.room = max(_hope(rules, at(graph.unigrams, joint.word)) - weight, 0.0)
        score, place = score + weight, place + 1
        while place < joint.next:
            at(joints, place).state, place = EMPTY, place + 1
    joints[place].score, joints[place].word = total, EMPTY


@inlined
def _comes_close(
    graph: Graph, rules: _Rules, joints: np.ndarray, word: int, start: int, end: int, need: float
) -> bool:
    """Whether `word`, for the written `start:end`, gains `need` over itself and the next two words."""
    state, score = at(joints, start).state, at(joints, start).score - need
    if score + _hope(rules, at(graph.unigrams, word)) + at(joints, end).room < at(joints, end).score:
        return False
    for read in range(3):
        state, weight, backoff, _ = advance(graph, state, word)
        score += weight + backoff
        if at(joints, end).word == EMPTY or (read and state == at(joints, end).state):
            break
        if read == 0 and score + at(joints, end).room < at(joints, end).score:
            return False
        if read < 2:
            word, end = at(joints, end).word, at(joints, end).next
    return score >= at(joints, end).score


@inlined
def _is_doubted(
    graph: Graph,
    rules: _Rules,
    chars: np.ndarray,
    joints: np.ndarray,
    node: int,
    first: int,
    place: int,
    end: int,
) -> bool:
    """Whether a word with a substitute at `place` comes close. `node` spells the rest, up to `end`."""
    inner, opens = place + 1 < end, at(joints, place).state != EMPTY
    near = place if inner else max(place - 1, first)  # where the shortest word of several characters starts
    while at(joints, near).state == EMPTY:
        near -= 1
    budget = at(joints, end).room - at(joints, end).score - rules.least
    dearest = budget + at(joints, near).score + rules.likeliest
    alone = budget + at(joints, place).score  # for a word of one character
    pairs = rules.neighbours
    before, after = at(chars, max(place - 1, first)), at(chars, min(place + 1, end - 1))
    for candidate in range(at(rules.bounds, at(chars, place)), at(rules.bounds, at(chars, place) + 1)):
        cost, meant = at(rules.costs, candidate), wide(at(rules.meant, candidate))
        if cost > dearest:
            break
        if inner:
            fits = side_by_side(pairs, meant, after) and (opens or side_by_side(pairs, before, meant))
        else:
            fits = side_by_side(pairs, before, meant) or (
                opens and cost <= alone + _hope(rules, weight_alone(pairs, meant))
            )
        if not fits:
            continue
        start, slot = place, find_arc(graph.trie, graph.trie_bloom, node, meant)
        while slot != EMPTY:
            word = wide(graph.trie[slot, VALUE]) if at(joints, start).state != EMPTY else EMPTY
            while word != EMPTY:
                if _comes_close(graph, rules, joints, word, start, end, rules.least + cost):
                    return True
                word = at(graph.homographs, word)
            if start == first:
                break
            start -= 1
            slot = find_arc(graph.trie, graph.trie_bloom, wide(graph.trie[slot, TARGET]), at(chars, start))
    return False


@kernel
def _screen(
    graph: Graph,
    rules: _Rules,
    chars: np.ndarray,
    bounds: np.ndarray,
    steps: np.ndarray,
    states: np.ndarray,
    endings: np.ndarray,
    joints: np.ndarray,
    doubted: np.ndarray,
) -> None:
    for sentence in range(len(endings)):
        first, limit = bounds[sentence], bounds[sentence + 1]
        opening = limit - endings[sentence].steps
        _lay_out(graph, rules, steps[opening:limit], states[opening:limit], endings[sentence].score, joints)
        for index in range(opening, limit):
            node, end = wide(0), wide(steps[index].end)
            for place in range(end - 1, first - 1, -1):
                if at(chars, place) + 1 < len(rules.bounds) and not doubted[place]:
                    doubted[place] = _is_doubted(graph, rules, chars, joints, node, first, place, end)
                slot = find_arc(graph.trie, graph.trie_bloom, node, at(chars, place))
                if slot == EMPTY:
                    break
                node = graph.trie[slot, TARGET]
