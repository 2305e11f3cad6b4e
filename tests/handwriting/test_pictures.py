"""Pictures as phones, scanners and office programs save them."""

import io
import json
import subprocess
import sys

import docx
import numpy as np
import pytest
import xlsxwriter
from drawn_pages import saved, squared
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from clsi.errors import ClsiError
from clsi.files.essays.reading import read_essays
from clsi.files.pictures.reading import LONGEST_SIDE, opened

TEXT = "摘豆角\n星期六的早上，我和外婆一起去河边的菜地里摘豆角。"


@pytest.fixture(scope="module")
def page():
    return squared(TEXT, rows=4)


def sideways(page):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a phone at home"
    return saved(page.rotate(90, expand=True), exif=exif)


def ink_alone(page):
    clear = Image.new("RGBA", page.size, (0, 0, 0, 0))
    clear.putalpha(page.convert("L").point(lambda level: 255 - level))
    return saved(clear, "PNG")


def in_word(page):
    document = docx.Document()
    document.add_picture(io.BytesIO(saved(page)))
    document.save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "a.JPG": sideways,
    "a.jpeg": lambda page: saved(page.convert("CMYK")),
    "a.png": ink_alone,
    "deep.png": lambda page: saved(Image.fromarray(np.asarray(page.convert("L"), np.uint16) * 257), "PNG"),
    "a.webp": lambda page: saved(page, "WEBP"),
    "misnamed.png": saved,
    "fax.tif": lambda page: saved(page.convert("1", dither=Image.NONE), "TIFF", compression="group4"),
    "a.pdf": lambda page: saved(page, "PDF"),
    "a.docx": in_word,
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_same_page(tmp_path, page, name):
    (tmp_path / name).write_bytes(FILES[name](page))
    [essay] = read_essays([tmp_path / name])
    [kept] = essay.pages
    seen, drawn = (
        np.asarray(one.convert("L").resize((58, 29), Image.BOX), int) for one in (opened(kept), page)
    )
    assert np.abs(seen - drawn).mean() < 8
    assert b"a phone at home" not in kept.jpeg and not opened(kept).getexif()


def test_an_iphones_picture(transcribe, examples):
    [essay] = transcribe({"IMG_0001.HEIC": (examples / "handwritten.heic").read_bytes()})
    assert essay["text"].startswith("摘豆角\n星期六的早上")


def test_a_picture_in_a_cell_is_its_rows_essay(clsi, tmp_path, page):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["姓名", "张伟", "李娜"])
        sheet.write_column(0, 1, ["作文", "今天天气很好，我们一起去公园里放风筝。"])
        sheet.embed_image(2, 1, "a.jpg", {"image_data": io.BytesIO(saved(page))})
    typed, written = json.loads(clsi("check", "a.xlsx", "--format", "json").stdout)
    assert "transcription" not in typed
    assert (written["name"], written["transcription"], written["unsure"]) == ("李娜", TEXT, [])


def test_a_large_picture_is_shrunk_and_one_past_the_limits_is_refused(tmp_path, monkeypatch):
    Image.new("L", (4000, 3000), 200).save(tmp_path / "a.png")
    assert opened(next(read_essays([tmp_path / "a.png"])).pages[0]).size == (LONGEST_SIDE, 1800)
    monkeypatch.setattr("clsi.files.pictures.reading.MAX_PIXELS", 10**7)
    with pytest.raises(ClsiError, match="limit of 10 million pixels"):
        list(read_essays([tmp_path / "a.png"]))
    monkeypatch.setattr("clsi.files.pictures.reading.MAX_PAGES", 2)
    (small := Image.new("L", (9, 9))).save(tmp_path / "a.tif", save_all=True, append_images=[small] * 2)
    with pytest.raises(ClsiError, match="limit of 2 pages"):
        list(read_essays([tmp_path / "a.tif"]))


def test_a_page_is_read_only_once(transcribe, page, monkeypatch):
    first = transcribe({"a.jpg": page})
    monkeypatch.setattr("clsi.handwriting.page.read_page", None)
    assert transcribe({}) == first


def test_a_typed_essay_loads_none_of_the_reader(examples):
    program = (
        "import sys; from clsi.commands import cli; cli(['check', sys.argv[1]], standalone_mode=False);"
        "print({'cv2', 'onnxruntime', 'PIL', 'reportlab'} & set(sys.modules))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program, examples / "essay.txt"], capture_output=True, cwd=examples.parent
    )
    assert run.stdout.splitlines()[-1] == b"set()"


@pytest.mark.parametrize(("whole", "broken"), [(b"\xff\xd8\xff", b"\0\0\0"), (b" Do", b" xx")])
def test_a_damaged_pdf_is_not_called_blank(transcribe, whole, broken):
    essay, _ = transcribe(
        {"a.pdf": saved(squared("春天", rows=2), "PDF").replace(whole, broken), "b.txt": b"a"}
    )
    assert "damaged" in essay["reasons"][0]


@pytest.mark.parametrize(
    "typed",
    [
        ["扫描大王，人人都在用！"],
        [
            "生活中总有一些小事让人难忘，回想起来，心里便暖暖的。",
            "它们也许很平常，却让我们懂得了许多道理。",
            "请以“摘豆角”为题，写一篇文章。",
        ],
    ],
)
def test_a_sentence_typed_beside_a_scan_is_not_the_essay(transcribe, typed):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(file := io.BytesIO())
    canvas.setFont("STSong-Light", 9)
    for number, line in enumerate(typed):
        canvas.drawString(40, 810 - 14 * number, line)
    canvas.drawImage(ImageReader(squared(TEXT)), 20, 100, 555, 555)
    canvas.save()
    assert transcribe({"a.pdf": file.getvalue()})[0]["text"] == TEXT
