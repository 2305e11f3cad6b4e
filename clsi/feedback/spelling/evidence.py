"""The evidence for and against each candidate, as named columns of numbers."""

from typing import NamedTuple

import numpy as np

from clsi.feedback.spelling.alike import LOOK, SAME_SOUND, SOUND, Alike
from clsi.feedback.spelling.candidates import Candidates, propose
from clsi.feedback.spelling.cloze import SIDE, cloze
from clsi.feedback.spelling.grams import LONGEST
from clsi.feedback.spelling.guards import Survey, permitted
from clsi.feedback.spelling.lexicon import lexicon
from clsi.feedback.spelling.names import name_leads
from clsi.feedback.spelling.particles import PARTICLES, doubtful_particles
from clsi.feedback.spelling.set_words import near_words
from clsi.feedback.spelling.usage import Usage
from clsi.text.characters import HAN, kinds_of
from clsi.text.normalise import Normalised, count_within
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.excerpts import excerpts
from clsi.wfst.transducer import Wfst

Evidence = dict[str, np.ndarray]

REACH = 4  # characters on each side that the dictionary and the counts see
_WORDS_AROUND = 3  # words on each side that are decoded again
_HOPELESS = -1.9  # a blend of gains below which next to no candidate is accepted
_NO_RIVAL = -8.0
_RARE = 10  # uses of a character in learners' sentences


class _Phrases(NamedTuple):
    """The words around each candidate, decoded by themselves. Candidates may share a phrase."""

    paths: Paths
    places: np.ndarray

    def of_each(self, column: np.ndarray) -> np.ndarray:
        """From a number for each phrase to one for each candidate."""
        return column[
            np.searchsorted(self.paths.steps["start"][self.paths.sentence_bounds[1:-1]], self.places, "right")
        ]


def examine(
    wfst: Wfst, alike: Alike, usage: Usage, survey: Survey, *others: Candidates
) -> tuple[Candidates, Evidence]:
    """Every substitution that is allowed and has a chance, and what speaks for it. `others` all have one."""
    text, paths, free, _ = survey
    trusted = Candidates.merged(
        near_words(alike, text, paths, free), doubtful_particles(alike, survey), *others
    )
    candidates = Candidates.merged(propose(wfst, alike.confusions, text, paths, free), trusted)
    candidates = candidates.where(permitted(text, candidates))
    if not len(candidates.places):
        return candidates, {}
    phrases, windows = _phrases(wfst, text, paths, candidates), _windows(text, candidates)
    evidence = _first_look(usage, candidates, phrases, windows)
    kept = (evidence["blend"] > _HOPELESS) | np.isin(candidates.keys, trusted.keys)
    candidates, evidence = candidates.where(kept), {name: column[kept] for name, column in evidence.items()}
    evidence["lm size"] = np.full(len(candidates.places), np.log10(sum(wfst.ngram_counts)))
    for side, (path, places) in phrases.items():
        evidence |= {
            f"{side} {name}": column for name, column in _from_path(wfst, path, places[kept]).items()
        }
    evidence |= _from_style(usage, text, paths, candidates.places)
    evidence |= _from_slips(usage, windows["written"][kept], candidates.meant)
    evidence |= _from_neighbours(windows["written"][kept], candidates.meant)
    evidence |= _from_likeness(alike, text, candidates) | _from_cloze(text, candidates)
    evidence["name lead"] = name_leads(text, paths)[candidates.places] - evidence["net gain"]
    evidence["merit"] = 0.6 * evidence["blend"] + 0.5 * (evidence["cloze gain"] - candidates.costs)
    evidence |= rivalry("merit", candidates.spaced(text), evidence["merit"])
    return candidates, {name: column.astype(np.float32) for name, column in evidence.items()}


def _from_likeness(alike: Alike, text: Normalised, candidates: Candidates) -> Evidence:
    _, kinds = alike.look_up(text.chars[candidates.places], candidates.meant)
    kinds = np.where(kinds, kinds, SAME_SOUND)  # what a user's table adds counts as an ordinary slip
    sounds = kinds & SOUND
    return {"sound": np.where(sounds, sounds & -sounds, 0xFF), "look": kinds & LOOK}


def _from_cloze(text: Normalised, candidates: Candidates) -> Evidence:
    """A second wrong character is weighed first, and then the first beside its mended neighbour."""
    network, (places, meant, seconds, _) = cloze(), candidates
    double, size = np.flatnonzero(seconds), len(places)
    _, firsts, shared = np.unique(places << 18 | seconds, return_index=True, return_inverse=True)
    around = network.around(text, np.append(places[firsts], places[double] + 1))
    around[shared[double], SIDE] = network.tokens(seconds[double])
    states = network.states(around)
    totals = network.totals(states[: len(firsts)])[shared]
    states = states[np.append(shared, np.arange(len(firsts), len(states)))]
    written = network.scores(states, text.chars[np.append(places, places[double] + 1)])
    mended = network.scores(states, np.append(meant, seconds[double]))
    gains = (mended - written)[:size]
    gains[double] += (mended - written)[size:]
    return {
        "cloze gain": gains,
        "written cloze": written[:size] - totals,
        "meant cloze": mended[:size] - totals,
    }


