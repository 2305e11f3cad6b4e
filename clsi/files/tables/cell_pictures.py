"""The pictures in a sheet's cells. WPS and Excel each store them in their own way."""

import re
from collections.abc import Iterator

from clsi.files.documents.pictured import pictures_in
from clsi.files.grids import Grid, Styled
from clsi.files.office_zip import Element, Package, attribute

_WPS_FORMULA = re.compile(r'(?i)=?(?:_xlfn\.)?DISPIMG\("([^"]*)"')
_LATER_PAGE = re.compile(
    r"(?i)(?:[图圖]片?|照片|page|photo|image|picture)\W*[2-9]|第?[2-9二三四五][页頁张張]|[续續]|[背反]面"
)


def is_picture_formula(cell: str) -> bool:
    """What WPS leaves in the cell, and in a CSV that is saved from it."""
    return bool(_WPS_FORMULA.match(cell))


def join_pages(grid: Grid) -> Grid:
    """Pictures in a column with no heading, or one such as 第2页, join those in the column before."""
    pictured = {column for row in grid.rows for column, cell in enumerate(row) if isinstance(cell, Styled)}
    for column in sorted((one for one in pictured if one - 1 in pictured), reverse=True):
        rows = [row for row in grid.rows if column < len(row)]
        if all(_LATER_PAGE.search(row[column]) for row in rows if row[column].strip()):
            for row in rows:
                row[column - 1] = Styled.of(row[column - 1], pictures_in(row[column - 1 : column + 1]))
                row[column] = ""
    return grid


class CellPictures:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._by_name = dict(self._wps_pictures())
        self._by_number = self._excel_pictures()

    def of(self, cell: Element) -> bytes | None:
        """The picture that is this cell's value. It is empty if the workbook has lost it."""
        if formula := _WPS_FORMULA.match(cell.findtext("{*}f") or ""):
            return self._package.picture(self._by_name.get(formula[1]))
        if cell.get("vm") in self._by_number:
            return self._package.picture(self._by_number[cell.get("vm")])
        return None

    def floating(self, sheet: str) -> Iterator[tuple[int, int, bytes]]:
        """Row, column and picture, for those laid over the cells. One over several rows is no row's own."""
        if not (drawing := self._package.links(sheet).get("drawing")):
            return
        links = self._package.links(drawing)
        for anchor in self._package.xml(drawing).iterfind("*[{*}from]"):
            if (blip := anchor.find(".//{*}blip")) is not None:
                top, left = int(anchor.findtext("{*}from/{*}row")), int(anchor.findtext("{*}from/{*}col"))
                bottom = int(anchor.findtext("{*}to/{*}row") or top)
                bottom -= bottom > top and anchor.findtext("{*}to/{*}rowOff") == "0"
                picture = self._package.picture(links.get(attribute(blip, "embed"))) if bottom == top else b""
                yield from ((row, left, picture) for row in range(top, min(bottom, top + 100) + 1))

    def _found(self, part: str, path: str) -> list[Element]:
        return self._package.xml(part).findall(path) if part in self._package.parts else []

    def _wps_pictures(self) -> Iterator[tuple[str, str | None]]:
        links = self._package.links("xl/cellimages.xml")
        for picture in self._found("xl/cellimages.xml", ".//{*}pic"):
            link = attribute(picture.find(".//{*}blip"), "embed")
            yield attribute(picture.find(".//{*}cNvPr"), "name"), links.get(link)

    def _excel_pictures(self) -> dict[str, str | None]:
        """By a cell's `vm`, which leads to a rich value, whose first field is the number of a link."""
        listing = "xl/richdata/richvaluerel.xml"
        links = self._package.links(listing)
        parts = {
            str(n): links.get(attribute(rel, "id")) for n, rel in enumerate(self._found(listing, "{*}rel"))
        }
        values = self._found("xl/richdata/rdrichvalue.xml", "{*}rv")
        rich = [
            values[int(rvb.get("i"))].findtext("{*}v") for rvb in self._found("xl/metadata.xml", ".//{*}rvb")
        ]
        records = self._found("xl/metadata.xml", "{*}valueMetadata/{*}bk/{*}rc") if parts else []
        return {str(number): parts.get(rich[int(rc.get("v"))]) for number, rc in enumerate(records, 1)}
