"""A fit and a transform on the driver, compared with those of Python workers."""

from contextlib import ExitStack
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from catspark import CountEncoder, DateEncoder, OneHotEncoder, TableEncoder, TargetEncoder
from catspark.jobs.config.job_file import Input
from catspark.jobs.readers.driver_files import DriverFiles
from catspark.jobs.readers.read_schema import get_fit_read_schema
from catspark.jobs.readers.reader import Reader
from catspark.models.core.filesystem import ArrowPath
from catspark.models.runtime.fitting import fit


@pytest.mark.classic
def test_driver_gives_the_rows_and_types_of_workers(spark, tmp_path):
    ids = range(40)
    columns = {
        "id": ids,
        "shop name": [None if n % 9 == 0 else f"shop {n % 4}" for n in ids],
        "size": pa.array([n % 3 for n in ids], pa.int8()),
        "day": [date(1500 + 20 * n, 1, 2) for n in ids],
        "time": [datetime(2024, 1, 1 + n % 28, n % 24) for n in ids],
        "instant": pa.array([n * 10**13 for n in ids], pa.timestamp("us", "UTC")),
        "price": [Decimal(n) / 4 for n in ids],
        "label": [n * n % 5 % 2 for n in ids],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "input.parquet")
    encoders = [TargetEncoder(inputCol="shop name"), OneHotEncoder(inputCol="size"), CountEncoder(inputCol="size")]
    encoders += [DateEncoder(inputCol="time"), DateEncoder(inputCol="day", outputType="array")]
    encoding, results = TableEncoder(encoders=encoders).encoding, []
    for is_new_session in (True, False):
        with ExitStack() as cleanup:
            reader = Reader(spark, cleanup, ArrowPath(str(tmp_path / "scratch")), is_new_session)
            dataset = reader.open(Input(path=str(path)), get_fit_read_schema(encoding))
            model = fit(encoding, dataset)
            frame = dataset.encode(model, model.build_plan(dataset.schema, dataset.scan, True), list(columns))
            assert isinstance(dataset.files, DriverFiles) == bool(frame.inputFiles()) == is_new_session
            results.append((frame.dtypes, [field.metadata for field in frame.schema], frame.collect()))
    assert results[0] == results[1]
