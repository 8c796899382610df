"""Write synthetic shop visits for the demo: `visits.csv` to fit on, and `today.csv`, which has no label."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

CATEGORIES = ["Men / Tops / T-Shirts", "Men / Shoes", "Women / Tops / Blouses", "Women / Shoes / Boots", "Home / Lamps"]


def generate_visits(first_id: int, row_count: int, shop_count: int) -> pd.DataFrame:
    random = np.random.default_rng(first_id)
    shop = (shop_count ** random.random(row_count)).astype(int)
    device = random.choice(["phone", "desktop", "tablet", ""], row_count, p=[0.55, 0.3, 0.1, 0.05])
    probability = 0.05 + 0.05 * (shop % 5) + 0.1 * (device == "desktop")
    return pd.DataFrame(
        {
            "visit_id": first_id + np.arange(row_count),
            "shop": [f"shop-{number}" for number in shop],
            "zip": [f"{number:05}" for number in random.integers(1000, 1800, row_count)],
            "device": device,
            "size": random.choice(["S", "M", "L"], row_count),
            "category": random.choice(CATEGORIES, row_count),
            "price": random.gamma(2, 20, row_count).round(2),
            "bought": (random.random(row_count) < probability).astype(int),
        }
    )


if __name__ == "__main__":
    output_directory = Path(sys.argv[1])
    output_directory.mkdir(parents=True, exist_ok=True)
    generate_visits(0, 50_000, shop_count=2000).to_csv(output_directory / "visits.csv", index=False)
    generate_visits(50_000, 5000, shop_count=2500).drop(columns="bought").to_csv(
        output_directory / "today.csv", index=False
    )
