import gzip
import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from clsi.errors import ClsiError
from clsi.files import source
from clsi.files.documents.reading import CORPUS_SUFFIXES, read_text
from clsi.files.documents.word import MAX_DOCX_XML_BYTES
from clsi.files.essays.essay import MAX_ESSAY_LENGTH
from clsi.files.essays.reading import input_files, read_essays
from clsi.files.folders import files_in
from clsi.files.source import Source
from clsi.files.tables.columns import Columns

SIMPLIFIED = "　　去年暑假，爸爸带我学骑自行车。\r\n我摔倒了三次，终于学会了。\r\n"
TRADITIONAL = "　　去年暑假，爸爸帶我學騎腳踏車。\r\n我摔倒了三次，終於學會了。\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030")),
        *((TRADITIONAL, name) for name in ("big5", "gbk")),
        *(
            (text, "utf-8")
            for text in ("钻石硬度大", "去年", "好\ufffd\ufffd的", "😊😊好", "a\x1b[31m\0好", "")
        ),
    ],
)
def test_text_is_handed_over_as_given(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert read_text(tmp_path / "a.txt") == read_text(tmp_path / "a.gz") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("sample", range(300, 310))
def test_the_sample_of_a_large_file_ends_between_characters(tmp_path, monkeypatch, encoding, sample):
    monkeypatch.setattr(source, "SAMPLE_BYTES", sample)
    text = "早上好😊\n" * 200
    (tmp_path / "a").write_bytes(("\ufeff" + text).encode(encoding))
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\xff\xff\xff\x80", "--encoding"),
        ("a.txt", "hello".encode("utf-16-le"), "--encoding"),
        ("a.gz", gzip.compress(SIMPLIFIED.encode())[:-9], "cut short"),
        ("a.docx", b"PK\x03\x04 cut", "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
    ],
    ids=["binary", "utf-16", "gzip", "docx", "doc"],
)
def test_an_unreadable_file_is_an_error_alone_and_a_problem_in_a_folder(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "b.txt").write_bytes("你好".encode())
    with pytest.raises(ClsiError, match=cause):
        list(read_essays([tmp_path / name]))
    bad, good = read_essays([tmp_path])
    assert (bad.text, good.text, good.problem) == ("", "你好", None)
    assert cause in bad.problem


def test_a_named_encoding_is_obeyed(tmp_path):
    (tmp_path / "a.txt").write_bytes("你好".encode("utf-16-le"))
    assert read_text(tmp_path / "a.txt", "utf-16-le") == "你好"


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SIMPLIFIED.encode("gbk")), "ascii"))
    assert [(essay.id, essay.text) for essay in read_essays(["-"])] == [("-", SIMPLIFIED)]


def test_docx_has_its_tables_and_accepted_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("我")._p
    paragraph.append(parse_xml(f"<w:moveFrom {nsdecls('w')}><w:r><w:t>不</w:t></w:r></w:moveFrom>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>很好</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "再见"
    document.save(tmp_path / "a.docx")
    assert read_text(tmp_path / "a.docx") == "我很好\n再见"


def test_docx_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (MAX_DOCX_XML_BYTES + 1))
    with pytest.raises(ClsiError, match="limit of 30 MB"):
        read_text(tmp_path / "a.docx")


def test_a_folder_is_in_natural_order_without_lock_files(tmp_path):
    for name in ("10.txt", "2.TXT", "~$1.docx", "._2.txt", "Thumbs.db"):
        (tmp_path / name).touch()
    assert [file.name for file in files_in(tmp_path, CORPUS_SUFFIXES)] == ["2.TXT", "10.txt"]


def test_an_essay_past_the_limit_does_not_stop_a_table(tmp_path):
    (tmp_path / "a.csv").write_bytes(
        f"text\n{'好' * (MAX_ESSAY_LENGTH + 1)}\n{'好' * MAX_ESSAY_LENGTH}".encode()
    )
    long, fitting = read_essays([tmp_path / "a.csv"])
    assert (long.id, long.text, long.problem) == ("1", "", "longer than the limit of 200,000 characters")
    assert (fitting.id, len(fitting.text)) == ("2", MAX_ESSAY_LENGTH)


@pytest.mark.parametrize(("heading", "name"), [("文件名", "1"), ("作文", "1.txt"), ("x", "班\\1.txt")])
def test_a_score_sheet_names_files(tmp_path, heading, name):
    (tmp_path / "班").mkdir()
    (tmp_path / "班" / "1.txt").write_bytes("你好".encode())
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes(f"学号,{heading}\n01,{name}\n02,2.txt\n".encode())
    found, missing = read_essays([sheet], Columns())
    assert (found.id, found.text, found.cells[heading]) == ("01", "你好", name)
    assert "2.txt is not in" in missing.problem
    assert input_files([sheet]) == [sheet, tmp_path / "班" / "1.txt"]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_the_head_of_one_long_line_is_short_and_whole(saved, monkeypatch, encoding):
    monkeypatch.setattr("clsi.files.source.SAMPLE_BYTES", 100)
    text = "好😊" * 200 + " 好😊" * 200
    head = Source(saved(text, "a.txt", encoding)).head.decode(encoding)
    assert text.startswith(head) and 400 <= len(head) < 500
