"""A fitted essay method: the SVM, its calibration, and the norms behind flags and penalties."""

from dataclasses import dataclass, replace

import numpy as np

from clsi.errors import ClsiError
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.explain import Points, explain
from clsi.essays.flags.copies import families
from clsi.essays.flags.norms import Norms
from clsi.essays.method import EssayMethod
from clsi.essays.novelty import Novelty
from clsi.essays.slips import SLIPS, confirmed
from clsi.essays.svm import Svm, fit_svm
from clsi.essays.views import Curves, Measures, Prompts
from clsi.messages import Message
from clsi.progress import progress
from clsi.scales.calibration import LinearCalibration
from clsi.scales.folds import deal_folds
from clsi.scales.results import Predictions
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored
from clsi.threads import in_threads
from clsi.wfst.decoder import Decoder

FEWEST_ESSAYS = 10
_FOLDS = 5
_NORM_SAMPLE = 20_000
_MANY_ESSAYS = 30_000  # from so many, the cores share one fold at a time, to save memory
_BY_MEASURES = (Measures, Curves, Prompts)  # the views behind the points of a group of features


@stored("held-out")
@dataclass
class HeldOut:
    """The training essays' points from models that did not see them. Their own marks would flatter them."""

    digests: np.ndarray
    starts: np.ndarray  # (essays, traits)
    points: dict[str, np.ndarray]  # by aspect, (essays, traits)


@stored("essay-marker")
@dataclass
class EssayMarker:
    svm: Svm
    calibration: LinearCalibration
    norms: Norms
    scales: list[Scale]
    penalises: bool
    held_out: HeldOut
    novelty: Novelty | None

    def mark(
        self, given: Analysis, analyser: Analyser, writers: str, explained: bool = False, wary: bool = False
    ) -> Predictions:
        """If `wary`, an essay that may have been dressed up is read again without the dressing."""
        wfst, given = analyser.decoder.wfst, confirmed(given, self.norms, analyser.decoder, writers)
        flags, spans = self.norms.raised(given, wfst.graph.unigrams)
        essays = self.norms.as_scored(given)
        points = _points(self.svm, self.svm.contributions(essays), self.calibration)
        starts = np.tile(self.calibration.levels, (len(essays), 1))
        seen = np.isin(essays.digests, self.held_out.digests)
        if seen.any():
            rows = np.searchsorted(self.held_out.digests, essays.digests[seen])
            starts[seen] = self.held_out.starts[rows]
            for aspect, values in points.items():
                values[seen] = self.held_out.points[aspect][rows]
        raw, penalties = self.penalised(sum(points.values(), starts), essays)
        if wary and self.penalises:
            for code, loss in self._forfeits(given, raw, essays.scorable & ~seen, analyser).items():
                raw, penalties[code] = raw - loss, -loss[:, 0]
        widening = self.novelty.widening(essays) if self.novelty else 1.0
        found = Predictions(raw, flags, [[] for _ in raw], (), spans, widening=widening)
        if explained:
            terms = {aspect: values[:, 0] for aspect, values in points.items()} | penalties
            terms["scale_end"] = raw[:, 0] - sum(terms.values(), starts[:, 0])
            span = self.scales[0].high - self.scales[0].low
            found.influences = explain(terms, essays, self._rate, self.norms, wfst, span)
            found.starts, found.terms = starts[:, 0], terms
        raw[~essays.scorable] = np.nan
        return found

    def _rate(self, essays: Analysis) -> Points:
        """The first trait's points for the groups of features."""
        found = _points(self.svm, self.svm.contributions(essays, _BY_MEASURES), self.calibration)
        return {aspect: values[:, 0] for aspect, values in found.items()}

    def _forfeits(self, essays: Analysis, raw: np.ndarray, among: np.ndarray, analyser: Analyser) -> Points:
        """By reason, (essays, traits): what is taken back of the gain over the plain text."""
        doubts, texts = self.norms.doubts(essays)
        shares = np.array([np.zeros(len(essays)), *doubts.values()])
        rows = np.flatnonzero(shares.any(0) & among)
        if not len(rows):
            return {}
        plain = analyser.read(texts[rows].tolist(), essays.prompts[rows].tolist())
        if SLIPS in plain.profile:  # none that was acquitted counts again
            plain.profile[SLIPS] = np.minimum(plain.profile[SLIPS], essays.profile[SLIPS][rows])
        if (plain.lines == 1).any():  # whether line breaks were lost depends on the rest of the batch
            plain = self.norms.as_scored(Analysis.join([plain, essays])).take(np.arange(len(rows)))
        points = _points(self.svm, self.svm.contributions(plain), self.calibration)
        starts = np.tile(self.calibration.levels, (len(rows), 1))
        lower, _ = self.penalised(sum(points.values(), starts), plain)
        gains = np.zeros_like(raw)
        gains[rows] = (raw[rows] - lower).clip(0) * (shares.max(0)[rows] / shares.sum(0)[rows])[:, None]
        return {code: gains * own[:, None] for code, own in doubts.items()}

    def penalised(self, raw: np.ndarray, essays: Analysis) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """`raw` within the scale and less the penalties, and what each took from the first trait."""
        lows = np.array([scale.low for scale in self.scales])
        raw = raw.clip(lows, [scale.high for scale in self.scales])
        penalties = {}
        for code, kept in self.norms.kept_shares(essays).items() if self.penalises else ():
            loss = (raw - lows) * (1 - kept[:, None])
            raw, penalties[code] = raw - loss, -loss[:, 0]
        return raw, penalties


