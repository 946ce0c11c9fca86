"""CSV and Excel files as people save them: finds the separator, the sheet, the header and the records."""

import csv
import datetime as dt
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from zipfile import is_zipfile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from ml.messages import InputError, some
from planning.datasets.readers import limits
from planning.datasets.readers.archives import open_zip
from planning.datasets.readers.headers import BRACKETS, Matcher, is_unit, vocabulary
from planning.datasets.readers.numbers import find_decimal_mark
from planning.datasets.readers.source import Source
from planning.datasets.readers.text import decode, fold

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
SEPARATORS = ",;\t|"
HEAD_ROWS = 40
SHEET_COLUMNS = 16_384
"""Excel may write that many empty cells after the last value."""
Grid = list[list[str]]
Merged = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a range's first cell, and of its last."""


def read_table(path: Path, matcher: Matcher, *, sheet: str = "", most_rows: int | None = None) -> Source:
    limits.check_bytes(path.stat().st_size, limits.TEXT_BYTES)
    if path.suffix in WORKBOOKS:
        grid, merged = _read_sheet(path, matcher, sheet, most_rows)
        return _to_source(grid, matcher, separator=None, merged=merged)
    text = decode(path.read_bytes())
    limits.check_table(max(text.count("\n"), text.count("\r")) - 1, 0)
    try:
        separator = max(SEPARATORS, key=lambda mark: _fit(_trial_rows(text, mark), matcher))
        limits.check_table(0, 0, cells=text.count(separator))
        grid = _collect(islice(_split(text, separator), most_rows))
    except csv.Error as error:
        raise InputError("datasets.csv_damaged") from error
    if text.count('"') % 2 and grid and any("\n" in cell for cell in grid[-1]):
        raise InputError("datasets.quote_unclosed", row=len(grid))
    return _to_source(grid, matcher, separator=separator)


def list_sheets(path: Path) -> list[str]:
    return _open_workbook(path).sheet_names if path.suffix in WORKBOOKS else []


