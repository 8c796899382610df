"""Fit, save, load and transform with more levels than the driver's memory can hold."""

from helpers import run_python

SCRIPT = """
import resource, time
from catspark import CountEncoder, TableEncoder, TableEncoderModel, TargetEncoder
from catspark.jobs.session import open_session

def measure_step(name, run_step):
    start_time, result = time.perf_counter(), run_step()
    print(f"{name} {time.perf_counter() - start_time:.0f} s")
    return result

settings = {"driver.memory": "2g", "driver.maxResultSize": "1g", "master": "local[2]"}
with open_session(settings, use_delta=False) as spark:
    rows = spark.range(0, 22_000_000, 1, 16)
    rows = rows.selectExpr("id", "concat('u', least(id, 20000000)) as user", "int(id % 2) as label")
    encoders = [CountEncoder(inputCol="user"), TargetEncoder(inputCol="user")]
    stage = TableEncoder(encoders=encoders, idCols=["id"], smoothing=1)
    model = measure_step("fit", lambda: stage.fit(rows))
    measure_step("save", lambda: model.save("model"))
    encoded = measure_step("load", lambda: TableEncoderModel.load("model")).transform(rows)
    summary = encoded.selectExpr("count(*)", "sum(user_count)", "max(abs(user_target - 0.5))")
    count, total, leak = measure_step("transform", summary.first)
    assert (count, total) == (22_000_000, 20_000_000 + 2_000_000**2) and leak < 0.001
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"peak memory of the driver's Python process: {megabytes} MB")
    assert megabytes < 2048
"""


def test_20_million_levels_fit_in_2_gb_driver(tmp_path):
    print(run_python(SCRIPT, cwd=tmp_path))
