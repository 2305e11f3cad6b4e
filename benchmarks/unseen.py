"""Essays read so that no detector of errors has seen the tags that it is measured on.

The shipped weights learned from TOCFL's tags, so these are made afresh. A fold is scored with weights
from the other four. Each training fold is read with weights from neither itself nor the scored one, as a
user's training essays would be new to them too.
"""

import functools
import sys
from dataclasses import replace

import numpy as np
from common import ROOT, SHARED, essay_set, lm

from clsi.encoders.cache import cached_arrays
from clsi.encoders.characters import CharacterEncoder
from clsi.encoders.quantisation import Quantisation
from clsi.essays.features.errors import ErrorRates
from clsi.essays.features.probe import LAYERS, ProbedEncoder
from clsi.essays.features.profile import measure
from clsi.model.setup import prepare
from clsi.text.batches import batches
from clsi.wfst.files import open_lm

sys.path.append(str(ROOT / "training" / "errors"))


@functools.cache
def _rate_learner():
    from rates import RateLearner

    return RateLearner(SHARED, [open_lm(None), open_lm(lm())])


@functools.cache
def _rates_without(folds):
    return _rate_learner().without(folds)


@functools.cache
def _encoder():
    return CharacterEncoder(quantisation=Quantisation(), layers=LAYERS)


@functools.cache
def _probe_learner():
    from probes import ProbeLearner

    return ProbeLearner(SHARED, _encoder())


@functools.cache
def _probe_without(folds):
    return _probe_learner().without(folds)


class _Rereader(ProbedEncoder):
    """It caches the states themselves, so that one pass of the encoder serves every probe."""

    def totals(self, passages):
        encoder = _encoder()
        parts = (cached_arrays(encoder.recipe, part, encoder.states) for part in batches(passages, 500))
        return [self.total(states) for part in parts for states in part]


class EssaySet:
    """A public set, decoded once. TOCFL's writers are learners, unless `writers` says otherwise."""

    def __init__(self, name, scorer, writers=None):
        texts, prompts, self.human, self.folds = essay_set(name)
        self.texts, self.prompts = np.array(texts, object), np.array(prompts, object)
        writers = writers or ("learner" if name.startswith("tocfl") else "native")
        options = scorer.get_params() | {"writers": writers}
        self.trainer, self.scores = prepare(options, self.human, len(texts), None)
        if isinstance(encoder := self.trainer.analyser.encoder, ProbedEncoder):
            self.trainer.analyser.encoder = _Rereader(encoder.name)
        self.essays = self.trainer.read(texts, prompts)

    def for_scoring(self, fold):
        """A trainer, and all the essays as it should read them."""
        analyser = self.trainer.analyser
        others = [group for group in analyser.groups if not isinstance(group, ErrorRates)]
        if len(others) == len(analyser.groups):
            return self.trainer, self.essays
        profile = {name: values.copy() for name, values in self.essays.profile.items()}
        for own, decoded in self._decoded.items():
            left_out = frozenset([fold, own])
            measures = measure([_rates_without(left_out)], decoded)
            if isinstance(analyser.encoder, ProbedEncoder):
                encoder = replace(analyser.encoder, probe=_probe_without(left_out))
                strings = replace(decoded.text, chars=decoded.written).strings()
                measures |= encoder.parted(encoder.embed(strings))[1]
            for name, values in measures.items():
                profile[name][self.folds == own] = values
        analyser = replace(analyser, groups=(*others, _rates_without(frozenset([fold]))))
        if isinstance(analyser.encoder, ProbedEncoder):
            analyser.encoder = replace(analyser.encoder, probe=_probe_without(frozenset([fold])))
        return replace(self.trainer, analyser=analyser), replace(self.essays, profile=profile)

    @functools.cached_property
    def _decoded(self):
        analyser = self.trainer.analyser
        texts = {
            fold: analyser.normalise(self.texts[self.folds == fold].tolist()) for fold in set(self.folds)
        }
        return {fold: analyser.decode(analyser.shingling.without_repeats(own)) for fold, own in texts.items()}
