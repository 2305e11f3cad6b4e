"""One page: which way up it is, the essay's lines in order, and what else is on it."""

import re
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from clsi.files.documents.layout import Fragment, Margins, columns_of, margins_of
from clsi.files.pictures.records import ILLEGIBLE
from clsi.handwriting.flat_grid import FlatGrid
from clsi.handwriting.networks import detect
from clsi.handwriting.paper import Paper, mapped, paper_in
from clsi.handwriting.readings import Glyph, PageReading, WrittenLine, edges_of
from clsi.handwriting.squared import orientation, read_rows
from clsi.handwriting.squares import Squares, straightened
from clsi.handwriting.stationery import is_stationery, title_in
from clsi.handwriting.unsquared import (
    Trace,
    arranged,
    is_vertical,
    missed_lines,
    read_trace,
    traces_in,
    upright_traces,
)
from clsi.wfst.transducer import Wfst

_MARGINS_SIDE = 704  # the detector's view of what lies around a grid
_WELL_READ = 0.8  # mean confidence
_ALONE = Margins(4, 4)  # a line that is a paragraph


def read_page(picture: np.ndarray, wfst: Wfst) -> PageReading:
    """From RGB pixels."""
    try:
        return _read_page(picture, wfst)
    except (
        cv2.error,
        np.linalg.LinAlgError,
    ):  # patterns that are no paper can give geometry with no solution
        return PageReading(0, [], [])


def _read_page(picture: np.ndarray, wfst: Wfst) -> PageReading:
    """Writing that takes no notice of its squares is read as if there were none."""
    paper, grids = straightened(paper_in(picture))
    squared = _squared(paper, grids, wfst) if grids else None
    if squared:
        within = _legible(squared.lines)
        well_read = within > _WELL_READ * sum(len(line.text) for line in squared.lines)
        if well_read and 4 * within > _legible(
            [line for line in squared.aside if not is_stationery(line.text)]
        ):
            return squared
    plain = _unsquared(paper)
    if squared and 1.15 * _legible(squared.lines) > _legible(plain.lines):
        return squared
    return plain if plain.lines else plain._replace(is_blank=_is_blank(paper))


