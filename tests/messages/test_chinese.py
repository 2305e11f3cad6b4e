import csv
import io
import json
import re
import shutil

import pytest

from clsi.commands import COMMANDS
from clsi.messages.language import system_language
from clsi.text.terminal import width

# Flags, file names, code and the names of things. Anything else in lower-case letters is English.
NAMES = re.compile(
    r"http://[\d.:]+|\b[0-9a-f]{16}\b|"  # an address, or a model's checksum
    r"clsi [^\n，。]*|`[^`]*`|-{1,2}[a-z][\w-]*|\[[a-z0-9|-]+\]|[\w./-]*\.[a-zA-Z]\w+"
    r"|“[^”]*”|'[^']*'|\b[A-Z][\w-]*"
    r"|google-bert/[\w-]*|bert-[\w-]*|(?<![a-z])(clsi|combined|genuine|modified|lsi|length|majority|short-answer|protsi|table|csv|json|xlsx|zh"
    r"|id|text|score|prompt|title|gb|big|starter|native|learner|supervised|paraphrase|contrastive|utf|sample"
    rf"|safe|human|{'|'.join(COMMANDS)})(?![a-z])"
)


def shown(result):
    return result.stdout + result.stderr


def english(output):
    return re.findall("[a-z]{2,}|Usage|Options|Error|Warning", NAMES.sub(keep_headings, output))


def keep_headings(match):
    return match[0] if match[0] in ("Usage", "Options", "Error", "Warning") else " "


@pytest.fixture
def chinese(clsi, monkeypatch, examples, model_file):
    """The command line on a Chinese system, beside the examples and a model."""
    shutil.copytree(examples, ".", dirs_exist_ok=True)
    shutil.copy(model_file, "clsi.model")
    for name in ("CLSI_LANG", "LANGUAGE", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    return clsi


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_chinese_and_fits_the_terminal(chinese, command):
    output = chinese(*command.split(), "--help").output
    assert "用法：" in output
    assert english(output) == []
    assert max(width(line) for line in output.splitlines() if "clsi " not in line and "|" not in line) <= 81


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("fit essays.csv -o new.model", 0),
        ("fit answers.csv --method short-answer --references references.csv -o new.model", 0),
        ("score class.csv essay.txt --explain", 0),
        ("check essay.txt", 0),
        ("evaluate", 0),
        ("evaluate essays.csv", 0),
        ("compare essays.csv --method length --method majority --folds 2", 0),
        ("pick answers.csv -n 2", 0),
        ("build-lm essay.txt -o new.lm", 0),
        ("info", 0),
        ("score absent.txt", 1),
        ("info essay.txt", 1),
        ("fit class.csv", 1),
        ("fit", 2),
        ("fitt", 2),
        ("fit essays.csv --dimz 3", 2),
        ("fit essays.csv --dims 0", 2),
        ("fit essays.csv --dims 三", 2),
        ("fit essays.csv --method 好", 2),
        ("fit essays.csv --range 1", 2),
        ("info clsi.model 多余", 2),
        ("score --explain=1", 2),
        ("score -m .", 2),
    ],
)
def test_no_english_reaches_a_chinese_terminal(chinese, line, status):
    output = shown(chinese(*line.split(), status=status))
    assert re.search("[一-鿿]", output)
    assert english(output.replace("fitt", "")) == []


def test_the_check_for_english_finds_it(chinese):
    assert english(chinese("info", "--lang", "en").stdout)


def test_files_for_programs_turn_chinese_only_when_asked(chinese, monkeypatch):
    def scored(format, *more):
        return chinese("score", "-", "--format", format, *more, stdin="Hello there").stdout

    monkeypatch.setenv("CLSI_LANG", "zh")
    (usual,), (asked,) = json.loads(scored("json")), json.loads(scored("json", "--lang", "zh"))
    assert usual["reasons"] == ["Most of the text is not Chinese."]
    assert (usual.pop("reliability").isascii(), asked.pop("reliability").isascii()) == (True, False)
    assert asked == usual | {"reasons": ["大部分内容不是中文。"]}
    (usual,), (asked,) = (csv.DictReader(io.StringIO(scored("csv", *more))) for more in ([], ["--lang=zh"]))
    assert (usual["flags"], usual["reasons"]) == ("not_chinese", "Most of the text is not Chinese.")
    assert (asked["提醒代码"], asked["提醒"]) == ("not_chinese", "大部分内容不是中文。")
    for command in ("evaluate", "info"):
        assert chinese(command, "--format", "json").stdout.isascii()


def test_the_flag_wins_over_the_variable_and_the_variable_over_the_system(chinese, monkeypatch):
    monkeypatch.setenv("CLSI_LANG", "en")
    assert "Usage" in chinese("fit", "--help").output
    assert "用法" in chinese("fit", "--help", "--lang", "zh").output
    assert "用法" in chinese("--lang", "zh", "fit", "--help").output


@pytest.mark.parametrize(
    ("variables", "lang"),
    [
        ({"LANG": "zh_TW.Big5"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, "zh"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
    ],
)
def test_the_systems_language(monkeypatch, variables, lang):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == lang