def _split(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _trial_rows(text: str, separator: str) -> Grid:
    return [[as_text(cell) for cell in row] for row in islice(_split(text[:100_000], separator), HEAD_ROWS)]


def as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    if isinstance(cell, dt.datetime | dt.date):
        return cell.isoformat()
    return unicodedata.normalize("NFC", str(cell)).replace("\0", "").strip().strip("\ufeff\u200b")


def _collect(rows: Iterable[Sequence[object]]) -> Grid:
    grid: Grid = []
    widest = 0
    for row in rows:
        if len(row) > SHEET_COLUMNS:
            limits.check_table(0, len(row))
        cells = [as_text(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        grid.append(cells)
        widest = max(widest, len(cells))
        limits.check_table(len(grid), widest)
    return grid


def _open_workbook(path: Path) -> CalamineWorkbook:
    if is_zipfile(path):
        with open_zip(path, most_bytes=limits.LAYER_BYTES):
            pass
    try:
        # From an open file, the format is told by content: many an .xls is an .xlsx renamed.
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        raise InputError("datasets.workbook_damaged") from error


def _read_sheet(path: Path, matcher: Matcher, sheet: str, most_rows: int | None) -> tuple[Grid, list[Merged]]:
    book = _open_workbook(path)
    load = lru_cache(1)(partial(book.get_sheet_by_name, load_merged_cells=True))

    def rows(name: str, most: int | None) -> Grid:
        try:
            page = load(name)
        except CalamineError as error:
            if "limit exceeded" in str(error):  # One stray cell far out would make a dense sheet of billions.
                raise limits.too_large() from error
            raise InputError("datasets.workbook_damaged") from error
        limits.check_table(page.height, page.width)
        return _collect(page.to_python(skip_empty_area=False, nrows=most))

    if sheet and sheet not in book.sheet_names:
        raise InputError("datasets.layer_absent", layer=sheet, layers=some(book.sheet_names))
    if not sheet:
        fits = {name: _fit(rows(name, HEAD_ROWS), matcher)[0] for name in book.sheet_names}
        best = [name for name, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1 and fits[best[0]] >= 0:
            raise InputError("datasets.layer_ambiguous", layers=some(best))
        sheet = best[0]
    return rows(sheet, most_rows), load(sheet).merged_cell_ranges or []


def _fit(head: Grid, matcher: Matcher) -> tuple[int, int]:
    """How much `head` looks like this role's table: fields recognised, then columns."""
    if not any(any(row) for row in head):
        return -1, 0
    headers = _find_header(head, matcher)[1]
    return matcher.score(headers), len(headers)


def _find_header(head: Grid, matcher: Matcher) -> tuple[int, list[str]]:
    """The index of the first record, and the headers."""
    filled = [sum(map(bool, row)) for row in head]
    enough = max(min(2, max(filled)), max(filled) / 2)
    at = max(range(len(head)), key=lambda i: (filled[i] >= enough, matcher.score(head[i]), -i))
    start, headers = at + 1, head[at]
    # A header of two rows, with merged cells, may have its best row above or below.
    for top in (at - 1, at):
        if top >= 0 and top + 1 < len(head) and not any(re.search(r"^[\d.-]+$", c) for c in head[top + 1]):
            merged = _merge_rows(head[top], head[top + 1], matcher)
            if filled[top] > 1 and matcher.score(merged) > matcher.score(headers):
                start, headers = top + 2, merged
    if start < len(head) and _is_unit_row(head[start]):
        units = [cell.strip("()[]（）") for cell in head[start]] + [""] * len(headers)
        headers = [f"{h} ({unit})" if unit.strip("-") else h for h, unit in zip(headers, units, strict=False)]
        start += 1
    return start, headers


def _merge_rows(upper: list[str], lower: list[str], matcher: Matcher) -> list[str]:
    merged, span = [], ""
    for column in range(max(len(upper), len(lower))):
        top, bottom = (row[column] if column < len(row) else "" for row in (upper, lower))
        span = top or span
        spellings = [bottom, bottom + span, span + bottom] if bottom else [top]
        merged.append(max(spellings, key=lambda spelling: matcher.score([spelling])))
    return merged


def _is_unit_row(row: list[str]) -> bool:
    cells = [fold(cell) for cell in row if cell.strip("-")]
    return bool(cells) and all(BRACKETS.fullmatch(cell) or is_unit(cell) for cell in cells)


def _is_no_record(row: list[str]) -> bool:
    if not any(letter.isalnum() for cell in row for letter in cell):  # A rule, such as -----.
        return True
    first = fold(next(cell for cell in row if cell))
    label, (word, colon, _) = first.rstrip(":"), first.partition(":")
    is_total = label in vocabulary()["totals"] or label.replace(" ", "") in vocabulary()["totals"]
    return is_total or bool(colon and word.strip() in vocabulary()["footnotes"])


def _to_source(
    grid: Grid, matcher: Matcher, *, separator: str | None, merged: Iterable[Merged] = ()
) -> Source:
    first = next((i for i, row in enumerate(grid) if row), None)
    if first is None:
        raise InputError("datasets.empty")
    start, headers = _find_header(grid[first : first + HEAD_ROWS], matcher)
    start += first
    records, skipped = {}, {}
    for number, row in enumerate(grid[start:], start + 1):
        if row and (row == headers or _is_no_record(row)):
            skipped[number] = " ".join(filter(None, row))
        elif row:
            records[number] = row
    if not records:
        raise InputError("datasets.empty")
    width = max(len(headers), *map(len, records.values()))
    padded = [row + [""] * (width - len(row)) for row in records.values()]
    cells = pd.DataFrame(padded, index=list(records), dtype="str").replace("", None)
    overflow = cells.iloc[:, len(headers) :].notna().any(axis=1)
    if separator and overflow.any():
        raise InputError("datasets.row_too_long", row=overflow.idxmax(), separator=separator)
    headers = headers + [""] * (cells.shape[1] - len(headers))
    keep = [i for i, header in enumerate(headers) if header or cells[i].notna().any()]
    cells = cells[keep].set_axis(_number_twins([headers[i] or f"({i + 1})" for i in keep]), axis=1)
    under: dict[str, dict[int, str]] = defaultdict(dict)
    names = dict(zip(keep, cells, strict=True))
    for (top, column), (bottom, _) in merged:
        if column in names and column < len(first_row := records.get(top + 1, [])) and first_row[column]:
            under[names[column]] |= dict.fromkeys(
                range(top + 2, min(bottom + 1, len(grid)) + 1), first_row[column]
            )
    mark = find_decimal_mark(cells.head(2000).stack()) if separator else "."
    return Source(
        cells,
        mark or (None if separator == ";" else "."),
        skipped=skipped,
        merged=pd.DataFrame(under, dtype="str"),
    )


def _number_twins(headers: list[str]) -> list[str]:
    # The number is in brackets, so that twins still match the same field and the user is asked.
    seen: Counter[str] = Counter()
    numbered = []
    for header in headers:
        seen[header] += 1
        numbered.append(header if seen[header] == 1 else f"({seen[header]}) {header}")
    return numbered
