import io
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.enum.text import WD_UNDERLINE
from docx.oxml.ns import qn
from hypothesis import given
from hypothesis import strategies as st

from clsi import ClsiError
from clsi.feedback.results import Edit, Praise
from clsi.files.essays.essay import Essay
from clsi.files.essays.reading import read_essays
from clsi.files.tables.pupils import Pupil
from clsi.marking.decisions import OwnEdit
from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.hand_back import hand_back_files, write_hand_back
from clsi.report.manuscript import paragraphs
from clsi.scales.results import Assessment, Estimate, Note
from clsi.scales.scale import Scale

TEXT = "《雨天》\n\u3000\u3000😀𠮷我们在见，高心极了极了。\r\n雨点像珠子一样落下来。\n们回家 & <睡觉>。"
WHY = Message("spelling_alone.homophone", found="在", suggested="再")
WHOLE = "全班合订（打印用）.docx"


def edit(before, found, suggested, type="word", confidence=0.9):
    start = TEXT.index(before + found) + len(before)
    return Edit(start, start + len(found), suggested, type, confidence, WHY)


EDITS = [
    edit("😀𠮷", "", "和", "missing"),
    edit("我们", "在", "再", "character"),
    edit("高", "心", "兴", "character", 0.6),
    edit("极了", "极了", ""),
    edit("来。\n", "", "我", "missing"),
    edit("", "<睡觉>", None),
]
PRAISE = Praise(TEXT.index("雨点"), TEXT.index("来。") + 1, "simile")
FEEDBACK = {
    "findings": [*map(Finding.of_edit, EDITS), replace(Finding.of_praise(PRAISE), decision="accepted")],
    "draft": Message("common.translated", zh="比喻很好。", en="Good."),
}
WANG = Script(Essay("a.docx", TEXT, pupil=Pupil("01", "王子涵")), **FEEDBACK)
ZHANG = Script(Essay("b.docx", TEXT, pupil=Pupil("02", "张伟")), **FEEDBACK)


def opened(*entries, **options):
    return {name: docx.Document(io.BytesIO(content)) for name, content in hand_back_files(entries, **options)}


def first(entry, **options):
    return next(iter(opened(entry, **options).values()))


def comments_on_words(document):
    words, inside = {}, set()
    for element in document.element.body.iter():
        number = element.get(qn("w:id"))
        if element.tag == qn("w:commentRangeStart"):
            assert number not in words
            words[number] = ""
            inside.add(number)
        elif element.tag == qn("w:commentRangeEnd"):
            inside.remove(number)
        elif element.tag == qn("w:t"):
            words |= {number: words[number] + element.text for number in inside}
    assert not inside
    assert len(words) == len(document.comments) == len(document.element.xpath("//w:commentReference"))
    return [(words[str(comment.comment_id)], comment.text) for comment in document.comments]


def essay_of(document):
    return [p for p in document.paragraphs if p.style.name.startswith("Essay")]


def all_text(document):
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


def test_each_comment_is_on_its_words():
    files = opened(WANG, ZHANG)
    expected = [
        ("𠮷", "在“𠮷”后补上“和”"),
        ("在", "在 → 再"),
        ("心", "供参考：心 → 兴"),
        ("极了", "删去 极了"),
        ("们", "在“们”前补上“我”"),
        ("<睡觉>", "请斟酌"),
    ]
    expected = [(words, f"{fix}\n{WHY.to('zh')}") for words, fix in expected]
    assert list(files) == ["01 王子涵.docx", "02 张伟.docx", WHOLE]
    assert comments_on_words(files["02 张伟.docx"]) == expected
    assert comments_on_words(files[WHOLE]) == expected * 2


def test_the_essay_is_as_written_with_its_praise_indents_and_fonts():
    document = first(WANG)
    title, typed, plain, _ = essay = essay_of(document)
    assert [paragraph.text for paragraph in essay] == TEXT.splitlines()
    waved = [run.text for paragraph in essay for run in paragraph.runs if run.underline == WD_UNDERLINE.WAVY]
    assert waved == ["雨点像珠子一样落下来"]
    assert title.style.paragraph_format.alignment == 1
    assert plain.style.element.xpath(".//w:ind/@w:firstLineChars") == ["200"]
    assert typed._p.xpath(".//w:ind/@w:firstLineChars") == ["0"]
    assert plain.style.base_style.element.xpath(".//@w:eastAsia") == ["SimSun", "zh-CN"]
    assert "评语\n比喻很好。" in all_text(document)
    assert "Comment\nGood." in all_text(first(WANG, lang="en"))


