"""Fitting, updating, saving, loading and local scoring of models."""
