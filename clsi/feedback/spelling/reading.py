"""What a masked language model's reading of the text adds: more candidates, and more evidence on each."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from clsi.feedback.spelling.alike import Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.evidence import Evidence, rivalry
from clsi.feedback.spelling.guards import Survey
from clsi.text.characters import as_text
from clsi.text.normalise import Normalised

if TYPE_CHECKING:
    from clsi.encoders.characters import Reading

_SUSPECT = -4.5  # the probe's log odds from which the model is asked for candidates
_PER_CHARACTER = 3
_UNLIKELY = -7.5  # the lowest log10 odds against the written character, net of the cost, that are proposed
_ROWS = 256  # at a time: each has a number for every token
_LN10 = np.log(10)


def suspicions(reading: "Reading", probe: np.ndarray) -> np.ndarray:
    """The log odds that each character is wrong, by a linear probe: its weights, then its bias."""
    states = reading.states.reshape(len(reading.states), len(probe) - 1)
    parts = [states[start : start + _ROWS] @ probe[:-1] for start in range(0, len(states), _ROWS)]
    return np.concatenate([np.zeros(0), *parts]) + probe[-1]


def _rows(reading: "Reading", places: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each place, and the log10 probability of every token there."""
    for start in range(0, len(places), _ROWS):
        own = places[start : start + _ROWS]
        yield from zip(own.tolist(), reading.log_probabilities(own) / _LN10, strict=True)


def suggested(reading: "Reading", suspicion: np.ndarray, alike: Alike, survey: Survey) -> Candidates:
    """At each suspect place, the like characters that the model would rather see."""
    text, table = survey.text, alike.confusions
    suspect = survey.free & (suspicion > _SUSPECT) & (text.chars + 1 < len(table.bounds))
    places, meant = [], []
    for place, row in _rows(reading, np.flatnonzero(suspect)):
        own = slice(*table.bounds[text.chars[place] :][:2])
        weights = row[reading.encoder.tokens(as_text(np.append(text.chars[place], table.meant[own])))]
        merits = weights[1:] - weights[0] - table.costs[own]
        best = [index for index in np.argsort(-merits)[:_PER_CHARACTER] if merits[index] > _UNLIKELY]
        places += [place] * len(best)
        meant += table.meant[own][best].tolist()
    return Candidates.single(alike, text, np.array(places, int), np.array(meant, np.uint32))


def from_reading(
    reading: "Reading", suspicion: np.ndarray, text: Normalised, candidates: Candidates
) -> Evidence:
    size, double = len(candidates.places), np.flatnonzero(candidates.seconds)
    places = np.append(candidates.places, candidates.places[double] + 1)
    written = reading.encoder.tokens(as_text(text.chars[places]))
    meant = reading.encoder.tokens(as_text(np.append(candidates.meant, candidates.seconds[double])))
    kept, mended, best, others = np.zeros((4, len(places)))
    for place, row in _rows(reading, np.unique(places)):
        own = np.flatnonzero(places == place)
        kept[own], mended[own] = row[written[own]], row[meant[own]]
        row[written[own]] = -np.inf
        best[own], others[own] = row.max(), np.log10(np.exp(_LN10 * row).sum() + 1e-30)

    def mean(column: np.ndarray) -> np.ndarray:
        """Over the one or two characters of each candidate."""
        means = column[:size].copy()
        means[double] = (means[double] + column[size:]) / 2
        return means

    padded = np.pad(suspicion, 1, constant_values=2 * _SUSPECT)
    padded[text.text_bounds[1:-1]] = 2 * _SUSPECT  # no text sways the next
    evidence = {
        "encoder gain": mean(mended - kept),
        "encoder doubt": mean(others - kept),
        "encoder share gain": mean(mended - others),
        "encoder best gain": mean(mended - best),
        "probe odds": mean(suspicion[places]),
        "left probe": padded[candidates.places],
        "right probe": padded[candidates.places + candidates.widths + 1],
    }
    evidence["encoder net gain"] = evidence["encoder gain"] - candidates.costs
    return evidence | rivalry("encoder", candidates.spaced(text), evidence["encoder net gain"])
