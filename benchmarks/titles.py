"""Generated English texts for the language model benchmarks."""

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS


def generate_titles(rng: np.random.Generator, count: int, word_count: int) -> list[str]:
    """Return `count` distinct texts of `word_count` common words."""
    words = np.array(sorted(ENGLISH_STOP_WORDS))
    draws = np.unique(rng.integers(len(words), size=(2 * count, word_count)), axis=0)
    if len(draws) < count:
        raise ValueError(f"word_count={word_count} gives too few distinct texts for count={count}; increase it")
    return list(map(" ".join, words[rng.permutation(draws)[:count]]))
