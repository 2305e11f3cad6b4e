"""The tagger in torch, and how it is trained. clsi/feedback/grammar/learners/tagger.py runs it."""

import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from tagged import Error, Essay, joined
from torch import nn
from torch.nn import functional

from clsi.feedback.grammar.learners.tagger import EARLY, LATE, MISSING, REDUNDANT, WRONG, Weights
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary
from clsi.text.characters import as_text
from clsi.text.passages import passage_bounds
from clsi.wfst.decoder import Decoder
from clsi.wfst.transducer import Wfst

CHARACTER_WIDTH, WORD_WIDTH, WIDTH, HIDDEN = 32, 64, 96, 160
SHAPES = 8  # see `TaggerVocabulary.inputs`
ABSENT = -100  # a target that torch ignores
_FIX_WEIGHT = 0.5
_PROJECTION_PACE = 0.2  # of the learning rate: it has thousands of inputs


class Lessons(NamedTuple):
    inputs: np.ndarray
    targets: np.ndarray  # for each character: its label, whether words are missing before it, and both fixes
    passages: np.ndarray
    states: np.ndarray | None = None  # the encoder's

    def batches(self, size: int, chance: np.random.Generator) -> Iterator[np.ndarray]:
        """Places as (steps, passages), with -1 beyond a passage's end. Like lengths go together."""
        lengths = np.diff(self.passages)
        order = np.argsort(lengths + chance.uniform(0, 2, len(lengths)))
        groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1)
        for index in chance.permutation(len(groups)):
            own = groups[index]
            steps = np.arange(lengths[own].max())[:, None]
            yield np.where(steps < lengths[own], self.passages[own] + steps, -1)


def lessons_of(wfst: Wfst, vocabulary: TaggerVocabulary, essays: list[Essay]) -> Lessons:
    text, errors = joined(essays)
    written = as_text(text.chars)
    targets = np.tile(np.array([0, 0, ABSENT, ABSENT], np.int16), (len(written), 1))
    labels, gaps, inserted, substituted = targets.T
    for error in errors:
        span, fix = slice(error.start, error.end), vocabulary.fix_ids.get(error.suggested, 0)
        if error.start == error.end:
            gaps[error.start], inserted[error.start] = 1, fix
        elif error.type == "order":
            labels[span] = LATE
            labels[error.start : error.start + _cut(written[span], error)] = EARLY
        elif error.suggested:
            labels[span], substituted[span] = WRONG, fix
        else:
            labels[span] = REDUNDANT
    return Lessons(vocabulary.inputs(text, Decoder(wfst).decode(text)), targets, passage_bounds(text))


