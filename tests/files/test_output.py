import io
import json
import sys
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

from clsi.commands.options import column_options, output_options
from clsi.errors import ClsiError
from clsi.files.outputs.records import with_cells, write_records
from clsi.files.tables.columns import Columns

RECORDS = [
    {"id": "007", "note": "=1+1", "score": -1.5, "flags": ["short", "copied"]},
    {"id": "110101200901011234", "note": "<r>&</r>", "score": np.nan, "flags": [], "班": "3"},
]


def test_csv_keeps_text_as_text_and_late_columns(tmp_path):
    write_records(iter(RECORDS), None, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffid,note,score,flags,班",
        "007,'=1+1,-1.5,short; copied,",
        "110101200901011234,<r>&</r>,,,3",
        "",
    ]


def test_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    write_records(iter(RECORDS), None, tmp_path / "a.xlsx")
    assert CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(
        0, load_merged_cells=False
    ).to_python() == [
        ["id", "note", "score", "flags", "班"],
        ["007", "=1+1", -1.5, "short; copied", ""],
        ["110101200901011234", "<r>&</r>", "", "", 3],
    ]


def test_json_is_one_list_without_nan(capsys):
    write_records([{"raw": np.float32("nan"), "n": np.int64(2), "text": "\x1b\x9b好"}], "json", None)
    out = capsys.readouterr().out
    assert json.loads(out) == [{"raw": None, "n": 2, "text": "\x1b\x9b好"}]
    assert out.replace("\n", "").isprintable()
    write_records([], "json", None)
    assert json.loads(capsys.readouterr().out) == []


def test_the_table_is_aligned_and_passes_no_controls(capsys):
    write_records([{"id": "张三", "score": 4.0}, {"id": "a\x1b\nb", "score": 10.5}], "table", None)
    assert capsys.readouterr().out == "id    score\n张三      4\na  b   10.5\n"


def test_an_input_score_is_kept_beside_the_result():
    record = with_cells({"班": "1", "id": "07", "score": "3"}, {"id": "07", "score": 4})
    assert list(record.items()) == [("班", "1"), ("id", "07"), ("score (input)", "3"), ("score", 4)]


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.xlsx", "a.txt"])
def test_a_failure_leaves_the_earlier_file(tmp_path, name):
    def records():
        yield RECORDS[0]
        raise ClsiError("bad row")

    (tmp_path / name).write_bytes(b"earlier")
    with pytest.raises(ClsiError, match="bad row"):
        write_records(records(), None, tmp_path / name)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_options_give_columns_and_a_format():
    @click.command()
    @column_options
    @output_options
    def command(columns, format, output):
        return columns, format, output.name

    arguments = ["--score-column", "a", "--score-column", "b", "--text-column", "t", "-o", "x.XLSX"]
    result = CliRunner().invoke(command, arguments, standalone_mode=False)
    assert result.return_value == (Columns(text="t", scores=("a", "b")), "xlsx", "x.XLSX")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has a device that is always full")
def test_a_full_disk_behind_a_redirection_is_named(monkeypatch):
    with Path("/dev/full").open("wb", buffering=0) as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(full, "utf-8"))
        with pytest.raises(ClsiError, match="redirected"):
            write_records(RECORDS, "json", None)
