"""A fitted essay method: the SVM, its calibration, and the norms behind flags and penalties."""

from dataclasses import dataclass

import numpy as np

from clsi.errors import ClsiError
from clsi.essays.analysis import Analysis
from clsi.essays.explain import explain, telling_words
from clsi.essays.flags.copies import families
from clsi.essays.flags.norms import Norms
from clsi.essays.method import EssayMethod
from clsi.essays.svm import Svm, fit_svm
from clsi.messages import Message
from clsi.progress import progress
from clsi.scales.calibration import LinearCalibration
from clsi.scales.folds import deal_folds
from clsi.scales.results import Influence, Predictions
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored
from clsi.threads import in_threads
from clsi.wfst.transducer import Wfst

FEWEST_ESSAYS = 10
_FOLDS = 5
_NORM_SAMPLE = 20_000


@stored("essay-marker")
@dataclass
class EssayMarker:
    svm: Svm
    calibration: LinearCalibration
    norms: Norms
    scales: list[Scale]
    penalises: bool

    def mark(self, essays: Analysis, wfst: Wfst, explained: bool = False) -> Predictions:
        contributions = self.svm.contributions(essays)
        raw, penalties = self.penalised(self.calibration.apply(contributions.sum(0)), essays)
        raw[~essays.scorable] = np.nan
        influences: list[list[Influence]] = [[] for _ in raw]
        if explained:
            points = {aspect: np.zeros(len(essays)) for aspect in self.svm.aspects}
            for aspect, part in zip(self.svm.aspects, contributions, strict=True):
                points[aspect] += self.calibration.slopes[0] * part[:, 0]
            examples = telling_words(self.svm, essays, points.get("wording", np.zeros(len(raw))), wfst.words)
            span = self.scales[0].high - self.scales[0].low
            influences = explain(points | penalties, essays, self.norms.medians, span, examples)
        return Predictions(raw, self.norms.notes(essays, wfst.graph.unigrams), influences)

    def penalised(self, raw: np.ndarray, essays: Analysis) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """`raw` within the scale and less the penalties, and what each took from the first trait."""
        lows = np.array([scale.low for scale in self.scales])
        raw = raw.clip(lows, [scale.high for scale in self.scales])
        penalties = {}
        for code, kept in self.norms.kept_shares(essays).items() if self.penalises else ():
            loss = (raw - lows) * (1 - kept[:, None])
            raw, penalties[code] = raw - loss, -loss[:, 0]
        return raw, penalties


def fit_essays(
    essays: Analysis,
    scores: np.ndarray,
    scales: list[Scale],
    method: EssayMethod,
    settings: Settings,
    wfst: Wfst,
    jobs: int | None,
) -> tuple[EssayMarker, np.ndarray]:
    """The marker, and for each essay the raw score from an SVM and a calibration that did not see it."""
    if (distinct := len(np.unique(essays.digests))) < _FOLDS:
        raise ClsiError(Message("fit.all_copies", count=distinct))
    folds = deal_folds([scores[:, 0]], families(essays.sketches, essays.digests), _FOLDS, settings.seed)
    outputs = np.zeros_like(scores)

    def fit_without(fold: int) -> Svm:
        svm = fit_svm(essays, np.flatnonzero(folds != fold), scores, method, settings)
        held = np.flatnonzero(folds == fold)
        outputs[held] = svm.contributions(essays.take(held)).sum(0)
        return svm

    # No essay is in fold -1, so that SVM is fitted on them all.
    svm, *_ = progress(
        in_threads(fit_without, range(-1, _FOLDS), jobs), Message("progress.fitting"), _FOLDS + 1
    )
    sample = np.random.default_rng(settings.seed).permutation(len(essays))[:_NORM_SAMPLE]
    norms = Norms.fit(essays.take(sample), wfst.graph.unigrams)
    marker = EssayMarker(svm, LinearCalibration.fit(outputs, scores, scales), norms, scales, method.penalises)
    held_out = np.empty_like(scores)
    for fold in range(_FOLDS):
        held = folds == fold
        held_out[held] = LinearCalibration.fit(outputs[~held], scores[~held], scales).apply(outputs[held])
    return marker, marker.penalised(held_out, essays)[0]
