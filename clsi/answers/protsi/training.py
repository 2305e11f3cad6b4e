"""ProtSi's training loop: Algorithm 1 of the paper."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from clsi.answers.protsi.episodes import draw_episode
from clsi.answers.protsi.losses import contrastive_loss, paraphrase_loss, supervised_loss, total_loss
from clsi.answers.protsi.network import Siamese
from clsi.encoders.pretrained import device
from clsi.messages import Message
from clsi.progress import progress

EPOCHS = 5
LEARNING_RATE = 1e-3
UNLABELLED_A_STEP = 5  # S
CONTRASTED = 1  # L
EPISODES_A_STEP = 2  # one episode has too few queries for batch normalisation
STEPS_AN_EPOCH = (8, 60)  # the fewest and the most; between them, one for ten marked answers


class TrainingSet(NamedTuple):
    """What a network learns from. Each text is given as its token states."""

    answers: list[np.ndarray]
    scores: np.ndarray
    model_answers: list[np.ndarray]
    families: list[list[np.ndarray]]  # an unlabelled answer, then its paraphrases


def train(examples: TrainingSet, losses: tuple[str, ...], seed: int) -> Siamese:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = Siamese(examples.answers[0].shape[1]).to(device())
    sampler = _Sampler(examples, losses, np.random.default_rng(seed))
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    steps = int(np.clip(len(examples.answers) // 10, *STEPS_AN_EPOCH))
    for step in progress(range(EPOCHS * steps), Message("progress.training"), EPOCHS * steps):
        optimiser.zero_grad()
        total_loss(sampler.draw(network), step // steps, EPOCHS).backward()
        optimiser.step()
    _settle(network.requires_grad_(False).eval(), examples)
    return network


def _settle(network: Siamese, examples: TrainingSet) -> None:
    """Normalise as training did, with the levels in balance, whatever is scored in the same batch later."""
    _, levels, counts = np.unique(examples.scores, return_inverse=True, return_counts=True)
    answers, model_answers = network.encode(examples.answers), network.encode(examples.model_answers)
    shares = torch.tensor(1 / counts[levels] / len(counts)).to(answers)
    for layer in (network.support, network.query):
        layer.settle(answers, model_answers, shares)


class _Sampler:
    """Draws one step's episodes and unlabelled answers, and gives their losses."""

    def __init__(self, examples: TrainingSet, losses: tuple[str, ...], rng: np.random.Generator) -> None:
        self.examples, self.losses, self.rng = examples, losses, rng
        # Its own stream, so that an ablation meets the same episodes.
        (self.unlabelled_rng,) = rng.spawn(1)

    def draw(self, network: Siamese) -> dict[str, Tensor]:
        answers, scores, model_answers, families = self.examples
        model_answer = model_answers[self.rng.integers(len(model_answers))]
        episodes = [draw_episode(scores, self.rng) for _ in range(EPISODES_A_STEP)]
        groups = [rows for episode in episodes for rows in episode.support]
        rows = np.concatenate(groups + [episode.queries for episode in episodes])
        distinct, places = np.unique(rows, return_inverse=True)
        marked = [answers[row] for row in distinct] if "supervised" in self.losses else []
        chosen = self.unlabelled_rng.permutation(len(families))[:UNLABELLED_A_STEP]
        unlabelled = [text for row in chosen for text in families[row]]
        # One pass for all, so that texts of like length can share a batch.
        model, supervised, unsupervised = network.encode([model_answer, *marked, *unlabelled]).split(
            [1, len(marked), len(unlabelled)]
        )
        found = {}
        if marked:
            found["supervised"] = _episodes_loss(network, supervised[places.tolist()], model, groups)
        if unlabelled:
            vectors = network.support(unsupervised, model).unflatten(0, (len(chosen), -1))
            originals, paraphrases = vectors[:, 0], vectors[:, 1:]
            columns = self.unlabelled_rng.permutation(paraphrases.shape[1])[:CONTRASTED].tolist()
            found["paraphrase"] = paraphrase_loss(originals, paraphrases)
            found["contrastive"] = contrastive_loss(originals, paraphrases[:, columns])
        return {name: found[name] for name in self.losses}


def _episodes_loss(network: Siamese, encoded: Tensor, model: Tensor, groups: list[np.ndarray]) -> Tensor:
    """`encoded` has each level's support in `groups`, episode after episode, and then all the queries."""
    sizes, ways = [len(rows) for rows in groups], len(groups) // EPISODES_A_STEP
    support = network.support(encoded[: sum(sizes)], model).split(sizes)
    queries = network.query(encoded[sum(sizes) :], model)
    levels = torch.arange(ways, device=queries.device)
    parts = [slice(start, start + ways) for start in range(0, len(groups), ways)]
    return torch.stack([supervised_loss(support[part], queries[part], levels) for part in parts]).mean()
