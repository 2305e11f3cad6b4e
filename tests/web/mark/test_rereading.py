import pytest

from clsi.encoders.characters import NAME
from clsi.web.book import findings
from clsi.web.marking.rereading import reread

TEXT = "我昨天在商店买了一个衣服。"


def test_another_encoder_is_refused_before_the_pages_start(clsi):
    assert NAME in clsi("mark", "--no-browser", "--encoder", "gpt2", status=1).output


@pytest.mark.neural
def test_the_encoder_adds_findings_but_only_offers_them_where_she_has_been(teacher):
    teacher.create(
        {f"{name}.txt": TEXT + end for name, end in zip("abc", ("", "好！", "谢谢！"), strict=True)},
        writers="learner",
    )
    teacher.think()
    with teacher.book.writing() as db:
        db.execute("DELETE FROM finding")
    teacher.save(2)
    teacher.save(3, mark=4)
    assert reread(teacher.book, None, NAME)
    assert not reread(teacher.book, None, NAME)
    with teacher.book.reading() as db:
        found = [
            [one.stands for one in findings.findings_of(db, n) if one.suggested == "件"] for n in (1, 2, 3)
        ]
    assert found == [[True], [False], []]
