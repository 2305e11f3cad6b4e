import pytest

from clsi.errors import ClsiError
from clsi.files.documents.reading import read_text

PICTURE = "q 400 0 0 600 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/STSong-Light"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
)


def typeset(*lines):
    """Lines of 12-point characters. Each leading space is an indent of one."""
    return " ".join(
        f"BT /F 12 Tf {72 + 12 * (len(line) - len(line.lstrip()))} {700 - 20 * row} Td "
        f"<{line.strip().encode('utf-16-be').hex()}> Tj ET"
        for row, line in enumerate(lines)
    )


@pytest.fixture
def pdf(saved):
    def save(*pages):
        kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
        for content in pages:
            objects += [
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
                f"/Resources<</Font<</F {FONT}>>>>>>",
                f"<</Length {len(content)}>>stream\n{content}\nendstream",
            ]
        body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
        return saved(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF", "a.pdf")

    return save


def test_lines_are_joined_into_paragraphs_across_pages(pdf):
    first = typeset(
        "     学骑车",
        "  去年暑假，爸爸带我到小",
        "区后面的空地上学骑自行车。",
        "  歇了一会儿，我咬咬牙又",
        "     第1页",
    )
    second = typeset("上了车，这回我盯着远处的路", "灯。", "我学会了。", "     第2页")
    assert read_text(pdf(first, second)).split("\n") == [
        "学骑车",
        "去年暑假，爸爸带我到小区后面的空地上学骑自行车。",
        "歇了一会儿，我咬咬牙又上了车，这回我盯着远处的路灯。",
        "我学会了。",
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "plain",
        "leading-bytes",
        "overprinted",
        "pinyin",
        "short-paragraphs",
        "squared-paper",
        "vertical",
        "watermark",
    ],
)
def test_every_layout_gives_the_same_paragraphs(cases, layout):
    expected = (cases / "pdf" / "pdf-expected.txt").read_text("utf-8").strip()
    assert read_text(cases / "pdf" / f"pdf-{layout}.pdf") == expected


def test_two_columns_are_read_in_turn_whatever_the_files_order(pdf):
    left = typeset("  去年暑假，爸爸带我到小", "区后面的空地上学骑自行车。", "  歇了一会儿，我咬咬牙又")
    right = typeset("上了车，这回我盯着远处的路", "灯，终于学会了。")
    assert read_text(pdf(f"q 1 0 0 1 190 0 cm {right} Q {left}")).split("\n") == [
        "去年暑假，爸爸带我到小区后面的空地上学骑自行车。",
        "歇了一会儿，我咬咬牙又上了车，这回我盯着远处的路灯，终于学会了。",
    ]


def test_a_scanners_own_hidden_reading_is_not_taken_for_the_text(pdf):
    hidden = typeset(
        "去年署假，爸爸带找到小区后面的空地上学骑白行车。", "歇了一会几，我咬咬牙又上了车，终于学会了。"
    )
    with pytest.raises(ClsiError, match="a scan or a photograph"):
        read_text(pdf(f"{PICTURE} 3 Tr {hidden}"))


def test_a_scan_gets_a_message(pdf, notices):
    with pytest.raises(ClsiError, match="a scan or a photograph"):
        read_text(pdf(f"{PICTURE} {typeset('扫描软件创建')}"))
    typed = "去年暑假，爸爸带我到小区后面的空地上学骑自行车。", "歇了一会儿，我咬咬牙又上了车，终于学会了。"
    assert read_text(pdf(typeset(*typed), PICTURE)) == "".join(typed)
    assert "page 2 is a picture" in notices.text


def test_a_damaged_pdf_and_a_long_one(pdf, saved, monkeypatch):
    with pytest.raises(ClsiError, match="as a PDF: it is damaged"):
        read_text(saved("%PDF-1.4 cut", "b.pdf"))
    monkeypatch.setattr("clsi.files.documents.pdf.MAX_PAGES", 1)
    with pytest.raises(ClsiError, match="limit of 1 pages"):
        read_text(pdf("", ""))
