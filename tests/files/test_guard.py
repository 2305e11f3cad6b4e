import csv
import errno
import shutil
import sys
import tempfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from clsi import ClsiError
from clsi.files.outputs import guard, kinds, spreadsheets
from clsi.files.outputs.records import write_records
from clsi.storage import container

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL = FIXTURES / "format-1-length.model"
SCORED = "\ufeffid,score,raw,low,high,flags,reasons\r\n1,3,3.1,2,4,,\r\n"

COMMANDS = {
    "score": ["score", "essay.txt", "answers.csv", "-m", MODEL, "--explain"],
    "check": ["check", "essay.txt", "answers.csv", "--lm", FIXTURES / "format-1.lm"],
    "pick": ["pick", "answers.csv", "-n", 3],
    "evaluate": ["evaluate", "answers.csv", "--predicted-column", "machine"],
    "compare": ["compare", "answers.csv", "--method", "short-answer", "--folds", 2],
}


@pytest.fixture(autouse=True)
def inputs(clsi):
    shutil.copy(FIXTURES / "answers.csv", "answers.csv")
    Path("essay.txt").write_text("我以经写完了作业。", encoding="utf-8")


def refusal(clsi, path, *arguments):
    """The message of a command that fails, and leaves `path` as it was."""
    before = Path(path).read_bytes()
    result = clsi(*arguments, status=1)
    assert Path(path).read_bytes() == before
    return result.stderr


def check(name, format="csv"):
    guard.check_outputs([(Path(name), kinds.results(format))], [])


def workbook(name, rows):
    with xlsxwriter.Workbook(name) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json", "txt"])
@pytest.mark.parametrize("command", COMMANDS)
def test_results_replace_their_own_earlier_file(clsi, command, suffix, lang):
    for _ in range(2):
        clsi(*COMMANDS[command], "-o", f"out.{suffix}", "--lang", lang)


@pytest.mark.parametrize(
    "arguments",
    [
        ["fit", "answers.csv", "--method", "short-answer", "-o", "out"],
        ["build-lm", "essay.txt", "--segmented", "--arpa", "out.arpa.gz"],
        ["build-lm", "essay.txt", "--segmented", "-o", "out.bin", "--arpa", "out.lm"],
        [*COMMANDS["score"], "--report", "out.htm"],
        [*COMMANDS["evaluate"], "--report", "out.html"],
        *([*COMMANDS["compare"], "--plot", f"out.{suffix}"] for suffix in ("png", "svg", "pdf")),
    ],
)
def test_other_outputs_replace_their_own_earlier_file(clsi, arguments):
    for _ in range(2):
        clsi(*arguments)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        *(([*command, "-o"], "a.csv") for command in COMMANDS.values()),
        *(([*COMMANDS["score"], "-o"], f"a.{suffix}") for suffix in ("json", "txt", "xlsx")),
        ([*COMMANDS["check"], "--report"], "a.html"),
        ([*COMMANDS["evaluate"], "--report"], "a.html"),
        ([*COMMANDS["compare"], "--plot"], "a.svg"),
        (["build-lm", "essay.txt", "--segmented", "--arpa"], "a.arpa"),
    ],
)
def test_an_edited_output_is_replaced_only_by_force(clsi, arguments, name):
    clsi(*arguments, name)
    Path(name).write_bytes(edited := Path(name).read_bytes() + b"4")
    assert "--force" in refusal(clsi, name, *arguments, name)
    clsi(*arguments, name, "--force")
    assert Path(name).read_bytes() != edited


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["fit", "answers.csv", "--method", "short-answer"], "clsi.model"),
        (["build-lm", "essay.txt", "--segmented"], "clsi.lm"),
        ([*COMMANDS["check"], "--hand-back", "b"], "b/essay.docx"),
    ],
)
def test_force_replaces_anybodys_file(clsi, arguments, name):
    Path("b").mkdir()
    Path(name).write_bytes(b"hers")
    assert "--force" in refusal(clsi, name, *arguments)
    clsi(*arguments, "--force")
    assert Path(name).read_bytes() != b"hers"


