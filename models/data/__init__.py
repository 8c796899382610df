"""Schemas, batches of rows, and the parsing and conversion of column values."""
