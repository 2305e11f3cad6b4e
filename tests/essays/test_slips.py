"""The penalty for wrong characters counts only what `check` marks."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest

from clsi import Scorer
from clsi.essays import marker
from clsi.essays.slips import confirmed
from clsi.feedback.checker import Checker
from clsi.feedback.spelling.marked import wrong_characters

FIXTURES = Path(__file__).parents[1] / "fixtures"
SLIPS = {"已经": "以经", "知道": "知到", "时候": "时侯", "应该": "因该", "我们": "我门", "的": "得"}
NAMES = "我读过陶渊明的诗，也读过梁山泊好汉的故事。陶渊明不为五斗米折腰，梁山泊的好汉们替天行道。"


@pytest.fixture(scope="module")
def spoilt(examples):
    with (examples / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        return [re.sub("|".join(SLIPS), lambda m: SLIPS[m[0]], row["text"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize("writers", ["native", "learner"])
def test_the_quick_way_finds_only_what_check_marks(scorer, spoilt, writers):
    wfst, texts = scorer.model_.analyser.decoder.wfst, [*spoilt, "", NAMES, "我門以經知到了。"]
    checked = Checker(wfst, writers=writers, jobs=1).check(texts)
    suspects = [np.arange(len(text)) for text in texts]
    found = list(map(np.flatnonzero, wrong_characters(wfst, None, writers, texts, suspects)))
    assert sum(map(len, found)) >= len(spoilt)
    for offsets, feedback in zip(found, checked, strict=True):
        assert set(offsets) <= {one.offset for one in feedback.corrections}


@pytest.mark.parametrize("text", [NAMES, (FIXTURES / "cases/reason-shenme.txt").read_text("utf-8")])
def test_names_and_traditional_forms_cost_nothing(scorer, text):
    model = scorer.model_
    assert (
        model.norms[0].kept_shares(model.analyser.read([text], [""]))["wrong_characters"] < 1
    )  # if believed
    (found,) = scorer.assess([text], explain=True)
    assert "wrong_characters" not in [note.code for note in found.flags + [n for n, _ in found.influences]]
    essays = confirmed(model.analyser.read([text], [""]), model.norms[0], model.analyser.decoder, "native")
    assert model.norms[0].kept_shares(essays)["wrong_characters"] == 1


def test_every_slip_that_costs_is_one_that_check_marks(scorer, spoilt):
    model = scorer.model_
    decoder, essays = model.analyser.decoder, model.analyser.read(spoilt, [""] * len(spoilt))
    essays = confirmed(essays, model.norms[0], decoder, "native")
    costly = np.flatnonzero(model.norms[0].kept_shares(essays)["wrong_characters"] < 1)
    assert len(costly) >= len(spoilt) / 3
    for row, feedback in zip(costly, Checker(decoder.wfst).check(essays.texts[costly]), strict=True):
        assert set(essays.slips.take(np.array([row])).ids) <= {one.offset for one in feedback.corrections}


def test_the_reason_quotes_them(scorer, essay):
    (found,) = scorer.assess([essay + "我知到了，我们因该先写作业。"], explain=True)
    note, points = next(line for line in found.influences if line.note.code == "wrong_characters")
    assert "知到" in note.zh and points < 0


def test_the_checker_can_only_lift_a_stored_models_penalty(model_file, spoilt, monkeypatch):
    stored, texts = Scorer.load(model_file), [*spoilt, spoilt[0] + NAMES]

    def penalties():
        return np.array([one.terms["wrong_characters"] for one in stored.assess(texts, explain=True)])

    mended = penalties()
    monkeypatch.setattr(marker, "confirmed", lambda essays, *_: essays)
    assert (mended >= penalties()).all() and (mended > penalties()).any()
