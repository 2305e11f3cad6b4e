import pytest

from clsi.marking.decisions import OwnEdit, narrowed
from clsi.marking.recurring import slip_of
from clsi.web.book import findings

TEXTS = {
    "a.txt": "我和小明在操场上打蓝裘。",
    "b.txt": "他最爱打蓝裘，天天都去。",
    "c.txt": "蓝裘是我的最爱，天空很蓝。",
}


def offered(text, before, after, other):
    """What she is offered in `other`, when she has retyped `before` in `text` as `after`."""
    start = text.index(before)
    slip = slip_of(text, narrowed(text, OwnEdit(start, start + len(before), after, "", "")))
    return [f"{other[: one.start]}[{one.suggested}]{other[one.end :]}" for one in slip.findings(other)]


@pytest.mark.parametrize(
    ("text", "before", "after", "other", "wanted"),
    [
        ("我种了蕃茄。", "蕃茄", "番茄", "蕃茄红了，吐蕃很远。", ["[番]茄红了，吐蕃很远。"]),
        ("他認真的寫字。", "的", "地", "認真的人，認真的寫。", ["認真的人，認真[地]寫。"]),
        ("我映想很深。", "映想", "印象", "没有映想。", ["没有[印象]。"]),
        ("我们坐公车去。", "公车", "公交车", "等公车，公交车来了。", ["等公[交]车，公交车来了。"]),
        ("我有有一本书。", "有有", "有", "他有有一支笔，有一本书。", ["他有[]一支笔，有一本书。"]),
        ("他是图书的人。", "图书", "图书馆", "他在图书馆。", []),
    ],
)
def test_a_slip_is_known_again_by_its_word_or_its_neighbours(text, before, after, other, wanted):
    assert offered(text, before, after, other) == wanted


def offers(teacher, essay):
    with teacher.book.reading() as db:
        return [one for one in findings.findings_of(db, essay) if one.source == "recurring"]


@pytest.fixture
def corrected(teacher):
    teacher.create(TEXTS)
    own = {"role": "correction", "start": 9, "end": 11, "found": "蓝裘", "suggested": "排球"}
    teacher.save(1, {"own/a": own})
    return teacher


def test_her_correction_is_offered_to_the_class_and_stands_only_if_accepted(corrected):
    (second,), (third,) = offers(corrected, 2), offers(corrected, 3)
    assert (second.start, second.end, second.suggested, second.stands) == (4, 6, "排球", False)
    assert offers(corrected, 1) == []
    assert "<rt>排球" not in corrected.view(2)["parts"]["manuscript"]
    assert "<rt>排球" in corrected.save(2, {f"decision/{second.key}": "accepted"})["parts"]["manuscript"]
    corrected.save(1, {"own/a": None})
    assert [one.key for one in offers(corrected, 2)] == [second.key]
    assert third and offers(corrected, 3) == []


def test_an_offer_that_she_rejects_is_not_made_again_even_in_a_late_essay(corrected):
    corrected.save(2, {f"decision/{offers(corrected, 2)[0].key}": "rejected"})
    corrected.add({"d.txt": "姐姐不会打蓝裘。"})
    corrected.think()
    assert [one.decision for essay in (3, 4) for one in offers(corrected, essay)] == ["silenced"] * 2
