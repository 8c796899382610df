"""The `compare` and `report` commands, with the report rendered in a browser."""

import json
import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import fit_locally
from playwright.sync_api import expect, sync_playwright

from catspark import CatsparkError, TableEncoder, TargetEncoder
from catspark.jobs.cli import main
from catspark.models import load
from catspark.models.runtime import comparison

MARKUP_LEVEL = '<img src=x onerror="document.title=1"></td>&amp;{{7*7}}'


def create_visits(seed, row_count=1200):
    random = np.random.default_rng(seed)
    shop = (150 ** random.random(row_count)).astype(int)
    probability = np.random.default_rng(9).random(150)[shop]
    return pd.DataFrame(
        {
            "id": seed * row_count + np.arange(row_count),
            "shop": [MARKUP_LEVEL if n == 1 else f"{['fresh', 'corner', 'city'][n % 3]} market {n}" for n in shop],
            "<b>device": random.choice(["phone", "desk"], row_count, p=[0.9, 0.1] if seed else [0.3, 0.7]),
            "label": (random.random(row_count) < probability) * 1,
        }
    )


@pytest.fixture(scope="module")
def report_directory(spark, tmp_path_factory):
    report_directory = tmp_path_factory.mktemp("report")
    for seed in range(2):
        create_visits(seed).to_parquet(report_directory / f"{seed}.parquet")
    for command_line in (
        "fit --input @0.parquet --label label --model @model",
        "compare --input @0.parquet --label label --output @ranking.json --set compare.folds=2 --set compare.rows=1000",
        "report --model @model --input @1.parquet --comparison @ranking.json --output @report.html",
    ):
        main([f"{report_directory}/{word[1:]}" if word.startswith("@") else word for word in command_line.split()])
    return report_directory


@pytest.mark.classic
def test_ranking_prefers_informative_encoder(report_directory):
    ranking = pd.DataFrame(json.loads((report_directory / "ranking.json").read_text())).set_index("encoder")
    assert ranking[["boosted", "linear"]].max(axis=1).is_monotonic_decreasing
    assert 0.85 > ranking["linear"]["target"] > 0.68 > ranking["linear"]["ordinal"]
    assert ranking["width"]["ordinal"] == 2 < 100 < ranking["width"]["one_hot"]
    assert (ranking[["linear_spread", "seconds"]] > 0).all().all()


@pytest.mark.parametrize(
    ("params", "has_leakage"), [({}, True), ({"groupCols": ["shop"]}, False), ({"timeCol": "shop"}, False)]
)
def test_comparison_folds_respect_groups_and_time(params, has_leakage, monkeypatch):
    monkeypatch.setattr(comparison, "_CANDIDATES", {"one_hot": ["one_hot"]})
    shop = np.arange(800) // 10
    data = pa.table(
        {
            "shop": shop,
            "name": shop.astype(str).astype(object) + "x",
            "label": np.random.default_rng(0).normal(size=80)[shop],
        }
    )
    ranking = comparison.rank_encoders(TableEncoder(inputCols=["name"], **params).encoding, data, 2, print)
    assert (ranking["linear"].max() > 0.9) == has_leakage
    with pytest.raises(CatsparkError, match="too few for 5 folds"):
        comparison.rank_encoders(TableEncoder().encoding, data[:49], 5, print)


def test_confidence_intervals_cover_true_means():
    random = np.random.default_rng(0)
    true_means, shop = random.random(1000), random.integers(0, 1000, 40_000)
    for label in ((random.random(40_000) < true_means[shop]) * 1, random.normal(true_means[shop])):
        model = fit_locally(
            TargetEncoder(inputCol="shop", smoothing=0), {"id": range(40_000), "shop": shop, "label": label}
        )
        (level_values,) = model.features[0].level_values
        low, high = level_values.intervals()[1:, 0].T
        expected = true_means[level_values.vocabulary.table["level"].cast("int64")]
        assert ((low <= expected) & (expected <= high)).mean() == pytest.approx(0.95, abs=0.02)


@pytest.mark.classic
@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_report_renders_and_escapes_markup_in_browser(report_directory):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", messages.append)
        page.goto((report_directory / "report.html").as_uri())
        assert (len(requests), messages, page.locator("img, script, b").count()) == (1, [], 0)

        levels, card = load(report_directory / "model").levels("shop"), page.locator("section", has_text="shop")
        cells = card.locator("tr").nth(1).locator("td").all_inner_texts()
        assert (cells[0], int(cells[1])) == (MARKUP_LEVEL, levels["rows"][0])
        assert float(cells[3]) == pytest.approx(levels["target"][0], abs=0.001)
        interval_box, marker_box = (
            card.locator(f".interval {shape}").first.bounding_box() for shape in ("rect", "circle")
        )
        assert interval_box["x"] < marker_box["x"] + marker_box["width"] / 2 < interval_box["x"] + interval_box["width"]
        expect(card.locator(".map circle")).to_have_count(len(levels))
        expect(page.locator("#columns tr", has=page.locator(".warn"))).to_contain_text("<b>device")
        expect(page.locator("#ranking")).to_contain_text("weight_of_evidence")
        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.classic
def test_report_overwrites_only_previous_report(report_directory):
    main(["report", "--model", f"{report_directory}/model", "--output", f"{report_directory}/plain.html"])
    main(["report", "--model", f"{report_directory}/model", "--output", f"{report_directory}/plain.html"])
    with pytest.raises(SystemExit, match="exists already"):
        main(["report", "--model", f"{report_directory}/model", "--output", f"{report_directory}/1.parquet"])
    with pytest.raises(SystemExit, match="contains no ranking"):
        main(["report", "--model", f"{report_directory}/model", "--comparison", f"{report_directory}/plain.html"])
