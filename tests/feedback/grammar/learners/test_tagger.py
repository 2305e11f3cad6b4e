import numpy as np
import pytest

from clsi.feedback.grammar.learners.detector import WEIGHTS
from clsi.feedback.grammar.learners.tagger import MISSING, Tagger
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary
from clsi.feedback.grammar.learners.weights import load_weights, save_weights


@pytest.mark.neural
@pytest.mark.parametrize("encoded", [False, True])
def test_the_tagger_computes_what_its_torch_twin_does(monkeypatch, request, encoded):
    import torch

    monkeypatch.syspath_prepend(request.config.rootpath / "training" / "learners")
    from network import Network

    chance, items = np.random.default_rng(0), ["", *"一二三四五六七"]
    inputs, passages = chance.integers(0, 8, (12, 3)), np.array([0, 3, 4, 12])
    states = chance.normal(2, 3, (12, 10)).astype(np.float32) if encoded else None
    network = Network(TaggerVocabulary(items, items, items, items), states, 4 * encoded).requires_grad_(False)
    tags = Tagger(network.arrays()).tag(inputs, passages, states)
    for own in map(slice, passages[:-1], passages[1:]):
        hidden = network(
            torch.tensor(inputs[own, None]), torch.tensor(states[own, None]) if encoded else None
        )
        logits = network.labels(hidden[:, 0])
        assert tags.hidden[own] == pytest.approx(hidden[:, 0].numpy(), abs=1e-5)
        assert tags.chances[own, :MISSING] == pytest.approx(logits[:, :MISSING].softmax(1).numpy(), abs=1e-5)


def test_weights_come_back_within_a_step_of_eight_bits(tmp_path):
    large, small = np.random.default_rng(0).uniform(-1, 1, (200, 100)).astype(np.float32), np.float32([0.123])
    save_weights(tmp_path / "w.npz", {"net": {"large": large, "small": small}}, {"words": ["了"]})
    networks, facts = load_weights(tmp_path / "w.npz")
    assert facts == {"words": ["了"]}
    assert networks["net"]["small"] == small
    assert networks["net"]["large"].dtype == np.float32
    assert np.abs(networks["net"]["large"] - large).max() <= 0.5 / 127


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 10_000_000
