"""Wrong characters: the check's usual candidates, and those that a pupil's essay calls for besides."""

import functools
from itertools import pairwise

import numpy as np

from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.infill import DATA
from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.confidence import learned
from clsi.feedback.spelling.evidence import Evidence, examine, rivalry
from clsi.feedback.spelling.grams import keys_of, keys_of_strings
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.homophones import homophones
from clsi.feedback.spelling.lexicon import lexicon
from clsi.text.characters import code_points
from clsi.wfst.transducer import Wfst

_UNEXPECTED = -2.4  # the log10 chance of a written character, below which like ones are tried
_WORTH_A_LOOK = -0.9  # the network's gain, net of the cost
_CLASSIC_COST = 0.6  # the most that a classic slip is taken to cost
_HOPELESS = -5.5  # joint odds below which no candidate is accepted, unless it is of two characters
_ODD_WORD = -4.0  # the log10 chance of a word's two characters, below which its homophones are tried
_RARER = 1.0  # by how much, in log10, a homophone may be rarer than the written word


@functools.cache
def classic_groups() -> list[str]:
    return " ".join((DATA / "pairs.txt").read_text("utf-8").splitlines()[1:]).split()


@functools.cache
def _classic_keys() -> np.ndarray:
    return keys_of_strings([a + b for group in classic_groups() for a in group for b in group if a != b])


def is_classic(written: np.ndarray, meant: np.ndarray) -> np.ndarray:
    return np.isin(keys_of(np.column_stack([written, meant])), _classic_keys())


def is_paired(chars: np.ndarray) -> np.ndarray:
    return np.isin(chars, code_points("".join(classic_groups())))


class LikeCharacters:
    def __init__(self, wfst: Wfst, alike: Alike) -> None:
        self.wfst, self.alike = wfst, alike
        bounds, meant = alike.confusions.bounds, alike.confusions.meant
        written = np.repeat(np.arange(len(bounds) - 1, dtype=np.uint32), np.diff(bounds))
        entries = np.flatnonzero(is_paired(written))
        entries, self.costs = (
            entries[is_classic(written[entries], meant[entries])],
            alike.confusions.costs.copy(),
        )
        self.costs[entries] = np.minimum(self.costs[entries], _CLASSIC_COST)

    def examine(self, survey: Survey, opinion: Opinion, *others: Candidates) -> tuple[Candidates, Evidence]:
        text, words = survey.text, self._homophones(survey, opinion)
        own = self._expected(survey, opinion), words
        candidates, evidence = examine(self.wfst, self.alike, learned().usage, survey, *own, *others)
        changes = Changes.of_candidates(candidates)
        if not len(candidates.places):
            return candidates, {}
        evidence["spelling odds"] = learned().trees.log_odds(evidence)
        evidence |= opinion.evidence(changes)
        evidence["classic"] = is_classic(text.chars[changes.places], changes.meant) & (changes.widths == 1)
        evidence["homophone"] = np.isin(candidates.keys, words.keys)
        evidence["infill net gain"] = evidence["infill gain"] - candidates.costs
        evidence["joint odds"] = 0.6 * evidence["spelling odds"] + evidence["infill net gain"]
        evidence |= rivalry("joint odds", candidates.spaced(text), evidence["joint odds"])
        kept = (evidence["joint odds"] > _HOPELESS) | (candidates.seconds > 0)
        for trusted in others:
            kept |= np.isin(candidates.keys, trusted.keys)
        return candidates.where(kept), {name: column[kept] for name, column in evidence.items() if kept.any()}

    def _expected(self, survey: Survey, opinion: Opinion) -> Candidates:
        """At each place, the like character that the network would most gladly see there."""
        chars, table, network = survey.text.chars, self.alike.confusions, opinion.network
        doubtful = (opinion.written < _UNEXPECTED) | is_paired(chars)
        places = np.flatnonzero(survey.free & doubtful & (chars + 1 < len(table.bounds)))
        places = places[np.argsort(chars[places], kind="stable")]
        written, firsts = np.unique(chars[places], return_index=True)
        states, tokens = opinion.instead.states[places], network.tokens(table.meant)
        priors, scores, meant = (
            network.biases[tokens] - self.costs,
            np.full(len(places), -np.inf),
            chars[places],
        )
        for char, rows in zip(written.tolist(), pairwise([*firsts.tolist(), len(places)]), strict=True):
            own, entries = slice(*rows), slice(*table.bounds[char : char + 2])
            if entries.stop > entries.start:
                merits = states[own] @ network.outputs[tokens[entries]].T + priors[entries]
                scores[own], meant[own] = merits.max(axis=1), table.meant[entries][merits.argmax(axis=1)]
        found = scores - network.scores(states, opinion.tokens[places]) > _WORTH_A_LOOK
        return Candidates.single(self.alike, survey.text, places[found], meant[found])

    def _homophones(self, survey: Survey, opinion: Opinion) -> Candidates:
        """Where a word of two characters is unexpected, the words that a pinyin keyboard offers beside it."""
        chars, steps = survey.text.chars, survey.paths.steps
        starts = steps["start"][(steps["end"] - steps["start"] == 2) & (steps["order"] <= 1)]
        odd = opinion.written[starts] + opinion.written[starts + 1] < _ODD_WORD
        starts = starts[odd & survey.free[starts] & survey.free[starts + 1]]
        owners, meant = homophones(chars[starts[:, None] + np.arange(2)])
        written = chars[starts[owners, None] + np.arange(2)]
        wrong = written != meant
        costs = np.where(wrong, self.alike.look_up(written, meant)[0], 0).sum(axis=1)
        first = wrong.argmax(axis=1)
        candidates = Candidates(
            starts[owners] + first,
            meant[np.arange(len(meant)), first],
            meant[:, 1] * wrong.all(axis=1),
            costs,
        )
        common = lexicon().frequency(meant) > lexicon().frequency(written) - _RARER
        return candidates.where(np.isfinite(costs) & common)
