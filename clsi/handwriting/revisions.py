"""A writer's second thoughts on squared paper: words struck out, and words put in between the rows."""

import re
from typing import NamedTuple

import cv2
import numpy as np

from clsi.files.pictures.records import ILLEGIBLE
from clsi.handwriting.flat_grid import SQUARE, FlatGrid
from clsi.handwriting.language import best_fit
from clsi.handwriting.readings import Frames, Glyph, WrittenLine, edges_of
from clsi.handwriting.stationery import is_stationery
from clsi.wfst.transducer import Wfst

_CONTEXT = 6  # squares on each side
_PLAIN_FIT = 1.5  # how much likelier (log10) words must be in a sentence than alone
_COUNTER = re.compile(r"\D{0,2}\d{2,}\D{0,2}")  # of characters, printed between the rows


class Insertion(NamedTuple):
    glyphs: list[Glyph]
    row: int
    columns: range  # those before which it may go


def is_scribble(ink: float, certainty: float) -> bool:
    """Whether a square is thick with ink and hard to read. `ink` is 1 for a usual character."""
    return certainty < min(0.9, 0.9 * (ink - 1.45))


def struck_through(grid: FlatGrid, waver: int) -> np.ndarray:
    """The squares that a stroke crosses on its way through a neighbour, level to within `waver` pixels."""
    thick = cv2.dilate(grid.strokes, np.ones((waver, 1), np.uint8))
    long = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, int(1.5 * SQUARE) | 1), np.uint8))
    struck: np.ndarray = grid.squares(long)[..., 14:-14, :].any(axis=2).mean(axis=2) > 0.7
    for row in range(len(struck)):
        for run in re.finditer(b"\1+", struck[row].tobytes()):
            ink = grid.ink[row, run.start() : run.end()] / grid.usual_ink
            is_dash = len(ink) <= 2 and ink.max() < 0.6
            struck[row, run.start() : run.end()] = not is_dash
        for gap in re.finditer(b"(?<=\1\1)\0{1,3}(?=\1\1)", struck[row].tobytes()):  # where the stroke wavers
            struck[row, slice(*gap.span())] = grid.ink[row, slice(*gap.span())] > 1.3 * grid.usual_ink
    return struck


