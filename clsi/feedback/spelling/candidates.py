"""Proposing: a quick estimate of each confusable character's gain, to keep the few that might win."""

from typing import NamedTuple

import numpy as np

from clsi.compiled import inlined, kernel
from clsi.feedback.spelling.alike import Alike
from clsi.text.normalise import Normalised
from clsi.wfst.arcs import EMPTY, TARGET, VALUE, find_arc
from clsi.wfst.confusions import Confusions
from clsi.wfst.decoder import Paths
from clsi.wfst.transducer import EPSILON, INITIAL, Graph, Wfst, advance

PER_CHARACTER = 3
FLOOR = -2.5  # the lowest estimate, net of its cost, that is looked at more closely
_LONGEST_WORD = 4
_DEAREST_PAIR = 6.5  # the highest cost of two substitutions in one word
_USUAL_SURPRISE = 2.0
_LIFT = 2.0  # what a fitting context adds to a word's unigram weight
_ALWAYS = 2.5  # a cost up to which every substitution is tried
_CUT = 1.5  # charged for each written word that a candidate's word would cut into


class Candidates(NamedTuple):
    places: np.ndarray  # in `Normalised.chars`, ascending
    meant: np.ndarray
    seconds: np.ndarray  # where the next character is wrong too, what it was meant as; otherwise 0
    costs: np.ndarray

    @classmethod
    def single(cls, alike: Alike, text: Normalised, places: np.ndarray, meant: np.ndarray) -> "Candidates":
        """Those of these substitutions that `alike` lists."""
        costs, _ = alike.look_up(text.chars[places], meant)
        return cls(places, meant, np.zeros_like(meant), costs).where(np.isfinite(costs))

    @classmethod
    def merged(cls, *parts: "Candidates") -> "Candidates":
        """Each substitution once, in order of place."""
        whole = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return whole.where(np.unique(whole.keys, return_index=True)[1])

    @property
    def keys(self) -> np.ndarray:
        """A number for each, which ascends with its place."""
        return (self.places.astype(np.int64) << 18 | self.meant) << 18 | self.seconds

    @property
    def widths(self) -> np.ndarray:
        return 1 + (self.seconds > 0)

    def spaced(self, text: Normalised) -> np.ndarray:
        """The places, with a gap between sentences, so that no sentence sways its neighbour."""
        return self.places + np.searchsorted(text.sentence_bounds, self.places, side="right")

    def write(self, chars: np.ndarray, places: np.ndarray) -> None:
        """Make the substitutions in `chars`, each at its entry in `places`."""
        chars[places] = self.meant
        chars[places[self.seconds > 0] + 1] = self.seconds[self.seconds > 0]

    def where(self, keep: np.ndarray) -> "Candidates":
        return Candidates(*(column[keep] for column in self))


class _Written(NamedTuple):
    """The Genuine path, by character."""

    chars: np.ndarray
    totals: np.ndarray  # log10 probability up to here, each word's being spread over its characters
    states: np.ndarray  # after the word before, or EPSILON inside a word
    next_words: np.ndarray  # the word that starts just after this character, or EMPTY
    next_weights: np.ndarray


class _Table(NamedTuple):
    bounds: np.ndarray
    meant: np.ndarray
    costs: np.ndarray


class _Best(NamedTuple):
    """The best candidates so far at each place, as entries of the table."""

    entries: np.ndarray
    seconds: np.ndarray
    estimates: np.ndarray


def propose(
    wfst: Wfst, confusions: Confusions, text: Normalised, paths: Paths, free: np.ndarray
) -> Candidates:
    """The best few substitutions at each place that is `free` to change."""
    shape = len(text.chars), PER_CHARACTER
    best = _Best(np.full(shape, EMPTY), np.full(shape, EMPTY), np.full(shape, FLOOR))
    # With a last entry, for EMPTY, that changes nothing and costs nothing.
    table = _Table(
        confusions.bounds.copy(), np.pad(confusions.meant, (0, 1)), np.pad(confusions.costs, (0, 1))
    )
    listed = free & (text.chars + 1 < len(table.bounds))
    _propose(wfst.graph, _by_character(text, paths), table, best, text.sentence_bounds, listed)
    found = best.estimates > FLOOR
    entries, seconds = best.entries[found], best.seconds[found]
    costs = table.costs[entries] + table.costs[seconds]
    return Candidates(np.nonzero(found)[0], table.meant[entries], table.meant[seconds], costs)


def _by_character(text: Normalised, paths: Paths) -> _Written:
    steps, size = paths.steps, len(text.chars)
    starts, lengths, weights = steps["start"], steps["end"] - steps["start"], paths.punished(2)
    totals = np.append(0, np.cumsum(np.repeat(weights / lengths, lengths), dtype=np.float64))
    states, next_words, next_weights = np.full(size, EPSILON), np.full(size, EMPTY), np.zeros(size)
    states[starts[1:]] = steps["word"][:-1] + 1
    states[text.sentence_bounds[:-1]] = INITIAL
    next_words[starts[1:] - 1], next_weights[starts[1:] - 1] = steps["word"][1:], weights[1:]
    return _Written(text.chars, totals, states, next_words, next_weights)


@inlined
def _gain(
    graph: Graph, written: _Written, word: int, start: int, end: int, limit: int, least: float
) -> float:
    """Roughly what reading `start:end` as `word` adds to the log10 probability, if it may reach `least`."""
    gain = written.totals[start] - written.totals[end] - _CUT * (written.states[start] == EPSILON)
    following = EMPTY if end == limit else written.next_words[end - 1]
    if following == EMPTY and end < limit:
        gain -= _CUT
    hope = 0.0 if following == EMPTY else _hope(graph, following) - written.next_weights[end - 1]
    if gain + _hope(graph, word) + hope < least:
        return -np.inf
    state, weight, backoff, _ = advance(graph, written.states[start], word)
    gain += weight + backoff
    if following == EMPTY or gain + hope < least:
        return gain + hope
    _, weight, backoff, _ = advance(graph, state, following)
    return gain + weight + backoff - written.next_weights[end - 1]