def _cut(written: str, error: Error) -> int:
    """How many characters come too early: those before the start of the right order."""
    cuts = (written.find(error.suggested[:length], 1) for length in range(len(error.suggested), 0, -1))
    return next((cut for cut in cuts if cut > 0), len(written) // 2)


class Projection(nn.Linear):
    """Standardising, which `folded` weights do by themselves, and then a linear map."""

    def __init__(self, sample: np.ndarray, width: int) -> None:
        super().__init__(sample.shape[1], width)
        self.mean, self.spread = sample.mean(axis=0), sample.std(axis=0)

    def forward(self, states: torch.Tensor, dropout: float) -> torch.Tensor:
        scales = _drop(torch.from_numpy(1 / self.spread).expand(1, states.shape[1], -1), dropout)
        return super().forward(states.sub_(torch.from_numpy(self.mean)).mul_(scales))

    def folded(self, weight: np.ndarray, bias: np.ndarray) -> Weights:
        weight = weight / self.spread
        return {"projection.weight": weight, "projection.bias": bias - weight @ self.mean}

    def unfolded(self, weight: np.ndarray, bias: np.ndarray) -> Weights:
        return {"projection.weight": weight * self.spread, "projection.bias": bias + weight @ self.mean}


class Network(nn.Module):
    """With a `sample` of the encoder's states it reads those too, standardised and `projected` to a width."""

    def __init__(
        self, vocabulary: TaggerVocabulary, sample: np.ndarray | None = None, projected: int = 0
    ) -> None:
        super().__init__()
        self.characters = nn.Embedding(len(vocabulary.characters), CHARACTER_WIDTH)
        self.words = nn.Embedding(len(vocabulary.words), WORD_WIDTH)
        self.shapes = nn.Embedding(SHAPES, CHARACTER_WIDTH + WORD_WIDTH)
        self.projection = None if sample is None else Projection(sample, projected)
        self.lstm = nn.LSTM(CHARACTER_WIDTH + WORD_WIDTH + projected, WIDTH, 2, bidirectional=True)
        self.hidden = nn.Linear(3 * WIDTH + projected, HIDDEN)
        self.labels = nn.Linear(HIDDEN, MISSING + 1)
        self.inserted, self.substituted = (nn.Linear(HIDDEN, len(vocabulary.fixes)) for _ in range(2))
        with torch.no_grad():
            self.shapes.weight *= 0.4
            self.labels.bias[1:] = -4

    def forward(self, inputs: torch.Tensor, states: torch.Tensor | None, dropout: float = 0) -> torch.Tensor:
        characters, words, shapes = inputs.unbind(-1)
        rows = torch.cat([self.characters(characters), self.words(words)], -1) + self.shapes(shapes)
        projected = self.projection(states, dropout) if self.projection else rows[..., :0]
        rows = _drop(self.lstm(_drop(torch.cat([rows, projected], -1), dropout))[0], dropout)
        before = functional.pad(rows[:-1, :, :WIDTH], (0, 0, 0, 0, 1, 0))
        return self.hidden(torch.cat([rows, before, projected], -1)).relu()

    def loss(self, lessons: Lessons, places: np.ndarray, dropout: float) -> torch.Tensor:
        real = torch.from_numpy(places >= 0)
        inputs = torch.from_numpy(lessons.inputs[places]) * real[..., None]
        states = None if lessons.states is None else torch.from_numpy(lessons.states[places]).float()
        hidden = self(inputs, states, dropout)[real]
        labels, gaps, *fixes = torch.from_numpy(lessons.targets[places[places >= 0]]).long().T
        logits = self.labels(hidden)
        loss = functional.cross_entropy(logits[:, :MISSING], labels, reduction="sum")
        loss += functional.binary_cross_entropy_with_logits(logits[:, MISSING], gaps.float(), reduction="sum")
        for layer, fix in zip((self.inserted, self.substituted), fixes, strict=True):
            known = fix != ABSENT
            loss += _FIX_WEIGHT * functional.cross_entropy(layer(hidden[known]), fix[known], reduction="sum")
        return loss / len(hidden)

    def start_from(self, weights: Weights) -> "Network":
        """Take over another tagger's weights. Those for the encoder's states, which come last, stay."""
        if "projection.weight" in weights:
            weights = weights | self.projection.unfolded(
                weights["projection.weight"], weights["projection.bias"]
            )
        for name, array in weights.items():
            self.state_dict()[name][..., : array.shape[-1]] = torch.from_numpy(array)
        return self

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}
        if self.projection:
            arrays |= self.projection.folded(arrays["projection.weight"], arrays["projection.bias"])
        return arrays


def _drop(rows: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout with one mask for all the steps of a passage (Gal and Ghahramani 2016)."""
    return rows * functional.dropout(torch.ones(1, *rows.shape[1:]), share) if share else rows


def teach(
    network: Network,
    next_lessons: Callable[[], Lessons],
    count: int,
    rate: float,
    dropout: float,
    size: int = 1536,
) -> None:
    """Go through `count` rounds. The learning rate warms up, and falls to nothing by the end."""
    groups = [
        {"params": [values], "pace": _PROJECTION_PACE if name.startswith("projection") else 1}
        for name, values in network.named_parameters()
    ]
    optimiser = torch.optim.AdamW(groups, rate, (0.9, 0.98), weight_decay=0.02, fused=True)
    chance, steps = np.random.default_rng(0), 0
    for number in range(count):
        lessons, total = next_lessons(), 0.0
        batches = list(lessons.batches(size, chance))
        for done, places in enumerate(batches):
            left, steps = 1 - (number + done / len(batches)) / count, steps + 1
            for group in optimiser.param_groups:
                group["lr"] = rate * group["pace"] * min(steps / 50, 1, 1.5 * left)
            optimiser.zero_grad()
            loss = network.loss(lessons, places, dropout)
            loss.backward()
            nn.utils.clip_grad_norm_(network.lstm.parameters(), 0.5)
            optimiser.step()
            total += loss.item() / len(batches)
        print(
            f"round {number + 1} of {count}: loss {total:.4f}, {time.process_time():.0f} s", file=sys.stderr
        )
