"""Slips, second thoughts and things that stop, in Chromium and in Firefox."""

import pytest

OWN = "SELECT essay, role, substr(text, start + 1, stop - start), suggested, note FROM own_finding"
OWN += " JOIN essay ON essay.id = essay ORDER BY own_finding.rowid"
SELECT = """([words, start, end]) => {
    const node = [...document.querySelectorAll("#manuscript [data-start]")]
        .find((one) => one.textContent.includes(words)).firstChild, at = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, at + start, node, at + end);
}"""
PASTE = """([css, text]) => {
    const field = document.querySelector(css);
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
}"""


@pytest.fixture
def book_has(teacher):
    def wait(page, column, values):
        query = f"SELECT {column} FROM marking ORDER BY essay"
        page.until(lambda: [one for (one,) in teacher.sql(query)], [*values, *[None] * (4 - len(values))])

    return wait


def test_only_a_number_changes_the_mark_and_a_digit_after_undo_starts_a_new_one(desk, book_has):
    desk.press(*"45", "Enter")
    desk.shows("#label", "李思远")
    desk.press("p")
    desk.shows("#label", "王子涵")
    desk.press(" ", "x")
    desk.compose("ni", "你")
    desk.compose("ni", "")
    desk.press("Enter")
    desk.shows("#label", "李思远")
    desk.press("5")
    desk.compose("0", "０。５")
    desk.press("Enter", *"61", "Enter")
    desk.shows("#refusal", "0 到 60")
    book_has(desk, "mark", [45, 50.5])
    desk.press("u", "p", *"30", "Enter", "u")
    desk.until(lambda: desk.value("#mark"), "50.5")
    desk.press(*"48", "Enter")
    book_has(desk, "mark", [45, 48])


def test_keys_typed_while_an_essay_loads_reach_that_essay(desk, served, teacher, book_has):
    served.quick.clear()
    desk.press(*"41", "Enter", *"42", "Enter", *"49", "Backspace", "3", "c", "Alt+m", "i")
    assert "张雨桐" not in desk.text("#label")
    served.quick.set()
    desk.shows("#finding", "原文")
    desk.compose("zhang", "张雨桐")
    desk.press("Alt+n", "Enter")
    desk.compose("ta", "她")
    desk.press("Enter")
    book_has(desk, "mark", [41, 42, 43])
    desk.until(lambda: teacher.sql(OWN), [(3, "correction", "张雨桐", "她", "")])


def test_a_stray_key_spoils_no_mark_and_no_word_is_lost_while_an_essay_loads(desk, served, book_has):
    served.quick.clear()
    desk.go(f"{served.address}/essays/1")  # again, so that no neighbour has been fetched ahead
    desk.shows("#label", "王子涵")
    desk.press(*"45", "Enter", "p", " ", "x", "Enter", *"4x6", "c")
    desk.compose("hao", "很好")
    served.quick.set()
    book_has(desk, "mark", [45, 46])
    book_has(desk, "instr(comment, '很好') > 0", [None, 1])


def test_a_word_that_is_half_typed_stays_in_its_essay(desk, teacher):
    desk.press("c")
    desk.spell("hao")
    desk.click("[data-action=next]")
    desk.shows("#label", "李思远")
    for button in ("#pad button|40", "[data-action=onward]"):  # Marionette sends no keys after an ended word
        desk.click(button)
    desk.until(lambda: teacher.sql("SELECT mark, comment FROM marking WHERE essay = 2"), [(40, None)])
    assert teacher.sql("SELECT essay FROM marking WHERE instr(comment, 'hao')") == [(1,)]


