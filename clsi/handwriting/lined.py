"""A page without squares: which of its lines are the essay, in what order, and where inserted words go."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.files.documents.layout import Fragment, Margins, margins_of
from clsi.files.pictures.records import ILLEGIBLE
from clsi.handwriting.language import best_fit
from clsi.handwriting.paper import Paper, mapped
from clsi.handwriting.readings import Glyph, PageReading, WrittenLine, edges_of
from clsi.handwriting.stationery import is_prose, is_stationery, task_length
from clsi.handwriting.traces import (
    Trace,
    arranged,
    is_vertical,
    missed_lines,
    read_trace,
    upright_traces,
    without_show_through,
)
from clsi.wfst.transducer import Wfst

# Beside the widest column, the width of one that the picture's edge has not cut, and of one that it has
# cut too much to be meant.
WHOLE, SLIVER = 0.85, 0.7

_WIDEST_SPACE = 4.5  # lines, within an essay
_STOPS = ("。", "！", "？")
_CONTEXT = 6  # characters on each side of an insertion


class Placed(NamedTuple):
    """A line, and where it lies once the page is level."""

    place: Fragment[Trace]
    line: WrittenLine

    @property
    def width(self) -> float:
        return self.place.right - self.place.left

    @property
    def pitch(self) -> float:
        """From one character to the next. Print is set closer than a hand writes."""
        length = sum(0.6 if character.isascii() else 1 for character in self.line.text)
        return min(self.width / max(length, 1), 1.5 * self.place.size)


def read_lines(paper: Paper, wfst: Wfst, is_upright: bool) -> PageReading:
    quarters, traces = upright_traces(paper, is_upright)
    if not traces:
        return PageReading(0, [], [])
    paper = paper.turned(90 * quarters)
    paper, traces = without_show_through(paper, traces)
    columns, askew = arranged([*traces, *missed_lines(paper.ink, traces)])
    aside = [read_trace(paper, trace) for trace in askew]
    read = [[Placed(piece, read_trace(paper, piece.content)) for piece in column] for column in columns]
    widest = max((one.width for column in read for one in column), default=0)
    lines, essay, others = [], [], []
    for column in read:
        column = _with_insertions(paper, column, wfst)
        share = max(one.width for one in column) / widest
        behind = share < (WHOLE if _is_cropped(column) else 0.5)
        kept = [] if behind else _essay_in(column)
        essay += [column[at] for at in kept]
        others += [
            Placed(piece, line.doubted if behind and share > SLIVER else line)
            for at, (piece, line) in enumerate(column)
            if at not in kept
        ]
        pieces = _squared_up([column[at].place for at in kept])
        for at, margins in zip(kept, margins_of(pieces) if kept else [], strict=True):
            piece, line = column[at]
            lines.append(WrittenLine(line.glyphs if line.text else _illegible(paper, piece.content), margins))
    ending = [one.line for one in _ending(essay, others)]
    lines += [line._replace(margins=Margins(0, 4)) for line in ending]
    aside += [one.line for one in others if one.line not in ending]
    vertical = quarters if is_upright else is_vertical(paper, traces)
    return PageReading((quarters - vertical) % 4, lines, [line for line in aside if line.text])


def _is_cropped(column: Sequence[Placed]) -> bool:
    """Whether its lines run into the picture's edge."""
    edges = np.array([one.line.edges for one in column if one.line.glyphs]).reshape(-1, 4)
    return bool(((np.abs(edges - 0.5) > 0.49).sum(axis=0) > 1).any())


def _ending(essay: Sequence[Placed], others: Sequence[Placed]) -> list[Placed]:
    """The end of a sentence that the essay broke off, alone at the top of a further column."""
    if not essay or essay[-1].line.text.endswith(_STOPS):
        return []
    right, pitch = max(one.place.right for one in essay), np.median([one.pitch for one in essay])
    beyond = [one for one in others if one.place.left > right and is_prose(one.line.text)]
    is_ending = len(beyond) == 1 and beyond[0].line.text.endswith(_STOPS) and beyond[0].pitch > 0.75 * pitch
    return beyond if is_ending else []


