"""Aggregates of value columns by level, over all rows or over a time window."""
