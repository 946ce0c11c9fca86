import pandas as pd
import pytest

from planning.datasets.readers.cells import Cells
from planning.tunnels import notation


def parse(parser, text):
    return parser(Cells(pd.Series([text], dtype="str"), "header")).item()


@pytest.mark.parametrize(
    ("parser", "expected"),
    [
        (
            notation.chainage,
            {"DK12+345.6": 12345.6, "K85+147": 85147, "DyK1013+211": 1013211, "D1K725+755.00": 725755},
        ),
        (notation.chainage, {"1,250.5": 1250.5, "ＤＫ１＋００２": 1002, "12+345": 12345, "1.2e+03": 1200}),
        (
            notation.chainage_range,
            {"DK1+000~DK1+003": (1000, 1003), "K1+005～+002": (1005, 1002), "5-8": (5, 8)},
        ),
        (
            notation.grade,
            {"Ⅳ": "IV", "IV": "IV", "4": "IV", "Ⅳ级": "IV", "四级": "IV", "Ⅲ~Ⅳ": "IV", "vi": "VI"},
        ),
        (
            notation.grade,
            {"IVb": "IV+b", "Ⅳ加": "IV+加", "Ⅳ偏差": "IV+偏差", "Ⅲ一般": "III+一般", "IV-2": "IV+2"},
        ),
        (notation.hours, {"20:00~08:00": 12, "8:00-17:30": 9.5, "8:30": 8.5, "7.5": 7.5, "08:00~08:00": 24}),
    ],
)
def test_site_spellings(parser, expected):
    assert {text: parse(parser, text) for text in expected} == expected


@pytest.mark.parametrize(
    ("parser", "text"), [(notation.grade, "VII"), (notation.grade, "hard"), (notation.chainage, "K+")]
)
def test_what_is_no_grade_or_chainage_is_refused(parser, text):
    parser(cells := Cells(pd.Series([text], dtype="str"), "header"))
    assert cells.faults[0]["value"].tolist() == [text]
