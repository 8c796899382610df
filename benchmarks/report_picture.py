"""Draw docs/report.png: the top of the report on synthetic shop data."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from catspark.jobs.commands.report import render_report
from catspark.models.encodings import Table
from catspark.models.runtime.drift import compute_drift
from catspark.models.runtime.fitting import fit_local
from catspark.models.runtime.local_dataset import LocalDataset

PRODUCTS = ["Rain Jacket", "Wool Socks", "Trail Shoes", "Desk Lamp", "Coffee Grinder", "Tea Kettle"]
STYLES = ["Classic", "Slim", "Pro", "Eco", "Mini", "Basic", "Nordic", "Urban", "Travel", "Kids"]


def generate_visits(seed: int, row_count: int, phone_fraction: float) -> pd.DataFrame:
    rng, effects = np.random.default_rng(seed), np.random.default_rng(0).normal(0, 0.6, (2, 400))
    shop, item = ((level_count ** rng.random(row_count)).astype(int) - 1 for level_count in (400, 61))
    return pd.DataFrame(
        {
            "visit_id": np.arange(row_count),
            "shop": [f"shop-{index}" for index in shop],
            "product": [f"{STYLES[index // 6]} {PRODUCTS[index % 6]}" for index in item],
            "day": pd.to_datetime(rng.integers(19_700, 20_000, row_count), unit="D"),
            "price": rng.gamma(2, 20, row_count).round(2),
            "device": np.where(rng.random(row_count) < phone_fraction, "phone", "desktop"),
            "bought": (rng.logistic(size=row_count) + effects[0, shop] + effects[1, item] > 1) * 1,
        }
    )


def main() -> None:
    model = fit_local(Table(labelCol="bought"), generate_visits(1, 4000, 0.5))
    new_rows = generate_visits(2, 2000, 0.8)
    dataset = LocalDataset(new_rows, list(new_rows.columns))
    drift = compute_drift(model, None, dataset.schema, dataset.scan)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1100, "height": 1130})
        page.set_content(render_report(model, "shop-model, version 1", drift))
        page.screenshot(path=Path(__file__).parent.parent / "docs/report.png")


if __name__ == "__main__":
    main()