@inlined
def _hope(graph: Graph, word: int) -> float:
    """The best weight that a word is likely to get, known without a look at any arc."""
    return min(graph.unigrams[word] + _LIFT, -0.5)


@inlined
def _best_gain(
    graph: Graph, written: _Written, slot: int, place: int, end: int, first: int, limit: int, least: float
) -> float:
    """The best gain among the words that end at `end` and have the trie arc `slot` at `place`."""
    best, start = -np.inf, place
    while slot != EMPTY:
        if graph.trie[slot, VALUE] != EMPTY:
            best = max(best, _gain(graph, written, graph.trie[slot, VALUE], start, end, limit, least))
        if start == first:
            break
        start -= 1
        slot = find_arc(graph.trie, graph.trie_bloom, graph.trie[slot, TARGET], written.chars[start])
    return best


@inlined
def _suffix_node(graph: Graph, chars: np.ndarray, start: int, end: int) -> int:
    """The trie's node for words that end in `chars[start:end]`, or EMPTY."""
    node = 0
    for place in range(end - 1, start - 1, -1):
        slot = find_arc(graph.trie, graph.trie_bloom, node, chars[place])
        if slot == EMPTY:
            return EMPTY
        node = graph.trie[slot, TARGET]
    return node


@inlined
def _keep(best: _Best, place: int, entry: int, second: int, estimate: float) -> None:
    """Raise the candidate's own estimate, or else replace the worst at its place."""
    if estimate <= FLOOR:
        return
    rival = 0
    for rank in range(PER_CHARACTER):
        if best.entries[place, rank] == entry and best.seconds[place, rank] == second:
            rival = rank
            break
        if best.estimates[place, rank] < best.estimates[place, rival]:
            rival = rank
    if estimate > best.estimates[place, rival]:
        best.entries[place, rival], best.seconds[place, rival] = entry, second
        best.estimates[place, rival] = estimate


@inlined
def _dearest(written: _Written, start: int, end: int, first: int, limit: int) -> float:
    """The highest cost worth trying: where the LM is little surprised, there is little to gain."""
    surprise = written.totals[max(start - 1, first)] - written.totals[min(end + 1, limit)]
    return max(surprise - _USUAL_SURPRISE * (end - start), _ALWAYS)


@inlined
def _try_one(
    graph: Graph, written: _Written, table: _Table, best: _Best, place: int, first: int, limit: int
) -> None:
    char, dearest = written.chars[place], _dearest(written, place, place + 1, first, limit)
    for end in range(place + 1, min(place + _LONGEST_WORD, limit) + 1):
        node = _suffix_node(graph, written.chars, place + 1, end)
        if node == EMPTY:
            continue
        for entry in range(table.bounds[char], table.bounds[char + 1]):
            if table.costs[entry] > dearest:
                break
            slot = find_arc(graph.trie, graph.trie_bloom, node, table.meant[entry])
            gain = _best_gain(graph, written, slot, place, end, first, limit, FLOOR + table.costs[entry])
            _keep(best, place, entry, EMPTY, gain - table.costs[entry])


@inlined
def _try_two(
    graph: Graph, written: _Written, table: _Table, best: _Best, place: int, first: int, limit: int
) -> None:
    """Words that end in substitutes for this character and the next."""
    char, following = written.chars[place], written.chars[place + 1]
    dearest = min(_dearest(written, place, place + 2, first, limit), _DEAREST_PAIR)
    for second in range(table.bounds[following], table.bounds[following + 1]):
        if table.costs[second] + table.costs[table.bounds[char]] > dearest:
            break
        last = find_arc(graph.trie, graph.trie_bloom, 0, table.meant[second])
        if last == EMPTY:
            continue
        for entry in range(table.bounds[char], table.bounds[char + 1]):
            cost = table.costs[entry] + table.costs[second]
            if cost > dearest:
                break
            slot = find_arc(graph.trie, graph.trie_bloom, graph.trie[last, TARGET], table.meant[entry])
            gain = _best_gain(graph, written, slot, place, place + 2, first, limit, FLOOR + cost)
            _keep(best, place, entry, second, gain - cost)


@kernel
def _propose(
    graph: Graph, written: _Written, table: _Table, best: _Best, sentences: np.ndarray, free: np.ndarray
) -> None:
    for sentence in range(len(sentences) - 1):
        first, limit = sentences[sentence], sentences[sentence + 1]
        for place in range(first, limit):
            if free[place]:
                _try_one(graph, written, table, best, place, first, limit)
                if place + 1 < limit and free[place + 1]:
                    _try_two(graph, written, table, best, place, first, limit)


def winners(text: Normalised, candidates: Candidates, confidences: np.ndarray, least: float) -> np.ndarray:
    """The candidates to accept, in order of place. Two that touch mend the same fault, so only one wins."""
    starts, widths = candidates.spaced(text).tolist(), candidates.widths.tolist()
    sure = np.flatnonzero(confidences >= least)
    accepted, taken = [], set[int]()
    for index in sure[np.argsort(-confidences[sure], kind="stable")].tolist():
        start, end = starts[index], starts[index] + widths[index]
        if taken.isdisjoint(range(start - 1, end + 1)):
            accepted.append(index)
            taken.update(range(start, end))
    return np.array(sorted(accepted), int)
