"""Learning an `ErrorProbe` from the TOCFL essays' tags. No score is read."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from rates import labels_of, read_tagged
from sklearn.neural_network import MLPClassifier

from clsi.encoders import characters
from clsi.essays.features.errors import TYPES
from clsi.essays.features.probe import LAYERS, ErrorProbe
from clsi.text.batches import batches
from clsi.text.normalise import normalise

_RIGHT_SHARE = 0.15  # of the characters with no tag, those that are learned from
_HIDDEN, _PASSES, _PARTS = 32, 3, 20


class ProbeLearner:
    def __init__(self, shared: Path, encoder: characters.CharacterEncoder) -> None:
        chance, parts = np.random.default_rng(0), []
        for essays in batches(read_tagged(shared), 100):
            text = normalise([essay["text"] for essay in essays])
            labels = labels_of(essays, text.offsets, text.text_bounds)
            folds = np.repeat([essay["fold"] for essay in essays], np.diff(text.text_bounds))
            kept = labels.any(1) | (chance.random(len(labels)) < _RIGHT_SHARE)
            states = encoder.read(text).states[kept, encoder.layers.index(LAYERS[-1])]
            parts.append((states.astype(np.float32), labels[kept], folds[kept]))
        self.states, self.labels, self.folds = map(np.concatenate, zip(*parts, strict=True))

    def without(self, folds: Collection[int]) -> ErrorProbe:
        kept, chance = np.flatnonzero(~np.isin(self.folds, list(folds))), np.random.default_rng(0)
        means, spreads = self.states[kept[::10]].mean(0), self.states[kept[::10]].std(0)
        network = MLPClassifier((_HIDDEN,), alpha=0.05, batch_size=256, random_state=0, shuffle=False)
        snapshots = []
        for _ in range(_PASSES):
            for rows in np.array_split(chance.permutation(kept), _PARTS):
                network.partial_fit(
                    (self.states[rows] - means) / spreads, self.labels[rows], classes=range(len(TYPES))
                )
                snapshots.append([array.copy() for array in (*network.coefs_, *network.intercepts_)])
        # The mean of the last pass's weights is steadier than the last of them.
        hidden, output, hidden_biases, biases = (
            np.mean(own, 0) for own in zip(*snapshots[-_PARTS:], strict=True)
        )
        hidden /= spreads[:, None]
        return ErrorProbe(
            hidden, hidden_biases - means @ hidden, output, biases + np.float32(np.log(_RIGHT_SHARE))
        )
