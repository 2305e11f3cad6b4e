from clsi.model.unmarked import flags_alone


def codes(scorer, texts, names=()):
    found = flags_alone(scorer.model_.analyser, texts, [None] * len(texts), names)
    assert not any(one.estimates for one in found)
    return [[note.code for note in one.flags] for one in found], found


def test_a_class_is_judged_against_itself(scorer, marked):
    own = sorted(marked[0], key=len)[-6:]
    texts = [own[0], own[0], own[1] * 2, "我很好。", "", *own[2:]]
    flags, found = codes(scorer, texts, list("abcdefghi"))
    assert flags == [["copy_in_batch"]] * 2 + [["repeated_text"], ["too_short"], ["empty"]] + [[]] * 4
    assert "essay b" in found[0].flags[0].en


def test_a_class_may_have_one_essay_or_none(scorer, essay):
    assert [codes(scorer, texts)[0] for texts in ([essay], [""], [])] == [[[]], [["empty"]], []]
