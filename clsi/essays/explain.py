"""What raised and lowered a score, in a teacher's words. The points are the model's own terms."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.causes import Points, outcome
from clsi.essays.features.decoded import Quoted
from clsi.essays.features.profile import GROUPS
from clsi.essays.features.sparse import Rows
from clsi.essays.space import Space
from clsi.essays.svm import Svm
from clsi.essays.views import Projection
from clsi.messages import Message
from clsi.scales.results import Influence, Note, reason
from clsi.text.normalise import normalise

_SMALLEST = 0.005  # of the scale's span; a smaller influence is not worth a line
_EXAMPLES = 4
_LEAST_PART = 0.1  # of a group's points, that a figure must cause to be quoted
_LEAST_GAP = 0.1  # between that figure and the typical one, as a share
_QUOTED = {group.name: group.quoted for group in GROUPS}


def explain(points: Points, details: dict[str, list[Message | None]], span: float) -> list[list[Influence]]:
    """For each essay: its prompt's level, the aspects that moved its score by size, and all else as one line.

    `details` may have more to say of an aspect than its name.
    """
    explained = []
    for row in range(len(points["scale_end"])):
        influences, other = [], 0.0
        for code, values in points.items():
            if abs(values[row]) > _SMALLEST * span:
                message = details[code][row] if code in details else None
                note = Note.of(code, message) if message else reason(code)
                influences.append(Influence(note, round(float(values[row]), 4)))
            else:
                other += float(values[row])
        influences.sort(key=lambda influence: (influence.note.code != "prompt", -abs(influence.points or 0)))
        explained.append(influences + [Influence(reason("other"), round(other, 4))] * bool(round(other, 3)))
    return explained


def quoted_figures(
    points: Points, essays: Analysis, medians: dict[str, float], rate: Callable[[Analysis], Points]
) -> dict[str, list[Message | None]]:
    """For each group of features and each essay, the figure that is the cause of its points, if one is.

    A figure is a cause if the group's points would fall back were it alone typical. `rate` gives points.
    """
    details: dict[str, list[Message | None]] = {}
    for code in points.keys() & _QUOTED.keys():
        details[code], strongest = [None] * len(essays), np.zeros(len(essays))
        for quoted in _QUOTED[code]:
            typical = np.full(len(essays), medians[quoted.measure])
            effects = (
                points[code] - rate(replace(essays, profile=essays.profile | {quoted.measure: typical}))[code]
            )
            shares = np.where(points[code] * effects > _LEAST_PART * points[code] ** 2, np.abs(effects), 0)
            for row in np.flatnonzero(shares > strongest).tolist():
                if message := _figure(quoted, essays, row, medians[quoted.measure], points[code][row] > 0):
                    details[code][row], strongest[row] = message, shares[row]
    return details


def _figure(quoted: Quoted, essays: Analysis, row: int, median: float, raised: bool) -> Message | None:
    """None where a teacher would count otherwise, or would read the figure as pointing the other way."""
    value, usual = round(quoted.unit(essays.profile[quoted.measure][row])), round(quoted.unit(median))
    if quoted.shown:
        shown = int(getattr(essays, quoted.shown)[row])
        if abs(shown - value) > 0.02 * value:
            return None
        value = shown
    if abs(value - usual) <= _LEAST_GAP * usual or (
        quoted.better and ((value - usual) * quoted.better > 0) != raised
    ):
        return None
    key = quoted.measure.replace(".", "_")
    message = Message(f"figures.{key}", value=value, usual=usual)
    if raised:
        return message
    return Message(
        "figures.advised",
        figure=message,
        advice=Message(f"advice.{key}_{'high' if value > usual else 'low'}"),
    )


def wrong_words(text: str, spans: list[tuple[int, int]]) -> Message:
    words = dict.fromkeys("".join(text[start:end].split()) for start, end in spans)
    return Message("causes.wrong_characters", words=list(words)[:_EXAMPLES])


def telling_words(
    svm: Svm, essays: Analysis, directions: np.ndarray, words: list[str]
) -> list[Message | None]:
    """The words of each essay that pull furthest in its direction through the CLSI space, as written."""
    space = svm.views[0].space if svm.views and isinstance(svm.views[0], Projection) else None
    if not isinstance(space, Space):
        return [None] * len(essays)
    rows: Rows = space.terms.weigh(essays.terms)
    pulls = (
        rows.values * (space.axes @ svm.coefficients[0][:, 0])[rows.ids] * np.sign(directions)[rows.owners()]
    )
    plain, messages = normalise(essays.texts.tolist()), list[Message | None]()
    for row, string in enumerate(plain.strings()):
        start, end = rows.bounds[row : row + 2]
        ranked = [entry for entry in np.argsort(-pulls[start:end]) + start if pulls[entry] > 0]
        named = (words[word] for word in space.terms.ids[rows.ids[ranked]])
        chosen = [word for word in named if len(word) > 1 and word.isalpha() and word in string][:_EXAMPLES]
        offsets = (
            plain.offsets[plain.text_bounds[row] + string.index(word) :][: len(word)] for word in chosen
        )
        written = ["".join(essays.texts[row][offset] for offset in own) for own in offsets]
        messages.append(
            Message(f"causes.words_{outcome(directions[row])}", words=written) if written else None
        )
    return messages
