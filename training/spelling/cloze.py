"""Write cloze.npz: a small network that guesses a character from those on each side of it.

python training/spelling/cloze.py

It needs the extra [neural], and about twenty minutes on one core.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from sources import DATA, cloze_texts, save
from torch import nn
from transformers import AutoModelForMaskedLM, AutoTokenizer

from clsi.encoders.characters import NAME
from clsi.feedback.spelling.cloze import SIDE, UNKNOWN
from clsi.feedback.spelling.guards import working_copy
from clsi.text.characters import HAN, code_points, kinds_of

ALPHABET, EMBEDDING, HIDDEN = 5000, 80, 256
EXAMPLES, BATCH, RATE = 13_000_000, 1024, 4e-3
COMMON = 2e-3  # a character with a larger share of the text is guessed less often, to save time


class Network(nn.Module):
    def __init__(self, embeddings: torch.Tensor, log_shares: torch.Tensor) -> None:
        super().__init__()
        self.inputs, self.outputs = nn.Parameter(embeddings.clone()), nn.Parameter(embeddings * 0.3)
        self.biases = nn.Parameter(log_shares)
        self.first = nn.Linear(2 * SIDE * EMBEDDING, 2 * HIDDEN)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.last = nn.Linear(HIDDEN, EMBEDDING)

    def forward(self, around: torch.Tensor) -> torch.Tensor:
        gates, values = self.first(nn.functional.embedding(around, self.inputs).flatten(1)).chunk(2, dim=1)
        hidden = nn.functional.rms_norm(gates.relu() * values, [HIDDEN], eps=1e-6)
        return self.last(hidden + self.second(hidden).relu())


def first_embeddings(alphabet: np.ndarray) -> torch.Tensor:
    """The principal components of the encoder's embeddings, which know rare characters better than we can."""
    tokens = AutoTokenizer.from_pretrained(NAME).convert_tokens_to_ids(list(map(chr, alphabet)))
    table = AutoModelForMaskedLM.from_pretrained(NAME).get_input_embeddings().weight.detach()[tokens]
    components = torch.linalg.svd(table - table.mean(0), full_matrices=False).U[:, :EMBEDDING]
    return 0.5 * components / components.std()


def read(data: Path) -> tuple[np.ndarray, np.ndarray]:
    """The characters, with zeros between paragraphs, and how much each is worth as an example."""
    chars, worths = [], []
    for texts, worth, edited in cloze_texts(data):
        own = code_points(("\0" * SIDE).join(["", *working_copy(texts).strings(), ""]))
        trusted = edited | ~np.isin(own, code_points("的地得"))  # pupils mix these up too often
        chars.append(own)
        worths.append(worth * (trusted & ((kinds_of(own) & HAN) > 0)))
    return np.concatenate(chars), np.concatenate(worths)


def train(network: Network, tokens: torch.Tensor, places: torch.Tensor, shares: torch.Tensor) -> None:
    """Each character is told from the others in its batch: a sampled softmax."""
    tables = [network.inputs, network.outputs, network.biases]
    layers = [weights for name, weights in network.named_parameters() if "." in name]
    optimiser = torch.optim.AdamW(
        [{"params": tables, "lr": 3 * RATE}, {"params": layers}], RATE, (0.9, 0.99), 1e-8, 0.03, fused=True
    )
    batches = places.split(BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1.3 * (1 - step / len(batches)), 1)
    )
    shifts = torch.tensor([shift for shift in range(-SIDE, SIDE + 1) if shift])
    drawn, mean = torch.log(-torch.expm1(-BATCH * shares)), 0.0
    for step, batch in enumerate(batches, 1):
        rivals, answers = tokens[batch].unique(return_inverse=True)
        states = network(tokens[batch[:, None] + shifts])
        logits = torch.addmm((network.biases - drawn)[rivals], states, network.outputs[rivals].T)
        loss = nn.functional.cross_entropy(logits, answers)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        mean += loss.item() / 500
        if step % 500 == 0:
            print(f"{step} of {len(batches)}: loss {mean:.3f}", flush=True)
            mean = 0.0


def export(network: Network, alphabet: np.ndarray) -> dict[str, np.ndarray]:
    """Matrices as bytes, with a scale for each row."""
    arrays = {"alphabet": alphabet}
    for name, parameter in network.named_parameters():
        arrays[name] = weights = parameter.detach().numpy()
        if weights.ndim == 2:
            arrays[f"{name}.scale"] = scale = np.abs(weights).max(axis=1, keepdims=True) / 63
            arrays[name] = np.round(weights / scale).astype(np.int8)
    return arrays


def main(data: Path) -> None:
    torch.manual_seed(0)
    chars, worths = read(data)
    counts = np.bincount(chars, worths + 0.05)
    counts[0] = 0
    alphabet = np.concatenate([[0xFFFD, 0], np.argsort(-counts, kind="stable")[: ALPHABET - 2]]).astype(
        np.uint32
    )
    index = np.full(sys.maxunicode + 1, UNKNOWN)
    index[alphabet] = np.arange(ALPHABET)
    tokens = index[chars]
    counts = np.bincount(tokens, worths, ALPHABET) + 1
    kept = np.minimum(np.sqrt(COMMON * counts.sum() / counts), 1)
    kept[index[code_points("的")]] = 0.5
    chances = worths * kept[tokens]
    random = np.random.default_rng(0)
    repeats = (chances * EXAMPLES / chances.sum() + random.random(len(chars))).astype(int)
    places = random.permutation(np.repeat(np.arange(len(chars)), repeats))
    shares = torch.tensor(counts * kept / (counts @ kept), dtype=torch.float32)
    network = Network(first_embeddings(alphabet), shares.log())
    train(network, torch.from_numpy(tokens), torch.from_numpy(places), shares)
    network.biases.data -= torch.from_numpy(np.log(kept))
    save(export(network, alphabet), "cloze.npz")


if __name__ == "__main__":
    main(DATA)
