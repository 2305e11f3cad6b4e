"""With the encoder: the suspect places are hidden, and it guesses what belongs in each."""

import numpy as np

from clsi.encoders.characters import MASK, Reading
from clsi.feedback.slips.changes import Changes, Opinion
from clsi.feedback.slips.characters import is_paired
from clsi.feedback.slips.infill import NOTHING
from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.evidence import Evidence
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import HAN, as_text, code_points, kinds_of
from clsi.text.normalise import split

_SUSPECT = -5.0  # the probe's log odds from which a character is hidden
_UNEXPECTED = -4.0  # or the infill network's log10 chance below which it is
_LACKING = -0.8  # or the log10 chance that a gap should stay empty
_APART = 3  # slots: two hidden characters have one in sight between them
_GUESSES = 20  # that are kept of each place
_LIKELY = -1.0  # the log10 chance from which the best is proposed
_OUT_OF_PLACE = -2.5  # the log10 chance of the written character, below which an unlike one is proposed
_UNSEEN = -9.0  # stands for a chance that was not asked for
_PAUSES = "，。、？！：；"
_ROWS = 256
_LN10 = np.log(10)


class Guesses:
    """Slots are those of `Changes`. Chances are log10."""

    def __init__(
        self, reading: Reading, suspicion: np.ndarray, survey: Survey, opinion: Opinion, marks: Changes
    ) -> None:
        self.encoder, self.suspicion, self.survey = reading.encoder, suspicion, survey
        self.slots, text = _hidden(suspicion, survey, opinion, marks), survey.text
        chars, gaps = text.chars.copy(), self.slots[self.slots % 2 == 0] // 2
        chars[self.slots[self.slots % 2 == 1] // 2] = ord(MASK)
        bounds = text.text_bounds + np.searchsorted(gaps, text.text_bounds)
        self.states = self.encoder.masked(split(np.insert(chars, gaps, ord(MASK)), bounds))
        self.han = (kinds_of(self.encoder.characters) & HAN) > 0
        self.written = self.encoder.tokens(as_text(text.chars[self.slots // 2]))
        pauses, summaries = self.encoder.tokens(_PAUSES), []
        for start in range(0, len(self.slots), _ROWS):
            rows = self.encoder.log_probabilities(self.states[start : start + _ROWS]) / _LN10
            own = rows[np.arange(len(rows)), self.written[start : start + _ROWS]]
            summaries.append((own, rows[:, pauses], *self._best(rows)))
        none = (
            np.zeros(0),
            np.zeros((0, len(pauses))),
            np.zeros((0, _GUESSES), np.uint32),
            np.zeros((0, _GUESSES)),
        )
        self.kept, self.pauses, self.best, self.chances = map(
            np.concatenate, zip(none, *summaries, strict=True)
        )

    def _best(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's likeliest Chinese characters, and their chances."""
        rows = np.where(self.han, rows, 2 * _UNSEEN)
        tokens = np.argpartition(-rows, _GUESSES, axis=1)[:, :_GUESSES]
        tokens = np.take_along_axis(tokens, np.argsort(-np.take_along_axis(rows, tokens, 1), axis=1), 1)
        return self.encoder.characters[tokens], np.take_along_axis(rows, tokens, 1)

    def like_characters(self, alike: Alike) -> Candidates:
        rows, ranks = np.nonzero(
            (self._is_free() & (self.slots % 2 == 1))[:, None] & (self.chances > self.kept[:, None])
        )
        return Candidates.single(alike, self.survey.text, self.slots[rows] // 2, self.best[rows, ranks])

    def other_characters(self) -> Changes:
        """The best guess, in a gap or where the written character is out of place."""
        odd = (self.slots % 2 == 0) | (self.kept < _OUT_OF_PLACE)
        rows = np.flatnonzero(self._is_free() & odd & (self.chances[:, 0] > _LIKELY))
        slots = self.slots[rows]
        return Changes(slots // 2, slots % 2, self.best[rows, 0], np.zeros(len(rows), np.uint32))

    def _is_free(self) -> np.ndarray:
        return self.survey.free[self.slots // 2]

    def evidence(self, changes: Changes) -> Evidence:
        def rows_of(slots: np.ndarray) -> np.ndarray:
            rows = np.searchsorted(self.slots, slots)
            return np.where(np.append(self.slots, -1)[rows] == slots, rows, -1)

        def at(column: np.ndarray, rows: np.ndarray) -> np.ndarray:
            return np.concatenate([column, np.full((1, *column.shape[1:]), _UNSEEN)])[rows]

        rows, wanted = rows_of(changes.slots), changes.meant[:, None]
        chances, pauses = at(self.chances, rows), at(self.pauses, rows)
        options = np.column_stack([at(self.best, rows), np.tile(code_points(_PAUSES), (len(rows), 1))])
        meant = np.where(options == wanted, np.column_stack([chances, pauses]), _UNSEEN).max(axis=1)
        written, padded = at(self.kept, rows) * (changes.widths > 0), np.pad(self.suspicion, (1, 2), "edge")
        return {
            "hidden": rows >= 0,
            "masked gain": np.where(rows >= 0, meant - written, 0),
            "written masked": written,
            "meant masked": meant,
            "best masked": chances[:, 0],
            "meant behind best": meant - np.maximum(chances[:, 0], pauses.max(axis=1)),
            "comma masked": pauses[:, 0],
            "stop masked": pauses[:, 1],
            "list comma masked": pauses[:, 2],
            "pause masked": np.log10((10.0**pauses).sum(axis=1)),
            "probe odds": padded[changes.places + 1],
            "left probe": padded[changes.places],
            "right probe": padded[changes.places + 2],
        }


def _hidden(suspicion: np.ndarray, survey: Survey, opinion: Opinion, marks: Changes) -> np.ndarray:
    """The slots to hide, in order. Where two are too close, a suspect character goes first, then a mark."""
    chars, urgency = survey.text.chars, np.zeros(2 * len(suspicion))
    lacking = opinion.before.kinds[:, NOTHING]
    urgency[0::2] = np.where(lacking < _LACKING, 1 - lacking, 0)
    urgency[2 * survey.text.sentence_bounds[:-1]] = 0
    urgency[marks.slots] = np.maximum(urgency[marks.slots], 1 + 4 * marks.widths)
    unexpected = opinion.written < np.where(is_paired(chars), _UNEXPECTED / 3, _UNEXPECTED)
    suspect = survey.free & ((suspicion > _SUSPECT) | unexpected)
    urgency[1::2][suspect] = np.maximum(7 + suspicion - 0.5 * opinion.written, 0.5)[suspect]
    owners = np.repeat(np.arange(len(survey.text.text_bounds) - 1), 2 * np.diff(survey.text.text_bounds))
    spaced, taken, chosen = np.arange(len(urgency)) + _APART * owners, set[int](), []
    for slot in np.argsort(-urgency, kind="stable")[: np.count_nonzero(urgency)].tolist():
        if spaced[slot] not in taken:
            chosen.append(slot)
            taken.update(range(spaced[slot] - _APART + 1, spaced[slot] + _APART))
    return np.sort(np.array(chosen, int))