def _with_insertions(paper: Paper, column: Sequence[Placed], wfst: Wfst) -> list[Placed]:
    """A few words that are squeezed in above a line go into it."""
    widest = max(one.width for one in column)
    steps = np.diff([one.place.middle for one in column if one.width > 0.6 * widest])
    if len(steps) < 2:
        return list(column)
    step, lines = float(np.percentile(steps, 30)), dict(enumerate(column))
    for at, small in enumerate(column):
        trace = small.place.content
        x, y = trace.xs.mean(), trace.ys.mean()
        drops = {
            other: float(np.interp(x, host.content.xs, host.content.ys) - y) / step
            for other, (host, line) in lines.items()
            if host.right - host.left > 1.5 * small.width and host.left < x < host.right and line.text
        }
        hosts = [other for other, drop in drops.items() if -0.3 < drop < 0.7]
        if hosts and small.width < 0.4 * widest:
            host = lines[hosts[-1]]
            words = read_trace(paper, trace._replace(height=max(trace.height, host.place.content.height / 2)))
            if re.search("[一-鿿]", words.text):
                lines[hosts[-1]] = host._replace(line=_inserted(words, host.line, wfst))
                del lines[at]
    return list(lines.values())


def _inserted(words: WrittenLine, line: WrittenLine, wfst: Wfst) -> WrittenLine:
    middles, ends = (
        np.reshape([glyph.edges for glyph in one.glyphs], (-1, 2, 2)).mean(axis=1) for one in (line, words)
    )
    first, last = sorted(np.linalg.norm(middles[:, None] - ends[[0, -1]], axis=2).argmin(axis=0).tolist())
    places, texts = range(first, last + 2), [glyph.best for glyph in line.glyphs]
    sides = [("".join(texts[:at])[-_CONTEXT:], "".join(texts[at:])[:_CONTEXT]) for at in places]
    at = places[best_fit(words.text, sides, wfst)[0]]
    return WrittenLine([*line.glyphs[:at], *words.doubted.glyphs, *line.glyphs[at:]])


def _essay_in(column: Sequence[Placed]) -> list[int]:
    """Its lines, without those beside the writing, the task, and the printing above and below."""
    body = _body(dict(enumerate(column))).values()
    left, right = min(one.place.left for one in body), max(one.place.right for one in body)
    within = [at for at, one in enumerate(column) if left < one.place.left + one.width / 2 < right]
    lines = {at: column[at] for at in within[task_length([column[at].line.text for at in within]) :]}
    if not lines:
        return []
    lines = _within_reach(lines)
    full = _body(lines)
    pitch, size = np.median([(one.pitch, one.place.size) for one in full.values()], axis=0)

    def is_stray(at: int, one: Placed) -> bool:
        text = one.line.text
        has_words = bool(re.search("[一-鿿]", text))
        if min(full) <= at <= max(full) and len(full) < len(column):
            return one.place.content.length < 3 and not has_words
        is_ending = at == max(full) + 1 and text.endswith(_STOPS)
        is_small = (one.pitch < 0.75 * pitch or one.place.size < 0.65 * size) and not is_ending
        return is_small or is_stationery(text) or not has_words or one.line.is_scrap

    return [at for at, one in lines.items() if not is_stray(at, one)]


def _within_reach(lines: dict[int, Placed]) -> dict[int, Placed]:
    """Without a few words that a wide space parts from the prose, such as those on a book that lies near."""
    body, middles = _body(lines), [one.place.middle for one in lines.values()]
    step = np.median(np.diff(middles)) if len(lines) > 3 else np.inf
    parts = np.split(list(lines), np.flatnonzero(np.diff(middles) > _WIDEST_SPACE * step) + 1)
    return {
        at: lines[at] for part in parts if len(part) > 2 or body.keys() & set(part) for at in part.tolist()
    }


def _body(lines: dict[int, Placed]) -> dict[int, Placed]:
    """The long lines of prose, in the size of character that covers most paper. Or all, if there are none."""
    widest = max(one.width for one in lines.values())
    pitches, areas = np.transpose(
        [(one.pitch, one.place.size**2 * (one.line.legible + 0.1)) for one in lines.values()]
    )
    pitch = np.quantile(pitches, 0.5, weights=areas, method="inverted_cdf")
    return {
        at: one
        for at, one in lines.items()
        if one.width > 0.6 * widest
        and one.pitch > 0.7 * pitch
        and is_prose(one.line.text)
        and not one.line.is_scrap
    } or lines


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
