"""The installed clsi.exe, for a user with a Chinese name on a Chinese Windows."""

import csv
import json
import locale
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from clsi import ClsiError, Scorer
from clsi.storage.atomic import atomic_write

CLSI = Path(sysconfig.get_path("scripts"), "clsi.exe")
FIXTURES = Path(__file__).parents[1] / "fixtures"
_UNSET = ("CLSI_CACHE", "CLSI_LANG", "LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "PYTHONIOENCODING")


def run(*arguments, status=0, stdin=b""):
    """What the command prints, on both streams."""
    env = {name: value for name, value in os.environ.items() if name not in _UNSET}
    done = subprocess.run([CLSI, *arguments], env=env, input=stdin, capture_output=True)
    printed = (done.stdout + done.stderr).decode()
    assert done.returncode == status, printed
    assert "Traceback" not in printed
    return printed


@pytest.fixture(scope="module", autouse=True)
def first_run(tmp_path_factory, examples):
    """What `fit` prints with an empty cache. The tests share its folder and its model."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("七年级 作文"))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(Path("应用数据").absolute()))
        Path("已批改.csv").write_text((examples / "essays.csv").read_text("utf-8"), "gbk")
        Path("待评.csv").write_text((examples / "class.csv").read_text("utf-8"), "gbk")
        Path("作文").mkdir()
        for name, encoding in [("张三", "gbk"), ("李四", "utf-8-sig"), ("王五", "utf-16")]:
            Path("作文", f"{name}.txt").write_text((examples / "essay.txt").read_text("utf-8"), encoding)
        yield run("fit", "已批改.csv")


def test_this_is_such_a_computer():
    assert locale.getpreferredencoding() == "cp936"
    assert not any(map(str.isascii, [str(Path.home()), tempfile.gettempdir(), sys.executable]))


def test_the_first_run_builds_the_starter_and_speaks_as_windows_does(first_run):
    assert "正在生成入门语言模型" in first_run
    assert list(Path("应用数据").rglob("starter-*.lm"))
    assert "Usage" in run("--help", "--lang", "en")


def test_a_class_is_scored_into_a_workbook_and_a_report_again_and_again():
    for _ in range(2):
        run("score", "待评.csv", "-o", "成绩.xlsx", "--report", "班级报告.html")
    with CalamineWorkbook.from_path("成绩.xlsx") as book:
        header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert len(rows) == 8
    assert all(1 <= row[header.index("raw")] <= 6 for row in rows)
    assert "101" in Path("班级报告.html").read_text("utf-8")


def test_a_wildcard_is_expanded_and_notepads_encodings_score_alike():
    run("score", "作文\\*.txt", "-o", "三篇.csv")
    with Path("三篇.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["id"] for row in rows) == ["作文/张三.txt", "作文/李四.txt", "作文/王五.txt"]
    assert len({row["raw"] for row in rows}) == 1


def test_check_reads_a_pipe():
    printed = run("check", "-", "--format", "json", stdin="那天下午，我以经写完了作业。".encode("gbk"))
    assert "我已经写完" in json.JSONDecoder().raw_decode(printed)[0][0]["corrected"]


def test_the_other_commands_run(examples):
    assert "结论" in run("evaluate", "--report", "审核.html")
    assert "评分模型" in run("info")
    assert "顺序" in run("pick", examples / "answers.csv", "-n", "3")
    run("compare", examples / "answers.csv", "--method", "short-answer", "--plot", "比较.png", "-o", "NUL")
    assert Path("比较.png").read_bytes().startswith(b"\x89PNG")


def test_workers_segment_a_corpus(examples):
    Path("语料.txt").write_text((examples.parent / "lm" / "sample.txt").read_text("utf-8") * 160, "utf-8")
    assert "已保存" in run("build-lm", "语料.txt", "-o", "语料.lm", "--jobs", "2")


def test_a_model_in_use_is_replaced(essay, examples):
    shutil.copy("clsi.model", "在用.model")
    scorer = Scorer.load("在用.model")
    before = scorer.predict([essay])
    scorer.save("在用.model")
    run("fit", examples / "answers.csv", "--method", "short-answer", "-o", "在用.model")
    assert "short-answer" in run("info", "在用.model")
    assert scorer.predict([essay]) == before


def test_an_open_workbook_is_named_before_the_work():
    Path("打开的.xlsx").write_bytes(b"hers")
    with Path("打开的.xlsx").open("rb"):
        assert "正在 Excel" in run("score", "待评.csv", "-m", "没有.model", "-o", "打开的.xlsx", status=1)


def test_work_is_kept_when_its_file_is_opened_meanwhile():
    path = Path("中途.csv")
    path.write_bytes(b"earlier")
    with (
        pytest.raises(ClsiError, match=r"saved as .*中途 \(2\)"),
        path.open("rb"),
        atomic_write(path) as file,
    ):
        file.write(b"new")
    assert (path.read_bytes(), Path("中途 (2).csv").read_bytes()) == (b"earlier", b"new")


@pytest.mark.parametrize("name", ["成绩?.csv", "期中:成绩.csv"])
def test_a_name_that_windows_forbids_is_refused(name):
    assert "文件名里不能有" in run("score", "待评.csv", "-o", name, status=1)