def _first_look(
    usage: Usage, candidates: Candidates, phrases: dict[str, _Phrases], windows: dict[str, np.ndarray]
) -> Evidence:
    """Enough to tell the hopeless candidates by their `blend`."""
    scores, words = (
        {side: own.of_each(measure(own.paths)) for side, own in phrases.items()}
        for measure in (lambda paths: paths.scores, lambda paths: np.diff(paths.sentence_bounds))
    )
    meant = phrases["meant"].paths
    evidence = {
        "cost": candidates.costs,
        "width": candidates.widths,
        "gain": scores["meant"] - scores["written"],
        "words saved": words["written"] - words["meant"],
        "meant fluency": meant.scores / np.diff(meant.steps["end"][meant.sentence_bounds[1:] - 1], prepend=0),
    }
    for side, own in windows.items():
        columns = from_dictionary(own) | from_usage(usage, own[:, REACH - 2 : REACH + 3])
        columns["particle"] = np.select([own[:, REACH] == ord(char) for char in PARTICLES], [1, 2, 3])
        evidence |= {f"{side} {name}": column for name, column in columns.items()}
    for name in ("split", "character model", "in word", "pairs"):
        evidence[f"{name} gain"] = evidence[f"meant {name}"] - evidence[f"written {name}"]
    evidence["net gain"] = evidence["gain"] - candidates.costs
    blend = 0.6 * evidence["gain"] + 0.2 * evidence["split gain"] + 0.4 * evidence["character model gain"]
    evidence["blend"] = blend - candidates.costs
    return evidence


def _from_neighbours(written: np.ndarray, meant: np.ndarray) -> Evidence:
    evidence = {}
    for side, chars in (("left", written[:, REACH - 1]), ("right", written[:, REACH + 1])):
        evidence[f"{side} is han"] = (kinds_of(chars) & HAN) > 0
        evidence[f"{side} repeats"] = (chars == meant) * 1.0 - (chars == written[:, REACH])
    return evidence


def _windows(text: Normalised, candidates: Candidates) -> dict[str, np.ndarray]:
    """The characters around each candidate, with full stops beyond its sentence."""
    around = candidates.places[:, None] + np.arange(-REACH, REACH + 1)
    sentences = np.searchsorted(text.sentence_bounds, candidates.places, side="right")[:, None]
    inside = (around >= text.sentence_bounds[sentences - 1]) & (around < text.sentence_bounds[sentences])
    written = np.where(inside, text.chars.take(around, mode="clip"), ord("。")).astype(np.uint32)
    meant = written.copy()
    candidates.write(meant.reshape(-1), np.arange(REACH, meant.size, meant.shape[1]))
    return {"written": written, "meant": meant}


def _phrases(wfst: Wfst, text: Normalised, paths: Paths, candidates: Candidates) -> dict[str, _Phrases]:
    steps, shared = np.unique(
        np.searchsorted(paths.steps["end"], candidates.places, "right"), return_inverse=True
    )
    sentences = np.searchsorted(paths.sentence_bounds, steps, side="right")
    starts = paths.steps["start"][np.maximum(steps - _WORDS_AROUND, paths.sentence_bounds[sentences - 1])]
    ends = paths.steps["end"][np.minimum(steps + _WORDS_AROUND, paths.sentence_bounds[sentences] - 1)]
    written, meant = excerpts(text.chars, starts, ends), excerpts(text.chars, starts[shared], ends[shared])
    letters = candidates.places - starts[shared]
    candidates.write(meant.chars, meant.sentence_bounds[:-1] + letters)
    return {
        "written": _Phrases(Decoder(wfst).decode(written), written.sentence_bounds[shared] + letters),
        "meant": _Phrases(Decoder(wfst).decode(meant), meant.sentence_bounds[:-1] + letters),
    }


