"""Trials: the words of the language model that one substitution, or two side by side, would make.

tests/feedback/spelling/test_fast_paths.py has the plain search that says what these must be.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clsi.compiled import at, kernel, prefetch, wide
from clsi.lm.trie import EMPTY, TARGET, VALUE, find_arc
from clsi.wfst.alphabet import SET_SIZE, Alphabet, bit_of, integer_of
from clsi.wfst.confusions import Substitutes
from clsi.wfst.transducer import EPSILON, Graph, advance, expect

LONGEST_TAIL = 4  # characters of a word, from the substituted one on
_ROOM = 1 << 16  # trials that are listed at a time
_MOST_AT_A_PLACE = 4096
_AHEAD = 12  # arcs that are loaded before they are read


class Stakes(NamedTuple):
    """By character: what a substitution may cost, and what a word may hope to gain by starting or ending."""

    chars: np.ndarray
    letters: np.ndarray
    firsts: np.ndarray  # of its sentence
    limits: np.ndarray
    dearest: np.ndarray  # below 0 where it must stay
    dearest_pair: np.ndarray  # together with the next character
    starting: np.ndarray
    ending: np.ndarray


def list_trials(
    graph: Graph, alphabet: Alphabet, table: Substitutes, stakes: Stakes, hopes: np.ndarray
) -> Iterator[np.ndarray]:
    """Those whose stakes and word's `hopes` cover their cost, in parts.

    A part's rows are the place, the table's entries for it and for the next, the word, its start and end.
    """
    trials, leads = np.empty((_ROOM, 6), np.int32), np.empty((_MOST_AT_A_PLACE, 3), int)
    scratch, place = (trials, leads, np.empty(SET_SIZE, np.uint64)), 0
    while place < len(stakes.chars):
        place, count = _list(graph.trie, graph.trie_bloom, alphabet, table, stakes, hopes, place, *scratch)
        yield trials[:count].T.astype(int, order="C")


@kernel
def _list(
    trie: np.ndarray,
    bloom: np.ndarray,
    alphabet: Alphabet,
    table: Substitutes,
    stakes: Stakes,
    hopes: np.ndarray,
    place: int,
    trials: np.ndarray,
    leads: np.ndarray,
    affordable: np.ndarray,
) -> tuple[int, int]:
    """From `place` on, while there is room. Returns the next place and the count of trials.

    It is one function because Numba compiles a helper again in each of its callers.
    """
    bounds, meant, costs, letters, _ = table
    count = 0
    while place < len(stakes.chars) and count + 2 * _MOST_AT_A_PLACE <= len(trials):
        here, place = place, place + 1
        if stakes.dearest[here] < 0:
            continue
        first, limit, found = stakes.firsts[here], stakes.limits[here], 0
        cheapest, last = wide(bounds[stakes.chars[here]]), wide(bounds[stakes.chars[here] + 1])

        # A substitute may be a word by itself. It leads to a longer one only if it can join a neighbour.
        stake = stakes.starting[here] + stakes.ending[here]
        joins_left = alphabet.after[stakes.letters[here - 1] if here > first else 0]
        joins_right = alphabet.before[stakes.letters[place] if place < limit else 0]
        for entry in range(cheapest, min(last, cheapest + _MOST_AT_A_PLACE // LONGEST_TAIL)):
            if at(costs, entry) > stakes.dearest[here]:
                break
            letter = wide(at(letters, entry))
            word, trial = at(alphabet.words, letter), trials[count]
            trial[0], trial[1], trial[2], trial[3], trial[4], trial[5] = here, entry, EMPTY, word, here, place
            count += stake + hopes[word] >= at(costs, entry)
            if at(joins_left, integer_of(letter)) & bit_of(letter):
                leads[found, 0], leads[found, 1], leads[found, 2] = entry, EMPTY, place
                found += 1
            if at(joins_right, integer_of(letter)) & bit_of(letter):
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
                    letter = wide(at(letters, entry))
                    if at(joins, integer_of(letter)) & bit_of(letter) and found < _MOST_AT_A_PLACE:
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
                node, word, trial = wide(trie[slot, TARGET]), trie[slot, VALUE], trials[count]
                trial[0], trial[1], trial[2], trial[3], trial[4], trial[5] = (
                    here,
                    entry,
                    second,
                    word,
                    start,
                    end,
                )
                count += (
                    start <= here and stakes.starting[start] + stakes.ending[end - 1] + hopes[word] >= cost
                )
    return place, count


def read_words(graph: Graph, states: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The state that each word leads to from its own, and its log10 probability there."""
    reached, weights = np.empty(len(words), int), np.empty(len(words))
    _read(graph, states, words, reached, weights)
    return reached, weights


@kernel
def _read(
    graph: Graph, states: np.ndarray, words: np.ndarray, reached: np.ndarray, weights: np.ndarray
) -> None:
    for index in range(len(words)):
        if index + _AHEAD < len(words) and states[index + _AHEAD] != EPSILON:
            expect(graph, states[index + _AHEAD], words[index + _AHEAD])
        reached[index], weight, backoff, _ = advance(graph, states[index], words[index])
        weights[index] = weight + backoff
