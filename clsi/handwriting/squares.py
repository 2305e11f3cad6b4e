"""Finding the grids of squared paper.

Squares that the rules plainly enclose are numbered from neighbour to neighbour, as a chessboard's are in
calibrating a camera. The rest are placed by those near them, so a grid may lean, bend and have broken rules.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from clsi.handwriting.paper import Paper, mapped

_RULE_LENGTHS = (41, 23)  # the shortest straight run that counts as a rule, for large squares and for small
_SMALLEST, _LARGEST = 16, 220  # sides of a square, in pixels
_FEWEST_SQUARES = 14
_FAINTEST_RULE = 7  # grey levels below the paper
_STEPS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)])


@dataclass(frozen=True)
class Squares:
    """A grid. A place in it is (column, row), and whole numbers are the middles of squares."""

    places: np.ndarray  # of the squares that were seen
    seen: np.ndarray  # the middle and the size of each: x, y, width, height
    first: np.ndarray  # the places of two opposite corners
    last: np.ndarray

    @cached_property
    def perspective(self) -> np.ndarray:
        """The map from places to pixels, were the paper flat."""
        fitted = cv2.findHomography(self.places, self.seen[:, :2].copy())[0]
        known = np.column_stack([self.places, np.ones(len(self.places))])
        spread = min(len(np.unique(axis)) for axis in self.places.T) > 3
        if fitted is not None and spread and (known @ fitted[2]).min() > 0.2 * (known @ fitted[2]).max() > 0:
            return fitted
        return np.vstack([np.linalg.lstsq(known, self.seen[:, :2])[0].T, (0, 0, 1)])

    def points(self, places: np.ndarray) -> np.ndarray:
        """Where places lie: as far off the flat sheet as the squares that were seen near them."""
        wanted, known = places.reshape(-1, 2).astype(np.float32), self.places.astype(np.float32)
        across, down = (wanted[:, axis, None] - known[:, axis] for axis in (0, 1))
        weights = 1 / (1 + (across**2 + down**2) / 6)
        weights = weights * weights * weights * weights
        bends = weights @ (self.seen[:, :2] - mapped(self.perspective, known)) / weights.sum(axis=1)[:, None]
        return np.asarray(mapped(self.perspective, wanted) + bends).reshape(places.shape)

    @cached_property
    def pitch(self) -> np.ndarray:
        """From one square to the next, across and down, in pixels."""
        middle = np.median(self.places, axis=0)
        return np.asarray(np.linalg.norm(self.points(middle + np.eye(2)) - self.points(middle), axis=1))

    @cached_property
    def filled(self) -> np.ndarray:
        """The share of the pitch that a square takes up. The rest is a rule, or a strip between rows."""
        some = slice(None, None, 1 + len(self.places) // 40)
        places, sizes = self.places[some], self.seen[some, 2:]
        pitches = [
            np.linalg.norm(self.points(places + step) - self.points(places), axis=1) for step in np.eye(2)
        ]
        return np.asarray(np.median(sizes / np.transpose(pitches), axis=0).clip(0.4, 1))

    @cached_property
    def outline(self) -> np.ndarray:
        (left, top), (right, bottom) = self.first - 0.5, self.last + 0.5
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        sides = np.linspace(corners, np.roll(corners, -1, axis=0), 6, endpoint=False, axis=1)
        return self.points(sides.reshape(-1, 2)).astype(np.float32)

    def holds(self, point: np.ndarray) -> bool:
        return cv2.pointPolygonTest(self.outline, (float(point[0]), float(point[1])), False) >= 0


def straightened(paper: Paper, bold: bool = False) -> tuple[Paper, list[Squares]]:
    """The paper's grids. One that is seen askew is first set square, for then more of its squares show.

    With `bold`, the fainter rules are taken for guides within the squares, as in 田字格.
    """
    grids = _find_grids(paper.marks, bold)
    if not grids:
        return paper, grids
    grid = grids[0]
    level = np.diag([*grid.pitch, 1]) @ np.linalg.inv(grid.perspective)
    if np.ptp(mapped(level, grid.outline) - grid.outline, axis=0).max() < 0.5 * grid.pitch.min():
        return paper, grids
    middle = mapped(level, grid.outline).mean(axis=0)
    corners = mapped(level, np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * paper.ink.shape[::-1])
    reach = max(paper.ink.shape)
    start, end = np.clip([corners.min(axis=0), corners.max(axis=0)], middle - reach, middle + reach)
    if (end - start).min() < 4 * _SMALLEST:
        return paper, grids
    square = paper.warped(np.array([(1, 0, -start[0]), (0, 1, -start[1]), (0, 0, 1)]) @ level, end - start)
    again = _find_grids(square.marks, bold)
    return (square, again) if _count(again) >= 0.9 * _count(grids) else (paper, grids)


def _count(grids: list[Squares]) -> int:
    return sum(len(grid.places) for grid in grids)


def _find_grids(marks: np.ndarray, bold: bool) -> list[Squares]:
    best: list[Squares] = []
    thin = [
        cv2.morphologyEx(cv2.blur(marks, along), cv2.MORPH_BLACKHAT, np.ones(across, np.uint8))
        for along, across in (((5, 1), (11, 1)), ((1, 5), (1, 11)))
    ]
    for length in _RULE_LENGTHS:
        rules = _rules(thin[0], length, bold), cv2.transpose(_rules(cv2.transpose(thin[1]), length, bold))
        grids = _grids(_enclosed(rules[0] | rules[1]), rules)
        if _evidence(grids) > _evidence(best):
            best = grids
        if (
            best
            and _evidence(best) > 0.6 * sum(np.prod((g.last - g.first + 1) * g.pitch) for g in best) > 3e5
        ):
            break
    return best


def _evidence(grids: list[Squares]) -> float:
    return sum(len(grid.places) * float(grid.pitch.prod()) for grid in grids)


def _rules(thin: np.ndarray, length: int, bold: bool) -> np.ndarray:
    """Where thin marks run on, nearly level, for `length` pixels."""
    level = max(_FAINTEST_RULE, 0.2 * float(np.percentile(thin[::3, ::3], 97)))
    runs = cv2.morphologyEx(
        cv2.dilate(thin, np.ones((3, 1), np.uint8)), cv2.MORPH_OPEN, np.ones((1, length), np.uint8)
    )
    if bold and (runs > level).any():
        level = 0.6 * float(np.percentile(runs[runs > level], 85))
    return cv2.dilate((runs > level).astype(np.uint8), np.ones((1, 7), np.uint8))


def _enclosed(rules: np.ndarray) -> np.ndarray:
    """The middle and the size of each space between rules that is about square, and of the usual size."""
    contours, nesting = cv2.findContours(1 - rules, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for contour, links in zip(contours, nesting[0] if contours else (), strict=True):
        if links[3] >= 0 or min(cv2.boundingRect(contour)[2:]) < _SMALLEST:
            continue
        middle, size, angle = cv2.minAreaRect(contour)
        width, height = size[::-1] if 45 < angle % 180 < 135 else size
        square = 0.6 * width < height < min(width / 0.6, _LARGEST)
        if square and cv2.contourArea(cv2.convexHull(contour)) > 0.8 * width * height:
            found.append((*middle, width, height))
    return np.array(found).reshape(-1, 4)


def _grids(spaces: np.ndarray, rules: tuple[np.ndarray, np.ndarray]) -> list[Squares]:
    grids: list[Squares] = []
    if len(spaces) < _FEWEST_SQUARES:
        return grids
    for places, members in sorted(_patches(spaces), key=lambda patch: -len(patch[1])):
        seen = spaces[members]
        spread = np.linalg.matrix_rank(places - places[0]) == 2
        if spread and not any(grid.holds(point) for grid in grids for point in seen[::5, :2]):
            grid = _grown(Squares(places, seen, places.min(axis=0), places.max(axis=0)), spaces, rules, grids)
            for at, other in enumerate(grids):
                if whole := _joined(other, grid):
                    grids[at] = _grown(whole, spaces, rules, grids[:at] + grids[at + 1 :])
                    break
            else:
                is_alike = not grids or 0.6 < grid.pitch[0] / grids[0].pitch[0] < 1.6
                grids += [grid] if is_alike and len(grid.places) >= _FEWEST_SQUARES else []
    return grids


def _joined(grid: Squares, other: Squares) -> Squares | None:
    """The two as one, if they meet with no gutter. Where the paper bends, a grid may be found in parts."""
    ours, theirs = (
        np.mgrid[tuple(map(slice, one.first - beyond, one.last + beyond + 1))].reshape(2, -1).T
        for one, beyond in ((grid, 1), (other, 0))
    )
    near = np.abs(grid.points(ours)[:, None] - other.points(theirs)) < 0.4 * grid.pitch
    own, their = np.nonzero(near.all(axis=2))
    shifts, counts = np.unique(ours[own] - theirs[their], axis=0, return_counts=True)
    if counts.max(initial=0) < 3:
        return None
    shift = shifts[counts.argmax()]
    places, seen = np.vstack([grid.places, other.places + shift]), np.vstack([grid.seen, other.seen])
    return Squares(
        places, seen, np.minimum(grid.first, other.first + shift), np.maximum(grid.last, other.last + shift)
    )


def _patches(spaces: np.ndarray) -> list[tuple[np.ndarray, list[int]]]:
    """Sets of like squares that touch each other, with each one's place in its set."""
    spaces = spaces[:3000].astype(np.float32)
    offsets = (spaces[None, :, :2] - spaces[:, None, :2]) / spaces[:, None, 2:]  # in sides of a square
    alike = (np.abs(spaces[None, :, 2:] / spaces[:, None, 2:] - 1) < 0.14).all(axis=2)
    pitch = np.ones(2)
    for axis in (0, 1):
        beside = alike & (np.abs(offsets[..., 1 - axis]) < 0.3) & (np.abs(offsets[..., axis] - 1.5) < 0.6)
        if not beside.any():
            return []
        pitch[axis] = np.median(offsets[..., axis][beside])
    steps = np.rint(offsets / pitch)
    linked = alike & ((np.abs(offsets / pitch - steps) < 0.2) & (np.abs(steps) <= 1)).all(axis=2)
    patches, numbered = [], set()
    for start in range(len(spaces)):
        if start in numbered:
            continue
        members, places = [start], [np.zeros(2)]
        numbered.add(start)
        for member, place in zip(members, places, strict=True):  # both grow as they are walked
            for other in set(np.flatnonzero(linked[member]).tolist()) - numbered:
                numbered.add(other)
                members.append(other)
                places.append(place + steps[member, other])
        if len(members) >= _FEWEST_SQUARES // 2:
            patches.append((np.array(places), members))
    return patches


