from itertools import product

import pytest

from ml.renewal.fit import Fit
from ml.renewal.reliability import check_cases
from ml.renewal.rules import FACTORS, PAPER_RULES, category_of
from ml.renewal.secondary import Weigher
from ml.renewal.tree import Classifier, construct_samples, tree_maker
from ml.renewal.works import Works, section_class

decide = Weigher(PAPER_RULES).decide


def test_the_papers_sample_counts():
    counts = [len(rule.samples()) for rule in PAPER_RULES]
    assert (sum(counts), min(counts), max(counts)) == (1605, 54, 96)


@pytest.mark.parametrize(
    ("height_m", "width_m", "name"),
    [
        (2.79, 3, "T1"),
        (2, 11, "T1"),
        (2.8, 6.74, "T2"),
        (5, 1, "T3"),
        (4.9, 6.75, "T4"),
        (5, 11.9, "T5"),
        (2, 12, "M1"),
        (9, 30, "M2"),
    ],
)
def test_section_classes(height_m, width_m, name):
    assert section_class(height_m, width_m) == name


def test_nothing_fits_in_19656_combinations_and_no_answer_leaves_its_category():
    none = 0
    for section, layer in product(FACTORS["section"], FACTORS["depth_layer"]):
        for category, decision in decide(Works(section=(section,), depth_layer=(layer,))).items():
            assert set(map(category_of, decision.probabilities)) <= {category}
            assert sum(decision.probabilities.values()) + decision.p_none == pytest.approx(1)
            none += decision.p_none
    assert none * 8 * 3 * 7 == 19_656  # Land use, area class and location rule nothing out.


@pytest.mark.parametrize(
    ("sizes", "mode", "verdict"),
    [
        ({"height_m": 2.5, "width_m": 3, "depth_m": -60}, "UP41", Fit.SECTION),
        ({"height_m": 3, "width_m": 20, "depth_m": 10.5}, "UP41", Fit.DEPTH),
        ({"height_m": 3, "width_m": 20, "depth_m": 40, "level_entry": True}, "UP41", Fit.FITS),
        ({"height_m": 2.1, "width_m": 20}, "UP41", Fit.SECTION),
        ({"height_m": 2.3, "width_m": 8}, "UP41", Fit.TIGHT),
        ({"height_m": 3, "width_m": 20, "area_m2": 150}, "UP41", Fit.AREA),
        ({"height_m": 2.5, "width_m": 20}, "UT3", Fit.SECTION),
        ({"height_m": 2.5, "width_m": 5}, "UT2", Fit.SECTION),
        ({"height_m": 3, "width_m": 8}, "UP33", Fit.SECTION),
        ({"section": ("M1",)}, "UT1", Fit.FITS),
        ({"height_m": 1.9, "width_m": 3}, "UP12", Fit.SECTION),
        ({"height_m": 1, "width_m": 1}, "UM1", Fit.FITS),
        ({"height_m": 3, "width_m": 3, "depth_m": 120}, "UL1", Fit.DEPTH),
    ],
)
def test_what_fits(sizes, mode, verdict):
    decision = decide(Works(**{"depth_m": 5, **sizes}))[category_of(mode)]
    assert decision.ruled_out.get(mode, Fit.TIGHT if mode in decision.tight else Fit.FITS) == verdict


def test_an_unknown_section_and_depth_leave_a_chance_that_nothing_fits():
    # Parking takes four of the seven sections and one of the four layers.
    assert decide(Works())["UP4"].p_none == pytest.approx(1 - 4 / 7 / 4)


def test_nearer_facilities_count_for_more():
    def chance(homes, shops):
        location = dict.fromkeys(FACTORS["location"], 0) | {"R_Res": homes, "R_Bus": shops}
        return decide(Works(section=("T5",), depth_m=5, location=location))["UP4"].probabilities["UP41"]

    assert chance(0.9, 0.1) > chance(0.5, 0.5) > chance(0.1, 0.9)  # Only UP41 lists homes.


def test_the_full_tree_gives_the_share_of_samples_in_a_leaf():
    tree = Classifier.fit(tree_maker(0, 0), construct_samples(PAPER_RULES))
    location = dict.fromkeys(FACTORS["location"], 0) | {"R_Res": 1}
    both = Works(("R",), area_m2=900, section=("T1",), depth_m=5, location=location)
    assert tree.decide(both, "UM") == {"UM1": 0.5, "UM2": 0.5}


def test_a_tie_on_the_real_cases_scores_as_chance():
    def even(works, category):
        return {rule.mode: 1 for rule in PAPER_RULES if category_of(rule.mode) == category}

    counts = check_cases(even)
    assert (counts["first"], counts["first_two"]) == pytest.approx((8.1, 16.2), abs=0.05)
