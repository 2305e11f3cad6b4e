from math import nan

import pytest
from numpy.testing import assert_equal

from clsi.errors import ClsiError
from clsi.files.tables.mark_cells import parse_grades, parse_marks


@pytest.mark.parametrize(
    ("cells", "values", "grades"),
    [
        (["0", "85分", "８５", " 8,5 ", "-1", "缺考", "", "休学"], [0, 85, 85, 8.5, -1, nan, nan, nan], ()),
        (["缺考", "缺考", "N/A", "3"], [nan, nan, nan, 3], ()),
        (["3,125", "2,5"], [3.125, 2.5], ()),
        (["a", "B+", "Ｂ", "D", "A-", "缺考"], [6, 4, 3, 1, 5, nan], ("D", "C", "B", "B+", "A-", "A")),
        (["優", "差", "良", "中"], [4, 1, 3, 2], ("差", "中", "良", "優")),
        (["优秀", "不及格", "良好"], [4, 1, 3], ("不及格", "及格", "良好", "优秀")),
        (["甲", "丙", "乙"], [3, 1, 2], ("丙", "乙", "甲")),
        (["二类文", "五类文", "一類文"], [4, 1, 5], ("五类文", "四类文", "三类文", "二类文", "一類文")),
        (
            ["二类上", "1类文", "二类下", "二类卷", "缺考"],
            [3, 4, 1, 2, nan],
            ("二类下", "二类卷", "二类上", "1类文"),
        ),
        (["一等", "二等"], [2, 1], ("二等", "一等")),
    ],
)
def test_marks(cells, values, grades):
    assert_equal(tuple(parse_marks(cells)), (values, grades))


@pytest.mark.parametrize(
    "typo", ["8O", "85/100", "1,234", "8 5", "85%", "八十五", "2024-08-05", "A", "8½", "1e+99"]
)
def test_a_mistyped_mark_is_an_error(typo):
    with pytest.raises(ClsiError, match="mark 3: "):
        parse_marks(["80", "90", typo])


def test_other_grades_need_their_order():
    with pytest.raises(ClsiError, match="--grades"):
        parse_marks(["一档", "二档"])
    assert parse_marks(["一类", "三类"], parse_grades("三类，二类，一类")).values.tolist() == [3, 1]
    assert parse_marks(["1", "3"], parse_grades("3,2,1")).values.tolist() == [3, 1]
    with pytest.raises(ClsiError, match="'四类' is not one of the grades"):
        parse_marks(["一类", "四类"], ("二类", "一类"))


def test_a_known_order_given_backwards_is_noticed(caplog):
    parse_grades("C,B,A")
    assert not caplog.text
    parse_grades("A,B,C")
    assert "Did you mean C,B,A?" in caplog.text