def test_force_replaces_no_input(clsi):
    assert "is an input" in refusal(clsi, "answers.csv", *COMMANDS["score"], "-o", "answers.csv", "--force")


def test_a_final_mark_that_equals_another_cell_is_kept(clsi, cases, model_file):
    command = ["score", cases / "marks/seat.csv", "-m", model_file, "-o", "s.csv"]
    clsi(*command)
    with Path("s.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    next(row for row in rows if row[header.index("final")] != "4")[header.index("final")] = "4"
    with Path("s.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert "edited since" in refusal(clsi, "s.csv", *command)


def test_a_change_that_is_saved_during_the_run_is_kept():
    def records():
        Path("a.csv").write_bytes(b"hers")
        yield {"id": "1"}

    with pytest.raises(ClsiError, match="edited since"):
        write_records(records(), "csv", Path("a.csv"))
    assert Path("a.csv").read_bytes() == b"hers"


def test_a_model_of_the_first_release_is_replaced(clsi):
    shutil.copy(MODEL, "clsi.model")
    clsi("fit", "answers.csv", "--method", "short-answer")
    assert container.identify(Path("clsi.model")) == ("model", container.FORMAT)


def test_an_empty_file_is_replaced(clsi):
    Path("out").touch()
    clsi(*COMMANDS["score"], "--format", "json", "-o", "out")
    assert "essay.txt" in Path("out").read_text(encoding="utf-8")


def test_the_first_of_a_folder_of_essays_is_not_taken_for_the_report(clsi):
    Path("1.docx").write_bytes(b"PK\x03\x04 an essay")
    assert ".html" in refusal(clsi, "1.docx", "score", "-m", MODEL, "--report", "1.docx", "essay.txt")


@pytest.mark.parametrize(
    "arguments",
    [
        ["fit", "answers.csv", "-o", "marks.xlsx"],
        ["fit", "answers.csv", "-o", "marks.CSV"],
        ["build-lm", "essay.txt", "-o", "out.arpa"],
        ["build-lm", "essay.txt", "--arpa", "out.model"],
        [*COMMANDS["score"], "-o", "out.html"],
        [*COMMANDS["score"], "-o", "out.doc"],
        [*COMMANDS["score"], "--format", "csv", "-o", "out.xls"],
        [*COMMANDS["score"], "--format", "xlsx", "-o", "out.csv"],
        [*COMMANDS["evaluate"], "--report", "out.txt"],
    ],
)
def test_a_suffix_of_another_kind_is_refused(clsi, arguments):
    assert "is the suffix of" in clsi(*arguments, status=1).stderr
    assert not Path(arguments[-1]).exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\ufeff学号,作文,分数\r\n1,我的老师,85\r\n".encode()),
        ("a.csv", SCORED.encode()),
        ("a.txt", b"\n"),
        ("a.xlsx", b"PK\x03\x04 cut short"),
        ("a", MODEL),
    ],
)
def test_a_persons_own_file_is_not_replaced(clsi, name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.read_bytes())
    assert "will not replace" in refusal(clsi, name, *COMMANDS["score"], "-o", name)


@pytest.mark.parametrize(
    ("arguments", "content"),
    [
        (["fit", "answers.csv", "-o", "a.model"], FIXTURES / "format-1.lm"),
        (["fit", "answers.csv", "-o", "a"], SCORED.encode()),
        (["build-lm", "essay.txt", "-o", "a"], MODEL),
        (["build-lm", "essay.txt", "--arpa", "a.txt"], "我的老师".encode()),
        ([*COMMANDS["score"], "--report", "a.html"], b"<!doctype html><p>Our class</p>"),
        ([*COMMANDS["compare"], "--plot", "a.pdf"], b"%PDF-1.4 an essay"),
    ],
)
def test_no_other_output_replaces_another_kind(clsi, arguments, content):
    Path(arguments[-1]).write_bytes(content if isinstance(content, bytes) else content.read_bytes())
    assert "will not replace" in refusal(clsi, arguments[-1], *arguments)


