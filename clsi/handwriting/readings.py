"""What each character in a strip of writing might be."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from clsi.files.documents.layout import Margins
from clsi.handwriting.networks import BLANK, FRAME, HEIGHT, classes, recognise

MOST_OPTIONS = 10

_LEAST_LIKELY = 0.0003
_FAINTEST = 0.04  # the probability at which a character that the recogniser passed over is still considered
_PADDING = 8
_IN_AN_ESSAY = re.compile(r"[一-鿿〇0-9A-Za-z，。、；：？！“”‘’（）《》「」『』…—·%～℃+=/-]")
_FORMS = dict(
    zip(
        ",;:?!()\"'~﹁﹂﹃﹄︵︶○°⋯–―〈〉<>．.",
        "，；：？！（）“‘～「」『』（）〇。…——《》《》。。",
        strict=True,
    )
)

Edges = tuple[float, float, float, float]  # left, top, right, bottom


class Glyph(NamedTuple):
    """The probability of each reading, the likeliest first. "" says that nothing is written here."""

    options: dict[str, float]
    edges: Edges = (0, 0, 0, 0)  # as shares of the picture
    doubtful: bool = False  # whatever it reads as, it may not belong here

    @property
    def best(self) -> str:
        return next(iter(self.options))


class WrittenLine(NamedTuple):
    glyphs: list[Glyph]
    margins: Margins = Margins(0, 0)

    @property
    def text(self) -> str:
        return "".join(glyph.best for glyph in self.glyphs)

    @property
    def legible(self) -> float:
        """How many of its characters may be expected to be right."""
        return sum(glyph.options[glyph.best] for glyph in self.glyphs if glyph.best)

    @property
    def is_scrap(self) -> bool:
        """Such as the tops of a line that the picture cuts off, or what shows through from the back."""
        return self.legible < 0.65 * len(self.text)

    @property
    def doubted(self) -> "WrittenLine":
        return self._replace(glyphs=[glyph._replace(doubtful=True) for glyph in self.glyphs])

    @property
    def edges(self) -> Edges:
        lefts, tops, rights, bottoms = zip(*(glyph.edges for glyph in self.glyphs), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)


class PageReading(NamedTuple):
    quarters: int  # the turns anticlockwise that set the picture upright. Edges are those before them
    lines: list[WrittenLine]
    aside: list[WrittenLine]  # no part of the essay: printing, a name, what lies behind
    struck: Sequence[WrittenLine] = ()
    is_blank: bool = False  # if not, a page with no lines could not be read


class Frames:
    """The recogniser's view of a strip. Positions are in the pixels of the strip as it was given."""

    def __init__(self, strip: np.ndarray, squeeze: float = 1) -> None:
        """Time goes with the width, of which `squeeze` is the share to keep."""
        width = max(FRAME, round(strip.shape[1] * HEIGHT / strip.shape[0] * squeeze))
        self._scale = strip.shape[1] / width
        fitted = cv2.resize(strip, (width, HEIGHT), interpolation=cv2.INTER_AREA)
        self._chances = recognise(np.pad(fitted, ((0, 0), (_PADDING, _PADDING)), constant_values=255))
        self._positions = ((np.arange(len(self._chances)) + 0.5) * FRAME - _PADDING) * self._scale

    def glyphs(self) -> list[tuple[float, dict[str, float]]]:
        """Each character's position and options, from the frame in which it shows best."""
        leading = self._chances[:, 1:-1].argmax(axis=1) + 1
        strength = self._chances[np.arange(len(leading)), leading]
        shown = strength > self._chances[:, BLANK]
        peaks: list[int] = []
        for frame in np.flatnonzero(strength > _FAINTEST).tolist():
            near = bool(peaks) and frame - peaks[-1] <= 1
            if peaks and leading[frame] == leading[peaks[-1]]:
                near = (
                    bool(shown[peaks[-1] : frame].all())
                    or frame - peaks[-1] <= 2 - shown[[frame, peaks[-1]]].all()
                )
            elif near and shown[frame] and shown[peaks[-1]]:  # only a mark or a letter is one frame wide
                near = all("一" <= classes()[leading[at]] <= "鿿" for at in (frame, peaks[-1]))
            if not near:
                peaks.append(frame)
            elif strength[frame] > strength[peaks[-1]]:
                peaks[-1] = frame
        found = [(float(self._positions[frame]), _options(self._chances[frame])) for frame in peaks]
        return [(position, options) for position, options in found if set(options) - {""}]

    def between(self, start: float, end: float) -> dict[str, float]:
        """The options for a stretch in which something is known to be written."""
        chances = self._chances[(self._positions >= start) & (self._positions < end)].sum(axis=0)
        chances[[BLANK, -1]] = 0
        return _options(chances / max(chances.sum(), 1e-30))


def _options(chances: np.ndarray) -> dict[str, float]:
    options: Counter[str] = Counter()
    spellings = _spellings()
    likely = np.flatnonzero(chances > _LEAST_LIKELY)
    for number in likely[np.argsort(-chances[likely])[: 4 * MOST_OPTIONS]].tolist():
        if (spelling := spellings[number]) is not None:
            options[spelling] += chances[number].item()
    return {spelling: round(chance, 5) for spelling, chance in options.most_common(MOST_OPTIONS)}


@functools.cache
def _spellings() -> list[str | None]:
    """Each class as an essay would have it. Kana, Greek and the like are None."""
    forms = [_FORMS.get(character, character.strip()) for character in classes()]
    return [form if not form or _IN_AN_ESSAY.match(form) else None for form in forms]


def ranked(weights: dict[str, float]) -> dict[str, float]:
    """As probabilities, the likeliest first."""
    total = sum(weights.values())
    return {key: weight / total for key, weight in Counter(weights).most_common(MOST_OPTIONS) if weight}


def legibility(strip: np.ndarray) -> float:
    """About how many Chinese characters are read with confidence. 一 reads well whichever way up."""
    best = (next(iter(options.items())) for _, options in Frames(strip, 0.8).glyphs())
    return sum(chance**2 for character, chance in best if "一" < character <= "鿿")


def edges_of(points: np.ndarray) -> Edges:
    left, top, right, bottom = (
        np.concatenate([points.min(axis=0), points.max(axis=0)]).clip(0, 1).round(4).tolist()
    )
    return left, top, right, bottom
