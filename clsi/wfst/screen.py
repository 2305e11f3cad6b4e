"""Where a substitution could win, judged from the path through the text as it is written.

Very few characters are wrong, and the word that was meant nearly always replaces whole written words. So
each such word is weighed in their place, and the search tries substitutions only where one comes close.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clsi.compiled import at, inlined, kernel, prefetch, wide
from clsi.lm.ngrams import END
from clsi.lm.trie import EMPTY, TARGET, VALUE, expect_arc, find_arc
from clsi.storage.records import stored
from clsi.wfst.alphabet import Alphabet, holds
from clsi.wfst.confusions import Confusions, Substitutes
from clsi.wfst.search import Search
from clsi.wfst.transducer import INITIAL, Graph, advance, expect

# What is known of the written path at a position. Inside a word, `state` is EMPTY. `room` is what
# the word that starts there might gain from a better word before it.
_JOINT = np.dtype([("state", "i8"), ("score", "f8"), ("word", "i8"), ("next", "i8"), ("room", "f8")])
# The text from `start` to `end` with a substitute at `place`, and the gain that it needs. `node` spells all
# of it but `char`, the first character, which has `letter`. It may turn out to be a `word`.
_TRIAL = np.dtype(
    [("need", "f8"), *[(name, "i4") for name in ("start", "place", "end", "node", "char", "letter", "word")]],
    align=True,
)
_WAITING_TRIALS = 64  # they wait to be weighed, so that their arcs have time to load
_AHEAD = 3  # characters whose substitutes are loaded before they are read
_MOST_TRIALS = 1 << 14  # a place whose trials find no room is doubted


class _Rules(NamedTuple):
    table: Substitutes
    alphabet: Alphabet
    chars: np.ndarray
    letters: np.ndarray  # of those
    least: float  # the gain that a substitution needs beyond its cost
    lift: float
    likeliest: float


class _Room(NamedTuple):
    joints: np.ndarray
    entries: np.ndarray
    trials: np.ndarray
    doubted: np.ndarray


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
        chars, alphabet = search.chars, search.wfst.alphabet
        text = table.substitutes(alphabet), alphabet, chars, alphabet.spell(chars)
        rules = _Rules(*text, caution - self.slack, self.lift, self.likeliest)
        room = _Room(
            np.empty(len(chars) + 2, _JOINT),
            np.empty(len(table.meant), np.int32),
            np.empty(_MOST_TRIALS, _TRIAL),
            np.zeros(len(chars), bool),
        )
        _screen(search.wfst.graph, rules, room, search.bounds, search.steps, search.states, search.endings)
        return room.doubted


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
def _comes_close(graph: Graph, joints: np.ndarray, trial: np.record) -> bool:
    """Whether its word gains what it must, over itself and the next two words."""
    state, score = at(joints, trial.start).state, at(joints, trial.start).score - trial.need
    word, end = wide(trial.word), wide(trial.end)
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
def _follow(graph: Graph, rules: _Rules, node: int, char: int, letter: int) -> tuple[int, int]:
    """Where the trie leads from `node` with `char`, and the word that is spelled by then. Or else EMPTY."""
    if node == 0:
        return wide(at(rules.alphabet.nodes, letter)), wide(at(rules.alphabet.words, letter))
    slot = find_arc(graph.trie, graph.trie_bloom, node, wide(char))
    if slot == EMPTY:
        return EMPTY, EMPTY
    return wide(graph.trie[slot, TARGET]), wide(graph.trie[slot, VALUE])


@inlined
def _expect_place(graph: Graph, rules: _Rules, place: int) -> None:
    """Start to load what will be read of the character at `place`: of most tables, two cache lines."""
    table, letter = rules.table, wide(at(rules.letters, place))
    entry = wide(at(table.bounds, min(at(rules.chars, place), len(table.bounds) - 1)))
    for step in (0, 16):
        prefetch(table.costs, entry + step)
        prefetch(table.letters, entry + step)
        prefetch(table.weights, entry + step)
        prefetch(table.meant, entry + step)
    node = wide(at(rules.alphabet.nodes, letter))
    expect_arc(graph.trie, graph.trie_bloom, node, at(rules.chars, place - 1))
    for integer in (0, 8):
        prefetch(rules.alphabet.before[letter], integer)
        prefetch(rules.alphabet.after[letter], integer)


@inlined
def _fitting(rules: _Rules, room: _Room, first: int, place: int, end: int) -> int:
    """List the substitutes at `place` that might make a good word which ends at `end`, and count them."""
    table, alphabet, joints = rules.table, rules.alphabet, room.joints
    inner, opens = place + 1 < end, at(joints, place).state != EMPTY
    near = place if inner else max(place - 1, first)  # where the shortest word of several characters starts
    while at(joints, near).state == EMPTY:
        near -= 1
    budget = at(joints, end).room - at(joints, end).score - rules.least
    dearest = budget + at(joints, near).score + rules.likeliest
    alone = budget + at(joints, place).score if opens else -np.inf  # for a word of one character
    left = alphabet.after[at(rules.letters, max(place - 1, first))]
    right = alphabet.before[at(rules.letters, min(place + 1, end - 1))]
    count, written = 0, at(rules.chars, place)
    for entry in range(at(table.bounds, written), at(table.bounds, written + 1)):
        cost, letter = at(table.costs, entry), wide(at(table.letters, entry))
        if cost > dearest:
            break
        if inner:
            fits = holds(right, letter) & (opens | holds(left, letter))
        else:
            fits = holds(left, letter) | (cost <= alone + _hope(rules, at(table.weights, entry)))
        room.entries[np.uint64(count)] = entry
        count += fits
    return count


@inlined
def _wait(graph: Graph, rules: _Rules, trial: np.record, node: int, char: int, letter: int) -> None:
    """Let `trial` wait to follow `char` from `node`, and start to load what it will read."""
    trial.node, trial.char, trial.letter = node, char, letter
    if node == 0:
        prefetch(graph.unigrams, wide(at(rules.alphabet.words, letter)))
    else:
        expect_arc(graph.trie, graph.trie_bloom, node, char)


@inlined
def _list_trials(
    graph: Graph, rules: _Rules, room: _Room, node: int, first: int, place: int, end: int, count: int
) -> int:
    """Add to `count` trials one for each fitting substitute at `place`. `node` spells on to `end`."""
    for index in range(_fitting(rules, room, first, place, end)):
        if count == len(room.trials):
            room.doubted[place] = True
            break
        entry, trial, count = at(room.entries, index), at(room.trials, count), count + 1
        trial.start, trial.place, trial.end = place, place, end
        trial.need = rules.least + at(rules.table.costs, entry)
        _wait(
            graph,
            rules,
            trial,
            node,
            wide(at(rules.table.meant, entry)),
            wide(at(rules.table.letters, entry)),
        )
    return count


@inlined
def _spell(graph: Graph, rules: _Rules, room: _Room, first: int, count: int) -> int:
    """Follow `count` trials back through the trie. Those that make a word move up, and are counted."""
    index = words = 0
    while index < count:
        trial, index = at(room.trials, index), index + 1
        node, trial.word = _follow(graph, rules, wide(trial.node), wide(trial.char), wide(trial.letter))
        if node == EMPTY:
            continue
        before = max(trial.start - 1, first)
        letter = wide(at(rules.letters, before))
        if (trial.start > first) & holds(rules.alphabet.after[letter], wide(trial.letter)):
            if count == len(room.trials):
                room.doubted[trial.place] = True
            else:
                longer, count = at(room.trials, count), count + 1
                longer.start, longer.place, longer.end, longer.need = (
                    before,
                    trial.place,
                    trial.end,
                    trial.need,
                )
                _wait(graph, rules, longer, node, at(rules.chars, before), letter)
        prefetch(graph.unigrams, wide(trial.word))
        prefetch(graph.homographs, wide(trial.word))
        room.trials[np.uint64(words)] = trial
        words += (trial.word != EMPTY) & (at(room.joints, trial.start).state != EMPTY)
    return words


@inlined
def _is_hopeful(graph: Graph, rules: _Rules, joints: np.ndarray, trial: np.record) -> bool:
    score, end = at(joints, trial.start).score - trial.need, at(joints, trial.end)
    return score + _hope(rules, at(graph.unigrams, trial.word)) + end.room >= end.score


@inlined
def _weigh(graph: Graph, rules: _Rules, room: _Room, count: int) -> None:
    """Doubt the places of those among `count` trials whose words come close."""
    joints, kept = room.joints, 0
    for trial in room.trials[:count]:
        if _is_hopeful(graph, rules, joints, trial) | (at(graph.homographs, trial.word) != EMPTY):
            expect(graph, at(joints, trial.start).state, wide(trial.word))
            room.trials[np.uint64(kept)], kept = trial, kept + 1
    for trial in room.trials[:kept]:
        while trial.word != EMPTY:
            if _is_hopeful(graph, rules, joints, trial) and _comes_close(graph, joints, trial):
                room.doubted[trial.place] = True
            trial.word = at(graph.homographs, trial.word)


@kernel
def _screen(
    graph: Graph,
    rules: _Rules,
    room: _Room,
    bounds: np.ndarray,
    steps: np.ndarray,
    states: np.ndarray,
    endings: np.ndarray,
) -> None:
    for sentence in range(len(endings)):
        first, limit, count = bounds[sentence], bounds[sentence + 1], wide(0)
        own = slice(limit - endings[sentence].steps, limit)
        _lay_out(graph, rules, steps[own], states[own], endings[sentence].score, room.joints)
        for step in steps[own]:
            node, end = wide(0), wide(step.end)
            for place in range(step.start + _AHEAD, min(end + _AHEAD, len(rules.chars))):
                _expect_place(graph, rules, place)
            for place in range(end - 1, first - 1, -1):
                if at(rules.chars, place) + 1 < len(rules.table.bounds):
                    count = _list_trials(graph, rules, room, node, first, place, end, count)
                node, _ = _follow(graph, rules, node, at(rules.chars, place), at(rules.letters, place))
                if node == EMPTY:
                    break
            if count >= _WAITING_TRIALS or end == limit:
                _weigh(graph, rules, room, _spell(graph, rules, room, first, count))
                count = wide(0)
