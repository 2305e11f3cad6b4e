"""Findings as marks on the pupil's own pages: the strokes of a teacher's pen, for a screen or for print."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from clsi.marking.findings import CORRECTION, PRAISE, Finding
from clsi.marking.script import Script

COLOURS = {"sure": "#c8281e", "guess": "#b86e00", "note": "#35589a", "praise": "#1e7d46"}

_LONGEST_FIX = 8  # characters that are written on the page; the list has them all

Point = complex  # x + iy in the pixels of a page, with y downwards


class PenMark(NamedTuple):
    page: int
    kind: str  # a key of `COLOURS`
    strokes: list[list[Point]]
    width: float  # of the pen
    label: str
    at: Point  # the middle of the label
    size: float  # of its characters


class _Square(NamedTuple):
    page: int
    middle: Point
    side: float


def pen_marks(script: Script, numbered: Sequence[Finding], sizes: Sequence[tuple[int, int]]) -> list[PenMark]:
    """For all that the pupil gets. `sizes` has the width and height of each page."""
    assert script.essay.transcription
    squares = [one and _square(*one.box, sizes) for one in script.essay.transcription.characters]
    downwards = [0.0] * len(sizes)  # on each page, by how much the steps between characters go down
    for one, other in pairwise(filter(None, squares)):
        step = other.middle - one.middle
        downwards[one.page] += math.copysign(1, abs(step.imag) - abs(step.real))
    ways: list[complex] = [1j if balance > 0 else 1 for balance in downwards]
    numbers = {one: number for number, one in enumerate(numbered, 1)}
    return [
        mark
        for one in (*script.praise, *script.notes, *script.edits)
        for mark in _marks(one, numbers.get(one), squares, ways)
    ]


def _square(
    page: int, left: float, top: float, right: float, bottom: float, sizes: Sequence[tuple[int, int]]
) -> _Square:
    width, height = sizes[page]
    middle = complex((left + right) * width, (top + bottom) * height) / 2
    return _Square(page, middle, max(((right - left) * width + (bottom - top) * height) / 2, 1))


def _marks(
    found: Finding, number: int | None, squares: Sequence[_Square | None], ways: Sequence[complex]
) -> Iterator[PenMark]:
    """One for each line that it runs through. `ways` has the direction of the writing on each page."""
    kind = (
        "praise"
        if found.role == PRAISE
        else "note"
        if found.role != CORRECTION
        else "guess"
        if found.is_guess
        else "sure"
    )
    fix = (found.suggested or "").replace("\n", "¶") if found.role == CORRECTION else ""
    label = f"{number or ''}{fix if len(fix) <= _LONGEST_FIX else ''}{'?' * bool(fix and found.is_guess)}"
    covered = list(filter(None, squares[found.start : found.end]))
    before = list(filter(None, squares[: found.start]))[-1:]
    for index, line in enumerate(_lines(covered or before or list(filter(None, squares))[:1], ways)):
        side = median(square.side for square in line)
        along = ways[line[0].page] * side
        below = 1j * along
        start, end = line[0].middle - along / 2, line[-1].middle + along / 2
        at = (start + end) / 2 - 0.8 * below
        if not covered:
            gap = end if before else start
            strokes = [[gap + 0.6 * below - along / 5, gap + 0.2 * below, gap + 0.6 * below + along / 5]]
            at = gap - 0.8 * below
        elif kind == "praise":
            count = 8 * len(line)
            waves = (0.54 + 0.08 * math.sin(step * math.pi / 2) for step in range(count + 1))
            strokes = [
                [start + (end - start) * step / count + wave * below for step, wave in enumerate(waves)]
            ]
        elif found.role == CORRECTION and found.suggested is not None and len(covered) == 1 and fix:
            strokes = [[line[0].middle + 0.56 * side * 1j ** (step / 6) for step in range(25)]]
        elif found.role == CORRECTION and found.suggested is not None:
            strokes = [[start, end]]
        else:
            strokes = [[start + below / 2, end + below / 2]]
        yield PenMark(line[0].page, kind, strokes, side / 14, "" if index else label, at, 0.58 * side)


def _lines(squares: Sequence[_Square], ways: Sequence[complex]) -> list[list[_Square]]:
    line, numbers = 0, []
    for before, square in zip([*squares[:1], *squares], squares, strict=False):
        step = (square.middle - before.middle) / ways[square.page] / square.side
        line += square.page != before.page or step.real < -0.6 or abs(step.imag) > 0.8
        numbers.append(line)
    return [
        [square for _, square in run]
        for _, run in groupby(zip(numbers, squares, strict=True), lambda pair: pair[0])
    ]
