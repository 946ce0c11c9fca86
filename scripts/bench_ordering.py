"""Does the rating screen's order teach better than chance? `python -m scripts.bench_ordering DATA CACHE`.

On streetpsych, each of five seeds holds out one fold, and rates 100 of the other photos either way.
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

RATED = 100


def main() -> None:
    data, cache = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        ratings = pd.read_csv(write_ratings(data, Path(scratch, "ratings.csv")), index_col="file")
    paths = {file: data / "streets/streetpsych/images" / file for file in ratings.index}
    features = FeatureCache(cache, DINOV2, lambda: Encoder(DINOV2.name, cache)).see(paths, silent).features
    results = []
    for seed, (train, test) in enumerate(run_folds(np.arange(len(ratings)))):
        shuffled = np.random.default_rng(seed).permutation(train)
        for way, order in (("random", shuffled), ("screen", shuffled[order_photos(features[shuffled])[0]])):
            for indicator, values in ratings.items():
                scorer = Scorer.fit(features[order[:RATED]], values.to_numpy()[order[:RATED]])
                errors = measure_errors(values.to_numpy()[test], scorer.predict(features[test]))
                results.append({"indicator": indicator, "order": way, **errors})
    print(pd.DataFrame(results).groupby(["indicator", "order"])[["spearman", "mse"]].mean().round(4))


if __name__ == "__main__":
    main()
