import csv
import json
from pathlib import Path

import numpy as np
import pytest

from clsi.evaluation import metrics, within


def cohort(prompts, size, skill, seed=0):
    """Prompts at very different levels, and a machine that knows each level and `skill` of the rest."""
    random, numbers = np.random.default_rng(seed), np.repeat(np.arange(prompts), size)
    level, (own, noise) = random.normal(0, 5, prompts)[numbers], random.normal(size=(2, prompts * size))
    return numbers, level + own, level + skill * own + np.sqrt(1 - skill**2) * noise


@pytest.mark.parametrize(("prompts", "size"), [(4, 1500), (600, 10), (2000, 3), (3000, 2)])
@pytest.mark.parametrize("skill", [0, 0.8])
def test_the_figure_does_not_depend_on_the_size_of_the_prompts(prompts, size, skill):
    units = within.moments(*cohort(prompts, size, skill))
    assert [within.qwk(units), within.pearson(units)] == pytest.approx([skill, skill], abs=0.04)


def test_with_large_prompts_it_is_the_qwk_of_scores_less_the_prompts_human_mean():
    numbers, human, machine = cohort(5, 400, 0.6)
    machine += numbers / 4
    means = (np.bincount(numbers, human) / 400)[numbers]
    expected = metrics.qwk(human - means, machine - means)
    assert within.qwk(within.moments(numbers, human, machine)) == pytest.approx(expected, abs=2e-3)


def test_intervals_cover_where_prompts_are_pairs():
    found = [metrics.bootstrap(within.qwk, within.moments(*cohort(80, 2, 0, seed))) for seed in range(40)]
    assert np.mean([low < 0 < high for low, high in found]) >= 0.87


def test_a_text_alone_on_its_prompt_counts_for_nothing():
    units = within.moments(np.array([0, 0, 1, 2]), np.array([1.0, 2, 9, 0]), np.array([2.0, 1, 9, 0]))
    assert (within.count(units), within.qwk(units)) == (2, pytest.approx(-1))
    assert within.shared_prompts(["甲", "乙", "丙"]) is within.shared_prompts(["甲", "甲 "]) is None


def test_a_model_that_learned_only_the_prompts_is_shown_and_judged_as_such(clsi, marked):
    random = np.random.default_rng(0)
    with Path("random.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [("甲乙"[n % 2], 7 * (n % 2) + random.integers(4), text) for n, text in enumerate(marked[0])]
        csv.writer(file).writerows([("prompt", "score", "text"), *rows])
    said = clsi("fit", "random.csv").stdout
    assert "QWK within prompts" in said
    assert "too weak" in said
    facts = json.loads(clsi("info", "--format", "json").stdout)
    assert facts["qwk_within_prompts"] < 0.3 < 0.8 < facts["qwk"]
    assert "QWK within prompts" in clsi("info").stdout
    audit = json.loads(clsi("evaluate", "--strict", "--format", "json", status=3).stdout)
    assert (audit["qwk_within_prompts"], audit["qwk"]) == (facts["qwk_within_prompts"], facts["qwk"])
    compared = json.loads(
        clsi("compare", "random.csv", "--method", "combined", "--folds", 2, "--format", "json").stdout
    )
    assert compared["judged"] == "qwk_within_prompts"
    assert compared["results"][0]["qwk_within_prompts"] < 0.3


@pytest.mark.parametrize(("skill", "verdict"), [(0, "fails"), (0.95, "passes")])
def test_a_column_of_scores_on_many_small_prompts(clsi, skill, verdict):
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        numbers, human, machine = cohort(150, 3, skill)
        rows = zip(numbers, (4 * human).round(), 4 * machine, strict=True)
        csv.writer(file).writerows([("题目", "score", "machine"), *rows])
    audit = json.loads(
        clsi("evaluate", "sheet.csv", "--predicted-column", "machine", "--format", "json").stdout
    )
    assert (audit["qwk"] > 0.9, audit["verdict"]) == (True, verdict)