def test_a_traditional_essay_gets_traditional_words_and_its_own_are_kept():
    text = "我們放學以后，一起去圖書館看書。"
    why = Message("spelling_alone.homophone", found="后", suggested="後")
    edits = [Edit(5, 6, "後", "character", 0.9, why)]
    essay, words = Essay("1", text, pupil=Pupil("", "于台生")), {"1": ["我們", "圖書館"], "2": []}
    document = first(Script(essay, findings=list(map(Finding.of_edit, edits)), vocabulary=words))
    ((words, comment),) = comments_on_words(document)
    assert words == "后"
    assert all(part in comment for part in ("后 → 後", "「后」", "寫"))
    assert all(
        part in all_text(document)
        for part in ("于台生", "修改建議", "錯別字 1 處", "HSK 1 級（2 個）：我們、圖書館")
    )
    assert essay_of(document)[0].style.base_style.element.xpath(".//@w:eastAsia") == ["PMingLiU", "zh-TW"]


def test_the_teacher_has_the_last_word_and_a_machines_score_says_that_it_is_one():
    scored = Assessment({"score": Estimate(2, 2.1, 1, 3)}, beats_guess=True)
    machine = first(Script(Essay("1", TEXT), scored, **FEEDBACK), scale=Scale.of_grades(("差", "中", "良")))
    assert machine.paragraphs[0].text.split() == ["1", "机器评分，仅供参考", "中"]
    hers = [
        OwnEdit(PRAISE.start, PRAISE.start + 2, "雨滴", "word", "换个词").as_finding(),
        Finding.of_praise(PRAISE),
    ]
    own = first(Script(Essay("1", TEXT), scored, 0.0, hers, own_comment="重写。"), full_mark=60)
    assert own.paragraphs[0].text.split() == ["1", "得分", "0", "/", "60"]
    assert comments_on_words(own) == [("雨点", "雨点 → 雨滴\n换个词")]
    assert "评语\n重写。" in all_text(own)
    assert own.element.xpath("//w:u")  # her correction takes no praise away
    assert first(WANG).paragraphs[0].text == "01 王子涵"


def test_each_remark_is_signed_by_its_author_and_a_note_may_overlap_the_others():
    note = OwnEdit(EDITS[1].start - 2, EDITS[2].end, None, "", "读一读").as_finding()
    mine = OwnEdit(EDITS[2].start, EDITS[2].end, "兴", "character", "").as_finding()
    document = first(replace(WANG, findings=[*map(Finding.of_edit, EDITS[1:3]), note, mine]))
    signed = [(comment.author, comment.text.splitlines()[0]) for comment in document.comments]
    assert signed == [("老师", "读一读"), ("clsi", "在 → 再"), ("老师", "心 → 兴")]


def test_a_file_holds_no_flag_no_other_pupil_and_no_folder():
    flagged = Assessment({"score": Estimate(2, 2, 1, 3)}, [Note("copy_in_batch", "Copied 张伟", "抄袭张伟")])
    (name, content), *_ = hand_back_files(
        [Script(Essay("home/private/李娜.docx", TEXT), flagged, **FEEDBACK), ZHANG]
    )
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = "".join(archive.read(part).decode() for part in archive.namelist())
    assert name == "李娜.docx"
    assert [word for word in ("张伟", "抄袭", "private", "python-docx", "Macintosh") if word in parts] == []


def test_for_printing_each_pupil_starts_a_sheet_and_is_named_on_each_page():
    sections = opened(WANG, ZHANG, WANG)[WHOLE].sections
    assert [section.header.paragraphs[0].text for section in sections] == [
        "01 王子涵",
        "02 张伟",
        "01 王子涵",
    ]
    assert [section.start_type for section in sections][1:] == [WD_SECTION.ODD_PAGE] * 2


def test_file_names_are_safe_and_differ():
    ids = [
        "../../x",
        "a:b?",
        "CON",
        "Tom",
        "tom",
        "Tom",
        "\u202e.\0",
        "𠮷" * 300,
        WHOLE,
        "甲/作文.txt",
        "乙/作文.txt",
        "-",
    ]
    stems = ["_.._x", "a_b_", "_CON", "Tom", "tom (2)", "Tom (3)", "_", "𠮷" * 60]
    stems += ["全班合订（打印用） (2)", "甲 作文", "乙 作文", "作文", "全班合订（打印用）"]
    files = opened(*(Script(Essay(id, "你好")) for id in ids), Script(Essay("blank", " \n")))
    assert list(files) == [f"{stem}.docx" for stem in stems]


@st.composite
def odd_entries(draw):
    text = draw(
        st.text("我们𠮷。 \u3000\t\n\r\x0b\0\x1b\ufffe\u200d\u0301<&", min_size=1, max_size=14).filter(
            str.strip
        )
    )
    places = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    spans = dict.fromkeys(zip(places[::2], places[1::2], strict=False))
    fixes = st.sampled_from([None, "", "好\0\ud800"])
    return Script(
        Essay("\0", text), findings=[Finding(*span, draw(fixes), "word", 1.0, "\x07") for span in spans]
    )


