import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from clsi.evaluation import levels, metrics, verdict
from clsi.evaluation.fairness import audit_length, gain_from_group
from clsi.evaluation.metrics import Interval
from clsi.evaluation.raters import prmse
from clsi.scales.scale import Scale

half_points = st.lists(st.tuples(st.integers(2, 12), st.integers(2, 12)), min_size=3, max_size=40)


def array(*values):
    return np.array(values, float)


@given(half_points)
def test_kappa_and_correlations_match_the_libraries_on_half_points_with_unused_levels(pairs):
    human, machine = np.array(pairs).T
    assume(np.ptp(human) and np.ptp(machine))
    kappa = cohen_kappa_score(human, machine, labels=range(2, 13), weights="quadratic")
    assert metrics.qwk(human / 2, machine / 2) == pytest.approx(kappa, abs=1e-9)
    assert metrics.pearson(human, machine) == pytest.approx(stats.pearsonr(human, machine)[0], abs=1e-9)
    assert metrics.spearman(human, machine) == pytest.approx(stats.spearmanr(human, machine)[0], abs=1e-9)


@pytest.mark.parametrize(
    ("machine", "bias", "expected"),
    [
        # Shares of 1/4, 1/2 and 1/4 weigh 2 : 1 : 2.
        ((3, 3, 3, 3, 3, 3, 3, 3), 1, (2 * 0 + 1 + 2 * 0) / 5),
        ((3, 3, 3, 3, 3, 3, 3, 3), 2, 1),
        ((2, 3, 3, 3, 3, 5, 5, 4), 1, (2 * 0.5 + 0.75 + 2 * 1) / 5),
        ((2, 3, 3, 3, 3, 5, 5, 4), 0, (2 * 0 + 0.75 + 2 * 0.5) / 5),
    ],
)
def test_fairness_coefficient_worked_by_hand(machine, bias, expected):
    human = array(1, 1, 3, 3, 3, 3, 5, 5)
    assert metrics.fairness_coefficient(human, array(*machine), bias) == pytest.approx(expected)


def test_a_gap_of_exactly_the_bias_agrees_in_tenths():
    assert metrics.agreement(array(0.3, 0.2), array(0.4, 0.4), bias=0.1) == 0.5


def test_undefined_figures_carry_their_reason():
    flat, varied = array(2, 2, 2), array(1, 2, 3)
    assert metrics.qwk(flat, flat).reason == "all_equal"
    assert metrics.qwk(varied, flat) == pytest.approx(0)
    assert metrics.pearson(varied, flat).reason == "one_machine_level"
    assert metrics.smd(flat, varied).reason == "one_human_level"
    assert metrics.bootstrap(metrics.qwk, flat, flat) is None


def test_mean_qwk_gives_no_credit_for_telling_prompts_apart():
    prompts, human, machine = np.repeat([0, 1], 2), array(0, 1, 8, 9), array(0, 1, 9, 8)
    assert metrics.mean_qwk(prompts, human, machine) == pytest.approx((1 - 1) / 2)
    assert metrics.qwk(human, machine) > 0.98


def test_bootstrap_is_seeded_and_matches_the_normal_interval_of_a_mean():
    values = np.random.default_rng(1).normal(size=400)
    interval = metrics.bootstrap(np.mean, values, seed=3)
    assert (
        interval == metrics.bootstrap(np.mean, values, seed=3) != metrics.bootstrap(np.mean, values, seed=4)
    )
    reach = 1.96 * values.std() / 20
    assert interval == pytest.approx((values.mean() - reach, values.mean() + reach), abs=0.012)


def test_overrating_and_underrating_beside_the_commonest_score():
    human, machine = array(1, 1, 3, 3, 3, 3, 5, 5), array(1, 2, 3, 3, 3, 3, 4, 3)
    scale = Scale(1, 5, 1)
    assert levels.pulled_in(human, machine, scale, 1, 1) == levels.End("1", 2, 0.5, 0, 1, 1)
    assert levels.pulled_in(human, machine, scale, 1, -1) == levels.End("5", 2, 1, 0.5, 1, 1)


def test_many_levels_are_joined_in_bands():
    names, place = levels.bands(np.arange(50.0, 60), Scale(0, 100, 1), most=4)
    assert names == ["50–52", "53–55", "56–58", "59"]
    assert place.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3]


def test_gain_from_group_matches_two_explicit_regressions():
    random = np.random.default_rng(0)
    group, level = random.integers(4, size=90), random.integers(3, size=90)
    y = random.normal(size=90) + 0.3 * group - level

    def variance(design):
        df = 90 - np.linalg.matrix_rank(design)
        return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2) / df, df

    before, df0 = variance(np.eye(3)[level])
    after, df1 = variance(np.hstack([np.eye(3)[level], np.eye(4)[group]]))
    fit = gain_from_group(y, group, level)
    assert fit.adjusted_r2 == pytest.approx((before - after) / y.var(ddof=1))
    assert fit.p == pytest.approx(stats.f.sf((before * df0 - after * df1) / 3 / after, 3, df1))
    assert gain_from_group(y, level, level).p.reason == "groups_confounded"


def test_prmse_worked_by_hand():
    ratings = np.array([[0.0, 2], [4, 6]])  # V = 2, T = (16 - 2) / 2 = 7
    assert prmse(ratings, array(3, 3)) == pytest.approx(1 - (16 - 4) / 4 / 7)
    assert prmse(np.array([[1, np.nan], [2, np.nan]]), array(1, 2)).reason == "no_double_scores"


def test_length_bias_shows_a_machine_that_only_counts_characters():
    random = np.random.default_rng(0)
    lengths = random.integers(100, 900, 200)
    human = random.integers(1, 7, 200).astype(float)
    bias = audit_length(lengths, human, lengths / 150, seed=0)
    assert bias.machine == pytest.approx(1)
    assert bias.difference_interval.low > 0.7


@pytest.mark.parametrize(
    ("figure", "value", "interval", "n", "status"),
    [
        ("qwk", 0.8, (0.70, 0.9), 100, "passes"),
        ("qwk", 0.8, (0.69, 0.9), 100, "too_few"),
        ("qwk", 0.6, (0.5, 0.71), 100, "too_few"),
        ("qwk", 0.6, (0.5, 0.69), 100, "fails"),
        ("qwk", 1.0, (1.0, 1.0), 29, "too_few"),
        ("qwk", math.nan, (0, 0), 100, "undefined"),
        ("smd_unrounded", -0.3, (-0.4, -0.16), 100, "fails"),
        ("smd_unrounded", 0.0, (-0.2, 0.2), 100, "too_few"),
        ("dsm_unrounded", 0.12, (0.11, 0.13), 100, "fails"),
        ("degradation", -0.3, (-0.4, 0.1), 100, "passes"),
    ],
)
def test_a_figure_is_judged_by_its_whole_interval(figure, value, interval, n, status):
    assert verdict.judge(figure, value, Interval(*interval), n) == status


@pytest.mark.parametrize(
    ("dsm", "interval", "p", "status"),
    [
        (0.26, (0.07, 0.44), 0.005, "fails"),
        (0.26, (0.07, 0.44), 0.3, "too_few"),
        (-0.13, (-0.29, 0.02), 0.005, "too_few"),
        (0.08, (0.02, 0.14), 0.005, "too_few"),
    ],
)
def test_a_group_fails_on_a_real_difference_past_the_threshold(dsm, interval, p, status):
    assert verdict.judge_group(dsm, Interval(*interval), 1000, p) == status
