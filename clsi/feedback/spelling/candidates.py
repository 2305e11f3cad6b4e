"""Proposing: a quick estimate of each confusable character's gain, to keep the few that might win."""

from typing import NamedTuple

import numpy as np

from clsi.compiled import at, kernel, wide
from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.trials import LIFT, LIKELIEST, TRIAL, Stakes, list_trials
from clsi.lm.trie import EMPTY
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import Confusions, Substitutes
from clsi.wfst.decoder import Paths
from clsi.wfst.transducer import EPSILON, INITIAL, Graph, Wfst, advance, expect

PER_CHARACTER = 3
FLOOR = -2.5  # the lowest estimate, net of its cost, that is looked at more closely
_DEAREST_PAIR = 6.5  # the highest cost of two substitutions in one word
_USUAL_SURPRISE = 2.0
_ALWAYS = 2.5  # a cost up to which every substitution is tried
_CUT = 1.5  # charged for each written word that a candidate's word would cut into
_AHEAD = 12  # trials whose arcs are loaded before they are read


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

    def spaced(self, text: Normalised, gap: int = 1) -> np.ndarray:
        """The places, with a gap between sentences, so that no sentence sways its neighbour."""
        return self.places + gap * np.searchsorted(text.sentence_bounds, self.places, side="right")

    def write(self, chars: np.ndarray, places: np.ndarray) -> None:
        """Make the substitutions in `chars`, each at its entry in `places`."""
        chars[places] = self.meant
        chars[places[self.seconds > 0] + 1] = self.seconds[self.seconds > 0]

    def where(self, keep: np.ndarray) -> "Candidates":
        return Candidates(*(column[keep] for column in self))


class _Written(NamedTuple):
    """The Genuine path, by character."""

    totals: np.ndarray  # log10 probability up to here, each word's being spread over its characters
    states: np.ndarray  # after the word before, or EPSILON inside a word
    next_words: np.ndarray  # the word that starts just after this character in its sentence, or EMPTY
    # What a word gains by replacing the written ones, in two parts: by its first character, and by its last.
    starting: np.ndarray
    ending: np.ndarray


def propose(
    wfst: Wfst, confusions: Confusions, text: Normalised, paths: Paths, free: np.ndarray
) -> Candidates:
    """The best few substitutions at each place that is `free` to change."""
    graph, alphabet, written = wfst.graph, wfst.alphabet, _by_character(text, paths)
    table = confusions.substitutes(alphabet)
    following = np.minimum(graph.unigrams[written.next_words].astype(float) + LIFT, LIKELIEST)
    hoped = written.ending + np.where(written.next_words == EMPTY, 0, following) - FLOOR
    firsts, limits, one, two = _budgets(text, written.totals, free & (text.chars + 1 < len(table.bounds)))
    letters, lifts = alphabet.spell(text.chars), LIFT * (written.states != EPSILON)
    stakes = Stakes(text.chars, letters, firsts, limits, one, two, lifts, written.starting, hoped)
    found, gains = [np.empty(0, TRIAL)], [np.zeros(0)]
    for trials in list_trials(graph, alphabet, table, stakes):
        own = np.empty(len(trials))
        count = _weigh(graph, table.costs, written, hoped, trials, np.empty(len(trials), int), own)
        found.append(trials[:count].copy())
        gains.append(own[:count].copy())
    return _best(table, np.concatenate(found), np.concatenate(gains))


def _by_character(text: Normalised, paths: Paths) -> _Written:
    steps, size, closing = paths.steps, len(text.chars), text.sentence_bounds[1:] - 1
    starts, lengths, weights = steps["start"], steps["end"] - steps["start"], paths.punished(2)
    totals = np.append(0, np.cumsum(np.repeat(weights / lengths, lengths), dtype=np.float64))
    states, next_words, given_up = np.full(size, EPSILON), np.full(size, EMPTY), np.full(size, _CUT)
    states[starts[1:]] = steps["word"][:-1] + 1
    states[text.sentence_bounds[:-1]] = INITIAL
    next_words[starts[1:] - 1], given_up[starts[1:] - 1] = steps["word"][1:], weights[1:]
    next_words[closing], given_up[closing] = EMPTY, 0
    return _Written(
        totals, states, next_words, totals[:-1] - _CUT * (states == EPSILON), -totals[1:] - given_up
    )


def _budgets(text: Normalised, totals: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each sentence's bounds, and the highest costs worth trying: little surprise leaves little to gain."""
    places, bounds = np.arange(len(free)), text.sentence_bounds
    firsts, limits = np.repeat(bounds[:-1], np.diff(bounds)), np.repeat(bounds[1:], np.diff(bounds))
    before = totals[np.maximum(places - 1, firsts)]
    one, two = (
        np.maximum(before - totals[np.minimum(places + width + 1, limits)] - _USUAL_SURPRISE * width, _ALWAYS)
        for width in (1, 2)
    )
    paired = np.roll(free, -1) & (places + 1 < limits)
    return firsts, limits, np.where(free, one, -1), np.where(paired, np.minimum(two, _DEAREST_PAIR), -1)


@kernel
def _weigh(
    graph: Graph,
    costs: np.ndarray,
    written: _Written,
    hoped: np.ndarray,
    trials: np.ndarray,
    states: np.ndarray,
    gains: np.ndarray,
) -> int:
    """Estimate gains from each word and the next. Trials over `FLOOR` move up, and are counted."""
    hopeful = kept = 0
    for index in range(len(trials)):
        coming, trial = at(trials, min(index + _AHEAD, len(trials) - 1)), at(trials, index)
        if at(written.states, coming.start) != EPSILON:
            expect(graph, at(written.states, coming.start), wide(coming.word))
        state, weight, backoff, _ = advance(graph, at(written.states, trial.start), wide(trial.word))
        gain = (
            weight
            + backoff
            + (at(written.starting, trial.start) - (costs[trial.entry] + costs[trial.second]))
        )
        if gain + at(hoped, trial.end - 1) >= 0:
            trials[hopeful], states[hopeful], gains[hopeful] = trial, state, gain
            hopeful += 1
    for index in range(hopeful):
        ahead, last = min(index + _AHEAD, hopeful - 1), at(trials, index).end - 1
        expect(graph, at(states, ahead), max(at(written.next_words, at(trials, ahead).end - 1), 0))
        gain = at(gains, index) + at(written.ending, last)
        if at(written.next_words, last) != EMPTY:
            _, weight, backoff, _ = advance(graph, at(states, index), at(written.next_words, last))
            gain += weight + backoff
        if gain > FLOOR:
            trials[kept], gains[kept] = at(trials, index), gain
            kept += 1
    return kept


def _best(table: Substitutes, trials: np.ndarray, gains: np.ndarray) -> Candidates:
    """Each substitution by its best word, and of those the first few at each place."""
    trials = trials[np.lexsort((-gains, trials["place"]))]
    entries, seconds = trials["entry"], trials["second"]
    costs = table.costs[entries] + table.costs[seconds]
    ranked = Candidates(trials["place"].astype(int), table.meant[entries], table.meant[seconds], costs)
    ranked = ranked.where(np.sort(np.unique(ranked.keys, return_index=True)[1]))
    ranks = np.arange(len(ranked.places)) - np.searchsorted(ranked.places, ranked.places)
    return ranked.where(ranks < PER_CHARACTER)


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
