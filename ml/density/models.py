"""The fast models of a block's density: the paper's baselines, and ours."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import StandardScaler

from ml.density import regressors as r
from ml.density.regressors import Arrays


@dataclass(frozen=True)
class Recipe:
    regress: r.Fit
    apply: r.Apply
    textured: bool = False
    """Takes texture and neighbourhood too, and learns from the shifted windows as well as the blocks."""

    def fit(self, features: np.ndarray, density: np.ndarray, seed: int) -> Arrays:
        scaler = StandardScaler().fit(np.where(np.isnan(features).all(axis=0), 0, features))
        scaling = {"mean": scaler.mean_, "scale": scaler.scale_}
        level, spread = np.array(density.mean()), np.array(density.std() or 1)
        fitted = self.regress(_standardise(scaling, features), (density - level) / spread, seed)
        return scaling | fitted | {"level": level, "spread": spread}

    def predict(self, arrays: Arrays, features: np.ndarray) -> np.ndarray:
        return np.maximum(
            0, arrays["level"] + arrays["spread"] * self.apply(arrays, _standardise(arrays, features))
        )


def _standardise(arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """The leading features that the model was fitted on. An unknown population is taken as the mean."""
    return np.nan_to_num((features[:, : len(arrays["mean"])] - arrays["mean"]) / arrays["scale"])


RECIPES = {
    "constant": Recipe(r.fit_constant, r.apply_linear),
    "linear": Recipe(r.fit_linear, r.apply_linear),
    "svr": Recipe(r.svr_fitter(1, 1), r.apply_svr),
    "random_forest": Recipe(r.fit_forest, r.apply_forest),
    "texture_linear": Recipe(r.fit_linear, r.apply_linear, textured=True),
    "texture_svr": Recipe(r.svr_fitter(4, 2), r.apply_svr, textured=True),
    "texture_xgboost": Recipe(r.fit_boosting, r.apply_boosting, textured=True),
}
MODELS = {name: [name] for name in RECIPES} | {
    "blend": [name for name, own in RECIPES.items() if own.textured]
}
"""Each is the mean of these recipes."""
NETWORKS = ("biconvlstm", "convlstm")