def _grown(
    grid: Squares, spaces: np.ndarray, rules: tuple[np.ndarray, ...], others: list[Squares]
) -> Squares:
    """With every further row and column into which the rules run on."""
    growing = True
    while growing:
        growing = False
        for step in _STEPS[:4]:
            first, last = grid.first + np.minimum(step, 0), grid.last + np.maximum(step, 0)
            start, end = np.where(step > 0, last, first), np.where(step < 0, first, last)
            places = np.linspace(start, end, int((end - start).max()) + 1)
            middles = grid.points(places)
            taken = any(other.holds(middles[len(middles) // 2]) for other in others)
            if taken or not _is_ruled(grid, places, step, rules[int(step[0] == 0)]):
                continue
            size = np.median(grid.seen[:, 2:], axis=0)
            near = (np.abs(spaces[None, :, :2] - middles[:, None]) < 0.2 * size).all(axis=2)
            new, space = np.nonzero(near & (np.abs(spaces[:, 2:] / size - 1) < 0.2).all(axis=1))
            grid = Squares(
                np.vstack([grid.places, places[new]]), np.vstack([grid.seen, spaces[space]]), first, last
            )
            growing = True
    return grid


def _is_ruled(grid: Squares, places: np.ndarray, step: np.ndarray, rules: np.ndarray) -> bool:
    """Whether most of these squares have a rule along the side that runs in the direction of `step`."""
    side = np.abs(step[::-1])
    middles = grid.points(places)
    along = (grid.points(places + step) - middles) * (grid.filled @ np.abs(step))
    across = grid.points(places + side) - middles
    offsets = (grid.filled @ side) / 2 + np.array([0, 0.05, 0.1])
    points = (
        middles[:, None, None]
        + np.linspace(-0.4, 0.3, 6)[None, :, None, None] * along[:, None, None]
        + offsets[None, None, :, None] * across[:, None, None]
    )
    x, y = np.rint(points).astype(int).transpose(3, 0, 1, 2)
    inside = (x >= 0) & (y >= 0) & (x < rules.shape[1]) & (y < rules.shape[0])
    ruled = (inside & (rules[y * inside, x * inside] > 0)).any(axis=2).all(axis=1)
    return bool(ruled.mean() > 0.5)
