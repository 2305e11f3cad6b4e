"""What she has done stays hers, and is what goes out."""

import io
import zipfile
from dataclasses import replace
from urllib.parse import unquote

import docx
import pytest

from clsi.web.book import essays, findings

TEXT = "那天下午，我以经写完了作业，就和弟弟去河边玩。妈妈说，我们因该早点回家。"
SIMILE = "弯弯的月亮像一只小船，静静地挂在深蓝色的天上，我们兴高采烈地坐在院子里数星星。"


def own(text, words, role, suggested=None, note=""):
    place = {"start": text.index(words), "end": text.index(words) + len(words), "found": words}
    return {f"own/{role}{words}": place | {"role": role, "suggested": suggested, "note": note}}


def word_file(teacher, name):
    with zipfile.ZipFile(io.BytesIO(teacher.get("/assignments/1/hand-back.zip").data)) as archive:
        document = docx.Document(archive.open(f"{name}.docx"))
    waves = "".join(run.text for one in document.paragraphs for run in one.runs if run.underline)
    return "\n".join(one.text for one in document.paragraphs), [one.text for one in document.comments], waves


def test_a_finished_essay_stays_as_she_left_it(teacher):
    teacher.create({"甲.txt": SIMILE + TEXT, "乙.txt": TEXT, "丙.txt": TEXT + "好。"})
    teacher.think()
    left, file = teacher.save(1, mark=5), word_file(teacher, "甲")
    assert "已" in left["draft"] and "小船" in file[2]
    ((finding,),) = teacher.sql("SELECT id FROM finding WHERE suggested = '已' AND essay = 2")
    teacher.save(2, {f"decision/{finding}": "rejected"})
    teacher.add({"丁.txt": SIMILE + TEXT + "抄的。"})
    teacher.think()
    assert "<rt>已" not in teacher.view(3)["parts"]["manuscript"]
    assert "⚑" in teacher.view(1)["parts"]["alerts"]
    assert (teacher.view(1)["draft"], word_file(teacher, "甲")) == (left["draft"], file)
    ((finding,),) = teacher.sql("SELECT id FROM finding WHERE suggested = '已' AND essay = 1")
    assert "已" not in teacher.save(1, {f"decision/{finding}": "rejected"})["draft"]


def test_what_is_found_after_she_finished_is_only_offered(teacher):
    teacher.create({"甲.txt": TEXT})
    unchecked = teacher.view(1)["shown"]
    teacher.think()
    view = teacher.save(1, finished=unchecked)
    assert (view["draft"], view["parts"]["remarks"].count('data-state="tentative"')) == ("", 2)
    assert word_file(teacher, "甲")[1] == []
    teacher.save(1, {"decision/1": "accepted"})
    assert len(word_file(teacher, "甲")[1]) == 1


def test_a_tentative_finding_is_no_error_until_she_accepts_it(teacher):
    teacher.create({"甲.txt": TEXT})
    teacher.think()
    with teacher.book.writing() as db:
        doubtful = replace(findings.findings_of(db, 1)[0], start=0, end=1, tentative=True)
        findings.add_finding(db, essays.one_essay(db, 1), doubtful)
    ((key,),) = teacher.sql("SELECT max(id) FROM finding")
    for decision, count in ((None, 2), ("accepted", 3)):
        teacher.save(1, {f"decision/{key}": decision}, mark=3)
        with teacher.book.reading() as db:
            assert findings.error_counts(db, 1) == {1: {"character": count}}


def test_all_that_overlaps_is_handed_back(teacher):
    teacher.create({"甲.txt": SIMILE + TEXT})
    teacher.think()
    hers = own(SIMILE, "小船", "correction", "扁舟") | own(SIMILE, "只小", "correction", "叶轻")
    teacher.save(
        1,
        hers | own(SIMILE, "像一只小船", "praise", note="生动") | own(SIMILE, "月亮像", "note", note="本体"),
    )
    _, comments, waves = word_file(teacher, "甲")
    assert all(any(words in one for one in comments) for words in ("扁舟", "叶轻", "生动", "本体"))
    assert "弯弯的月亮" in waves


def test_a_draft_goes_out_only_once_she_has_had_it_before_her(teacher):
    teacher.create({"甲.txt": TEXT})
    teacher.think()
    draft = teacher.view(1)["draft"]
    assert draft not in word_file(teacher, "甲")[0] and "not opened" in teacher.get("/assignments/1").text
    teacher.save(1)
    assert draft in word_file(teacher, "甲")[0]


@pytest.mark.parametrize("download", ["hand-back.zip", "marks.xlsx"])
def test_a_download_is_named_after_its_class_and_assignment(teacher, download):
    teacher.create({"甲.txt": TEXT}, title="我/们")
    teacher.think()
    assert "七（1）班 我 们 " in unquote(
        teacher.get(f"/assignments/1/{download}").headers["Content-Disposition"]
    )


def test_a_tab_that_types_on_through_a_clash_leaves_its_last_text(teacher):
    teacher.create({"甲.txt": TEXT})
    teacher.send(1, {"comment": "甲"}, {})
    teacher.send(1, {"comment": "乙", "mark": {"points": 3}}, {}, "first")
    teacher.send(1, {"comment": "乙丙"}, {"comment": "first"}, "second")
    assert teacher.view(1)["work"] == {
        "comment": "甲",
        "mark": {"points": 3, "taken": False},
        "clash/second/comment": {"field": "comment", "value": "乙丙"},
    }


def test_the_letterbox_takes_edits_and_gives_nothing(teacher):
    teacher.create({"甲.txt": TEXT})
    box, edit = (
        teacher.site.letterbox,
        {"id": "a", "essay": 1, "changes": [{"field": "comment", "value": "好"}]},
    )
    assert teacher.client.post(f"/{box}/edits", json={"edits": [edit]}).json == {"receipts": [{"version": 1}]}
    assert teacher.client.get(f"/{box}/essays/1/view").status_code == 403
    assert teacher.client.post(f"/{box}/essays/1/delete").status_code == 403
    assert (
        teacher.client.post(f"/{box}/edits", json={"edits": []}, headers={"Origin": "null"}).status_code
        == 403
    )
