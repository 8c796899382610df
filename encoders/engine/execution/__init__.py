"""The Spark query plans that fit and transform."""
