"""Does the rating screen's order teach better than chance? `python -m scripts.bench_ordering DATA CACHE`.

On streetpsych, each seed holds out one fold, and rates 100 of the other photos either way. Five seeds leave
a standard error as large as the difference, so it goes on to forty.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from ml.messages import silent
from ml.streets.backbones import DINOV2
from ml.streets.encoder import Encoder
from ml.streets.features import FeatureCache
from ml.streets.folds import run_folds
from ml.streets.ordering import order_photos
from ml.streets.scoring import Scorer
from ml.validation import measure_errors
from scripts.bench import write_ratings

RATED, ROUNDS = 100, 8


def main() -> None:
    data, cache = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        ratings = pd.read_csv(write_ratings(data, Path(scratch, "ratings.csv")), index_col="file")
    paths = {file: data / "streets/streetpsych/images" / file for file in ratings.index}
    features = FeatureCache(cache, DINOV2, lambda: Encoder(DINOV2.name, cache)).see(paths, silent).features
    results = []
    for seed, (train, test) in enumerate(ROUNDS * run_folds(np.arange(len(ratings)))):
        shuffled = np.random.default_rng(seed).permutation(train)
        for way, order in (("random", shuffled), ("screen", shuffled[order_photos(features[shuffled])[0]])):
            for indicator, values in ratings.items():
                scorer = Scorer.fit(features[order[:RATED]], values.to_numpy()[order[:RATED]])
                errors = measure_errors(values.to_numpy()[test], scorer.predict(features[test]))
                results.append({"seed": seed, "indicator": indicator, "order": way, **errors})
    table = pd.DataFrame(results).pivot(index=["seed", "indicator"], columns="order", values="spearman")
    table["gain"] = table["screen"] - table["random"]
    for seeds in (table.loc[:4], table):
        print(seeds.groupby("indicator").agg(["mean", "sem"]).round(3))


if __name__ == "__main__":
    main()
