"""A report's blocks as a Word document, with real headings, tables and lists."""

import io
import re
from pathlib import Path
from typing import Any

from docx import Document
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from PIL import Image, ImageColor

WIDTH, BAR = Cm(16), Cm(7)
STYLES = {
    "title": "Title",
    "heading": "Heading 1",
    "subheading": "Heading 2",
    "text": "Normal",
    "note": "Caption",
}


def _text(value: Any) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", str(value))


def _swatch(colour: str) -> io.BytesIO:
    Image.new("RGB", (1, 1), ImageColor.getrgb(colour)).save(file := io.BytesIO(), "PNG")
    return file


def write_docx(blocks: list[dict[str, Any]], pictures: Path, path: Path) -> None:
    document = Document()
    [page] = document.sections
    page.page_width, page.page_height, page.left_margin, page.right_margin = (
        Cm(21),
        Cm(29.7),
        Cm(2.5),
        Cm(2.5),
    )
    about = document.core_properties
    about.author, about.comments, about.title = "CityStrata", "", _text(blocks[0]["text"])[:255]
    document.styles["Normal"].font.size = Pt(10)
    document.styles["Caption"].font.bold, document.styles["Caption"].font.color.rgb = (
        False,
        RGBColor(85, 85, 85),
    )
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "zh-CN")  # Else Word draws Chinese with a Japanese font.
    for block in blocks:
        kind, text = block["kind"], _text(block["text"])
        if kind == "warning":
            document.add_paragraph().add_run(text).bold = True
        elif text:
            document.add_paragraph(text, STYLES.get(kind, "Heading 3"))
        if kind in WRITERS:
            WRITERS[kind](document, block | {"folder": pictures})
        if block.get("note"):
            document.add_paragraph(_text(block["note"]), "Caption")
    document.save(str(path))


def _list(document: Any, block: dict[str, Any]) -> None:
    for item in block["items"]:
        document.add_paragraph(_text(item), "List Bullet")


def _grid(document: Any, block: dict[str, Any]) -> None:
    lines = [block["headers"], *block["rows"]] if block["headers"] else block["rows"]
    table = document.add_table(len(lines), max(map(len, lines), default=1), "Table Grid")
    for at, (row, line) in enumerate(zip(table.rows, lines, strict=True)):
        for cell, value in zip(row.cells, line, strict=False):
            run = cell.paragraphs[0].add_run(_text(value))
            run.bold, run.font.size = bool(block["headers"]) and not at, Pt(8.5)


def _bars(document: Any, block: dict[str, Any]) -> None:
    table = document.add_table(len(block["items"]), 2)
    table.autofit = False
    for column, width in zip(table.columns, (Cm(6), Cm(10)), strict=True):
        column.width = width
    for row, (label, value, colour, share) in zip(table.rows, block["items"], strict=True):
        name, bar = (cell.paragraphs[0] for cell in row.cells)
        name.add_run(_text(label))
        bar.add_run().add_picture(_swatch(colour), max(Pt(0.5), int(BAR * share)), Pt(9))
        bar.add_run(f" {value:,}")


def _picture(document: Any, block: dict[str, Any]) -> None:
    document.add_picture(str(block["folder"] / block["file"]), WIDTH)
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    legend = document.add_paragraph(style="Caption")
    for colour, label in block["legend"]:
        legend.add_run().add_picture(_swatch(colour), Pt(8), Pt(8))
        legend.add_run(f"\u00a0{_text(label)}   ")


WRITERS = {"list": _list, "grid": _grid, "bars": _bars, "picture": _picture}
