import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVR

from clsi import ClsiError
from clsi.essays.features.shingles import Shingling
from clsi.essays.features.sparse import Rows, count_ngrams, tally
from clsi.essays.flags.copies import CopyFinder, families
from clsi.essays.solver import Block, solve
from clsi.essays.space import Space, TermWeights
from clsi.scales.calibration import LinearCalibration, conformal_margin
from clsi.scales.folds import deal_folds
from clsi.scales.scale import Scale
from clsi.text.normalise import normalise


@pytest.mark.parametrize(
    ("scores", "expected", "bias"),
    [
        ([3, 4, 5], (3, 5, 1), 1),
        ([1, 2.5, 6], (1, 6, 0.5), 1),
        ([40, 55, 95], (40, 95, 5), 5.5),
        ([0, 37, 100, np.nan], (0, 100, 1), 10),
        ([0.125, 0.5], (0.125, 0.5, 0.125), 1),
        ([0.1, 0.3, 0.7], (0.1, 0.7, 0.1), 1),
    ],
)
def test_scale_is_inferred(scores, expected, bias):
    scale = Scale.infer(np.array(scores, float))
    assert (scale, scale.bias) == (Scale(*expected), bias)


def test_scale_can_be_set():
    scale = Scale.infer(np.array([3.0, 4.0]), (1, 6), 0.5)
    assert scale.round(np.array([-4, 3.3, 5.76, 9])).tolist() == [1, 3.5, 6, 6]
    assert Scale.infer(np.array([1.5, 2, 3, 6]), step=1) == Scale(1, 6, 1)
    with pytest.raises(ClsiError, match="the score 7 lies outside"):
        Scale.infer(np.array([3.0, 7.0]), (1, 6))


def test_calibration_restores_the_human_mean_and_spread():
    random = np.random.default_rng(0)
    scores = random.choice([3.0, 4, 5], (2000, 1), p=[0.35, 0.45, 0.2])
    outputs, scale = 0.2 * scores + random.normal(0, 0.3, scores.shape), Scale(3, 5, 1)
    rounded = scale.round(LinearCalibration.fit(outputs, scores, [scale]).apply(outputs))
    assert (rounded.mean(), rounded.std()) == pytest.approx((scores.mean(), scores.std()), abs=0.01)


def test_conformal_margin_by_hand():
    assert conformal_margin(-np.arange(1.0, 30), Scale(0, 50, 1)) == 27  # the ⌈30 × 0.9⌉th error
    assert conformal_margin(np.ones(8), Scale(0, 50, 1)) == 50  # too few errors to promise less


def test_near_copies_share_a_fold(marked):
    texts = [*marked[0][:20], *(f"我说{text}" for text in marked[0][:20])]
    folds = deal_folds([np.arange(40)], families(Shingling().sketch(normalise(texts)), np.arange(40)), 5, 0)
    assert folds[:20].tolist() == folds[20:].tolist()
    assert np.bincount(folds).tolist() == [8] * 5


def test_tally_and_ngrams():
    rows = Rows(np.array([0, 3, 3, 4]), np.array([2, 1, 2, 2], np.int32), np.array([1, 2, 3, 4], np.float32))
    assert tally(rows, 3).to_scipy(3).toarray().tolist() == [[0, 2, 4], [0, 0, 0], [0, 0, 4]]
    counts = count_ngrams(np.array([7, 7, 7, 8]), np.array([0, 3, 4]), 2, 20)
    assert (counts.bounds.tolist(), counts.values.tolist()) == ([0, 2, 3], [3, 2, 1])


def random_rows():
    matrix = np.random.default_rng(0).poisson(1, (20, 30)).astype(np.float32)
    rows = Rows(np.arange(21) * 30, np.tile(np.arange(30, dtype=np.int32), 20), matrix.ravel())
    return matrix, rows, TermWeights.fit(rows, idf=False, logarithmic=False, unit_length=False)


def test_space_is_the_truncated_svd():
    matrix, rows, terms = random_rows()
    left, values, _ = np.linalg.svd(matrix)
    projected = Space.by_svd(rows, terms, 4, 0).project(rows)
    np.testing.assert_allclose(np.abs(projected), np.abs(left[:, :4] * values[:4]), atol=1e-3)


def test_rlsi_keeps_the_leading_subspace_and_shrinks_it():
    matrix, rows, terms = random_rows()
    essays, left = Space.by_rlsi(rows, terms, 4, 0).project(rows), np.linalg.svd(matrix)[0][:, :4]
    assert np.linalg.norm(left.T @ essays) == pytest.approx(np.linalg.norm(essays), rel=1e-3)
    assert np.linalg.norm(essays) < np.linalg.norm(left.T @ matrix) / 2


def test_repeats_count_once():
    first, second = "那天下午天上忽然下起了大雨。", "妈妈打着伞来接我。"
    once = Shingling().without_repeats(normalise([first + second + first, "我爱你。" * 30, first]))
    assert once.strings() == [first + second, "我爱你。", first]


def test_near_copies_are_found_and_strangers_are_not(marked):
    texts = marked[0]
    edited = "".join("某" if place % 25 == 0 else char for place, char in enumerate(texts[0]))
    batch = Shingling().sketch(normalise([edited, texts[50], texts[51], texts[50] + "写完了。", "", ""]))
    of_training, twins = CopyFinder(Shingling().sketch(normalise(texts[:50]))).find(batch)
    assert (of_training >= 0).tolist() == [True, False, False, False, False, False]
    assert twins.tolist() == [-1, 3, -1, 1, -1, -1]


def test_any_essay_pasted_twice_reads_as_once(marked):
    once, twice = (
        Shingling().without_repeats(normalise([f"{text}\n" * n for text in marked[0]])) for n in (1, 2)
    )
    assert twice.strings() == once.strings()
    assert twice.paragraph_bounds.tolist() == once.paragraph_bounds.tolist()


def test_the_solver_agrees_with_liblinear():
    random = np.random.default_rng(0)
    features = (random.normal(size=(90, 30)) * (random.random((90, 30)) < 0.5)).astype(np.float32)
    target, variances = features[:, ::7].sum(1) + random.normal(1, 1, 90), random.uniform(0, 0.1, 30)
    blocks = []
    for part in np.split(features, [50]):
        sparse = csr_matrix(part * (np.arange(30) >= 10))
        blocks.append(Block(part[:, :10].copy(), Rows(sparse.indptr, sparse.indices, sparse.data)))
    svr = LinearSVR(epsilon=0.3, C=0.5 / 0.6, loss="squared_epsilon_insensitive", dual=False, tol=1e-10)
    expected = svr.fit(features * variances**0.5, target).coef_ * variances**0.5
    assert solve(blocks, variances, target, 0.6, 0.3, 1e-7, 0) == pytest.approx(expected, abs=1e-4)