def test_a_mouse_alone_marks_corrects_undoes_and_redoes_and_a_double_click_acts_once(desk, teacher, book_has):
    for key in ("#pad p:first-child button|50", "#pad p:last-child button|5"):
        desk.click(key, 2)
    desk.click("#manuscript del")
    desk.click("#tools [data-action=reject]", 2)
    desk.until(lambda: teacher.sql("SELECT suggested FROM finding WHERE decision NOT NULL"), [("已",)])
    desk.shows("#remarks .rejected", "以 → 已")
    desk.run(SELECT, ["弟弟也", 2, 3])
    desk.click("#tools [data-action=correction]")
    desk.click("[data-helper=strike]")
    desk.click("#finding .main", 2)
    desk.until(lambda: teacher.sql(OWN), [(1, "correction", "也", "", "")])
    desk.click("[data-action=onward]", 2)
    desk.shows("#remarks summary", "已略去 1 处")
    assert desk.text("#label") == "李思远"
    desk.click("[data-action=undo]", 2)
    desk.until(lambda: teacher.sql(OWN), [])
    assert teacher.sql("SELECT count(decision) FROM finding") == [(1,)]
    desk.click("[data-action=redo]")
    desk.until(lambda: len(teacher.sql(OWN)), 1)
    book_has(desk, "mark", [55])


def test_a_correction_a_note_and_praise_overlap_and_her_phrases_are_kept(desk, teacher, book_has):
    assert "<b>王子涵</b>" in desk.text("#manuscript")
    for count, (key, text) in enumerate([("g", "写得好"), ("o", "是哪位？"), ("i", "叮嘱")], 1):
        desk.run(SELECT, ["说", 0, 1])
        desk.press(key)
        desk.compose("pinyin", text)
        if key == "g":
            desk.click("#finding .phrases .link")
            desk.shows("#finding .phrases", "写得好")
        desk.click("#finding .main")
        desk.until(lambda: desk.text("#remarks .own").count("您的批改"), count)
    assert teacher.sql(OWN) == [
        (1, "praise", "说", None, "写得好"),
        (1, "note", "说", None, "是哪位？"),
        (1, "correction", "说", "叮嘱", ""),
    ]
    desk.press("n")
    desk.shows("#label", "李思远")
    draft = desk.value("#comment")
    desk.click("#words .phrases button|写得好")
    book_has(desk, "comment", [None, f"{draft}写得好"])


def test_edits_wait_in_the_browser_until_the_server_is_back(desk, served, tab, book_has):
    served.stop()
    desk.press(*"45", "c", "Control+a")
    desk.compose("hao", "很好")
    desk.shows("#unsaved", "2 处改动未保存")
    assert desk.text("#status") == "未保存"
    served.start()
    desk.shows("#status", "已保存")
    book_has(desk, "mark || comment", ["45.0很好"])
    desk.shows("#trouble", "已重新启动")
    other = tab(f"{served.address}/")
    desk.until(lambda: desk.text("#trouble"), "")

    served.stop()
    desk.press("Alt+m", *"46", "c")
    desk.shows("#unsaved", "1 处改动未保存")
    desk.go("about:blank")
    served.start()
    other.go(f"{served.address}/")
    book_has(other, "mark", [46])


def test_an_edit_that_the_book_refuses_is_shown_until_she_drops_it(desk, served, teacher, book_has):
    desk.press("c", "Control+a")
    desk.spell("hao")
    teacher.post("/essays/1/delete")
    desk.commit("很好")
    desk.shows("#unsaved", "王子涵 很好")
    teacher.undo()
    desk.click("#unsaved button|重试")
    book_has(desk, "comment", ["很好"])


def test_two_tabs_keep_both_texts(desk, served, tab, teacher, book_has):
    other = tab(f"{served.address}/essays/1")
    other.shows("#label", "王子涵")
    desk.run(PASTE, ["#comment", "长" * 6000])  # which stays unsaved while she works in the other tab
    other.click("#comment")
    other.press("Control+a")
    other.compose("jia", "甲")
    other.press("Escape", *"50", "c")
    book_has(other, "mark || comment", ["50.0甲"])
    desk.run(PASTE, ["#comment", "乙"])
    desk.until(lambda: desk.text("#conflict q").split(), ["甲", "乙"])
    assert "另一个标签页" in teacher.get("/assignments/1").text
    desk.click("#conflict button|两份都要")
    book_has(desk, "mark || comment", ["50.0甲\n乙"])
    other.until(lambda: (other.value("#comment"), other.text("#conflict")), ("甲\n乙", ""))


