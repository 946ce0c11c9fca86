"""The fast models of a block's density from its class shares and population."""

from collections.abc import Callable

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor, VotingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from ml.validation import measure_errors

BANDS = {"<3": 0, "3-6": 3, "6-9": 6, "9-12": 9, ">12": 12}
MAPE_FLOOR = 1.0


def _svr(seed: int) -> BaseEstimator:
    return TransformedTargetRegressor(SVR(), transformer=StandardScaler())


def _forest(seed: int) -> BaseEstimator:
    return RandomForestRegressor(100, min_samples_leaf=3, random_state=seed)


MODELS: dict[str, Callable[[int], BaseEstimator]] = {
    "constant": lambda seed: DummyRegressor(),
    "linear": lambda seed: Ridge(),
    "svr": _svr,
    "random_forest": _forest,
    "blend": lambda seed: VotingRegressor(
        [("svr", _svr(seed)), ("forest", _forest(seed)), ("linear", Ridge())]
    ),
}
NETWORKS = ("biconvlstm", "convlstm")


def make_model(name: str, seed: int) -> Pipeline:
    return make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), MODELS[name](seed))


def measure_density_errors(actual: np.ndarray, predicted: np.ndarray) -> dict[str, object]:
    """The usual measures, MAPE without near-empty blocks, and both by the paper's density bands."""
    error = np.abs(actual - predicted)
    band = np.digitize(actual, list(BANDS.values())) - 1

    def mape(rows: np.ndarray) -> float | None:
        rows = rows & (actual >= MAPE_FLOOR)
        return float(100 * np.mean(error[rows] / actual[rows])) if rows.any() else None

    return {
        **measure_errors(actual, predicted),
        "mape": mape(np.ones(len(actual), bool)),
        "mape_left_out": int(np.sum(actual < MAPE_FLOOR)),
        "bands": [
            {
                "band": name,
                "n": int(np.sum(band == at)),
                "mae": error[band == at].mean(),
                "mape": mape(band == at),
            }
            for at, name in enumerate(BANDS)
            if (band == at).any()
        ],
    }
