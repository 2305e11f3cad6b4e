"""Proposing: a quick estimate of each confusable character's gain, to keep the few that might win."""

from typing import NamedTuple

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.trials import Stakes, list_trials, read_words
from clsi.lm.trie import EMPTY
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import Confusions, Substitutes
from clsi.wfst.decoder import Paths
from clsi.wfst.transducer import EPSILON, INITIAL, Graph, Wfst

PER_CHARACTER = 3
FLOOR = -2.5  # the lowest estimate, net of its cost, that is looked at more closely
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
    meant, costs = table.meant, table.costs
    # The best weight that each word is likely to get, known without a look at any arc. EMPTY has none.
    hopes = np.append(np.minimum(graph.unigrams.astype(float) + _LIFT, -0.5), -np.inf)
    ending = written.ending + np.where(written.next_words == EMPTY, 0, hopes[written.next_words]) - FLOOR
    letters = alphabet.spell(text.chars)
    firsts, limits, one, two = _budgets(text, written.totals, free & (text.chars + 1 < len(table.bounds)))
    stakes = Stakes(text.chars, letters, firsts, limits, one, two, written.starting, ending)
    parts = [
        _best(graph, table, written, ending, own)
        for own in list_trials(graph, alphabet, table, stakes, hopes)
    ]
    places, entries, seconds = np.hstack([np.zeros((3, 0), int), *parts])
    return Candidates(places, meant[entries], meant[seconds], costs[entries] + costs[seconds])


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


def _best(
    graph: Graph, table: Substitutes, written: _Written, hoped: np.ndarray, trials: np.ndarray
) -> np.ndarray:
    """The places and entries of the best trials, by the log10 probability of each word and the next."""
    _, entries, seconds, words, starts, ends = trials
    states, gains = read_words(graph, written.states[starts], words)
    gains += written.starting[starts] - (table.costs[entries] + table.costs[seconds])
    hopeful = np.flatnonzero(gains + hoped[ends - 1] >= 0)
    lasts = ends[hopeful] - 1
    gains, following = gains[hopeful] + written.ending[lasts], written.next_words[lasts]
    followed = np.flatnonzero(following != EMPTY)
    gains[followed] += read_words(graph, states[hopeful[followed]], following[followed])[1]
    ranked = trials[:3, hopeful[gains > FLOOR]]
    ranked = ranked[:, np.lexsort((-gains[gains > FLOOR], ranked[0]))]
    keys = Candidates(ranked[0], table.meant[ranked[1]], table.meant[ranked[2]], table.costs[ranked[1]]).keys
    ranked = ranked[:, np.sort(np.unique(keys, return_index=True)[1])]  # each substitution by its best word
    return ranked[:, np.arange(ranked.shape[1]) - np.searchsorted(ranked[0], ranked[0]) < PER_CHARACTER]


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
