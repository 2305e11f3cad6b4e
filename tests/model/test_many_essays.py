"""What saves memory on a large cohort changes no score."""

from clsi import Scorer
from clsi.essays import marker, svm
from clsi.model import training
from clsi.scales import batch


def test_a_fit_in_small_parts_one_fold_at_a_time_is_the_same(marked, essay, monkeypatch):
    monkeypatch.setattr(svm, "_WEIGHT_SAMPLE", 30)
    monkeypatch.setattr(svm, "_BLOCK", 8)
    usual = Scorer(jobs=2).fit(*marked).assess([essay])[0].estimates
    monkeypatch.setattr(marker, "_MANY_ESSAYS", 10)
    monkeypatch.setattr(training, "_JOINED", 25)
    monkeypatch.setattr(batch, "_CHARACTERS_A_BATCH", 3000)
    assert Scorer(jobs=2).fit(*marked).assess([essay])[0].estimates == usual