def test_a_workbook_is_its_owners_once_a_spreadsheet_has_saved_it(clsi):
    workbook("marks.xlsx", [["学号", "分数"], [1, 85]])
    clsi(*COMMANDS["score"], "-o", "saved.xlsx")
    book = openpyxl.load_workbook("saved.xlsx")
    book.active["B2"] = 5
    book.save("saved.xlsx")
    workbook("alike.xlsx", [line.split(",") for line in SCORED[1:].split()])
    for name in ("marks.xlsx", "saved.xlsx", "alike.xlsx"):
        assert "edited since" in refusal(clsi, name, *COMMANDS["score"], "-o", name)


def test_marks_typed_into_picked_answers_are_kept(clsi):
    Path("new.csv").write_text("id,text,score\n1,水蒸气,\n2,瓶子漏了,\n", encoding="utf-8")
    clsi("pick", "new.csv", "-o", "picked.csv")
    check("picked.csv")
    picked = Path("picked.csv")
    picked.write_bytes(picked.read_bytes().replace("水蒸气,,".encode(), "水蒸气,0,".encode()))
    assert "edited since" in refusal(clsi, picked, "pick", "new.csv", "-o", picked)


def test_a_read_only_file_is_left_alone(clsi):
    Path("a.csv").write_bytes(SCORED.encode())
    Path("a.csv").chmod(0o444)
    assert "read-only" in refusal(clsi, "a.csv", "score", "essay.txt", "-m", "absent", "-o", "a.csv")
    with pytest.raises(ClsiError, match="read-only"):
        write_records([], "csv", Path("a.csv"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows knows itself which files are open")
@pytest.mark.parametrize("lock", ["~$成绩.xlsx", ".~成绩.xlsx", ".~lock.成绩.xlsx#"])
def test_a_workbook_that_is_open_is_named_before_the_model_is_read(clsi, lock):
    write_records([{"id": "1"}], None, Path("成绩.xlsx"))
    Path(lock).touch()
    message = refusal(clsi, "成绩.xlsx", "score", "essay.txt", "-m", "absent", "-o", "成绩.xlsx")
    assert "open in Excel" in message
    assert lock in message


def test_too_many_rows_for_a_sheet_are_refused_before_the_model_is_read(clsi, monkeypatch):
    monkeypatch.setattr(spreadsheets, "EXCEL_ROWS", 31)
    clsi("score", "answers.csv", "-m", MODEL, "-o", "a.xlsx")
    result = clsi("score", "answers.csv", "essay.txt", "-m", "absent", "-o", "a.xlsx", status=1)
    assert "larger than a sheet" in result.stderr


@pytest.mark.parametrize(
    ("code", "words"), [(errno.EACCES, "no file can be made in"), (errno.ENOSPC, "No space left")]
)
def test_a_closed_or_full_folder_is_named_before_the_model_is_read(clsi, monkeypatch, code, words):
    def refuse(folder, content):
        raise OSError(code, "refused")

    monkeypatch.setattr(guard, "try_writing", refuse)
    message = clsi("score", "essay.txt", "-m", "absent", "-o", "a.csv", status=1).stderr
    assert words in message
    assert str(Path.cwd()) in message


@pytest.mark.parametrize(
    ("name", "words"), [("absent/a.csv", "does not exist"), (".", "is a folder"), ("a" * 300, "cannot write")]
)
def test_an_impossible_name_is_refused(name, words):
    with pytest.raises(ClsiError, match=words):
        check(name)


def test_one_name_does_not_serve_two_outputs(clsi):
    assert "two outputs" in clsi(*COMMANDS["score"], "-o", "a", "--report", "./a", status=1).stderr


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_full_temporary_folder_is_not_blamed_on_the_output(monkeypatch, name):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("clsi.storage.spool._IN_MEMORY", -1)
    monkeypatch.setattr("clsi.storage.spool.pickle.dump", full)
    with pytest.raises(ClsiError, match="temporary folder") as caught:
        write_records([{"id": "1"}], None, Path(name))
    assert tempfile.gettempdir() in str(caught.value)
