"""Native pupils' slips, as findings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.results import RawEdit
from clsi.feedback.slips.cases import Cases, gather
from clsi.feedback.slips.changes import Changes
from clsi.feedback.slips.characters import LikeCharacters
from clsi.feedback.slips.infill import infill
from clsi.feedback.slips.judge import confidences, shipped_judge
from clsi.feedback.spelling import confidence as usual
from clsi.feedback.spelling.candidates import Candidates, winners
from clsi.feedback.spelling.evidence import Evidence
from clsi.feedback.spelling.finder import SpellingFinder
from clsi.feedback.text_batch import TextBatch
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

_SURE_FIX = 0.65  # the chance that a fix is right, if the place is
_LOOKS_ALIKE = 1.8  # by `Infill.likeness`
_IN_PIECES = 7.5  # by how much, in log10, an idiom is likelier than what makes no words
_NEAR = 12  # characters within which one new full stop is enough
# By the mark that is meant. A comma's message depends on what it replaces.
_MARK_MESSAGES = {"。": "stop", "、": "list_comma", "？": "question", "：": "colon", "": "stray_mark"}
_COMMA_MESSAGES = {"": "pause", "。": "unfinished", "、": "no_list"}


class SlipFinder:
    """A table of `confusions` replaces the shipped like characters."""

    def __init__(self, wfst: Wfst, confusions: Confusions | None, min_confidence: float) -> None:
        self.spelling, self.min_confidence = SpellingFinder(wfst, confusions, min_confidence), min_confidence
        self.like = LikeCharacters(wfst, self.spelling.alike)
        infill(), shipped_judge(False)  # once, before any thread wants them

    def find(self, batch: TextBatch) -> list[RawEdit]:
        text, cases = batch.surveyed.text, gather(self.like, batch.surveyed, batch.reading)
        chances = confidences(text, cases, shipped_judge(batch.reading is not None).log_odds(cases))
        candidates = _as_candidates(cases["characters"].changes)
        judged, usually = _beside_usual(text, candidates, cases["characters"].evidence, chances["characters"])
        # What the usual check marks stays marked in any class. Short of that, the judge is heard first.
        ours = (usually < MIN_CONFIDENCE) & (judged >= self.min_confidence)
        surest = np.where(ours, judged, np.maximum(judged, usually))
        wrong = self.spelling.findings(batch.surveyed, candidates, surest, native=True)
        wrong = _credited(wrong, candidates.where(ours), judged[ours])
        others = [
            *_words(text, cases["words"], chances["places"], chances["words"], self.min_confidence),
            *_marks(text, cases["marks"], chances["marks"], self.min_confidence),
        ]
        return wrong + _apart_from(wrong, others)


def _apart_from(wrong: list[RawEdit], others: list[RawEdit]) -> list[RawEdit]:
    """A wrong character makes its neighbours look odd too, and the rest of its word."""
    beside = {one.start: one.confidence for one in wrong}
    within: dict[int, float] = {}
    for one in wrong:
        word = one.parameters.get("word", "")
        first = one.start - word.find(one.suggested)
        within |= dict.fromkeys(range(first, first + len(word)), one.confidence)
    return [
        one
        for one in others
        if all(beside.get(place, 0) < one.confidence for place in range(one.start - 1, one.end + 1))
        and all(within.get(place, 0) < one.confidence for place in range(one.start, one.end))
    ]


def _credited(wrong: list[RawEdit], judged: Candidates, confidences: np.ndarray) -> list[RawEdit]:
    """Each has the source "spelling" unless its confidence is the judge's, which alone follows the class."""
    ours = {
        (place, confidence)
        for first, width, confidence in zip(judged.places, judged.widths, confidences, strict=True)
        for place in range(first, first + width)
    }
    return [one if (one.start, one.confidence) in ours else replace(one, source="spelling") for one in wrong]


def _as_candidates(changes: Changes) -> Candidates:
    return Candidates(changes.places, changes.meant, changes.seconds, np.zeros(len(changes.places)))


def _beside_usual(
    text: Normalised, candidates: Candidates, evidence: Evidence, chances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The judge's confidence and the usual check's. The judge knows few writers, so it may only add."""
    if not evidence:
        return chances, chances
    odds = (
        evidence["encoder odds"] - usual.ENCODER_CAUTION
        if "encoder odds" in evidence
        else evidence["spelling odds"]
    )
    return chances * usual.is_no_name(evidence), usual.confidences(text, candidates, evidence, odds)


def _words(
    text: Normalised, cases: Cases, amiss: np.ndarray, right: np.ndarray, least: float
) -> Iterator[RawEdit]:
    """Where something is likely to be `amiss` but the change is not likely to be `right`, no fix is given."""
    changes, evidence = cases
    if evidence:  # 不急不慢 is no idiom, but it is no error either
        variants = (evidence["idiom gain"] > 0) & (evidence["look gain"] < _LOOKS_ALIKE)
        variants &= (changes.widths > 0) & (evidence["split gain"] < _IN_PIECES)
        amiss, right = (np.where(variants, own / 3, own) for own in (amiss, right))
    chances = np.maximum(amiss, right)
    for index in winners(text, _as_candidates(changes), chances, least).tolist():
        start, end = int(changes.places[index]), int(changes.places[index] + changes.widths[index])
        fix: str | None = changes.fix(index)
        if right[index] < _SURE_FIX * chances[index]:
            kind, key, fix = "word", "slips.place", None
            start, end = (start, end) if end > start else (start - 1, end + 1)
            if evidence["written echoes"][index]:  # a name or a term
                continue
        elif not changes.widths[index]:
            kind, key = "missing", "slips.dropped"
        elif not fix:
            kind, key = "redundant", "faults.typed_twice" if evidence["doubled"][index] else "slips.stray"
        elif evidence["pronoun"][index]:
            kind, key = "character", "spelling_rule.it"
        elif evidence["look gain"][index] > _LOOKS_ALIKE:
            kind, key = "character", "spelling_alone.shape"
        else:
            kind, key = "word", "slips.non_word"
        yield RawEdit(start, end, fix, kind, float(chances[index]), key)


def _marks(text: Normalised, cases: Cases, chances: np.ndarray, least: float) -> Iterator[RawEdit]:
    changes, stops = cases.changes, set[int]()
    chosen = winners(text, _as_candidates(changes), chances, least)
    spaced = _as_candidates(changes).spaced(text, _NEAR)
    for index in chosen[np.argsort(-chances[chosen], kind="stable")].tolist():
        start, width, fix = int(changes.places[index]), int(changes.widths[index]), changes.fix(index)
        if fix == "。":
            if spaced[index] not in stops:
                stops.update(range(spaced[index] - _NEAR, spaced[index] + _NEAR))
            elif width:
                continue
            else:
                fix = "，"
        key = _COMMA_MESSAGES[chr(text.chars[start]) * width] if fix == "，" else _MARK_MESSAGES[fix]
        yield RawEdit(start, start + width, fix, "punctuation", float(chances[index]), f"slips.{key}")
