"""ProtSi's Siamese network, over the token states of a frozen encoder."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from clsi.answers.protsi.axes import Axes
from clsi.encoders.pretrained import device

LSTM_UNITS = (128, 64)
SIMILARITY_UNITS = 32
_ANSWERS_A_BATCH = 16


class Similarity(nn.Module):
    """An answer beside a model answer, through a dense layer, ReLU and batch normalisation."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.dense = nn.Linear(2 * inputs, units)
        self.norm = nn.BatchNorm1d(units, eps=1e-3)

    def activations(self, answers: Tensor, model_answer: Tensor) -> Tensor:
        return self.dense(torch.cat([answers, model_answer.expand_as(answers)], dim=1)).relu()

    def forward(self, answers: Tensor, model_answer: Tensor) -> Tensor:
        return self.norm(self.activations(answers, model_answer))

    def settle(self, answers: Tensor, model_answers: Tensor, shares: Tensor) -> None:
        """Fix the normalisation at its statistics over `answers`, each counted by its share."""
        seen = torch.stack([self.activations(answers, model_answer) for model_answer in model_answers])
        mean = (shares @ seen).mean(dim=0)
        self.norm.running_mean.copy_(mean)
        self.norm.running_var.copy_((shares @ (seen - mean) ** 2).mean(dim=0))

    def against_all(self, answers: Tensor, model_answers: Tensor) -> np.ndarray:
        """The answers' similarity vectors, averaged over the model answers."""
        return torch.stack([self(answers, one) for one in model_answers]).mean(dim=0).cpu().numpy()


class Siamese(nn.Module):
    def __init__(self, hidden: int, lstm: Sequence[int] = LSTM_UNITS, units: int = SIMILARITY_UNITS) -> None:
        super().__init__()
        self.lower = nn.LSTM(hidden, lstm[0], batch_first=True)
        self.upper = nn.LSTM(*lstm, batch_first=True)
        self.support = Similarity(lstm[1], units)  # the paper's s1
        self.query = Similarity(lstm[1], units)  # and its s2
        # Both start alike, or a short training would be spent on bringing their outputs into one space.
        self.query.load_state_dict(self.support.state_dict())

    @classmethod
    def with_weights(cls, weights: dict[str, np.ndarray]) -> "Siamese":
        lstm = [weights[f"{layer}.weight_hh_l0"].shape[1] for layer in ("lower", "upper")]
        network = cls(weights["lower.weight_ih_l0"].shape[1], lstm, len(weights["query.dense.weight"]))
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return network.requires_grad_(False).eval().to(device())

    def weights(self, axes: Axes) -> dict[str, np.ndarray]:
        """Of a network that reads whole states as this one reads their projection on `axes`."""
        weights = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        matrix, biases = "lower.weight_ih_l0", "lower.bias_ih_l0"
        weights[matrix], weights[biases] = axes.unproject(weights[matrix], weights[biases])
        return weights

    def encode(self, texts: Sequence[np.ndarray]) -> Tensor:
        """Equation 1 for each text's (tokens, hidden) states. Batches of like lengths need little padding."""
        order = np.argsort([len(states) for states in texts], kind="stable")
        batches = np.array_split(order, math.ceil(len(order) / _ANSWERS_A_BATCH))
        encoded = torch.cat([self._encode([texts[row] for row in batch]) for batch in batches])
        return encoded[np.argsort(order).tolist()]

    def _encode(self, texts: list[np.ndarray]) -> Tensor:
        """The mean of the upper LSTM's outputs."""
        place = self.lower.weight_ih_l0.device
        lengths = torch.tensor([len(states) for states in texts], device=place)[:, None]
        padded = nn.utils.rnn.pad_sequence([torch.tensor(states) for states in texts], batch_first=True)
        outputs = self.upper(self.lower(padded.to(place).float())[0])[0]
        present = torch.arange(padded.shape[1], device=place) < lengths
        return (outputs * present[..., None]).sum(dim=1) / lengths
