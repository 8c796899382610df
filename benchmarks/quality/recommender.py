"""Compare the two-tower model of docs/recommenders.md with a popularity ranking, by recall at 20 on MovieLens."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch
from pyspark.sql import SparkSession
from torch import nn

from catspark import CountEncoder, OrdinalEncoder, TableEncoder, TableEncoderModel
from catspark.jobs.session import open_session
from catspark.models.networks import FeatureDataset, FeatureModule

TEST_RATINGS_PER_USER, CUTOFF = 10, 20


def write_examples(spark: SparkSession, path: Path, directory: str) -> tuple[TableEncoderModel, pd.DataFrame]:
    """Write the training rows and each user's query. Return the model, and the item code of every rating."""
    ratings = spark.read.csv(str(path), header=True, inferSchema=True)
    # Many ratings share a timestamp. A hash breaks those ties, so that the order carries no information.
    by_time = "partition by userId order by timestamp, hash(userId, movieId)"
    examples = ratings.selectExpr(
        "userId as user",
        "movieId as item",
        f"collect_list(movieId) over ({by_time} rows between 50 preceding and 1 preceding) as history",
        f"count(*) over ({by_time} rows between 1 following and unbounded following) as later_count",
    ).cache()
    train = examples.where(f"later_count >= {TEST_RATINGS_PER_USER}")
    codes = OrdinalEncoder(inputCols=["item", "history"], sharedVocabulary=True, maxLength=10, padding="left")
    model = TableEncoder(encoders=[codes, CountEncoder(inputCol="item", scale="log")]).fit(train)
    model.transform(train).write.parquet(f"{directory}/train")
    model.transform(examples.where(f"later_count = {TEST_RATINGS_PER_USER - 1}")).write.parquet(f"{directory}/queries")
    return model, model.transform(examples).select("user", "item_ordinal", "later_count").toPandas()


def score_items(model: TableEncoderModel, directory: str, seed: int) -> tuple[np.ndarray, torch.Tensor]:
    """Train the two towers, and return the users with their score for every item code."""
    torch.manual_seed(seed)
    inputs, user_tower = FeatureModule(model, dim=32), nn.Linear(32, 32)
    item_tower = inputs.get_embedding("item_ordinal")
    nn.init.normal_(item_tower.weight, std=0.1)
    optimizer = torch.optim.Adam([*inputs.parameters(), *user_tower.parameters()], 0.01)
    batches = FeatureDataset(f"{directory}/train", inputs.columns, batch_size=256, shuffle=True, seed=seed)
    for epoch in range(5):
        batches.set_epoch(epoch)
        for batch in batches:
            features = inputs.embed(batch)
            scores = user_tower(features["history_ordinal"]) @ features["item_ordinal"].T - features["item_count"].T
            optimizer.zero_grad()
            nn.functional.cross_entropy(scores, torch.arange(len(scores))).backward()
            optimizer.step()
    (batch,) = FeatureDataset(f"{directory}/queries", [*inputs.columns, "user"], batch_size=10**6)
    return batch["user"].numpy(), (user_tower(inputs.embed(batch)["history_ordinal"]) @ item_tower.weight.T).detach()


def compute_recalls(users: np.ndarray, scores: torch.Tensor, ratings: pd.DataFrame) -> np.ndarray:
    """Return each user's recall. Rated items are excluded, and an item without a training rating is a miss."""
    rows, codes = pd.Index(users).get_indexer(ratings["user"]), ratings["item_ordinal"].to_numpy()
    is_test, ranked = ratings["later_count"].to_numpy() < TEST_RATINGS_PER_USER, scores.numpy().copy()
    ranked[:, 0] = ranked[rows[~is_test], codes[~is_test]] = -np.inf
    recommended = np.argsort(-ranked, axis=1, kind="stable")[:, :CUTOFF]
    is_hit = (recommended[rows[is_test]] == codes[is_test, None]).any(axis=1)
    return np.bincount(rows[is_test], is_hit) / TEST_RATINGS_PER_USER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="number of training runs")
    options = parser.parse_args()
    if "CATSPARK_DATA" not in os.environ:
        parser.error("set CATSPARK_DATA to the directory of movielens_ratings.csv.gz")
    path = Path(os.environ["CATSPARK_DATA"], "movielens_ratings.csv.gz")

    with TemporaryDirectory() as directory:
        with open_session({"sql.shuffle.partitions": "2"}, False) as spark:
            model, ratings = write_examples(spark, path, directory)
        for seed in range(options.seeds):
            users, scores = score_items(model, directory, seed)
            training_codes = ratings["item_ordinal"][ratings["later_count"] >= TEST_RATINGS_PER_USER]
            popularity = torch.tensor(np.bincount(training_codes, minlength=scores.shape[1]), dtype=torch.float32)
            recalls, baseline = (compute_recalls(users, s, ratings) for s in (scores, popularity.expand_as(scores)))
            error = (recalls - baseline).std(ddof=1) / len(users) ** 0.5
            results = f"two towers {recalls.mean():.4f}, popularity {baseline.mean():.4f}"
            print(f"seed {seed}: {results}, standard error of the difference {error:.4f}", flush=True)


if __name__ == "__main__":
    main()
