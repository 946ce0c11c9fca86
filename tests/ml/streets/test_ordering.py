import geopandas as gpd
import numpy as np
import pytest

from ml.streets.likeness import is_unfamiliar, most_similar
from ml.streets.ordering import learning_curve, most_teaching, order_photos
from ml.streets.scoring import Scorer
from ml.streets.surveys import compare_surveys


def test_the_first_photos_show_each_way_in_which_scenes_differ_once():
    features = np.random.default_rng(0).normal(0, 0.1, (100, 3))
    features[:6] = 10 * np.eye(3).repeat(2, axis=0)
    assert sorted(row // 2 for row in most_teaching(features, 3)) == [0, 1, 2]


@pytest.mark.parametrize("count", [1, 3, 41, 700])
def test_every_photo_is_offered_once_and_every_fourth_is_drawn_blind(count):
    order, is_drawn = order_photos(np.random.default_rng(0).normal(size=(count, 5)))
    assert sorted(order) == list(range(count))
    assert np.flatnonzero(is_drawn).tolist() == list(range(3, min(count, 600), 4))
    assert order[is_drawn].tolist() == list(range(is_drawn.sum()))


def test_the_curve_rises_and_is_measured_on_drawn_photos_alone():
    features = np.random.default_rng(0).normal(size=(200, 30))
    ratings, is_drawn = 0.5 + features.mean(axis=1) / 4, np.arange(200) % 4 == 3
    curve = learning_curve(features, ratings, is_drawn)
    assert curve[10] < 0.9 < curve[150]
    assert learning_curve(features, np.where(is_drawn, 1 - ratings, ratings), is_drawn)[150] < -0.9


def test_similar_photos_leave_out_the_photo_itself():
    assert most_similar(np.array([[0.0], [1], [3], [7], [2.9]]), np.arange(4))[[0, 4]].tolist() == [
        [1, 2, 3],
        [2, 1, 0],
    ]


def test_only_photos_far_from_all_rated_ones_are_unfamiliar():
    random = np.random.default_rng(0)
    rated, alike = random.normal(size=(2, 200, 20))
    scorer = Scorer.fit(rated, random.random(200))
    assert is_unfamiliar(scorer, alike).mean() < 0.05
    assert is_unfamiliar(scorer, alike + 3).all()


def test_surveys_are_compared_only_where_both_have_a_point():
    def survey(metres, scores):
        places = gpd.points_from_xy(np.add(metres, 500_000), [3_400_000] * len(metres))
        return gpd.GeoDataFrame(
            {"score": scores, "street_id": 1, "street": "Main"}, geometry=places, crs=32650
        )

    [street] = compare_surveys(
        survey([0, 100, 500], [0.2, 0.4, 1]), survey([5, 20, 110, 300], [0.3, 1, 0.7, 0])
    ).itertuples()
    assert (street.points, street.before, street.change, street.standard_error) == pytest.approx(
        (2, 0.3, 0.2, 0.1)
    )
