import pytest

from clsi.feedback.proneness import among_classmates
from clsi.feedback.results import Edit
from clsi.messages import Message


def edit(confidence, source="spelling"):
    return Edit(0, 1, "已", "character", confidence, Message("common.none"), source)


def beside(classmate, writers="native"):
    """The confidences in one essay, in a class of twenty others like this `classmate`."""
    essays = [
        [edit(0.4, "slips" if writers == "native" else "grammar"), edit(0.4, "rules")],
        *[classmate] * 20,
    ]
    return [one.confidence for one in next(among_classmates(essays, [600] * 21, writers))]


@pytest.mark.parametrize("writers", ["native", "learner"])
def test_an_error_prone_class_raises_what_was_learned(writers):
    learned, ruled = beside([edit(0.9)] * 12, writers)
    assert learned > 0.45 and ruled == 0.4


def test_careful_classmates_lower_only_what_was_learned_from_careless_pupils():
    learned, ruled = beside([])
    assert 0.2 < learned < 0.35 and ruled == 0.4
    assert beside([], "learner") == [0.4, 0.4]


def test_an_essay_is_not_its_own_classmate():
    essay = [edit(0.4), *[edit(0.9)] * 50]
    assert next(among_classmates([essay], [600], "native")) == essay
