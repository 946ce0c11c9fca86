"""Compares the models on spatial folds, and settles which one forecasts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ml.density.fusion import City
from ml.density.models import MODELS, NETWORKS, make_model, measure_density_errors
from ml.messages import InputError, Progress, message, part_of
from ml.validation import FOLDS, Band, Splitter, group_folds, hold_contest, measure_coverage

FEWEST_BLOCKS = 20
GROUP_SIDE = 3


@dataclass(frozen=True)
class Sample:
    """The blocks whose measured density can be set against their land cover."""

    blocks: np.ndarray
    years: list[int]
    """The land-cover years that explain the roads."""
    split: Splitter

    @classmethod
    def of(cls, city: City, roads_year: int, seed: int) -> "Sample":
        blocks = np.flatnonzero((city.covered >= 0.5 - 1e-6) & (city.landcover_share >= 0.9))
        row, column = (address[blocks] // GROUP_SIDE for address in city.grid.addresses())
        groups = row * city.grid.columns + column
        if len(blocks) < FEWEST_BLOCKS or len(set(groups)) < FOLDS:
            raise InputError(
                "density.too_few_blocks", blocks=len(blocks), groups=len(set(groups)), fewest=FEWEST_BLOCKS
            )
        years = [year for year in city.landcover.maps if year <= roads_year] or [min(city.landcover.maps)]
        return cls(blocks, years, group_folds(groups, seed=seed))

    @property
    def rows(self) -> np.ndarray:
        return np.arange(len(self.blocks))


@dataclass(frozen=True)
class Choice:
    name: str
    validated: np.ndarray
    """For each block of the sample, the prediction made while it was held out."""
    coverage: float
    metrics: dict[str, dict[str, Any]]
    predict: Callable[[int, np.ndarray], np.ndarray]
    """The density of some blocks, given the city as it is in a year."""


def compare_models(
    city: City,
    sample: Sample,
    density: np.ndarray,
    *,
    model: str,
    most_epochs: int,
    seed: int,
    progress: Progress,
) -> Choice:
    features, actual = city.features(sample.years[-1])[sample.blocks], density[sample.blocks]

    def predictor(name: str) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
        return lambda train, test: (
            make_model(name, seed).fit(features[train], actual[train]).predict(features[test])
        )

    fast_share = 0.05 if model in NETWORKS else 1
    contest = hold_contest(
        {name: predictor(name) for name in MODELS},
        actual,
        sample.split(sample.rows),
        sample.split,
        entrants=[model] if model in MODELS else list(MODELS),
        progress=part_of(progress, 0, fast_share),
    )
    final = make_model(contest.winner, seed).fit(features, actual)
    fast = Choice(
        contest.winner,
        contest.predicted,
        measure_coverage(actual, contest.low, contest.high),
        {name: measure_density_errors(actual, predicted) for name, predicted in contest.held_out.items()},
        lambda year, blocks: np.maximum(0, final.predict(city.features(year)[blocks])),
    )
    if model not in NETWORKS:
        return fast
    network = _train_on_folds(
        city, sample, actual, model, most_epochs, seed, part_of(progress, fast_share, 1)
    )
    used = network if network.metrics[model]["finished"] else fast
    return replace(used, metrics=fast.metrics | network.metrics)


def _train_on_folds(
    city: City,
    sample: Sample,
    actual: np.ndarray,
    model: str,
    most_epochs: int,
    seed: int,
    progress: Progress,
) -> Choice:
    """One network a fold, stopped on blocks from its own training side. Their mean is the forecaster."""
    from ml.density.network import train_network

    images = city.images(sample.years, sample.blocks)
    validated, low, high = np.zeros((3, len(actual)))
    networks = []
    for fold, (train, test) in enumerate(sample.split(sample.rows)):
        fit, stop = sample.split(train)[0]

        def on_epoch(epoch: int, fold: int = fold) -> None:
            # Nobody knows when it will stop, so the bar only ever approaches the end of the fold.
            stage = message("runs.training", fold=fold + 1, folds=FOLDS, epoch=epoch)
            progress((fold + epoch / (epoch + 20)) / FOLDS, stage)

        network = train_network(
            images,
            actual,
            fit,
            stop,
            bidirectional=model == "biconvlstm",
            most_epochs=most_epochs,
            seed=seed + fold,
            on_epoch=on_epoch,
        )
        validated[test] = np.maximum(0, network.predict(images[test]))
        networks.append(network)
    for others, test in sample.split(sample.rows):
        low[test], high[test] = Band.from_errors(actual[others], validated[others]).around(validated[test])

    def predict(year: int, blocks: np.ndarray) -> np.ndarray:
        shifted = city.images([known + year - sample.years[-1] for known in sample.years], blocks)
        return np.maximum(0, np.mean([network.predict(shifted) for network in networks], axis=0))

    metrics = {
        **measure_density_errors(actual, validated),
        "finished": all(network.finished for network in networks),
        "epochs": [len(network.losses) for network in networks],
        "losses": [network.losses for network in networks],
    }
    return Choice(model, validated, measure_coverage(actual, low, high), {model: metrics}, predict)
