import io

import docx
import lxml.html
import openpyxl
import pytest

from clsi.marking.rubrics.reading import read_rubric
from clsi.web.marking.intake import with_rubric

TEXT = "那天下午，我以经写完了作业。老师说，我们因该早点回家。我去学校，弟弟也去学校。"
FORM = {
    "traits.name": ["内容", "表达", ""],
    "traits.full": ["20", "２０", ""],
    "traits.description": ["", "", ""],
    "bands.name": ["一类文", "二类文"],
    "bands.from": ["34", "0"],
    "bands.description": ["", ""],
    "wrong_characters.every": "2",
    "wrong_characters.points": "1",
    "no_title": "2",
}


def set_rubric(teacher, status=200, assignment=1, **changes):
    ((version,),) = teacher.sql("SELECT version FROM assignment WHERE id = ?", assignment)
    return teacher.post(f"/assignments/{assignment}/rubric", status, version=version, **FORM | changes)


def by_traits(teacher, essay, content, expression):
    """As the desk does, but with a sum that is out of date."""
    mark = {"points": 1, "taken": False, "summed": True}
    values = {
        "trait/内容": content,
        "trait/表达": expression,
        "finished": teacher.view(essay)["shown"],
        "mark": mark,
    }
    assert "refusal" not in teacher.send(essay, values)
    return mark_of(teacher, essay)


def mark_of(teacher, essay):
    return teacher.view(essay)["work"]["mark"]["points"]


@pytest.fixture
def marking(teacher, roster):
    teacher.create({"01王子涵.txt": TEXT, "02李思远.txt": TEXT + "好。"}, roster=roster)
    set_rubric(teacher)
    teacher.think()
    return teacher


def test_the_mark_follows_her_own_decisions_and_nobody_elses(marking):
    assert [by_traits(marking, essay, 18, 18) for essay in (1, 2)] == [33, 33]
    ((slip,),) = marking.sql("SELECT id FROM finding WHERE essay = 1 AND suggested = '已'")
    marking.send(1, {f"decision/{slip}": "rejected"})
    assert [mark_of(marking, 1), mark_of(marking, 2)] == [34, 33]
    marking.send(1, {"waived/no_title": True})
    assert mark_of(marking, 1) == 36
    marking.save(1, mark=30)
    marking.send(1, {"waived/no_title": None})
    assert mark_of(marking, 1) == 30


def test_a_new_rubric_moves_a_mark_only_with_her_yes_and_can_be_undone(marking):
    by_traits(marking, 1, 18, 18)
    marking.save(2, mark=35)
    question = set_rubric(marking, 400, no_title="")
    assert question["question"] and "01 王子涵 33→35" in question["error"]
    assert mark_of(marking, 1) == 33
    set_rubric(marking, no_title="", sure="yes")
    assert [mark_of(marking, 1), mark_of(marking, 2)] == [35, 35]
    marking.undo()
    assert mark_of(marking, 1) == 33
    renamed = {"traits.name": ["立意", "表达", ""]}
    assert "1 will stay as whole marks" in set_rubric(marking, 400, **renamed)["error"]
    smaller = {"traits.full": ["17", "17", ""], "sure": "yes"}
    assert not set_rubric(marking, 400, **smaller)["question"]
    assert [mark_of(marking, 1), mark_of(marking, 2)] == [33, 35]


def test_a_wrong_rubric_is_refused_in_the_forms_words(marking):
    assert set_rubric(marking, 400, **{"bands.from": ["30", "35"]})["error"].startswith("Bands, row 2, From:")
    assert "No title: this cannot be negative" in set_rubric(marking, 400, no_title="-2")["error"]


def test_the_sheet_the_slips_and_the_term_show_traits_band_and_deductions(marking):
    by_traits(marking, 1, 19, 18)
    header, row, *_ = openpyxl.load_workbook(
        io.BytesIO(marking.get("/assignments/1/marks.xlsx").data)
    ).active.values
    cells = dict(zip(header, row, strict=True))
    assert [cells[key] for key in ("Mark", "内容", "表达", "band", "deducted")] == [34, 19, 18, "一类文", 3]
    slip = docx.Document(io.BytesIO(marking.get("/assignments/1/slips.docx").data)).tables[0].cell(0, 0).text
    assert all(part in slip for part in ("34 / 40", "一类文", "内容 19 / 20", "No title (−2)"))
    shown = " ".join(lxml.html.fromstring(marking.get("/pupils/1").text).text_content().split())
    assert "一类文 内容 19 表达 18 Wrong characters −1 No title −2" in shown


def test_each_trait_is_learned_and_only_a_pupils_own_first_draft_is_no_copy(teacher, marked, names, roster):
    texts = dict(zip(names, marked[0][::2], strict=False))
    teacher.create({f"{name}.txt": text for name, text in texts.items()}, roster=roster)
    set_rubric(teacher)
    teacher.think()
    for essay in range(1, 16):
        by_traits(teacher, essay, 10 + essay % 8, 12 + essay % 5)
    teacher.think()
    offered = teacher.view(16)["rubric"]["suggestions"]
    assert 10 <= offered["内容"] <= 17 and 12 <= offered["表达"] <= 16
    for waived in (None, True):
        teacher.send(16, {"waived/no_title": waived})
        teacher.think()
        view = teacher.view(16)
        lost = sum(one["points"] for one in view["rubric"]["deductions"] if not one["waived"])
        assert (waived or lost) and view["suggestion"] == sum(view["rubric"]["suggestions"].values()) - lost
    assert names[0].encode() not in teacher.get("/assignments/1/clsi.model").data
    teacher.post("/assignments/1/second-draft")
    teacher.post("/assignments/1/second-draft")
    ending = "通过这件事，我终于明白了一个深刻的道理。"  # as the teacher taught them
    longer = texts[names[1]] + ending + marked[0][5]
    drafts = {names[0]: texts[names[0]] + ending, names[1]: longer, names[2]: texts[names[3]] + "好。"}
    teacher.add({f"{name}.txt": text for name, text in drafts.items()}, assignment=2)
    teacher.think(2)
    copying = {"copy_of_training", "shared_passage"}
    assert [bool(copying & set(teacher.view(essay)["doubts"])) for essay in (17, 18, 19)] == [
        False,
        False,
        True,
    ]
    first, second = mark_of(teacher, 1), by_traits(teacher, 17, 20, 20)
    (line,) = lxml.html.fromstring(teacher.get("/classes/1").text).xpath(
        "//tbody[@id='rows']/tr[1]/td[not(*[@class='spark'])]"
    )[:1]
    assert line.text_content().split()[:3] == [f"{first:g}", "→", f"{second:g}"]
    assert len(lxml.html.fromstring(teacher.get("/classes/1").text).xpath("//tr[@id='headings']/th")) == 3
    assert (
        "cannot be the first" in teacher.post("/assignments/1/first-draft", 400, was="None", first=2)["error"]
    )


def test_a_rubric_from_the_command_line_takes_in_a_sheets_traits(teacher, sheet):
    teacher.site.defaults = with_rubric(teacher.site.defaults, read_rubric("gaokao"))
    rows = [("王子涵", TEXT, 18, 17, 16)]
    teacher.create({"a.csv": sheet(["姓名", "作文", "内容", "表达", "发展"], rows)}, high="60")
    assert teacher.view(1)["work"] == {"trait/内容": 18, "trait/表达": 17, "trait/发展": 16}