def test_a_very_long_paste_is_refused_and_stays_to_be_shortened(desk, book_has):
    desk.run(PASTE, ["#comment", "长" * 6000])
    desk.press("n")
    desk.shows("#too-long", "6000 字，最多只能 5000 字")
    assert (desk.text("#label"), len(desk.value("#comment"))) == ("王子涵", 6000)
    desk.run(PASTE, ["#comment", "短"])
    book_has(desk, "comment", ["短"])


def test_a_doubt_can_be_dismissed_on_either_page(desk, served):
    desk.click("#alerts [data-action=dismiss]")
    desk.until(lambda: desk.text("#alerts"), "")
    desk.click("#overview")
    desk.until(lambda: desk.text("#doubtful a").split(), ["李思远", "张雨桐", "刘浩然"])
    desk.click("#doubtful button", 2)
    desk.until(lambda: desk.text("#doubtful a").split(), ["张雨桐", "刘浩然"])


def test_saving_one_row_keeps_what_is_typed_in_the_others(served, tab, teacher, roster):
    teacher.create({"a.txt": "那天下午。", "b.txt": "那天早上。", "c.docx": b"PK\x03\x04"}, roster=roster)
    page = tab(f"{served.address}/assignments/1")
    for field, text in (("textarea", "长" * 200_001), ("[action*='/2/pupil'] [name=name]", "王子涵")):
        page.run(PASTE, [f"#put-right {field}", text])
    page.run(PASTE, ["[action*='/1/pupil'] [name=name]", "李思远"])
    page.click("[action*='/1/pupil'] button", 2)
    page.shows("#last-mend", "归给了 02 李思远")
    assert (page.value("#put-right [name=name]"), len(page.value("textarea"))) == ("王子涵", 200_001)
    page.click("[action*=replacement] button")
    page.shows("#put-right .error", "最多只能 200000 字")
    page.click("#last-mend button")
    page.shows("#put-right", "a.txt")
    assert teacher.sql("SELECT count(pupil) FROM essay") == [(0,)]


def test_an_upload_is_asked_its_class_and_shown_before_it_goes_in(served, tab, teacher, roster, tmp_path):
    teacher.create({"01.txt": "那天下午。"}, roster=roster)
    for name, text in (
        ("01.txt", "那天早上。"),
        ("无名.txt", "那天晚上。"),
        ("七（2）班.csv", "学号,姓名\n1,何清\n2,林晚"),
    ):
        (tmp_path / name).write_text(text, "utf-8")
    page = tab(f"{served.address}/")
    page.click("#new summary")
    page.choose("[name=essays]", [tmp_path / "01.txt", tmp_path / "无名.txt"])
    page.choose("[name=roster]", [tmp_path / "七（2）班.csv"])
    page.click("#new .main", 2)
    page.click(".choices button|七（1）班")
    page.shows("#where .error", "没有一个人")
    page.click("button|换一个班")
    page.click("button|下一步")
    page.shows("#roster", "2 名学生")
    page.run(PASTE, ["#pairs .open select", '["2", "林晚"]'])
    assert len(teacher.sql("SELECT id FROM essay")) == 1
    page.click("button|确认导入", 2)
    page.until(lambda: page.text("#rows a").split(), ["1", "何清", "2", "林晚"])
    assert teacher.sql("SELECT class FROM assignment") == [(1,), (2,)]


@pytest.mark.parametrize("size", [(320, 600), (683, 330)])  # a phone, and a laptop at 200%
def test_every_page_fits_a_small_screen(desk, served, teacher, roster, book_has, size):
    desk.resize(*size)
    for key in ("#pad button|40", "#remarks [data-action=reject]", "#corrections [data-action=note]"):
        desk.click(key)
    desk.click("#finding [data-action=close]")
    desk.click("[data-action=onward]")
    book_has(desk, "mark", [40])
    upload = teacher.upload("/assignments/1/files", {"无名.txt": "好。"}, roster=roster)
    others = "/classes/1", "/pupils/1", "/assignments/1/rubric", "/backups", upload
    for path in ("/", "/assignments/1", "/essays/1", "/essays/1/mend", *others):
        desk.go(served.address + path)
        desk.run("() => document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert desk.run("() => document.documentElement.scrollWidth - innerWidth") <= 0, path
