"""Raters whose faults are known, since they are simulated."""

import json
from pathlib import Path

import numpy as np
import pytest

from clsi.evaluation.metrics import Undefined
from clsi.evaluation.monitoring import Marking, monitor
from clsi.evaluation.panel import Panel, Yardstick
from clsi.files.tables.times import Times

WHO, DAY = np.repeat(np.arange(8), 300), np.tile(np.arange(300) // 30, 8)
ODD, LATE = WHO == 0, DAY >= 5


def session(seed=0, shift=0, strength=0, variety=1, spread=1, noise=0.4, prompts=None, unit=1, insight=0.6):
    random = np.random.default_rng(seed)
    truth = strength + variety * random.normal(size=len(WHO))
    human = shift + spread * (truth + noise * random.normal(size=len(WHO)))
    raw = insight * truth + 0.55 * random.normal(size=len(WHO))
    marking = Marking(list(map(str, WHO)), Times(DAY + 1.0, dated=False))
    return monitor(marking, unit * human, unit * raw, prompts, 30)


def named(found):
    return {name: rater.findings for name, rater in found.raters.items() if rater.findings}


def odd(value):
    return np.where(ODD, value, 1)


@pytest.mark.parametrize(
    ("fault", "findings"),
    [
        ({"shift": 0.7 * ODD}, ["lenient"]),
        ({"shift": -0.7 * ODD}, ["severe"]),
        ({"spread": odd(0.5)}, ["narrow"]),
        ({"spread": odd(1.6)}, ["wide"]),
        ({"spread": odd(0.5), "noise": 0.4 * odd(5)}, ["inconsistent"]),
        ({"shift": 0.7 * ODD * (LATE - 0.5)}, ["drift"]),
    ],
)
def test_a_fault_is_named_for_what_it_is_and_nobody_else_is(fault, findings):
    assert named(session(**fault)) == {"0": findings}


@pytest.mark.parametrize(
    "essays",
    [
        {},
        {"strength": 1.5 * ODD},
        {"strength": WHO / 3},
        {"strength": 1.5 * ODD, "variety": odd(0.4)},
        {"strength": 1.5 * ODD * LATE},
        {"strength": 1.0 * LATE},
        {"strength": 0.4 * np.random.default_rng(0).normal(size=80)[WHO * 10 + DAY]},
        {"prompts": WHO // 4, "unit": np.where(WHO < 4, 1, 10), "shift": 3 * (WHO < 4)},
    ],
)
def test_raters_are_not_blamed_for_their_essays(essays):
    runs = [session(seed, **essays) for seed in range(20)]
    assert sum(bool(named(found)) for found in runs) <= 3
    assert sum(bool(found.together.drift) for found in runs) <= 3


@pytest.mark.parametrize(("strength", "doubt"), [(0.6 * ODD * LATE, "change"), (0.6 * ODD, "higher")])
def test_a_weak_machine_accuses_nobody_of_what_the_essays_may_explain(strength, doubt):
    raters = [session(seed, strength=strength, insight=0.15).raters["0"] for seed in range(40)]
    assert sum(bool(rater.findings) for rater in raters) <= 2
    assert sum(doubt in rater.unexplained for rater in raters) >= 2


def test_the_other_raters_essays_help_a_weak_machine_to_tell_drift():
    runs = [session(seed, shift=0.7 * ODD * LATE, insight=0.17).raters["0"] for seed in range(40)]
    assert sum(bool(rater.drift) for rater in runs) >= 19  # by their own essays alone, 13


def test_a_change_is_told_with_both_causes(clsi):
    table = Path(__file__).parents[1] / "fixtures/cases/no_drift.csv"
    options = table, "--predicted-column", "machine", "--rater-id-column", "rater", "--time-column", "time"
    raters = json.loads(clsi("evaluate", *options, "--format", "json").stdout)["rater_monitoring"]["raters"]
    assert not any(rater["findings"] or rater["drift"] for rater in raters.values())
    assert [name for name, rater in raters.items() if rater["change"]] == ["甲"]
    said = clsi("evaluate", *options, "--report", "a.html", "--lang", "en").stdout
    for text in said, Path("a.html").read_text("utf-8"):
        assert "Either the marking was more lenient, or those essays were stronger." in text
    assert "drifts" not in said and "✕ 甲" not in said


def test_the_figures_are_the_true_ones():
    runs = [session(seed, shift=0.5 * ODD, spread=odd(0.8)).raters["0"] for seed in range(20)]
    deviation = np.sqrt(1.16)
    assert np.mean([rater.severity for rater in runs]) == pytest.approx(0.5 / deviation, abs=0.04)
    assert np.mean([rater.spread for rater in runs]) == pytest.approx(0.8, abs=0.03)
    assert all(r.severity_interval.low < 0.5 / deviation < r.severity_interval.high for r in runs)


@pytest.mark.parametrize(("days", "sign"), [((4, 5), 1), ((1, 3), -1), ((8, 10), 1)])
def test_a_spell_is_dated(days, sign):
    rater = session(shift=sign * ODD * (days[0] <= DAY + 1) * (days[1] >= DAY + 1)).raters["0"]
    assert (rater.drift.start, rater.drift.end) == tuple(map(str, days))
    assert rater.drift.interval.low < sign / np.sqrt(1.16) < rater.drift.interval.high
    assert (
        sum(point.n for point in rater.chart if point.in_spell)
        == rater.drift.n
        == 30 * (days[1] - days[0] + 1)
    )


def test_a_shift_of_all_raters_is_told_once():
    found = session(shift=0.6 * LATE)
    assert named(found) == {}
    assert abs(found.together.drift.shift) == pytest.approx(0.55, abs=0.1)


def test_a_rater_alone_on_a_prompt_is_not_compared():
    found = session(shift=2.0 * ODD, prompts=ODD.astype(int))
    assert named(found) == {}
    assert found.raters["0"].severity.reason == "not_comparable"
    assert found.raters["0"].drift_tested


def test_the_contrasts_are_those_of_least_squares():
    random = np.random.default_rng(0)
    raters = random.integers(4, size=300)
    prompts, values = (raters + random.integers(3, size=300)) // 2, random.normal(size=300)
    design, panel = np.hstack([np.eye(4)[raters], np.eye(3)[prompts]]), Panel(raters, prompts)
    weights = np.r_[1, -panel.sizes[1:] / panel.sizes[1:].sum(), 0, 0, 0] @ np.linalg.pinv(design)
    against = panel.contrast(panel.effects(values), np.inf)
    assert against(panel.effects(values))[0] == pytest.approx(weights @ values)
    assert against.variances[0] == pytest.approx(weights @ weights)


def test_the_yardstick_runs_from_the_regression_to_its_inverse():
    found = Yardstick.fit(np.array([-1.0, -1, 2]), np.array([-2.0, 0, 2]))
    assert found == pytest.approx((6 / 48**0.5, 6 / 8, 6 / 6 - 6 / 8))


@pytest.mark.parametrize("raw", [np.ones(60), np.arange(60.0) % 3, -(np.arange(60.0) % 3)])
@pytest.mark.parametrize("human", [np.arange(60.0) % 3, np.r_[np.ones(30), np.arange(30) % 3], np.ones(60)])
@pytest.mark.parametrize("days", [np.ones(60), np.full(60, np.nan), np.arange(60.0)])
@pytest.mark.filterwarnings("error")
def test_degenerate_marks_give_figures_or_reasons(raw, human, days):
    found = monitor(Marking(["a"] * 30 + ["b"] * 30, Times(days, False)), human, raw, None, 30)
    if np.ptp(human):
        assert [rater.severity for rater in found.raters.values()] == pytest.approx([0, 0])
        assert found.machine_usable == (raw[1] == 1 and raw[0] == 0)
    else:
        assert isinstance(found, Undefined)


@pytest.fixture
def table(clsi):
    random, names = np.random.default_rng(0), ["王老师", "R2", "r10", "R10 ", "<b>", "R5", "R5", "R7"]
    truth = random.normal(size=len(WHO))
    human = np.rint(5 + 1.5 * (truth + 0.4 * random.normal(size=len(WHO)) + ODD * np.isin(DAY, (3, 4))))
    machine = 5 + truth + 0.8 * random.normal(size=len(WHO))
    rows = [
        f"{h:g},{m:.2f},{names[r]},2026/6/{d + 1} 9:30"
        for h, m, r, d in zip(human, machine, WHO, DAY, strict=True)
    ]
    lines = ["score,machine,rater,when", *rows[::2], "5,5,,", "5,5,新人,-"]
    Path("t.csv").write_text("\n".join(lines), encoding="utf-8")
    return lambda *options, **status: clsi(
        "evaluate", "t.csv", "--predicted-column", "machine", *options, **status
    )


def test_the_command_names_the_rater_and_the_days(table):
    options = "--rater-id-column", "rater", "--time-column", "when", "--group-column", "rater"
    result = table(*options, "--report", "a.html", "--lang", "en")
    assert "Raters: 1 of 6 stands out\n  ✕ 王老师: marked" in result.stdout
    assert "on 30 essays: 2026-06-04 to 2026-06-05." in result.stdout
    assert result.stdout.count("\n✕ 2026-06-0") == 2
    assert "the group" not in result.stdout and "not audited as groups" in result.stderr
    page = Path("a.html").read_text("utf-8")
    assert (page.count("<svg"), page.count('class="spell"'), page.count("<figcaption>&lt;b&gt;")) == (7, 2, 1)
    found = json.loads(table(*options, "--format", "json").stdout)["rater_monitoring"]
    sizes = {name: rater["n"] for name, rater in found["raters"].items()}
    assert list(sizes.items())[1:5] == [("R2", 150), ("R5", 300), ("R7", 150), ("r10", 300)]
    assert (found["without_rater"], found["without_time"]) == (1, 1)


def test_each_column_serves_alone(table):
    assert "Control chart: All raters together" in table("--time-column", "when").stdout
    assert "Control chart" not in table("--rater-id-column", "rater").stdout
    assert table("--group-column", "rater").stdout == table("--rater-id-column", "rater").stdout
    assert "row 2" in table("--time-column", "rater", status=1).stderr
    assert "two roles" in table("--rater-id-column", "score", status=1).stderr