@given(odd_entries())
def test_any_text_with_any_edits_can_be_opened_and_shown(entry):
    _, content = next(hand_back_files([entry]))
    document = docx.Document(io.BytesIO(content))
    allowed = str.maketrans("\0\x1b\ufffe", "   ")
    assert [p.text for p in essay_of(document)] == entry.text.translate(allowed).splitlines()
    assert len(comments_on_words(document)) == len(entry.edits)
    pieces = [piece for _, row in paragraphs(entry) for piece in row]
    assert "".join(piece.text for piece in pieces) == "".join(map(str.lstrip, entry.text.splitlines()))
    assert sorted(piece.edit for piece in pieces if piece.is_last) == list(range(len(entry.edits)))


def saved_again(path):
    docx.Document(path).save(path)


def test_an_untouched_file_is_replaced_and_no_other(tmp_path):
    write_hand_back(tmp_path, [WANG, ZHANG])
    write_hand_back(tmp_path, [Script(Essay("x", "新的", pupil=WANG.essay.pupil)), ZHANG])
    assert "新的" in all_text(docx.Document(tmp_path / "01 王子涵.docx"))
    saved_again(tmp_path / "02 张伟.docx")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ClsiError, match=r"will not replace .*02 张伟"):
        write_hand_back(tmp_path, [WANG, ZHANG])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_what_was_handed_back_is_not_read_as_essays_but_a_second_draft_is(tmp_path):
    write_hand_back(tmp_path / "back", [WANG, ZHANG])
    shutil.copy(tmp_path / "back/01 王子涵.docx", tmp_path / "copy.docx")
    saved_again(tmp_path / "back/02 张伟.docx")
    shutil.copy(tmp_path / "back/02 张伟.docx", tmp_path / "draft.docx")
    (essay,) = read_essays([tmp_path])
    assert (Path(essay.id).name, essay.text.splitlines()) == ("draft.docx", TEXT.splitlines())
    with pytest.raises(ClsiError, match="only files that clsi wrote"):
        list(read_essays([tmp_path / "back"]))


@pytest.mark.parametrize(
    ("folder", "words"),
    [("class", "holds the essays"), ("class/1.txt", "is a file"), ("a.docx", "is a file")],
)
def test_a_bad_folder_is_refused(clsi, folder, words):
    Path("class").mkdir()
    Path("class/1.txt").write_text("你好。", "utf-8")
    assert words in clsi("check", "class", "--hand-back", folder, status=1).stderr


def test_check_hands_back_a_folder_twice_with_the_rosters_marks(clsi, essay):
    Path("class").mkdir()
    Path("class/20240300+张伟.txt").write_text(essay, "utf-8")
    Path("marks.csv").write_text("学号,姓名,等级\n20240300,张伟,良\n20240301,李娜,\n", "utf-8")
    for _ in range(2):
        result = clsi(
            "check", "class", "--roster", "marks.csv", "--hand-back", "class/back", "--format", "json"
        )
    (record,) = json.loads(result.stdout)
    document = docx.Document("class/back/20240300 张伟.docx")
    assert "No essay from 20240301 李娜" in result.stderr
    assert document.paragraphs[0].text.endswith("良")
    assert (record["number"], record["name"]) == ("20240300", "张伟")
    assert len(record["edits"]) >= 3
    for (words, _), found in zip(comments_on_words(document), record["edits"], strict=True):
        assert words == essay[found["start"] : found["end"]] or found["start"] == found["end"]


def test_score_hands_back_the_examples_by_name(clsi, examples, model_file):
    roster = ("--roster", examples / "roster.csv")
    result = clsi(
        "score", examples / "class.csv", "-m", model_file, *roster, "--hand-back", "back", "--lang", "en"
    )
    assert "101 示例甲" in result.stdout
    assert len(list(Path("back").iterdir())) == 8 + 1
    name_line, title = docx.Document("back/101 示例甲.docx").paragraphs[:2]
    assert "Machine's score" in name_line.text
    assert title.text == "一件难忘的事"


def test_a_passage_from_a_model_essay_is_not_praised(clsi, examples, model_file):
    (essay,) = [essay for essay in read_essays([examples / "class.csv"]) if essay.id == "108"]
    Path("108.txt").write_text(essay.text, "utf-8")
    Path("stock.txt").write_text(essay.text.splitlines()[1], "utf-8")
    comments = []
    for stock, praised in (((), True), (("--stock", "stock.txt"), False)):
        clsi("score", "108.txt", "-m", model_file, *stock, "--hand-back", "back")
        document = docx.Document("back/108.docx")
        assert bool(document.element.xpath("//w:u[@w:val='wave']")) == praised
        comments.append([p.text for p in document.paragraphs if "comment" in p.style.name])
    assert comments[0] != comments[1]


@pytest.mark.parametrize(
    ("entries", "words"), [([WANG] * 2001, "limit is 2,000"), ([Script(Essay("a", " "))], "no essay")]
)
def test_too_many_essays_or_none_are_refused_before_anything_is_made(tmp_path, entries, words):
    with pytest.raises(ClsiError, match=words):
        write_hand_back(tmp_path / "back", entries)
    assert not (tmp_path / "back").exists()
