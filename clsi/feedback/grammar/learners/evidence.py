"""The evidence for and against each proposal, as named columns of numbers."""

from collections.abc import Sequence

import numpy as np

from clsi.encoders.characters import Reading
from clsi.feedback.grammar.learners.expectations import expected
from clsi.feedback.grammar.learners.proposals import LONGEST, TYPES, Precedents, Proposal
from clsi.feedback.grammar.learners.tagger import EARLY, LATE, MISSING, REDUNDANT, RIGHT, WRONG, Tags
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary, word_bounds
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import HAN, as_text, kinds_of
from clsi.wfst.edits import weigh_edits
from clsi.wfst.transducer import Wfst

Evidence = dict[str, np.ndarray]

_USUAL_RATE = 0.04  # of suspect characters
_DOUBT = 20  # how many characters that usual rate is worth, against those of one sentence or text


class Examiner:
    def __init__(self, surveyed: Survey, proposals: Sequence[Proposal], vocabulary: TaggerVocabulary) -> None:
        self.text, self.paths, self.vocabulary = surveyed.text, surveyed.paths, vocabulary
        starts, ends, self.fixes, types, cuts = zip(*proposals, strict=True)
        self.starts, self.ends, self.cuts, self.types = map(np.array, (starts, ends, cuts, types))
        string = as_text(self.text.chars)
        self.written = [string[start:end] for start, end in zip(starts, ends, strict=True)]
        self.sentences = np.searchsorted(self.text.sentence_bounds, self.starts, side="right") - 1

    def from_edits(self, precedents: Precedents) -> Evidence:
        bounds, pairs = word_bounds(self.paths), list(zip(self.written, self.fixes, strict=True))
        han = (kinds_of(self.text.chars) & HAN) > 0
        columns = {
            "written length": np.log1p(self.ends - self.starts),
            "fix length": np.log1p([len(fix) for fix in self.fixes]),
            "whole words": np.isin(self.starts, bounds) & np.isin(self.ends, bounds),
            "opens clause": self._at(han, self.starts - 1) == 0,
            "closes clause": self._at(han, self.ends) == 0,
            "precedents": np.log1p([precedents.get(written, {}).get(fix, 0) for written, fix in pairs]),
            "kindred": [not set(written).isdisjoint(fix) for written, fix in pairs],
            "rarity": np.log([self.vocabulary.word_ids.get(w, 0) or 1e5 if w else 1 for w in self.written]),
        }
        return {name: self.types == name for name in TYPES} | {n: np.array(c) for n, c in columns.items()}

    def from_lm(self, wfst: Wfst) -> Evidence:
        gains = weigh_edits(wfst, self.text, self.paths, self.starts, self.ends, self.fixes)
        evidence = {f"{name} gain": np.clip(column, -8, 8) for name, column in gains._asdict().items()}
        steps = self.paths.steps
        lifts = self.paths.punished(2) - wfst.graph.unigrams[steps["word"]]
        lifts = np.repeat(lifts, steps["end"] - steps["start"])
        for name, places in (("last", self.starts - 1), ("this", self.starts), ("next", self.ends)):
            evidence[f"{name} lift"] = self._at(lifts, places)
        return evidence

    def from_tags(self, tags: Tags) -> Evidence:
        chances, inserting = tags.chances, self.types == "missing"
        suspect, gaps = 1 - chances[:, RIGHT], chances[:, MISSING]
        places = self.starts[:, None] + np.arange(LONGEST)
        inside = places < np.maximum(self.ends, self.starts + 1)[:, None]
        places = np.where(inside, places, self.starts[:, None])
        own = chances[places, self._labels(places)]
        earlier = self._at(chances, self.starts - 1, self._labels(self.starts[:, None] - 1)[:, 0])
        later = self._at(chances, self.ends + inserting, self._labels(self.ends[:, None])[:, 0])
        columns = {
            "own": np.mean(own, axis=1, where=inside),
            "own least": own.min(axis=1),
            "own before": earlier,
            "own after": later,
            "suspect": suspect[places].max(axis=1),
            "suspect before": self._at(suspect, self.starts - 1),
            "suspect after": self._at(suspect, self.ends),
            "gap": gaps[places].max(axis=1),
            "gap after": self._at(gaps, self.ends + inserting),
        }
        beside = np.maximum(columns["suspect before"], columns["suspect"])
        columns["amiss"] = 1 - (1 - columns["gap"]) * np.where(
            inserting, 1 - beside, (1 - columns["suspect"]) * (1 - columns["gap after"])
        )
        columns["fix"], columns["best fix"] = self._fix_chances(tags)
        columns["own fix"] = columns["own"] * columns["fix"]
        either = suspect + gaps
        columns["nearby"] = np.mean(
            [self._at(either, place) for n in range(3) for place in (self.starts - 2 - n, self.ends + 1 + n)],
            axis=0,
        )
        for name, bounds in (("sentence", self.text.sentence_bounds), ("text", self.text.text_bounds)):
            sums = np.diff(np.append(0, np.cumsum(either, dtype=float))[bounds])
            rates = (sums + _DOUBT * _USUAL_RATE) / (np.diff(bounds) + _DOUBT)
            columns[name] = rates[np.searchsorted(bounds, self.starts, side="right") - 1]
        return {name: log_odds(column) for name, column in columns.items()}

    def from_reading(self, reading: Reading) -> Evidence:
        """Where a word is missing or stray, the masked-LM head often expects its neighbour in its place."""
        chars, bounds = self.text.chars, self.text.sentence_bounds
        before = np.maximum(self.starts - 1, bounds[self.sentences])
        after = np.minimum(self.ends, bounds[self.sentences + 1] - 1)
        last = np.maximum(self.ends - 1, before)
        edges = zip(self.fixes, chars[after].tolist(), chars[before].tolist(), strict=True)
        opening, closing = np.array([(ord(f[0]), ord(f[-1])) if f else (a, b) for f, a, b in edges]).T
        sides = {"before": before, "first": self.starts, "last": last, "after": after}
        asked = {f"written {name}": (places, chars[places]) for name, places in sides.items()}
        asked |= {"fix first": (self.starts, opening), "fix last": (last, closing)}
        logs = expected(reading, *(np.stack(column) for column in zip(*asked.values(), strict=True)))
        # Log-odds, since most written characters are all but certain.
        odds = np.maximum(logs, -16) - np.log(1e-4 - np.expm1(logs))
        return {f"expected {name}": column for name, column in zip(asked, odds, strict=True)}

    def _labels(self, places: np.ndarray) -> np.ndarray:
        """The label that each proposal, a row, expects at each of its `places`."""
        kinds = [self.types[:, None] == name for name in TYPES]
        return np.select(
            kinds, [MISSING, REDUNDANT, WRONG, np.where(places < self.cuts[:, None], EARLY, LATE)]
        )

    def _fix_chances(self, tags: Tags) -> np.ndarray:
        """The chance of each proposal's fix, and that of the likeliest at its place."""
        ids = np.array([self.vocabulary.fix_ids.get(fix, 0) for fix in self.fixes])
        found = np.full((2, len(ids)), 0.9)
        for name, kind in (("missing", "inserted"), ("word", "substituted")):
            own = self.types == name
            places, rows = np.unique(self.starts[own], return_inverse=True)
            chances = tags.fixes(kind, places)
            chances[:, 0] = 0
            found[:, own] = chances[rows, ids[own]], chances.max(axis=1)[rows]
        return found

    def _at(self, values: np.ndarray, places: np.ndarray, *columns: np.ndarray) -> np.ndarray:
        """The value at a place for each proposal, or 0 where that is outside the proposal's sentence."""
        bounds = self.text.sentence_bounds
        inside = (places >= bounds[self.sentences]) & (places < bounds[self.sentences + 1])
        return inside * values[(np.where(inside, places, 0), *columns)]


def log_odds(chances: np.ndarray) -> np.ndarray:
    chances = np.clip(chances, 0.001, 0.999)
    return np.log(chances / (1 - chances))
