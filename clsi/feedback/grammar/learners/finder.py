"""Finding missing, redundant, wrong and misordered words."""

import numpy as np

from clsi.feedback.grammar.learners.detector import WEIGHTS, load_detector
from clsi.feedback.grammar.learners.proposals import Proposal
from clsi.feedback.grammar.learners.ranker import Choice, choose, favour_sure_fix, temper
from clsi.feedback.grammar.learners.reasons import EditContext, explain
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary, word_bounds
from clsi.feedback.results import RawEdit
from clsi.feedback.spelling.guards import Survey
from clsi.feedback.text_batch import TextBatch
from clsi.text.characters import as_text
from clsi.wfst.transducer import Wfst

SURE_FIX = 0.3  # below this chance that a teacher would make the very same fix, the place is marked alone
_WITNESSED = 0.2  # the least confidence at which an error counts towards its text's rate
_REACH = 60  # characters on each side in which a reason is looked for


class LearnerFinder:
    def __init__(self, wfst: Wfst, min_confidence: float) -> None:
        self.wfst, self.min_confidence = wfst, min_confidence

    def find(self, batch: TextBatch) -> list[RawEdit]:
        surveyed, reading = batch.surveyed, batch.reading
        if not surveyed.free.any():
            return []
        detector = load_detector(WEIGHTS, reading is not None)
        proposals, evidence = detector.examine(self.wfst, surveyed, reading)
        if not proposals:
            return []
        texts, words = surveyed.text.text_bounds, word_bounds(surveyed.paths)
        least = self.min_confidence / 2  # a sure fix may yet nearly double the odds
        choices = choose(proposals, detector.ranker.chances(evidence), least, texts.tolist())
        if reading:  # the head knows little edited text, and the base weights know much
            chances = load_detector(WEIGHTS, False).ranker.chances(evidence)
            choices = temper(choices, choose(proposals, chances, _WITNESSED, texts.tolist()), texts)
        return [
            _finding(choice, _context(choice.proposal, surveyed, words, detector.vocabulary))
            for choice in map(favour_sure_fix, choices)
            if choice.amiss >= self.min_confidence
        ]


def _finding(choice: Choice, context: EditContext) -> RawEdit:
    start, end, fix, kind, _ = choice.proposal
    if choice.mends < SURE_FIX:
        return RawEdit(start, end, None, kind, choice.amiss, f"learners.{kind}_place")
    return RawEdit(start, end, fix, kind, choice.amiss, *explain(context))


def _context(
    proposal: Proposal, surveyed: Survey, words: np.ndarray, vocabulary: TaggerVocabulary
) -> EditContext:
    start, end, fix, kind, cut = proposal
    chars, sentences = surveyed.text.chars, surveyed.text.sentence_bounds
    opening, closing = sentences[np.searchsorted(sentences, start, side="right") - 1 :][:2]

    def part(place: int) -> str:
        index = np.searchsorted(words, place, side="right")
        return (
            vocabulary.part(as_text(chars[words[index - 1] : words[index]]))
            if opening <= place < closing
            else "."
        )

    written = as_text(chars[start : cut or end])
    before = as_text(chars[max(opening, start - _REACH) : start])
    after = as_text(chars[end : min(closing, end + _REACH)])
    parts = part(start - 1) + part(start) + part(cut or end)
    return EditContext(kind, written, as_text(chars[cut:end]) if cut else fix, before, after, parts)
