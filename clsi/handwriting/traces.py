"""The lines that the detector finds: on lined or plain paper, and in the margins of squared paper."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.polynomial import Polynomial

from clsi.files.documents.layout import Fragment, columns_of, lines_of
from clsi.handwriting.networks import detect
from clsi.handwriting.paper import Paper, mapped
from clsi.handwriting.readings import Frames, Glyph, WrittenLine, edges_of, legibility

DETECTED_SIDE = 1120

_LIKELY = 0.25
_SPREAD = 1.6  # the detector marks only the core of a line: this is how PP-OCR widens it again
_STEEPEST = 0.15  # the slope by which a line may differ from its neighbours
_DARK = 150
_SAMPLE = 9  # characters


class Trace(NamedTuple):
    """The middle of a line of writing, or of a part of one, from left to right."""

    xs: np.ndarray
    ys: np.ndarray
    height: float

    @property
    def length(self) -> float:
        """In characters, roughly."""
        return float(self.xs[-1] - self.xs[0]) / self.height + 1

    @property
    def slope(self) -> float:
        return float(np.polyfit(self.xs, self.ys, 1)[0])

    def points(self, xs: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """[offset, x]: points at some distances below the middle."""
        degree = 0 if self.length < 2.5 else 1 if self.length < 8 else 2 if self.length < 14 else 3
        middle = Polynomial.fit(self.xs, self.ys, degree)
        slopes = middle.deriv()(xs)
        return np.dstack([xs - offsets[:, None] * slopes, middle(xs) + offsets[:, None]]).astype(np.float32)

    def strip(self, ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The writing made level, and where on the paper each of its columns lies."""
        xs = np.arange(self.xs[0] - 0.6 * self.height, self.xs[-1] + 0.7 * self.height)
        points = self.points(xs, np.arange(-self.height / 2, self.height / 2))
        return cv2.remap(ink, points, None, cv2.INTER_LINEAR, borderValue=255), xs


