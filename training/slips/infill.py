"""Write infill.npz: the network that says what belongs between what precedes a place and what follows it.

python training/slips/infill.py

It needs the extra [neural], and about twenty minutes on one core.
"""

import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "spelling"))

import numpy as np
import torch
from sources import DATA as SHARED
from sources import column, corpus
from torch import nn
from torch.nn import functional
from transformers import AutoModelForMaskedLM, AutoTokenizer

from clsi.encoders.characters import NAME
from clsi.feedback.grammar.learners.weights import save_weights
from clsi.feedback.slips.characters import classic_groups
from clsi.feedback.slips.infill import CHARACTER, DATA, EDGE, MARKS, NOTHING, UNKNOWN
from clsi.feedback.spelling.guards import working_copy
from clsi.text.characters import code_points
from clsi.text.normalise import split

ALPHABET, EMBEDDING, WIDTH, HIDDEN = 4500, 96, 160, 160
CHARACTERS, ROWS, STEPS, RATE = 21_000_000, 32, 64, 5e-3
MEASURES = "个棵只条张本件位座朵片颗块辆把双头匹场首篇部台支根道阵轮幅"
SPARE = 10  # one native essay in so many is kept for the judge


class Network(nn.Module):
    def __init__(self, embeddings: torch.Tensor, log_shares: torch.Tensor) -> None:
        super().__init__()
        self.inputs, self.outputs = nn.Parameter(embeddings.clone()), nn.Parameter(embeddings * 0.3)
        self.biases = nn.Parameter(log_shares)
        self.lstm = nn.LSTM(EMBEDDING, WIDTH, bidirectional=True)
        self.left, self.right = nn.Linear(WIDTH, 2 * HIDDEN), nn.Linear(WIDTH, 2 * HIDDEN, bias=False)
        self.kinds, self.last = nn.Linear(HIDDEN, CHARACTER + 1), nn.Linear(HIDDEN, EMBEDDING)

    def forward(self, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The states at each token but the first and last, and in the gap before it."""
        forward, backward = self.lstm(functional.embedding(tokens, self.inputs))[0].chunk(2, dim=-1)
        left, right = self.left(forward[:-2]), self.right(backward)
        return _joined(left + right[2:]), _joined(left + right[1:-1])


def _joined(sums: torch.Tensor) -> torch.Tensor:
    gates, values = sums.flatten(0, 1).chunk(2, dim=1)
    return gates.relu() * values


def texts(data: Path) -> list[tuple[list[str], float]]:
    """Each source, and how much a character of it is worth. Essays count most, and broadcasts repeat."""
    news = corpus(data, "news")
    essays = [text for name in ("acea", "highschool") for text in column(data / "essays" / f"{name}.csv")]
    return [
        ([text for number, text in enumerate(essays) if number % SPARE], 3.0),
        (column(data / "rhetoric" / "similes-train.csv"), 3.0),
        (corpus(data, "literature"), 2.5),
        (corpus(data, "mixture"), 1.7),
        (news[: len(news) // 5], 1.0),
        (news[len(news) // 5 :: 6], 0.5),
    ]


def stream(lines: list[str]) -> np.ndarray:
    """The paragraphs end to end, with a line break between each two."""
    text = working_copy(lines)
    return code_points("\n".join(split(text.chars, text.paragraph_bounds)))


def first_embeddings(alphabet: np.ndarray) -> torch.Tensor:
    """The principal components of the encoder's embeddings, which know rare characters better than we can."""
    tokens = AutoTokenizer.from_pretrained(NAME).convert_tokens_to_ids(list(map(chr, alphabet)))
    table = AutoModelForMaskedLM.from_pretrained(NAME).get_input_embeddings().weight.detach()[tokens]
    components = torch.linalg.svd(table - table.mean(0), full_matrices=False).U[:, :EMBEDDING]
    return 0.5 * components / components.std()


def rivals_of(index: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
    """The tokens of the classic pairs and measure words, and 0 or minus infinity for whether two compete."""
    groups = [index[code_points(group)] for group in [*classic_groups(), MEASURES]]
    tokens = np.unique(np.concatenate(groups))
    barred = np.full((len(tokens), len(tokens)), -np.inf, np.float32)
    for group in groups:
        barred[np.ix_(*[np.searchsorted(tokens, group)] * 2)] = 0
    return torch.from_numpy(tokens), torch.from_numpy(barred)


def losses(network: Network, batch: torch.Tensor, drawn: torch.Tensor, rivals: tuple) -> torch.Tensor:
    """What kind of thing stands at each place, which character, which mark, and which of a classic pair."""
    (states, gaps), tokens = network(batch), batch[1:-1].flatten()
    marks, characters = tokens < EDGE, tokens > EDGE
    logits = network.kinds(states)
    kinds = functional.cross_entropy(logits, torch.where(marks, tokens, CHARACTER), reduction="sum")
    kinds -= network.kinds(gaps).log_softmax(1)[:, NOTHING].sum()
    which_mark = functional.cross_entropy(logits[marks, :NOTHING], tokens[marks], reduction="sum")
    states, tokens = network.last(states[characters]), tokens[characters]
    others, answers = tokens.unique(return_inverse=True)  # a sampled softmax
    logits = torch.addmm((network.biases - drawn)[others], states, network.outputs[others].T)
    which = functional.cross_entropy(logits, answers, reduction="sum")
    classic, barred = rivals
    paired = torch.isin(tokens, classic)
    answers = torch.searchsorted(classic, tokens[paired])
    logits = torch.addmm(network.biases[classic], states[paired], network.outputs[classic].T)
    pair = functional.cross_entropy(logits + barred[answers], answers, reduction="sum")
    return torch.stack([kinds, which, which_mark, pair]) / len(marks)


def train(network: Network, tokens: np.ndarray, starts: np.ndarray, shares: torch.Tensor, rivals: tuple):
    tables = [network.inputs, network.outputs, network.biases]
    layers = [weights for name, weights in network.named_parameters() if "." in name]
    optimiser = torch.optim.AdamW(
        [{"params": tables, "lr": 2 * RATE}, {"params": layers}], RATE, (0.9, 0.99), 1e-8, 0.04, fused=True
    )
    batches = starts[: len(starts) // ROWS * ROWS].reshape(-1, ROWS)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1.3 * (1 - step / len(batches)), 1)
    )
    drawn, means = torch.log(-torch.expm1(-ROWS * STEPS * shares)), torch.zeros(4)
    for step, batch in enumerate(batches, 1):
        parts = losses(network, torch.from_numpy(tokens[batch + np.arange(STEPS)[:, None]]), drawn, rivals)
        optimiser.zero_grad()
        (parts @ torch.tensor([1.5, 1, 3, 3])).backward()
        nn.utils.clip_grad_norm_(layers, 1.0)
        optimiser.step()
        schedule.step()
        means += parts.detach() / 200
        if step % 200 == 0:
            print(
                f"{step} of {len(batches)}: {means.numpy().round(3)}, {time.process_time():.0f} s", flush=True
            )
            means.zero_()


def main(data: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random, sources = np.random.default_rng(0), [(stream(lines), worth) for lines, worth in texts(data)]
    chars = np.concatenate([own for own, _ in sources])
    worths = np.repeat([worth for _, worth in sources], [len(own) for own, _ in sources])
    counts, first = np.bincount(chars, worths), code_points(MARKS + "\n\ufffd")
    ranked = np.argsort(-counts, kind="stable")
    alphabet = np.append(first, ranked[~np.isin(ranked, first)])[:ALPHABET].astype(np.uint32)
    index = np.full(sys.maxunicode + 1, UNKNOWN)
    index[alphabet] = np.arange(ALPHABET)
    tokens = index[chars]
    shares = torch.tensor((np.bincount(tokens, worths, ALPHABET) + 1) / worths.sum(), dtype=torch.float32)
    # Even steps through the text by worth, twice over, so that no stretch is read more than its share.
    totals = np.cumsum(worths[: -STEPS - 1])
    passes = [np.linspace(shift, totals[-1], CHARACTERS // STEPS // 2) for shift in (0, STEPS / 2)]
    starts = np.concatenate([random.permutation(np.searchsorted(totals, own)) for own in passes])
    network = Network(first_embeddings(alphabet), shares.log())
    train(network, tokens, starts, shares, rivals_of(index))
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    save_weights(DATA / "infill.npz", {"infill": weights}, "".join(map(chr, alphabet)))


if __name__ == "__main__":
    main(SHARED)
