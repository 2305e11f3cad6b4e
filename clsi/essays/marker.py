"""A fitted essay method: the SVM, its calibration, and the norms behind flags and penalties."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clsi.errors import ClsiError
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.causes import Points, likeness, named_causes, slips
from clsi.essays.explain import explain, quoted_figures, telling_words, wrong_words
from clsi.essays.flags.copies import families
from clsi.essays.flags.norms import Norms
from clsi.essays.method import EssayMethod
from clsi.essays.novelty import Novelty
from clsi.essays.svm import Svm, fit_svm
from clsi.essays.views import Curves, Measures, Prompts
from clsi.messages import Message
from clsi.progress import progress
from clsi.scales.calibration import LinearCalibration
from clsi.scales.folds import deal_folds
from clsi.scales.results import Influence, Note, Predictions
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored
from clsi.threads import in_threads
from clsi.wfst.transducer import Wfst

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
        self, given: Analysis, analyser: Analyser, explained: bool = False, wary: bool = False
    ) -> Predictions:
        """If `wary`, an essay that may have been dressed up is read again without the dressing."""
        wfst = analyser.decoder.wfst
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
        influences: list[list[Influence]] = [[] for _ in raw]
        if explained:
            main = {aspect: values[:, 0] for aspect, values in points.items()}
            penalties["scale_end"] = raw[:, 0] - sum((main | penalties).values(), starts[:, 0])
            span = self.scales[0].high - self.scales[0].low
            details = self._details(main, essays, seen, wfst)
            misspelt = self._slips(
                essays, analyser, self.norms.kept_shares(essays).get("wrong_characters", 1) < 1
            )
            named = {
                row: wrong_words(essays.texts[row], own) for row, own in misspelt.items() if self.penalises
            }
            details["wrong_characters"] = [named.get(row) for row in range(len(essays))]
            influences = explain(main | penalties, details, span)
            for row, message in named.items():  # even at the foot of the scale, where they cost nothing more
                if all(line.note.code != "wrong_characters" for line in influences[row]):
                    influences[row].append(Influence(Note.of("wrong_characters", message), None))
        for row, own in self._slips(essays, analyser, ["wrong_characters" in own for own in spans]).items():
            spans[row]["wrong_characters"] = own
        raw[~essays.scorable] = np.nan
        widening = self.novelty.widening(essays) if self.novelty else 1.0
        return Predictions(raw, flags, influences, (), spans, starts[:, 0] if explained else None, widening)

    def _forfeits(self, essays: Analysis, raw: np.ndarray, among: np.ndarray, analyser: Analyser) -> Points:
        """By reason, (essays, traits): what is taken back of the gain over the plain text."""
        doubts, texts = self.norms.doubts(essays)
        shares = np.array([np.zeros(len(essays)), *doubts.values()])
        rows = np.flatnonzero(shares.any(0) & among)
        if not len(rows):
            return {}
        plain = analyser.read(texts[rows].tolist(), essays.prompts[rows].tolist())
        if (plain.lines == 1).any():  # whether line breaks were lost depends on the rest of the batch
            plain = self.norms.as_scored(Analysis.join([plain, essays])).take(np.arange(len(rows)))
        points = _points(self.svm, self.svm.contributions(plain), self.calibration)
        starts = np.tile(self.calibration.levels, (len(rows), 1))
        lower, _ = self.penalised(sum(points.values(), starts), plain)
        gains = np.zeros_like(raw)
        gains[rows] = (raw[rows] - lower).clip(0) * (shares.max(0)[rows] / shares.sum(0)[rows])[:, None]
        return {code: gains * own[:, None] for code, own in doubts.items()}

    def _slips(self, essays: Analysis, analyser: Analyser, among: Any) -> dict[int, list[tuple[int, int]]]:
        rows = np.flatnonzero(among).tolist()
        found = slips(analyser, essays.texts[rows].tolist()) if rows else []
        return {row: spans for row, spans in zip(rows, found, strict=True) if spans}

    def _details(
        self, points: Points, essays: Analysis, seen: np.ndarray, wfst: Wfst
    ) -> dict[str, list[Any]]:
        """Figures, words and traits. An essay that was `seen` has another SVM's points, and gets none."""

        def rate(changed: Analysis) -> Points:
            found = _points(self.svm, self.svm.contributions(changed, _BY_MEASURES), self.calibration)
            return {aspect: values[:, 0] for aspect, values in found.items()}

        traced = {aspect: np.where(seen, 0, values) for aspect, values in points.items()}
        details = quoted_figures(traced, essays, self.norms.medians, rate)
        if "wording" in traced:
            details["wording"] = telling_words(self.svm, essays, traced["wording"], wfst.words)
        causes = named_causes(traced, essays, self.novelty.measures, rate) if self.novelty else {}
        nothing = [None] * len(essays)
        for code in points.keys() - {"prompt"}:
            choices = zip(details.get(code, nothing), causes.get(code, nothing), points[code], strict=True)
            details[code] = [figure or cause or likeness(code, own) for figure, cause, own in choices]
        return details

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
    wfst: Wfst,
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
        Norms.fit(sample, wfst.graph.unigrams),
        scales,
        method.penalises,
        HeldOut(digests, starts[firsts], {aspect: values[firsts] for aspect, values in points.items()}),
        Novelty.fit(sample),
    )
    return marker, marker.penalised(sum(points.values(), starts), essays)[0]
