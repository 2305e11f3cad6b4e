"""One page: which way up it is, the essay's lines in order, and what else is on it."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from clsi.files.documents.layout import Fragment, Margins, columns_of
from clsi.handwriting.flat_grid import FlatGrid
from clsi.handwriting.lined import Placed, read_lines
from clsi.handwriting.networks import detect
from clsi.handwriting.paper import SIDE, Paper, mapped, paper_in
from clsi.handwriting.readings import PageReading, WrittenLine
from clsi.handwriting.squared import orientation, read_rows
from clsi.handwriting.squares import Squares, straightened
from clsi.handwriting.stationery import is_prose, title_in
from clsi.handwriting.traces import arranged, read_trace, traces_in
from clsi.wfst.transducer import Wfst

_MARGINS_SIDE = 704  # the detector's view of what lies around a grid
_SMALL_SQUARE = 28  # pixels
_WELL_READ = 0.8  # mean confidence
_LARGEST_PRINT, _IN_SQUARES = 0.55, 0.75  # from one character to the next, in squares
_ALONE = Margins(4, 4)  # a line that is a paragraph


def read_page(picture: np.ndarray, wfst: Wfst, is_upright: bool = False) -> PageReading:
    """From RGB pixels. Which way up they are is found out, unless it is known."""
    try:
        return _read_page(picture, wfst, is_upright)
    except (cv2.error, np.linalg.LinAlgError):  # what is no paper can give geometry with no solution
        return PageReading(0, [], [])


def _read_page(picture: np.ndarray, wfst: Wfst, is_upright: bool) -> PageReading:
    """Writing that takes no notice of its squares is read as if there were none."""
    tries, whole = [], paper_in(picture)
    paper, grids = straightened(whole)
    if grids and (side := grids[0].pitch.min()) < _SMALL_SQUARE:  # as on an answer sheet of three columns
        paper, grids = straightened(whole := paper_in(picture, SIDE * min(1.3 * _SMALL_SQUARE / side, 1.7)))
    for bold in (False, True) if grids else ():
        flat, found = straightened(whole, bold) if bold else (paper, grids)
        is_new = found and (not bold or found[0].pitch.min() > 1.5 * grids[0].pitch.min())
        if is_new and (squared := _squared(flat, found, wfst, is_upright)):
            if _is_well_read(squared):
                return squared
            tries.append(squared)
    plain = read_lines(paper, wfst, is_upright)
    best = max([plain, *tries], key=lambda one: _legible(one.lines) * (1 if one is plain else 1.15))
    return best if best.lines else best._replace(is_blank=_is_blank(paper))


def _is_well_read(reading: PageReading) -> bool:
    """Whether the squares hold legible writing, and the most part of what is as large on the page."""
    within = _legible(reading.lines)
    beside = sum(glyph.doubtful for line in reading.aside for glyph in line.glyphs)
    return within > _WELL_READ * sum(len(line.text) for line in reading.lines) and 4 * within > beside


def _is_blank(paper: Paper) -> bool:
    """Whether the middle of the page has hardly any marks but rules."""
    height, width = paper.ink.shape
    dark = (paper.ink[height // 6 : -height // 6, width // 6 : -width // 6] < 150).astype(np.uint8)
    thick = cv2.dilate(dark, np.ones((3, 3), np.uint8))
    rules = [cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(run, np.uint8)) for run in ((1, 25), (25, 1))]
    return bool((dark > np.maximum(rules[0], rules[1])).mean() < 0.002)


def _legible(lines: Sequence[WrittenLine]) -> float:
    return sum(line.legible for line in lines)


def _squared(paper: Paper, grids: Sequence[Squares], wfst: Wfst, is_upright: bool) -> PageReading | None:
    flat = [FlatGrid.of(paper, grid) for grid in grids]
    found = orientation(max(flat, key=lambda grid: grid.ink.sum()), wfst, is_upright)
    if not found:
        return None
    upright, vertical = found
    quarters = (upright + vertical) % 4
    around = Paper(paper.ink.copy(), paper.marks, paper.to_picture)
    for grid in grids:
        cv2.fillPoly(around.ink, [grid.outline.astype(np.int32)], 255)
    around = around.turned(90 * quarters)
    side, to_around = float(grids[0].pitch.min()), np.linalg.inv(around.to_picture)
    blocks = _in_order([grid.turned(quarters) for grid in flat], to_around, side)
    read = [read_rows(block.content, vertical, wfst) for block in blocks]
    rows, struck = ([line for lines in part for line in lines] for part in zip(*read, strict=True))
    if not rows:
        return None
    traces = [
        trace
        for trace in traces_in(detect(around.ink, _MARGINS_SIDE))
        if trace.height > 0.4 * side and trace.length > 1.8
    ]
    pieces = [piece for column in arranged(traces)[0] for piece in column] if traces else []
    last_row = mapped(to_around, np.reshape(rows[-1].edges, (2, 2)))[:, 1].max()
    aside: list[WrittenLine] = []
    title: list[WrittenLine] = []
    overflow: list[WrittenLine] = []
    for piece in pieces:
        line = read_trace(around, piece.content, 0.8)
        size = Placed(piece, line).pitch / side
        middle = (piece.left + piece.right) / 2
        above = (
            (blocks[0].middle - piece.middle) / side if blocks[0].left < middle < blocks[0].right else np.inf
        )
        below = (piece.middle - last_row) / side if blocks[-1].left < middle < blocks[-1].right else np.inf
        centred = abs(middle - (blocks[0].left + blocks[0].right) / 2) < 2 * side
        may_be_bare = above < 2 and centred and size > _LARGEST_PRINT and 1 <= rows[0].margins.indent < 3
        is_written = is_prose(line.text) and (
            size > _LARGEST_PRINT or re.search("，.+[，。！？]|[。！？]$", line.text)
        )
        if 0 < above < 5 and (words := title_in(line, may_be_bare)):
            title = [WrittenLine(words, _ALONE)]
        elif 0 < below < 1.5 * (len(overflow) + 1) and is_written and not line.is_scrap:
            overflow.append(line.doubted)
        elif line.text:
            aside.append(line.doubted if size > _IN_SQUARES and is_prose(line.text) else line)
    return PageReading(upright, [*title, *rows, *overflow], aside, struck)


def _in_order(grids: Sequence[FlatGrid], to_paper: np.ndarray, side: float) -> list[Fragment[FlatGrid]]:
    """Each as its first row. Grids follow each other as the lines of columns do."""
    rows = []
    for number, grid in enumerate(grids):
        corners = mapped(to_paper, grid.corners)
        left, right = (float(np.median(corners[:, column, :, 0])) for column in (0, -1))
        tops = corners[..., 1].min(axis=(1, 2))
        rows += [Fragment(number, left - side / 3, right + side / 3, top, side / 2) for top in tops]
    firsts: dict[int, Fragment[FlatGrid]] = {}
    for column in columns_of(rows):
        for row in sorted(column, key=lambda row: row.middle):
            firsts.setdefault(row.content, Fragment(grids[row.content], *row[1:]))
    return list(firsts.values())