def crossed_out(grid: FlatGrid) -> np.ndarray:
    """The squares with a cross from corner to corner, and more ink than 又 or 义 would have."""
    squares = grid.squares(cv2.dilate(grid.strokes, np.ones((2, 2), np.uint8)))
    along, shifts = np.arange(-19, 20), np.arange(-6, 7)
    slopes = np.array([0.8, 0.9, 1, 1.1])[:, None, None]
    ys = np.rint(SQUARE / 2 + shifts[:, None] + slopes * along).astype(int).clip(0, SQUARE - 1)
    falling, rising = (
        np.any(squares[..., ys, SQUARE // 2 + sign * along].all(axis=-1), axis=(2, 3)) for sign in (1, -1)
    )
    return np.asarray(falling & rising & (grid.ink > grid.usual_ink))


def take_insertions(grid: FlatGrid) -> list[Insertion]:
    """Small writing above the rows. It is rubbed out of `grid`."""
    _, labels, stats, middles = cv2.connectedComponentsWithStats(grid.strokes)
    strip = grid.steps[0] - SQUARE
    insertions = []
    for row in range(len(grid.ink)):
        between = grid.start(0, row) - strip / 2
        near = np.abs(middles[:, 1] - between) < strip / 2 + (0.05 if strip else 0.2) * SQUARE
        for marks in _runs(np.flatnonzero(near & (stats[:, 3] < 0.75 * SQUARE)), stats):
            left, top = stats[marks, :2].min(axis=0)
            right, bottom = (stats[marks, :2] + stats[marks, 2:4]).max(axis=0)
            column = round((left - grid.start(1, 0)) / grid.steps[1])
            small = stats[marks, 4].sum() < 0.3 * grid.usual_ink or bottom - top < 0.25 * SQUARE
            small = small or (not strip and (len(marks) < 5 or right - left < 0.8 * SQUARE))
            if small or not 0 <= column < grid.ink.shape[1] or not grid.ink[row].any():
                continue
            window = slice(max(top - 2, 0), bottom + 2), slice(max(left - 3, 0), right + 3)
            own = np.isin(labels[window], marks).astype(np.uint8)
            above = np.cumsum(own.sum(axis=1))
            first, last = np.searchsorted(above, np.array([0.03, 0.97]) * above[-1])
            writing = grid.clean[window][max(first - 3, 0) : last + 4]
            found = [options for _, options in Frames(255 - writing, 1.2).glyphs()]
            best = [next(iter(options.items())) for options in found]
            legible = sum(chance for character, chance in best if "一" < character <= "鿿")
            words = "".join(character for character, _ in best)
            is_printed = _COUNTER.fullmatch(words) or is_stationery(words)
            is_read = legible > max(0.45 * len(found), 0.7 if strip else 1.1)
            is_long = len(marks) >= 8 and stats[marks, 4].sum() > 2 * grid.usual_ink
            if is_printed or is_read or is_long:
                grid.rub_out(window, cv2.dilate(own, np.ones((3, 3), np.uint8)) > 0)
            if not is_printed and (is_read or is_long):
                edges = edges_of(grid.corners[row, column])
                glyphs = [
                    Glyph(options, edges, True) for options in (found if is_read else [{ILLEGIBLE: 1.0}])
                ]
                last = round((right - grid.start(1, 0)) / grid.steps[1]) if is_read else column
                insertions.append(Insertion(glyphs, row, range(column, last + 1)))
    return insertions


def insert(insertion: Insertion, row: dict[int, list[Glyph]], wfst: Wfst) -> None:
    """Before whichever of the squares beneath it makes the best sense."""
    sides = [(_text(row, at - _CONTEXT, at), _text(row, at, at + _CONTEXT)) for at in insertion.columns]
    at = insertion.columns[best_fit(WrittenLine(insertion.glyphs).text, sides, wfst)[0]]
    at = min(at, max(row, default=at) + 1)
    row[at] = [*insertion.glyphs, *row.get(at, ())]


def move_afterthoughts(rows: dict[int, dict[int, list[Glyph]]], wfst: Wfst) -> None:
    """A few words by themselves in spare squares go into the row above or below, if they plainly fit there.

    `rows` has the glyphs in each square that is used, by row and column.
    """
    for number, row in list(rows.items())[1:-2]:  # a title and a signature stand apart too
        used = bytes("一" <= _text(row, at, at + 1)[:1] <= "鿿" for at in range(max(row, default=0) + 1))
        for run in re.finditer(b"(?<=\0{3})\1{2,6}(?=\0{2}|\0?$)", used):
            words = _text(row, *run.span())
            places = [
                (other, column)
                for other in (rows.get(number - 1, {}), rows.get(number + 1, {}))
                for column in range(run.start() - 1, run.end() + 2)
                if _text(other, column, column + 1)
            ]
            if (
                not places
                or len(_text(row, run.start() - 3, run.start())) > 1
                or "。" in _text(row, run.end(), run.end() + 2)
            ):
                continue
            sides = [
                (_text(other, at - _CONTEXT, at), _text(other, at, at + _CONTEXT)) for other, at in places
            ]
            best, gain = best_fit(words, sides, wfst)
            if gain > _PLAIN_FIT:
                other, at = places[best]
                moved = [glyph for column in range(*run.span()) for glyph in row.pop(column)]
                other[at] = [*(glyph._replace(doubtful=True) for glyph in moved), *other[at]]


def _text(row: dict[int, list[Glyph]], start: int, end: int) -> str:
    return "".join(glyph.best for column in range(start, end) for glyph in row.get(column, ()))


def _runs(marks: np.ndarray, stats: np.ndarray) -> list[list[int]]:
    """The marks that stand close together along a line."""
    runs: list[list[int]] = []
    reach = -np.inf
    for mark in marks[np.argsort(stats[marks, 0])].tolist():
        if stats[mark, 0] > reach + 0.7 * SQUARE:
            runs.append([])
        runs[-1].append(mark)
        reach = max(reach, stats[mark, 0] + stats[mark, 2])
    return runs
