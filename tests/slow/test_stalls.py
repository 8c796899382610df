"""Large transforms under Spark's default settings, where the JVM and its Python workers use TCP."""

from helpers import run_python

TRANSFORMS = """
import os, sys, threading
from pyspark.sql import SparkSession
from catspark import CountEncoder

os.environ["PYSPARK_PYTHON"] = sys.executable
spark = SparkSession.builder.master("local[2]").getOrCreate()
assert spark.conf.get("spark.python.unix.domain.socket.enabled", "false") == "false"
frame = spark.range(0, 3_000_000, 1, 2).selectExpr(*(f"id % {100 * n} as c{n}" for n in range(1, 9)))
model = CountEncoder(inputCols=frame.columns).fit(frame)
total = " + ".join(f"sum({name})" for name in model.local.column_names)
totals = []
for _ in range(200):
    timer = threading.Timer(300, spark.sparkContext.cancelAllJobs)
    timer.start()
    totals.append(model.transform(frame).selectExpr(total).first()[0])
    timer.cancel()
print(len(totals), len(set(totals)))
"""


def test_repeated_transforms_do_not_stall(tmp_path):
    assert run_python(TRANSFORMS, cwd=tmp_path).split()[-2:] == ["200", "1"]
