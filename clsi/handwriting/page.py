"""One page: which way up it is, the essay's lines in order, and what else is on it."""

import functools
import re
from bisect import insort
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from clsi.files.documents.layout import Fragment, Margins, columns_of
from clsi.handwriting.flat_grid import FlatGrid
from clsi.handwriting.lined import SLIVER, WHOLE, Placed, read_lines
from clsi.handwriting.networks import detect
from clsi.handwriting.paper import SIDE, Paper, mapped, paper_in
from clsi.handwriting.readings import PageReading, WrittenLine
from clsi.handwriting.squared import orientation, read_rows
from clsi.handwriting.squares import Squares, straightened
from clsi.handwriting.stationery import essay_length, is_prose, is_stationery, title_in
from clsi.handwriting.traces import Trace, arranged, read_trace, traces_in
from clsi.wfst.transducer import Wfst

_MARGINS_SIDE = 704  # the detector's view of what lies around a grid
_SMALL_SQUARE = 28  # pixels
_WELL_READ = 0.8  # mean confidence
_LARGEST_PRINT, _IN_SQUARES = 0.55, 0.75  # from one character to the next, in squares
_ALONE = Margins(4, 4)  # a line that is a paragraph
_LONGEST_COMMENT = 60  # characters


class _Block(NamedTuple):
    """A grid, placed as its first row is, and its lines, each with its distance from the top."""

    top: Fragment[FlatGrid]
    rows: list[tuple[float, WrittenLine]]


def read_page(picture: np.ndarray, wfst: Wfst, is_upright: bool = False) -> PageReading:
    """From RGB pixels. Which way up they are is found out, unless it is known.

    Red ink is the teacher's, unless there is much of it and hardly any other.
    """
    try:
        paper = functools.cache(functools.partial(paper_in, picture))
        reading = _read_page(paper, wfst, is_upright)
        if _legible(reading.lines) < _LONGEST_COMMENT / 4 and paper(SIDE).has_red:
            in_red = _read_page(functools.partial(paper_in, picture, with_red=True), wfst, is_upright)
            reading = in_red if _legible(in_red.lines) > _LONGEST_COMMENT else reading
    except (cv2.error, np.linalg.LinAlgError):  # what is no paper can give geometry with no solution
        return PageReading(0, [], [])
    end = essay_length([line.text for line in reading.lines])
    return reading._replace(lines=reading.lines[:end], aside=[*reading.aside, *reading.lines[end:]])


def _read_page(paper_at: Callable[[float], Paper], wfst: Wfst, is_upright: bool) -> PageReading:
    """Writing that takes no notice of its squares is read as if there were none."""
    tries, whole = [], paper_at(SIDE)
    paper, grids = straightened(whole)
    if grids and (side := grids[0].pitch.min()) < _SMALL_SQUARE:  # as on an answer sheet of three columns
        paper, grids = straightened(whole := paper_at(SIDE * min(1.3 * _SMALL_SQUARE / side, 1.7)))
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
    widest = max(block.content.ink.shape[1] for block in blocks)
    sheet: list[_Block] = []
    aside: list[WrittenLine] = []
    struck: list[WrittenLine] = []
    for block in blocks:
        rows, out = read_rows(block.content, vertical, wfst)
        share, is_cropped = block.content.ink.shape[1] / widest, block.content.is_cropped
        if share < (WHOLE if is_cropped else SLIVER):  # a facing page, or another sheet
            aside += [row if is_cropped and share < SLIVER else row.doubted for row in rows]
        else:
            heights = [mapped(to_around, np.reshape(row.edges, (2, 2)))[:, 1].mean() for row in rows]
            sheet.append(_Block(block, list(zip(heights, rows, strict=True))))
            struck += out
    if not any(block.rows for block in sheet):
        return None
    read = _lines_on(around, side)
    if vertical:  # the name may be in a heading that runs across the sheet
        aside += [one.line for one in _lines_on(around.turned(-90), side) if is_stationery(one.line.text)]
    for part in sheet:
        read = _take_lost_rows(part, read, side)
    lines, others = _with_surroundings(sheet, read, side)
    return PageReading(upright, lines, [*aside, *others], struck)


def _lines_on(paper: Paper, side: float) -> list[Placed]:
    found = traces_in(detect(paper.ink, _MARGINS_SIDE))
    traces = [trace for trace in found if trace.height > 0.4 * side and trace.length > 1.8]
    pieces = [piece for column in arranged(traces)[0] for piece in column] if traces else []
    return [Placed(piece, read_trace(paper, piece.content, 0.8)) for piece in pieces]


def _take_lost_rows(block: _Block, around: Sequence[Placed], side: float) -> list[Placed]:
    """Prose beside the rows, a character to a square, joins them: its rules were faint or in glare.

    It gives the other lines.
    """
    left, right = block.top.left, block.top.right

    def distance(one: Placed) -> float:
        return min((abs(one.place.middle - height) for height, _ in block.rows), default=np.inf)

    def is_row(piece: Fragment[Trace], line: WrittenLine) -> bool:
        is_sentence = re.search("[，。！？]", line.text) or piece.right - piece.left > 0.85 * (right - left)
        is_within = left - side < piece.left and piece.right < right + side
        return bool(is_within and is_sentence and is_prose(line.text) and not title_in(line, False))

    others = []
    for one in sorted(around, key=distance):
        piece, line = one
        if (
            distance(one) < 3.2 * side
            and abs(one.pitch / side - 1) < 0.12
            and is_row(*one)
            and not line.is_scrap
        ):
            margins = Margins(round((piece.left - left) / side - 0.4), (right - piece.right) / side - 1)
            insort(block.rows, (piece.middle, line._replace(margins=margins)), key=lambda row: row[0])
        else:
            others.append(one)
    return sorted(others, key=lambda one: one.place.middle)


def _with_surroundings(
    sheet: Sequence[_Block], around: Sequence[Placed], side: float
) -> tuple[list[WrittenLine], list[WrittenLine]]:
    """The rows, with a title above them and what runs over below; and the lines that are neither."""
    rows = [row for block in sheet for row in block.rows]
    first, last = sheet[0].top, sheet[-1].top
    aside: list[WrittenLine] = []
    title: list[WrittenLine] = []
    overflow: list[WrittenLine] = []
    for one in around:
        piece, line = one
        size, middle = one.pitch / side, (piece.left + piece.right) / 2
        top = min(first.middle, rows[0][0])
        above = (top - piece.middle) / side if first.left < middle < first.right else np.inf
        runs_on = last.left < middle and piece.left < last.left + 5 * side  # a watermark keeps to the right
        below = (piece.middle - rows[-1][0]) / side - 0.5 if runs_on else np.inf
        centred = abs(middle - (first.left + first.right) / 2) < 2 * side
        may_be_bare = above < 2 and centred and size > _LARGEST_PRINT and 1 <= rows[0][1].margins.indent < 3
        is_written = is_prose(line.text) and (
            size > _LARGEST_PRINT or re.search("，.+[，。！？]|[。！？]$", line.text)
        )
        if 0 < above < 5 and (words := title_in(line, may_be_bare)):
            title = [WrittenLine(words, _ALONE)]
        elif 0 < below < 1.5 * (len(overflow) + 1) and is_written and not line.is_scrap:
            overflow.append(line.doubted)
        elif line.text:
            aside.append(line.doubted if size > _IN_SQUARES and is_prose(line.text) else line)
    return [*title, *(line for _, line in rows), *overflow], aside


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
