"""ProtSi's training loop: Algorithm 1 of the paper."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from clsi.answers.episodes import draw_episode
from clsi.answers.losses import contrastive_loss, paraphrase_loss, supervised_loss, total_loss
from clsi.answers.network import Siamese
from clsi.progress import progress
from clsi.scoring.pretrained import device

EPOCHS = 5
LEARNING_RATE = 1e-3
UNLABELLED_A_STEP = 5  # S
CONTRASTED = 1  # L
EPISODES_A_STEP = 2  # one episode has too few queries for batch normalisation
STEPS_AN_EPOCH = (8, 60)  # the fewest and the most; between them, one for ten marked answers


class Material(NamedTuple):
    """What a network learns from. Each text is given as its token states."""

    answers: list[np.ndarray]
    scores: np.ndarray
    model_answers: list[np.ndarray]
    families: list[list[np.ndarray]]  # an unlabelled answer, then its paraphrases


def train(material: Material, losses: tuple[str, ...], seed: int) -> Siamese:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = Siamese(material.answers[0].shape[1]).to(device())
    lessons = _Lessons(material, losses, np.random.default_rng(seed))
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    steps = int(np.clip(len(material.answers) // 10, *STEPS_AN_EPOCH))
    for step in progress(range(EPOCHS * steps), "Training", EPOCHS * steps):
        optimiser.zero_grad()
        total_loss(lessons.draw(network), step // steps, EPOCHS).backward()
        optimiser.step()
    _settle(network.requires_grad_(False).eval(), material)
    return network


def _settle(network: Siamese, material: Material) -> None:
    """Normalise as training did, with the levels in balance, whatever is scored in the same batch later."""
    _, levels, counts = np.unique(material.scores, return_inverse=True, return_counts=True)
    answers, model_answers = network.encode_all(material.answers), network.encode_all(material.model_answers)
    shares = torch.tensor(1 / counts[levels] / len(counts)).to(answers)
    for layer in (network.support, network.query):
        layer.settle(answers, model_answers, shares)


class _Lessons:
    """Draws one step's episodes and unlabelled answers, and gives their losses."""

    def __init__(self, material: Material, losses: tuple[str, ...], rng: np.random.Generator) -> None:
        def tensors(texts: list[np.ndarray]) -> list[Tensor]:
            return [torch.from_numpy(states).to(device()) for states in texts]

        self.answers, self.model_answers = tensors(material.answers), tensors(material.model_answers)
        self.families = [tensors(family) for family in material.families]
        self.scores, self.losses, self.rng = material.scores, losses, rng
        # Its own stream, so that an ablation meets the same episodes.
        (self.unlabelled_rng,) = rng.spawn(1)

    def draw(self, network: Siamese) -> dict[str, Tensor]:
        model_answer = network.encode([self.model_answers[self.rng.integers(len(self.model_answers))]])
        found = self._unsupervised(network, model_answer) if set(self.losses) - {"supervised"} else {}
        if "supervised" in self.losses:
            found["supervised"] = self._supervised(network, model_answer)
        return {name: found[name] for name in self.losses}

    def _supervised(self, network: Siamese, model_answer: Tensor) -> Tensor:
        episodes = [draw_episode(self.scores, self.rng) for _ in range(EPISODES_A_STEP)]
        groups = [rows for episode in episodes for rows in episode.support]
        drawn = np.concatenate(groups + [episode.queries for episode in episodes])
        distinct, places = np.unique(drawn, return_inverse=True)
        encoded = network.encode([self.answers[row] for row in distinct])[places.tolist()]
        sizes, ways = [len(rows) for rows in groups], len(episodes[0].queries)
        support = network.support(encoded[: sum(sizes)], model_answer).split(sizes)
        queries = network.query(encoded[sum(sizes) :], model_answer)
        levels = torch.arange(ways, device=queries.device)
        parts = [slice(start, start + ways) for start in range(0, len(groups), ways)]
        return torch.stack([supervised_loss(support[part], queries[part], levels) for part in parts]).mean()

    def _unsupervised(self, network: Siamese, model_answer: Tensor) -> dict[str, Tensor]:
        drawn = self.unlabelled_rng.permutation(len(self.families))[:UNLABELLED_A_STEP]
        encoded = network.encode([states for family in drawn for states in self.families[family]])
        vectors = network.support(encoded, model_answer).unflatten(0, (len(drawn), -1))
        originals, paraphrases = vectors[:, 0], vectors[:, 1:]
        columns = self.unlabelled_rng.permutation(paraphrases.shape[1])[:CONTRASTED].tolist()
        return {
            "paraphrase": paraphrase_loss(originals, paraphrases),
            "contrastive": contrastive_loss(originals, paraphrases[:, columns]),
        }
