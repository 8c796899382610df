"""Seeded data sets that several test modules share, and the stages and reference results that belong to them."""

from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from catspark import CodeCountEncoder, QuantileEncoder, SequenceEncoder, TargetEncoder, WeightOfEvidenceEncoder

LETTERS = {"c": list("aaabbcd")}
PRICES = pd.DataFrame({"x": np.random.default_rng(0).lognormal(size=1000)})


def create_weighted_rows(seed, row_count=200):
    """Return a skewed category `c` and a continuous label, both with nulls, plus weights `w` and folds."""
    random = np.random.default_rng(seed)
    is_null, levels = random.random(row_count) < 0.1, (40 ** random.random(row_count)).astype(int).astype(str)
    return pd.DataFrame(
        {
            "id": np.arange(row_count),
            "c": np.where(is_null, None, levels),
            "label": np.where(random.random(row_count) < 0.1, np.nan, random.normal(5, 2, row_count)),
            "w": random.integers(0, 4, row_count) / 2,
            "fold": random.integers(0, 3, row_count),
        }
    )


def create_shops(level_count):
    """Return levels that first occur in alphabetical order, as category_encoders numbers by first occurrence."""
    names = [f"s{number:02}" for number in range(level_count)]
    return pd.DataFrame({"shop": [*names, *np.random.default_rng(level_count).choice(names, 50)]})


ORDER_COLUMNS = ["shop", "zip"]


def create_orders(seed, row_count, level_count):
    """Return the categories `ORDER_COLUMNS`, a label of each type, and a `path`."""
    random = np.random.default_rng(seed)
    data = pd.DataFrame({name: [f"v{n}" for n in random.integers(0, level_count, row_count)] for name in ORDER_COLUMNS})
    return data.assign(
        id=np.arange(row_count) + seed * 10_000,
        binary=random.choice(["no", "yes"], row_count),
        continuous=random.normal(100, 5, row_count),
        multiclass=random.choice(["a", "b", "c"], row_count),
        path=["/".join(random.choice(list("pqrst"), random.integers(1, 6))) for _ in range(row_count)],
    )


TRAIN_ORDERS, TEST_ORDERS = create_orders(0, 600, 25), create_orders(1, 100, 30)


