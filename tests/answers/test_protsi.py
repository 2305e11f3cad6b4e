from math import exp, log

import numpy as np
import pytest

from clsi.answers.marker import fit_answers
from clsi.answers.protsi.axes import AXES, Axes
from clsi.answers.protsi.episodes import draw_episode
from clsi.answers.protsi.grader import PROTSI, stand_in
from clsi.errors import ClsiError
from clsi.scales.scale import Scale
from clsi.scales.settings import PROTSI_LOSSES, Settings
from clsi.storage import container

TEXTS = [
    "水蒸气遇冷液化",
    "空气中的水蒸气液化",
    "水蒸气液化成水珠",
    "瓶子漏了",
    "瓶子漏水了",
    "不知道",
    "瓶子很冷",
    "水珠",
]
SCORES = [2, 2, 2, 0, 0, 0, 1, np.nan]


def fit(encoder, references=(), texts=TEXTS, scores=SCORES, **settings):
    settings = Settings(**{"method": "protsi", "encoder": encoder} | settings)
    return fit_answers(
        texts, np.array(scores, float)[:, None], references, [Scale(0, 2, 1)], [0], PROTSI, settings
    )


@pytest.fixture
def tensor():
    import torch

    return torch.tensor


def test_an_episode_keeps_queries_out_of_the_support_unless_a_level_has_one_example():
    scores = np.array([0] * 9 + [1, 1, 2])
    for seed in range(10):
        support, queries = draw_episode(scores, np.random.default_rng(seed))
        found = {
            scores[query]: (len(rows), query in rows) for rows, query in zip(support, queries, strict=True)
        }
        assert found == {0: (3, False), 1: (1, False), 2: (1, True)}
        assert [set(scores[rows]) for rows in support] == [{score} for score in scores[queries]]


def test_the_most_typical_top_answer_stands_in_for_a_model_answer():
    states = [np.full((1, 2), value) for value in (4.0, 0.0, 3.0, 9.0)]
    assert stand_in(states, np.array([0, 2, 2, 2])) is states[2]


@pytest.mark.neural
def test_supervised_loss(tensor):
    from clsi.answers.protsi.losses import supervised_loss

    # The prototypes are (0, 0) and (3, 4). The queries lie 0 and 5 from them, and 3 and 4.
    support = [tensor([[-1.0, 0], [1, 0]]), tensor([[3.0, 4]])]
    loss = supervised_loss(support, tensor([[0.0, 0], [3, 0]]), tensor([0, 1]))
    assert loss.item() == pytest.approx((log(1 + exp(-5)) + log(1 + exp(1))) / 2)


@pytest.mark.neural
def test_paraphrase_loss(tensor):
    from clsi.answers.protsi.losses import paraphrase_loss

    # The prototypes are 0 and 2. The first answer lies 0 and 2 from them, the second 1 from both.
    loss = paraphrase_loss(tensor([[0.0], [1]]), tensor([[[-1.0], [1]], [[1], [3]]]))
    near = 1 / (1 + exp(-2))
    first = -near * log(near + 0.01) - (1 - near) * log(1 - near + 0.01)
    assert loss.item() == pytest.approx((first - log(0.51)) / 2)


@pytest.mark.neural
def test_contrastive_loss(tensor):
    from clsi.answers.protsi.losses import contrastive_loss

    # Over the temperature, the pairs (4, 5) and (0, -10) give 1 and 0; 4 and 5 with -10 give -2 and -2.5.
    loss = contrastive_loss(tensor([[4.0], [0]]), tensor([[[5.0]], [[-10]]]))
    shares = [
        exp(1) / (exp(1) + 1 + exp(-2)),
        exp(1) / (exp(1) + 1 + exp(-2.5)),
        1 / 3,
        1 / (1 + exp(-2) + exp(-2.5)),
    ]
    assert loss.item() == pytest.approx(-sum(map(log, shares)) / 4)


@pytest.mark.neural
def test_annealed_sum(tensor):
    from clsi.answers.protsi.losses import total_loss

    losses = {"supervised": tensor(1.0), "paraphrase": tensor(10.0), "contrastive": tensor(100.0)}
    assert total_loss(losses, 0, 5).item() == pytest.approx(0.86428 + 1.3572 + 2, abs=1e-4)  # t = 5/6
    assert total_loss(losses, 4, 5).item() == pytest.approx(0.23849 + 7.6151 + 2, abs=1e-4)  # t = 1/6
    del losses["paraphrase"]
    assert total_loss(losses, 4, 5).item() == pytest.approx(0.23849 + 2, abs=1e-4)


