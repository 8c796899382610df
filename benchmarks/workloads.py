"""Seeded tables for the benchmarks. Each has an `id`, a `label` and the columns to encode."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

CLICKS_LEVEL_COUNTS = (
    1460, 583, 1_000_000, 200_000, 305, 24, 12517, 633, 3, 93145, 5683, 800_000, 3194,
    27, 14992, 500_000, 10, 5652, 2173, 4, 700_000, 18, 15, 28618, 105, 14257,
)  # fmt: skip
VECTOR_KEYS, VECTOR_WIDTH = 1_000_000, 64

Columns = dict[str, pa.Array]
ColumnGenerator = Callable[[np.random.Generator, int], Columns]
LOOKUP_TASKS = "count", "ordinal", "target", "leave-one-out", "woe"
CORE_TASKS = *LOOKUP_TASKS[:-1], "one-hot", "hashing"


@dataclass(frozen=True)
class Workload:
    name: str
    row_count: int
    file_count: int
    generate: ColumnGenerator
    tasks: tuple[str, ...] = LOOKUP_TASKS
    partition_count: int | None = None

    def with_row_count(self, row_count: int) -> "Workload":
        return replace(self, row_count=row_count, file_count=max(self.file_count * row_count // self.row_count, 1))

    def write_parquet(self, root: Path) -> Path:
        """Write the table as Parquet under `root`, unless it already exists."""
        directory = root / f"{self.name}-{self.row_count}"
        if not (directory / "_SUCCESS").exists():
            directory.mkdir(parents=True, exist_ok=True)
            size = self.row_count // self.file_count
            for part in range(self.file_count):
                columns = self.generate(np.random.default_rng(part), size)
                table = pa.table({"id": np.arange(size) + part * size, **columns})
                pq.write_table(table, directory / f"part-{part:04}.parquet")
            (directory / "_SUCCESS").touch()
        return directory


def sample_ranks(rng: np.random.Generator, level_count: int, row_count: int) -> np.ndarray:
    """Return log-uniform ranks from 0, so that a few levels are common and most are rare."""
    return np.exp(rng.uniform(0, np.log(level_count + 1), row_count)).astype(np.int64) - 1


def format_tokens(numbers: np.ndarray, salt: int, null_mask: np.ndarray | None = None) -> pa.Array:
    """Return eight hexadecimal characters for each of `numbers`."""
    hashes = ((numbers + salt * 2_000_003) * 2654435761).astype(">u4")
    digits = np.frombuffer(hashes.tobytes().hex().encode(), "S8")
    return pa.array(digits.astype(object), pa.string(), mask=null_mask)


def generate_clicks(rng: np.random.Generator, row_count: int) -> Columns:
    samples = [sample_ranks(rng, level_count, row_count) for level_count in CLICKS_LEVEL_COUNTS]
    probability = 0.15 + 0.1 * (samples[0] % 2) + 0.1 * (samples[2] % 3 == 0)
    columns = {"label": pa.array((rng.random(row_count) < probability).astype(np.int32))}
    for index, numbers in enumerate(samples):
        null_mask = rng.random(row_count) < 0.05 if index % 5 == 0 else None
        columns[f"c{index}"] = format_tokens(numbers, index, null_mask)
    return columns


def generate_orders(rng: np.random.Generator, row_count: int) -> Columns:
    customer, store = sample_ranks(rng, 100_000, row_count), rng.integers(0, 2000, row_count)
    page = format_tokens(sample_ranks(rng, 5000, row_count), 0)
    return {
        "label": pa.array(rng.normal(50 + customer % 7 + store % 5, 10)),
        "customer": pa.array(customer * 7919 + 10**9),
        "store": pa.array(store.astype(np.int32)),
        "page": pc.binary_join_element_wise("https://shop.example/catalogue", pc.binary_repeat(page, 9), "/"),
        "channel": pa.array(["web", "app", "phone"]).take(rng.integers(0, 3, row_count)),
        "weekday": pa.array(rng.integers(1, 8, row_count).astype(np.int32)),
        "region": format_tokens(sample_ranks(rng, 12, row_count), 1),
    }


def generate_paths(rng: np.random.Generator, row_count: int) -> Columns:
    """Return a string column with two to six items per row, separated by "/"."""
    offsets = np.append(0, rng.integers(2, 7, row_count).cumsum())
    items = pa.ListArray.from_arrays(offsets, format_tokens(sample_ranks(rng, 400, offsets[-1]), 0))
    return {"label": pa.array(rng.integers(0, 2, row_count)), "path": pc.binary_join(items, "/")}


def generate_wide(rng: np.random.Generator, row_count: int) -> Columns:
    columns = {f"c{index}": format_tokens(sample_ranks(rng, 50, row_count), index) for index in range(300)}
    return {"label": pa.array(rng.integers(0, 2, row_count)), **columns}


def generate_measurements(rng: np.random.Generator, row_count: int) -> Columns:
    """Return 50 numeric columns and a label that share eight latent factors."""
    loadings = np.random.default_rng(0).normal(size=(51, 8))
    values = loadings @ rng.normal(size=(8, row_count)) + 2 * rng.normal(size=(51, row_count))
    columns = {f"x{index}": pa.array(column) for index, column in enumerate(values[1:])}
    return {"label": pa.array((values[0] > 0).astype(np.int32)), **columns}


def _generate_titles(count: int) -> list[str]:
    """Return titles of two to four random words, each followed by nine variants with one typo."""
    rng, letters = np.random.default_rng(0), list("aaeeiioubcdfghklmnprstvw")
    words = ["".join(rng.choice(letters, rng.integers(3, 10))).title() for _ in range(1500)]
    titles: dict[str, None] = {}
    while len(titles) < count:
        title = " ".join(words[rank] for rank in sample_ranks(rng, len(words), rng.integers(2, 5)))
        typo_indices = rng.integers(0, len(title), 9)
        variants = [title[:index] + rng.choice(letters) + title[index + 1 :] for index in typo_indices]
        titles |= dict.fromkeys([title, *variants])
    return list(titles)[:count]


def generate_dirty(rng: np.random.Generator, row_count: int) -> Columns:
    """Return a column of 50,000 distinct titles. Half of the rows are uniform over them, so that all occur."""
    is_skewed = rng.random(row_count) < 0.5
    indices = np.where(is_skewed, sample_ranks(rng, 50_000, row_count), rng.integers(0, 50_000, row_count))
    return {"label": pa.array(rng.integers(0, 2, row_count)), "title": pa.array(_generate_titles(50_000)).take(indices)}


def generate_visits(rng: np.random.Generator, row_count: int) -> Columns:
    """Return about ten visits per patient over two years. Each is a row to encode and an event for later rows."""
    return {
        "label": pa.array(rng.integers(0, 2, row_count)),
        "patient": pa.array(rng.integers(0, row_count // 10, row_count) + rng.integers(2**40)),
        "time": pa.array(1_700_000_000 + rng.integers(0, 730 * 86400, row_count), pa.timestamp("s", "UTC")),
        "code": format_tokens(sample_ranks(rng, 2000, row_count), 0),
    }


def generate_keys(rng: np.random.Generator, row_count: int) -> Columns:
    return {
        "label": pa.array(rng.integers(0, 2, row_count)),
        "key": format_tokens(rng.integers(0, VECTOR_KEYS, row_count), 0),
    }


def generate_bags(rng: np.random.Generator, row_count: int) -> Columns:
    keys = format_tokens(sample_ranks(rng, VECTOR_KEYS, 10 * row_count), 0)
    items = pa.ListArray.from_arrays(10 * np.arange(row_count + 1), keys)
    return {"label": pa.array(rng.integers(0, 2, row_count)), "keys": items}


def create_generator(
    column_count: int,
    level_count: int,
    format_levels: Callable[[np.ndarray, int], pa.Array] = format_tokens,
    hot_fraction: float = 0,
) -> ColumnGenerator:
    """Return a generator of columns with uniform levels, plus one level that holds `hot_fraction` of the rows."""

    def generate_columns(rng: np.random.Generator, row_count: int) -> Columns:
        samples = (
            rng.integers(0, level_count, row_count) * (rng.random(row_count) >= hot_fraction)
            for _ in range(column_count)
        )
        inputs = {f"c{index}": format_levels(numbers, index) for index, numbers in enumerate(samples)}
        return {"label": pa.array(rng.integers(0, 2, row_count, np.int32)), **inputs}

    return generate_columns


def format_integers(numbers: np.ndarray, salt: int) -> pa.Array:
    return pa.array(numbers * 7919 + salt)


def format_long_tokens(numbers: np.ndarray, salt: int) -> pa.Array:
    return pc.binary_repeat(format_tokens(numbers, salt), 25)


def write_vectors(root: Path) -> Path:
    """Write the embedding table for `keys` and `bags` under `root`, unless it already exists."""
    if not (path := root / "vectors.parquet").exists():
        root.mkdir(parents=True, exist_ok=True)
        numbers = np.random.default_rng(0).standard_normal(VECTOR_KEYS * VECTOR_WIDTH, np.float32)
        vectors = pa.ListArray.from_arrays(VECTOR_WIDTH * np.arange(VECTOR_KEYS + 1), numbers)
        pq.write_table(pa.table({"key": format_tokens(np.arange(VECTOR_KEYS), 0), "vector": vectors}), path, 125_000)
    return path


WORKLOADS = {
    workload.name: workload
    for workload in (
        Workload("clicks", 2_000_000, 8, generate_clicks, (*CORE_TASKS, "woe", "gel")),
        Workload("orders", 4_000_000, 8, generate_orders, (*CORE_TASKS, "quantile", "binary")),
        Workload("paths", 2_000_000, 8, generate_paths, ("n-gram", "cooccurrence")),
        Workload("dirty", 1_000_000, 8, generate_dirty, ("similarity", "min-hash", "string", "topic")),
        Workload("measurements", 2_000_000, 8, generate_measurements, ("scaling", "binning")),
        Workload("visits", 2_000_000, 8, generate_visits, ("date", "timed-target", "code-count")),
        Workload("keys", 2_000_000, 8, generate_keys, ("lookup",)),
        Workload("bags", 2_000_000, 8, generate_bags, ()),
        Workload("few-orders", 200_000, 2, generate_orders, ("entity", "denoising", "anomaly")),
        Workload("few-numbers", 10_000, 2, generate_measurements, ("edlt", "cnn")),
        Workload("few-visits", 50_000, 2, generate_visits, ("sequence",)),
        Workload("20m-rows", 20_000_000, 16, create_generator(4, 10_000)),
        Workload("1-column", 4_000_000, 8, create_generator(1, 10_000)),
        Workload("500-columns", 200_000, 8, create_generator(500, 100), ("count", "target")),
        Workload("3-levels", 4_000_000, 8, create_generator(8, 3), (*LOOKUP_TASKS, "contrast")),
        Workload("10m-levels", 20_000_000, 16, create_generator(1, 12_500_000), ("count",)),
        Workload("integers", 4_000_000, 8, create_generator(8, 100_000, format_integers)),
        Workload("long-keys", 2_000_000, 8, create_generator(4, 50_000, format_long_tokens)),
        Workload("skewed", 4_000_000, 8, create_generator(8, 1_000_000, hot_fraction=0.9)),
        Workload("crumbs", 2_000_000, 2000, create_generator(8, 1000), ("count",), partition_count=2000),
        Workload("clicks-20m", 20_000_000, 40, generate_clicks, ()),
        Workload("small", 10_000, 1, generate_clicks, ()),
        Workload("wide", 10_000, 1, generate_wide, ()),
    )
}
