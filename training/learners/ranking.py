"""Training the ranker, on proposals in text that the taggers never saw."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from tagged import Error, Essay
from torch import nn
from torch.nn import functional

from clsi.feedback.grammar.learners.evidence import Evidence, log_odds
from clsi.feedback.grammar.learners.proposals import Precedents, Proposal
from clsi.feedback.grammar.learners.ranker import Ranker, choose

_SLACK = 2  # characters
_CALIBRATED_FROM = 0.2
_HIDDEN, _MEMBERS = 32, 3
_STEPS, _BATCH = 1500, 512


class Sample(NamedTuple):
    proposals: list[Proposal]
    evidence: Evidence
    outcomes: np.ndarray  # for each proposal: whether it fits an error, fixes it, and finds it
    weight: float = 1.0


def count_precedents(essays: list[Essay]) -> Precedents:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text, errors in (sentence for essay in essays for sentence in essay):
        for start, end, fix, _ in errors:
            if end - start <= 4 and len(fix) <= 4 and (text[start:end] + fix).isalpha():
                counts[text[start:end]][fix] += 1
    return {written: dict(fixes.most_common()) for written, fixes in counts.items()}


def outcomes_of(string: str, proposals: Sequence[Proposal], errors: list[Error]) -> np.ndarray:
    """A proposal finds an error that it overlaps, or touches where either is empty.

    It fits one that it does not reach far beyond. Taught by finds, the ranker would mark wide spans.
    """
    near = defaultdict(list)
    for error in errors:
        for place in range(error.start - 2, error.end + 3):
            near[place].append(error)
    outcomes = np.zeros((len(proposals), 3), np.float32)
    for outcome, (start, end, fix, *_) in zip(outcomes, proposals, strict=True):
        for error in {error for place in range(start, end + 1) for error in near.get(place, ())}:
            first, last = min(start, error.start), max(end, error.end)
            theirs = string[first : error.start] + error.suggested + string[error.end : last]
            if string[first:start] + fix + string[end:last] == theirs:
                outcome[:] = 1
            elif min(end, error.end) - max(start, error.start) >= (start < end and error.start < error.end):
                outcome[0] = max(outcome[0], (last - first) - (error.end - error.start) <= _SLACK)
                outcome[2] = 1
    return outcomes


def fit_ranker(samples: list[Sample]) -> Ranker:
    """A few small networks side by side, whose log-odds are averaged: together, one wider network."""
    torch.manual_seed(0)
    names = list(samples[0].evidence)
    rows = np.vstack([np.column_stack([sample.evidence[name] for name in names]) for sample in samples])
    rows, outcomes = torch.tensor(rows).float(), torch.tensor(np.vstack([s.outcomes[:, :2] for s in samples]))
    shares = torch.cat([torch.full((len(sample.outcomes),), sample.weight) for sample in samples])
    mean, spread = rows.mean(0), rows.std(0) + 1e-3
    hidden = nn.Linear(len(names), _MEMBERS * _HIDDEN)
    output = nn.Parameter(0.1 * torch.randn(_MEMBERS, _HIDDEN, 2))
    bias = nn.Parameter(torch.full((2,), -1.0))
    optimiser = torch.optim.AdamW([*hidden.parameters(), output, bias], 0.01, weight_decay=0.2, fused=True)
    for step, batch in enumerate(torch.multinomial(shares, _STEPS * _BATCH, True).split(_BATCH)):
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - step / _STEPS)
        units = hidden((rows[batch] - mean) / spread).relu().view(-1, _MEMBERS, _HIDDEN).transpose(0, 1)
        wanted = outcomes[batch].expand(_MEMBERS, -1, -1)
        losses = functional.binary_cross_entropy_with_logits(units @ output + bias, wanted, reduction="none")
        optimiser.zero_grad()
        (losses[..., 0] + wanted[..., 0] * losses[..., 1]).mean().backward()
        optimiser.step()
    weights = {
        "hidden.weight": hidden.weight / spread,
        "hidden.bias": hidden.bias - hidden.weight @ (mean / spread),
        "output.weight": output.reshape(-1, 2).T / _MEMBERS,
        "output.bias": bias,
    }
    ranker = Ranker(names, {name: tensor.detach().numpy() for name, tensor in weights.items()})
    _calibrate(ranker, samples[0])
    return ranker


def _calibrate(ranker: Ranker, essays: Sample) -> None:
    """Platt scaling, so that confidence is the share of the chosen proposals that find an error."""
    chosen = choose(essays.proposals, ranker.chances(essays.evidence), _CALIBRATED_FROM)
    finds = dict(zip(essays.proposals, essays.outcomes[:, 2], strict=True))
    odds = log_odds(np.array([[choice.amiss] for choice in chosen]))
    line = LogisticRegression().fit(odds, [finds[choice.proposal] for choice in chosen])
    slope, bias = line.coef_.item(), ranker.weights["output.bias"]
    ranker.weights["output.weight"][0] *= slope
    bias[0] = slope * bias[0] + line.intercept_.item()
