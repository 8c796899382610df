"""Strict CSV parsing with DuckDB: encoding, dialect, header and column types."""
