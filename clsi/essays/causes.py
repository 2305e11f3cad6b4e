"""What in an essay lies behind a group's points, where no figure that a teacher would count says it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.views import Measures
from clsi.messages import Message
from clsi.text.characters import HAN, kinds_of

Points = dict[str, np.ndarray]  # by aspect, for each essay

_LEAST_PART = 0.3  # of a group's points, that a trait must cause to be named
_LEAST_GAP = 0.4  # standard deviations between the essay and the average one


class Trait(NamedTuple):
    """Measures that move together. Its sentences are `causes.<lead>_<high or low>_<raised or lowered>`."""

    lead: str
    others: tuple[str, ...]  # the starts of their names
    cases: tuple[str, ...] = ("high_raised", "low_lowered")  # those that a reader would believe


_EITHER_WAY = ("high_raised", "high_lowered", "low_raised", "low_lowered")
TRAITS = (
    Trait("vocabulary.distinct_rarity", ("vocabulary.rar",)),
    Trait("vocabulary.root_variety", ("vocabulary.variety", "vocabulary.character_variety")),
    Trait("vocabulary.idioms", ("vocabulary.idiom",)),
    Trait("punctuation.variety", ()),
    Trait("punctuation.quote", ("punctuation.colon",)),
    Trait("punctuation.comma", ("punctuation.full_stop",), ("high_lowered", "low_raised")),
    Trait("fluency.surprisal", ("fluency.surprisal", "fluency.backoff", "fluency.unigram"), _EITHER_WAY),
    Trait("fluency.collocations", ("fluency.trigrams", "fluency.set_phrases")),
    Trait("length.characters", ("length.",)),
    Trait("cohesion.theme", ()),
    Trait("cohesion.echoes", (), ("high_lowered", "low_raised")),
)


def named_causes(
    points: Points, essays: Analysis, usual: Measures, rate: Callable[[Analysis], Points]
) -> dict[str, list[Message | None]]:
    """For each group and essay, the trait whose being average would take most of its points back."""
    means = dict(zip(usual.names, usual.means, strict=True))
    standings = dict(zip(usual.names, usual.features(essays).T, strict=True))
    causes: dict[str, list[Message | None]] = {code: [None] * len(essays) for code in points}
    strongest = {code: _LEAST_PART * values**2 for code, values in points.items()}
    for lead, others, cases in TRAITS:
        code = lead.partition(".")[0]
        if code not in points or lead not in means:
            continue
        names = [name for name in means if name == lead or name.startswith(others)]
        average = {name: np.full(len(essays), means[name]) for name in names}
        fallen = rate(replace(essays, profile=essays.profile | average))[code]
        effects = (points[code] - fallen) * points[code]
        for row in np.flatnonzero((effects > strongest[code]) & (np.abs(standings[lead]) > _LEAST_GAP)):
            case = f"{'high' if standings[lead][row] > 0 else 'low'}_{outcome(points[code][row])}"
            if case in cases:
                causes[code][row] = Message(f"causes.{lead.replace('.', '_')}_{case}")
                strongest[code][row] = effects[row]
    return causes


def likeness(code: str, points: float) -> Message:
    """All that can be said of an aspect with no one cause."""
    if code == "errors":
        return Message(f"causes.errors_{outcome(points)}")
    return Message(f"causes.like_{outcome(points)}", aspect=Message(f"reasons.{code}"))


def outcome(points: float) -> str:
    return "raised" if points > 0 else "lowered"


def slips(analyser: Analyser, texts: list[str]) -> list[list[tuple[int, int]]]:
    """In each text, the words that the decoder corrects. One of a single character has its neighbour too."""
    text, found = analyser.normalise(texts), [list[tuple[int, int]]() for _ in texts]
    paths, han = analyser.decoder.decode(text), kinds_of(text.chars) & HAN > 0
    places = np.flatnonzero(paths.corrected != text.chars)
    for step in paths.steps[np.unique(np.searchsorted(paths.steps["start"], places, "right") - 1)]:
        start, end = int(step["start"]), int(step["end"])
        row = np.searchsorted(text.text_bounds, start, "right") - 1
        start -= int(end - start == 1 and start > text.text_bounds[row] and han[start - 1])
        found[row].append((int(text.offsets[start]), int(text.offsets[end - 1]) + 1))
    return found
