"""Each day: check for drift, encode the day with a model of earlier days only, and then add the day to the model.

Every step is idempotent, so retries and backfills are safe. Keep the DAG that fits your platform, and its settings.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.providers.databricks.operators.databricks import DatabricksSubmitRunOperator
from airflow.sdk import DAG, BaseOperator, Context, CronDataIntervalTimetable, chain
from airflow.sdk.exceptions import AirflowFailException

# Airflow variables, so that this file needs no edit.
JOB = "{{ var.value.catspark_job }}"
APPLICATION = "{{ var.value.catspark_application }}"
DELTA = "{{ var.value.get('catspark_delta', 'io.delta:delta-spark_4.3_2.13:4.5.0') }}"
WHEEL = "{{ var.value.catspark_wheel }}"
RETRY_DELAY = timedelta(minutes=10)

DAY = "{{ data_interval_start | ds }}"
DAY_FILTER = f"day = '{DAY}'"
_DAY_OVERRIDES = [f"apply.input.where={DAY_FILTER}", f"apply.before={DAY}"]
OVERRIDES_BY_COMMAND = {
    "check": _DAY_OVERRIDES,
    "apply": [*_DAY_OVERRIDES, f"apply.output.replaceWhere={DAY_FILTER}"],
    "update": [f"input.where={DAY_FILTER}", f"batch={DAY}"],
}


# A configuration error, a failed data check and an internal error would fail again.
PERMANENT_EXIT_STATUSES = {2, 3, 70}
# As catspark prints it, and as spark-submit reports it in client mode, on Kubernetes and on YARN.
_EXIT_STATUS = re.compile(r"(?:\(exit status|Error code is:|spark exit code is:|User application exited with) (\d+)")


class RetryTemporaryFailures(BaseOperator):
    """A mixin that fails the task without a retry if the operator's error shows a permanent exit status."""

    def execute(self, context: Context) -> Any:
        try:
            return super().execute(context)
        except Exception as error:
            if PERMANENT_EXIT_STATUSES.intersection(map(int, _EXIT_STATUS.findall(str(error)))):
                raise AirflowFailException(str(error)) from error
            raise


class CatsparkSubmitOperator(RetryTemporaryFailures, SparkSubmitOperator):
    pass


class CatsparkDatabricksOperator(RetryTemporaryFailures, DatabricksSubmitRunOperator):
    pass


def create_spark_task(arguments: list[str], **task_options: Any) -> BaseOperator:
    settings = {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    }
    return CatsparkSubmitOperator(
        application=APPLICATION, application_args=arguments, packages=DELTA, conf=settings, **task_options
    )


def create_databricks_task(arguments: list[str], **task_options: Any) -> BaseOperator:
    wheel = {"package_name": "catspark", "entry_point": "catspark", "parameters": arguments}
    return CatsparkDatabricksOperator(
        tasks=[{"task_key": task_options["task_id"], "python_wheel_task": wheel, "environment_key": "catspark"}],
        environments=[{"environment_key": "catspark", "spec": {"environment_version": "4", "dependencies": [WHEEL]}}],
        **task_options,
    )


def create_daily_dag(name: str, create_task: Callable[..., BaseOperator]) -> DAG:
    # A plain cron string would give each run an empty interval, at the start of a day that has no rows yet.
    schedule = CronDataIntervalTimetable("0 0 * * *", "UTC")
    retries = {"retries": 2, "retry_delay": RETRY_DELAY}
    with DAG(name, schedule=schedule, start_date=datetime(2027, 1, 1), max_active_runs=1, default_args=retries) as dag:
        tasks = []
        for command, overrides in OVERRIDES_BY_COMMAND.items():
            arguments = [command, JOB, *(f"--set={override}" for override in overrides)]
            # A backfill can overlap the daily runs, and a second update would only wait for the model's lock.
            tasks.append(create_task(arguments, task_id=command, max_active_tis_per_dag=1))
        chain(*tasks)
    return dag


spark_dag = create_daily_dag("catspark_daily", create_spark_task)
databricks_dag = create_daily_dag("catspark_daily_databricks", create_databricks_task)
