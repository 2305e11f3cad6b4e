"""What an essay method consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from clsi.encoders.characters import is_supported
from clsi.encoders.states import Encoder, QuantisedEncoder
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.features.errors import shipped_rates
from clsi.essays.features.probe import ProbedEncoder
from clsi.essays.space import LdaSpace, Space
from clsi.essays.views import View
from clsi.scales.settings import Settings
from clsi.wfst.confusions import Confusions
from clsi.wfst.decoder import Decoder
from clsi.wfst.transducer import Wfst

_DEPTHS = (0.33, 0.5)  # of the encoder's layers that are read: deeper ones cost time, and score no better
_SHARED_OPTIONS = ("lm", "rule", "beam", "spread", "stock", "writers")

FitSpace = Callable[[Analysis, Settings], Space | LdaSpace]


class KernelTerm(NamedTuple):
    """One term of the kernel. Its weight is where tuning starts, as a share of the scores' variance."""

    aspect: str
    view: View
    weight: float
    # For measures of faults: what each is expected to cost, in standard deviations of the marks. The marks
    # may move a cost, but never past nothing.
    costs: tuple[float, ...] | None = None


@dataclass(frozen=True)
class EssayMethod:
    for_answers: ClassVar[bool] = False

    fit_views: Callable[[Analysis, Settings], list[KernelTerm]]  # no score is used in this
    fit_space: FitSpace | None = None  # where it has one, a `Vectorizer` can use the method
    terms: str = "contexts"  # a key of `analysis.TERMS`
    corrects: bool = False  # Modified decoding, with the confusing-character table
    drops_repeats: bool = False
    character_ngrams: int = 0  # the longest that are counted
    penalises: bool = False  # the paper's methods and their rivals stay as they are: flags, but no penalties
    counts_errors: bool = False  # in learners' essays
    own_options: tuple[str, ...] = ()

    @property
    def options(self) -> frozenset[str]:
        """Those of `Scorer` that have an effect on this method, beyond the ones that every method takes."""
        return frozenset([*_SHARED_OPTIONS, *self.own_options, *["confusions"] * self.corrects])

    def analyser(self, settings: Settings, wfst: Wfst, confusions: Confusions | None) -> Analyser:
        learners = self.counts_errors and settings.writers == "learner"
        analyser = Analyser(
            Decoder(wfst, confusions, settings.beam),
            settings.rule,
            self.terms,
            self.drops_repeats,
            self.penalises,
            self.character_ngrams,
            _encoder(settings.encoder, learners) if settings.encoder else None,
        )
        if learners:
            analyser.groups = (*analyser.groups, shipped_rates())
        return analyser


def _encoder(name: str, learners: bool) -> Encoder | ProbedEncoder:
    return ProbedEncoder(name) if learners and is_supported(name) else QuantisedEncoder(name, _DEPTHS)
