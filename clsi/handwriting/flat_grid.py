"""A grid of squared paper as a scanner would have seen it, and the writing in it without the rules."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from clsi.handwriting.paper import Paper, mapped
from clsi.handwriting.squares import Squares

SQUARE = 56  # the side of a square, in pixels
DARK = 80  # the faintest pixel of a stroke
LEAST_INK = 8  # pixels in the smallest mark

_BORDER = 1  # squares kept around the grid
_RIM = 5  # pixels at a square's edge, where the rules and the neighbours' strokes lie


@dataclass(frozen=True)
class FlatGrid:
    """A grid with its rules level and its squares of one size."""

    dark: np.ndarray  # 0 is bare paper
    corners: np.ndarray  # [row, column]: the four corners of each square, as shares of the picture
    steps: tuple[int, int]  # from one square to the next, down and across

    @classmethod
    def of(cls, paper: Paper, grid: Squares) -> "FlatGrid":
        filled = np.minimum(grid.filled / grid.filled.max(), 1)
        filled[filled > 0.93] = 1
        steps = np.rint(SQUARE / filled).astype(int)
        ranges = (
            np.arange(first - _BORDER, last + _BORDER + 1)
            for first, last in zip(grid.first, grid.last, strict=True)
        )
        places = np.dstack(np.meshgrid(*ranges))
        middles = grid.points(places).astype(np.float32)
        source = cv2.resize(middles, None, fx=int(steps[0]), fy=int(steps[1]))
        dark = 255 - cv2.remap(paper.ink, source, None, cv2.INTER_CUBIC, borderValue=255)
        inner = (slice(_BORDER, -_BORDER),) * 2
        down, across = (np.gradient(middles, axis=axis)[inner] * filled[1 - axis] / 2 for axis in (0, 1))
        corners = np.stack([middles[inner] + y * down + x * across for y in (-1, 1) for x in (-1, 1)], axis=2)
        return cls(dark, mapped(paper.to_picture, corners), (int(steps[1]), int(steps[0])))

    def turned(self, quarters: int) -> "FlatGrid":
        steps = self.steps[::-1] if quarters % 2 else self.steps
        return FlatGrid(
            np.ascontiguousarray(np.rot90(self.dark, quarters)), np.rot90(self.corners, quarters), steps
        )

    def start(self, axis: int, number: int) -> int:
        """The first pixel of a row (axis 0) or a column (1)."""
        return (number + _BORDER) * self.steps[axis] + (self.steps[axis] - SQUARE) // 2

    @cached_property
    def clean(self) -> np.ndarray:
        """Without the rules."""
        level = self._rules(self.dark, 0)
        upright = cv2.transpose(self._rules(cv2.transpose(self.dark), 1))
        clean = cv2.subtract(self.dark, cv2.max(level, upright))
        bridged = cv2.max(
            cv2.morphologyEx(clean, cv2.MORPH_CLOSE, np.ones((9, 1), np.uint8)),
            cv2.morphologyEx(clean, cv2.MORPH_CLOSE, np.ones((1, 9), np.uint8)),
        )
        clean = self._without_guides(cv2.min(self.dark, bridged))
        darkest = np.sort(
            self.squares(cv2.blur(clean, (2, 2)))[..., 10:-10, 10:-10].max(axis=(2, 3)), axis=None
        )
        return cv2.convertScaleAbs(clean, alpha=np.clip(210 / max(darkest[-8:][0], 1), 1, 2.5))  # for pencil

    def _without_guides(self, dark: np.ndarray) -> np.ndarray:
        """Without what even the emptiest squares have in them, such as the dotted cross in a beginner's."""
        squares = self.squares(cv2.dilate(dark, np.ones((3, 3), np.uint8))).reshape(-1, SQUARE, SQUARE)
        emptiest = squares[np.argsort(squares.sum(axis=(1, 2)))[: max(5, len(squares) // 12)]]
        guides = cv2.dilate(np.median(emptiest, axis=0).astype(np.uint8), np.ones((3, 3), np.uint8))
        margins = [((step - SQUARE) // 2, (step - SQUARE + 1) // 2) for step in self.steps]
        return cv2.subtract(dark, np.tile(np.pad(guides, margins), np.array(dark.shape) // self.steps))

    def _rules(self, dark: np.ndarray, axis: int) -> np.ndarray:
        """The level marks of `dark` that lie at the squares' edges, and are as long as a square."""
        near = np.zeros(len(dark), bool)
        for number in range(self.corners.shape[axis]):
            for edge in (self.start(axis, number), self.start(axis, number) + SQUARE):
                near[edge - 7 : edge + 8] = True
        near[edge:] = near[: self.start(axis, 0)] = True  # a frame around the grid
        thick = cv2.dilate(dark, np.ones((3, 3), np.uint8))
        runs = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, SQUARE - 5), np.uint8))
        return np.asarray(cv2.convertScaleAbs(runs, alpha=1.3) * near[:, None])

    def squares(self, image: np.ndarray) -> np.ndarray:
        """[row, column, y, x]"""
        windows = np.lib.stride_tricks.sliding_window_view(image, (SQUARE, SQUARE))
        rows, columns = self.corners.shape[:2]
        return windows[self.start(0, 0) :: self.steps[0], self.start(1, 0) :: self.steps[1]][:rows, :columns]

    @cached_property
    def strokes(self) -> np.ndarray:
        """1 where there is writing: specks, and the scraps that rules leave, are 0."""
        dark = (self.clean > DARK).astype(np.uint8)
        _, labels, stats, middles = cv2.connectedComponentsWithStats(dark)
        steps = np.array(self.steps[::-1])
        off_middle = np.abs(middles % steps - steps / 2)
        on_a_rule = (np.abs(off_middle - SQUARE / 2) < _RIM) & (stats[:, 2:4] <= 4)
        kept = (stats[:, cv2.CC_STAT_AREA] >= LEAST_INK) & ~on_a_rule.any(axis=1)
        return np.asarray(dark * kept[labels])

    @cached_property
    def ink(self) -> np.ndarray:
        """The pixels of writing in each square, but for a neighbour's that come just over its edge."""
        return np.asarray(self.squares(self.strokes)[..., _RIM:-2, 2:-_RIM].sum(axis=(2, 3), dtype=int))

    @property
    def cut_off(self) -> np.ndarray:
        """[row, end]: whether a character stands beyond it. If many do, a column of squares was not found."""
        tops, columns = [self.start(0, row) for row in range(len(self.ink))], (-1, self.ink.shape[1])
        beyond = [
            [self.strokes[top:, self.start(1, column) :][:SQUARE, :SQUARE].sum() for column in columns]
            for top in tops
        ]
        written = np.greater(beyond, 0.6 * self.usual_ink)
        return np.asarray(written & (written.sum(axis=0) > max(2, 0.3 * self.ink.any(axis=1).sum())))

    @property
    def is_cropped(self) -> bool:
        """Whether its rows run into the picture's edge."""
        middles = self.corners.mean(axis=2)
        beyond = 2 * middles[:, [0, -1]] - middles[:, [1, -2]]
        return bool((np.abs(beyond - 0.5) > 0.49).any())

    def rub_out(self, window: tuple[slice, slice], pixels: np.ndarray) -> None:
        self.clean[window][pixels] = self.strokes[window][pixels] = 0
        vars(self).pop("ink", None)

    @cached_property
    def usual_ink(self) -> float:
        written = self.ink[self.ink > 10 * LEAST_INK]
        return float(np.median(written)) if len(written) else np.inf
