"""Label-based encodings: per-level label sums, shrinkage toward a prior, and leakage-free values for training rows."""
