"""Mergeable aggregates that one scan of the input computes."""
