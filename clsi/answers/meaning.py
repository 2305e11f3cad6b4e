"""What an encoder makes of a prompt's answers, as (answers, features) arrays to compare them by."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from clsi.encoders.states import Encoder, check_encoder
from clsi.storage.records import stored
from clsi.text.batches import batches

_LANDMARKS = 512
_SAMPLE_ANSWERS = 400  # that the landmarks and the spreads come from
_SAMPLE_TOKENS = 12_000
_ROUNDS = 5  # of k-means
_ANSWERS_A_BATCH = 128


@stored("landmarks")
@dataclass(frozen=True)
class Landmarks:
    """Things that a prompt's answers often say: the centres of clusters of their token states."""

    centre: np.ndarray
    spread: np.ndarray
    directions: np.ndarray  # (landmarks, hidden)

    @classmethod
    def fit(cls, tokens: np.ndarray) -> "Landmarks":
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning
        from threadpoolctl import threadpool_limits

        centre, spread = tokens.mean(axis=0), tokens.std(axis=0) + 1e-3
        clusters = KMeans(
            min(_LANDMARKS, len(tokens)), init="random", n_init=1, max_iter=_ROUNDS, random_state=0
        )
        # One thread adds up in one order. Repeated answers leave clusters empty, which does no harm.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            clusters.fit(_unit((tokens - centre) / spread))
        return cls(centre, spread, _unit(clusters.cluster_centers_))

    def nearness(self, states: np.ndarray) -> np.ndarray:
        """Each landmark's cosine with the closest of an answer's tokens, whatever else the answer says."""
        return (_unit((states - self.centre) / self.spread) @ self.directions.T).max(axis=0)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)


@stored("meaning")
@dataclass(frozen=True)
class Meaning:
    """An answer's mean token state, its peak state and its nearness to the landmarks."""

    encoder: Encoder
    landmarks: Landmarks
    probe: str  # a training answer, whose mean state shows whether the encoder has changed
    probe_mean: np.ndarray
    spreads: list[np.ndarray | float]  # for each view, what its features are divided by

    @classmethod
    def fit(cls, encoder: Encoder, texts: list[str]) -> "Meaning":
        random, ordered = np.random.default_rng(0), sorted(texts)  # the order of rows changes nothing
        sample = [ordered[row] for row in random.permutation(len(texts))[:_SAMPLE_ANSWERS]]
        probe, *states = encoder.token_states([texts[0], *sample])
        tokens = np.concatenate(states)
        landmarks = Landmarks.fit(tokens[random.permutation(len(tokens))[:_SAMPLE_TOKENS]].astype(np.float32))
        unscaled = cls(encoder, landmarks, texts[0], probe.mean(axis=0, dtype=float), [1.0] * 3)
        spreads = (view.std(axis=0) for view in unscaled.views(sample))
        return replace(unscaled, spreads=[spread + 0.1 * spread.mean() + 1e-3 for spread in spreads])

    def views(self, texts: list[str]) -> list[np.ndarray]:
        (probe,) = self.encoder.token_states([self.probe])
        check_encoder(self.encoder.name, probe.mean(axis=0, dtype=float), self.probe_mean)
        rows = []
        for batch in batches(texts, _ANSWERS_A_BATCH):
            for halved in self.encoder.token_states(batch):
                states = halved.astype(np.float32)
                rows.append((states.mean(axis=0), states.max(axis=0), self.landmarks.nearness(states)))
        views = zip(*rows, strict=True)
        return [np.array(view, float) / spread for view, spread in zip(views, self.spreads, strict=True)]