def _points(svm: Svm, contributions: np.ndarray, calibration: LinearCalibration) -> Points:
    """By aspect, (essays, traits)."""
    points: Points = {}
    for aspect, part in zip(svm.aspects, contributions, strict=True):
        points[aspect] = points.get(aspect, 0) + calibration.slopes * part
    return points


def fit_essays(
    essays: Analysis,
    scores: np.ndarray,
    scales: list[Scale],
    method: EssayMethod,
    settings: Settings,
    decoder: Decoder,
    jobs: int | None,
) -> tuple[EssayMarker, np.ndarray]:
    """The marker, and for each essay the raw score from an SVM and a calibration that did not see it."""
    if (distinct := len(np.unique(essays.digests))) < _FOLDS:
        raise ClsiError(Message("fit.all_copies", count=distinct))
    folds = deal_folds([scores[:, 0]], families(essays.sketches, essays.digests), _FOLDS, settings.seed)
    outputs, safe = np.zeros_like(scores), settings.spread == "safe"
    among_folds, within_fold = (1, jobs) if len(essays) >= _MANY_ESSAYS else (jobs, 1)

    def fit_without(fold: int) -> tuple[Svm, np.ndarray]:
        svm = fit_svm(essays, np.flatnonzero(folds != fold), scores, method, settings, within_fold)
        contributions = svm.contributions(essays.take(np.flatnonzero(folds == fold)))
        outputs[folds == fold] = contributions.sum(0)
        return svm if fold < 0 else replace(svm, views=[], coefficients=[]), contributions

    # No essay is in fold -1, so that SVM is fitted on them all.
    fitted = in_threads(fit_without, range(-1, _FOLDS), among_folds)
    (svm, _), *others = progress(fitted, Message("progress.fitting"), _FOLDS + 1)
    starts, points = np.empty_like(scores), {aspect: np.zeros_like(scores) for aspect in svm.aspects}
    for fold, (other, contributions) in enumerate(others):
        held = folds == fold
        calibration = LinearCalibration.fit(outputs[~held], scores[~held], scales, safe)
        starts[held] = calibration.levels
        for aspect, values in _points(other, contributions, calibration).items():
            points.setdefault(aspect, np.zeros_like(scores))[held] = values
    sample = essays.take(np.random.default_rng(settings.seed).permutation(len(essays))[:_NORM_SAMPLE])
    digests, firsts = np.unique(essays.digests, return_index=True)
    marker = EssayMarker(
        svm,
        LinearCalibration.fit(outputs, scores, scales, safe),
        Norms.fit(sample, decoder.wfst.graph.unigrams),
        scales,
        method.penalises,
        HeldOut(digests, starts[firsts], {aspect: values[firsts] for aspect, values in points.items()}),
        Novelty.fit(sample),
    )
    essays = confirmed(essays, marker.norms, decoder, settings.writers)
    return marker, marker.penalised(sum(points.values(), starts), essays)[0]