def create_sales(seed, row_count=900, city_count=24):
    """Return rows whose continuous `y` and binary `label` depend on `city` and its parent `state`."""
    random = np.random.default_rng(seed)
    cities = random.integers(0, city_count, row_count)
    effects = np.sin(cities // 4 * 2) + np.cos(cities * 5) / 2
    return pd.DataFrame(
        {
            "id": seed * row_count + np.arange(row_count),
            "city": [f"c{city}" for city in cities],
            "state": [f"s{city // 4}" for city in cities],
            "tags": ["|".join(random.choice(list("abcdef"), random.integers(1, 4))) for _ in cities],
            "day": random.integers(0, 60, row_count),
            "fold": random.integers(0, 10, row_count),
            "y": (10 + effects + random.normal(size=row_count)).round(2),
            "label": (random.random(row_count) < 1 / (1 + np.exp(1 - effects))) * 1,
        }
    )


TRAIN_SALES, TEST_SALES = create_sales(0), create_sales(1, 200, city_count=30).assign(id=-1)


def create_supervised_stages():
    """Return one stage for each variant of supervised encoding, on the columns of `create_sales`."""
    return [
        WeightOfEvidenceEncoder(inputCol="city", shrinkage="mixed", outputCol="mixed"),
        QuantileEncoder(inputCol="city", quantiles=[0.5], outputCol="quantile"),
        TargetEncoder(inputCol="city", shrinkage="james-stein", scale="standard", outputCol="stein"),
        TargetEncoder(inputCol="city", timeCol="day", outputCol="timed"),
        TargetEncoder(inputCol="city", parentCols=["state"], outputCol="nested"),
        TargetEncoder(inputCol="tags", separator="|", outputCol="set"),
        TargetEncoder(inputCol="tags", separator="|", path=True, minCount=2, outputCol="path"),
    ]


def create_daily_visits(day, row_count=400):
    """Return one day's rows. The distribution of `shop` shifts every day and gains new levels."""
    random = np.random.default_rng(day)
    shops = (40 ** random.random(row_count)).astype(int) + 7 * day
    return pd.DataFrame(
        {
            "id": day * row_count + np.arange(row_count),
            "day": day,
            "shop": [f"shop {shop}/s{shop % 5}" for shop in shops],
            "x": random.normal(day, size=row_count),
            "z": random.normal(size=row_count),
            "label": random.integers(0, 2, row_count),
        }
    )


def create_purchases(row_count=3000):
    """Return rows whose binary label depends on `store`, `device` and `price`."""
    random = np.random.default_rng(0)
    data = pd.DataFrame({"id": np.arange(row_count), "price": random.gamma(2, 10, row_count).round(1)})
    data["store"] = random.integers(0, 300, row_count)
    data["device"] = random.choice(["web", "app", "<tv>", None], row_count)
    scores = data["store"] % 3 + 2 * (data["device"] == "web") + data["price"] / 20 + random.normal(size=row_count)
    return data.assign(store="s" + data["store"].astype(str), label=(scores > 2.5) * 1)


SMALL_PURCHASES = pd.DataFrame(
    {"id": range(60), "shop": ["a", "7", None, "é"] * 15, "price": 1.5, "label": [0, 1, 1] * 20}
)


def create_shop_revenue(row_count=6000):
    """Return rows whose continuous label is `shop % 4 + day / 3` plus noise of variance 0.25."""
    random = np.random.default_rng(0)
    shops, days = random.integers(0, 60, row_count), random.integers(0, 7, row_count)
    labels = shops % 4 + days / 3 + random.normal(0, 0.5, row_count)
    return pd.DataFrame({"id": range(row_count), "shop": shops, "day": days, "label": labels})


def create_pets(seed, row_count=1500):
    """Return rows in which `sound`, `food` and `weight` depend on `kind`, and `color` is independent."""
    random = np.random.default_rng(seed)
    kinds = random.integers(0, 6, row_count)
    return pd.DataFrame(
        {
            "kind": [f"k{kind}" for kind in kinds],
            "sound": [f"s{kind // 2}" for kind in kinds],
            "food": [f"f{kind % 3}" for kind in kinds],
            "weight": random.normal(10 * kinds),
            "color": random.choice(list("rgbw"), row_count),
        }
    )


TRAIN_PETS, TEST_PETS = create_pets(0), create_pets(1, 400)

# Text

EDGE_CASE_TEXTS = ["Paris", "  two   SPACES ", "a", "aaaaaaa", "aaaa aaa", "Ünïcödé ΟΔΟΣ", "東京都 渋谷", "🙂 ok 🙂"]
THEMES = [["rain", "wind", "snow", "cloud"], ["goal", "match", "team", "coach"], ["pear", "plum", "fig", "apple"]]


def create_random_texts(seed, count, alphabet="abcde "):
    random = np.random.default_rng(seed)
    return ["x" + "".join(random.choice(list(alphabet), random.integers(1, 20))) for _ in range(count)]


def to_text_frame(texts):
    return pd.DataFrame({"text": pd.Series(texts, dtype=object)})


def create_documents(count, seed=0):
    """Return each document's index in `THEMES`, and its words: 7 of that theme, 1 of any theme, and a stop word."""
    random = np.random.default_rng(seed)
    themes = random.integers(0, 3, count)
    return themes, [[*random.choice(THEMES[theme], 7), random.choice(np.ravel(THEMES)), "the"] for theme in themes]


# Embedding tables

EMBEDDING_KEYS = ["tea", "7", "new york", "é", "NA", '"q', "#"]
EMBEDDING_VECTORS = np.random.default_rng(0).normal(size=(len(EMBEDDING_KEYS), 3)).astype(np.float32)
EMBEDDING_TABLE = pa.table({"key": EMBEDDING_KEYS, "vector": list(EMBEDDING_VECTORS)})
EMBEDDING_TEXT = "".join(f"{key} {' '.join(map(str, row))}\n" for key, row in zip(EMBEDDING_KEYS, EMBEDDING_VECTORS))


def create_weighted_cells():
    """Return maps from keys to weights. They include unknown keys, empty maps and a null."""
    random, keys = np.random.default_rng(2), [*EMBEDDING_KEYS, "other"]
    return [*({str(key): random.normal() for key in random.choice(keys, n % 5)} for n in range(60)), None]


# Events


def create_patient_events():
    """Return prediction rows and their events. Some patients have no event."""
    random, start = np.random.default_rng(0), pd.Timestamp("2023-01-01")
    events = {"patient": random.integers(0, 30, 900), "code": (60 ** random.random(900)).astype(int)}
    events["time"] = start + pd.to_timedelta(random.integers(0, 1400, 900) * 12, "h")
    rows = {"id": range(80), "patient": random.integers(0, 33, 80)}
    rows["date"] = start + pd.to_timedelta(random.integers(0, 700, 80), "D")
    return pd.DataFrame(rows), pd.DataFrame(events)


def create_code_counter(**params):
    return CodeCountEncoder(**{"inputCol": "code", "entityCol": "patient", "dateCol": "date"} | params)


def count_codes_naively(rows, events, feature_names, slices=(30, 90, 180, 365)):
    """Return the features of `CodeCountEncoder`, computed row by row. The last 7 are the summaries."""
    events_by_patient, features = dict(list(events.groupby("patient"))), []
    for row in rows.itertuples():
        patient_events, counts = events_by_patient.get(row.patient, events[:0]), Counter()
        ages = (row.date - patient_events["time"]) / pd.Timedelta(days=1)
        for min_age, max_age in pairwise([0, *slices]):
            for code in patient_events["code"][(ages > min_age) & (ages <= max_age)]:
                name = f"code={code} {min_age}-{max_age}"
                counts[name if name in feature_names else f"code=<rare> {min_age}-{max_age}"] += 1
        window = patient_events[(ages > 0) & (ages <= slices[-1])]
        daily = window["time"].dt.date.value_counts().to_numpy() if len(window) else np.zeros(1)
        daily_summaries = daily.max(), daily.min(), np.ptp(daily), daily.mean(), daily.var()
        code_counts = [counts[name] for name in feature_names[:-7]]
        features.append([*code_counts, len(window), window["code"].nunique(), *daily_summaries])
    return np.array(features)


@cache
def create_sequences(seed, row_count):
    """Return sequences with one A and one B. `first` is whether A precedes B, and `high` whether B's value is > 100."""
    random, rows = np.random.default_rng(seed), []
    for row_id in range(row_count):
        codes = random.permutation(["A", "B", *random.choice(list("cde"), random.integers(0, 5))]).tolist()
        values = random.normal(100, 20, len(codes))
        labels = {"first": codes.index("A") < codes.index("B"), "high": values[codes.index("B")] > 100}
        rows.append({"id": row_id, "code": codes, "time": list(range(len(codes))), "value": values.tolist(), **labels})
    return pd.DataFrame(rows).assign(date=9, ward=random.choice(["x", "y"], row_count))


def create_sequence_encoder(**params):
    defaults = {"inputCol": "code", "dateCol": "date", "hiddenUnits": 24, "maxLength": 8, "verbose": False}
    return SequenceEncoder(**defaults | params)


# Automatic selection


@cache
def create_mixed_table(row_count=3000):
    """Return a table with columns of every type, and the type that automatic selection must detect for each."""
    random = np.random.default_rng(0)
    prefixes = "mar", "sil", "tor", "ven", "kel", "dra"
    words = [a + b + c for a in prefixes for b in ("an", "ol", "iu", "es") for c in ("tha", "vik", "mon")]

    def create_texts(length_range, vocabulary=words, separator=" "):
        return [separator.join(random.choice(vocabulary, random.integers(*length_range))) for _ in range(row_count)]

    def misspell_word(word):
        index = random.integers(len(word) * 4)
        return word[:index] + word[index + 1 :]

    def draw_mask(probability):
        return random.random(row_count) < probability

    stores = random.integers(1, 80, row_count)
    days = pd.to_datetime(random.integers(15_000, 19_000, row_count), unit="D")
    leaves, ages = random.integers(0, 60, row_count), random.normal(40, 12, row_count).round()
    columns = {
        "id": ("id", np.arange(row_count)),
        "token": ("id", [f"{n:x}" for n in random.integers(2**60, size=row_count)]),
        "price": ("number", np.where(draw_mask(0.1), np.nan, random.gamma(2, 9, row_count))),
        "age": ("number", ages),
        "cents": ("number", random.integers(10**9, size=row_count)),
        "weight": ("number", np.where(draw_mask(0.1), "unknown", random.normal(70, 9, row_count).round(1))),
        "store": ("code", stores),
        "article": ("code", random.permutation(9000)[(400 ** random.random(row_count)).astype(int)] * 1.0),
        "agentId": ("code", random.integers(0, 200, row_count)),
        "zip": ("large", [f"{n:05}" for n in random.integers(1000, 1300, row_count)]),
        "device": ("small", random.choice(["phone", "desk", None], row_count)),
        "member": ("small", draw_mask(0.5)),
        "seen": ("date", days + pd.to_timedelta(random.integers(0, 24, row_count), "h")),
        "born": ("date", days.strftime("%d/%m/%Y")),
        "stamp": ("date", days.strftime("%Y%m%d").astype(int)),
        "title": ("dirty", create_texts((2, 4), words[:9])),
        "town": ("dirty", list(map(misspell_word, random.choice(words[::3], row_count)))),
        "review": ("text", create_texts((6, 15))),
        "tags": ("set", create_texts((1, 4), words[:12], "; ")),
        "shelf": ("path", [f"a{leaf // 20}/b{leaf // 4}/c{leaf}" for leaf in leaves]),
        "basket": ("set", [cell.split() for cell in create_texts((1, 4))]),
        "plant": ("skip", ["here"] * row_count),
    }
    log_odds = np.random.default_rng(1).normal(size=80)[stores] * 1.5 + (ages - 40) / 12
    data = pd.DataFrame({name: values for name, (_, values) in columns.items()})
    data["label"] = draw_mask(1 / (1 + np.exp(-log_odds))) * 1
    return data, {name: column_type for name, (column_type, _) in columns.items()}


def get_column_types(model):
    return dict(model.explain()[["column", "holds"]].to_numpy())


def create_day(day, row_count=4000):
    random = np.random.default_rng(day)
    return pd.DataFrame(
        {
            "id": day * row_count + np.arange(row_count),
            "shop": random.choice(list("abcdefgh"), row_count),
            "session": [f"{day}-{n}" for n in range(row_count)],
            "city": random.choice(list("uvwxyz"), row_count),
            "price": random.uniform(40, 41, row_count),
            "label": (np.arange(row_count) % 5 == 0) * 1,
        }
    )