def _from_path(wfst: Wfst, paths: Paths, places: np.ndarray) -> Evidence:
    """The word at each place and its neighbours, in the path of the phrase that holds the place."""
    steps, weights = paths.steps, paths.punished(2)
    here = np.searchsorted(steps["end"], places, side="right")
    phrases = np.searchsorted(paths.sentence_bounds, here, side="right")
    first, limit = paths.sentence_bounds[phrases - 1], paths.sentence_bounds[phrases]
    lengths, unigrams = steps["end"] - steps["start"], wfst.graph.unigrams[steps["word"]]
    columns = {"length": lengths, "order": steps["order"], "weight": weights, "lift": weights - unigrams}
    evidence = {"unigram": unigrams[here], "letter": places - steps["start"][here]}
    for name, shift in (("last", -1), ("this", 0), ("next", 1), ("later", 2)):
        inside = (here + shift >= first) & (here + shift < limit)
        there = np.where(inside, here + shift, here)
        evidence[f"{name} part"] = inside * lexicon().part(spellings(paths, there))
        if name != "later":
            evidence |= {f"{name} {key}": inside * column[there] for key, column in columns.items()}
    return evidence


def spellings(paths: Paths, steps: np.ndarray) -> np.ndarray:
    """The first characters of each step's word, padded with zeros."""
    letters = paths.steps["start"][steps, None] + np.arange(LONGEST)
    return np.where(letters < paths.steps["end"][steps, None], paths.corrected.take(letters, mode="clip"), 0)


def from_dictionary(windows: np.ndarray) -> Evidence:
    frequencies = lexicon().frequencies(windows)
    covering = {run: column for run, column in frequencies.items() if run[0] <= REACH < run[1]}
    by_length = [
        np.max([column for (start, end), column in covering.items() if end - start == length], axis=0)
        for length in range(1, LONGEST + 1)
    ]
    return {
        "split": lexicon().best_split(frequencies),
        "alone": by_length[0],
        "word with left": frequencies[REACH - 1, REACH + 1],
        "word with right": frequencies[REACH, REACH + 2],
        "word of three": by_length[2],
        "word of four": by_length[3],
        "in word": np.max(by_length[1:], axis=0),
    }


def from_usage(usage: Usage, windows: np.ndarray) -> Evidence:
    """`windows` are five characters wide."""
    counts = usage.counts(windows)
    return {
        "character model": np.sum([usage.log_probability(counts, column) for column in (2, 3, 4)], axis=0),
        "uses": counts[2, 3],
        "left pair": counts[1, 3],
        "right pair": counts[2, 4],
        "pairs": np.log1p(counts[1, 3]) + np.log1p(counts[2, 4]),
        "middle triple": counts[1, 4],
        "outer triples": counts[0, 3] + counts[2, 5],
    }


def _from_style(usage: Usage, text: Normalised, paths: Paths, places: np.ndarray) -> Evidence:
    """How plain the sentence is. A rare word is suspect among plain ones, and at home among rare ones."""
    chars, bounds = text.chars, text.sentence_bounds
    familiar = usage.grams[np.column_stack([chars, np.roll(chars, -1)])] > 0
    familiar[bounds[1:] - 1] = True
    shares = {"familiar pairs": familiar, "rare characters": usage.grams[chars[:, None]] < _RARE}
    sentences, lengths = np.searchsorted(bounds, places, side="right") - 1, np.diff(bounds)
    evidence = {name: (count_within(mask, bounds) / lengths)[sentences] for name, mask in shares.items()}
    return evidence | {"sentence fluency": (paths.scores / lengths)[sentences]}


def _from_slips(usage: Usage, written: np.ndarray, meant: np.ndarray) -> Evidence:
    slip = np.column_stack([written[:, REACH], meant])
    evidence = {"slips": usage.slips_before[slip]}
    uses = usage.grams[slip[:, :1]] + usage.slips_before[slip[:, :1]]
    evidence["slip share"] = evidence["slips"] / (uses + 2)
    for n in (1, 2):
        before = usage.slips_before[np.hstack([slip, written[:, REACH - n : REACH]])]
        after = usage.slips_after[np.hstack([slip, written[:, REACH + 1 : REACH + 1 + n]])]
        evidence[f"slips beside {n}"] = before + after
        evidence[f"slip share beside {n}"] = np.maximum(
            before / (before + usage.grams[written[:, REACH - n : REACH + 1]] + 1),
            after / (after + usage.grams[written[:, REACH : REACH + 1 + n]] + 1),
        )
    return evidence


def rivalry(name: str, places: np.ndarray, merits: np.ndarray) -> Evidence:
    """How each candidate stands against the others at its place, and against those next to it."""
    best, second = np.full((2, places.max(initial=0) + 2), _NO_RIVAL)
    np.maximum.at(best, places, merits)
    leads = merits == best[places]
    np.maximum.at(second, places[~leads], merits[~leads])
    return {
        f"lead here in {name}": merits - np.where(leads, second[places], best[places]),
        f"lead nearby in {name}": merits - np.maximum(best[places - 1], best[places + 1]),
    }
