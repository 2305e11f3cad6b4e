"""Reading a grid of squared paper, row by row."""

from collections import defaultdict
from itertools import islice, pairwise
from typing import NamedTuple

import cv2
import numpy as np

from clsi.files.documents.layout import Margins
from clsi.files.pictures.records import ILLEGIBLE
from clsi.handwriting.flat_grid import DARK, LEAST_INK, SQUARE, FlatGrid
from clsi.handwriting.language import fluency, simplified
from clsi.handwriting.readings import Frames, Glyph, WrittenLine, edges_of, legibility, ranked
from clsi.handwriting.revisions import (
    crossed_out,
    insert,
    is_scribble,
    move_afterthoughts,
    struck_through,
    take_insertions,
)
from clsi.wfst.transducer import Wfst

_SAMPLE = 8  # squares
_QUICK, _CAREFUL = 0.65, 0.8  # the share of a strip's width that is kept, for a clear hand and for any other
_CLEAR = 0.95  # mean certainty
_WIDEST_SPACE = 19  # pixels
_OVERHANG = SQUARE // 2
_THIN = 0.25  # of a stroke's pixels that are not at its edge
_SPECK = 0.04  # of the usual ink in a square


class _Seen(NamedTuple):
    """In one square: the options for each character, and those that hold if there must be exactly one."""

    characters: list[dict[str, float]]
    forced: dict[str, float]

    @property
    def certainty(self) -> float:
        """Of the likeliest character, in either of its forms."""
        chances: dict[tuple[int, str], float] = defaultdict(float)
        for at, options in enumerate(self.characters):
            for reading in filter(None, islice(options, 3)):
                chances[at, simplified(reading)] += options[reading]
        return max(chances.values(), default=0)


