"""Chainage, rock grade and shift times, as sites write them."""

import re

import pandas as pd

from ml.messages import message
from planning.datasets.readers.cells import Cells
from planning.datasets.readers.numbers import number

CHAINAGE = re.compile(r"(?:[^\W_]*?k|[^\W\d_]*)\s*(\d{1,5})\s*\+\s*(\d{1,4}(?:[.,]\d+)?)")
RANGE_MARK = r"\s*(?:~|〜|-+|–|—+|至|\bto\b)\s*"
ROMAN = ("I", "II", "III", "IV", "V", "VI")
GRADE = re.compile(
    r"(?:grade|class|围岩)?\s*(vi|iv|v|iii|ii|i|[1-6](?:\.0+)?|[一二三四五六](?!般))(?![iv\d])(.*)"
)
CLOCK = re.compile(r"(?:.*[t ])?(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?")


def parse_chainage(text: str) -> float:
    """Metres, from `DK12+345.6` or a bare number."""
    if match := CHAINAGE.fullmatch(text):
        return 1000 * int(match[1]) + float(match[2].replace(",", "."))
    if not re.fullmatch(r"\d+(\.\d+)?", text):
        raise ValueError(text)
    return float(text)


def chainage(cells: Cells) -> pd.Series:
    if not cells.present().str.contains(r"(?<!\de)\+").any():
        return number("length")(cells)
    return cells.convert(parse_chainage, message("tunnels.not_a_chainage")).astype(float)


def chainage_range(cells: Cells) -> pd.Series:
    """(start, end) pairs. A single chainage is where the face stood at the end."""

    def parse(text: str) -> tuple[float, float]:
        *start, end = re.split(RANGE_MARK, text, maxsplit=1)
        first = parse_chainage(start[0]) if start else float("nan")
        # In `DK12+345~+348` the end keeps the start's kilometre.
        return first, first // 1000 * 1000 + float(end) if start and end.startswith("+") else parse_chainage(
            end
        )

    return cells.convert(parse, message("tunnels.not_a_chainage"))


def parse_grade(text: str) -> str:
    """`IV`, or with a sub-grade `IV+加`. Of a mixed grade such as `III~IV`, the worse counts."""
    found = [GRADE.fullmatch(part) for part in re.split(r"\s*[~/、-]\s*", text)]
    if not found[0]:
        raise ValueError(text)

    def rank(match: re.Match[str]) -> int:
        numeral = match[1].upper()
        return ROMAN.index(numeral) if numeral in ROMAN else "123456一二三四五六".index(numeral[0]) % 6

    # In `IV-2` the number is a sub-grade.
    grades = [match for match in found if match and match[1].isdigit() == found[0][1].isdigit()]
    suffix = "" if len(grades) > 1 else re.sub(r"级|类|围岩|[\W_]", "", text[found[0].end(1) :])
    return ROMAN[max(map(rank, grades))] + (f"+{suffix}" if suffix else "")


def grade(cells: Cells) -> pd.Series:
    return cells.convert(parse_grade, message("tunnels.not_a_grade")).astype("str")


def parse_clock(text: str) -> float:
    if not (match := CLOCK.fullmatch(text)) or int(match[1]) > 24:
        raise ValueError(text)
    return int(match[1]) + int(match[2]) / 60


def clock(cells: Cells) -> pd.Series:
    return cells.convert(parse_clock, message("tunnels.not_a_time")).astype(float)


def hours(cells: Cells) -> pd.Series:
    """A number of hours, `8:30`, or a shift such as `20:00~08:00`."""

    def parse(text: str) -> float:
        *start, end = re.split(RANGE_MARK, text.replace("次日", ""), maxsplit=1)
        if start:
            return (parse_clock(end) - parse_clock(start[0])) % 24 or 24
        return parse_clock(end) if ":" in end else float(end)

    if not cells.present().str.contains(":").any():
        return number("duration", least=0)(cells)
    return cells.convert(parse, message("tunnels.not_a_time")).astype(float)


def label(cells: Cells) -> pd.Series:
    """Names that differ only in case, width or spacing are one, under the first spelling."""
    folded = cells.present().str.rstrip(".。")
    return cells.values[folded.index].groupby(folded).transform("first").reindex(cells.values.index)
