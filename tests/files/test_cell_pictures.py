import io
import zipfile

import pytest
import xlsxwriter
from PIL import Image

from clsi.files.essays.reading import read_essays
from clsi.files.pictures.reading import as_jpeg

LINKS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="rId1" Type="x/image" Target="media/image1.png"/></Relationships>'
)
PICTURES = (
    '<etc:cellImages xmlns:etc="e" xmlns:xdr="x" xmlns:a="a" xmlns:r="r"><etc:cellImage><xdr:pic>'
    "<xdr:nvPicPr>"
    '<xdr:cNvPr id="2" name="ID_0123456789ABCDEF0123456789ABCDEF"/></xdr:nvPicPr>'
    '<xdr:blipFill><a:blip r:embed="rId1"/></xdr:blipFill></xdr:pic></etc:cellImage></etc:cellImages>'
)


def test_a_wps_cell(cases, tmp_path):
    lost = cases / "marks" / "xlsx-wps-cell-picture.xlsx"
    (whole := tmp_path / "a.xlsx").write_bytes(lost.read_bytes())
    with zipfile.ZipFile(whole, "a") as package:
        package.writestr("xl/cellimages.xml", PICTURES)
        package.writestr("xl/_rels/cellimages.xml.rels", LINKS)
        package.writestr("xl/media/image1.png", b"picture")
    for path, pictures in ((lost, 0), (whole, 1)):
        typed, essay = read_essays([path])
        assert (typed.problem, essay.problem.key, len(essay.pages)) == (
            None,
            "unreadable.pictured_cell",
            pictures,
        )


def test_a_csv_saved_from_wps(saved):
    [essay] = read_essays([saved('学号,作文\n1,"=DISPIMG(""ID_01"",1)"\n')])
    assert essay.problem.key == "unreadable.pictured_cell"


@pytest.mark.parametrize("placing", ["embed_image", "insert_image"])
def test_excel_has_a_picture_in_a_cell_or_over_it(tmp_path, texts, placing):
    expected = []
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["姓名", "张伟", "李娜", "王芳"])
        sheet.write_column(0, 1, ["作文", texts[0]])
        for row, colour in ((2, "red"), (3, "blue")):
            Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "png")
            getattr(sheet, placing)(row, 1, f"{colour}.png", {"image_data": file})
            expected.append(("", [as_jpeg(Image.new("RGB", (4, 4), colour))]))
    found = [(e.text, [page.jpeg for page in e.pages]) for e in read_essays([tmp_path / "a.xlsx"])]
    assert found == [(texts[0], []), *expected]


@pytest.mark.parametrize("placing", ["embed_image", "insert_image"])
@pytest.mark.parametrize(
    ("headings", "pages"),
    [(["作文"], 2), (["作文图片1", "作文图片2"], 2), (["第1页", "第2页"], 2), (["作文", "家长签名"], 1)],
)
def test_a_second_page_may_be_in_the_next_column(tmp_path, placing, headings, pages):
    pictures = [Image.new("RGB", (4, 4), colour) for colour in ("red", "blue")]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["姓名", *headings])
        sheet.write_column(1, 0, ["张伟", "李娜"])
        for row, column in ((1, 1), (1, 2), (2, 1)):
            pictures[column - 1].save(file := io.BytesIO(), "png")
            getattr(sheet, placing)(row, column, f"{column}.png", {"image_data": file})
    found = [[page.jpeg for page in essay.pages] for essay in read_essays([tmp_path / "a.xlsx"])]
    assert found == [list(map(as_jpeg, pictures[:count])) for count in (pages, 1)]
