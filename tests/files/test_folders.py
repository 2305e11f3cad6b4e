import errno
import io
import os
import struct
import zipfile
import zlib

import pytest

from clsi.errors import ClsiError
from clsi.files.essays.reading import input_files, read_essays


def zipped(files, encoding=None):
    """With an `encoding`, the names are written in it and not declared, as Windows and macOS do."""
    buffer, names = io.BytesIO(), {}
    with zipfile.ZipFile(buffer, "w") as archive:
        for letter, (name, content) in zip("QRSTUVW", files.items(), strict=False):
            if encoding:
                raw = name.encode(encoding[name] if isinstance(encoding, dict) else encoding)
                name = letter * len(raw)
                names[name.encode()] = raw
            archive.writestr(name, content)
    content = buffer.getvalue()
    for stand_in, raw in names.items():
        content = content.replace(stand_in, raw)
    return content


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.zip").write_bytes(content)
        essays = read_essays([tmp_path / "a.zip"])
        return {essay.id.partition("a.zip/")[2]: essay.problem or essay.text for essay in essays}

    return read


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *((["三班/2张伟.txt", "三班/10李娜.txt"], encoding) for encoding in (None, "utf-8", "gbk")),
        *(([f"{name}.txt"], "gbk") for name in ("张伟", "李娜", "王芳", "刘洋", "陈静", "谢伟", "作文1")),
        (["作文/許志豪.txt", "作文/陳怡君.txt"], "big5"),
        *(([f"{name}.txt"], "big5hkscs") for name in ("陳大文", "李嘉堃", "黃家明", "林美", "王偉")),
        *(([f"{name}.txt"], "gbk") for name in ("白婷", "王喆", "盧偉", "陈曦", "《春》倪妮")),
        (["José.txt"], "utf-8"),
    ],
)
def test_chinese_names_in_a_zip(read, names, encoding):
    assert list(read(zipped(dict.fromkeys(reversed(names), "好"), encoding))) == names


def test_each_name_in_its_own_encoding(read):
    names = {
        "张伟.txt": "gbk",
        "谢伟.txt": "gbk",
        "李娜.txt": "utf-8",
        "陳大文.txt": "big5",
        "許志豪.txt": "big5",
    }
    assert set(read(zipped(dict.fromkeys(names, "好"), names))) == set(names)


@pytest.mark.parametrize(("written_for", "name"), [(b"wang.txt", "王志堃.txt"), (b"older.txt", "wang.txt")])
def test_a_unicode_path_holds_unless_the_file_was_renamed(read, written_for, name):
    field = struct.pack("<BL", 1, zlib.crc32(written_for)) + "王志堃.txt".encode()
    part = zipfile.ZipInfo("wang.txt")
    part.extra = struct.pack("<HHB", 0x5455, 1, 0) + struct.pack("<HH", 0x7075, len(field)) + field
    assert list(read(zipped({part: "好"}))) == [name]


def test_a_zip_holds_zips_and_other_things(read, notices):
    inner = zipped({"作业.html": "<p>你好。</p>"})
    found = read(zipped({"1.zip": inner, "2.jpg": b"\xff\xd8\xff", "名单.xlsx": "", "__MACOSX/._1.txt": ""}))
    assert list(found) == ["1.zip/作业.html", "2.jpg"]
    assert found["1.zip/作业.html"] == "你好。" and "it is damaged" in found["2.jpg"]
    assert "名单.xlsx" in notices.text


def test_a_damaged_file_in_a_zip_does_not_stop_the_others(read):
    found = read(zipped({"1.txt": "first", "2.txt": "second"}).replace(b"first", b"fxrst"))
    assert "cannot be unpacked" in found["1.txt"] and found["2.txt"] == "second"


def test_a_zip_with_a_password(read):
    content = bytearray(zipped({"1.txt": "first"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in read(bytes(content))["1.txt"]


@pytest.mark.parametrize("limit", ["MAX_ZIP_FILES", "MAX_ZIP_BYTES"])
def test_a_zip_past_the_limit(read, monkeypatch, limit):
    monkeypatch.setattr(f"clsi.files.folders.{limit}", 1)
    with pytest.raises(ClsiError, match="past the limit for a zip"):
        read(zipped({"1.txt": "a", "2.txt": "b"}))


def test_zips_too_deep(read):
    content = zipped({"1.txt": "a"})
    for _ in range(3):
        content = zipped({"b.zip": content})
    assert "limit of 3 zips" in read(content)["b.zip/b.zip/b.zip"]


def test_a_folder_with_a_zip_and_a_closed_subfolder(tmp_path, monkeypatch, notices):
    (tmp_path / "closed").mkdir()
    (tmp_path / "a.zip").write_bytes(zipped({"1.txt": "好"}))
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("closed"):
            raise PermissionError(errno.EACCES, "", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert [essay.text for essay in read_essays([tmp_path])] == ["好"]
    assert "closed is left out, since it cannot be opened: Permission denied" in notices.text
    assert input_files([tmp_path]) == [tmp_path / "a.zip"]
