"""Trials: the words of the language model that one substitution, or two side by side, would make.

tests/feedback/spelling/test_fast_paths.py has the plain search that says what these must be.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clsi.compiled import at, inlined, kernel, prefetch, wide
from clsi.lm.trie import EMPTY, TARGET, VALUE, find_arc
from clsi.wfst.alphabet import SET_SIZE, Alphabet, bit_of, holds, integer_of
from clsi.wfst.confusions import Substitutes
from clsi.wfst.transducer import Graph

LONGEST_TAIL = 4  # characters of a word, from the substituted one on
LIFT = 2.0  # what a fitting context is hoped to add to a word's unigram weight
LIKELIEST = -0.5  # the most that it is hoped to reach
# The table's entries are for the place, and for the next one or EMPTY.
TRIAL = np.dtype([(name, "i4") for name in ("place", "entry", "second", "word", "start", "end")])
_ROOM = 1 << 15  # trials that are listed at a time
_MOST_AT_A_PLACE = 4096


class Stakes(NamedTuple):
    """By character: what a substitution may cost, and what a word may hope to gain by starting or ending."""

    chars: np.ndarray
    letters: np.ndarray
    firsts: np.ndarray  # of its sentence
    limits: np.ndarray
    dearest: np.ndarray  # below 0 where it must stay
    dearest_pair: np.ndarray  # together with the next character
    lifts: np.ndarray  # `LIFT`, or 0 inside a word
    starting: np.ndarray
    ending: np.ndarray


def list_trials(graph: Graph, alphabet: Alphabet, table: Substitutes, stakes: Stakes) -> Iterator[np.ndarray]:
    """Those whose stakes, and the best weight that their word may hope for, cover their cost. In parts."""
    place, words = 0, (graph.trie, graph.trie_bloom, graph.unigrams)
    scratch = np.empty((_MOST_AT_A_PLACE, 3), int), np.empty(SET_SIZE, np.uint64)
    while place < len(stakes.chars):
        trials = np.empty(_ROOM, TRIAL)
        place, count = _list(*words, alphabet, table, stakes, place, trials, *scratch)
        yield trials[:count]


@inlined
def _note(trial: np.record, place: int, entry: int, second: int, word: int, start: int, end: int) -> None:
    trial.place, trial.entry, trial.second = place, entry, second
    trial.word, trial.start, trial.end = word, start, end


@kernel
def _list(
    trie: np.ndarray,
    bloom: np.ndarray,
    unigrams: np.ndarray,
    alphabet: Alphabet,
    table: Substitutes,
    stakes: Stakes,
    place: int,
    trials: np.ndarray,
    leads: np.ndarray,
    affordable: np.ndarray,
) -> tuple[int, int]:
    """From `place` on, while there is room. Returns the next place and the count of trials.

    It is one function because Numba compiles a helper again in each of its callers.
    """
    bounds, meant, costs, letters, weights = table
    count = 0
    while place < len(stakes.chars) and count + 2 * _MOST_AT_A_PLACE <= len(trials):
        here, place = place, place + 1
        if stakes.dearest[here] < 0:
            continue
        first, limit, found = stakes.firsts[here], stakes.limits[here], 0
        cheapest, dearest = wide(bounds[stakes.chars[here]]), stakes.dearest[here]
        last = min(wide(bounds[stakes.chars[here] + 1]), cheapest + _MOST_AT_A_PLACE // LONGEST_TAIL)

        # A substitute may be a word by itself. Inside a written word it has no context to lift it.
        stake, lift = stakes.starting[here] + stakes.ending[here], stakes.lifts[here]
        for entry in range(cheapest, last):
            if at(costs, entry) > dearest:
                break
            _note(at(trials, count), here, entry, EMPTY, at(alphabet.words, at(letters, entry)), here, place)
            count += stake + min(at(weights, entry) + lift, LIKELIEST) >= at(costs, entry)

        # It leads to a longer word only if it can join a neighbour.
        joins_left = alphabet.after[stakes.letters[here - 1] if here > first else 0]
        joins_right = alphabet.before[stakes.letters[place] if place < limit else 0]
        for entry in range(cheapest, last):
            if at(costs, entry) > dearest:
                break
            if holds(joins_left, wide(at(letters, entry))):
                leads[found, 0], leads[found, 1], leads[found, 2] = entry, EMPTY, place
                found += 1
            if holds(joins_right, wide(at(letters, entry))):
                for end in range(place + 1, min(here + LONGEST_TAIL, limit) + 1):
                    leads[found, 0], leads[found, 1], leads[found, 2] = entry, EMPTY, end
                    found += 1

        # Pairs, from the dearest second character down, so that the set of affordable first ones only grows.
        dearest = stakes.dearest_pair[here]
        if dearest >= 0:
            second, final = wide(bounds[stakes.chars[place]]), wide(bounds[stakes.chars[place] + 1])
            lowest, reached = second, cheapest
            while second < final and at(costs, second) + at(costs, cheapest) <= dearest:
                prefetch(alphabet.before, wide(at(letters, second)))
                second += 1
            for index in range(SET_SIZE):
                affordable[index] = 0
            while second > lowest:
                second -= 1
                while reached < last and at(costs, reached) + at(costs, second) <= dearest:
                    letter = wide(at(letters, reached))
                    affordable[integer_of(letter)] |= bit_of(letter)
                    reached += 1
                joins, common = alphabet.before[at(letters, second)], np.uint64(0)
                for index in range(SET_SIZE):
                    common |= joins[index] & affordable[index]
                for entry in range(cheapest, reached if common else cheapest):
                    if holds(joins, wide(at(letters, entry))) and found < _MOST_AT_A_PLACE:
                        leads[found, 0], leads[found, 1], leads[found, 2] = entry, second, place + 1
                        found += 1

        # Follow each lead backwards through the trie.
        for lead in range(found):
            entry, second, end = leads[lead, 0], leads[lead, 1], leads[lead, 2]
            cost, start = costs[entry] + costs[second], end - 1
            closing = entry if end == place else second
            node = wide(alphabet.nodes[stakes.letters[start] if closing == EMPTY else letters[closing]])
            while node != EMPTY and start > first and count < len(trials):
                start -= 1
                slot = find_arc(trie, bloom, node, meant[entry] if start == here else stakes.chars[start])
                if slot == EMPTY:
                    break
                node, word = wide(trie[slot, TARGET]), trie[slot, VALUE]
                if start <= here and word != EMPTY:
                    _note(at(trials, count), here, entry, second, word, start, end)
                    hope = min(unigrams[word] + LIFT, LIKELIEST)
                    count += stakes.starting[start] + stakes.ending[end - 1] + hope >= cost
    return place, count