def _is_blank(paper: Paper) -> bool:
    """Whether the middle of the page has hardly any marks but rules."""
    height, width = paper.ink.shape
    dark = (paper.ink[height // 6 : -height // 6, width // 6 : -width // 6] < 150).astype(np.uint8)
    thick = cv2.dilate(dark, np.ones((3, 3), np.uint8))
    rules = [cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(run, np.uint8)) for run in ((1, 25), (25, 1))]
    return bool((dark > np.maximum(rules[0], rules[1])).mean() < 0.002)


def _legible(lines: Sequence[WrittenLine]) -> float:
    """How many characters may be expected to be right."""
    return sum(glyph.options[glyph.best] for line in lines for glyph in line.glyphs if glyph.best)


def _squared(paper: Paper, grids: Sequence[Squares], wfst: Wfst) -> PageReading | None:
    flat = [FlatGrid.of(paper, grid) for grid in grids]
    found = orientation(max(flat, key=lambda grid: grid.ink.sum()), wfst)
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
        middle = (piece.left + piece.right) / 2
        above = (
            (blocks[0].middle - piece.middle) / side if blocks[0].left < middle < blocks[0].right else np.inf
        )
        below = (piece.middle - last_row) / side if blocks[-1].left < middle < blocks[-1].right else np.inf
        centred = abs(middle - (blocks[0].left + blocks[0].right) / 2) < 2 * side
        if 0 < above < 5 and (
            words := title_in(line, above < 2 and centred and 1 <= rows[0].margins.indent < 3)
        ):
            title = [WrittenLine(words, _ALONE)]
        elif 0 < below < 1.5 * (len(overflow) + 1) and _is_prose(line.text) and not _is_scrap(line):
            overflow.append(WrittenLine([glyph._replace(doubtful=True) for glyph in line.glyphs]))
        elif piece.size > 0.6 * side and _is_prose(line.text):  # as large as the essay's own writing
            aside.append(WrittenLine([glyph._replace(doubtful=True) for glyph in line.glyphs]))
        elif line.text:
            aside.append(line)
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


def _is_prose(text: str) -> bool:
    return len(re.findall("[一-鿿]", text)) > max(1, len(text) / 2) and not is_stationery(text)


def _unsquared(paper: Paper) -> PageReading:
    quarters, traces = upright_traces(paper)
    if not traces:
        return PageReading(0, [], [])
    paper = paper.turned(90 * quarters)
    columns, askew = arranged([*traces, *missed_lines(paper.ink, traces)])
    aside = [read_trace(paper, trace) for trace in askew]
    read = [[(piece, read_trace(paper, piece.content)) for piece in column] for column in columns]
    sizes = [piece.size for column in read for piece, line in column for _ in line.text]
    widest = max((piece.right - piece.left for column in columns for piece in column), default=0)
    lines = []
    for column in read:
        behind = len(read) > 1 and max(piece.right - piece.left for piece, _ in column) < 0.5 * widest
        kept = [] if behind or not sizes else _essay_in(column, median(sizes))
        aside += [line for at, (_, line) in enumerate(column) if at not in kept]
        pieces = _squared_up([column[at][0] for at in kept])
        for at, margins in zip(kept, margins_of(pieces) if kept else [], strict=True):
            piece, line = column[at]
            lines.append(WrittenLine(line.glyphs if line.text else _illegible(paper, piece.content), margins))
    vertical = is_vertical(paper, traces)
    return PageReading((quarters - vertical) % 4, lines, [line for line in aside if line.text])


def _essay_in(column: Sequence[tuple[Fragment[Trace], WrittenLine]], size: float) -> list[int]:
    """The lines that are left without those in the side margins, and the printing above and below."""
    widest = max(piece.right - piece.left for piece, _ in column)
    body = [
        at
        for at, (piece, line) in enumerate(column)
        if piece.right - piece.left > 0.6 * widest and piece.size > 0.7 * size and _is_prose(line.text)
    ] or list(range(len(column)))
    left, right = min(column[at][0].left for at in body), max(column[at][0].right for at in body)
    kept = []
    for at, (piece, line) in enumerate(column):
        beside = not left < (piece.left + piece.right) / 2 < right
        has_words = bool(re.search("[一-鿿]", line.text))
        if body[0] <= at <= body[-1] and len(body) < len(column):
            stray = piece.content.length < 3 and not has_words
        else:
            stray = piece.size < 0.65 * size or is_stationery(line.text) or not has_words or _is_scrap(line)
        if not beside and not stray:
            kept.append(at)
    return kept


def _is_scrap(line: WrittenLine) -> bool:
    """Such as the tops of a line that the picture cuts off, or writing that shows through from the back."""
    return _legible([line]) < 0.65 * len(line.text)


def _squared_up(lines: Sequence[Fragment[Trace]]) -> list[Fragment[Trace]]:
    """With both margins upright, as they were before the camera made them lean."""
    widest = max((line.right - line.left for line in lines), default=0)
    full = np.array([line[1:4] for line in lines if line.right - line.left > 0.7 * widest]).reshape(-1, 3)
    steps = (full[:, None] - full[None]).reshape(-1, 3)
    steps = steps[steps[:, 2] > 1]
    if len(full) < 5 or not len(steps):
        return list(lines)
    left, right = np.median(steps[:, :2] / steps[:, 2:], axis=0)
    drops = [line.middle - full[:, 2].mean() for line in lines]
    return [
        line._replace(left=line.left - left * drop, right=line.right - right * drop)
        for line, drop in zip(lines, drops, strict=True)
    ]


def _illegible(paper: Paper, trace: Trace) -> list[Glyph]:
    corners = trace.points(trace.xs[[0, -1]], np.array([-0.5, 0.5]) * trace.height).reshape(-1, 2)
    return [Glyph({ILLEGIBLE: 1.0}, edges_of(mapped(paper.to_picture, corners)), True)] * round(trace.length)
