"""Atomic, idempotent writes of Parquet, CSV and Delta outputs."""
