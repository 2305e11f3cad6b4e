"""The marks between clauses: one for another, one that is missing, and one that cuts a clause in two."""

import numpy as np

from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.infill import CHARACTER, MARKS, NOTHING
from clsi.feedback.slips.words import is_han
from clsi.feedback.spelling.evidence import Evidence, spellings
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.spelling.lexicon import lexicon
from clsi.text.characters import code_points
from clsi.text.normalise import Normalised, bounds_of, merged

# What is written, what may be meant, and the least gain by the network that is looked into.
_SLIPS = [
    ("，", "。", -0.45),
    ("，", "、", -0.8),
    ("，", "", 1.6),
    ("。", "，", 0.6),
    ("。", "、", 0.0),
    ("。", "？", 0.0),
    ("。", "", 1.3),
    ("、", "，", 1.0),
]
_MISSING, _LACKING = "，。、：", 0.15
_STOPS, _PAUSES = "。？！；…", "，。、？！：；…"
# Well inside so many characters with no mark at all, a full stop is favoured over a comma, by this in log10.
_BREATH, _CLAUSE, _FOR_STOP = 35, 9, 0.5
_LONG = 200  # characters, beyond which lengths are all alike


def proposals(survey: Survey, opinion: Opinion) -> Changes:
    """A mark is in question only between words of one paragraph."""
    text, steps = survey.text, survey.paths.steps
    chars, han = text.chars, is_han(text.chars)
    closed, opened = (han | np.isin(chars, code_points(marks)) for marks in ('"》）', '"《'))
    joined = np.ones(len(chars) + 1, bool)
    joined[text.paragraph_bounds] = False
    follows, precedes = np.roll(closed, 1) & joined[:-1], np.roll(opened, -1) & joined[1:]
    parts = []
    for written, meant, least in _SLIPS:
        places = np.flatnonzero((chars == ord(written)) & follows & precedes)
        changes = Changes.of(places, 1, ord(meant or "\0"))
        parts.append(changes.where(opinion.gains(changes) > least))
    joined[text.sentence_bounds] = False
    gaps = steps["start"][
        (np.roll(closed, 1) & opened & joined[:-1] & (han | np.roll(han, 1)))[steps["start"]]
    ]
    kinds = opinion.before.kinds[gaps]
    chances = kinds[:, [MARKS.index(mark) for mark in _MISSING]]
    first, limit = _around(text, np.isin(chars, code_points(_PAUSES)), Changes.of(gaps, 0, 0))
    breathless = (limit - first > _BREATH) & (np.minimum(gaps - first, limit - gaps) > _CLAUSE)
    favoured = chances + np.outer(breathless, code_points(_MISSING) == ord("。")) * _FOR_STOP
    missing = Changes.of(gaps, 0, code_points(_MISSING)[favoured.argmax(axis=1)])
    return Changes.merged(*parts, missing.where(chances.max(axis=1) - kinds[:, NOTHING] > _LACKING))