@pytest.mark.neural
def test_stored_weights_read_whole_states_as_training_read_their_projection_in_any_batch():
    from clsi.answers.protsi.network import Siamese

    rng = np.random.default_rng(0)
    texts = [rng.normal(3, 1, (length, 140)).astype(np.float16) for length in rng.integers(1, 30, 40)]
    axes, network = Axes.fit(texts), Siamese(AXES).requires_grad_(False)
    assert np.concatenate(axes.project(texts)).var(axis=0).mean() == pytest.approx(1, abs=1e-3)
    alone = np.concatenate([network.encode([states]).numpy() for states in axes.project(texts)])
    together = Siamese.with_weights(network.weights(axes)).encode(texts).cpu().numpy()
    assert together == pytest.approx(alone, abs=1e-4)


@pytest.mark.neural
def test_protsi_learns_explains_and_is_stored(bert, tmp_path):
    marker, held_out = fit(bert, ["水蒸气遇冷液化成水珠", "水蒸气液化"])
    assert np.array_equal(np.isnan(held_out[:, 0]), np.isnan(SCORES))
    container.save(tmp_path / "m", "model", marker)
    marks = container.load(tmp_path / "m", "model").mark([TEXTS[0], TEXTS[3], ""], explain=True)
    assert marks.raw.round().ravel().tolist() == [2, 0, 0]
    assert marks.raw[0] == pytest.approx(marker.mark(TEXTS).raw[0], abs=1e-4)
    notes = [influence.note for influence in marks.influences[0]]
    assert [note.code for note in notes] == ["nearest_answer"] * 3 + ["prototype_distance"] * 3
    assert "scored 2" in notes[0].en
    assert np.argmin([float(note.en.split()[-1]) for note in notes[3:]]) == 2


@pytest.mark.neural
def test_each_loss_changes_the_network_and_the_seed_fixes_it(bert):
    def vectors(losses):
        marker, _ = fit(bert, texts=TEXTS[2:5], scores=[2, 0, np.nan], losses=losses)
        return marker.graders[0].prototypes.vectors.tobytes()

    without = [tuple(loss for loss in PROTSI_LOSSES if loss != off) for off in PROTSI_LOSSES]
    assert len({vectors(losses) for losses in [PROTSI_LOSSES, PROTSI_LOSSES, *without]}) == 4


@pytest.mark.neural
def test_substitutions_differ_and_keep_most_of_the_answer(bert):
    from clsi.answers.protsi.paraphrases import substitute

    text = "水蒸气遇冷液化成水珠。"
    variants, unchanged = substitute(bert, [text, "。"], 90, 0)
    assert len(set(variants)) == 5
    assert [sum(a != b for a, b in zip(text, variant, strict=True)) for variant in variants] == [2] * 5
    assert unchanged == ["。"] * 5


@pytest.mark.neural
def test_an_encoder_without_a_head_needs_another_way(make_bert, tmp_path):
    with pytest.raises(ClsiError, match="no masked-language head"):
        fit(make_bert(tmp_path / "bare", kind="BertModel"))


@pytest.mark.neural
def test_a_sequence_to_sequence_paraphraser(bert):
    from clsi.answers.protsi.paraphrases import rewrite

    texts = ["the vapour condenses on the cold glass", "the water leaks out"]
    variants = rewrite("google/flan-t5-small", texts, 90)
    assert all(len(family) == 5 and len(set(family)) > 1 for family in variants)
    assert any("glass" in variant for variant in variants[0])
    with pytest.raises(ClsiError, match="cannot read the language"):
        fit(bert, paraphraser="google/flan-t5-small")


@pytest.mark.neural
@pytest.mark.parametrize("method", ["protsi", "short-answer"])
def test_a_model_refuses_an_encoder_that_has_changed(make_bert, tmp_path, method):
    marker, _ = fit(make_bert(tmp_path / "bert"), method=method, losses=("supervised",))
    assert marker.mark([TEXTS[0], TEXTS[3]]).raw.round().ravel().tolist() == [2, 0]
    make_bert(tmp_path / "bert", seed=1)
    with pytest.raises(ClsiError, match="has changed"):
        marker.mark(TEXTS)
