"""Changes that might be made to a text, and what the infill network thinks of each."""

from typing import NamedTuple

import numpy as np

from clsi.feedback.slips.infill import CHARACTER, EDGE, NOTHING, Expected, infill
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.evidence import Evidence
from clsi.text.normalise import Normalised


class Changes(NamedTuple):
    """Each takes out a character or two, puts in a character or two, or both."""

    places: np.ndarray  # in `Normalised.chars`
    widths: np.ndarray  # how many it takes out
    meant: np.ndarray  # the code point that it puts in, or 0
    seconds: np.ndarray  # likewise

    @classmethod
    def of(cls, places: np.ndarray, width: int, meant: np.ndarray | int) -> "Changes":
        none = np.zeros(len(places), np.uint32)
        return cls(places, np.full(len(places), width), none + meant, none)

    @classmethod
    def of_candidates(cls, candidates: Candidates) -> "Changes":
        return cls(candidates.places, candidates.widths, candidates.meant, candidates.seconds)

    @classmethod
    def merged(cls, *parts: "Changes") -> "Changes":
        """Each once, in order of place."""
        whole = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return whole.where(np.unique(whole.slots << 21 | whole.meant, return_index=True)[1])

    @property
    def slots(self) -> np.ndarray:
        """Gaps and characters alternate here, so that an insertion, too, has a place of its own."""
        return 2 * self.places.astype(np.int64) + (self.widths > 0)

    def where(self, keep: np.ndarray) -> "Changes":
        return Changes(*(column[keep] for column in self))

    def fix(self, index: int) -> str:
        return "".join(chr(code) for code in (self.meant[index], self.seconds[index]) if code)


class Opinion:
    """The network's reading of a text. Chances are log10."""

    def __init__(self, text: Normalised) -> None:
        self.text, self.network = text, infill()
        self.instead, self.before = self.network.read(text)
        self.tokens = self.network.tokens(text.chars)
        self.totals = self.network.totals(self.instead.states)
        self.written = self._chances(self.instead, self.totals, text.chars)  # of each character as it stands
        sums = np.diff(np.append(0, np.cumsum(self.written, dtype=float))[text.text_bounds])
        self.means = sums / np.maximum(np.diff(text.text_bounds), 1)  # of each text

    def of(self, changes: Changes) -> tuple[np.ndarray, np.ndarray]:
        """The chance of what is written at each place, and of what the change would put there."""
        gaps, places = changes.widths == 0, changes.places
        written = self.written[places]
        meant = self._chances(self.instead.at(places), self.totals[places], changes.meant)
        before = self.before.at(places[gaps])
        written[gaps] = before.kinds[:, NOTHING]
        meant[gaps] = self._chances(before, self.network.totals(before.states), changes.meant[gaps])
        return written, meant

    def gains(self, changes: Changes) -> np.ndarray:
        written, meant = self.of(changes)
        return meant - written

    def likeness(self, changes: Changes) -> np.ndarray:
        return self.network.likeness(self.text.chars[changes.places] * (changes.widths > 0), changes.meant)

    def evidence(self, changes: Changes) -> Evidence:
        (written, meant), places = self.of(changes), changes.places
        bounds = self.text.sentence_bounds
        sentences = np.searchsorted(bounds, places, side="right")
        evidence = {"infill gain": meant - written, "written infill": written, "meant infill": meant}
        for shift in (-2, -1, 1, 2):
            there = places + shift - (shift > 0) * (changes.widths == 0)
            inside = (there >= bounds[sentences - 1]) & (there < bounds[sentences])
            evidence[f"infill at {shift}"] = inside * self.written.take(there, mode="clip")
        following = np.minimum(places + changes.widths, bounds[sentences] - 1)
        means = np.add.reduceat(self.written, bounds[:-1]) / np.diff(bounds)
        return evidence | {
            "text infill": self.means[np.searchsorted(self.text.text_bounds, places, side="right") - 1],
            "sentence infill": means[sentences - 1],
            "nothing instead": self.instead.kinds[places, NOTHING],
            "nothing before": self.before.kinds[places, NOTHING],
            "nothing after": self.before.kinds[following, NOTHING],
            "written rank": self.tokens[places] * (changes.widths > 0),
            "meant rank": self.network.tokens(changes.meant) * (changes.meant > 0),
            "taken": changes.widths,
            "look gain": (likeness := self.likeness(changes)),
            "infill and look gain": meant - written + likeness,
        }

    def _chances(self, expected: Expected, totals: np.ndarray, chars: np.ndarray) -> np.ndarray:
        tokens = self.network.tokens(chars)
        kinds = np.where(chars == 0, NOTHING, np.where(tokens < EDGE, tokens, CHARACTER))
        which = np.minimum(self.network.scores(expected.states, tokens) - totals, 1)
        return expected.kinds[np.arange(len(chars)), kinds] + (kinds == CHARACTER) * which
