"""The paper's models beside the simple baselines. Selection and tuning happen inside every fold."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from ml.messages import Progress, message, part_of
from ml.tunnels.boosting import tune_and_predict
from ml.tunnels.ledger import main_grades, recent_pace
from ml.tunnels.selection import Design, Selection, select_factors
from ml.validation import (
    FOLDS,
    Contest,
    Predictor,
    Split,
    Splitter,
    group_folds,
    hold_contest,
    measure_errors,
)

PAPER_MODELS = ("xgboost", "svm", "bp_network", "linear")


def forward_folds(dates: np.ndarray, count: int = FOLDS) -> Splitter:
    """Each fold tests days later than all of its training days. One date is never on both sides."""

    def split(rows: np.ndarray) -> list[Split]:
        distinct, day = np.unique(dates[rows], return_inverse=True)
        folds = TimeSeriesSplit(min(count, len(distinct) - 1)).split(distinct)
        return [(rows[day <= train[-1]], rows[np.isin(day, test)]) for train, test in folds]

    return split


class Models:
    """Each method is a `Predictor`. `split` cuts the training rows for selection and tuning."""

    def __init__(self, days: pd.DataFrame, design: Design, split: Splitter, seed: int) -> None:
        self.design, self.split, self.seed = design, split, seed
        self.advance = days["advance"].to_numpy()
        self.groups = (main_grades(days["rock_grade"]) + "/" + days["position"]).to_numpy()
        self.recent = recent_pace(days).to_numpy() if days["date"].notna().all() else None
        self._selections: dict[bytes, Selection] = {}
        self._predictions: dict[tuple[str, bytes, bytes], np.ndarray] = {}

    def selection(self, rows: np.ndarray) -> Selection:
        if (key := rows.tobytes()) not in self._selections:
            self._selections[key] = select_factors(
                self.design, self.advance, rows, self.split(rows), self.seed
            )
        return self._selections[key]

    def names(self) -> list[str]:
        paper = PAPER_MODELS if len(self.design.owners) else ()
        recent = ("recent_pace", "linear_recent", "xgboost_recent") if self.recent is not None else ()
        return ["constant", "grade_mean", *paper, *recent, *(["blend"] if paper or recent else [])]

    def predictor(self, name: str) -> Predictor:
        def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
            if (key := (name, train.tobytes(), test.tobytes())) not in self._predictions:
                self._predictions[key] = self._predict(name, train, test)
            return self._predictions[key]

        return predict

    def _predict(self, name: str, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        mean = self.advance[train].mean()
        if name == "constant":
            return np.full(len(test), mean)
        if name == "grade_mean":
            means = pd.Series(self.advance[train]).groupby(self.groups[train]).mean()
            return means.reindex(self.groups[test]).fillna(mean).to_numpy()
        if name == "blend":
            parts = (
                ("xgboost", "svm", "linear")
                if self.recent is None
                else ("recent_pace", "linear_recent", "xgboost_recent")
            )
            return np.mean([self.predictor(part)(train, test) for part in parts], axis=0)
        if name == "recent_pace":
            assert self.recent is not None
            return np.where(
                np.isnan(self.recent[test, 0]), self._predict("grade_mean", train, test), self.recent[test, 0]
            )
        matrix = self.design.columns(self.selection(train).selected)
        if name.endswith("_recent"):
            matrix = np.hstack([matrix, np.asarray(self.recent)])
        if name.startswith("xgboost"):
            return tune_and_predict(matrix, self.advance, train, test, self.split(train), self.seed)
        estimator = {
            "svm": SVR(),
            "bp_network": MLPRegressor(
                hidden_layer_sizes=(16,), solver="lbfgs", alpha=3, random_state=self.seed
            ),
        }.get(name, Ridge())
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return _standardised(estimator).fit(matrix[train], self.advance[train]).predict(matrix[test])


def _standardised(estimator: BaseEstimator) -> BaseEstimator:
    scaled = TransformedTargetRegressor(estimator, transformer=StandardScaler())
    return make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), scaled)


@dataclass(frozen=True)
class Comparison:
    contest: Contest
    selection: Selection
    """Made on all rows."""
    paper_split: dict[str, dict[str, Any]]
    """The errors of the paper's models on a random 70/30 split."""


def compare_models(days: pd.DataFrame, factors: list[str], *, seed: int, progress: Progress) -> Comparison:
    """Forward in time where `days` has dates, else on random folds."""
    rows, design = np.arange(len(days)), Design.of(days[factors])
    random, dated = group_folds(rows, seed=seed), days["date"].notna().all()
    models = Models(days, design, forward_folds(days["date"].to_numpy()) if dated else random, seed)
    outer = models.split(rows)

    def inner(train: np.ndarray) -> list[Split]:
        if not dated:
            return group_folds(rows, seed=seed, count=3)(train)
        earlier = [fold for fold in outer if np.isin(fold[1], train).all()]
        return earlier or forward_folds(days["date"].to_numpy(), 2)(train)

    predictors = {name: models.predictor(name) for name in models.names()}
    contest = hold_contest(
        predictors,
        models.advance,
        outer,
        inner,
        entrants=models.names(),
        incumbent="recent_pace" if dated else None,
        progress=part_of(progress, 0, 0.8),
    )
    progress(0.8, message("tunnels.ranking"))
    selection = models.selection(rows)
    paper = Models(days, design, random, seed)
    train, test = train_test_split(rows, test_size=0.3, random_state=seed)
    paper_split = {
        name: measure_errors(paper.advance[test], np.maximum(0, paper.predictor(name)(train, test)))
        for name in PAPER_MODELS
        if name in paper.names()
    }
    return Comparison(contest, selection, paper_split)
