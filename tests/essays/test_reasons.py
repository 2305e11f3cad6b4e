import csv
import re
from dataclasses import replace
from itertools import product

import numpy as np
import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clsi.essays.causes import TRAITS
from clsi.essays.features.profile import GROUPS
from clsi.messages import Message
from clsi.scales.results import Assessment, Influence, reason


@pytest.fixture(scope="module")
def unseen(examples):
    with (examples / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def quotes(note):
    """The measure that a reason quotes, with the essay's figure and the typical one."""
    for quoted in (quoted for group in GROUPS for quoted in group.quoted):
        template = Message("figures." + quoted.measure.replace(".", "_"), value="@", usual="@")
        if match := re.match(re.escape(template).replace("@", r"(\d+)"), note.en):
            return quoted, int(match[1]), int(match[2])
    return None


@given(data=st.data())
@settings(max_examples=25)
def test_points_add_up_and_a_quoted_figure_is_the_cause_of_its_arrow(scorer, unseen, data):
    sentences = re.findall("[^。]+。", "".join(unseen))
    chosen = data.draw(st.lists(st.sampled_from(sentences), min_size=3, max_size=14, unique=True))
    model, text = scorer.model_, "".join(chosen).strip()
    essays = model.analyser.read([text], [""])
    (found,) = model.assess_batch(essays, explain=True)
    assert found.start + sum(points for _, points in found.influences) == pytest.approx(
        found.estimates["score"].raw, abs=2e-3
    )
    for note, points in found.influences:
        if not quotes(note):
            continue
        quoted, value, usual = quotes(note)
        assert value != usual
        assert not quoted.better or (value - usual) * quoted.better * points > 0
        typical = {quoted.measure: np.array([model.norms[0].medians[quoted.measure]])}
        (other,) = model.assess_batch(replace(essays, profile=essays.profile | typical), explain=True)
        after = next((left for own, left in other.influences if own.code == note.code), 0)
        assert (points - after) * points >= 0
        counts = {"length.characters": len("".join(text.split())), "paragraphs.count": len(text.split())}
        assert value == counts.get(quoted.measure, value)


def test_figures_are_quoted_and_a_loss_says_what_to_change(scorer, unseen):
    lines = [
        line for one in scorer.assess(unseen, explain=True) for line in one.influences if quotes(line.note)
    ]
    assert {points > 0 for _, points in lines} == {True, False}
    assert all(("typical. " in note.en) == (points < 0) for note, points in lines)


def test_words_are_quoted_as_they_were_written(scorer, unseen):
    texts, words = [opencc.OpenCC("s2tw").convert(text) for text in unseen], []
    for text, found in zip(texts, scorer.assess(texts, explain=True), strict=True):
        for note, _ in found.influences:
            if note.code == "wording" and "用词：" in note.zh:
                words += [(word, word in text) for word in note.zh.partition("：")[2].split("、")]
    assert all(present for _, present in words)
    assert any(opencc.OpenCC("t2s").convert(word) != word for word, _ in words)


def test_a_trait_is_named_only_where_it_causes_the_points(scorer, unseen):
    model, named = scorer.model_, 0
    essays, usual = (
        model.analyser.read(unseen, [""] * len(unseen)),
        model.by_prompt[""].marker.novelty.measures,
    )
    means, found = dict(zip(usual.names, usual.means, strict=True)), model.assess_batch(essays, explain=True)
    for lead, others, cases in TRAITS:
        average = {
            name: np.full(len(unseen), mean)
            for name, mean in means.items()
            if name.startswith((lead, *others))
        }
        changed = model.assess_batch(replace(essays, profile=essays.profile | average), explain=True)
        for case, row in product(cases, range(len(unseen))):
            for note, points in found[row].influences:
                if note.en == Message(f"causes.{lead.replace('.', '_')}_{case}"):
                    after = next((left for own, left in changed[row].influences if own.code == note.code), 0)
                    assert (points - after) * points > 0
                    assert (points > 0) == case.endswith("raised")
                    assert (essays.profile[lead][row] > means[lead]) == case.startswith("high")
                    named += 1
    assert named >= len(unseen)


def test_wrong_characters_are_named_even_at_the_foot_of_the_scale(scorer):
    (found,) = scorer.assess(["妈妈以经回来了。我知到了，我们因该先写作业。"], explain=True)
    assert "知到、因该" in next(note.zh for note, _ in found.influences if note.code == "wrong_characters")


def test_no_line_is_shown_as_nothing():
    lines = [Influence(reason("other"), points) for points in (-0.004, None, 0.01)]
    assert Assessment({}, influences=lines).shown_influences == lines[1:]


def test_the_lowest_score_is_above_nobody(scorer):
    (found,) = scorer.assess(["我很好。"])
    assert (found.estimates["score"].score, found.percentile) == (1, 0)


def test_literary_prose_loses_nothing_for_word_order(scorer, unseen):
    (found,) = scorer.assess(unseen[:1], explain=True)
    assert "disfluent" not in {note.code for note, _ in found.influences}
