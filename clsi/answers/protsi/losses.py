"""ProtSi's losses. The equation numbers are the paper's."""

import torch
from torch import Tensor

ALPHA = 0.8  # how slowly the supervised loss gives way
BETA = 0.01  # keeps the logarithm in the paraphrase loss finite
GAMMA = 0.02  # the weight of the contrastive loss
TEMPERATURE = 20.0


def distances(vectors: Tensor, prototypes: Tensor) -> Tensor:
    """Euclidean distances, as (vectors, prototypes)."""
    return torch.linalg.vector_norm(vectors[:, None] - prototypes[None], dim=-1)


def supervised_loss(support: list[Tensor], queries: Tensor, levels: Tensor) -> Tensor:
    """Equations 2-4. `support` holds each level's vectors, and `levels` each query's position in it."""
    prototypes = torch.stack([vectors.mean(dim=0) for vectors in support])
    return torch.nn.functional.cross_entropy(-distances(queries, prototypes), levels)


def paraphrase_loss(originals: Tensor, paraphrases: Tensor) -> Tensor:
    """Equations 5-7, for `originals` (S, units) and their `paraphrases` (S, Z, units)."""
    chances = torch.softmax(-distances(originals, paraphrases.mean(dim=1)), dim=1)
    return -(chances * torch.log(chances + BETA)).sum(dim=1).mean()


def contrastive_loss(originals: Tensor, paraphrases: Tensor) -> Tensor:
    """Equation 8, for `originals` (S, units) and the L columns drawn from their paraphrases (S, L, units)."""
    families = torch.cat([originals[:, None], paraphrases], dim=1)
    vectors = families.flatten(end_dim=1)
    rows = torch.arange(len(vectors), device=vectors.device)
    family = rows // families.shape[1]
    others = (vectors @ vectors.T / TEMPERATURE).masked_fill(rows[:, None] == rows, -torch.inf)
    paired = others.masked_fill(family[:, None] != family, -torch.inf)
    return (others.logsumexp(dim=1) - paired.logsumexp(dim=1)).mean()


def total_loss(losses: dict[str, Tensor], epoch: int, epochs: int) -> Tensor:
    """Equations 10 and 11, over those `losses` that are switched on. Epochs count from 0."""
    share = ((epochs - epoch) / (epochs + 1)) ** ALPHA
    weights = {"supervised": share, "paraphrase": 1 - share, "contrastive": GAMMA}
    return torch.stack([weights[name] * loss for name, loss in losses.items()]).sum()
