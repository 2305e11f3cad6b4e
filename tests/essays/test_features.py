import itertools
from dataclasses import replace

import numpy as np
import pytest

from clsi import ClsiError, Scorer
from clsi.essays.features.cohesion import Cohesion
from clsi.essays.features.errors import TYPES, shipped_rates

RIGHT = "我昨天跟朋友一起去图书馆看书。她是一个很聪明的学生，我也喜欢她。我们在那里学习了两个小时。"
WRONG = "我昨天去图书馆看书跟朋友一起。她是一个很聪明学生，也我喜欢她。我们学习了在那里两个小时了。"


@pytest.fixture(scope="module")
def learners(marked):
    return Scorer(writers="learner").fit(*marked)


def measured(group, scorer, texts):
    analyser = scorer.model_.analyser
    return group.measure(analyser.decode(analyser.normalise(texts)))


def test_errors_raise_the_estimated_rates(scorer):
    rates = measured(shipped_rates(), scorer, [RIGHT, WRONG])
    right, wrong = sum(rates[name] ** 2 for name in TYPES)
    assert wrong > 1.5 * right
    assert rates["order"][1] > rates["order"][0]


@pytest.mark.parametrize("group", [shipped_rates, Cohesion])
def test_an_essays_measures_do_not_depend_on_its_batch(group, scorer, essay):
    texts = ["", WRONG, "好", essay, "。", RIGHT, ""]
    together = measured(group(), scorer, texts)
    for row, text in enumerate(texts):
        alone = measured(group(), scorer, [text])
        assert {name: values[row] for name, values in together.items()} == pytest.approx(
            {name: values[0] for name, values in alone.items()}, abs=1e-6
        )


def test_the_theme_is_the_mean_cosine_of_the_sentences(scorer, essay):
    analyser = scorer.model_.analyser
    decoded = analyser.decode(analyser.normalise([essay]))
    weights = (-decoded.unigrams[decoded.tokens.ids] - 2.5).clip(0, 2.5) * decoded.han
    vectors = [
        np.bincount(decoded.tokens.ids[start:end], weights[start:end], len(decoded.unigrams))
        for start, end in itertools.pairwise(decoded.paths.sentence_bounds)
    ]
    units = [vector / max(np.linalg.norm(vector), 1e-9) for vector in vectors]
    cosines = [one @ other for one, other in itertools.combinations(units, 2)]
    assert Cohesion().measure(decoded)["theme"][0] ** 2 == pytest.approx(np.mean(cosines), rel=1e-4)


def test_echoes_are_words_said_again_soon(scorer):
    echoes = measured(Cohesion(), scorer, ["苹果，香蕉，苹果，葡萄。", "苹果，香蕉，西瓜，葡萄。"])["echoes"]
    assert echoes**2 == pytest.approx([0.25, 0])


@pytest.mark.parametrize("rewarded", [*TYPES, "overall"])
def test_no_marks_can_make_errors_pay(rewarded, learners, marked):
    """Even from a teacher whose marks are the very rate of errors."""
    texts = marked[0]
    essays = learners.model_.analyser.read(texts, [""] * len(texts))
    marks = np.argsort(np.argsort(essays.profile[f"errors.{rewarded}"]))
    svm = Scorer(writers="learner").fit(texts, marks).model_.by_prompt[""].marker.svm
    for name in (*TYPES, "overall"):
        more = replace(
            essays, profile=essays.profile | {f"errors.{name}": essays.profile[f"errors.{name}"] + 0.01}
        )
        assert (svm.contributions(more) <= svm.contributions(essays)).all()


def test_errors_cost_learners_points_and_are_not_counted_for_natives(learners, scorer):
    def points(fitted):
        found = fitted.assess([RIGHT, WRONG], explain=True)
        return [own.terms.get("errors", 0) for own in found]

    right, wrong = points(learners)
    assert wrong < min(right, 0)
    assert points(scorer) == [0, 0]


def test_a_model_remembers_its_writers(learners, scorer, essay, tmp_path):
    learners.save(tmp_path / "learners.model")
    loaded = Scorer.load(tmp_path / "learners.model")
    assert (loaded.writers, scorer.model_.settings.writers) == ("learner", "native")
    assert loaded.assess([essay])[0].estimates == learners.assess([essay])[0].estimates
    with pytest.raises(ClsiError, match="writers must be"):
        Scorer(writers="pupil").fit(["一", "二"], [1, 2])
