"""Drift metrics, data checks, exit statuses and the metrics file."""
