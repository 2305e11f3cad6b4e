import csv
import gzip
import io
import json
import shutil
from pathlib import Path

import pytest

from clsi.commands import COMMANDS

TINY = Path(__file__).parents[1] / "fixtures" / "tiny.arpa"


def test_the_four_commands_as_typed(clsi, examples, tmp_path):
    shutil.copy(examples.parent / "lm" / "sample.txt", "corpus.txt")
    for name in ("essays.csv", "essay.txt"):
        shutil.copy(examples / name, name)
    assert "3-grams" in clsi("build-lm", "corpus.txt").stdout
    fitted = clsi("fit", "essays.csv", "--lm", "clsi.lm")
    assert "Language model: clsi.lm" in fitted.stderr
    assert "Cross-validated QWK" in fitted.stdout
    scored = clsi("score", "essay.txt").stdout
    assert "airness" in clsi("evaluate", "--metric", "fairness").stdout
    assert "training data" in clsi("evaluate", "essays.csv").stderr

    (tmp_path / "elsewhere").mkdir()
    shutil.move("clsi.model", "elsewhere/alone.model")
    Path("clsi.lm").unlink()
    assert clsi("score", "essay.txt", "-m", "elsewhere/alone.model").stdout == scored
    facts = json.loads(clsi("info", "elsewhere/alone.model", "--format", "json").stdout)
    assert (facts["format"], facts["training_texts"], facts["language_model"]["source"]) == (
        4,
        60,
        "corpus.txt",
    )


def test_ten_lines_in_a_folder_build_with_a_notice(clsi):
    Path("corpus").mkdir()
    Path("corpus/a.txt.gz").write_bytes(gzip.compress("今天天气很好。\n".encode() * 5))
    Path("corpus/b.txt").write_text("我们一起去学校读书，老师和同学都来了。\n" * 5, encoding="gb18030")
    result = clsi("build-lm", "corpus")
    assert "10 sentences" in result.stderr
    assert "too small" in result.stderr


def test_perplexity_by_hand(clsi):
    Path("test.txt").write_text("今天 好\n", encoding="utf-8")
    assert f"{10 ** (1.125 / 3):.2f}" in clsi("build-lm", TINY, "--segmented", "--test", "test.txt").stdout


def test_verify_passes_and_can_fail(clsi, kenlm, examples, monkeypatch):
    assert "Verified" in clsi("build-lm", TINY, "--verify").stdout
    assert "Verified" in clsi("build-lm", examples.parent / "lm" / "sample.txt", "--verify").stdout
    monkeypatch.setattr("clsi.wfst.transducer.Wfst.sentence_weight", lambda self, words: -1.0)
    assert "disagree" in clsi("build-lm", TINY, "--verify", status=1).stderr


@pytest.mark.parametrize(
    ("content", "message"), [(b"mmap lm http://kheafield.com/code\0\0", "binary KenLM"), (b" \n", "no text")]
)
def test_unusable_corpus(clsi, content, message):
    Path("input").write_bytes(content)
    assert message in clsi("build-lm", "input", status=1).stderr
    assert not Path("clsi.lm").exists()


def test_bad_usage_exits_with_2(clsi):
    assert "0,1,1" in clsi("build-lm", TINY, "--prune", "1,0", status=2).stderr


def test_score_takes_files_folders_tables_and_stdin(clsi, model_file, examples, essay):
    Path("class").mkdir()
    Path("class/1.txt").write_text(essay, encoding="utf-16")
    Path("class/2.docx").write_bytes(b"PK\x03\x04 broken")
    Path("class/3.txt").write_text("", encoding="utf-8")
    inputs = [examples / "essay.txt", "class", "-", examples / "class.csv"]
    records = json.loads(clsi("score", *inputs, "-m", model_file, "--format", "json", stdin=essay).stdout)
    assert [record["id"] for record in records[1:6]] == [
        "class/1.txt",
        "class/2.docx",
        "class/3.txt",
        "-",
        "101",
    ]
    assert records[0]["raw"] == records[1]["raw"] == records[4]["raw"]
    assert [record["flags"] for record in records[2:4]] == [["unreadable"], ["empty"]]
    assert [records[3][key] for key in ("score", "raw", "low", "high")] == [None] * 4


def test_grades_and_traits_in_a_spreadsheet(clsi, marked):
    with Path("marks.csv").open("w", encoding="utf-8", newline="") as file:
        rows = (
            (f"{row:03}", text, "糟糟行行棒棒"[score - 1])
            for row, (text, score) in enumerate(zip(*marked, strict=True))
        )
        csv.writer(file).writerows([("学号", "作文", "总评", "语言"), *((*row, row[2]) for row in rows)])
    clsi("fit", "marks.csv", "--score-column", "总评", "--score-column", "语言", "--grades", "糟,行,棒")
    first = next(
        csv.DictReader(io.StringIO(clsi("score", "marks.csv", "--format", "csv").stdout.lstrip("\ufeff")))
    )
    assert first["学号"] == "000"
    assert first["score"] == first["语言_score"] == first["总评"]


@pytest.mark.parametrize("command", ["build-lm", "fit", "score", "check"])
def test_no_command_overwrites_its_input(clsi, examples, command):
    shutil.copy(examples / "essays.csv", "essays.csv")
    assert "is an input" in clsi(command, "essays.csv", "-o", "./essays.csv", status=1).stderr
    assert Path("essays.csv").read_bytes() == (examples / "essays.csv").read_bytes()


def test_fit_points_to_short_answers(clsi, examples):
    assert "--method short-answer" in clsi("fit", examples / "answers.csv").stderr


def test_a_missing_model_says_how_to_make_one(clsi, examples):
    assert "clsi fit" in clsi("score", examples / "essay.txt", status=1).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(clsi, command):
    assert f"clsi {command}" in clsi(command, "--help").stdout.partition("Example")[2]


def test_shell_completion(capsys, monkeypatch):
    from clsi.commands import cli

    for name, value in {
        "_CLSI_COMPLETE": "bash_complete",
        "COMP_WORDS": "clsi fit --method g",
        "COMP_CWORD": "3",
    }.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit):
        cli(prog_name="clsi")
    assert capsys.readouterr().out.split() == ["plain,genuine", "plain,glsa"]


def test_the_machines_scores_are_never_taken_for_the_teachers(clsi, model_file, examples):
    clsi("score", examples / "essays.csv", "-m", model_file, "-o", "scored.csv")
    assert "--score-column" in clsi("evaluate", "scored.csv", "-m", model_file, status=1).stderr


def test_a_mistyped_mark_is_named(clsi, marked):
    with Path("marks.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "score"), *zip(marked[0], [55, *marked[1][1:]], strict=True)])
    assert "row 2: score is 55, too far from" in clsi("fit", "marks.csv", "--method", "length").stderr


def test_a_file_can_be_given_its_prompt(clsi, examples):
    clsi("fit", examples / "answers.csv", "--method", "short-answer")
    for prompt, scored in (("1", True), ("2", False)):
        result = clsi("score", "--prompt", prompt, "--format", "json", stdin="水蒸气遇冷液化成小水滴。")
        assert (json.loads(result.stdout)[0]["score"] is not None) == scored


def test_an_arpa_file_in_a_pipe_is_no_corpus(clsi):
    assert "ARPA" in clsi("build-lm", "-", stdin=TINY.read_bytes(), status=1).stderr
