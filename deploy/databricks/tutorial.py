# Databricks notebook source
# MAGIC %md
# MAGIC # catspark on Databricks
# MAGIC Add the catspark wheel to this notebook's environment, without extras. Then name a schema and a volume that you
# MAGIC can write to. It runs on serverless and on Runtime 17.3 or later.

# COMMAND ----------

SCHEMA = "main.default"
VOLUME = "/Volumes/main/default/catspark"

# COMMAND ----------

# MAGIC %md ## Synthetic visits, as a table

# COMMAND ----------

from pyspark.sql import DataFrame, SparkSession

spark = SparkSession.active()


def generate_visits(start: int, stop: int) -> DataFrame:
    return spark.range(start, stop).selectExpr(
        "id as visit_id",
        "concat('shop-', pmod(hash(id), 200)) as shop",
        "array('phone', 'desktop', 'tablet')[int(id % 3)] as device",
        "int(pmod(hash(id, 1), 10) < pmod(hash(id), 200) % 5) as bought",
    )


generate_visits(0, 20_000).write.mode("overwrite").saveAsTable(f"{SCHEMA}.catspark_visits")
visits = spark.table(f"{SCHEMA}.catspark_visits")

# COMMAND ----------

# MAGIC %md ## Fit
# MAGIC One stage takes raw columns. The model matches training rows by id, and encodes them without their own labels.

# COMMAND ----------

from catspark import OneHotEncoder, TableEncoder, TargetEncoder

encoders = [TargetEncoder(inputCol="shop"), OneHotEncoder(inputCol="device")]
model = TableEncoder(encoders=encoders, labelCol="bought", idCols=["visit_id"], outputCol="features").fit(visits)
model

# COMMAND ----------

model.transform(visits).write.mode("overwrite").saveAsTable(f"{SCHEMA}.catspark_features")
model.levels("shop").head()

# COMMAND ----------

# MAGIC %md ## The next day
# MAGIC Compare the new rows with the fit, and then add them to the model. Every feature keeps its position.

# COMMAND ----------

today = generate_visits(20_000, 25_000)
drift = model.check(today)
model = model.update(today)
drift

# COMMAND ----------

# MAGIC %md ## Save, and score one row without Spark

# COMMAND ----------

from catspark.models import load

model.write().overwrite().save(f"{VOLUME}/visits")
scored = load(f"{VOLUME}/visits", rows="new").matrix({"shop": "shop-7", "device": "phone"}).toarray()
scored
