import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from ml.renewal.vocabulary import main_land_uses

# By GB 50137 and the 2023 national codes.
SPELLINGS = {
    "R": ["R", "R21", "r2", "Ｒ２", "0701", "701", "070102", "二类居住用地", "landuse=residential"],
    "A": ["A2", "A33", "0804", "教育科研用地", "中小学用地（A33）"],
    "B": ["商业用地(B1)", "B14", "0901", "Retail"],
    "M": ["M1", "100101", "一类工业用地", "YD-M2"],
    "G": ["G1", "1401", "公园绿地"],
}
ONE = st.sampled_from([(main, text) for main, texts in SPELLINGS.items() for text in texts])


@given(st.lists(ONE, min_size=1, max_size=3), st.sampled_from(["、", "/", "+", ", ", "；"]))
def test_any_mix_of_spellings_gives_its_main_classes_once_each(parts, mark):
    [found] = main_land_uses(pd.Series([mark.join(text for _, text in parts)]))
    assert found.split("/") == list(dict.fromkeys(main for main, _ in parts))


def test_a_users_mapping_fills_gaps_and_overrules():
    codes = pd.Series(["混合用地", "R9", "弹性用地"])
    assert main_land_uses(codes, {"混合用地": "R/B", "r9": "A"}).fillna("?").tolist() == ["R/B", "A", "?"]
