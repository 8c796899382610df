"""Random tables with times, and the brute-force definition of the rows that a row may read."""

import numpy as np
import pandas as pd

_TIME_CONVERTERS = [
    lambda times: times.astype(int),
    lambda times: times.round() / 10 - 1,
    lambda times: times - 20,
    lambda times: pd.to_datetime((times * 86_400e6).astype(int), unit="us"),
    lambda times: pd.to_datetime(times.astype(int), unit="D"),
]


def generate_timed_case(seed):
    """Return training rows, rows to encode that include some of them, and recency params."""
    random, row_count = np.random.default_rng(seed), 160
    type_index = seed % len(_TIME_CONVERTERS)
    rows = pd.DataFrame(
        {
            "shop": [f"s{int(9 ** random.random())}" for _ in range(row_count)],
            "time": _TIME_CONVERTERS[type_index](random.uniform(0, 40, row_count)),
            "amount": np.where(random.random(row_count) < 0.15, np.nan, random.normal(5, 3, row_count)),
            "items": random.integers(-2, 6, row_count),
            "weight": random.uniform(0.5, 2, row_count),
        }
    )
    divisor, params = 10 if type_index == 1 else 1, {"timeCol": "time"}
    for name, is_set in (("window", seed % 2), ("halfLife", seed // 2 % 2), ("gap", seed % 3)):
        params |= {name: int(random.integers(1, 12)) / divisor} if is_set else {}
    rows.loc[row_count - 1, "shop"] = "unseen"
    return rows[:140], rows[120:], params


def select_visible_rows(rows, time, params):
    """Return the rows that a row at `time` may read, with their weights in the column `decay`."""
    unit = pd.Timedelta(days=1) if isinstance(time, pd.Timestamp) else 1
    cutoff = time - params.get("gap", 0) * unit
    rows = rows[rows["time"] < cutoff]
    if "window" in params:
        rows = rows[rows["time"] >= cutoff - params["window"] * unit]
    return rows.assign(decay=0.5 ** ((cutoff - rows["time"]) / unit / params.get("halfLife", np.inf)))


def generate_event_case(seed):
    """Return events, rows with prediction dates, and windows. Timestamps include some at midnight."""
    random = np.random.default_rng(seed)

    def generate_times(count):
        days = random.uniform(0, 40, count)
        return _TIME_CONVERTERS[seed % len(_TIME_CONVERTERS)](np.where(random.random(count) < 0.4, days // 1, days))

    events = pd.DataFrame({"card": random.choice([*"abcd", None], 400), "time": generate_times(400)})
    events["amount"] = np.where(random.random(400) < 0.1, np.nan, random.normal(5, 3, 400))
    rows = pd.DataFrame({"card": random.choice([*"abcz", None], 40), "date": generate_times(40)})
    return events, rows, [0.5, *sorted(random.choice(np.arange(1, 30), 2, replace=False).tolist())]


def compute_window_aggregates(events, rows, windows):
    """Return the default features of `WindowAggregateEncoder` for the column `amount`, with NaN where undefined."""
    events, features = events.dropna().sort_values(["time", "amount"]), []
    for card, date in zip(rows["card"], rows["date"]):
        past, unit = events[(events["card"] == card) & (events["time"] < date)], 1
        if isinstance(date, pd.Timestamp):
            past, unit = past[past["time"] != date.normalize()], pd.Timedelta(days=1)
        features.append([])
        for window in windows:
            recent = past[past["time"] >= date - window * unit]
            amounts = recent["amount"]
            last = amounts.iloc[-1] if len(recent) else np.nan
            features[-1] += [len(recent), amounts.sum(), amounts.mean(), amounts.min(), amounts.max(), last]
        features[-1].append((date - recent["time"].max()) / unit if len(recent) else np.nan)
    return np.array(features)
