"""Embedding tables: file readers, initialization and lookup. Only the lookup requires torch."""
