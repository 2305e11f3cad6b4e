"""What is usual among the training essays, and the flags and penalties for departing from it."""

from dataclasses import dataclass

import numpy as np

from clsi.scoring import flags
from clsi.scoring.analysis import Analysis
from clsi.scoring.results import Note
from clsi.scoring.topic import Topic
from clsi.storage.records import stored

_REPEATED = 0.15  # the share of repeated text that is flagged
_SHORT, _LONG = 0.6, 1.6  # times the 3rd and the 98th percentile of the training lengths

# Word order is judged against the upper quartile of the training essays, so that even many shuffled
# essays among them do not lower the bar. Below the first share of that, an essay starts to lose marks;
# below the second it is flagged; at the third it has the lowest score.
_FLUENT, _DISFLUENT, _NONSENSE = 0.55, 0.45, 0.3
_FEWEST_PAIRS = 10
_LEAST_GAIN = 0.1  # an LM whose essays gain less cannot tell order from disorder


@stored("norms")
@dataclass
class Norms:
    shortest: float
    longest: float
    order_gain: float
    medians: dict[str, float]  # of the profile
    topic: Topic

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> "Norms":
        short, long = np.percentile(essays.lengths, [3, 98])
        return cls(
            _SHORT * float(short),
            _LONG * float(long),
            float(np.percentile(essays.order_gains, 75)),
            {name: float(np.median(values)) for name, values in essays.profile.items()},
            Topic.fit(essays.words, essays.prompts, unigrams),
        )

    @property
    def judges_order(self) -> bool:
        return self.order_gain >= _LEAST_GAIN

    def fluency(self, essays: Analysis) -> np.ndarray:
        """Each essay's order gain as a share of a good training essay's; 1 where that cannot be told."""
        told = (essays.order_pairs >= _FEWEST_PAIRS) & self.judges_order
        return np.where(told, essays.order_gains / max(self.order_gain, _LEAST_GAIN), 1)

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        """For each penalty, the share that an essay keeps of its marks above the lowest score."""
        return {
            "disfluent": np.interp(self.fluency(essays), [_NONSENSE, _FLUENT], [0, 1]),
            "too_short": np.minimum(essays.lengths / self.shortest, 1),
        }

    def flags(self, essays: Analysis, unigrams: np.ndarray) -> list[list[Note]]:
        usual = round(np.exp(self.medians["length.characters"]))
        disfluent = self.fluency(essays) < _DISFLUENT
        off_topic = self.topic.off_topic(essays.words, essays.prompts, len(unigrams))
        belonging, places = self.topic.weakest_passages(essays.words, unigrams)
        raised = []
        for row, (length, scorable) in enumerate(zip(essays.lengths.tolist(), essays.scorable, strict=True)):
            if not scorable:
                raised.append([flags.NOT_CHINESE if length else flags.EMPTY])
                continue
            notes = []
            if not self.shortest <= length <= self.longest:
                notes.append(flags.odd_length(length, usual))
            if essays.repeated[row] > _REPEATED:
                notes.append(flags.repeated_text(essays.repeated[row]))
            if disfluent[row]:
                notes.append(flags.DISFLUENT)
            if off_topic[row] and length >= self.shortest:
                notes.append(flags.OFF_TOPIC)
            elif belonging[row] < self.topic.least_belonging:
                notes.append(flags.unrelated_passage(places[row]))
            raised.append(notes)
        return raised
