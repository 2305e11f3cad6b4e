import numpy as np
import pytest

from clsi.feedback.grammar.learners.proposals import Proposal
from clsi.feedback.grammar.learners.ranker import Choice, choose, favour_sure_fix, temper

VAGUE, SURE, APART = (
    Proposal(2, 4, "甲", "word"),
    Proposal(4, 4, "了", "missing"),
    Proposal(6, 7, "", "redundant"),
)


def test_a_place_keeps_its_highest_confidence_and_gets_its_likeliest_fix():
    chances = np.array([[0.8, 0.4, 0.5], [0.1, 0.9, 0.6]])
    first, second = choose([VAGUE, SURE, APART], chances, 0.45)
    assert (first.proposal, first.amiss, first.mends) == (SURE, 0.8, pytest.approx(0.45))
    assert (second.proposal, second.amiss, second.mends) == (APART, 0.5, pytest.approx(0.6))


def test_a_higher_threshold_only_drops_choices():
    proposals, chances = [VAGUE, SURE, APART], np.array([[0.8, 0.4, 0.5], [0.1, 0.9, 0.6]])
    assert choose(proposals, chances, 0.6) == choose(proposals, chances, 0.1)[:1]


def test_neighbours_are_rivals_only_within_a_text():
    proposals, chances = [VAGUE, SURE], np.array([[0.8, 0.7], [0.5, 0.5]])
    assert len(choose(proposals, chances, 0.45)) == 1
    assert len(choose(proposals, chances, 0.45, [0, 4, 9])) == 2


def test_only_a_long_text_with_few_errors_is_tempered_much():
    choices = [Choice(APART._replace(start=start), 0.5, 1) for start in (0, 540, 580)]
    tempered = temper(choices, [choices[2]], np.array([0, 540, 580, 620]))
    assert [choice.amiss for choice in tempered] == [0.091, 0.375, 0.5]


def test_a_sure_fix_outranks_a_vague_mark():
    assert [favour_sure_fix(Choice(SURE, 0.5, mends)).amiss for mends in (0, 1)] == [0.394, 0.649]