def traces_in(found: np.ndarray) -> list[Trace]:
    """From the detector's map."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((found > _LIKELY).astype(np.uint8))
    traces = []
    for label in range(1, count):
        left, top, width, height, _ = stats[label]
        window = slice(top, top + height), slice(left, left + width)
        core = labels[window] == label
        if min(width, height) < 5 or found[window][core].mean() < 0.45:
            continue
        thickness = core.sum(axis=0)
        usual = float(np.percentile(thickness, 60)) + 1
        middles = top + np.arange(height) @ core / thickness
        spread = _SPREAD * usual * width / (usual + width)
        traces.append(Trace(left + np.arange(width), middles, usual + spread))
    return traces


def upright_traces(paper: Paper, is_upright: bool) -> tuple[int, list[Trace]]:
    """The quarter turns after which the lines read from left to right, and the lines then."""
    found = detect(paper.ink, DETECTED_SIDE)
    views = [traces_in(np.ascontiguousarray(np.rot90(found, quarters))) for quarters in (0, 1)]
    if is_upright:  # then only vertical writing needs a turn
        legible = [
            sum(map(legibility, _samples(np.rot90(paper.ink, turns).copy(), views[turns])))
            for turns in (0, 1)
        ]
        return int(np.argmax(legible)), views[np.argmax(legible)]
    quarters = int(np.argmax([sum(max(trace.length - 3, 0) for trace in traces) for traces in views]))
    ink = np.ascontiguousarray(np.rot90(paper.ink, quarters))
    samples = _samples(ink, views[quarters])
    forwards = sum(map(legibility, samples))
    if forwards < 0.6 * _SAMPLE * len(samples) and forwards < sum(legibility(s[::-1, ::-1]) for s in samples):
        return quarters + 2, traces_in(np.ascontiguousarray(np.rot90(found, quarters + 2)))
    return quarters, views[quarters]


def _samples(ink: np.ndarray, traces: Sequence[Trace]) -> list[np.ndarray]:
    longest = sorted(traces, key=lambda trace: trace.xs[0] - trace.xs[-1])[:2]
    return [trace.strip(ink)[0][:, : round(_SAMPLE * trace.height)] for trace in longest]


def is_vertical(paper: Paper, traces: Sequence[Trace]) -> bool:
    """Whether the characters lie on their sides: if they do, they read as well when each is set upright."""
    lying = standing = 0.0
    for strip in _samples(paper.ink, traces):
        side = len(strip)
        padded = np.pad(strip, ((0, 0), (side, side)), constant_values=255)
        middles = [round(position) + side for position, _ in Frames(strip).glyphs()]
        if squares := [padded[:, middle - side // 2 :][:, :side] for middle in middles]:
            lying += legibility(strip)
            standing += legibility(np.hstack([np.rot90(square, -1) for square in squares]))
    return standing > 0.6 * lying > 0


def arranged(traces: Sequence[Trace]) -> tuple[list[list[Fragment[Trace]]], list[Trace]]:
    """The whole lines of each column, placed as if the page were flat; and those that lie across them."""
    long = [trace for trace in traces if trace.length > 4]
    if not long:
        long, slopes = list(traces), np.zeros(len(traces))
    else:
        slopes = np.array([trace.slope for trace in long])
    heights, weights = np.array([(trace.ys.mean(), len(trace.xs)) for trace in long]).T
    usual = np.abs(slopes - np.median(slopes.repeat(weights.astype(int)))) <= 1.5 * _STEEPEST
    degree = int(usual.sum() > 3 and np.ptp(heights[usual]) > 100)
    slope_at = np.poly1d(np.polyfit(heights[usual], slopes[usual], degree, w=weights[usual]))
    centre = np.average([trace.xs.mean() for trace in long], weights=weights)

    def piece(trace: Trace) -> Fragment[Trace]:
        middle = trace.ys.mean() - slope_at(trace.ys.mean()) * (trace.xs.mean() - centre)
        size = 0.8 * trace.height
        return Fragment(trace, trace.xs[0] - size / 3, trace.xs[-1] + size / 3, float(middle), size)

    askew = [
        t
        for t in traces
        if t.length > 2.5 and abs(t.slope - slope_at(t.ys.mean())) > _STEEPEST + 0.3 / t.length
    ]
    level = [piece(trace) for trace in traces if not any(trace is other for other in askew)]
    columns = [
        [piece(trace) for line in lines_of(column) for trace in _joined(line, long)]
        for column in columns_of(level)
    ]
    return columns, askew


def _joined(line: Sequence[Fragment[Trace]], long: Sequence[Trace]) -> list[Trace]:
    """Parts that follow closely are read as one, with whatever the detector missed between them.

    A wide gap that the `long` lines do not cross is the sheet's margin, and what lies beyond it stays apart.
    """
    traces = [line[0].content]
    for trace in (piece.content for piece in line[1:]):
        last = traces[-1]
        start, end = last.xs[-1], trace.xs[0]
        is_within = sum(one.xs[0] < start and end < one.xs[-1] for one in long) > len(long) / 5
        if -1 < (end - start) / last.height < (3 if is_within else 1.5) and trace.xs[-1] > start:
            height = max(last, trace, key=lambda part: len(part.xs)).height
            traces[-1] = Trace(np.append(last.xs, trace.xs), np.append(last.ys, trace.ys), height)
        else:
            traces.append(trace)
    return traces


def without_show_through(paper: Paper, traces: Sequence[Trace]) -> tuple[Paper, list[Trace]]:
    """Thin paper shows the writing on its back, far fainter than any on its front."""
    lightness = np.array([np.percentile(_middle_of(trace.strip(paper.ink)[0]), 2) for trace in traces])
    is_faint = lightness > _DARK
    if lightness.min() > _DARK / 3 or sum(t.length > 4 for t in compress(traces, is_faint)) < 2:
        return paper, list(traces)
    ink = np.interp(paper.ink, [0, np.median(lightness[is_faint])], [0, 255]).astype(np.uint8)
    return replace(paper, ink=ink), traces_in(detect(ink, DETECTED_SIDE))


def missed_lines(ink: np.ndarray, traces: Sequence[Trace]) -> list[Trace]:
    """Writing that the detector passed over, in a gap of one line between two long ones."""
    long = sorted((trace for trace in traces if trace.length > 8), key=lambda trace: trace.ys.mean())
    pitch = np.median(np.diff([trace.ys.mean() for trace in long])) if len(long) > 4 else np.inf
    missed = []
    for above, below in pairwise(long):
        gap = below.ys.mean() - above.ys.mean()
        between = Trace(above.xs, above.ys + gap / 2, above.height)
        is_free = all(abs(trace.ys.mean() - between.ys.mean()) > pitch / 2 for trace in traces)
        if 1.7 * pitch < gap < 2.3 * pitch and is_free and _inked(ink, between) > 0.5 * _inked(ink, above):
            missed.append(between)
    return missed


def _inked(ink: np.ndarray, trace: Trace) -> float:
    return float((_middle_of(trace.strip(ink)[0]) < _DARK).mean())


def _middle_of(strip: np.ndarray) -> np.ndarray:
    return strip[round(0.35 * len(strip)) : round(0.65 * len(strip))]


def _struck_through(strip: np.ndarray) -> np.ndarray:
    """The columns that a level stroke crosses on its way through a few characters. A rule crosses all."""
    thick = cv2.dilate((_middle_of(strip) < _DARK).astype(np.uint8), np.ones((2, 1), np.uint8))
    run = np.ones((1, round(1.4 * len(strip)) | 1), np.uint8)
    struck = cv2.morphologyEx(thick, cv2.MORPH_OPEN, run, borderValue=0).any(axis=0)
    return np.asarray(struck & (struck.mean() < 0.6))


def _all_glyphs(strip: np.ndarray, frames: Frames) -> list[tuple[float, dict[str, float]]]:
    """Between two characters that are far apart, ink is one that the recogniser passed over."""
    seen = frames.glyphs()
    han = [(at, "一" <= next(iter(options)) <= "鿿") for at, options in seen]
    gaps = [(start, end) for (start, one), (end, other) in pairwise(han) if one and other]
    pitch = float(np.median(np.diff(gaps))) if len(gaps) > 4 else np.inf
    inked = _middle_of(strip).min(axis=0) < _DARK
    for start, end in gaps:
        if (
            end - start > 1.7 * pitch
            and inked[round(start + pitch / 2) : round(end - pitch / 2)].mean() > 0.3
        ):
            forced = frames.between(start + 0.6 * pitch, end - 0.6 * pitch)
            seen.append(
                ((start + end) / 2, {"": 0.6} | {key: 0.4 * chance for key, chance in forced.items()})
            )
    return sorted(seen, key=lambda glyph: glyph[0])


def read_trace(paper: Paper, trace: Trace, squeeze: float = 1) -> WrittenLine:
    strip, xs = trace.strip(paper.ink)
    seen = _all_glyphs(strip, Frames(strip, squeeze)) if strip.shape[1] < 100 * len(strip) else []
    struck = _struck_through(strip)
    found = [
        (
            position,
            {"": 1.0} if struck.take(int(position), mode="clip") and options.get("—", 0) < 0.5 else options,
        )
        for position, options in seen
    ]
    middles = xs[0] + np.array([position for position, _ in found])
    half = min(float(np.median(np.diff(middles))) if len(found) > 2 else np.inf, trace.height) / 2
    offsets = np.array([-0.45, 0.45]) * trace.height
    corners = np.concatenate([trace.points(middles + side, offsets) for side in (-half, half)])
    corners = mapped(paper.to_picture, corners)
    return WrittenLine(
        [Glyph(options, edges_of(corners[:, at]), not any(options)) for at, (_, options) in enumerate(found)]
    )
