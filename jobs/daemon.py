"""A PySpark daemon that imports the worker modules once, before it forks the workers of a local session."""

import gc
import sys


def main() -> None:
    # Spark puts its zipped sources first, which Python cannot cache as bytecode. The installed ones are equal.
    sys.path.sort(key=lambda entry: entry.endswith(".zip"))
    import pyspark.worker  # noqa: F401
    from pyspark.daemon import manager

    from ..encoders.engine.execution import parquet_files  # noqa: F401

    gc.freeze()  # Otherwise the garbage collection after each task would traverse these modules.
    manager()


if __name__ == "__main__":
    main()
