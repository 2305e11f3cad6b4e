import json
from pathlib import Path

import numpy as np
import pytest

from clsi.evaluation.fairness import numbered

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
OPTIONS = "--predicted-column", "machine", "--group-column", "group"


def test_case_and_width_make_no_new_group():
    names, groups = numbered(
        ["SEOUL", "Seoul", "Ｓｅｏｕｌ", " Seoul", "Seoul", "１班", "1班", "1班", " ", "11班"]
    )
    assert names[groups].tolist() == [*["Seoul"] * 5, *["1班"] * 3, "(blank)", "11班"]


def test_a_pass_names_the_groups_that_were_too_small(clsi):
    verdict = clsi("evaluate", CASES / "group_case.csv", *OPTIONS).stdout.partition("\n\n")[0]
    assert verdict.startswith("Verdict: passes") and "Tokyo (29)" in verdict and "SEOUL" not in verdict


@pytest.mark.parametrize(
    ("size", "shift", "noise", "failed"),
    [(25, 0, 1, None), (25, 1.5, 1, "overall_score_difference"), (1000, 0, 2, "overall_score_accuracy")],
)
def test_a_clear_difference_between_groups_is_no_pass(clsi, size, shift, noise, failed):
    random, odd = np.random.default_rng(0), np.arange(2000) < size
    human = random.integers(1, 10, 2000)
    machine = human + shift * odd + np.where(odd, noise, 1) * random.normal(0, 0.3, 2000)
    rows = [f"{h},{m:.2f},{'ab'[int(g)]}" for h, m, g in zip(human, machine, odd, strict=True)]
    Path("t.csv").write_text("\n".join(["score,machine,group", *rows]), encoding="utf-8")
    audit = json.loads(clsi("evaluate", "t.csv", *OPTIONS, "--format", "json", "--report", "a.html").stdout)
    failures = [check for check in audit["checks"] if check["status"] == "fails"]
    assert audit["verdict"] == ("fails" if failed else "passes")
    if failed:
        assert failed in [check["figure"] for check in failures]
        assert {check["rule"] for check in failures} == {"regression"}
        assert "some groups of group" in clsi("evaluate", "t.csv", *OPTIONS).stdout.partition("\n\n")[0]
