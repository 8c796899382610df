"""Automatic encoder selection: a sample determines each column's type, and the type determines its encoders."""