def orientation(grid: FlatGrid, wfst: Wfst, is_upright: bool) -> tuple[int, bool] | None:
    """The quarter turns that set the characters upright, and whether they run downwards, if any is legible.

    The recogniser reads upright characters, and those that are turned anticlockwise as in vertical writing.
    """
    written = np.argwhere(np.abs(grid.ink / grid.usual_ink - 1.1) < 0.4)
    if not len(written):
        return None
    sample = grid.squares(grid.clean)[tuple(written[:: 1 + len(written) // _SAMPLE].T)]
    scores: list[float] = []
    for quarters in range(4):
        scores.append(legibility(255 - np.hstack(list(np.rot90(sample, quarters, (1, 2))))) / len(sample))
        if quarters == 1 and min(scores) > 0.55:
            break
    upright = 0 if is_upright else int(np.argmax(np.add(scores, np.roll(scores, -1))))
    if max(scores) < 0.15:
        return None
    down, across = grid.steps[::-1] if upright % 2 else grid.steps
    if abs(down - across) > 0.1 * SQUARE:  # strips lie between lines, and never between characters
        return upright, across > down
    texts = [_sample_text(grid.turned(upright + vertical)) for vertical in (0, 1)]
    level, downward = fluency(texts, wfst) / [max(len(text), 1) for text in texts] - [
        9 * (not text) for text in texts
    ]
    return upright, bool(downward > level)


def _sample_text(grid: FlatGrid) -> str:
    """Of the middles of the fullest rows."""
    written = np.abs(grid.ink / grid.usual_ink - 1.1) < 0.7
    rows = np.argsort(-written.sum(axis=1), kind="stable")[:3]
    squares = [
        square
        for row in rows
        for square in grid.squares(grid.clean)[row, grid.ink[row] > LEAST_INK][:_SAMPLE]
    ]
    return "".join(next(iter(options)) for _, options in Frames(255 - np.hstack(squares), 0.7).glyphs())


def read_rows(grid: FlatGrid, vertical: bool, wfst: Wfst) -> tuple[list[WrittenLine], list[WrittenLine]]:
    """The lines, and what is struck out of each. `grid` is turned so that they run from left to right."""
    insertions = [] if vertical else take_insertions(grid)
    ruled_out, crossed = struck_through(grid, 3), struck_through(grid, 9) | crossed_out(grid)
    rows: dict[int, dict[int, list[Glyph]]] = {}  # by row and column, for each square that is used
    struck_lines, certainties = [], list[float]()
    for row in np.flatnonzero((grid.ink >= LEAST_INK).any(axis=1)).tolist():
        columns = np.flatnonzero(grid.ink[row] >= LEAST_INK).tolist()
        glyphs, struck = dict[int, list[Glyph]](), []
        squeeze = _QUICK if certainties and np.mean(certainties) > _CLEAR else _CAREFUL
        for column, seen in zip(columns, _read_row(grid, row, columns, vertical, squeeze), strict=True):
            ink, edges = grid.ink[row, column] / grid.usual_ink, edges_of(grid.corners[row, column])
            found = [Glyph(options, edges, bool(crossed[row, column])) for options in _judged(seen, ink)]
            certainties += [seen.certainty] * bool(ink > 0.5)
            plain = seen.certainty > 0.8 and crossed[row, max(column - 2, 0) : column + 3].sum() < 3
            if (
                ruled_out[row, column]
                or (crossed[row, column] and not plain)
                or is_scribble(ink, seen.certainty)
            ):
                struck += found
                if not ruled_out[row, column] and ink < 2:  # it may be a character after all
                    glyphs[column] = [Glyph({"": 1.0}, edges, True)]
            else:
                glyphs[column] = found
        filled: dict[int, list[Glyph]] = {at: [] for at in columns if grid.ink[row, at] > 4 * LEAST_INK}
        rows[row] = filled | {column: found for column, found in glyphs.items() if found}
        struck_lines.append(WrittenLine(struck))
    for row, end in np.argwhere(grid.cut_off).tolist():
        lost = Glyph({ILLEGIBLE: 1.0}, edges_of(grid.corners[row, -end]), True)
        rows.setdefault(row, {})[grid.ink.shape[1] if end else -1] = [lost]
    for insertion in insertions:
        insert(insertion, rows.setdefault(insertion.row, {}), wfst)
    move_afterthoughts(rows, wfst)
    lines = [
        WrittenLine(
            [glyph for at in sorted(row) for glyph in row[at]],
            Margins(min(row), grid.ink.shape[1] - 1 - max(row)),
        )
        for row in filter(None, map(rows.get, sorted(rows)))
    ]
    return [line for line in lines if line.text], [line for line in struck_lines if len(line.text) > 1]


def _read_row(grid: FlatGrid, row: int, columns: list[int], vertical: bool, squeeze: float) -> list[_Seen]:
    """In vertical writing the characters are clearer upright, but brackets and dashes on their side."""
    band = grid.clean[grid.start(0, row) - 2 :][: SQUARE + 4]
    last = grid.ink.shape[1] - 1  # a mark that may not begin a line is often hung after this square
    beyond = grid.strokes[grid.start(0, row) :][:SQUARE, grid.start(1, last) + SQUARE + _OVERHANG - 3 :]
    overhang = 0 if beyond[:, :12].sum() > LEAST_INK else _OVERHANG  # a printed counter reaches further
    squares = [band[:, grid.start(1, at) :][:, : SQUARE + overhang * (at == last)] for at in columns]
    if not vertical:
        return _read_squares(squares, squeeze)
    seen = _read_squares(list(np.rot90(grid.squares(grid.clean)[row, columns], -1, (1, 2))))
    for at, column in enumerate(columns):
        if seen[at].certainty < 0.9 and grid.ink[row, column] < 0.6 * grid.usual_ink:
            lying = _read_squares(squares[max(at - 1, 0) : at + 2])[min(at, 1)]
            seen[at] = max(seen[at], lying, key=lambda view: view.certainty)
            if seen[at].certainty < 0.8 and (
                bracket := _corner_bracket(grid.squares(grid.strokes)[row, column])
            ):
                seen[at] = _Seen([{bracket: 0.8, "": 0.2}], {})
    return seen


def _corner_bracket(strokes: np.ndarray) -> str:
    """The recogniser hardly knows those that are written by hand. Their ink keeps to two sides of a box."""
    ys, xs = np.nonzero(strokes[3:-3, 3:-3])
    if not len(xs) or min(np.ptp(xs), np.ptp(ys)) < SQUARE / 8:
        return ""
    lean = np.mean((xs - xs.min()) / np.ptp(xs) + (ys - ys.min()) / np.ptp(ys)) - 1
    return "「" if lean < -0.2 else "」" if lean > 0.15 else ""


def _read_squares(squares: list[np.ndarray], squeeze: float = _CAREFUL) -> list[_Seen]:
    """The space between characters is closed up, as in the running text that the recogniser learned from."""
    strip = np.hstack(squares)
    inked = strip > DARK
    kept = np.flatnonzero(np.convolve(inked.any(axis=0), np.ones(_WIDEST_SPACE), "same"))
    above = np.cumsum(inked.sum(axis=1))
    top, bottom = np.searchsorted(above, np.array([0.004, 0.996]) * above[-1])
    spare = max(4, (40 - (bottom - top)) // 2)
    writing = np.pad(strip, ((spare, spare), (0, 0)))[top : bottom + 2 * spare + 1, kept]
    frames = Frames(_as_photographed(writing), squeeze)
    bounds = np.searchsorted(kept, np.cumsum([0, *(square.shape[1] for square in squares)]))
    seen = [_Seen([], frames.between(start, end)) for start, end in pairwise(bounds)]
    for position, options in frames.glyphs():
        seen[int(np.searchsorted(bounds[1:-1], position, "right"))].characters.append(options)
    return seen


def _as_photographed(dark: np.ndarray) -> np.ndarray:
    """The recogniser learned from photographs, which have no hair-thin strokes and no pure black."""
    inked = (dark > DARK).astype(np.uint8)
    if cv2.erode(inked, np.ones((3, 3), np.uint8)).sum() < _THIN * inked.sum():
        dark = cv2.dilate(dark, np.ones((2, 2), np.uint8))
    return (225 - 0.75 * dark).astype(np.uint8)


def _judged(seen: _Seen, ink: float) -> list[dict[str, float]]:
    """A square with ink in it most likely holds something, though the recogniser passed over it."""
    if len(seen.characters) > 1 or ink < _SPECK or not seen.forced:
        return seen.characters
    passed_over = {"": 0.85} | {key: 0.15 * chance for key, chance in seen.forced.items()}
    options = seen.characters[0] if seen.characters else passed_over
    if "" in options and ink < 1.4:
        options = options | {"": options[""] / 8}
    return [ranked(options)]
