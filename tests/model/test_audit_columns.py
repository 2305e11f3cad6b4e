import json
from pathlib import Path

import numpy as np
import pytest

from clsi.model.audit_columns import audit_columns
from clsi.model.model import Model

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
NAMES = ["欧阳子涵", "王小明"]


def kept(heading, values, named=False):
    column = [values[row % len(values)] for row in range(30)]
    return audit_columns({heading: column}, np.arange(30), [heading] * named).get(heading)


@pytest.mark.parametrize(
    "heading",
    ["school_name", "First Language", "班级", "所在班級", "性别", "年级（必填）", "Class", "L1", "地区"],
)
def test_plain_groups_are_kept(heading):
    assert kept(heading, ["一中", "二中"])[:2] == ["一中", "二中"]
    assert not kept(heading, [f"value {number}" for number in range(30)])


def test_groups_that_go_by_a_pupils_name_are_numbered():
    assert kept("小组", [f"{name}组" for name in NAMES])[:2] == ["#1", "#2"]
    assert kept("班级", ["高一班", "高三班"])[:2] == ["高一班", "高三班"]


@pytest.mark.parametrize("heading", ["填表", "who", "同桌", "来源", "数学成绩", "总分", "draft", "提交时间"])
def test_any_other_column_is_kept_only_if_it_is_named(heading):
    assert not kept(heading, ["1", "2"])
    assert kept(heading, ["1", "2"], named=True)


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        *(
            (heading, NAMES)
            for heading in ("提交人", "姓名", "家长", "班主任", "微信昵称", "Pupil name", "teacher")
        ),
        ("来自IP", ["10.0.3.0(浙江-杭州)"]),
        ("Student ID", ["1", "2"]),
        ("group", ["13800000000", "13900000000"]),
        ("组别", ["138 0000 0000"]),
        ("地区", ["杭州市文三路12号"]),
        ("region", ["12 Park Road"]),
        ("school", ["someone@example.org"]),
        ("rater2", NAMES),
    ],
)
def test_names_and_contact_details_are_never_kept(heading, values, caplog):
    assert not kept(heading, values)
    if heading != "rater2":
        assert not kept(heading, values, named=True) and f"{heading} is not kept" in caplog.text


def test_second_marks_are_kept_without_any_remark():
    assert kept("二评", ["50", "缺考", "51", "问王小明"])[:4] == ["50", "缺考", "51", ""]


def test_raters_keep_their_codes_and_lose_their_names():
    assert kept("评分员", ["王老师", "R01", "Li Na", "li na", ""])[:5] == ["#1", "R01", "#2", "#2", ""]


def test_a_forms_export_leaves_no_name_or_address_in_the_model(clsi):
    clsi("fit", CASES / "term_names.csv", "--method", "length")
    assert json.loads(clsi("info", "--format", "json").stdout)["audit_columns"] == []
    content = Path("clsi.model").read_bytes()
    assert not any(json.dumps(word)[1:-1].encode() in content for word in ("欧阳子涵", "10.0.3.0"))


def test_the_names_in_a_model_of_an_earlier_release_go_no_further(clsi):
    model = Model.load(CASES.parent / "format-3-flags.model")
    count = len(model.validation.rows)
    model.validation.columns = {
        "提交人": [NAMES[0]] * count,
        "来源": ["10.0.3.0"] * count,
        "寄宿": ["是"] * count,
        "同桌": [NAMES[1]] * count,
        "学段别": ["高中"] * count,
        "评卷人": ["王建国"] * count,
    }
    model.save(Path("clsi.model"))
    result = clsi("info", "--format", "json")
    assert json.loads(result.stdout)["audit_columns"] == ["寄宿", "学段别", "评卷人"]
    assert set(Model.load(Path("clsi.model")).validation.columns["评卷人"]) == {"#1"}
    assert "提交人" in result.stderr and "before you pass it on" in result.stderr