def examine(survey: Survey, opinion: Opinion, changes: Changes) -> tuple[Changes, Evidence]:
    if not len(changes.places):
        return changes, {}
    text, (places, widths, _, _) = survey.text, changes
    evidence = opinion.evidence(changes)
    kinds = np.where(widths[:, None] > 0, opinion.instead.kinds[places], opinion.before.kinds[places])
    for name, kind in (("comma", 0), ("stop", 1), ("list comma", 2), ("character", CHARACTER)):
        evidence[f"{name} infill"] = kinds[:, kind]
    commas, stops = text.chars == ord("，"), np.isin(text.chars, code_points(_STOPS))
    pauses = np.isin(text.chars, code_points(_PAUSES))
    units = {"clause": pauses, "sentence": stops, "paragraph": np.zeros_like(stops)}
    spans = {name: _around(text, ends, changes) for name, ends in units.items()}
    for name, (first, limit) in spans.items():
        evidence[f"{name} before"], evidence[f"{name} after"] = places - first, limit - places - widths
        evidence[f"{name} length"] = np.minimum(limit - first, _LONG)
    first, limit = spans["clause"]
    evidence["clause balance"] = np.abs(evidence["clause before"] - evidence["clause after"] + 1)
    for side, there in (("last", first - 1), ("next", limit - 1)):
        own = (there >= spans["paragraph"][0]) & (there >= 0)
        evidence[f"{side} mark"] = np.where(own, opinion.tokens[there], -1)
        for name, kind in (("stop", 1), ("list comma", 2)):
            evidence[f"{side} {name} infill"] = own * opinion.instead.kinds[there, kind]
    first, limit = spans["sentence"]
    counted, due = bounds_of(commas), np.append(0, np.cumsum(commas * 10.0 ** opinion.instead.kinds[:, 1]))
    for name, totals in (("commas", counted), ("stops due", due)):
        evidence[f"{name} before"] = totals[places] - totals[first]
        evidence[f"{name} after"] = totals[limit] - totals[places + widths]
        evidence[f"{name} in sentence"] = totals[limit] - totals[first]
    evidence["shorter side"] = np.minimum(evidence["sentence before"], evidence["sentence after"])
    evidence["lead in stop"] = kinds[:, 1] - _likeliest_stop_near(opinion, commas, places, first, limit)
    steps = survey.paths.steps
    for side, there in (("last", places - 1), ("next", places + widths)):
        own = np.minimum(np.searchsorted(steps["end"], there, side="right"), len(steps) - 1)
        evidence[f"{side} part"] = lexicon().part(spellings(survey.paths, own))
        evidence[f"{side} order"] = steps["order"][own]
    quotes = bounds_of(text.chars == ord('"'))
    evidence["quoted"] = (quotes[places] - quotes[spans["paragraph"][0]]) % 2
    return changes, evidence | _habits(text, opinion, places, stops, pauses)


def _around(text: Normalised, ends: np.ndarray, changes: Changes) -> tuple[np.ndarray, np.ndarray]:
    """From the end before each change to the end after it, within its paragraph."""
    bounds = merged(text.paragraph_bounds, np.flatnonzero(ends) + 1)
    firsts = bounds[np.searchsorted(bounds, changes.places, side="right") - 1]
    return firsts, bounds[np.searchsorted(bounds, changes.places + changes.widths, side="right")]


def _likeliest_stop_near(
    opinion: Opinion, commas: np.ndarray, places: np.ndarray, firsts: np.ndarray, limits: np.ndarray
) -> np.ndarray:
    """The highest chance of a full stop at the two commas on each side, within the sentence."""
    others = np.append(np.flatnonzero(commas), -1)
    ranks = np.searchsorted(others[:-1], places)[:, None] + np.arange(-2, 3)
    near = others.take(np.where(ranks < 0, len(others), ranks), mode="clip")
    counts = (near >= firsts[:, None]) & (near < limits[:, None]) & (near != places[:, None])
    return np.where(counts, opinion.instead.kinds[near, 1], -3).max(axis=1)


def _habits(
    text: Normalised, opinion: Opinion, places: np.ndarray, stops: np.ndarray, pauses: np.ndarray
) -> Evidence:
    """How the whole text is punctuated, beside how the network would punctuate it."""
    owners = np.repeat(np.arange(len(text.text_bounds) - 1), np.diff(text.text_bounds))
    kinds = 10.0**opinion.instead.kinds
    expected = {
        "stops": (stops, pauses * kinds[:, 1] / kinds[:, :2].sum(axis=1)),
        "list commas": (text.chars == ord("、"), pauses * kinds[:, 2]),
        "pauses": (pauses, pauses + ~pauses * 10.0 ** opinion.before.kinds[:, 0]),
    }
    return {
        f"share of {name}": ((np.bincount(owners, own) + 2) / (np.bincount(owners, due) + 2))[owners[places]]
        for name, (own, due) in expected.items()
    }
