from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.renewal.book import PAPER_BOOK
from ml.renewal.explanation import similar_cases, smallest_enlargement, verdict
from ml.renewal.fit import Fit
from ml.renewal.learning import average_votes, construct_samples, grow_trees, tree_maker
from ml.renewal.reliability import check_cases
from ml.renewal.rules import FACTORS, PAPER_RULES, category_of
from ml.renewal.secondary import Weigher
from ml.renewal.works import Works, holding, section_class

decide = Weigher(PAPER_BOOK).decide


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


def test_over_all_32928_combinations_no_answer_leaves_its_category_or_fails_to_fit():
    takes = {"T1": "T1", "T2": "T1 T2", "T3": "T1 T2 T3", "T4": "T1 T2 T4", "T5": "T1 T2 T3 T4 T5"}
    takes |= {"M1": "T1 T2 T3 T4 T5 M1", "M2": "T1 T2 T3 T4 T5 M1 M2"}
    layers, outcomes = FACTORS["depth_layer"], []
    for use, section, area_m2, layer, case in product(*(FACTORS | {"area": (300, 1000, 3000)}).values()):
        fitting = {
            rule.mode
            for rule in PAPER_RULES
            if set(rule.classes["section"]) & set(takes[section].split())
            and set(rule.classes["depth_layer"]) & set(layers[layers.index(layer) :])
        }
        works = Works(
            (use,), area_m2=area_m2, section=(section,), depth_layer=(layer,), location=holding([case])
        )
        for category, decision in decide(works).items():
            assert set(decision.probabilities) == {mode for mode in fitting if category_of(mode) == category}
            assert abs(sum(decision.probabilities.values()) + decision.p_none - 1) < 1e-9
            outcomes.append(bool(decision.probabilities))
    assert (len(outcomes), outcomes.count(False)) == (32_928, 19_656)


@pytest.mark.parametrize(
    ("sizes", "mode", "expected"),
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
def test_what_fits(sizes, mode, expected):
    decision = decide(Works(**{"depth_m": 5, **sizes}))[category_of(mode)]
    assert decision.ruled_out.get(mode, Fit.TIGHT if mode in decision.tight else Fit.FITS) == expected


def test_an_unknown_section_and_depth_leave_a_chance_that_nothing_fits():
    # Parking takes four of the seven sections and one of the four layers.
    assert decide(Works())["UP4"].p_none == pytest.approx(1 - 4 / 7 / 4)


def test_nearer_facilities_count_for_more():
    def chance(homes, shops):
        location = dict.fromkeys(FACTORS["location"], 0) | {"R_Res": homes, "R_Bus": shops}
        return decide(Works(section=("T5",), depth_m=5, location=location))["UP4"].probabilities["UP41"]

    assert chance(0.9, 0.1) > chance(0.5, 0.5) > chance(0.1, 0.9)  # Only UP41 lists homes.


def test_the_full_tree_gives_the_share_of_samples_in_a_leaf():
    tree = grow_trees(construct_samples(PAPER_RULES), 0, 0)["UM"]
    location = dict.fromkeys(FACTORS["location"], 0) | {"R_Res": 1}
    both = Works(("R",), area_m2=900, section=("T1",), depth_m=5, location=location)
    assert tree.decide(both) == {"UM1": 0.5, "UM2": 0.5}


def test_a_tie_on_the_real_cases_scores_as_chance():
    def even(works, category):
        return {rule.mode: 1 for rule in PAPER_RULES if category_of(rule.mode) == category}

    counts = check_cases(even)
    assert (counts["first"], counts["first_two"]) == pytest.approx((8.1, 16.2), abs=0.05)


def test_the_stored_leaves_average_as_scikit_learns_tree_does():
    samples = construct_samples(PAPER_RULES)
    works = Works(("A", "G"), width_m=8, location={"R_Road": 0.2, "R_Edu": 0.9, "R_Cul": 0})
    expected = average_votes(tree_maker(0.002, 0)().fit(*samples["UP2"]), works)
    assert grow_trees(samples, 0.002, 0)["UP2"].decide(works) == pytest.approx(expected)


def test_samples_are_weighed_as_single_works_are():
    works = Works(
        ("S",), area_m2=3000, section=("T3",), depth_layer=("sub-shallow",), location=holding(["R_Bus"])
    )
    single = decide(works)["UT"].probabilities
    [many] = Weigher(PAPER_BOOK).weigh_samples("UT", np.array([[5, 2, 2, 1, 2]]))
    assert many.tolist() == pytest.approx([single["UT1"], 0, single["UT3"], 0])


def test_a_low_passage_must_grow_to_a_car_parks_size():
    works = Works(height_m=2, width_m=4, area_m2=150, depth_m=5)
    found = smallest_enlargement(works, "UP4", decide(works)["UP4"])
    assert (found.height_m, found.width_m, found.area_m2, found.modes) == (2.2, 6.75, 150, ["UP42"])
    deep = replace(works, depth_m=20)
    assert smallest_enlargement(deep, "UP4", decide(deep)["UP4"]) is None


@given(
    st.floats(0.5, 7),
    st.floats(0.5, 35),
    st.sampled_from([90, 900]),
    st.sampled_from(["UT", "UL", "UP1", "UP2", "UP3"]),
)
def test_an_enlargement_opens_just_its_modes_and_a_hair_less_does_not(height_m, width_m, area_m2, category):
    def opened(**sizes):
        return set(before.ruled_out) - set(decide(replace(works, **sizes))[category].ruled_out)

    works = Works(height_m=height_m, width_m=width_m, area_m2=area_m2, depth_m=5)
    before = decide(works)[category]
    found = smallest_enlargement(works, category, before)
    assert bool(found) == bool(before.ruled_out)
    if found:
        sizes = {key: getattr(found, key) for key in ("height_m", "width_m", "area_m2")}
        assert opened(**sizes) == set(found.modes)
        for key, size in sizes.items():
            assert size == getattr(works, key) or not opened(**sizes | {key: size - 1e-6})


def test_each_factor_speaks_for_or_against_a_rule():
    works = Works(("R", "W"), section=("T1",), depth_m=5, location=holding(["R_Road", "R_Res"]))
    [parking] = [rule for rule in PAPER_RULES if rule.mode == "UP41"]
    assert [verdict(parking, works, factor) for factor in FACTORS] == [
        "partly",
        "against",
        "unknown",
        "for",
        "for",
    ]


def test_a_real_case_is_most_like_itself():
    works = Works(("G",), section=("T3",), depth_m=5, location=holding(["R_Road"]))
    case, shared = similar_cases(works, "UT")[0]
    assert (case["id"], shared) == ("1", ["land_use", "section", "depth_layer", "location"])
